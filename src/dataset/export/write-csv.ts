import { stringify } from "csv-stringify/sync";
import { monthOf } from "../../documents/index.js";
import type { ExportedRecord, RecordTable } from "./record-table.js";

const FORMULA = /^(?:[\t\r\n]|[\s\p{Cc}]*[-=+@＝＋－＠])/u;
/** The longest text that Excel takes between quotes in a formula. */
const MAX_LITERAL = 255;

/** The lines of a table as CSV or TSV. `excel-csv` adds a byte order mark, and keeps text from being read as a number or date. */
export async function* writeCsv(
  table: RecordTable,
  records: AsyncIterable<ExportedRecord>,
  format: "csv" | "excel-csv" | "tsv",
): AsyncGenerator<string> {
  const forExcel = format === "excel-csv";
  const spell = forExcel ? asExcelText : asPlainText;
  const toLine = (cells: readonly (string | undefined)[]): string =>
    stringify([cells], {
      delimiter: format === "tsv" ? "\t" : ",",
      // Some spreadsheets split at commas, semicolons and tabs alike. TSV is quoted only where that would free a formula.
      quoted_match: format === "tsv" ? /[\r\n]|[,;]\s*[-=+@]/ : /[;\t\r\n]/,
      // A row of one empty cell would read as no row.
      quoted_empty: cells.length === 1 || undefined,
      record_delimiter: forExcel ? "windows" : "unix",
    });
  const columns = table.columns(spell);
  const asCell = (value: unknown, index: number): string | undefined => {
    // Unlike "", this is not tested for quoting, which counts in a table of many empty cells.
    if (value === undefined) return undefined;
    if (typeof value === "string")
      return columns[index]?.format === "date" && /^\d{4}-\d\d-\d\d$/.test(value) ? value : spell(value);
    // Excel keeps only 15 digits of a number.
    const isLong = forExcel && Number.isInteger(value) && Math.abs(Number(value)) >= 1e15;
    return isLong ? spell(JSON.stringify(value)) : JSON.stringify(value);
  };
  yield (forExcel ? "\ufeff" : "") + toLine(columns.map(({ name }) => name));
  for await (const record of records) for (const cells of table.rows(record)) yield toLine(cells.map(asCell));
}

/** A leading apostrophe makes a spreadsheet show the text instead of running it. */
function asPlainText(text: string): string {
  return FORMULA.test(text) && !/^-\d+(?:\.\d+)?$/.test(text) ? `'${text}` : text;
}

/** CSV has no types, and `="01067"`, a formula that is only a constant, is the one spelling that Excel leaves as text. */
function asExcelText(text: string): string {
  if (!FORMULA.test(text) && !wouldBeConverted(text)) return text;
  return text.length <= MAX_LITERAL && !/\p{Cc}/u.test(text)
    ? `="${text.replaceAll('"', '""')}"`
    : asPlainText(text);
}

/** Whether a spreadsheet might read the text as a number, a date, a time or a boolean. */
function wouldBeConverted(text: string): boolean {
  if (/^\s*(?:true|false)\s*$/i.test(text)) return true;
  if (text.length > MAX_LITERAL || !/\d/.test(text)) return false;
  const words = text.match(/\p{L}+/gu) ?? [];
  return words.every((word) => /^(?:e|t|[ap]m?)$/i.test(word) || monthOf(word) !== undefined);
}
