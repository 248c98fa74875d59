import { codeOf } from "../../base/index.js";
import type { StoreCore } from "../core.js";
import { moduleHash } from "../modules/module-hash.js";
import { transact, type Transaction } from "../snapshot.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { sharesDrafts } from "../versions/settings.js";
import { findVersion } from "../versions/versions.js";
import { countHeldAnswers } from "./held-answers.js";

/** The hash tells a draft from a later one with its number. */
export type DraftId = Pick<Version, "name" | "version" | "hash">;

/** Drops those of a run's drafts that nothing has come of, and their lines in the log. */
export async function discardDrafts(core: StoreCore, drafts: readonly DraftId[]): Promise<void> {
  if (drafts.length === 0) return;
  await transact(core, async (transaction) =>
    saveWithout(transaction, await withoutUnusedDrafts(transaction, drafts)),
  ).catch((error: unknown) => {
    // A draft that stays does no harm, as under a role that may not delete.
    if (codeOf(error) !== "store_unavailable") throw error;
  });
}

export async function saveWithout(
  { backend }: Transaction,
  { manifest, dropped }: { manifest: Manifest; dropped: readonly Version[] },
): Promise<void> {
  if (dropped.length === 0) return;
  await backend.saveManifest(manifest, [], dropped);
  await backend.unlog(
    ({ event, name, version, time }) =>
      event === "authored" &&
      dropped.some((draft) => draft.name === name && draft.version === version && draft.createdAt === time),
  );
}

/** A draft stays if it was refused, reviewed, edited or answered under. The numbers of the rest are free again. */
export async function withoutUnusedDrafts(
  transaction: Transaction,
  drafts: readonly DraftId[],
): Promise<{ manifest: Manifest; dropped: Version[] }> {
  const { manifest } = transaction;
  const dropped: Version[] = [];
  for (const { name, version, hash } of drafts) {
    const draft = findVersion(manifest, name, version);
    if (draft?.hash === hash && !dropped.includes(draft) && (await isUnused(transaction, draft)))
      dropped.push(draft);
  }
  if (dropped.length === 0) return { manifest, dropped };
  return {
    manifest: { ...manifest, versions: manifest.versions.filter((each) => !dropped.includes(each)) },
    dropped,
  };
}

async function isUnused(transaction: Transaction, draft: Version): Promise<boolean> {
  const { name, version, stage, lastError, hash, baseHash } = draft;
  if ((stage !== "open" && stage !== "resumable") || lastError !== null) return false;
  const source = await transaction.backend.readModule(draft);
  // With edits carried over from its base, a module differs from the generated one in any case.
  if (source !== undefined && baseHash === undefined && moduleHash(source) !== hash) return false;
  // Only a draft that was pending holds answers, and is open again.
  return (
    !sharesDrafts(transaction.manifest, name) || !(await countHeldAnswers(transaction, name)).has(version)
  );
}
