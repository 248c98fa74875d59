import { parsePointer, valueAt } from "../../base/index.js";
import { Locator } from "../../documents/index.js";
import { neverAsked, readRecords, type RecordView, type StoreCore, takeSnapshot } from "../../store/index.js";
import { currentVersion, settingsFor } from "../../store/versions/index.js";
import { withTexts } from "../with-texts.js";
import { encodeRecords } from "./encode-records.js";
import type { ExportFormat } from "./export-formats.js";
import type { ExportedRecord } from "./record-table.js";

/** `id` is last, so that the others keep their columns in a CSV file. */
const ORIGIN_KEYS = ["source", "version", "hash", "model", "createdAt", "neverAsked", "id"];

export interface ExportOptions {
  readonly format: ExportFormat;
  /** Add each record's id, extras, and where it came from. */
  readonly withSource?: boolean;
  /** Like `withSource`, and add where each value stands in the text of its document. */
  readonly spans?: boolean;
  /** A JSON Pointer to a list, whose items are exported in place of the records. */
  readonly table?: string;
  readonly only?: (record: RecordView) => boolean;
  /** Told once of each record that is left out, because it does not fit the current version. */
  readonly onMisfit?: (record: RecordView) => void;
  /** Likewise, because the manifest lacks the version that wrote it. */
  readonly onForeign?: () => void;
}

/** A name's records, as pieces of the file: bytes for a workbook, and text for the other formats. */
export async function* exportRecords(
  core: StoreCore,
  name: string,
  { format, withSource, spans, table, only, onMisfit, onForeign }: ExportOptions,
): AsyncGenerator<string | Uint8Array> {
  const snapshot = await takeSnapshot(core);
  const current = currentVersion(snapshot.manifest, name);
  const schema = (await snapshot.load(current)).outputType.jsonSchema;
  const noExtras = settingsFor(snapshot.manifest, name).promoteAfter ? {} : undefined;
  const unasked = new Map<number, readonly string[]>();

  async function* chosen(pass: "measure" | "write"): AsyncGenerator<RecordView> {
    for await (const record of readRecords(core, name, {
      as: current.version,
      onForeign: pass === "write" ? onForeign : undefined,
    })) {
      if (only?.(record) === false) continue;
      if (record.issues === undefined) yield record;
      else if (pass === "write") onMisfit?.(record);
    }
  }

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
        ?.filter((pointer) => !record.hasPromoted || valueAt(data, parsePointer(pointer)) === undefined),
      extras,
      spans: located,
    };
    return { id, data, origin };
  }

  async function* read(pass: "measure" | "write"): AsyncGenerator<ExportedRecord> {
    if (!spans) {
      for await (const record of chosen(pass)) yield withSource ? withOrigin(record) : record;
      return;
    }
    let locator: Locator | undefined;
    for await (const { record, text } of withTexts(core, chosen(pass))) {
      if (text !== locator?.text) locator = text === undefined ? undefined : new Locator(text);
      const located = locator?.locate(record.data).map((value) => [value.path, value.spans] as const);
      yield withOrigin(record, located && Object.fromEntries(located));
    }
  }

  yield* encodeRecords(read, {
    name,
    schema,
    format,
    table,
    originKeys: withSource || spans ? ORIGIN_KEYS : [],
  });
}
