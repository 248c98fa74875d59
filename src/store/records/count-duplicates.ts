import { keyOf } from "../modules/type-key.js";
import type { Snapshot } from "../snapshot.js";
import { latestActivated } from "../versions/versions.js";
import { isExcluded, journalRecords, sourceOf } from "./journal-records.js";
import { RecordReader } from "./record-reader.js";
import { viewOf } from "./record-view.js";
import { digestOfText, TwinDigests } from "./twin-digests.js";

/**
 * How many records of a type are doubted as duplicates. It takes one pass, and keeps two numbers for each record. A store
 * of one file, whose type has no key, is not read.
 */
export async function countDuplicates(snapshot: Snapshot, name: string): Promise<number> {
  const version = latestActivated(snapshot.manifest, name);
  if (version === undefined) return 0;
  const key = keyOf(snapshot.manifest, version);
  if (key === undefined && [...(await snapshot.fold("all")).files].length < 2) return 0;

  const [twins, reader] = [new TwinDigests(key), await RecordReader.tolerant(snapshot, version)];
  const digests: number[] = [];
  const sources: number[] = [];
  const confirmed = new Set<number>();
  for await (const batch of journalRecords(snapshot, name, "live")) {
    for (const record of batch) {
      const pending = reader.fit(record);
      const { verdict } = pending instanceof Promise ? await pending : pending;
      const digest = verdict.ok && !isExcluded(record) ? twins.digestOf(verdict.value)?.digest : undefined;
      if (digest === undefined) continue;
      const { id } = record.written;
      if (record.fold.wordsOf(id).confirmation && (await viewOf(record, reader)).confirmed)
        confirmed.add(digests.length);
      digests.push(digest);
      sources.push(digestOfText(sourceOf(record) ?? id));
    }
  }

  const sorted = Float64Array.from(digests).sort();
  const isChance = twins.isEqualByChance(digests.length);
  // For each digest that repeats: the one source that has it, or NaN if several do.
  const owners = new Map<number, number | undefined>();
  for (let at = 1; at < sorted.length; at++)
    if (sorted[at] === sorted[at - 1] && (sorted[at]! < 0 || !isChance)) owners.set(sorted[at]!, undefined);
  digests.forEach((digest, at) => {
    if (owners.has(digest))
      owners.set(digest, (owners.get(digest) ?? sources[at]) === sources[at] ? sources[at] : Number.NaN);
  });
  return digests.filter((digest, at) => Number.isNaN(owners.get(digest)) && !confirmed.has(at)).length;
}
