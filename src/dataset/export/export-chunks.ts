import { parsePointer, valueAt } from "../../base/index.js";
import { Locator } from "../../documents/index.js";
import { neverAsked, type RecordView } from "../../store/index.js";
import { settingsFor } from "../../store/versions/index.js";
import { withTexts } from "../with-texts.js";
import type { ColumnType } from "./column-type.js";
import type { DatasetReader } from "./dataset-reader.js";
import { encodeRecords } from "./encode-records.js";
import type { ExportFormat } from "./export-formats.js";
import type { ExportedRecord } from "./record-table.js";

const CHUNK_CHARACTERS = 64_000;

/** What `withSource` adds, in the order of its columns. New keys go last, so that the others keep their places. */
export const ORIGIN = {
  source: { kind: "text" },
  version: { kind: "integer" },
  hash: { kind: "text" },
  model: { kind: "text" },
  createdAt: { kind: "date-time" },
  neverAsked: { kind: "list", item: { kind: "text" } },
  id: { kind: "text" },
  confirmed: { kind: "boolean" },
  corrected: { kind: "boolean" },
  doubted: { kind: "boolean" },
  doubts: { kind: "json" },
  extras: { kind: "json" },
} as const satisfies Record<string, ColumnType>;

interface ChunkOptions {
  readonly format: ExportFormat;
  readonly withSource?: boolean | undefined;
  readonly spans?: boolean | undefined;
  readonly table?: string | undefined;
  readonly only?: ((record: RecordView) => boolean) | undefined;
}

/** The records as pieces of the file: bytes for a workbook or Parquet, and text for the other formats. */
export async function* exportChunks(
  dataset: DatasetReader,
  { format, spans, withSource, table, only }: ChunkOptions,
): AsyncGenerator<string | Uint8Array> {
  const { core, snapshot, schema } = dataset;
  const { name } = dataset.version;
  const noExtras = settingsFor(snapshot.manifest, name).promoteAfter ? {} : undefined;
  const unasked = new Map<number, readonly string[]>();

  async function withOrigin(record: RecordView, located?: object): Promise<ExportedRecord> {
    const { id, data, source, version, hash, model, createdAt, askedUnder, extras = noExtras } = record;
    if (!unasked.has(askedUnder))
      unasked.set(askedUnder, await neverAsked(snapshot, { name, version: askedUnder }));
    const origin = {
      id,
      source,
      version,
      hash,
      model,
      createdAt,
      // A value that came from the extras was given unasked.
      neverAsked: unasked
        .get(askedUnder)
        ?.filter(
          (pointer) => !record.hasFieldFromExtras || valueAt(data, parsePointer(pointer)) === undefined,
        ),
      ...dataset.reviewOf(record),
      extras,
      spans: located,
    };
    return { id, data, origin };
  }

  async function* withOrigins(): AsyncGenerator<ExportedRecord> {
    if (!spans) {
      for await (const record of dataset.reviewedRecords(only)) yield withOrigin(record);
      return;
    }
    let locator: Locator | undefined;
    for await (const { record, text } of withTexts(core, dataset.reviewedRecords(only))) {
      if (text !== locator?.text) locator = text === undefined ? undefined : new Locator(text);
      const located = locator?.locate(record.data).map((value) => [value.path, value.spans] as const);
      yield withOrigin(record, located && Object.fromEntries(located));
    }
  }

  const origin = spans ? { ...ORIGIN, spans: ORIGIN.extras } : withSource ? ORIGIN : undefined;
  const read = origin ? withOrigins : () => dataset.records(only);
  yield* joinLines(encodeRecords(read, { name, schema, format, table, origin }));
}

/** A write for each line would take longer than the export. */
export async function* joinLines(
  pieces: AsyncIterable<string | Uint8Array>,
): AsyncGenerator<string | Uint8Array> {
  let lines = "";
  for await (const piece of pieces) {
    if (typeof piece !== "string") yield piece;
    else if ((lines += piece).length >= CHUNK_CHARACTERS) {
      yield lines;
      lines = "";
    }
  }
  if (lines !== "") yield lines;
}
