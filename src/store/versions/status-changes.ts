import { type Actor, logEntry } from "./actor.js";
import { moduleFile } from "./former-ids.js";
import { type Route, routeBetween } from "./lineage.js";
import type { LogEntry, Manifest, Version, VersionFacts, VersionState } from "./manifest.js";
import { sharesDrafts } from "./settings.js";
import { SUPERSEDED, withState } from "./version-state.js";
import { activeVersion, latestActivated, versionsOf, withVersions } from "./versions.js";

/** A manifest and the log's account of how it came about. The functions here only compute the next one. */
export interface Change {
  readonly manifest: Manifest;
  readonly log: readonly LogEntry[];
}

interface Cause {
  readonly actor: Actor;
  readonly reason: string;
}

type NewDraft = Omit<VersionFacts, "file" | "createdAt" | "updatedAt" | "activatedAt" | "lastError"> & {
  readonly resumable?: true;
};

export function withDraft({ manifest, log }: Change, draft: NewDraft, actor: Actor): Change {
  const { name, version, reason, base, migration, resumable, ...rest } = draft;
  const entry = logEntry(actor, {
    event: "authored",
    name,
    version,
    reason,
    base: base ?? undefined,
    migration: migration.length > 0 ? migration : undefined,
    key: rest.key,
  });
  // The time is a version's identity, so no two of a name may share it.
  const times = versionsOf(manifest, name).map(({ createdAt }) => createdAt);
  const time = timeAfter(times.sort().at(-1), entry.time);
  const added: Version = {
    name,
    version,
    status: "draft",
    stage: resumable ? "resumable" : "open",
    file: moduleFile(draft),
    reason,
    base,
    migration,
    createdAt: time,
    updatedAt: time,
    activatedAt: null,
    lastError: rest.lostEdits?.message ?? null,
    ...rest,
  };
  return { manifest: withVersions(manifest, [added]), log: [...log, { ...entry, time }] };
}

export function withActivation({ manifest, log }: Change, target: Version, { actor, reason }: Cause): Change {
  const { name, version } = target;
  // Going back to a version loosens nothing, however it once came about.
  const { loosened, unjudged }: Partial<Version> = target.status === "draft" ? target : {};
  const event = routeTo(manifest, target).back.length > 0 ? "rolled_back" : "activated";
  const previous = activeVersion(manifest, name)?.version;
  const entry = logEntry(actor, { event, name, version, reason, previous, loosened, unjudged });
  return { manifest: activated(manifest, target, entry), log: [...log, entry] };
}

/** Makes `target` the active version. Those that it goes back past count as rolled back, and those that it builds on do not. */
export function activated(
  manifest: Manifest,
  target: Version,
  { time, reason }: Pick<LogEntry, "time" | "reason">,
): Manifest {
  const previous = latestActivated(manifest, target.name);
  const { back, forward } = routeTo(manifest, target);
  const left = (version: Version, state: VersionState) => withState({ ...version, updatedAt: time }, state);
  const { lostEdits, ...kept } = target;
  const activatedAt = timeAfter(previous?.activatedAt, time);
  return withVersions(manifest, [
    ...(previous ? [left(previous, SUPERSEDED)] : []),
    ...back.map((abandoned) => left(abandoned, { status: "inactive", stage: "rolled_back", why: reason })),
    ...forward.map((restored) => withState(restored, SUPERSEDED)),
    left({ ...kept, activatedAt, lastError: null }, { status: "active", stage: "live" }),
  ]);
}

function routeTo(manifest: Manifest, { name, version, status }: Version): Route {
  const previous = latestActivated(manifest, name);
  return previous && status !== "draft"
    ? routeBetween(manifest, name, previous.version, version)
    : { back: [], forward: [] };
}

export function withDeactivation(
  { manifest, log }: Change,
  active: Version,
  { actor, reason }: Cause,
): Change {
  const entry = logEntry(actor, { event: "deactivated", name: active.name, version: active.version, reason });
  return {
    manifest: withVersions(manifest, [
      withState(
        { ...active, updatedAt: entry.time },
        { status: "inactive", stage: "deactivated", by: actor.kind, why: reason },
      ),
    ]),
    log: [...log, entry],
  };
}

/** The draft waits for a person. Those that it extends wait no longer, and keep their answers, which it releases. */
export function withReviewHold({ manifest, log }: Change, draft: Version, actor: Actor): Change {
  if (draft.stage === "pending") return { manifest, log };
  const { name, version, reason, loosened, unjudged } = draft;
  const extended = versionsOf(manifest, name).filter(
    (other) => other.stage === "pending" && other.version !== version && sharesDrafts(manifest, name),
  );
  const entry = logEntry(actor, { event: "held_for_review", name, version, reason, loosened, unjudged });
  return {
    manifest: withVersions(manifest, [
      ...extended.map((other) => withState(other, { status: "draft", stage: "open" })),
      withState({ ...draft, lastError: null, updatedAt: entry.time }, { status: "draft", stage: "pending" }),
    ]),
    log: [...log, entry],
  };
}

/** Now, or just after `earlier` if the clock has not passed it: these times decide which of two came last. */
export function timeAfter(earlier: string | null | undefined, now = new Date().toISOString()): string {
  return new Date(Math.max(Date.parse(now) || 0, (Date.parse(earlier ?? "") || 0) + 1)).toISOString();
}
