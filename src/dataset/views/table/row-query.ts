import { parsePointer } from "../../../base/index.js";
import type { Doubt } from "../../doubts/doubt.js";
import { cellAt, type GridColumn } from "./cell-layout.js";

/** Which rows of a table to show, and in what order, as an address spells it. What names nothing is ignored. */
export interface TableQuery {
  /** Words or "phrases" that must all occur. `field:text` looks in one column. */
  readonly search?: string;
  /** A `RowFilter`. */
  readonly filter?: string;
  /** `source`, or a column's pointer. A leading `-` reverses the order. */
  readonly sort?: string;
}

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
  cells: string;
  corrected: readonly string[];
  doubts: readonly Doubt[];
  /** The highest score that its doubts have had, so that a row keeps its place while a person resolves them. */
  rank: number;
  isConfirmed: boolean;
  isHeld: boolean;
  isMisfit: boolean;
  /** Cached for the table's latest sort and search. */
  sortKey: string | number | undefined;
  isMatch: boolean | undefined;
}

export const ROW_FILTERS = {
  all: (row) => !row.isHeld,
  doubts: (row) => !row.isHeld && row.doubts.length > 0,
  unreviewed: (row) => !row.isHeld && !row.isConfirmed,
  confirmed: (row) => row.isConfirmed,
  corrected: (row) => row.corrected.length > 0,
  misfits: (row) => !row.isHeld && row.isMisfit,
  held: (row) => row.isHeld,
} satisfies Record<string, (row: PackedRow) => boolean>;

export type RowFilter = keyof typeof ROW_FILTERS;

const COLLATOR = new Intl.Collator("en", { numeric: true });

export function filterOf({ filter = "all" }: TableQuery): (row: PackedRow) => boolean {
  return ROW_FILTERS[Object.hasOwn(ROW_FILTERS, filter) ? (filter as RowFilter) : "all"];
}

/** Tests a row's packed cells, without regard to case. */
export function matcherOf(search: string, columns: readonly GridColumn[]): (cells: string) => boolean {
  const names = columns.map(({ path }) => parsePointer(path).join(".").toLowerCase());
  const terms = [...search.normalize().matchAll(/(?:([^\s:"]+):)?(?:"([^"]*)"?|(\S+))/g)].map(
    ([whole, name, phrase, word]) => {
      const column = name === undefined ? -1 : names.indexOf(name.toLowerCase());
      // A colon that follows no field's name is part of the text, as in a time or a URL.
      const text = name !== undefined && column === -1 ? whole : (phrase ?? word ?? "");
      return { column, pattern: new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "i") };
    },
  );
  return (cells) =>
    terms.every(({ column, pattern }) => pattern.test(column === -1 ? cells : cellAt(cells, column)));
}

function byOrigin(a: PackedRow, b: PackedRow): number {
  return a.fileOrder - b.fileOrder || a.rowNumber - b.rowNumber || a.order - b.order;
}

/** `sort` is as in a query, or `rank`. Empty cells come last in both directions. */
export function comparerOf(
  sort: string,
  columns: readonly GridColumn[],
): (a: PackedRow, b: PackedRow) => number {
  if (sort === "rank") return (a, b) => b.rank - a.rank || byOrigin(a, b);
  const [sign, key] = sort.startsWith("-") ? [-1, sort.slice(1)] : [1, sort];
  const column = columns.findIndex(({ path }) => path === key);
  if (sort === "" || (column === -1 && key !== "source")) return byOrigin;
  const keyOf = (row: PackedRow): string | number => {
    const text = column === -1 ? (row.source ?? "") : cellAt(row.cells, column);
    return columns[column]?.isNumeric && text !== "" && !Number.isNaN(Number(text)) ? Number(text) : text;
  };
  return (a, b) => {
    const x = (a.sortKey ??= keyOf(a));
    const y = (b.sortKey ??= keyOf(b));
    if (x === y) return byOrigin(a, b);
    if (x === "" || y === "") return x === "" ? 1 : -1;
    return (
      sign * (typeof x === "number" && typeof y === "number" ? x - y : COLLATOR.compare(String(x), String(y)))
    );
  };
}
