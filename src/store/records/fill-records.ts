// Filling in the fields that a record was never asked for, without touching its other values.
import {
  formatIssues,
  type JsonObject,
  memoized,
  parsePointer,
  toPointer,
  valueAt,
} from "../../base/index.js";
import type { DocumentStamp, EntryBody, StoredDoubt, WrittenRecord } from "../backends/entries.js";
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
import type { NewRecord } from "./save-outcome.js";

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
  readonly model?: string;
  readonly records: readonly FillableRecord[];
  /** The document also tells of a record that was erased, and the model may answer about that one. */
  readonly hasErased?: boolean;
}

/** All the records of an outcome. */
interface Filled {
  readonly skipped?: string;
  readonly answers: readonly NewRecord[];
}

type Live = NonNullable<Awaited<ReturnType<typeof liveOutcomes>>[number]>;

interface Reading {
  readonly snapshot: Snapshot;
  readonly readerOf: ReturnType<typeof readersOf>;
  readonly unaskedOf: Map<string, Promise<readonly string[]>>;
}

/** For each document, the live records of active types that this content gave at this position, if it has a live outcome. */
export async function readFillable(
  core: StoreCore,
  documents: readonly StoredDocument[],
): Promise<(Fillable | undefined)[]> {
  const snapshot = await takeSnapshot(core);
  const reading: Reading = { snapshot, readerOf: readersOf(snapshot), unaskedOf: new Map() };
  const found = [];
  for (const live of await liveOutcomes(snapshot, documents))
    found.push(live && (await fillableOf(live, reading)));
  return found;
}

async function fillableOf(live: Live, { snapshot, readerOf, unaskedOf }: Reading): Promise<Fillable> {
  const records: FillableRecord[] = [];
  for (const { written } of live.records) {
    const type = activeVersion(snapshot.manifest, written.name);
    if (type === undefined) continue;
    const reader = await readerOf(type);
    const state = reader.stateOf(written);
    const { data, extras, hasFieldFromExtras } = await reader.fitValues(state);
    const { steps } = await reader.migrators.between(state.version, type.version);
    const doubts = (state.doubts ?? []).map((doubt) => ({
      ...doubt,
      path: toPointer(followPath(parsePointer(doubt.path), steps) ?? []),
    }));
    // A record can have a value that it was never asked for, as one that came from its extras.
    const asked = state.asked ?? state;
    const unasked = (await memoized(unaskedOf, label(asked), () => neverAsked(snapshot, asked))).filter(
      (pointer) =>
        [data, hasFieldFromExtras ? data : state.data].some(
          (each) => valueAt(each, parsePointer(pointer)) === undefined,
        ),
    );
    if (data !== undefined) records.push({ id: written.id, type, data, extras, doubts, unasked });
  }
  const { createdAt, model, hasErased } = live.outcome;
  return { createdAt, model, records, hasErased };
}

/**
 * Stores each document's outcome again with these records' data and doubts, and every other record as it was. Ids and
 * corrections stay. For an outcome that has changed since it was read, it writes nothing and gives undefined. Where a
 * record that fits its type would then no longer fit, it gives the reason.
 */
export function fillRecords(
  core: StoreCore,
  fills: readonly (readonly [document: StoredDocument, filled: Fillable])[],
): Promise<(Filled | { reason: string } | undefined)[]> {
  return transact(core, async (transaction) => {
    const lives = await liveOutcomes(
      transaction,
      fills.map(([document]) => document),
    );
    const readerOf = readersOf(transaction);
    const entries: EntryBody[] = [];

    async function fill(live: Live, filled: Fillable): Promise<Filled | { reason: string }> {
      const records: WrittenRecord[] = [];
      for (const stored of live.records) {
        const given = filled.records.find(({ id }) => id === stored.written.id);
        const reader = await readerOf(targetFor(transaction, stored));
        const written = given ? withFilled(stored.written, given) : stored.written;
        const { verdict } = await reader.fit({ ...stored, written });
        if (!verdict.ok && (await reader.fit(stored)).verdict.ok)
          return {
            reason: `With its new values, record ${written.id} would not fit ${label(reader.target)}, so it was left as it is:\n${formatIssues(verdict.issues)}`,
          };
        records.push(written);
      }
      if (filled.records.length > 0) entries.push(storedAgain(live.fold, live.outcome, records));
      const answers = records.map(({ name, version, data }) => ({ type: { name, version }, data }));
      return { skipped: live.outcome.skipped, answers };
    }

    const results = [];
    for (const [index, [, filled]] of fills.entries()) {
      const live = lives[index];
      results.push(live?.outcome.createdAt === filled.createdAt ? await fill(live, filled) : undefined);
    }
    await appendEntries(transaction, entries);
    return results;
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
    overruled: former.overruled,
    doubts: doubts.length > 0 ? doubts : undefined,
    filledAt,
    former,
  };
}

async function liveOutcomes(snapshot: Snapshot, documents: readonly StoredDocument[]) {
  const { manifest } = snapshot;
  const fold = await snapshot.fold("all");
  const ids = documents.map((document) =>
    fold.erased.has(document.hash) ? undefined : fold.at(document)?.id,
  );
  const outcomes = await findOutcomes(
    snapshot,
    ids.filter((id) => id !== undefined),
  );
  const live = new Map(
    outcomes.flatMap((each) => (fold.stateOf(manifest, each) === "live" ? [[each.id, each]] : [])),
  );
  return documents.map(({ hash }, index) => {
    const outcome = live.get(ids[index] ?? "");
    return outcome?.document?.hash === hash
      ? { outcome, fold, records: recordsIn(manifest, fold, [outcome]) }
      : undefined;
  });
}
