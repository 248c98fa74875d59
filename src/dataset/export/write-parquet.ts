import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import { type DataPath, EVERY_ITEM, getField, VERSION } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { type ColumnType, columnTypeAt, type ScalarKind } from "./column-type.js";
import { type Spelling, valueFitter, wellFormedJson } from "./fit-value.js";
import { type ExportedRecord, itemsOf } from "./record-table.js";

/** A row group is written once its values take about this many bytes, at `CELL_BYTES` for each beside its text. */
const [GROUP_BYTES, CELL_BYTES] = [4_000_000, 16];
const DAY_MS = 86_400_000;
/** The columns that join a list's item to its record. */
const ITEM_KEYS = { id: { kind: "text" }, path: { kind: "text" } } as const;

const ELEMENTS: Readonly<Record<ScalarKind, Partial<SchemaElement>>> = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  // Its converted type becomes JSON in the footer. Given that at once, the library would drop a `__proto__` key.
  json: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "JSON" } },
  integer: { type: "INT64" },
  number: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
  date: { type: "INT32", converted_type: "DATE", logical_type: { type: "DATE" } },
  "date-time": {
    type: "INT64",
    converted_type: "TIMESTAMP_MICROS",
    logical_type: { type: "TIMESTAMP", isAdjustedToUTC: true, unit: "MICROS" },
  },
};

interface ParquetLayout {
  readonly schema: SchemaObject;
  /** The list whose items are the rows. By default the records are. */
  readonly list: DataPath | undefined;
  /** The type of each key of a record's `origin`. */
  readonly origin: Readonly<Record<string, ColumnType>>;
}

/** The bytes of a Parquet file, a row group at a time. It reads the records once. */
export async function* writeParquet(
  records: AsyncIterable<ExportedRecord>,
  { schema, list, origin }: ParquetLayout,
): AsyncGenerator<Uint8Array> {
  let [heldBytes, hasOther] = [0, false];
  const counted = (text: string): string => ((heldBytes += text.length), text);
  const spelling: Spelling = {
    text: counted,
    // A double past 2^53 stands for the digits that JSON has for it.
    integer: (integer) => BigInt(Number.isSafeInteger(integer) ? integer : String(integer)),
    date: (ms) => ms / DAY_MS,
    dateTime: (ms, micros) => BigInt(ms) * 1000n + BigInt(micros),
    json: (value) => counted(wellFormedJson(JSON.stringify(value))),
  };

  const type = columnTypeAt(schema, list && [...list, EVERY_ITEM]);
  const fields = type.kind === "object" ? type.fields : new Map([["value", type]]);
  const free = (name: string): string => (fields.has(name) ? free(`_${name}`) : name);
  const own = { ...(list && ITEM_KEYS), ...origin, other: { kind: "json" } } as const;
  const ownColumns = Object.entries(own).map(([key, type]) => ({
    ...column(free(`_${key}`), type),
    key,
    fit: valueFitter(type, spelling),
  }));
  const dataColumns = Array.from(fields, ([name, type]) => column(name, type));
  const leading = list ? Object.keys(ITEM_KEYS).length : 0;
  const columns = [...ownColumns.slice(0, leading), ...dataColumns, ...ownColumns.slice(leading)];

  const writer = new ByteWriter();
  const root = { name: "root", num_children: columns.length };
  const elements = [root, ...columns.flatMap(({ name, type }) => elementsOf(name, type))];
  const parquet = new ParquetWriter({ writer, schema: elements, createdBy: `gedanken version ${VERSION}` });
  const takeBytes = (): Uint8Array => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };
  const writeGroup = async (): Promise<Uint8Array> => {
    const columnData = columns.map(({ name, data }) => ({ name, data: data.splice(0) }));
    await parquet.write({ columnData, rowGroupSize: Infinity });
    heldBytes = 0;
    return takeBytes();
  };

  const fit = valueFitter(type, spelling);
  for await (const record of records) {
    for (const { path, item } of itemsOf(record.data, list)) {
      const { cells, other } = fit(item);
      const row = (type.kind === "object" ? (cells ?? {}) : { value: cells }) as Record<string, unknown>;
      const values: Record<string, unknown> = { id: record.id, path, other, ...record.origin };
      for (const { name, data } of dataColumns) data.push(getField(row, name));
      for (const { key, fit, data } of ownColumns) data.push(fit(values[key]).cells);
      hasOther ||= other !== undefined;
      heldBytes += CELL_BYTES * elements.length;
      if (heldBytes >= GROUP_BYTES) yield writeGroup();
    }
  }
  yield writeGroup();

  // Only the footer says which columns a file has, so one that stayed empty can still be left out.
  if (!hasOther) {
    root.num_children--;
    for (const parts of [elements, ...parquet.row_groups.map((group) => group.columns)]) parts.pop();
  }
  for (const element of elements as SchemaElement[])
    if (element.logical_type?.type === "JSON") element.converted_type = "JSON";
  await parquet.finish();
  yield takeBytes();
}

function column(name: string, type: ColumnType): { name: string; type: ColumnType; data: unknown[] } {
  return { name, type, data: [] };
}

/** A column and all below it, depth first. A list has the three levels that the format prescribes. */
function elementsOf(name: string, type: ColumnType): SchemaElement[] {
  const element = { name, repetition_type: "OPTIONAL" } as const;
  if (type.kind === "object") {
    const children = [...type.fields].flatMap(([key, field]) => elementsOf(key, field));
    return [{ ...element, num_children: type.fields.size }, ...children];
  }
  if (type.kind !== "list") return [{ ...element, ...ELEMENTS[type.kind] }];
  return [
    { ...element, converted_type: "LIST", logical_type: { type: "LIST" }, num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...elementsOf("element", type.item),
  ];
}
