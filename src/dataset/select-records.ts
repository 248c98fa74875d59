import { invalidOption } from "../base/index.js";
import { fieldAt } from "../evolution/index.js";
import {
  findRecord,
  readHeldRecords,
  readRecords,
  recordFilter,
  type RecordView,
  schemaOf,
  type StoreCore,
  takeSnapshot,
  unknownRecord,
} from "../store/index.js";
import { currentVersion, requireVersion } from "../store/versions/index.js";
import { parseFieldValue } from "./field-values.js";

/** A JSON Pointer, and a value for it as a person typed it. */
export type TypedValue = readonly [pointer: string, text: string];

export interface RecordFilter {
  /** A source, a file or a folder: whole names from any part of the path. */
  readonly source?: string;
  /** All must hold. */
  readonly where?: readonly TypedValue[];
  readonly corrected?: boolean;
  /** The answers that wait for a review, in place of the live records. */
  readonly held?: boolean;
  /** The records that a person has excluded, in place of the others. */
  readonly excluded?: boolean;
}

export async function* selectRecords(
  core: StoreCore,
  name: string,
  filter: RecordFilter,
): AsyncGenerator<RecordView> {
  const snapshot = await takeSnapshot(core);
  const schema = await schemaOf(snapshot, currentVersion(snapshot.manifest, name));
  const where = (filter.where ?? []).map(([pointer, text]) => {
    if (!filter.held && fieldAt(schema, pointer) === undefined)
      throw invalidOption(`${name} has no field ${pointer}. \`gedanken show ${name}\` shows its fields.`);
    return [pointer, parseFieldValue(text, schema, pointer)] as const;
  });
  const matches = recordFilter({ source: filter.source, where, isLoose: true });
  for await (const record of filter.held
    ? readHeldRecords(core, name)
    : readRecords(core, name, { withExcluded: true })) {
    if ((record.excluded !== undefined) !== (filter.excluded ?? false)) continue;
    if (filter.corrected && record.corrections === undefined) continue;
    if (matches(record)) yield record;
  }
}

/** A type's records and then its held answers. */
export async function* everyRecord(core: StoreCore, name: string): AsyncGenerator<RecordView> {
  yield* readRecords(core, name, { tolerateBroken: true });
  yield* readHeldRecords(core, name);
}

export async function requireRecord(core: StoreCore, id: string): Promise<RecordView> {
  const record = await findRecord(core, id);
  if (record === undefined) throw unknownRecord(id);
  return record;
}

/** Typed values as the fields of this record read them, by pointer. */
export async function parseCorrections(
  core: StoreCore,
  { name, version, held }: RecordView,
  typed: readonly TypedValue[],
): Promise<Record<string, unknown>> {
  const snapshot = await takeSnapshot(core);
  const { manifest } = snapshot;
  const schema = await schemaOf(
    snapshot,
    held ? requireVersion(manifest, name, version) : currentVersion(manifest, name),
  );
  return Object.fromEntries(
    typed.map(([pointer, text]) => [pointer, parseFieldValue(text, schema, pointer)]),
  );
}
