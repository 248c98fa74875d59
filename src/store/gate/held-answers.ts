import { codeOf, copyJson, groupBy, isSameJson, parsePointer, toPointer } from "../../base/index.js";
import { compileMigration } from "../../evolution/index.js";
import type { OutcomeEntry, WrittenRecord } from "../backends/entries.js";
import { followPath, Migrators } from "../modules/migrators.js";
import { appendEntries, journalRecords, storedAgain } from "../records/journal-records.js";
import type { Snapshot, Transaction } from "../snapshot.js";
import type { Version } from "../versions/manifest.js";
import { stampedVersion, stampOf } from "../versions/stamps.js";
import { versionsOf } from "../versions/versions.js";

/**
 * Stores again, under `target`, each answer that another draft holds and that fits it whole. Call it just before
 * `target` is saved as active: until then the copies are held too, so a kill in between loses nothing.
 */
export async function releaseHeldAnswers(
  transaction: Transaction,
  target: Version,
  { except }: { except?: string } = {},
): Promise<void> {
  const released = await refitHeldAnswers(transaction, target, except);
  if (released.length > 0) await appendEntries(transaction, released);
}

/** How many held answers join the dataset if the draft goes live: its own, and those of others that fit it. */
export async function countReleased(snapshot: Snapshot, draft: Version): Promise<number> {
  const own = (await countHeldAnswers(snapshot, draft.name)).get(draft.version) ?? 0;
  const refitted = (await refitHeldAnswers(snapshot, draft)).flatMap(({ records }) => records);
  return own + refitted.filter((record) => stampedVersion(snapshot.manifest, record) === draft).length;
}

async function refitHeldAnswers(
  snapshot: Snapshot,
  target: Version,
  except?: string,
): Promise<OutcomeEntry[]> {
  const { manifest } = snapshot;
  if (!versionsOf(manifest, target.name).some((other) => other !== target && other.status === "draft"))
    return [];
  const migrators = new Migrators(snapshot, target.name);
  const { validate } = (await snapshot.load(target)).outputType;
  const refit = async (record: WrittenRecord): Promise<WrittenRecord | undefined> => {
    const draft = stampedVersion(manifest, record);
    if (draft?.name !== target.name || draft.status !== "draft" || draft === target) return record;
    // A draft that extends another repeats its steps, which need not be undone and done again.
    const isExtended =
      draft.base === target.base &&
      isSameJson(draft.migration, target.migration.slice(0, draft.migration.length));
    const steps = isExtended
      ? target.migration.slice(draft.migration.length)
      : (await migrators.between(draft.version, target.version)).steps;
    // Never pruned: an answer that would lose a field stays held.
    const asGiven = steps.some(({ op }) => op === "scale" || op === "map") ? [] : [record.data];
    const data = [...attempt(() => compileMigration(steps)(copyJson(record.data))), ...asGiven].find(
      (each) => validate(each).ok,
    );
    const doubts = record.doubts?.map((doubt) => ({
      ...doubt,
      path: toPointer(followPath(parsePointer(doubt.path), steps) ?? []),
    }));
    return data === undefined
      ? undefined
      : { ...record, ...stampOf(target), asked: record.asked ?? stampOf(draft), data, doubts };
  };

  const released: OutcomeEntry[] = [];
  for await (const batch of journalRecords(snapshot, target.name, "held")) {
    for (const [outcome, [first]] of groupBy(batch, (record) => record.outcome)) {
      const records = outcome.id === except ? [undefined] : await Promise.all(outcome.records.map(refit));
      if (
        records.every((record) => record !== undefined) &&
        records.some((record, index) => record !== outcome.records[index])
      )
        released.push(storedAgain(first!.fold, outcome, records));
    }
  }
  return released;
}

function attempt(migrate: () => unknown): unknown[] {
  try {
    return [migrate()];
  } catch (error) {
    if (codeOf(error) === "migration_failed") return [];
    throw error;
  }
}

/** How many answers each draft of the name holds, by its number. */
export async function countHeldAnswers(snapshot: Snapshot, name: string): Promise<Map<number, number>> {
  const counts = new Map<number, number>();
  if (!versionsOf(snapshot.manifest, name).some(({ status }) => status === "draft")) return counts;
  for await (const batch of journalRecords(snapshot, name, "held")) {
    for (const { written } of batch) {
      const draft = stampedVersion(snapshot.manifest, written);
      if (draft?.status === "draft") counts.set(draft.version, (counts.get(draft.version) ?? 0) + 1);
    }
  }
  return counts;
}
