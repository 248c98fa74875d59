import { limitOf } from "../entry.js";
import { type Header, isDash, isGroupRow, joinHeader } from "./header-rows.js";
import {
  areUsualNames,
  isLowerCase,
  columnShapes,
  hasFilter,
  isFieldList,
  isLabels,
  isSetOff,
  isSurelyHeader,
  shapeOf,
  isValue,
} from "./row-looks.js";
import { endOfBlock, filledCells, isEmpty, isMost, isWide, reach, type TableRow } from "./table-row.js";

const MAX_COLUMNS = 16_384;
const MAX_HEADER_ROWS = 4;

export interface FoundHeader {
  readonly header: Header;
  /** Its rows' places among those given, with `end` past the last. */
  readonly start: number;
  readonly end: number;
  /** The filled rows below it, as far as they surely belong to it. */
  readonly body: readonly TableRow[];
  /** Something shows that it is no row of data. */
  readonly isSure: boolean;
  /** Why the table cannot be read under it. */
  readonly fault: string | undefined;
}

/** Finds the header among a table's first rows, below any title. */
export function findHeader(
  rows: readonly TableRow[],
  { isSheet }: { isSheet: boolean },
): FoundHeader | undefined {
  const index = clearHeader(rows, isSheet) ?? guessHeader(isSheet ? withoutMargin(rows) : rows);
  const found = headerAt(rows, index, { isSheet });
  const [above, first] = [rows[index - 1], found?.body[0]];
  if (isSheet || !found || !above || !first || !isColumnName(above) || !isWords(first)) return found;
  const fault = `Line ${above.line} may be a title, or the header of one column whose values hold the delimiter. Remove the title, or put quotes around the values.`;
  return { ...found, fault: found.fault ?? fault };
}

/** The header that the row at `index` is, or in a sheet is a part of. */
export function headerAt(
  rows: readonly TableRow[],
  index: number,
  { isSheet }: { isSheet: boolean },
): FoundHeader | undefined {
  const bodyFrom = (at: number): TableRow[] => {
    const block = rows.slice(at, endOfBlock(rows, at));
    return block.length > 1 || (isSheet && block.length > 0)
      ? block
      : rows.slice(at).filter((row) => !isEmpty(row));
  };
  const isGroup = (at: number): boolean => at >= 0 && isGroupRow(rows.slice(at, at + MAX_HEADER_ROWS));
  const hasSecond = (at: number): boolean => {
    const [row, [first, ...others]] = [rows[at], bodyFrom(at + 1)];
    return row !== undefined && first !== undefined && isSecondHeader(row, first, others);
  };
  let [start, end] = [index, index + 1];
  if (isSheet) {
    while (end - start < MAX_HEADER_ROWS && isGroup(start - 1)) start--;
    const goesOn = (): boolean => endOfBlock(rows, end) > end + 1 && (isGroup(end - 1) || hasSecond(end - 1));
    while (end - start < MAX_HEADER_ROWS && goesOn()) end++;
  }
  const last = rows[end - 1];
  if (last === undefined) return undefined;
  const body = bodyFrom(end);
  const [first] = body;
  const isJoined = end - start > 1;
  let fault: string | undefined;
  if (last.cells.length > MAX_COLUMNS)
    fault = `It is wider than ${limitOf(MAX_COLUMNS, "columns")}. Split it into narrower tables.`;
  else if (first !== undefined && !isJoined && isData(last, first) && !isSetOff(last, first))
    fault = `Line ${last.line} looks like data, so the table has no header. Add a first row that names the columns, or add --no-header to have them numbered.`;
  else if (!isSheet && hasSecond(index))
    fault = `Lines ${last.line} and ${first?.line} both look like headers, as with a row of groups or units. Keep one row of column names.`;
  else if (last.marks?.some((mark) => mark?.isUncalculated))
    fault = `The header on line ${last.line} has a formula that was never calculated. Open the workbook in Excel and save it again.`;
  const isSure = fault === undefined && (isJoined || isSurelyHeader(last, body));
  return { header: joinHeader(rows.slice(start, end)), start, end, body, isSure, fault };
}

function guessHeader(rows: readonly TableRow[]): number {
  const width = commonest(rows.map(reach).filter((columns) => columns > 0));
  return (
    headerBelowPreamble(rows) ??
    rows.findIndex((row, at) => reach(row) > 0 && !isPreamble(row, rows.slice(at + 1), width))
  );
}

/** The header of the first block of rows that is plainly a table, which a wider one below would make look like a preamble. */
function clearHeader(rows: readonly TableRow[], isSheet: boolean): number | undefined {
  for (let start = 0; start < rows.length; start = endOfBlock(rows, start) + 1) {
    const block = rows.slice(start, endOfBlock(rows, start));
    const filtered = block.findIndex(hasFilter);
    if (filtered >= 0) return start + filtered;
    const index = guessHeader(isSheet ? withoutMargin(block) : block);
    const [row, ...body] = block.slice(index);
    if (row === undefined || !isWide(row) || body.length === 0 || isFieldList([row, ...body])) continue;
    const isOverValues = isLabels(row) && columnShapes(body).some(isValue);
    // CSV often has a preamble, and seldom a second table, so it takes both signs.
    const signs = [body.length > 1, isLowerCase(row) || areUsualNames(filledCells(row))].filter(Boolean);
    if (isSetOff(row, body[0]) || (isOverValues && signs.length >= (isSheet ? 1 : 2))) return start + index;
    // These rows may be a table too, and must not be passed over for a later one.
    if (filledCells(row).length > 2) return undefined;
  }
  return undefined;
}

/** A sheet's table can start in any column, and its title can stand in any. */
function withoutMargin(rows: readonly TableRow[]): TableRow[] {
  const wide = rows.filter(isWide);
  const margin = Math.min(...wide.map(({ cells }) => cells.findIndex((cell) => cell !== "")));
  return rows.map((row, at) => {
    const next = rows[at + 1];
    // The header of two columns may name only the second.
    const isHeader =
      reach(row) === margin + 2 && next !== undefined && reach(next) === margin + 2 && !isLabels(next);
    return { line: row.line, cells: isWide(row) || isHeader ? row.cells.slice(margin) : filledCells(row) };
  });
}

/** The place of a header that stands below three or more lines of labels and values, as banks write them. */
export function headerBelowPreamble(rows: readonly TableRow[]): number | undefined {
  const filled = rows.filter((row) => reach(row) > 0);
  const header = filled.find((row, at) => {
    const [above, below] = [filled.slice(0, at), filled.slice(at + 1, at + 21)];
    const width = reach(row);
    if (at < 3 || width < 2 || below.length === 0 || !isWords(row)) return false;
    const isNumeric = (column: number): boolean =>
      !/\d{2}/.test(row.cells[column] ?? "") && isMost(below, ({ cells }) => /\d/.test(cells[column] ?? ""));
    const isSetApart = row.line > (above.at(-1)?.line ?? 0) + 1;
    // A table of two columns looks like more labels and values, unless it starts with dates or numbers.
    if (width === 2)
      return (
        isSetApart &&
        isNumeric(0) &&
        above.every((other) => reach(other) <= 2 && !/\d/.test(other.cells[0] ?? ""))
      );
    const isNarrow = (other: TableRow): boolean =>
      reach(other) <= 2 || other.cells[0]?.endsWith(":") === true;
    return (
      above.every((other) => reach(other) < width || (isSetApart && isNarrow(other))) &&
      above.filter(isNarrow).length * 2 > above.length &&
      isMost(below, (other) => reach(other) > 2 || other.cells.length >= width) &&
      (isSetApart || row.cells.some((_, column) => isNumeric(column)))
    );
  });
  return header && rows.indexOf(header);
}

/** The greatest of the commonest numbers, or 0 of none. */
export function commonest(numbers: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort(([a, countOfA], [b, countOfB]) => countOfB - countOfA || b - a)[0]?.[0] ?? 0;
}

/** A title, or a detail such as "Exported by, Ada", that is narrower than the table and has a header below it. */
function isPreamble(row: TableRow, below: readonly TableRow[], width: number): boolean {
  if (reach(row) >= width || reach(row) > 2) return false;
  const at = below.findIndex((other) => reach(other) >= Math.min(width, 3));
  const next = below[at];
  if (next === undefined) return false;
  const isSetApart =
    below.slice(0, at).some((other) => reach(other) === 0) || row.cells[0]?.endsWith(":") === true;
  const isTitle = reach(row) === 1 && (row.cells.length === 1 || width > 2);
  return isSetApart || isTitle || (isWords(next) && (reach(row) === 1 || width > 3));
}

/** Figures stand in the same columns as in the next row. Years can well be names. */
function isData(header: TableRow, next: TableRow): boolean {
  return (
    header.cells.some((cell) => isFigure(cell) && !/^(19|20)\d\d$/.test(cell)) &&
    header.cells.every((cell, column) => punctuationOf(cell) === punctuationOf(next.cells[column] ?? ""))
  );
}

function isSecondHeader(header: TableRow, first: TableRow, others: readonly TableRow[]): boolean {
  const figures = first.cells.filter(
    (_, column) => others.length > 0 && others.every(({ cells }) => isFigure(cells[column] ?? "")),
  );
  // An n/a among figures is a missing value. Dashes and nothing else are the units of columns that have none.
  const isDashes = first.cells.length > 1 && filledCells(first).every(isDash);
  if (!isWords(first) || figures.every((cell) => shapeOf(cell) === "absent" && !(isDashes && cell)))
    return false;
  const unnamed = first.cells.filter((cell, column) => cell !== "" && !header.cells[column]);
  const isUnits = first.cells.every(
    (cell, column) =>
      cell === "" ||
      first.marks?.[column]?.isCarried ||
      /^[([].*[)\]]$/.test(cell) ||
      (figures.includes(cell) && cell.length <= 6),
  );
  return unnamed.length > 0 || isUnits;
}

function isColumnName({ cells }: TableRow): boolean {
  return cells.length === 1 && /^[\p{L}_]+$/u.test(cells[0] ?? "");
}

function isWords({ cells }: TableRow): boolean {
  return !cells.some(isFigure);
}

function isFigure(cell: string): boolean {
  return /^[-+]?\d[\d.,:/ -]*$/.test(cell);
}

/** Tells a date from a number, and both from words. */
function punctuationOf(cell: string): string {
  return isFigure(cell) ? `0${cell.slice(1).replaceAll(/[^:/-]/g, "")}` : "";
}
