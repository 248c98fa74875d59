import { FailureFeed, readSkips, type StoreCore, takeSnapshot } from "../../store/index.js";
import { stampedName } from "../../store/versions/index.js";

export interface UnrecordedDocument {
  readonly source: string;
  readonly reason: string;
  /** Of a failure: the records that the document gave before, which are still in the dataset. */
  readonly standing?: { readonly name: string; readonly records: number };
}

/** `skipped` are those with nothing to record. */
export type UnrecordedDocuments = Readonly<Record<"failed" | "skipped", readonly UnrecordedDocument[]>>;

/** The documents that gave no record, and why. */
export async function unrecordedDocuments(
  core: StoreCore,
  feed = new FailureFeed(core),
): Promise<UnrecordedDocuments> {
  const [failures, skipped] = [await feed.open(), await readSkips(core)];
  if (failures.length === 0) return { failed: [], skipped };
  const snapshot = await takeSnapshot(core);
  const [{ manifest }, fold] = [snapshot, await snapshot.fold("all")];
  const failed = failures.map(({ source, reason, file, row }): UnrecordedDocument => {
    // A table that cannot be read at all fails as a whole, and keeps every row.
    const documents = row === undefined ? fold.presentIn(file) : [fold.at({ file, row })];
    const outcomes = documents.flatMap((document) => fold.standing(manifest, document)?.traits ?? []);
    const [stamp] = outcomes.flatMap(({ versions }) => versions);
    const records = outcomes.reduce((sum, each) => sum + each.records, 0);
    return { source, reason, ...(stamp && { standing: { name: stampedName(manifest, stamp), records } }) };
  });
  return { failed, skipped };
}
