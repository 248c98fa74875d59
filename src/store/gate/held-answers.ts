import {
  codeOf,
  copyJson,
  GedankenError,
  groupBy,
  isSameJson,
  parsePointer,
  toPointer,
} from "../../base/index.js";
import { compileMigration } from "../../evolution/index.js";
import type { OutcomeEntry, WrittenRecord } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { followPath, Migrators } from "../modules/migrators.js";
import { appendEntries, journalRecords, storedAgain } from "../records/journal-records.js";
import { type Snapshot, transact, type Transaction } from "../snapshot.js";
import type { Rejection } from "../store.js";
import { currentPerson, logEntry } from "../versions/actor.js";
import type { Version } from "../versions/manifest.js";
import { awaitsReview, sharesDrafts } from "../versions/settings.js";
import { stampedVersion, stampOf } from "../versions/stamps.js";
import { withState } from "../versions/version-state.js";
import {
  isOvertaken,
  label,
  requireName,
  requireVersion,
  versionsOf,
  withVersions,
} from "../versions/versions.js";

/**
 * Stores again, under `target`, each answer that another draft holds and that fits it whole. Call it just before
 * `target` is saved as active: until then the copies are held too, so a kill in between loses nothing.
 */
export async function releaseHeldAnswers(
  transaction: Transaction,
  target: Version,
  { except }: { except?: string } = {},
): Promise<void> {
  const { manifest } = transaction;
  if (!versionsOf(manifest, target.name).some((other) => other !== target && other.status === "draft"))
    return;
  const migrators = new Migrators(transaction, target.name);
  const { validate } = (await transaction.load(target)).outputType;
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
  for await (const batch of journalRecords(transaction, target.name, "held")) {
    for (const [outcome, [first]] of groupBy(batch, (record) => record.outcome)) {
      const records = outcome.id === except ? [undefined] : await Promise.all(outcome.records.map(refit));
      if (
        records.every((record) => record !== undefined) &&
        records.some((record, index) => record !== outcome.records[index])
      )
        released.push(storedAgain(first!.fold, outcome, records));
    }
  }
  await appendEntries(transaction, released);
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

/** Rejects a draft, by default the pending one. Only the manifest changes, and activating the draft undoes it. */
export function rejectDraft(
  core: StoreCore,
  name: string,
  { version, reason = "" }: { version?: number; reason?: string } = {},
): Promise<Rejection> {
  return transact(core, async (transaction) => {
    const { manifest, backend } = transaction;
    const open = requireName(manifest, name).filter(
      ({ status, stage }) => status === "draft" && stage !== "rejected",
    );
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
    // The pending draft has the changes of those that it extends. An overtaken one's are no part of it.
    const absorbed =
      pending.includes(first) && sharesDrafts(manifest, name)
        ? open.filter(
            (draft) =>
              draft.version < first.version && held.has(draft.version) && !isOvertaken(manifest, draft),
          )
        : [];
    const drafts = [...new Set([...absorbed, ...named])];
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
    const versions = drafts.map((draft) => draft.version);
    return { name, versions, answers: versions.reduce((sum, number) => sum + (held.get(number) ?? 0), 0) };
  });
}
