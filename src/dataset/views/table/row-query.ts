import * as z from "zod";
import { invalidOption } from "../../../base/index.js";
import type { Doubt } from "../../doubts/doubt.js";
import type { Spooled } from "../spool.js";
import { type CellLayout, END_OF_ITEM } from "./cell-layout.js";
import { ColumnReader, isEmpty } from "./column-reader.js";

const MAX_CELL_LENGTH = 120;

/** Which rows of a table to show, and in what order, as an address spells it. A filter or a sort that names nothing is ignored. */
export interface TableQuery {
  /** Words or "phrases" that must all occur. `field:text` looks in one column. */
  readonly search?: string;
  /** A `RowFilter`. */
  readonly filter?: string;
  /** `ColumnFilters`, as JSON. */
  readonly where?: string;
  /** `source`, or a column's pointer. A leading `-` reverses the order. */
  readonly sort?: string;
}

/** A cell passes if it is one of `values`, in which "" stands for an empty cell, and lies between the bounds or on one. */
export interface ColumnFilter {
  readonly values?: readonly string[];
  /** A number, a day as `2026-03-04`, or a time as `14:30`. */
  readonly from?: string;
  readonly to?: string;
}

/** By a column's pointer, or `source`. */
export type ColumnFilters = Readonly<Record<string, ColumnFilter>>;

/** What the table keeps of a record. */
export interface PackedRow {
  readonly id: string;
  /** Its place in the store's own order. */
  readonly order: number;
  /** A file's rows are stored as they finish. They are shown at the place of the first, by their numbers. */
  fileOrder: number;
  rowNumber: number;
  revision: string;
  source: string | undefined;
  cells: Spooled;
  corrected: readonly string[];
  doubts: readonly Doubt[];
  /** The highest score that its doubts have had, so that a row keeps its place while a person resolves them. */
  rank: number;
  isConfirmed: boolean;
  isHeld: boolean;
  isExcluded: boolean;
  isMisfit: boolean;
  /** Cached for the table's latest sort and search. */
  sortKey: string | number | undefined;
  isMatch: boolean | undefined;
}

const isInDataset = (row: PackedRow): boolean => !row.isHeld && !row.isExcluded;

export const ROW_FILTERS = {
  all: isInDataset,
  doubts: (row) => isInDataset(row) && row.doubts.length > 0,
  unreviewed: (row) => isInDataset(row) && !row.isConfirmed,
  confirmed: (row) => isInDataset(row) && row.isConfirmed,
  corrected: (row) => isInDataset(row) && row.corrected.length > 0,
  misfits: (row) => isInDataset(row) && row.isMisfit,
  held: (row) => row.isHeld,
  excluded: (row) => !row.isHeld && row.isExcluded,
} satisfies Record<string, (row: PackedRow) => boolean>;

export type RowFilter = keyof typeof ROW_FILTERS;

const COLLATOR = new Intl.Collator("en", { numeric: true });

const Where = z.record(
  z.string(),
  z.strictObject({ values: z.array(z.string()), from: z.string(), to: z.string() }).partial(),
);

export function filterOf({ filter = "all" }: TableQuery): (row: PackedRow) => boolean {
  return ROW_FILTERS[Object.hasOwn(ROW_FILTERS, filter) ? (filter as RowFilter) : "all"];
}

export function parseWhere(where: string): ColumnFilters {
  try {
    return Where.parse(JSON.parse(where || "{}"));
  } catch {
    throw invalidOption("The column filters in this address cannot be read. It may have been cut short.");
  }
}

/** One column of the table, to sort and filter by. */
export class RowColumn {
  readonly reader: ColumnReader;
  readonly #layout: CellLayout;
  readonly #isSource: boolean;
  readonly #index: number;

  /** A column that the type has lost is empty, so that its filter does not silently let every row through. */
  constructor(path: string, layout: CellLayout) {
    const { fields } = (this.#layout = layout);
    this.#isSource = path === "source";
    this.#index = fields.findIndex((field) => field.path === path);
    this.reader = fields[this.#index]?.reader ?? new ColumnReader(false);
  }

  textOf(row: PackedRow): string {
    return this.#isSource
      ? (row.source ?? "")
      : this.#index === -1
        ? ""
        : this.#layout.cellAt(row.cells, this.#index);
  }

  /** What a filter offers: the cell, each item of its list, or the source's file. */
  valuesOf(row: PackedRow): string[] {
    const text = this.textOf(row);
    if (this.#isSource) return [row.rowNumber > 0 ? text.slice(0, text.lastIndexOf("#")) : text];
    return text.split(END_OF_ITEM).map((item) => (item.trim() === "" ? "" : shortened(item)));
  }

  testOf({ values, from, to }: ColumnFilter): (row: PackedRow) => boolean {
    const { reader } = this;
    const wanted = values && new Set(values);
    const read = (text: string) => (reader.kind === "date" ? reader.dayOf(text) : reader.valueOf(text));
    const [least, most] = [from, to].map((bound) => {
      const value = bound === undefined ? undefined : reader.kind === "number" ? Number(bound) : read(bound);
      return bound === undefined ? undefined : (value ?? Number.NaN);
    });
    const isInRange = (value: string | number | undefined): boolean =>
      value !== undefined && value >= (least ?? value) && value <= (most ?? value);
    const isOneOf = (row: PackedRow): boolean =>
      this.valuesOf(row).some((value) => wanted?.has(value)) ||
      (this.#isSource && wanted?.has(this.textOf(row)) === true);
    return (row) =>
      (wanted === undefined || isOneOf(row)) &&
      ((from ?? to) === undefined || isInRange(read(this.textOf(row))));
  }

  /** Cached in the row. */
  keyOf(row: PackedRow): string | number {
    return (row.sortKey ??= this.sortKeyOf(this.textOf(row)));
  }

  sortKeyOf(text: string): string | number {
    return isEmpty(text) ? "" : (this.reader.valueOf(text) ?? text);
  }
}

export function shortened(cell: string): string {
  return cell.length > MAX_CELL_LENGTH
    ? `${cell.slice(0, MAX_CELL_LENGTH).replace(/[\ud800-\udbff]$/, "")}…`
    : cell;
}

function byOrigin(a: PackedRow, b: PackedRow): number {
  return a.fileOrder - b.fileOrder || a.rowNumber - b.rowNumber || a.order - b.order;
}

/** `sort` is as in a query, or `rank`. In both directions, what is not of the column's kind comes next to last, and empty cells last. */
export function comparerOf(sort: string, column: RowColumn): (a: PackedRow, b: PackedRow) => number {
  if (sort === "rank") return (a, b) => b.rank - a.rank || byOrigin(a, b);
  if (sort === "") return byOrigin;
  const sign = sort.startsWith("-") ? -1 : 1;
  return (a, b) => compareKeys(column.keyOf(a), column.keyOf(b), sign) || byOrigin(a, b);
}

export function compareKeys(x: string | number, y: string | number, sign = 1): number {
  if (x === y) return 0;
  if (x === "" || y === "") return x === "" ? 1 : -1;
  if (typeof x === "number") return typeof y === "number" ? sign * (x - y) : -1;
  return typeof y === "number" ? 1 : sign * COLLATOR.compare(x, y);
}
