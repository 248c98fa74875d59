import type { DeclaredTable } from "../declared-tables.js";
import type { Header } from "../header-rows.js";
import { findTables } from "../read-table.js";
import {
  areUsualNames,
  columnShapes,
  countFields,
  isFieldList,
  isHeaderOfPairs,
  isSurelyHeader,
  isValue,
  shapeOf,
} from "../row-looks.js";
import { filledCells, isEmpty, isMost, isWide, onlyColumns, reach, type TableRow } from "../table-row.js";
import { isLabelledTotal, mayBeTotal } from "../totals.js";

/** A form's table, such as an invoice's lines, is no longer. */
const MAX_ROWS_IN_FORM = 50;
const COVER_NAME =
  /^(?:cover|title|front|notes?|read ?me|info(?:rmation)?|about|instructions?|(?:table of )?contents|legend|key|help|metadata|intro(?:duction)?|disclaimer|deckblatt|hinweise?|notizen|anleitung|inhalt|notas|portada|remarques)(?: (?:page|sheet))?$/i;
/** What is said of a file, and not of a thing. */
const COVER_LABEL =
  /^(?:(?:prepared|exported|generated|created|compiled|printed|last updated)\b|(?:author|version|source|erstellt|stand)\s*(?::|$))/i;
const FORM_TITLE =
  /\b(?:invoice|receipt|quot(?:e|ation)|(?:purchase|work|sales) order|order (?:form|no|number)|credit note|delivery note|form|claim|application|rechnung|angebot|bestellung|lieferschein|facture|devis|factura|fattura|factuur)\b/i;

/** `notes` is a cover or a page of remarks, which is no record beside other sheets. */
export type SheetKind = "tables" | "form" | "notes";

interface Table {
  readonly header: Header;
  /** With the header's last row first, if it has one. */
  readonly rows: TableRow[];
}

/** What a short sheet is, by all its rows. */
export async function kindOfSheet(
  all: readonly TableRow[],
  { name, declared }: { name: string; declared: readonly DeclaredTable[] },
): Promise<SheetKind> {
  const rows = all.filter((row) => !isEmpty(row));
  const fields = rows.reduce((sum, row) => sum + countFields(row), 0);
  const isNamedCover = COVER_NAME.test(name.trim());
  const isCover = isNamedCover || rows.some((row) => COVER_LABEL.test(filledCells(row)[0] ?? ""));
  const text = isCover || fields < 2 ? "notes" : "form";
  const found = await tablesIn(all, declared);
  if (found === undefined) return isFieldList(rows) || isMixedList(rows) || isNamedCover ? text : "tables";
  const tables = found.filter((table) => {
    if (declared.length > 0) return true;
    const labels = table.header.labels.filter(Boolean);
    if (labels.length === 1 && !table.rows.some(isWide)) return !isCover && isList(table.rows);
    // A sheet of notes often explains terms in two columns.
    const isGlossary =
      isNamedCover &&
      labels.length <= 2 &&
      !areUsualNames(labels) &&
      !columnShapes(table.rows.slice(1)).some(isValue);
    return (
      !isGlossary && !isFieldList(table.rows) && !isMixedList(table.rows) && !isBoxedList(table.rows, all)
    );
  });
  const [first] = tables;
  if (first === undefined) return rows.length === 1 && !isCover && rows.some(isWide) ? "tables" : text;
  // Labels above their values make a table of one row each.
  if (tables.length > 2 && tables.every((table) => table.rows.length === 2) && declared.length === 0)
    return "form";

  const main = tables.reduce((one, other) => (other.rows.length > one.rows.length ? other : one));
  const top = main.rows[0]?.line ?? 0;
  const isInTable = new Set(
    tables.flatMap((table) => (table.rows.length > 2 ? table.rows.map(({ line }) => line) : [])),
  );
  const above = rows.filter(({ line }) => line < top && !isInTable.has(line));
  const fieldsAbove = above.reduce((sum, row) => sum + countFields(row), 0);
  const hasTitle = above.some((row) => filledCells(row).some((cell) => FORM_TITLE.test(cell)));
  const width = main.header.labels.filter(Boolean).length;
  // A total leaves cells empty, unless the table has only a label and a figure.
  const isTotal = (row: TableRow): boolean =>
    width === 2
      ? isLabelledTotal(row) || (mayBeTotal(row) && !isWide(row))
      : mayBeTotal(row) && filledCells(row).length < width;
  const hasTotal = rows.some((row) => row.line > top && isTotal(row));
  const isForm = hasTitle
    ? fieldsAbove >= 2 || (hasTotal && above.length >= 3)
    : hasTotal && fieldsAbove >= 3;
  return isForm && !isCover && main.rows.length <= MAX_ROWS_IN_FORM ? "form" : "tables";
}

/** Undefined if the rows have no header. */
async function tablesIn(
  rows: readonly TableRow[],
  declared: readonly DeclaredTable[],
): Promise<Table[] | undefined> {
  const tables = new Map<Header, TableRow[]>();
  try {
    for await (const { header, rows: body } of findTables([[...rows]], {
      declared,
      isSheet: true,
      note() {},
    })) {
      const own = rows.filter(({ line }) => line === header.line);
      const head = own.map((row) => onlyColumns(row, (column) => Boolean(header.labels[column])));
      tables.set(header, [...(tables.get(header) ?? head), ...body]);
    }
  } catch {
    return undefined;
  }
  return Array.from(tables, ([header, all]) => ({ header, rows: all }));
}

/** One column under a short name, as against lines of prose. */
function isList([header, ...body]: readonly TableRow[]): boolean {
  const words = (row: TableRow): number => filledCells(row)[0]?.split(/\s+/).length ?? 0;
  const [name = ""] = header ? filledCells(header) : [];
  if (header === undefined || isMost(body, (row) => countFields(row) > 0 && words(row) < 8)) return false;
  const isProse = isMost([header, ...body], (row) => words(row) > 4);
  return !isProse || (words(header) <= 2 && !COVER_NAME.test(name) && body[0]?.line === header.line + 1);
}

/** Labels beside values of several kinds, such as a name, a date and an amount, which no column would hold. */
function isMixedList(rows: readonly TableRow[]): boolean {
  const wide = rows.filter(isWide);
  const [first, ...others] = wide;
  if (first === undefined || !wide.every((row) => countFields(row) > 0)) return false;
  const labels = wide.map((row) => filledCells(row)[0] ?? "");
  if (isHeaderOfPairs(wide) || new Set(labels).size < labels.length) return false;
  const shapes = others
    .map((row) => shapeOf(filledCells(row)[1] ?? ""))
    .filter((shape) => shape !== "absent");
  const kinds = new Set(shapes.filter(isValue)).size;
  // A column of numbers has the odd word too, so one kind of value takes mostly words, or usual labels, beside it.
  const words = shapes.filter((shape) => shape === "word").length;
  const usual = labels.slice(1).filter((label) => areUsualNames([label])).length;
  const isMixed = words * 2 > shapes.length || (new Set(shapes).size > 1 && usual * 3 >= labels.length);
  return wide.length <= MAX_ROWS_IN_FORM && (kinds > 1 || (kinds === 1 && isMixed));
}

/** Labels beside boxes of merged cells to write in, with nothing to show that the first pair is a header. */
function isBoxedList([first, ...others]: readonly TableRow[], all: readonly TableRow[]): boolean {
  if (first === undefined || others.length >= MAX_ROWS_IN_FORM || isSurelyHeader(first, others)) return false;
  const lines = new Set([first, ...others].map(({ line }) => line));
  const isField = (row: TableRow): boolean =>
    countFields(row) === 1 && row.marks?.some((mark) => mark?.mergedWith === reach(row) - 1) === true;
  return all.every((row) => !lines.has(row.line) || isField(row));
}
