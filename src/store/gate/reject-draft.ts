import { GedankenError } from "../../base/index.js";
import type { StoreCore } from "../core.js";
import { type Snapshot, transact } from "../snapshot.js";
import type { Rejection } from "../store.js";
import { currentPerson, logEntry } from "../versions/actor.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { awaitsReview, sharesDrafts } from "../versions/settings.js";
import { withState } from "../versions/version-state.js";
import {
  isOvertaken,
  label,
  requireName,
  requireVersion,
  versionsOf,
  withVersions,
} from "../versions/versions.js";
import { countHeldAnswers } from "./held-answers.js";

/** A draft that is not rejected, with what rejecting it would take. */
export interface OpenDraft extends Omit<Rejection, "name"> {
  readonly version: number;
}

/** Rejects a draft, by default the pending one. Only the manifest changes, and activating the draft undoes it. */
export function rejectDraft(
  core: StoreCore,
  name: string,
  { version, reason = "" }: { version?: number; reason?: string } = {},
): Promise<Rejection> {
  return transact(core, async (transaction) => {
    const { manifest, backend } = transaction;
    const open = requireName(manifest, name).filter(isOpen);
    const held = await countHeldAnswers(transaction, name);
    const pending = open.filter((draft) => awaitsReview(manifest, draft));
    const byDefault = pending.length > 0 ? pending : open.filter((draft) => held.has(draft.version));
    const named = version === undefined ? byDefault : [requireVersion(manifest, name, version)];
    const [first] = named;
    if (first === undefined || !open.includes(first)) {
      const fault = first
        ? `${label(first)} is no draft, or is rejected already`
        : `${name} has no pending draft`;
      throw new GedankenError("nothing_to_reject", `${fault}. \`gedanken list ${name}\` shows its versions.`);
    }
    const drafts = [...new Set([...absorbedBy(manifest, first, held), ...named])];
    const log = drafts.map((draft) =>
      logEntry(currentPerson(), {
        event: "rejected",
        name,
        version: draft.version,
        reason,
      }),
    );
    const updatedAt = new Date().toISOString();
    await backend.saveManifest(
      withVersions(
        manifest,
        drafts.map((draft) =>
          withState({ ...draft, updatedAt }, { status: "draft", stage: "rejected", why: reason }),
        ),
      ),
      log,
    );
    return { name, ...tally(drafts, held) };
  });
}

/** Takes a rejection back. The draft awaits review again, with the drafts and answers that went with it. */
export function reopenDraft(core: StoreCore, name: string, version: number): Promise<void> {
  return transact(core, async ({ manifest, backend }) => {
    const draft = requireVersion(manifest, name, version);
    if (draft.stage !== "rejected") return;
    const absorbed = versionsOf(manifest, name).filter(
      (other) => other.stage === "rejected" && other.updatedAt === draft.updatedAt && other.version < version,
    );
    const log = [...absorbed, draft].map(({ version, loosened }) =>
      logEntry(currentPerson(), {
        event: "held_for_review",
        name,
        version,
        loosened,
        reason: "The rejection is taken back.",
      }),
    );
    const updatedAt = new Date().toISOString();
    const reopened = [...absorbed, draft].map((each) =>
      withState({ ...each, updatedAt }, { status: "draft", stage: each === draft ? "pending" : "open" }),
    );
    await backend.saveManifest(withVersions(manifest, reopened), log);
  });
}

export async function openDrafts(snapshot: Snapshot, name: string): Promise<OpenDraft[]> {
  const held = await countHeldAnswers(snapshot, name);
  return versionsOf(snapshot.manifest, name)
    .filter(isOpen)
    .map((draft) => ({
      version: draft.version,
      ...tally([...absorbedBy(snapshot.manifest, draft, held), draft], held),
    }));
}

function isOpen({ status, stage }: Version): boolean {
  return status === "draft" && stage !== "rejected";
}

/** The pending draft has the changes of those that it extends. An overtaken one's are no part of it. */
function absorbedBy(manifest: Manifest, draft: Version, held: ReadonlyMap<number, number>): Version[] {
  if (!awaitsReview(manifest, draft) || !sharesDrafts(manifest, draft.name)) return [];
  return versionsOf(manifest, draft.name).filter(
    (other) =>
      isOpen(other) &&
      other.version < draft.version &&
      held.has(other.version) &&
      !isOvertaken(manifest, other),
  );
}

function tally(drafts: readonly Version[], held: ReadonlyMap<number, number>): Omit<Rejection, "name"> {
  const versions = drafts.map((draft) => draft.version);
  return { versions, answers: versions.reduce((sum, number) => sum + (held.get(number) ?? 0), 0) };
}
