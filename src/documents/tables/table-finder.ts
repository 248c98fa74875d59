import { MAX_VALUE_CHARACTERS, unreadable } from "../entry.js";
import { commonest, findHeader, type FoundHeader, headerAt } from "./find-header.js";
import { givenHeader, numberedColumn } from "./header-rows.js";
import { isFieldList, isLabels } from "./row-looks.js";
import { type TableBatch, TableBody } from "./table-body.js";
import { endOfTable, guttersOf, rightOf } from "./table-bounds.js";
import { columnName, endOfBlock, isEmpty, isWide, onlyColumns, reach, type TableRow } from "./table-row.js";
import type { Tally } from "./tally.js";

export const SAMPLE_ROWS = 200;
const ROWS_AHEAD = 25;
const MAX_TABLES_ABREAST = 30;
const NO_TABLE = "Cells that belong to no table were left out";

export interface FinderOptions {
  readonly note: (message: string) => void;
  readonly tally: Tally;
  /** A sheet has no short or long rows, may join two header rows, and may have tables side by side. */
  readonly isSheet: boolean;
  /** False: every row is data, and the columns are numbered. */
  readonly header?: boolean | undefined;
  /** The rows are what other tables leave over, and may well hold none. */
  readonly isRest?: boolean;
  /** How many tables stand to the left. */
  readonly depth?: number;
}

/** One table, or several side by side. */
interface Section {
  take(rows: readonly TableRow[], isLast: boolean): TableBatch[];
  endsBefore(ahead: readonly TableRow[], isLast: boolean): boolean;
}

/** Finds the tables in rows that come in batches, and gives their rows of data. It holds back only what it must look ahead at. */
export class TableFinder {
  readonly #options: FinderOptions;
  #waiting: TableRow[] = [];
  #isAfterGap = true;
  #isFirst: boolean;
  #section: Section | undefined;

  constructor(options: FinderOptions) {
    this.#options = options;
    this.#isFirst = !options.isRest;
  }

  /** Throws `unreadable` rather than take data for a header. */
  take(batch: readonly TableRow[], isLast: boolean): TableBatch[] {
    const rows = this.#waiting;
    this.#waiting = [];
    for (const row of batch) {
      const isGap = isEmpty(row);
      if (!isGap || !this.#isAfterGap) rows.push(row);
      this.#isAfterGap = isGap;
    }
    const found: TableBatch[][] = [];
    let at = 0;
    while (at < rows.length) {
      const section = this.#section;
      if (section === undefined) {
        const sample = rows.slice(at, at + 2 * SAMPLE_ROWS);
        if (!isLast && !isEnough(sample)) break;
        at += this.#open(sample);
        continue;
      }
      const start = at;
      let isEnded = false;
      for (let row; (row = rows[at]) !== undefined; at++) {
        if (!mayStartTable(row)) continue;
        const isAll = rows.length - at <= ROWS_AHEAD;
        if (isAll && !isLast) break;
        if ((isEnded = section.endsBefore(rows.slice(at, at + ROWS_AHEAD), isAll))) break;
      }
      found.push(section.take(rows.slice(start, at), isEnded));
      if (!isEnded) break;
      this.#section = undefined;
    }
    if (isLast) found.push(this.#section?.take([], true) ?? []);
    this.#waiting = rows.slice(at);
    return found.flat();
  }

  /** Starts the section that the sample starts with, if there is one. Gives how many of its rows are dealt with. */
  #open(sample: readonly TableRow[]): number {
    const { isSheet, isRest, header, tally, note } = this.#options;
    if (header === false && !isRest) {
      this.#section = this.#numbered(sample);
      return 0;
    }
    const isFirst = this.#isFirst;
    this.#isFirst = false;
    const wide = sample.findIndex(isWide);
    const rows = isFirst || wide < 0 ? sample : sample.slice(0, endOfBlock(sample, wide));
    const found = isFirst ? findHeader(rows, { isSheet }) : headerAt(rows, wide, { isSheet });
    if (found && isSheet && (this.#section = this.#abreast(rows, found))) return 0;
    if (found?.fault !== undefined && !isRest) throw unreadable(found.fault);
    const isTable =
      found !== undefined &&
      found.fault === undefined &&
      (isFirst || (found.body.length > 0 && !isFieldList(rows) && (found.isSure || header !== false)));
    const passed = rows.slice(0, isTable ? found.start : undefined).filter((row) => !isEmpty(row));
    if (!isFirst || !isTable) for (const { line } of passed) tally.add(NO_TABLE, `line ${line}`);
    const headerRow = found && rows[found.end - 1];
    if (!isTable || headerRow === undefined) return rows.length;

    const place = `line ${headerRow.line}`;
    if (!isFirst) tally.add("Another table was read, under a header of its own", place);
    else if (passed.length > 0)
      note(`The header is on ${place}. What stands above it was taken as a title, and not extracted.`);
    if (found.end - found.start > 1) tally.add("The rows of a header were joined", `up to ${place}`);
    if (isFirst && !found.isSure && found.body.length > 0)
      note(
        `The row on ${place} was taken as the header, though it looks like the rows below. If it is data, add --no-header.`,
      );
    const body = new TableBody(found.header, tally, found.body);
    this.#section = { take: (taken) => body.take(taken), endsBefore: endOfTable(found, headerRow, tally) };
    return found.end;
  }

  #numbered(sample: readonly TableRow[]): Section {
    const rows = sample.filter((row) => !isEmpty(row));
    const { isSheet, tally } = this.#options;
    const length = isSheet
      ? Math.max(0, ...rows.map(reach))
      : commonest(rows.map(({ cells }) => cells.length));
    const isUsed = (column: number): boolean => rows.some(({ cells }) => cells[column]);
    const labels = Array.from({ length }, (_, column) => (isUsed(column) ? numberedColumn(column) : ""));
    const body = new TableBody(givenHeader(labels), tally);
    return { take: (taken) => body.take(taken), endsBefore: () => false };
  }

  /** Two finders, one for each side of an empty column that parts two tables. */
  #abreast(rows: readonly TableRow[], { start, end }: FoundHeader): Section | undefined {
    const { tally, depth = 0 } = this.#options;
    const block = rows.slice(rows.slice(0, start).findLastIndex(isEmpty) + 1, endOfBlock(rows, end));
    const gutters = depth < MAX_TABLES_ABREAST ? guttersOf(block) : [];
    const unclear: number[] = [];
    for (const [at, gutter] of gutters.slice(0, MAX_TABLES_ABREAST).entries()) {
      const kind = rightOf(block, gutter, gutters[at + 1]);
      if (kind === "unclear") unclear.push(gutter);
      if (kind === "unclear" || kind === "more") continue;
      if (kind === "table")
        tally.add("Tables side by side were read apart", `at column ${columnName(gutter)}`);
      const left = new TableFinder({ ...this.#options, depth: MAX_TABLES_ABREAST });
      const right = new TableFinder({
        ...this.#options,
        depth: depth + 1,
        isRest: this.#options.isRest || kind === "fields",
      });
      return {
        take(taken, isLast) {
          const side = (isLeft: boolean): TableRow[] =>
            taken.map((row) => onlyColumns(row, (column) => column <= gutter === isLeft));
          return [...left.take(side(true), isLast), ...right.take(side(false), isLast)];
        },
        endsBefore(ahead) {
          const next = ahead.find(isWide);
          const isBelow = (ahead[0]?.line ?? 0) > (block.at(-1)?.line ?? 0);
          return isBelow && next !== undefined && isLabels(next) && Boolean(next.cells[gutter]);
        },
      };
    }
    for (const gutter of unclear)
      tally.add(
        "Both sides of an empty column were read as one table. If they are two, format each as a table in Excel",
        `column ${columnName(gutter)}`,
      );
    return undefined;
  }
}

function isEnough(sample: readonly TableRow[]): boolean {
  if (sample.length >= SAMPLE_ROWS) return true;
  const characters = sample.reduce(
    (sum, { cells }) => cells.reduce((all, cell) => all + cell.length + 1, sum),
    0,
  );
  return characters >= 10 * MAX_VALUE_CHARACTERS && sample.length >= 3;
}

function mayStartTable(row: TableRow): boolean {
  const { cells, marks } = row;
  return (
    isEmpty(row) ||
    (marks !== undefined && cells.every((cell, column) => cell === "" || marks[column]?.standsOut))
  );
}
