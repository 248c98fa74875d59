import {
  canonicalJson,
  type JsonObject,
  type JsonValue,
  parsePointer,
  toPointer,
  valueAt,
} from "../../base/index.js";
import { sourceAt, type StoredDoubt } from "../backends/entries.js";
import type { Correction, StoreRecord } from "../store.js";
import { type AppliedCorrection, inForce } from "./apply-corrections.js";
import type { JournalRecord } from "./live-records.js";
import { followPath } from "./migrators.js";
import type { Fit, RecordFitter } from "./record-fitter.js";
import { stampedVersion } from "./stamps.js";

/** A record with all that the store knows of it. Users get the part that is a `StoreRecord`. */
export interface RecordView extends StoreRecord {
  readonly name: string;
  /** The version whose fields the model was asked for. It is older than `version` if the record was stored again since. */
  readonly askedUnder: number;
  readonly file?: string;
  readonly reader?: number;
  readonly row?: number;
  readonly doubts?: readonly StoredDoubt[];
  readonly confirmed?: { readonly author: string; readonly createdAt: string };
  /** The corrected paths at which a changed document gives neither the value that was corrected nor the correction. */
  readonly overridden?: readonly string[];
  readonly held?: true;
  /** Changes with any change to the record, so that an edit made from a stale page can be refused. */
  readonly revision: string;
}

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export async function viewOf(stored: JournalRecord, fitter: RecordFitter): Promise<RecordView> {
  const record = fitter.stateFor(stored);
  const { written, outcome, amendments } = record;
  const pending = fitter.fit(record);
  const fit = pending instanceof Promise ? await pending : pending;
  const { id, name, asked } = written;
  const version = fitter.versionOf(record);
  const position = amendments.positionOf(outcome);
  const source = position ? sourceAt(position) : outcome.source;
  const createdAt = outcome.answeredAt ?? outcome.createdAt;
  const corrections = correctionsConcerning(record);
  const confirmation = amendments.confirmationOf(id);
  const view: Mutable<RecordView> = {
    id,
    name,
    version,
    askedUnder: (asked && stampedVersion(fitter.migrators.snapshot.manifest, asked)?.version) ?? version,
    data: fit.verdict.ok ? fit.verdict.value : written.data,
    createdAt,
    revision: `${fitter.target.version} ${outcome.createdAt} ${corrections.length} ${confirmation?.createdAt} ${position?.row}`,
  };
  if (source !== undefined) view.source = source;
  if (position !== undefined) view.file = position.file;
  if (position?.row !== undefined) view.row = position.row;
  if (outcome.document !== undefined) view.hash = outcome.document.hash;
  if (outcome.document !== undefined) view.reader = outcome.document.reader;
  if (outcome.model !== undefined) view.model = outcome.model;
  const extras = written.promoted ? await extrasOf(record, fit, fitter) : written.extras;
  if (extras !== undefined) view.extras = extras;
  if (!fit.verdict.ok) view.issues = fit.verdict.issues;
  if (record.isHeld) view.held = true;
  if (confirmation !== undefined && confirmation.createdAt > (written.filledAt ?? createdAt))
    view.confirmed = { author: confirmation.author, createdAt: confirmation.createdAt };
  if (corrections.length > 0) {
    const { data: uncorrected } = await fitter.fit(record, []);
    const shown = describeCorrections(record, fit, uncorrected);
    const overridden = overriddenPaths(record, fit, uncorrected);
    if (overridden.length > 0) view.overridden = overridden;
    if (shown.length > 0) view.corrections = shown;
  }
  if (written.doubts !== undefined) view.doubts = await followDoubts(written.doubts, version, fitter);
  return view;
}

export function toStoreRecord({
  name,
  askedUnder,
  file,
  reader,
  row,
  doubts,
  confirmed,
  overridden,
  held,
  revision,
  ...record
}: RecordView): StoreRecord {
  return record;
}

/** The record's corrections in force, and those of its document's unmatched records, which have no place. */
export function correctionsOf(record: JournalRecord, fit: Fit): AppliedCorrection[] {
  const applied = new Map(fit.applied?.map((each) => [each.change.id, each]));
  return inForce(correctionsConcerning(record)).flatMap((entry) =>
    entry.changes.map((change) => applied.get(change.id) ?? { entry, change, path: undefined }),
  );
}

/** An outcome's first record also shows the corrections of the records that its document no longer gives. */
function correctionsConcerning({ written, outcome, amendments }: JournalRecord) {
  const own = amendments.correctionsOf(written.id);
  if (outcome.unmatched === undefined || outcome.records[0]?.id !== written.id) return own;
  return [...outcome.unmatched.flatMap(({ id }) => amendments.correctionsOf(id)), ...own];
}

/** With the promoted values that a rollback has taken out of the data. */
async function extrasOf(
  record: JournalRecord,
  fit: Fit,
  fitter: RecordFitter,
): Promise<JsonObject | undefined> {
  const { extras, promoted = [], data } = record.written;
  const { steps } = await fitter.migrators.between(fitter.versionOf(record), fitter.target.version);
  const { data: migrated } = fit.applied ? await fitter.fit(record, []) : fit;
  const returned = promoted.filter((key) => {
    const path = followPath([key], steps);
    return path !== undefined && valueAt(migrated, path) === undefined && valueAt(data, [key]) !== undefined;
  });
  if (returned.length === 0) return extras;
  return {
    ...extras,
    ...Object.fromEntries(returned.map((key) => [key, valueAt(data, [key]) as JsonValue])),
  };
}

function overriddenPaths(
  { outcome }: JournalRecord,
  { applied = [], data }: Fit,
  uncorrected: unknown,
): string[] {
  return applied.flatMap(({ entry, change, path }) => {
    if (
      path === undefined ||
      change.shifts ||
      (entry.hash ?? outcome.document?.hash) === outcome.document?.hash
    )
      return [];
    const [now, ...known] = [valueAt(uncorrected, path), change.was, valueAt(data, path)].map((value) =>
      canonicalJson([value]),
    );
    return known.includes(now ?? "") ? [] : toPointer(path);
  });
}

function describeCorrections(record: JournalRecord, fit: Fit, uncorrected: unknown): Correction[] {
  return correctionsOf(record, fit).map(({ entry: { author, reason, createdAt }, change, path }) => {
    if (path === undefined)
      return { path: change.path, value: change.value, author, reason, createdAt, unplaced: true };
    const value = change.value === undefined ? undefined : valueAt(fit.data, path);
    return {
      path: toPointer(path),
      value,
      original: valueAt(uncorrected, path),
      author,
      reason,
      createdAt,
    };
  });
}

async function followDoubts(
  doubts: readonly StoredDoubt[],
  version: number,
  { migrators, target }: RecordFitter,
): Promise<StoredDoubt[]> {
  const { steps } = await migrators.between(version, target.version);
  return doubts.flatMap((doubt) => {
    const path = followPath(parsePointer(doubt.path), steps);
    return path === undefined ? [] : { ...doubt, path: toPointer(path) };
  });
}
