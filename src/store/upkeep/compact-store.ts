import type { Journal, Rewrite } from "../backends/backend.js";
import { digest } from "../backends/digest.js";
import { type Entry, KEYS, type VersionStamp, withKeys } from "../backends/entries.js";
import { rewriteEntries, withJournal } from "../backends/journals.js";
import type { StoreCore } from "../core.js";
import { moduleHash } from "../modules/module-hash.js";
import { openFailures } from "../records/failures.js";
import { Fold, historyOf } from "../records/fold.js";
import { settled } from "../records/journal-records.js";
import { inForce } from "../records/locate-correction.js";
import { transact, type Transaction } from "../snapshot.js";
import { currentPerson, logEntry } from "../versions/actor.js";
import type { Manifest, Version, VersionId } from "../versions/manifest.js";
import { statesOf } from "../versions/record-states.js";
import { awaitsReview } from "../versions/settings.js";
import { stageOfStamps, stampedVersion } from "../versions/stamps.js";
import { label, withoutVersions } from "../versions/versions.js";

export interface Compaction {
  /** The lines that were dropped from the journals. */
  readonly lines: number;
  readonly drafts: readonly VersionId[];
}

/** What the outcomes that stay refer to. */
interface References {
  readonly records: Set<string>;
  /** The ids of the corrected values that were withdrawn or replaced. */
  readonly withdrawn: Set<string>;
  readonly hashes: Set<string>;
  readonly versions: Set<Version | undefined>;
  /** The ids that have an outcome which is held, or of another branch. What counts there is still to be decided. */
  readonly undecided: Set<string>;

  /** By a document's hash: the time of its last outcome. */
  readonly finished: Map<string, string>;
}

/** Drops what no read can show any more, and the drafts that nothing refers to. No record changes. */
export async function compactStore(core: StoreCore): Promise<Compaction> {
  if (!(await core.backend.exists())) return { lines: 0, drafts: [] };
  const startedAt = new Date().toISOString();
  const open = new Set((await openFailures(core)).map(({ source, time }) => `${time} ${source}`));
  return transact(core, async (transaction) => {
    const { manifest, backend } = transaction;
    const fold = await transaction.fold("all");
    const references = await withJournal(backend, "records", (journal) =>
      referencesIn(journal, manifest, fold),
    );
    const isOpen = (source: string, time: string): boolean =>
      time >= startedAt || open.has(`${time} ${source}`);
    let lines = 0;
    const counting = (filter: Rewrite["records"]) => (entry: Entry) => {
      const kept = filter(entry);
      if (kept === undefined) lines++;
      return kept;
    };
    const seenTexts = new Set<string>();
    await rewriteEntries(backend, {
      records: counting((entry) => compacted(entry, { manifest, fold, references, isOpen })),
      texts: counting((entry) => {
        if (entry.kind === "part")
          return entry.createdAt > (references.finished.get(entry.hash) ?? "") ? entry : undefined;
        if (entry.kind !== "text" || !references.hashes.has(entry.hash)) return undefined;
        // A packed text is found through its own document, so another may not stand in for it.
        const content = `${entry.id} ${entry.hash} ${digest(entry.text)}`;
        if (seenTexts.has(content)) return undefined;
        seenTexts.add(content);
        return entry;
      }),
    });
    const drafts = await unusedDrafts(transaction, references);
    if (drafts.length > 0) {
      const reason = `Dropped the unused drafts ${drafts.map(label).join(", ")}.`;
      await backend.saveManifest(
        withoutVersions(manifest, drafts),
        [logEntry(currentPerson(), { event: "compacted", reason })],
        drafts,
      );
    }
    return { lines, drafts: drafts.map(({ name, version }) => ({ name, version })) };
  });
}

async function referencesIn(journal: Journal, manifest: Manifest, fold: Fold): Promise<References> {
  const found: References = {
    records: new Set(),
    withdrawn: new Set(),
    hashes: new Set(),
    versions: new Set(),
    undecided: new Set(),
    finished: new Map(),
  };
  const refer = (stamp: VersionStamp | undefined) =>
    stamp && found.versions.add(stampedVersion(manifest, stamp));
  for await (const batch of journal.read()) {
    for (const outcome of batch) {
      if (outcome.kind === "correction") for (const id of outcome.withdraws) found.withdrawn.add(id);
      if (outcome.kind !== "outcome") continue;
      const state = fold.stateOf(manifest, outcome);
      if (outcome.document) found.finished.set(outcome.document.hash, outcome.createdAt);
      if (state === "gone" && !isShared(manifest, fold, outcome.id)) continue;
      if (state !== "live") found.undecided.add(outcome.id);
      if (outcome.document) found.hashes.add(outcome.document.hash);
      for (const state of outcome.records.flatMap(statesOf)) [state, state.asked].forEach(refer);
      for (const { id } of [...outcome.records, ...(outcome.unmatched ?? [])]) {
        found.records.add(id);
        const { corrections, confirmation } = fold.wordsOf(id);
        [confirmation?.values, ...corrections.flatMap(({ under, basis }) => [under, basis])].forEach(refer);
      }
    }
  }
  return found;
}

/** Whether another branch of git has written for the document, and so has a say in which of its outcomes count. */
function isShared(manifest: Manifest, fold: Fold, id: string): boolean {
  const history = historyOf(fold.document(id));
  return (
    !history[0]?.traits.isRetirement &&
    history.some(({ traits }) => stageOfStamps(manifest, traits.versions) === "foreign")
  );
}

function compacted(
  entry: Entry,
  {
    manifest,
    fold,
    references,
    isOpen,
  }: {
    manifest: Manifest;
    fold: Fold;
    references: References;
    isOpen: (source: string, time: string) => boolean;
  },
): Entry | undefined {
  switch (entry.kind) {
    case "outcome": {
      const outcome = settled(fold, entry);
      if (isShared(manifest, fold, entry.id)) return outcome;
      const state = fold.stateOf(manifest, entry);
      if (state === "gone") return undefined;
      const isPlain = outcome === entry && !entry.replaces && !entry.keys.includes(KEYS.held);
      return state !== "live" || isPlain ? outcome : withKeys({ ...outcome, replaces: undefined });
    }
    case "retirement":
      return references.undecided.has(entry.id) && entry.awaits ? entry : undefined;
    case "correction": {
      if (
        !references.records.has(entry.record) ||
        inForce(fold.wordsOf(entry.record).corrections).length === 0
      )
        return undefined;
      const changes = entry.changes.filter(({ id }) => !references.withdrawn.has(id));
      // Later corrections may rest on its basis.
      return changes.length === 0 && entry.basis === undefined
        ? undefined
        : { ...entry, changes, withdraws: [] };
    }
    case "confirmation":
    case "exclusion": {
      const isLast = fold.wordsOf(entry.record)[entry.kind]?.createdAt === entry.createdAt && !entry.isUndone;
      return references.records.has(entry.record) && isLast ? entry : undefined;
    }
    case "failure":
      return isOpen(entry.source, entry.createdAt) ? entry : undefined;
    case "tombstone":
      if (!fold.tombstones.has(entry.record)) return undefined;
      // Lifting another record's tombstone may have freed their document.
      return entry.documents.every(({ hash }) => fold.erased.has(hash))
        ? entry
        : { ...entry, documents: entry.documents.filter(({ hash }) => fold.erased.has(hash)) };
    case "move":
    case "text":
    case "part":
    case "cache":
      return undefined;
  }
}

/** A draft stays while it awaits review, holds an answer, holds a hand edit, or keeps a person's rejection. */
async function unusedDrafts(
  { manifest, backend }: Transaction,
  { versions }: References,
): Promise<Version[]> {
  const unused: Version[] = [];
  for (const draft of manifest.versions) {
    if (draft.status !== "draft" || draft.stage === "rejected" || versions.has(draft)) continue;
    if (awaitsReview(manifest, draft)) continue;
    const source = await backend.readModule(draft).catch(() => undefined);
    if (source === undefined || moduleHash(source) === draft.hash) unused.push(draft);
  }
  return unused;
}
