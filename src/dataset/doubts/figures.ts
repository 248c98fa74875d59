// A type's numbers as tables: one with a row for each record, and one for each list, with a row for each item.
import { parsePointer } from "../../base/index.js";

/** A row has a slot for each column, so an object with free keys must not add them without end. */
const MAX_COLUMNS = 1000;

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
  readonly values: (number | undefined)[];
  /** The rows of all its lists. */
  items: Row[] | undefined;
}

export class Table {
  readonly columns: Column[] = [];
  readonly lists: Table[] = [];
  readonly parent: Table | undefined;
  /** Of its list, from the parent's row. */
  readonly pointer: string;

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
    const row = { table: this, index, values: Array<number>(this.columns.length), items: undefined };
    if (parent) (parent.items ??= []).push(row);
    return row;
  }
}

/** Fills in a row's sums, and those of its items. */
export function sumUp({ values, items = [] }: Row): void {
  for (const item of items) {
    sumUp(item);
    for (const { index, sum } of item.table.columns) {
      const value = item.values[index];
      if (sum && value !== undefined) values[sum.index] = (values[sum.index] ?? 0) + value;
    }
  }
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
