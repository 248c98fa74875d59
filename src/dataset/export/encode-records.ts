import {
  type DataPath,
  EVERY_ITEM,
  invalidOption,
  isObject,
  parsePointer,
  toPointer,
} from "../../base/index.js";
import { listFields, Outline } from "../../evolution/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { ColumnType } from "./column-type.js";
import type { ExportFormat } from "./export-formats.js";
import { type ExportedRecord, itemsOf, RecordTable } from "./record-table.js";

const MAX_FIELDS = 1000;
/** Past this many, as in a recursive type, a list stays one cell of JSON. */
const MAX_SHEETS = 50;

export interface Encoding {
  readonly name: string;
  readonly schema: SchemaObject;
  readonly format: ExportFormat;
  /** A JSON Pointer to a list, whose items are exported in place of the records. */
  readonly table?: string | undefined;
  /** The keys of each record's `origin`, with their types. */
  readonly origin?: Readonly<Record<string, ColumnType>> | undefined;
}

/** Records in one of the export formats. A table's columns must be known first, so `read` may be called twice. */
export async function* encodeRecords(
  read: () => AsyncIterable<ExportedRecord>,
  { name, schema, format, table, origin = {} }: Encoding,
): AsyncGenerator<string | Uint8Array> {
  const outline = new Outline(schema);
  const list = table === undefined ? undefined : findList(outline, table, name);
  if (format === "jsonl") {
    for await (const record of read()) yield asLines(record, list);
    return;
  }
  if (format === "parquet") {
    const { writeParquet } = await import("./write-parquet.js");
    yield* writeParquet(read(), { schema, list, origin });
    return;
  }
  const otherLists = format === "xlsx" ? listsOfObjects(outline, list) : [];
  // Tables are joined by the record's id, which is then their first column.
  const isJoined = format === "xlsx" || list !== undefined;
  const main = new RecordTable(schema, {
    list,
    keys: list === undefined ? (isJoined ? ["id"] : []) : ["id", "path"],
    // A key that holds JSON gets its column once a record fills it.
    originKeys: Object.keys(origin).filter(
      (key) => origin[key]?.kind !== "json" && !(isJoined && key === "id"),
    ),
    otherLists,
  });
  const children = otherLists.map(
    (path) => new RecordTable(schema, { list: path, keys: ["id", "path"], otherLists }),
  );
  for await (const record of read()) for (const each of [main, ...children]) each.measure(record);
  if (format === "xlsx") {
    const { writeWorkbook } = await import("./write-workbook.js");
    yield* writeWorkbook(name, [main, ...children], read());
  } else {
    const { writeCsv } = await import("./write-csv.js");
    yield* writeCsv(main, read(), format);
  }
}

function asLines({ id, data, origin }: ExportedRecord, list: DataPath | undefined): string {
  const lines = itemsOf(data, list).map(({ path, item }) => {
    if (origin !== undefined) return { ...origin, ...(list && { path }), data: item };
    if (list === undefined) return item;
    const fields = isObject(item) ? item : { value: item };
    const free = (key: string): string => (Object.hasOwn(fields, key) ? free(`_${key}`) : key);
    return { [free("_id")]: id, [free("_path")]: path, ...fields };
  });
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

function findList(outline: Outline, pointer: string, name: string): DataPath {
  const path = parsePointer(pointer.startsWith("/") ? pointer : `/${pointer}`);
  if (outline.at(path)?.types.includes("array")) return path;
  const lists = listsOf(outline).slice(0, 20).map(toPointer);
  throw invalidOption(
    `${name} has no list at ${pointer}. ${lists.length === 0 ? "It has no list at all: leave --table out." : `Give --table one of ${lists.join(", ")}.`}`,
  );
}

/** The lists of objects in the whole type, or inside the items of `within`. */
function listsOfObjects(outline: Outline, within: DataPath | undefined): DataPath[] {
  const prefix = within === undefined ? "" : toPointer([...within, EVERY_ITEM]);
  return listsOf(outline)
    .filter((path) => toPointer(path).startsWith(`${prefix}/`))
    .filter((path) => (outline.at([...path, EVERY_ITEM])?.fields.length ?? 0) > 0)
    .slice(0, MAX_SHEETS);
}

function listsOf(outline: Outline): DataPath[] {
  return listFields(outline, MAX_FIELDS).fields.flatMap(({ path, types }) =>
    types.includes("array") ? [path] : [],
  );
}
