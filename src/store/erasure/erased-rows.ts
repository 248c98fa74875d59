// A tombstone stops a record when it is stored. A table's row is stopped sooner, before a model or an error can quote it.
import type { DocumentStamp, Values } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { valuesUnder } from "../modules/migrators.js";
import { appendEntries } from "../records/journal-records.js";
import { type Snapshot, takeSnapshot, transact } from "../snapshot.js";
import { addedToTombstone, tombstonesOf } from "./tombstones.js";

/** The rows that have no record and that a tombstone bars, each with the erased record's id. Their values need not be valid. */
export async function findErasedRows<Row extends DocumentStamp>(
  snapshot: Snapshot,
  rows: readonly Row[],
  valuesOf: (row: Row) => Values | undefined,
): Promise<Map<Row, string>> {
  const fold = await snapshot.fold("all");
  const [tombstones, under, found] = [tombstonesOf(fold), valuesUnder(snapshot), new Map<Row, string>()];
  for (const row of tombstones.isEmpty ? [] : rows) {
    const values = fold.standing(snapshot.manifest, fold.at(row)) ? undefined : valuesOf(row);
    const record = values && (await tombstones.match(values, [row.file, row.hash], under));
    if (record !== undefined) found.set(row, record);
  }
  return found;
}

/** Gives the other rows, and adds the hashes of the barred ones to their tombstones, so that later runs pass them over. */
export async function stopErasedRows<Row extends DocumentStamp>(
  core: StoreCore,
  rows: readonly Row[],
  valuesOf: (row: Row) => Values | undefined,
): Promise<readonly Row[]> {
  const erased = await findErasedRows(await takeSnapshot(core), rows, valuesOf);
  if (erased.size === 0) return rows;
  await transact(core, async (transaction) => {
    const fold = await transaction.fold("all");
    const entries = [...erased].flatMap(([{ hash }, record]) =>
      fold.tombstones.has(record) ? addedToTombstone(fold, record, { documents: [{ hash }] }) : [],
    );
    await appendEntries(transaction, entries);
  });
  return rows.filter((row) => !erased.has(row));
}
