import { groupBy } from "../../base/index.js";
import { digest } from "../backends/digest.js";
import type {
  DocumentStamp,
  EntryBody,
  OutcomeEntry,
  TextEntry,
  Values,
  VersionStamp,
  WrittenRecord,
} from "../backends/entries.js";
import { withJournal } from "../backends/journals.js";
import { idMaker } from "../backends/packs.js";
import type { StoreCore } from "../core.js";
import { addedPlace, addedToTombstone, textWithOnly, tombstonesOf } from "../erasure/tombstones.js";
import { valuesUnder, type ValuesUnder } from "../modules/migrators.js";
import { keyOf } from "../modules/type-key.js";
import { type Snapshot, transact, type Transaction } from "../snapshot.js";
import { namesOf } from "../versions/former-ids.js";
import type { Version, VersionId } from "../versions/manifest.js";
import { settingsFor } from "../versions/settings.js";
import { stageOfStamps, stampOf } from "../versions/stamps.js";
import { timeAfter } from "../versions/status-changes.js";
import { requireVersion } from "../versions/versions.js";
import { asStored, checkRecord } from "./check-record.js";
import { Fold } from "./fold.js";
import { inheritIds } from "./inherit-ids.js";
import { appendEntries, findJournalRecords, findOutcomes } from "./journal-records.js";
import { upholdCorrections } from "./uphold-corrections.js";

export interface NewRecord extends Omit<WrittenRecord, keyof VersionStamp | "id" | "asked"> {
  readonly type: VersionId;
  /** The version whose fields the model was asked for, if that is not `type`. */
  readonly asked?: VersionId;
  /** `data` is plain JSON that nobody else holds, and has just passed the module with this source. */
  readonly passed?: string;
}

export interface NewOutcome extends Pick<OutcomeEntry, "skipped" | "source" | "model" | "answeredAt"> {
  readonly records: readonly NewRecord[];
  /** The outcome takes the place of the document's earlier one. `text` is kept, unless `keepText` is off. */
  readonly document?: DocumentStamp &
    Partial<Pick<TextEntry, "text" | "value">> & { readonly format?: string };
  /** Replace the document's outcome even though its content is the same. */
  readonly redo?: boolean;
  /** Gives the id of a document whose file is gone, if these records are its own, edited, under another file's name. */
  readonly formerDocument?: (records: readonly Values[]) => Promise<string | undefined>;
  /** An outcome with the key of an earlier one is not stored. With `name`, only that type's outcomes count. */
  readonly key?: { readonly value: string; readonly name?: string };
}

/** What became of an outcome. */
export interface Saved {
  /** Of the new records or, for an outcome that is stored already, of its records. */
  readonly recordIds: readonly string[];
  /** An earlier outcome has its idempotency key. */
  readonly isRepeat?: true;
  /** How many of its records a tombstone has stopped. */
  readonly erased?: number;
}

/** What is to be written, once every check has passed. */
export interface OutcomePlan extends Saved {
  /** The outcome's id, if it is to be written. */
  readonly id?: string;
  readonly entries: readonly EntryBody[];
}

/** Checks and stores outcomes whose versions need no gate. */
export function saveOutcomes(core: StoreCore, outcomes: readonly NewOutcome[]): Promise<Saved[]> {
  return transact(core, async (transaction) => {
    const plans = await planOutcomes(transaction, outcomes);
    await appendEntries(
      transaction,
      plans.flatMap(({ entries }) => entries),
    );
    return plans.map(({ id, entries, ...saved }) => saved);
  });
}

/** Writes nothing. Throws `invalid_record`, or `version_conflict` if a version has gone live that a record does not fit. */
export async function planOutcomes(
  transaction: Transaction,
  outcomes: readonly NewOutcome[],
): Promise<OutcomePlan[]> {
  const { manifest } = transaction;
  const versions = new Map<VersionId, Written>();
  for (const { records } of outcomes)
    for (const { type, asked } of records)
      for (const id of asked ? [type, asked] : [type])
        if (!versions.has(id)) versions.set(id, await writtenUnder(transaction, id, { loads: id === type }));
  const hasDocuments = outcomes.some(({ document }) => document);
  const hasKeys = [...versions.values()].some(({ version }) => keyOf(manifest, version));
  const fold =
    hasDocuments || hasKeys ? await transaction.fold(hasDocuments ? "all" : "amendments") : new Fold();
  const known = outcomes.flatMap(({ document }) => (document && fold.at(document)?.id) ?? []);
  const histories = groupBy(await findOutcomes(transaction, known), ({ id }) => id);
  const planning = {
    transaction,
    fold,
    histories,
    versions,
    newId: idMaker(),
    under: valuesUnder(transaction),
    now: new Date().toISOString(),
  };
  const plans = [];
  for (const outcome of outcomes) plans.push(await planOutcome(planning, outcome));
  return plans;
}

/** What is the same for all records of one version. */
interface Written {
  readonly version: Version;
  readonly stamp: VersionStamp;
  readonly keepsText: boolean;
  /** Its module's source code. Undefined for an inactive version, whose records must also fit the active one. */
  readonly source: string | undefined;
}

async function writtenUnder(
  transaction: Transaction,
  id: VersionId,
  { loads }: { loads: boolean },
): Promise<Written> {
  const { manifest } = transaction;
  const version = requireVersion(manifest, id.name, id.version);
  return {
    version,
    stamp: stampOf(version),
    keepsText: settingsFor(manifest, id.name).keepText !== false,
    source:
      loads && version.status !== "inactive"
        ? (await transaction.load(version)).outputType.source
        : undefined,
  };
}

interface Planning {
  readonly versions: ReadonlyMap<VersionId, Written>;
  readonly newId: () => string;
  readonly transaction: Transaction;
  readonly fold: Fold;
  /** The outcomes of the documents that are known, by id. */
  readonly histories: Map<string, OutcomeEntry[]>;
  readonly under: ValuesUnder;
  readonly now: string;
}

async function planOutcome(planning: Planning, given: NewOutcome): Promise<OutcomePlan> {
  const { transaction, fold, histories, versions, newId, under, now } = planning;
  const { manifest } = transaction;
  const { document, source, model, skipped, answeredAt } = given;
  const key = given.key && keyDigest(given.key.value);
  const repeated = given.key && (await recordsWithKey(transaction, given.key));
  if (repeated !== undefined) return { recordIds: repeated, isRepeat: true, entries: [] };
  const answers: Omit<WrittenRecord, "id">[] = [];
  for (const record of given.records) {
    const { version, stamp, source: module } = versions.get(record.type)!;
    const isChecked = module !== undefined && record.passed === module;
    const data = isChecked ? record.data : asStored(record.data);
    if (!isChecked) await checkRecord(transaction, version, data);
    answers.push(written(record, data, { stamp, asked: record.asked && versions.get(record.asked)?.stamp }));
  }
  if (document && fold.erased.has(document.hash))
    return { recordIds: [], erased: answers.length, entries: [] };

  const id = (document && (fold.at(document)?.id ?? (await given.formerDocument?.(answers)))) ?? newId();
  const known = fold.document(id);
  const history = histories.get(id) ?? (known ? await findOutcomes(transaction, [id]) : []);
  const standing = fold.standing(manifest, known);
  const current = history.findLast(({ createdAt }) => createdAt === standing?.createdAt);
  if (current && current.document?.hash === document?.hash && !given.redo)
    return { recordIds: current.records.map((record) => record.id), entries: [] };
  const { ids, unmatched } = known
    ? await inheritIds(planning, { history, current, document }, answers)
    : { ids: [id], unmatched: [] };

  const records: WrittenRecord[] = [];
  const stoppedBy: string[] = [];
  for (const [index, answer] of answers.entries()) {
    // A record that the document has already is not the erased one, however alike the two are.
    const isSpared =
      fold.tombstones.size === 0 ||
      tombstonesOf(fold).isEmpty ||
      current?.records.some((record) => record.id === ids[index]);
    const tombstone = isSpared
      ? undefined
      : await tombstonesOf(fold).match(answer, document ? [document.file, document.hash] : [], under);
    if (tombstone === undefined) records.push({ id: ids[index] ?? newId(), ...answer });
    else stoppedBy.push(tombstone);
  }
  const createdAt = known ? timeAfter(known.last?.createdAt, now) : now;
  const erased = stoppedBy.length > 0 ? { erased: stoppedBy.length } : {};
  // Lifting a tombstone frees the contents in which its record was seen.
  const sightings = [...new Set(stoppedBy)].flatMap((record) =>
    document ? addedPlace(fold, record, document.hash) : [],
  );
  if (records.length === 0 && stoppedBy[0] !== undefined) {
    // Only the hash is kept, so that this content is not paid for again.
    const entries: EntryBody[] = document
      ? [addedToTombstone(fold, stoppedBy[0], { documents: [{ hash: document.hash }] }), ...sightings]
      : [];
    return {
      recordIds: [],
      ...erased,
      entries: known ? [{ kind: "retirement", id, createdAt }, ...entries] : entries,
    };
  }

  const hasErased =
    stoppedBy.length > 0 ||
    history.some((outcome) => outcome.hasErased && fold.tombstones.size > 0) ||
    undefined;
  const { file = "", row, hash = "", reader = 1, isRehashed, sawPictures, text } = document ?? {};
  const outcome: OutcomeEntry = {
    kind: "outcome",
    id,
    createdAt,
    replaces: known && true,
    unmatched: unmatched.length > 0 ? unmatched : undefined,
    answeredAt,
    document: document && { file, row, hash, reader, isRehashed, sawPictures },
    source: document ? undefined : source,
    key,
    model,
    skipped,
    hasErased,
    records,
  };
  for (const [index, written] of known ? records.entries() : [])
    records[index] = await upholdCorrections(transaction, {
      record: { written, outcome, fold, state: "live" },
      earlier: current,
      text,
    });
  const entries: EntryBody[] = [outcome, ...sightings];
  if (
    text !== undefined &&
    records.length > 0 &&
    given.records.every(({ type }) => versions.get(type)?.keepsText)
  ) {
    const values = hasErased && records.map(({ data, extras }) => [data, extras]);
    // A pack rebuilds a row's text from its `value`, as JSON.
    const value = document?.format === "yaml" ? undefined : document?.value;
    entries.push(
      values
        ? { kind: "text", id, hash, text: textWithOnly(text, values) }
        : { kind: "text", id, hash, text, value },
    );
  }
  return { id, recordIds: records.map((record) => record.id), ...erased, entries };
}

function written(
  { extras, doubts, filledAt, promoted, former }: NewRecord,
  data: unknown,
  { stamp: { name, version, authoredAt }, asked }: { stamp: VersionStamp; asked: VersionStamp | undefined },
): Omit<WrittenRecord, "id"> {
  return {
    name,
    version,
    authoredAt,
    asked,
    filledAt,
    promoted,
    former,
    data,
    extras: extras && Object.keys(extras).length > 0 ? extras : undefined,
    doubts: doubts?.length ? doubts : undefined,
  };
}

function keyDigest(key: string): string {
  return digest(key).slice(0, 32);
}

/** An erased record's key still counts, so that a retry does not bring it back. A rejected answer's does not. */
export async function recordsWithKey(
  { manifest, backend }: Snapshot,
  { value, name }: NonNullable<NewOutcome["key"]>,
): Promise<string[] | undefined> {
  const isOfType = (other: string) => name === undefined || namesOf(manifest, name).includes(other);
  for (const entry of await withJournal(backend, "records", (journal) => journal.find([keyDigest(value)]))) {
    if (entry.kind === "tombstone" && isOfType(entry.name)) return [entry.record];
    if (entry.kind !== "outcome" || stageOfStamps(manifest, entry.records) === "rejected") continue;
    if (entry.records.some((record) => isOfType(record.name))) return entry.records.map(({ id }) => id);
  }
  return undefined;
}

/** The first answer with an idempotency key, as it was given. Without `written`, its record has been erased. */
export async function answerWithKey(
  snapshot: Snapshot,
  value: string,
): Promise<{ id: string; written?: WrittenRecord } | undefined> {
  const [id] = (await recordsWithKey(snapshot, { value })) ?? [];
  if (id === undefined) return undefined;
  return {
    id,
    written: (await findJournalRecords(snapshot, [id])).find(({ written }) => written.id === id)?.written,
  };
}
