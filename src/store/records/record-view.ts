import { isSameJson, parsePointer, toPointer, valueAt } from "../../base/index.js";
import type { ConfirmationEntry, DocumentStamp } from "../backends/entries.js";
import { followPath } from "../modules/migrators.js";
import type { Correction, StoreRecord } from "../store.js";
import { descendsFrom } from "../versions/lineage.js";
import { stampedVersion } from "../versions/stamps.js";
import { isAddition, type Placed } from "./compose-record.js";
import { type JournalRecord, sourceOf } from "./journal-records.js";
import { indexesOf } from "./list-slots.js";
import { inForce } from "./locate-correction.js";
import { type Fit, RecordReader } from "./record-reader.js";

/** A record with all that the store knows of it. Users get the part that is a `StoreRecord`. */
export interface RecordView extends StoreRecord {
  readonly name: string;
  /** The version whose fields the model was asked for. It is older than `version` if the record was stored again since. */
  readonly askedUnder: number;
  /** Its `id` is that of the outcome. */
  readonly document?: DocumentStamp & { readonly id: string };
  /** What a person confirmed, where the record has changed since. */
  readonly confirmedData?: unknown;
  /** A value of `data` has come from the extras. */
  readonly hasFieldFromExtras?: true;
  readonly held?: true;
  /** Changes with any change to the record, so that an edit made from a stale page can be refused. */
  readonly revision: string;
}

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export async function viewOf(record: JournalRecord, reader: RecordReader): Promise<RecordView> {
  const { outcome, fold } = record;
  const written = reader.stateOf(record.written);
  const pending = reader.fit(record);
  const fit = pending instanceof Promise ? await pending : pending;
  const { id, name, version, asked } = written;
  const position = fold.positionOf(outcome);
  const source = sourceOf(record);
  const { corrections, confirmation, exclusion } = fold.wordsOf(id);
  const view: Mutable<RecordView> = {
    id,
    name,
    version,
    askedUnder: (asked && reader.migrators.versionOf(asked)) ?? version,
    data: fit.verdict.ok ? fit.verdict.value : written.data,
    createdAt: outcome.answeredAt ?? outcome.createdAt,
    // Joined, since a template gives a rope, which takes four times the memory in a table of all records.
    revision: [
      reader.target.version,
      outcome.createdAt,
      corrections.length > 0 ? inForce(corrections).map(({ change }) => change.id) : "",
      confirmation?.createdAt,
      exclusion?.createdAt,
      source,
    ].join(" "),
  };
  if (source !== undefined) view.source = source;
  if (outcome.document !== undefined && position !== undefined) {
    view.hash = outcome.document.hash;
    view.document = { ...outcome.document, id: outcome.id, file: position.file, row: position.row };
  }
  if (outcome.model !== undefined) view.model = outcome.model;
  const extras = fit.verdict.ok ? fit.extras : written.extras;
  if (extras !== undefined) view.extras = extras;
  if (!fit.verdict.ok) view.issues = fit.verdict.issues;
  if (fit.hasFieldFromExtras || written.promoted) view.hasFieldFromExtras = true;
  if (record.state === "held") view.held = true;
  if (exclusion)
    view.excluded = { author: exclusion.author, reason: exclusion.reason, createdAt: exclusion.createdAt };
  if (confirmation) Object.assign(view, await judgeConfirmation(confirmation, { record, fit, reader }));
  if (corrections.length > 0 || outcome.unmatched) {
    const shown = [...orphanedIn(record), ...placedIn(record, fit)].flatMap(
      (each) => describeCorrection(each, fit) ?? [],
    );
    if (shown.length > 0) view.corrections = shown;
  }
  if (written.doubts !== undefined) {
    const { steps } = await reader.migrators.between(version, reader.target.version);
    const doubts = written.doubts.flatMap((doubt) => {
      const slots = followPath(parsePointer(doubt.path), steps);
      // A doubt may name an item that the model's own list does not have.
      const path = slots && (fit.corrections ? indexesOf(fit.data, slots) : slots);
      return path === undefined ? [] : { ...doubt, path: toPointer(path) };
    });
    if (doubts.length > 0) view.doubts = doubts;
  }
  return view;
}

export function toStoreRecord({
  name,
  askedUnder,
  document,
  confirmedData,
  hasFieldFromExtras,
  held,
  revision,
  ...record
}: RecordView): StoreRecord {
  return record;
}

/** The record's corrections in force. None has a place if the record cannot be migrated. */
export function placedIn({ written, fold }: JournalRecord, fit: Fit): readonly Placed[] {
  return (
    fit.corrections ??
    inForce(fold.wordsOf(written.id).corrections).map((each) => ({ ...each, state: "unplaced" }))
  );
}

/** An outcome's first record also shows the corrections of records that the same content gave before, and gives no more. */
export function orphanedIn({ written, outcome, fold }: JournalRecord): Placed[] {
  const unmatched = outcome.records[0]?.id === written.id ? (outcome.unmatched ?? []) : [];
  return unmatched
    .flatMap(({ id }) => inForce(fold.wordsOf(id).corrections))
    .flatMap((each) => (each.entry.hash === outcome.document?.hash ? { ...each, state: "unplaced" } : []));
}

/** Undefined for one that is moot. A removed item has no index, and is named by the one that the model gave it. */
export function describeCorrection(
  { entry, change, state, slots, original, offered }: Placed,
  { data }: Fit,
): Correction | undefined {
  if (state === "moot") return undefined;
  const { author, reason, createdAt } = entry;
  const item: Correction["item"] = change.shifts && (isAddition(change) ? "added" : "removed");
  const told = { id: change.id, author, reason, createdAt, ...(item && { item }) } as const;
  if (slots === undefined) return { path: change.path, value: change.value, ...told, unplaced: true };
  const isRemoved = item === "removed" && state === "applied";
  const path = isRemoved
    ? [...(indexesOf(data, slots.slice(0, -1)) ?? []), ...slots.slice(-1)]
    : (indexesOf(data, slots) ?? []);
  if (state === "outdated")
    return { path: toPointer(path), value: offered, original, ...told, unplaced: true, outdated: true };
  return {
    path: toPointer(path),
    value: change.value === undefined ? undefined : valueAt(data, path),
    original,
    ...told,
  };
}

/** A confirmation is of values: it holds while the record reads the same, migrations apart. */
async function judgeConfirmation(
  { values, author, createdAt }: ConfirmationEntry,
  { record, fit, reader }: { record: JournalRecord; fit: Fit; reader: RecordReader },
): Promise<Pick<RecordView, "confirmed" | "confirmedData">> {
  const { written, outcome, fold } = record;
  const confirmed = { confirmed: { author, createdAt } };
  const { corrections } = fold.wordsOf(written.id);
  const isCorrectedSince = inForce(corrections).some(({ entry }) => entry.createdAt > createdAt);
  // Format 2 kept no values.
  if (values === undefined)
    return corrections.some((entry) => entry.createdAt > createdAt) ||
      createdAt <= (written.filledAt ?? outcome.answeredAt ?? outcome.createdAt)
      ? {}
      : confirmed;
  const { snapshot } = reader.migrators;
  const under = stampedVersion(snapshot.manifest, values);
  if (under === undefined) return {};
  const { data } = await reader.fitValues({ ...values, version: under.version });
  if (isSameJson(data, fit.data)) return confirmed;
  // A rollback can bring back a value that the confirmed version had removed.
  if (!isCorrectedSince && !descendsFrom(snapshot.manifest, reader.target, under)) {
    const asConfirmed = await (await RecordReader.tolerant(snapshot, under)).fit(record);
    if (isSameJson(asConfirmed.data, values.data)) return confirmed;
  }
  return { confirmedData: data };
}
