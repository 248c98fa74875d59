// Filling in the fields that a record was never asked for, without touching its other values.
import {
  formatIssues,
  GedankenError,
  type JsonObject,
  parsePointer,
  toPointer,
  valueAt,
} from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import type { DocumentStamp, StoredDoubt, WrittenRecord } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { followPath } from "../modules/migrators.js";
import { neverAsked } from "../modules/never-asked.js";
import { type Snapshot, takeSnapshot, transact } from "../snapshot.js";
import type { Version } from "../versions/manifest.js";
import { stampOf } from "../versions/stamps.js";
import { activeVersion, label } from "../versions/versions.js";
import { asStored } from "./check-record.js";
import { appendEntries, findOutcomes, recordsIn, storedAgain } from "./journal-records.js";
import { readersOf, targetFor } from "./record-reader.js";

type StoredDocument = Omit<DocumentStamp, "reader">;

export interface FillableRecord {
  readonly id: string;
  /** The active version. */
  readonly type: Version;
  /** What the model gave: migrated, but with no correction applied. */
  readonly data: unknown;
  readonly extras?: JsonObject;
  readonly doubts: readonly StoredDoubt[];
  /** JSON Pointers, with `*` for the items of a list. */
  readonly unasked: readonly string[];
}

export interface Fillable {
  /** Of the outcome that the records were read from. */
  readonly createdAt: string;
  readonly records: readonly FillableRecord[];
  /** The document also tells of a record that was erased, and the model may answer about that one. */
  readonly hasErased?: boolean;
}

/** All the records of an outcome. */
interface Filled {
  readonly skipped?: string;
  readonly recordIds: readonly string[];
  readonly answers: readonly { type: OutputType; data: unknown; output: unknown }[];
}

/** The live records of active types that this content gave at this position. Undefined if it has no live outcome. */
export async function readFillable(core: StoreCore, document: StoredDocument): Promise<Fillable | undefined> {
  const snapshot = await takeSnapshot(core);
  const live = await liveOutcome(snapshot, document);
  if (live === undefined) return undefined;
  const readerOf = readersOf(snapshot);
  const records: FillableRecord[] = [];
  for (const { written } of live.records) {
    const type = activeVersion(snapshot.manifest, written.name);
    if (type === undefined) continue;
    const reader = await readerOf(type);
    const state = reader.stateOf(written);
    const { data, extras, hasPromoted } = await reader.fitValues(state);
    const { steps } = await reader.migrators.between(state.version, type.version);
    const doubts = (state.doubts ?? []).map((doubt) => ({
      ...doubt,
      path: toPointer(followPath(parsePointer(doubt.path), steps) ?? []),
    }));
    // A record can have a value that it was never asked for, as one that was promoted from its extras.
    const unasked = (await neverAsked(snapshot, state.asked ?? state)).filter((pointer) =>
      [data, hasPromoted ? data : state.data].some(
        (each) => valueAt(each, parsePointer(pointer)) === undefined,
      ),
    );
    if (data !== undefined) records.push({ id: written.id, type, data, extras, doubts, unasked });
  }
  return { createdAt: live.outcome.createdAt, records, hasErased: live.outcome.hasErased };
}

/**
 * Stores the document's outcome again with these records' data and doubts, and every other record as it was. Ids and
 * corrections stay. Gives undefined, and writes nothing, if the outcome has changed since it was read.
 * Throws `invalid_record` if a record that fits its type would then no longer fit.
 */
export function fillRecords(
  core: StoreCore,
  document: StoredDocument,
  filled: Fillable,
): Promise<Filled | undefined> {
  return transact(core, async (transaction) => {
    const live = await liveOutcome(transaction, document);
    if (live?.outcome.createdAt !== filled.createdAt) return undefined;
    const byId = new Map(filled.records.map((record) => [record.id, record]));
    const readerOf = readersOf(transaction);
    const records: WrittenRecord[] = [];
    const answers = [];
    for (const stored of live.records) {
      const given = byId.get(stored.written.id);
      const reader = await readerOf(targetFor(transaction, stored));
      const written = given ? withFilled(stored.written, given) : stored.written;
      const { verdict } = await reader.fit({ ...stored, written });
      if (!verdict.ok && (await reader.fit(stored)).verdict.ok)
        throw new GedankenError(
          "invalid_record",
          `With its new values, record ${written.id} would not fit ${label(reader.target)}, so it was left as it is:\n${formatIssues(verdict.issues)}`,
          { issues: verdict.issues },
        );
      records.push(written);
      const { outputType } = await transaction.load(reader.target);
      answers.push({
        type: outputType,
        data: written.data,
        output: verdict.ok ? verdict.value : written.data,
      });
    }
    if (byId.size > 0) await appendEntries(transaction, [storedAgain(live.fold, live.outcome, records)]);
    return { skipped: live.outcome.skipped, recordIds: records.map(({ id }) => id), answers };
  });
}

/** The earlier states stay, since each is what the record reads as under its own version. */
function withFilled(
  former: WrittenRecord,
  { id, type, data, extras, doubts, unasked }: FillableRecord,
): WrittenRecord {
  const filledAt = unasked.length > 0 ? new Date().toISOString() : former.filledAt;
  return {
    id,
    ...stampOf(type),
    data: asStored(data),
    extras,
    upheld: former.upheld,
    doubts: doubts.length > 0 ? doubts : undefined,
    filledAt,
    former,
  };
}

async function liveOutcome(snapshot: Snapshot, document: StoredDocument) {
  const fold = await snapshot.fold("all");
  const known = fold.erased.has(document.hash) ? undefined : fold.at(document);
  const outcome = (await findOutcomes(snapshot, known ? [known.id] : [])).findLast(
    (each) => fold.stateOf(snapshot.manifest, each) === "live",
  );
  return outcome?.document?.hash === document.hash
    ? { outcome, fold, records: recordsIn(snapshot.manifest, fold, [outcome]) }
    : undefined;
}
