import { memoized } from "../../base/index.js";
import { givenHeader, joinHeader } from "./header-rows.js";
import { isLabels } from "./row-looks.js";
import { type TableBatch, TableBody, TOTALS_LEFT_OUT } from "./table-body.js";
import { type FinderOptions, TableFinder } from "./table-finder.js";
import { isEmpty, isWide, onlyColumns, type TableRow } from "./table-row.js";

/** Its first and last line, from 1, and its first and last column, from 0. */
export interface Area {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** A range that was formatted as a table in Excel (ECMA-376, 18.5). */
export interface DeclaredTable extends Readonly<Area> {
  readonly headerRows: number;
  readonly totalsRows: number;
  readonly names: readonly string[];
}

interface OpenTable extends Area, Omit<DeclaredTable, keyof Area> {
  readonly header: TableRow[];
  body?: TableBody;
  last?: TableRow;
}

/** Gives the rows of a sheet's declared tables, and looks for others in the cells that those leave over. */
export class DeclaredTables {
  readonly #options: FinderOptions;
  readonly #rest: TableFinder;
  /** With the next to start at the end. */
  readonly #coming: DeclaredTable[];
  #open: OpenTable[] = [];

  constructor(tables: readonly DeclaredTable[], options: FinderOptions) {
    this.#options = options;
    this.#rest = new TableFinder({ ...options, isRest: true });
    this.#coming = tables.toSorted((a, b) => b.top - a.top);
  }

  take(batch: readonly TableRow[], isLast: boolean): TableBatch[] {
    const taken = new Map<OpenTable, TableRow[]>();
    const rest = batch.map((row) => {
      for (let next; (next = this.#coming.at(-1)) && next.top <= row.line; this.#coming.pop())
        this.#open.push({ ...next, header: [] });
      this.#open = this.#open.filter((table) => this.#holds(table, row));
      for (const table of this.#open) {
        const part = partOf(row, table);
        if (isEmpty(part)) continue;
        if (row.line < table.top + table.headerRows) table.header.push(part);
        else if (row.line > table.bottom - table.totalsRows)
          this.#options.tally.add(TOTALS_LEFT_OUT, `line ${row.line}`);
        else {
          table.last = part;
          memoized(taken, table, () => []).push(part);
        }
        if (part === row) return { cells: [], line: row.line };
      }
      return onlyColumns(row, (column) => !this.#isTaken(column, row.line));
    });
    const found = [...taken].flatMap(([table, rows]) => {
      const { header, left, names } = table;
      table.body ??= new TableBody(
        header.length > 0 ? joinHeader(header) : givenHeader([...Array<string>(left).fill(""), ...names]),
        this.#options.tally,
      );
      return table.body.take(rows);
    });
    return [...found, ...this.#rest.take(rest, isLast)];
  }

  /** A program that adds a row or a column to a table seldom extends its range, so what adjoins it is taken in. */
  #holds(table: OpenTable, row: TableRow): boolean {
    const isFree = (column: number): boolean =>
      Boolean(row.cells[column]) && !this.#isTaken(column, row.line);
    if (row.line === table.top && table.headerRows > 0) {
      while (isFree(table.left - 1)) table.left--;
      while (isFree(table.right + 1)) table.right++;
    }
    if (row.line <= table.bottom) return true;
    if (row.line > table.bottom + 1 || table.totalsRows > 0) return false;
    const part = partOf(row, table);
    const isHeader = isLabels(part) && table.last !== undefined && !isLabels(table.last);
    if (!isWide(part) || isHeader || part.cells.some((cell, column) => cell !== "" && !isFree(column)))
      return false;
    table.bottom++;
    return true;
  }

  #isTaken(column: number, line: number): boolean {
    return this.#open.some(({ left, right, bottom }) => column >= left && column <= right && line <= bottom);
  }
}

function partOf(row: TableRow, { left, right }: Area): TableRow {
  if (left === 0 && row.cells.length <= right + 1) return row;
  return onlyColumns(row, (column) => column >= left && column <= right);
}
