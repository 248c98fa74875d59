import { MAX_VALUE_CHARACTERS, unreadable, VALUE_TOO_LONG } from "../../entry.js";
import { addressAfter } from "../../markup/run-text.js";
import type { Area } from "../declared-tables.js";
import { type CellMarks, columnName, type TableRow } from "../table-row.js";
import type { Tally } from "../tally.js";
import { areaOf, cannotBeZero, columnOf, isSumOfColumn, LAST_COLUMN } from "./cell-places.js";
import { type CellStyle, type CellText, cellText, shownText } from "./cell-styles.js";
import { storedNumber, withUnit } from "./cell-value.js";
import { attribute, scanCells, type XmlCell } from "./scan-cells.js";
import { cellKey, isTrue, type SheetLayout } from "./sheet-layout.js";
import { placeOf, type SheetSurvey, styleOf, typeOf } from "./survey-sheet.js";

/** A merge to the sheet's edge says no more than one of this width. */
const MAX_MERGED_COLUMNS = 200;
const STANDS_OUT: CellMarks = { standsOut: true };
/** Keeps a hidden column from looking like the gap between two tables. */
const UNSEEN: CellMarks = {};
const [hiddenOf, heightOf, rangeOf, groupOf] = [
  attribute("hidden"),
  attribute("ht"),
  attribute("ref"),
  attribute("si"),
];

type CellValue = string | number | boolean;

export interface Sheet {
  readonly layout: SheetLayout;
  readonly survey: SheetSurvey;
  readonly texts: readonly CellText[];
  readonly styles: readonly CellStyle[];
  /** The line that the workbook freezes, or repeats on every page, as a header. */
  readonly headingLine: number;
}

interface OpenRow extends TableRow {
  readonly cells: string[];
  readonly values: (number | boolean | undefined)[];
  marks?: (CellMarks | undefined)[];
}

/** The rows as a person sees them, in batches. A value that is merged down a column stands in each of its rows. */
export async function* sheetRows(sheet: Sheet, tally: Tally): AsyncGenerator<TableRow[]> {
  const builder = new RowBuilder(sheet, tally);
  const listeners = { onRow: builder.startRow.bind(builder), onCell: builder.addCell.bind(builder) };
  for await (const _ of scanCells(sheet.layout.rows, listeners)) yield builder.rows.splice(0);
  builder.startRow("");
  yield builder.rows;
}

class RowBuilder {
  readonly rows: TableRow[] = [];
  readonly #sheet: Sheet;
  readonly #tally: Tally;
  #row: OpenRow = { cells: [], values: [], line: 0 };
  #isHidden = false;
  #column = -1;
  /** The merged cells that reach this row, by the column that shows their value. */
  readonly #merged = new Map<number, { value: CellValue; area: Area; marks: CellMarks | undefined }>();
  /** The shared formulas that are sums. Only a group's first cell has the formula's text. */
  readonly #sums = new Set<string | undefined>();
  readonly #leftOut = new Set<number>();
  /** The range of the last array formula that was never calculated. */
  #uncalculated: Area | undefined;

  constructor(sheet: Sheet, tally: Tally) {
    this.#sheet = sheet;
    this.#tally = tally;
  }

  startRow(attributes: string): void {
    const row = this.#row;
    if (row.cells.length > 0) {
      if (this.#merged.size > 0) this.#applyMerges();
      if (this.#isHidden)
        this.#tally.add("Rows that are hidden or filtered out were read like any other", `line ${row.line}`);
    }
    const line = Number(placeOf(attributes)) || row.line + 1;
    this.rows.push(row);
    if (line > row.line + 1) this.rows.push({ cells: [], line: row.line + 1 });
    this.#row = { cells: [], values: [], line };
    this.#isHidden = isTrue(hiddenOf(attributes)) || heightOf(attributes) === "0";
    this.#column = -1;
  }

  addCell(cell: XmlCell): void {
    const { layout, styles } = this.#sheet;
    const { line } = this.#row;
    let column = (this.#column =
      columnOf(placeOf(cell.attributes) ?? "") ?? Math.min(this.#column + 1, LAST_COLUMN));
    if (!cell.text && cell.formula === undefined) return;
    if (cell.text !== undefined && cell.text.length > MAX_VALUE_CHARACTERS) throw unreadable(VALUE_TOO_LONG);
    const style = styles[Number(styleOf(cell.attributes) ?? 0)];
    const area = layout.merges.size > 0 ? layout.merges.get(cellKey(line, column)) : undefined;
    while (layout.hiddenColumns[column] && column < (area?.right ?? 0)) column++;
    if (layout.hiddenColumns[column] || style?.isBlank) {
      if (!layout.hiddenColumns[column])
        this.#tally.add("Cells that are hidden by their format were left out", this.#place());
      else if (!this.#leftOut.has(column))
        this.#tally.add("Columns that are hidden were left out", columnName(column));
      this.#leftOut.add(column);
      return this.#put(column, "", UNSEEN);
    }
    const isUncalculated = this.#isUncalculated(cell);
    const value = isUncalculated ? 0 : this.#valueOf(cell, style);
    if (value === "") return;
    const marks = this.#marksOf(cell, { value, style, isUncalculated });
    this.#put(column, value, marks);
    if (area !== undefined) this.#merged.set(column, { value, area, marks });
  }

  #valueOf(cell: XmlCell, style: CellStyle | undefined): CellValue {
    const { text = "", attributes, formula } = cell;
    const type = typeOf(attributes) ?? "n";
    if (text === "") return "";
    if (type === "s") return shownText(this.#sheet.texts[Number(text)] ?? "", style?.font);
    if (type === "e") {
      this.#tally.add("Cells with an error were read as empty", `${this.#place()} (${text.slice(0, 20)})`);
      return "";
    }
    let value: CellValue;
    if (type === "b") value = isTrue(text);
    else if (type === "d") value = text.replace(/T00:00:00(?:\.0+)?Z?$/, "");
    else if (type !== "n") return shownText(cellText(cell), style?.font);
    else {
      const number = storedNumber(text.trim(), { isComputed: formula !== undefined });
      value = style?.read(number) ?? number;
      if (typeof value === "number" && style?.unit && this.#sheet.survey.isMixed(this.#column))
        value = withUnit(value, style.unit);
    }
    return style?.font?.isStruck ? `~~${value}~~` : value;
  }

  #isUncalculated(cell: XmlCell): boolean {
    const array = this.#uncalculated;
    if (cell.formula === undefined)
      return (
        array !== undefined &&
        this.#row.line <= array.bottom &&
        this.#column >= array.left &&
        this.#column <= array.right
      );
    // Not every program that saves 0 for a result asks Excel to calculate.
    if (cell.text === "0" && cannotBeZero(cell.formula.text, this.#row)) return true;
    if (!this.#sheet.survey.isUncalculated(cell, this.#column)) return false;
    if (typeOf(cell.formula.attributes) === "array")
      this.#uncalculated = areaOf(rangeOf(cell.formula.attributes));
    return true;
  }

  #marksOf(
    { formula }: XmlCell,
    {
      value,
      style,
      isUncalculated,
    }: { value: CellValue; style: CellStyle | undefined; isUncalculated: boolean },
  ): CellMarks | undefined {
    const { layout, headingLine } = this.#sheet;
    const { filter, links } = layout;
    const [{ line }, column] = [this.#row, this.#column];
    const standsOut = style?.isBold === true || line === headingLine;
    const hasFilter = line === filter?.top && column >= filter.left && column <= filter.right;
    let address = links.size > 0 ? links.get(cellKey(line, column)) : undefined;
    let isSum = false;
    if (formula !== undefined) {
      const group = formula.attributes && groupOf(formula.attributes);
      isSum = formula.text === "" ? this.#sums.has(group) : isSumOfColumn(formula.text, { line, column });
      if (isSum && group) this.#sums.add(group);
      address ??= /^HYPERLINK\(\s*"([^"#][^"]*)"\s*[,)]/i.exec(formula.text)?.[1];
      if (address === undefined && /^HYPERLINK\(\s*(?!"#)[^,]*,/i.test(formula.text))
        this.#tally.add("Links whose address a formula works out were read without it", this.#place());
    }
    const link = address === undefined ? "" : addressAfter(String(value), address);
    if (hasFilter || isSum || isUncalculated || link)
      return { standsOut, hasFilter, isSum, isUncalculated, link };
    return standsOut ? STANDS_OUT : undefined;
  }

  #applyMerges(): void {
    const { line, cells } = this.#row;
    for (const [column, { value, area, marks }] of this.#merged) {
      if (area.bottom < line) this.#merged.delete(column);
      else {
        if (!cells[column]) this.#put(column, value, { ...marks, isSum: false, isCarried: true });
        const mergedWith = { mergedWith: column };
        for (let at = column + 1; at <= Math.min(area.right, column + MAX_MERGED_COLUMNS); at++)
          if (!cells[at]) this.#put(at, "", mergedWith);
      }
    }
  }

  #put(column: number, value: CellValue, marks: CellMarks | undefined): void {
    const row = this.#row;
    while (row.cells.length < column) row.cells.push("");
    row.cells[column] = String(value);
    if (typeof value !== "string") row.values[column] = value;
    if (marks !== undefined) (row.marks ??= [])[column] = marks;
  }

  #place(): string {
    return columnName(this.#column) + this.#row.line;
  }
}
