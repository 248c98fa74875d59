import { isDeepStrictEqual } from "node:util";
import type { SchemaObject } from "../../../schema/model/index.js";
import type { RecordView } from "../../../store/index.js";
import { type Doubt, scoreOf } from "../../doubts/doubt.js";
import { slotOf } from "../../doubts/survey-doubts.js";
import { CellLayout, END_OF_ITEM, type GridColumn } from "./cell-layout.js";
import {
  compareKeys,
  comparerOf,
  filterOf,
  type PackedRow,
  parseWhere,
  ROW_FILTERS,
  RowColumn,
  type RowFilter,
  shortened,
  type TableQuery,
} from "./row-query.js";
import { fold, parseSearch, type SearchTerm, SOURCE, textMatcher } from "./search-terms.js";

const MAX_VALUES = 200;
/** A cell's first characters are in sight. One that a search matches further on is shown from just before the match. */
const IN_SIGHT = { characters: 28, beforeMatch: 8 };
const FILTERS = Object.entries(ROW_FILTERS) as [RowFilter, (row: PackedRow) => boolean][];
const NONE: readonly never[] = [];

export type RowCounts = Readonly<Record<RowFilter, number>>;

export interface GridRow extends Pick<
  PackedRow,
  "id" | "source" | "corrected" | "doubts" | "isConfirmed" | "isHeld" | "isExcluded" | "isMisfit"
> {
  readonly cells: readonly string[];
}

/** The rows from `offset` on, of the `total` that a query selects. */
export interface TableSlice {
  readonly columns: readonly GridColumn[];
  /** The folder that all the sources are in, which their column leaves out. */
  readonly folder: string;
  /** Of the longest source, without that. */
  readonly sourceLength: number;
  /** Of the same moment as `total`, and `filter` is of the same query. */
  readonly counts: RowCounts;
  readonly filter: string | undefined;
  readonly total: number;
  readonly offset: number;
  readonly rows: readonly GridRow[];
}

/** A column's commonest values, in the column's order, of `total` different ones. */
export interface ColumnValues {
  readonly total: number;
  readonly values: readonly (readonly [value: string, rows: number])[];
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

/** A type's records in memory, to search, filter and sort. A row is known by its record's slot. */
export class RowIndex {
  readonly #layout: CellLayout;
  readonly #rows = new Map<string, PackedRow>();
  /** In the order of the latest query. Sorting a list that is nearly sorted takes linear time. */
  #sorted: PackedRow[] = [];
  #latest = { order: "", selection: "", changes: 0 };
  readonly #counts = Object.fromEntries(FILTERS.map(([filter]) => [filter, 0])) as Record<RowFilter, number>;
  readonly #fileOrders = new Map<string | undefined, number>();
  #added = 0;
  #folder: string | undefined;
  #sourceLength = 0;
  /** Rises with every change. */
  changes = 0;

  constructor(schema: SchemaObject) {
    this.#layout = new CellLayout(schema);
  }

  /** Adds a record, or brings its row up to date. */
  put(record: RecordView): void {
    const { id, revision, source, corrections } = record;
    const known = this.#rows.get(slotOf(record));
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
      cells: this.#layout.pack(record.data),
      corrected: corrections?.map(({ path }) => path) ?? NONE,
      doubts: known?.doubts ?? NONE,
      rank: known?.rank ?? 0,
      isConfirmed: record.confirmed !== undefined,
      isHeld: record.held === true,
      isExcluded: record.excluded !== undefined,
      isMisfit: record.issues !== undefined,
      sortKey: undefined,
      isMatch: undefined,
    };
    if (known) {
      this.#withdraw(known);
      Object.assign(known, row);
    } else {
      this.#rows.set(slotOf(record), row);
      this.#sorted.push(row);
    }
    this.#count(row, 1);
    if (source !== undefined) this.#noteSource(source);
    this.changes++;
  }

  setDoubts(slot: string, doubts: readonly Doubt[]): void {
    const row = this.#rows.get(slot);
    if (row === undefined || row.doubts.length + doubts.length === 0 || isDeepStrictEqual(doubts, row.doubts))
      return;
    this.#count(row, -1);
    row.doubts = doubts;
    this.#count(row, 1);
    row.rank = Math.max(row.rank, scoreOf(doubts));
    this.changes++;
  }

  remove(slots: readonly string[]): void {
    const gone = new Set(slots.flatMap((slot) => this.#rows.get(slot) ?? []));
    if (gone.size === 0) return;
    for (const slot of slots) this.#rows.delete(slot);
    for (const row of gone) this.#withdraw(row);
    this.#sorted = this.#sorted.filter((row) => !gone.has(row));
    this.changes++;
  }

  counts(): RowCounts {
    return { ...this.#counts };
  }

  select(query: TableQuery): PackedRow[] {
    const isSelected = this.#arrange(query);
    return this.#sorted.filter(isSelected);
  }

  slice(query: TableQuery, offset: number, limit: number): TableSlice {
    const selected = this.select(query);
    const terms = parseSearch(query.search ?? "", this.#layout.fields);
    const rows = selected
      .slice(offset, offset + limit)
      .map(({ order, fileOrder, rowNumber, revision, rank, sortKey, isMatch, ...row }) => ({
        ...row,
        cells: this.#layout.unpack(row.cells).map((cell) => shownPart(cell, terms)),
      }));
    const folder = this.#folder ?? "";
    return {
      columns: this.#layout.columns,
      folder,
      sourceLength: Math.max(9, this.#sourceLength - folder.length),
      counts: this.counts(),
      filter: query.filter,
      total: selected.length,
      offset,
      rows,
    };
  }

  /** The values that hold `text`, among the rows that the rest of the query selects. */
  values(path: string, query: TableQuery, text: string): ColumnValues {
    const column = new RowColumn(path, this.#layout);
    const others = Object.entries(parseWhere(query.where ?? "")).filter(([own]) => own !== path);
    const counts = new Map<string, number>();
    for (const row of this.select({ ...query, where: JSON.stringify(Object.fromEntries(others)) }))
      for (const value of new Set(column.valuesOf(row))) counts.set(value, (counts.get(value) ?? 0) + 1);
    const matches = textMatcher(text);
    const found = [...counts].filter(([value]) => matches(value));
    const orderOf = (value: string) => (value === "" ? -Infinity : column.sortKeyOf(value));
    const values = found
      .sort(([x, a], [y, b]) => Number(y === "") - Number(x === "") || b - a)
      .slice(0, MAX_VALUES)
      .sort(([x], [y]) => compareKeys(orderOf(x), orderOf(y)));
    return { total: found.length, values };
  }

  neighbours(id: string, query: TableQuery): Neighbours {
    const isSelected = this.#arrange(query);
    const [live, held] = [this.#rows.get(id), this.#rows.get(slotOf({ id, held: true }))];
    const own = query.filter === "held" ? (held ?? live) : (live ?? held);
    const rows = this.#sorted.filter((row) => row === own || isSelected(row));
    if (own === undefined) return { total: rows.length };
    const index = rows.indexOf(own);
    const hasDoubts = (row: PackedRow) => row !== own && ROW_FILTERS.doubts(row);
    return {
      position: isSelected(own) ? index + 1 : undefined,
      total: rows.length - Number(!isSelected(own)),
      previous: rows[index - 1]?.id,
      next: rows[index + 1]?.id,
      nextDoubt: (rows.slice(index).find(hasDoubts) ?? rows.find(hasDoubts))?.id,
    };
  }

  #count(row: PackedRow, by: number): void {
    for (const [filter, holds] of FILTERS) if (holds(row)) this.#counts[filter] += by;
  }

  #withdraw(row: PackedRow): void {
    this.#count(row, -1);
    this.#layout.discard(row.cells);
  }

  #noteSource(source: string): void {
    this.#sourceLength = Math.max(this.#sourceLength, source.length);
    this.#folder ??= source.replace(/[^/]*$/, "");
    while (!source.startsWith(this.#folder)) this.#folder = this.#folder.replace(/[^/]*\/$/, "");
  }

  /** Puts the rows in the query's order, and gives the test of whether the query selects one. */
  #arrange(query: TableQuery): (row: PackedRow) => boolean {
    const { search = "", where = "", sort = query.filter === "doubts" ? "rank" : "" } = query;
    const sorted = new RowColumn(sort.replace(/^-/, ""), this.#layout);
    const filters = Object.entries(parseWhere(where)).map(
      ([path, filter]) => [new RowColumn(path, this.#layout), filter] as const,
    );
    const order = `${sort} ${sorted.reader.reading}`;
    const selection = JSON.stringify([
      search,
      where,
      this.#folder,
      filters.map(([{ reader }]) => reader.reading),
    ]);
    const passes = filterOf(query);
    const tests = filters.map(([column, filter]) => column.testOf(filter));
    if (search !== "") tests.push(this.#matcherOf(search));
    const isSelected = (row: PackedRow): boolean =>
      passes(row) && (tests.length === 0 || (row.isMatch ??= tests.every((test) => test(row))));
    const [isNewOrder, isNewSelection] = [order !== this.#latest.order, selection !== this.#latest.selection];
    // The caches are filled in the order in which the rows were added, since their spool then reads ahead.
    for (const row of isNewOrder || isNewSelection ? this.#rows.values() : NONE) {
      if (isNewOrder) row.sortKey = undefined;
      if (isNewSelection) row.isMatch = undefined;
      sorted.keyOf(row);
      isSelected(row);
    }
    if (isNewOrder || this.changes !== this.#latest.changes) this.#sorted.sort(comparerOf(sort, sorted));
    this.#latest = { order, selection, changes: this.changes };
    return isSelected;
  }

  /** It looks only at what a row shows, but a whole id finds its record. */
  #matcherOf(search: string): (row: PackedRow) => boolean {
    const terms = parseSearch(search, this.#layout.fields);
    const id = search.trim();
    return (row) => {
      const source = row.source?.slice(this.#folder?.length) ?? "";
      let all: string | undefined;
      const matches = ({ pattern, cells }: SearchTerm): boolean =>
        cells?.some((cell) =>
          pattern.test(fold(cell === SOURCE ? source : this.#layout.cellAt(row.cells, cell))),
        ) ??
        (pattern.test((all ??= this.#foldedText(row))) || pattern.test(fold(source)));
      return row.id === id || terms.every(matches);
    };
  }

  /** With a byte for each character it is ASCII, which `fold` would take another pass to find. */
  #foldedText({ cells }: PackedRow): string {
    const text = this.#layout.textOf(cells);
    return text.length === cells.length ? text : fold(text);
  }
}

function shownPart(cell: string, terms: readonly SearchTerm[]): string {
  const text = cell.replaceAll(END_OF_ITEM, "; ");
  const matches =
    text.length > IN_SIGHT.characters
      ? terms.flatMap(({ pattern }) => pattern.exec(fold(text))?.index ?? [])
      : [];
  const first = matches.length > 0 ? Math.min(...matches) : 0;
  return shortened(
    first > IN_SIGHT.characters
      ? `…${text.slice(first - IN_SIGHT.beforeMatch).replace(/^[\udc00-\udfff]/, "")}`
      : text,
  );
}
