import { type DataPath, getField, isList, isObject, toPointer } from "../../../base/index.js";
import { EVERY_ITEM, listFields, Outline } from "../../../evolution/index.js";
import type { SchemaObject } from "../../../schema/model/index.js";
import { Spool, type Spooled } from "../spool.js";
import { type ColumnKind, ColumnReader } from "./column-reader.js";

const MAX_FIELDS = 2000;
const MAX_DECIMALS = 6;

/** The unit separator ends a cell, and the record separator an item of a list. In a value, each is replaced by its picture. */
const END_OF_CELL = "\u001f";
export const END_OF_ITEM = "\u001e";
const SEPARATORS = /[\u001e\u001f]/g; // oxlint-disable-line no-control-regex

export interface GridColumn {
  readonly path: string;
  readonly kind: ColumnKind;
  /** Of the longest cell so far, in characters. */
  readonly length: number;
  /** Of numbers: their mark, and the most digits after it. */
  readonly decimalMark: string;
  readonly decimals: number;
}

/** A field that has a cell. */
export interface CellField {
  readonly keys: DataPath;
  readonly path: string;
  readonly reader: ColumnReader;
  length: number;
  decimals: number;
}

/**
 * Packs a record's cells into one text, which takes a fraction of the memory of its objects and waits in a spool. A list,
 * or an object with free keys, is one cell. After the columns' cells comes one for each field of a list's items, to search.
 */
export class CellLayout {
  readonly fields: readonly CellField[];
  readonly #columnCount: number;
  readonly #spool = new Spool();
  /** By a cell's index. They skip cells in less than half the time of a loop over the bytes. */
  readonly #cellsBefore: RegExp[] = [];

  constructor(schema: SchemaObject) {
    const { fields } = listFields(new Outline(schema), MAX_FIELDS);
    // Fields are listed as a tree is read, so a longer path that follows is a child.
    const leavesOf = (some: typeof fields) =>
      some.filter(({ path }, index) => (some[index + 1]?.path.length ?? 0) <= path.length);
    const outer = leavesOf(fields.filter(({ path }) => !path.includes(EVERY_ITEM)));
    const columns = outer.length > 0 ? outer : [{ path: [], types: [] as string[] }];
    const inner = leavesOf(fields).filter(({ path }) => path.includes(EVERY_ITEM));
    this.#columnCount = columns.length;
    this.fields = [...columns, ...inner].map(({ path, types }) => ({
      keys: path,
      path: toPointer(path),
      reader: new ColumnReader(types.includes("number") || types.includes("integer")),
      length: 0,
      decimals: 0,
    }));
  }

  get columns(): GridColumn[] {
    return this.fields.slice(0, this.#columnCount).map(({ path, reader, length, decimals }) => ({
      path,
      kind: reader.kind,
      length,
      decimalMark: reader.decimalMark ?? ".",
      decimals: Math.min(decimals, MAX_DECIMALS),
    }));
  }

  pack(data: unknown): Spooled {
    let packed = "";
    for (const field of this.fields) {
      const value = valueUnder(data, field.keys);
      const text = cellText(value, END_OF_ITEM);
      packed += text + END_OF_CELL;
      if (text.length > field.length) field.length = text.length;
      if (typeof value === "string") field.reader.learn(text);
      if (field.reader.kind !== "number" || Number.isInteger(value)) continue;
      const fraction = (field.reader.decimalMark === "," ? /,(\d+)\D*$/ : /\.(\d+)\D*$/).exec(text)?.[1];
      field.decimals = Math.max(field.decimals, fraction?.length ?? 0);
    }
    return this.#spool.add(packed);
  }

  discard(cells: Spooled): void {
    this.#spool.wipe(cells);
  }

  /** All the cells as one text. */
  textOf(cells: Spooled): string {
    return this.#spool.read(cells).toString();
  }

  unpack(cells: Spooled): string[] {
    return this.textOf(cells).split(END_OF_CELL, this.#columnCount);
  }

  cellAt(cells: Spooled, index: number): string {
    const bytes = this.#spool.read(cells);
    const before = (this.#cellsBefore[index] ??= new RegExp(
      `(?:[^${END_OF_CELL}]*${END_OF_CELL}){${index}}`,
      "y",
    ));
    // In Latin-1 a character is a byte. The cell is decoded on its own, since a substring would keep its whole row alive.
    before.lastIndex = 0;
    const start = before.test(bytes.toString("latin1")) ? before.lastIndex : bytes.length;
    return bytes.toString("utf8", start, bytes.indexOf(END_OF_CELL.charCodeAt(0), start));
  }
}

/** Under a list, the values of all its items. */
function valueUnder(data: unknown, keys: DataPath): unknown {
  let value = data;
  for (let depth = 0; depth < keys.length; depth++) {
    const key = keys[depth]!;
    if (isList(value) && key === EVERY_ITEM)
      return value.flatMap((item) => valueUnder(item, keys.slice(depth + 1)) ?? []);
    value = isObject(value) ? getField(value, key) : undefined;
  }
  return value;
}

function cellText(value: unknown, betweenItems = "; "): string {
  if (typeof value === "string")
    return value.includes(END_OF_CELL) || value.includes(END_OF_ITEM)
      ? value.replaceAll(SEPARATORS, (mark) => (mark === END_OF_CELL ? "␟" : "␞"))
      : value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  const itemText = (item: unknown) =>
    (isObject(item) ? Object.values(item) : [item]).map((each) => cellText(each)).join(" · ");
  if (isList(value)) return value.map(itemText).join(betweenItems);
  if (!isObject(value)) return "";
  return Object.entries(value)
    .map(([key, inner]) => `${cellText(key)}: ${cellText(inner)}`)
    .join(", ");
}
