// A type's numbers as tables: one with a row for each record, and one for each list, with a row for each item.
import { parsePointer } from "../../base/index.js";

/** A row has a slot for each column, so an object with free keys must not add them without end. */
const MAX_COLUMNS = 1000;
/** From this length on, a typed array is worth its overhead. */
const MIN_PACKED = 32;

export interface Column {
  readonly index: number;
  /** From its row. A sum's goes through its list, as `/lines/*\/amount` does. */
  readonly pointer: string;
  /** A `date` is in milliseconds. A `code` is a choice or an identifier, which has no size to be rare by. */
  readonly kind: "amount" | "date" | "code" | "sum";
  /** Of a sum: the list, and the column of it that is summed. */
  readonly of?: { readonly list: Table; readonly column: Column };
  /** The last decimal place that its values use, such as 0.01. Learned with the relations. */
  unit: number;
  /** The column of the parent table that sums this one. */
  sum?: Column | undefined;
}

export interface Row {
  readonly table: Table;
  /** Its place in its list. */
  readonly index: number;
  /** By column. Read them with `valueIn`. */
  values: number[] | Float32Array | Float64Array;
  /** The rows of all its lists. */
  items: Row[] | undefined;
}

export class Table {
  readonly columns: Column[] = [];
  readonly lists: Table[] = [];
  readonly parent: Table | undefined;
  /** Of its list, from the parent's row. */
  readonly pointer: string;
  /** The emptied array of the last row that was packed. V8 would put each new one among the long-lived. */
  spare: Row["values"] | undefined;

  constructor(parent?: Table, pointer = "") {
    this.parent = parent;
    this.pointer = pointer;
    parent?.lists.push(this);
  }

  /** Of its rows, from the record. */
  get pattern(): string {
    return this.parent ? `${this.parent.pattern}${this.pointer}/*` : "";
  }

  addColumn(pointer: string, kind: Column["kind"], of?: Column["of"]): Column | undefined {
    if (this.columns.length >= MAX_COLUMNS) return undefined;
    const column: Column = { index: this.columns.length, pointer, kind, of, unit: 1, sum: undefined };
    this.columns.push(column);
    if (kind !== "date")
      column.sum = this.parent?.addColumn(`${this.pointer}/*${pointer}`, "sum", { list: this, column });
    return column;
  }

  addRow(parent?: Row, index = 0): Row {
    const row = {
      table: this,
      index,
      values: this.spare ?? Array<number>(this.columns.length),
      items: undefined,
    };
    this.spare = undefined;
    if (parent) (parent.items ??= []).push(row);
    return row;
  }
}

export function valueIn({ values }: Row, { index }: Column): number | undefined {
  const value = values[index];
  return Number.isNaN(value) ? undefined : value;
}

/** Fills in a row's sums, and moves a long row off the heap, which V8 lets grow to several times what it holds. */
export function finishRow(row: Row): void {
  for (const item of row.items ?? []) {
    finishRow(item);
    for (const column of item.table.columns) {
      const [value, { sum }] = [valueIn(item, column), column];
      if (sum && value !== undefined) row.values[sum.index] = (valueIn(row, sum) ?? 0) + value;
    }
  }
  const { values, table } = row;
  if (values.length < MIN_PACKED) return;
  const isSingle = values.every((value) => Object.is(Math.fround(value), value));
  row.values = new (isSingle ? Float32Array : Float64Array)(values);
  table.spare = values.fill(Number.NaN);
}

/** The items of one of a row's lists, or of all, each with its JSON Pointer. `path` is the row's own. */
export function itemsOf({ items = [] }: Row, path: string, list?: Table): [item: Row, path: string][] {
  return items
    .filter(({ table }) => table === (list ?? table))
    .map((item) => [item, `${path}${item.table.pointer}/${item.index}`]);
}

/** As a message names a column or a list. */
export function nameOf({ pointer }: Column | Table): string {
  return parsePointer(pointer).join("/").replaceAll("/*", "") || "the value";
}

/** At most `count` of the items, evenly spaced. */
export function spread<Item>(items: ArrayLike<Item>, count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)]!);
}
