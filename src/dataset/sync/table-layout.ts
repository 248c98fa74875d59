import { type DataPath, EVERY_ITEM, toPointer } from "../../base/index.js";
import type { ColumnType, ScalarKind } from "../export/column-type.js";
import { ORIGIN } from "../export/export-chunks.js";

/** As the catalog spells them. */
const SQL_TYPES: Readonly<Record<ScalarKind, string>> = {
  text: "text",
  integer: "bigint",
  number: "numeric",
  boolean: "boolean",
  date: "date",
  "date-time": "timestamp with time zone",
  json: "jsonb",
};

/** The columns that follow a record's fields. `neverAsked` is not one: each new field would change every row. */
const { id: _id, neverAsked: _neverAsked, ...OWN_COLUMNS } = { ...ORIGIN, other: ORIGIN.extras };

export interface WantedColumn {
  /** A JSON Pointer into the row's item or, for one of our own columns, its key in `OWN_COLUMNS`. */
  readonly field: string;
  /** Absent for one of our own columns. */
  readonly path?: DataPath;
  readonly name: string;
  readonly sqlType: string;
}

/** The rows that a type gives: its records, or the items of one list of objects. */
export interface Layout {
  /** The JSON Pointer of the items, with `*` for each index. Empty for the records. */
  readonly items: string;
  /** The path of each list on the way there, from the item of the list before. */
  readonly lists: readonly DataPath[];
  readonly columns: readonly WantedColumn[];
}

/** Postgres has no arrays of arrays, so such a list stays JSON. */
export function forPostgres(type: ColumnType): ColumnType {
  if (type.kind === "object")
    return { ...type, fields: new Map(Array.from(type.fields, ([key, field]) => [key, forPostgres(field)])) };
  if (type.kind !== "list") return type;
  const item = forPostgres(type.item);
  return item.kind === "list" || item.kind === "json" ? { kind: "json" } : { ...type, item };
}

/** The layout of the records, and then of each list of objects. Nested objects are spread over columns. */
export function layoutsOf(type: ColumnType, lists: readonly DataPath[] = []): Layout[] {
  const columns: WantedColumn[] = [];
  const below: Layout[] = [];
  (function visit(type: ColumnType, path: DataPath): void {
    if (type.kind === "object") for (const [key, field] of type.fields) visit(field, [...path, key]);
    else if (type.kind === "list" && type.item.kind === "object")
      below.push(...layoutsOf(type.item, [...lists, path]));
    else {
      const name = path.length === 0 ? "value" : path.join("_");
      columns.push({ field: toPointer(path), path, name, sqlType: sqlTypeOf(type) });
    }
  })(type, []);
  for (const [field, own] of lists.length === 0 ? Object.entries(OWN_COLUMNS) : [])
    columns.push({ field, name: `_${field.replace("At", "_at")}`, sqlType: sqlTypeOf(own) });
  return [{ items: toPointer(lists.flatMap((list) => [...list, EVERY_ITEM])), lists, columns }, ...below];
}

function sqlTypeOf(type: ColumnType): string {
  return type.kind === "list" ? `${sqlTypeOf(type.item)}[]` : SQL_TYPES[type.kind as ScalarKind];
}
