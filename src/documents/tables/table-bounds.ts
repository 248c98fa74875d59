import { findHeader, type FoundHeader } from "./find-header.js";
import {
  areUsualNames,
  columnShapes,
  hasFilter,
  isFieldList,
  isLabels,
  isLowerCase,
  isSetOff,
  isValue,
  shapeOf,
} from "./row-looks.js";
import { endOfBlock, filledCells, isEmpty, isWide, onlyColumns, reach, type TableRow } from "./table-row.js";
import type { Tally } from "./tally.js";

/** Two tables that are longer than this hardly end on the same line by chance. */
const MAX_ROWS_ALIKE = 20;

/**
 * Gives the test of whether a table ends before the rows `ahead`, which start with an empty row or a bold one: because
 * another table follows, or only a footnote. `isLast`: no row comes after those.
 */
export function endOfTable(
  { header, body }: FoundHeader,
  headerRow: TableRow,
  tally: Tally,
): (ahead: readonly TableRow[], isLast: boolean) => boolean {
  const shapes = columnShapes(body);
  const isDense = body.length > 0 && body.every(isWide);
  const wasSetOff = isSetOff(headerRow, body[0]);
  return (ahead, isLast) => {
    const isSetApart = ahead[0] !== undefined && isEmpty(ahead[0]);
    if (isSetApart && isLast && isDense && ahead.every((row) => isEmpty(row) || isRemark(row))) return true;
    const index = isSetApart ? ahead.findIndex(isWide) : 0;
    const row = ahead[index];
    if (row === undefined || !isWide(row)) return false;
    const hasDates = isSetOff(row, ahead[index + 1]) && !row.values?.some((value) => value !== undefined);
    if (!isLabels(row) && !hasDates) return false;
    const below = ahead.slice(index + 1, endOfBlock(ahead, index));
    if (below.length === 0) return false;
    const labels = filledCells(row);
    const newShapes = columnShapes(below);
    const overValues = row.cells.filter(
      (cell, column) => shapeOf(cell) !== "absent" && (isValue(newShapes[column]) || isValue(shapes[column])),
    );
    const isRepeated = labels.join() === filledCells(headerRow).join();
    const isPlain = isRepeated || areUsualNames(labels) || (new Set(overValues).size > 1 && isLabels(row));
    const isMarked = isSetOff(row, below[0]);
    if (!isSetApart) return isMarked && isPlain;
    if (isPlain || (isMarked && (isLabels(row) || overValues.length > 1))) return true;
    // One word among numbers may be a value such as "sold out", so the row must look like a header in every other way.
    const isWhole =
      new Set(labels).size === labels.length && below.every((other) => reach(other) <= row.cells.length);
    const isData = (cell: string, column: number): boolean =>
      shapeOf(cell) === "code"
        ? newShapes[column] === "code"
        : cell !== "" && body.some(({ cells }) => cells[column] === cell);
    if (!isWhole || !isLabels(row) || row.cells.some(isData)) return false;
    const isOutside =
      row.values !== undefined &&
      labels.length === filledCells(below[0] ?? row).length &&
      reach(row) > header.labels.length;
    const isInCase = isLowerCase(headerRow) && isLowerCase(row) && !body.some(isLowerCase);
    if (!wasSetOff && (overValues.length > 0 || isOutside || isInCase)) return true;
    const isNarrower = [row, ...below].every((other) => reach(other) < Math.min(...body.map(reach)));
    if (overValues.length > 0 || isOutside || isNarrower || !(wasSetOff || shapes.some(isValue)))
      tally.add("Rows after an empty row were read under the header above", `line ${row.line}`);
    return false;
  };
}

/** A line such as "Source: our own survey", or "Printed: | 4 March". */
function isRemark(row: TableRow): boolean {
  const [first = "", ...others] = filledCells(row);
  return others.length === 0
    ? /\p{L}.*[\s:]/u.test(first.slice(0, 100))
    : others.length === 1 && first.endsWith(":");
}

/** The empty columns between the filled ones of a block of rows. A title may cross them. */
export function guttersOf(block: readonly TableRow[]): number[] {
  const used: boolean[] = [];
  for (const { cells, marks } of block.filter(isWide))
    for (const [column, cell] of cells.entries())
      used[column] ||= cell !== "" || marks?.[column] !== undefined;
  return [...used.keys()].filter(
    (column) => !used[column] && used[column - 1] && used.includes(true, column),
  );
}

/**
 * What stands between an empty column and the `next`: a `table` of its own, a panel of `fields`, or `more` columns of the same
 * table. `unclear` is read as `more`, since cutting a table in two would part each row from its own values.
 */
export function rightOf(
  all: readonly TableRow[],
  gutter: number,
  next: number | undefined,
): "table" | "fields" | "more" | "unclear" {
  const block = all.map(({ line, cells, values = [], marks = [] }) => ({
    line,
    cells: cells.slice(0, next),
    values: values.slice(0, next),
    marks: marks.slice(0, next),
  }));
  const [leftRows, rightRows] = [
    block.map((row) => onlyColumns(row, (column) => column < gutter)),
    block.map((row) => onlyColumns(row, (column) => column > gutter)),
  ];
  const [left, right] = [findHeader(leftRows, { isSheet: true }), findHeader(rightRows, { isSheet: true })];
  const namesOf = (found: FoundHeader): string[] => found.header.labels.filter(Boolean);
  const isTable = (found: FoundHeader | undefined): found is FoundHeader =>
    found !== undefined && found.fault === undefined && found.body.length > 0 && namesOf(found).length > 1;
  if (!isTable(left)) return "more";
  if (isFieldList(rightRows)) return "fields";
  if (!isTable(right) || (leftRows.some(hasFilter) && rightRows.some(hasFilter))) return "more";
  if (left.header.line !== right.header.line) return right.isSure ? "table" : "unclear";
  if (namesOf(left)[0] === namesOf(right)[0]) return "table";
  const shapes = columnShapes(right.body).filter((shape) => shape !== "absent");
  // Figures alone, with nothing to say what they are of, belong to the rows on their left.
  if (shapes.every((shape) => shape === "number")) return "more";
  const isUnbroken = rightRows.slice(endOfBlock(rightRows, right.end)).every(isEmpty);
  const [leftEnd, rightEnd] = [leftRows, rightRows].map((rows) => rows.findLastIndex((row) => !isEmpty(row)));
  if (leftEnd !== rightEnd) return isUnbroken ? "table" : "unclear";
  const keys = right.body.map((row) => filledCells(row)[0]);
  const hasKeys = shapes[0] !== "number" && new Set(keys).size === keys.length;
  return hasKeys && shapes.includes("number") && keys.length <= MAX_ROWS_ALIKE ? "table" : "unclear";
}
