import { isDeepStrictEqual } from "node:util";
import type { SchemaObject } from "../../../schema/model/index.js";
import type { RecordView } from "../../../store/index.js";
import { type Doubt, scoreOf } from "../../doubts/doubt.js";
import { CellLayout, type GridColumn } from "./cell-layout.js";
import {
  comparerOf,
  filterOf,
  matcherOf,
  type PackedRow,
  ROW_FILTERS,
  type RowFilter,
  type TableQuery,
} from "./row-query.js";

const MAX_CELL_LENGTH = 120;
const NONE: readonly never[] = [];

export interface GridRow extends Pick<
  PackedRow,
  "id" | "source" | "corrected" | "doubts" | "isConfirmed" | "isHeld" | "isMisfit"
> {
  readonly cells: readonly string[];
}

/** The rows from `offset` on, of the `total` that a query selects. */
export interface TableSlice {
  readonly columns: readonly GridColumn[];
  /** Of the longest file name among the sources. */
  readonly sourceLength: number;
  readonly total: number;
  readonly offset: number;
  readonly rows: readonly GridRow[];
}

/** A record's place among the rows of a query. It has no `position` once it has left them, as by being confirmed. */
export interface Neighbours {
  readonly position?: number;
  readonly total: number;
  readonly previous?: string;
  readonly next?: string;
  /** Found from the top again after the last row. */
  readonly nextDoubt?: string;
}

/** A type's records in memory, to search, filter and sort. */
export class RowIndex {
  readonly #layout: CellLayout;
  readonly #rows = new Map<string, PackedRow>();
  /** In the order of the latest query. Sorting a list that is nearly sorted takes linear time. */
  #sorted: PackedRow[] = [];
  #latest = { sort: "", search: "", changes: 0 };
  readonly #fileOrders = new Map<string | undefined, number>();
  #added = 0;
  #sourceLength = 0;
  /** Rises with every change. */
  changes = 0;

  constructor(schema: SchemaObject) {
    this.#layout = new CellLayout(schema);
  }

  get ids(): Iterable<string> {
    return this.#rows.keys();
  }

  /** Undefined for a record that has no row. */
  doubtsOf(id: string): readonly Doubt[] | undefined {
    return this.#rows.get(id)?.doubts;
  }

  /** Adds a record, or brings its row up to date. False if it was. */
  put(record: RecordView): boolean {
    const { id, revision, source, corrections } = record;
    const known = this.#rows.get(id);
    const [isHeld, isMisfit] = [record.held === true, record.issues !== undefined];
    if (
      known?.revision === revision &&
      known.source === source &&
      known.isHeld === isHeld &&
      known.isMisfit === isMisfit
    )
      return false;
    const order = known?.order ?? this.#added++;
    const file = record.document?.row === undefined ? undefined : record.document?.file;
    if (file !== undefined && !this.#fileOrders.has(file)) this.#fileOrders.set(file, order);
    const row: PackedRow = {
      id,
      order,
      fileOrder: this.#fileOrders.get(file) ?? order,
      rowNumber: record.document?.row ?? 0,
      revision,
      source,
      cells: this.#layout.pack(record.data, [source, id, record.extras]),
      corrected: corrections?.map(({ path }) => path) ?? NONE,
      doubts: known?.doubts ?? NONE,
      rank: known?.rank ?? 0,
      isConfirmed: record.confirmed !== undefined,
      isHeld,
      isMisfit,
      sortKey: undefined,
      isMatch: undefined,
    };
    if (known) Object.assign(known, row);
    else {
      this.#rows.set(id, row);
      this.#sorted.push(row);
    }
    this.#sourceLength = Math.max(
      this.#sourceLength,
      source ? source.length - source.lastIndexOf("/") - 1 : 9,
    );
    this.changes++;
    return true;
  }

  setDoubts(id: string, doubts: readonly Doubt[]): void {
    const row = this.#rows.get(id);
    if (row === undefined || row.doubts.length + doubts.length === 0 || isDeepStrictEqual(doubts, row.doubts))
      return;
    row.doubts = doubts;
    row.rank = Math.max(row.rank, scoreOf(doubts));
    this.changes++;
  }

  remove(ids: readonly string[]): void {
    if (ids.length === 0) return;
    for (const id of ids) this.#rows.delete(id);
    this.#sorted = this.#sorted.filter(({ id }) => this.#rows.has(id));
    this.changes++;
  }

  counts(): Record<RowFilter, number> {
    const entries = Object.entries(ROW_FILTERS).map(([filter, holds]) => [
      filter,
      this.#sorted.reduce((count, row) => count + Number(holds(row)), 0),
    ]);
    return Object.fromEntries(entries) as Record<RowFilter, number>;
  }

  select(query: TableQuery): PackedRow[] {
    const isSelected = this.#arrange(query);
    return this.#sorted.filter(isSelected);
  }

  slice(query: TableQuery, offset: number, limit: number): TableSlice {
    const selected = this.select(query);
    const rows = selected
      .slice(offset, offset + limit)
      .map(({ order, fileOrder, rowNumber, revision, rank, sortKey, isMatch, ...row }) => ({
        ...row,
        cells: this.#layout
          .unpack(row.cells)
          .map((cell) =>
            cell.length > MAX_CELL_LENGTH
              ? `${cell.slice(0, MAX_CELL_LENGTH).replace(/[\ud800-\udbff]$/, "")}…`
              : cell,
          ),
      }));
    return {
      columns: this.#layout.columns,
      sourceLength: this.#sourceLength,
      total: selected.length,
      offset,
      rows,
    };
  }

  neighbours(id: string, query: TableQuery): Neighbours {
    const isSelected = this.#arrange(query);
    const rows = this.#sorted.filter((row) => row.id === id || isSelected(row));
    const index = rows.findIndex((row) => row.id === id);
    const own = rows[index];
    if (own === undefined) return { total: rows.length };
    const hasDoubts = (row: PackedRow) => row !== own && ROW_FILTERS.doubts(row);
    return {
      position: isSelected(own) ? index + 1 : undefined,
      total: rows.length - Number(!isSelected(own)),
      previous: rows[index - 1]?.id,
      next: rows[index + 1]?.id,
      nextDoubt: (rows.slice(index).find(hasDoubts) ?? rows.find(hasDoubts))?.id,
    };
  }

  /** Puts the rows in the query's order, and gives the test of whether the query selects one. */
  #arrange(query: TableQuery): (row: PackedRow) => boolean {
    const { search = "", sort = query.filter === "doubts" ? "rank" : "" } = query;
    const { columns } = this.#layout;
    if (sort !== this.#latest.sort) for (const row of this.#sorted) row.sortKey = undefined;
    if (search !== this.#latest.search) for (const row of this.#sorted) row.isMatch = undefined;
    if (sort !== this.#latest.sort || this.changes !== this.#latest.changes)
      this.#sorted.sort(comparerOf(sort, columns));
    this.#latest = { sort, search, changes: this.changes };
    const [passes, matches] = [filterOf(query), matcherOf(search, columns)];
    return (row) => passes(row) && (search === "" || (row.isMatch ??= matches(row.cells)));
  }
}
