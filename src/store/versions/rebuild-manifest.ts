import {
  EMPTY_MANIFEST,
  type LogEntry,
  type Manifest,
  type Version,
  type VersionId,
  type VersionState,
} from "./manifest.js";
import { settingsFault, withSettings } from "./settings.js";
import { activated } from "./status-changes.js";
import { fromListed, withState } from "./version-state.js";
import { findVersion, latestActivated, versionsOf, withVersions } from "./versions.js";

/** A version whose files are there. */
export type Found = VersionId &
  Pick<Version, "hash"> & {
    /** When it was authored, by the records that it wrote. They find it by this time. */
    readonly authoredAt?: string;
  };

interface Remains {
  readonly log: readonly LogEntry[];
  /** What `index.ts` exports. It decides only for a name that the log never activates. */
  readonly exported: readonly VersionId[];
  /** A sound manifest that lacks the versions found. */
  readonly onto?: Manifest;
}

/** The manifest that the log tells of, for these versions. They come in order of number. */
export function rebuildManifest(found: readonly Found[], { log, exported, onto }: Remains): Manifest {
  let manifest = onto ?? EMPTY_MANIFEST;
  for (const version of found) manifest = withVersions(manifest, [asDraft(manifest, version, log)]);
  // Only the gate makes a version live, so what is found beside a sound manifest stays a draft.
  if (onto !== undefined) return manifest;
  manifest = log.reduce(replayEntry, manifest);
  for (const { name, version: active } of exported) {
    if (latestActivated(manifest, name) !== undefined) continue;
    for (const { version, createdAt: time } of versionsOf(manifest, name)) {
      if (version <= active)
        manifest = replayEntry(manifest, { event: "activated", name, version, time, author: "", reason: "" });
    }
  }
  return manifest;
}

function asDraft(
  manifest: Manifest,
  { name, version, hash, authoredAt }: Found,
  log: readonly LogEntry[],
): Version {
  const authored = log.findLast(
    (entry) => entry.event === "authored" && entry.name === name && entry.version === version,
  );
  const earlier = versionsOf(manifest, name).filter((other) => other.version < version);
  const base = authored ? earlier.find((other) => other.version === authored.base) : earlier.at(-1);
  const time = authored?.time ?? authoredAt ?? new Date().toISOString();
  return {
    name,
    version,
    status: "draft",
    stage: "open",
    file: `${name}.v${version}.ts`,
    reason: authored?.reason ?? "",
    base: base?.version ?? null,
    migration: authored?.migration ?? [],
    createdAt: time,
    updatedAt: time,
    activatedAt: null,
    lastError: null,
    hash,
    key: authored?.key,
    loosened: authored?.loosened,
  };
}

function replayEntry(manifest: Manifest, entry: LogEntry): Manifest {
  const { event, name, settings = {}, time: updatedAt, reason } = entry;
  if (entry.versions !== undefined) {
    const onDisk = entry.versions.filter((each) => findVersion(manifest, each.name, each.version));
    return withVersions(manifest, onDisk.map(fromListed));
  }
  if (event === "configured")
    return settingsFault(settings) === undefined ? withSettings(manifest, settings, name) : manifest;
  const target = findVersion(manifest, name ?? "", entry.version ?? 0);
  if (target === undefined) return manifest;
  const inState = (state: VersionState, { loosened } = target) =>
    withVersions(manifest, [withState({ ...target, loosened, updatedAt }, state)]);
  switch (event) {
    case "held_for_review":
      return inState({ status: "draft", stage: "pending" }, { ...target, loosened: entry.loosened });
    case "rejected":
      return inState({ status: "draft", stage: "rejected", why: reason });
    case "deactivated":
      return inState({ status: "inactive", stage: "deactivated", by: "person", why: reason });
    case "activated":
    case "rolled_back":
      return activated(
        manifest,
        { ...target, loosened: entry.loosened ?? target.loosened },
        { time: updatedAt, reason },
      );
    case "authored":
    case "mapped":
    case "merged":
    case "renamed":
    case "compacted":
    case "repaired":
      return manifest;
  }
}
