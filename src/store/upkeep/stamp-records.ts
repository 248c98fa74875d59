import { type DataPath, EVERY_ITEM, isList, isObject } from "../../base/index.js";
import { declares, Outline } from "../../evolution/index.js";
import type { Writer } from "../backends/backend.js";
import { type Entry, withKeys, type WrittenRecord } from "../backends/entries.js";
import { format1Files } from "../backends/files/format-1-files.js";
import type { Layout } from "../backends/files/layout.js";
import { rewriteEntries, withJournal } from "../backends/journals.js";
import type { Snapshot } from "../snapshot.js";
import { possibleVersions } from "../versions/former-ids.js";
import type { Version } from "../versions/manifest.js";
import { isHeld } from "../versions/stamps.js";
import { manifestBeforeMerge } from "./git-merge/read-sides.js";
import { counterpartIn } from "./git-merge/unite-manifests.js";

/** How well a record suits a version. Higher is better. */
type FitScorer = (data: unknown) => number;

/**
 * Format 1 noted only the number of a record's version, and a git merge can leave two that had it. This notes which one
 * wrote each record: one that existed by then, that the record fits best, and that this checkout had before the merge.
 */
export async function stampRecords(
  snapshot: Snapshot,
  { writer, layout, isMerging }: { writer: Writer; layout: Layout; isMerging: boolean },
): Promise<string[]> {
  const { manifest } = snapshot;
  // While git is merging, the manifest that these files are read by may be either side's.
  const distrust = isMerging && format1Files(layout).length > 0;
  const isUnstamped = (record: WrittenRecord) => distrust || record.authoredAt === undefined;
  const candidates = new Map<string, readonly Version[]>();
  await withJournal(writer, "records", async (journal) => {
    for await (const batch of journal.read()) {
      for (const record of batch.flatMap((entry) =>
        entry.kind === "outcome" ? entry.records.filter(isUnstamped) : [],
      ))
        if (!candidates.has(keyOf(record))) candidates.set(keyOf(record), possibleVersions(manifest, record));
    }
  });
  if ([...candidates.values()].flat().length === 0) return [];

  const contested = [...candidates.values()].filter((versions) => versions.length > 1).flat();
  const judges = new Map<Version, FitScorer>();
  for (const version of contested) judges.set(version, await judgeOf(snapshot, version));
  const before = contested.length > 0 ? manifestBeforeMerge(layout.folder) : undefined;
  let sorted = 0;
  const stamp = (record: WrittenRecord, time: string): WrittenRecord => {
    const versions = isUnstamped(record) ? (candidates.get(keyOf(record)) ?? []) : [];
    if (versions.length > 1) sorted++;
    const ranks = (version: Version) => [
      Number(version.createdAt <= time),
      judges.get(version)?.(record.data) ?? 0,
      Number(before !== undefined && counterpartIn(before, version) !== undefined),
    ];
    const [writtenBy] = versions.toSorted(
      (a, b) =>
        ranks(b)
          .map((rank, index) => rank - (ranks(a)[index] ?? 0))
          .find(Boolean) ?? 0,
    );
    return writtenBy ? { ...record, authoredAt: writtenBy.createdAt } : record;
  };
  await rewriteEntries(writer, {
    records(entry): Entry {
      if (entry.kind !== "outcome" || !entry.records.some(isUnstamped)) return entry;
      const records = entry.records.map((record) => stamp(record, entry.createdAt));
      return withKeys({ ...entry, records }, { isHeld: isHeld(manifest, records) });
    },
    texts: (entry) => entry,
  });
  if (sorted === 0) return [];
  return [
    `Found the version of ${sorted} record${sorted === 1 ? "" : "s"} from format 1, whose number both branches had used.`,
  ];
}

function keyOf({ name, version }: WrittenRecord): string {
  return `${name} ${version}`;
}

/** An open object accepts any field, so the fields that a version declares count too. */
async function judgeOf(snapshot: Snapshot, version: Version): Promise<FitScorer> {
  const { validate, jsonSchema } = (await snapshot.load(version)).outputType;
  const outline = new Outline(jsonSchema);
  return (data) =>
    validate(data).ok ? 1 / (1 + [...pathsIn(data)].filter((path) => !declares(outline, path)).length) : 0;
}

function* pathsIn(value: unknown, path: DataPath = []): Generator<DataPath> {
  if (isList(value)) for (const item of value) yield* pathsIn(item, [...path, EVERY_ITEM]);
  else if (isObject(value))
    for (const [key, field] of Object.entries(value)) yield* pathsIn(field, [...path, key]);
  else yield path;
}
