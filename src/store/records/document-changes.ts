import type { DocumentStamp, EntryBody, MoveEntry } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { addedPlace, salted } from "../erasure/tombstones.js";
import { valuesUnder } from "../modules/migrators.js";
import { keyOf } from "../modules/type-key.js";
import { type Snapshot, takeSnapshot, transact } from "../snapshot.js";
import { stampedVersion, stampOf } from "../versions/stamps.js";
import { timeAfter } from "../versions/status-changes.js";
import { currentVersion } from "../versions/versions.js";
import type { KnownDocument, OutcomeSummary } from "./fold.js";
import { appendEntries, findOutcomes } from "./journal-records.js";
import { type Saved, saveOutcomes } from "./save-outcome.js";

export interface Rearrangement {
  /** Documents that now stand in `file`, each at its row or as the whole file. Their records are not stored again. */
  readonly moves?: {
    readonly file: string;
    readonly rows: readonly { readonly id: string; readonly row?: number }[];
  };
  /** Documents that are gone. Their records leave the dataset, and stay in the journal until it is compacted. */
  readonly retired?: readonly Pick<KnownDocument, "id">[];
}

export async function rearrangeDocuments(
  core: StoreCore,
  { moves, retired = [] }: Rearrangement,
): Promise<void> {
  const { file = "", rows = [] } = moves ?? {};
  if (rows.length + retired.length === 0) return;
  await transact(core, async (transaction) => {
    const fold = await transaction.fold("all");
    // Retirements go first: after a kill in between, no two live documents claim one row.
    const entries = retired.map(({ id }): EntryBody => ({
      kind: "retirement",
      id,
      createdAt: timeAfter(fold.document(id)?.last?.createdAt),
    }));
    const formerFiles = [...new Set(rows.map(({ id }) => fold.document(id)?.file ?? file))].filter(
      (other) => other !== file,
    );
    const leaving = new Set([...rows, ...retired].map(({ id }) => id));
    const emptied = formerFiles.filter((former) => fold.presentIn(former).every(({ id }) => leaving.has(id)));
    if (rows.length > 0)
      entries.push({
        kind: "move",
        createdAt: new Date().toISOString(),
        file,
        ...(emptied.length > 0 && { from: emptied }),
        runs: runsOf(rows),
      });
    // What was erased from a file stays erased under its new name.
    for (const [record, tombstones] of formerFiles.length > 0 ? fold.tombstones : []) {
      const { salt = "" } = tombstones[0] ?? {};
      if (
        tombstones.some(({ places }) => formerFiles.some((former) => places?.includes(salted(salt, former))))
      )
        entries.push(addedPlace(fold, record, file));
    }
    await appendEntries(transaction, entries);
  });
}

function runsOf(rows: NonNullable<Rearrangement["moves"]>["rows"]): MoveEntry["runs"] {
  const runs: [number, string[]][] = [];
  for (const { id, row = 0 } of rows.toSorted((a, b) => (a.row ?? 0) - (b.row ?? 0))) {
    const [first = 0, ids = []] = runs.at(-1) ?? [];
    if (first > 0 && first + ids.length === row) ids.push(id);
    else runs.push([row, [id]]);
  }
  return runs.map(([row, ids]) => [row, ids.join(" ")]);
}

/**
 * Gives `document` the records that the same content gave before, at no cost. `isRehashed` says that only its hash is
 * new, so that its time and its corrections stay as they are. Throws as `saveOutcomes` does if the type has moved on.
 */
export async function reuseOutcome(
  core: StoreCore,
  from: { readonly document: KnownDocument; readonly outcome: OutcomeSummary; readonly isRehashed: boolean },
  document: Omit<DocumentStamp, "reader"> & { readonly text?: string },
): Promise<Saved | undefined> {
  const snapshot = await takeSnapshot(core);
  const earlier = (await findOutcomes(snapshot, [from.document.id])).find(
    ({ createdAt }) => createdAt === from.outcome.createdAt,
  );
  if (earlier === undefined) return undefined;
  const { skipped, model, createdAt, answeredAt = createdAt } = earlier;
  const records = earlier.records.map((record) => ({
    ...record,
    type: stampedVersion(snapshot.manifest, record) ?? record,
    asked: record.asked && stampedVersion(snapshot.manifest, record.asked),
  }));
  const stamp = {
    ...document,
    reader: earlier.document?.reader ?? 1,
    isRehashed: from.isRehashed || earlier.document?.isRehashed,
  };
  const [saved] = await saveOutcomes(core, [
    { records, skipped, model, document: stamp, ...(from.isRehashed && { answeredAt }) },
  ]);
  return saved;
}

/** What a document is known by, when it is compared with the rows of a file. */
export interface Remembered {
  /** Its first record, as the current version has it and uncorrected, with its type's name and key. */
  readonly data?: unknown;
  readonly type?: string;
  readonly key?: readonly string[];
}

/** By the document's id. */
export async function rememberDocuments(
  snapshot: Snapshot,
  documents: readonly KnownDocument[],
): Promise<Map<string, Remembered>> {
  const under = valuesUnder(snapshot);
  const remembered = new Map<string, Remembered>();
  for (const { id, records } of await findOutcomes(
    snapshot,
    documents.map((document) => document.id),
  )) {
    const written = records[0] && stampedVersion(snapshot.manifest, records[0]);
    if (written === undefined) continue;
    const version = currentVersion(snapshot.manifest, written.name);
    remembered.set(id, {
      data: await under(stampOf(version), records[0]!),
      type: version.name,
      key: keyOf(snapshot.manifest, version),
    });
  }
  return remembered;
}
