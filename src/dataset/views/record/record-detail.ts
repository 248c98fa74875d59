import type { SchemaObject } from "../../../schema/model/index.js";
import { inspectModule, neverAsked, type RecordView, type Snapshot } from "../../../store/index.js";
import { currentVersion, requireVersion } from "../../../store/versions/index.js";
import type { Doubt } from "../../doubts/doubt.js";
import { type RecordField, recordFields } from "./record-fields.js";
import { type ValueChange, valueChanges } from "./value-changes.js";

/** A record as the app shows it. */
export interface RecordDetail extends Omit<RecordView, "doubts"> {
  readonly fields: readonly RecordField[];
  readonly doubts: readonly Doubt[];
  readonly corrections: NonNullable<RecordView["corrections"]>;
  /** What has changed since a person confirmed the record, if that has ended the confirmation. */
  readonly sinceConfirmed: readonly ValueChange[];
}

export async function recordDetail(
  snapshot: Snapshot,
  record: RecordView,
  doubts: readonly Doubt[],
): Promise<RecordDetail> {
  const { name, askedUnder, data, corrections = [], held, confirmedData } = record;
  const unasked = held ? [] : await neverAsked(snapshot, { name, version: askedUnder });
  return {
    ...record,
    doubts,
    corrections,
    sinceConfirmed: confirmedData === undefined ? [] : valueChanges(confirmedData, data),
    fields: recordFields(data, await schemaOfRecord(snapshot, record), unasked),
  };
}

/** The schema that a record is read by: the current one or, for a held answer, that of its draft. */
export async function schemaOfRecord(
  snapshot: Snapshot,
  { name, version, held }: RecordView,
): Promise<SchemaObject> {
  const { manifest } = snapshot;
  return (
    await inspectModule(
      snapshot,
      held ? requireVersion(manifest, name, version) : currentVersion(manifest, name),
    )
  ).schema;
}
