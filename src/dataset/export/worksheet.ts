import type { ZipDeflate } from "fflate";
import { GedankenError } from "../../base/index.js";
import { type ExportedRecord, type RecordTable, storeChanged } from "./record-table.js";

export const XML_START = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const SHEET_NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';

/** Excel's limits. */
const [MAX_ROWS, MAX_COLUMNS, MAX_CELL] = [1_048_576, 16_384, 32_767];
/** Leaves room to cut between the halves of a surrogate pair, rather than through it. */
const PIECE = MAX_CELL - 1;
/** Days from Excel's epoch to 1970. Excel counts a 29 February 1900, so earlier days have no agreed number. */
const [EPOCH_DAYS, FIRST_DAY] = [25_569, 61];
/** Past this, a ZIP entry needs an extension that spreadsheets read badly. */
const MAX_BYTES = 2 ** 32 - 1;
const BLOCK_CHARACTERS = 1 << 18;
const DAY_MS = 86_400_000;
const MOMENTS: Readonly<Record<string, RegExp>> = {
  date: /^\d{4}-\d\d-\d\d$/,
  // A cell has no time zone, so a time with another offset stays text.
  "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,3})?(?:Z|\+00:00)$/,
};

/** Indexes into the `cellXfs` of `STYLES`. */
const STYLE = { general: 0, heading: 1, text: 2, integer: 3, date: 4, "date-time": 5 } as const;
export const STYLES = `${XML_START}<styleSheet ${SHEET_NAMESPACE}>
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/><numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss&quot; UTC&quot;"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="6"><xf/><xf fontId="1" applyFont="1"/>${[49, 1, 164, 165].map((id) => `<xf numFmtId="${id}" applyNumberFormat="1"/>`).join("")}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

/** One table as a sheet. Text too long for a cell goes on in the next columns, named like `notes (2)`. */
export class Worksheet {
  readonly #entry: ZipDeflate;
  readonly #table: RecordTable;
  /** For each column of the table, the letters of its columns in the sheet. */
  readonly #columns: { readonly letters: readonly string[]; readonly format: string | undefined }[] = [];
  #row = 1;
  /** XML that is not compressed yet. */
  #pending: string;

  /** `table` has measured every record. */
  constructor(entry: ZipDeflate, table: RecordTable) {
    const headings: { name: string; width: number }[] = [];
    for (const { name, format, width } of table.columns()) {
      const letters = Array.from({ length: Math.max(1, Math.ceil(width / PIECE)) }, (_, piece) =>
        lettersOf(headings.push({ name: piece === 0 ? name : `${name} (${piece + 1})`, width }) - 1),
      );
      this.#columns.push({ letters, format });
    }
    if (table.rowCount >= MAX_ROWS || headings.length > MAX_COLUMNS)
      throw new GedankenError(
        "export_too_large",
        `A sheet holds ${MAX_ROWS - 1} rows and ${MAX_COLUMNS} columns, and this one needs ${table.rowCount} and ${headings.length}. Export CSV or JSON Lines instead.`,
      );
    const widths = headings.map(({ name, width }, index) => {
      const shown = Math.min(60, Math.max(name.length + 2, width) + 3);
      return `<col min="${index + 1}" max="${index + 1}" width="${shown}" customWidth="1"/>`;
    });
    const cells = headings.map(({ name }, index) => textCell(`${lettersOf(index)}1`, name, STYLE.heading));
    this.#table = table;
    this.#entry = entry;
    this.#pending = `${XML_START}<worksheet ${SHEET_NAMESPACE}><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>${widths.join("")}</cols><sheetData><row r="1">${cells.join("")}</row>`;
  }

  add(record: ExportedRecord): void {
    for (const values of this.#table.rows(record)) {
      const row = ++this.#row;
      if (row > MAX_ROWS) throw storeChanged();
      const cells = this.#columns.map(({ letters, format }, index) =>
        cellsOf(values[index], format, letters, row),
      );
      this.#pending += `<row r="${row}">${cells.join("")}</row>`;
      if (this.#pending.length >= BLOCK_CHARACTERS) this.#compress({ isLast: false });
    }
  }

  finish(): void {
    const corner = `${this.#columns.at(-1)?.letters.at(-1)}${this.#row}`;
    // Without `ignoredErrors`, Excel offers to turn every zip code into a number.
    this.#pending += `</sheetData><autoFilter ref="A1:${corner}"/><ignoredErrors><ignoredError sqref="A1:${corner}" numberStoredAsText="1"/></ignoredErrors></worksheet>`;
    this.#compress({ isLast: true });
  }

  #compress({ isLast }: { isLast: boolean }): void {
    this.#entry.push(Buffer.from(this.#pending), isLast);
    this.#pending = "";
    if (this.#entry.size > MAX_BYTES)
      throw new GedankenError(
        "export_too_large",
        "A sheet would hold more than 4 GB. Export Parquet or CSV instead.",
      );
  }
}

function cellsOf(
  value: unknown,
  format: string | undefined,
  letters: readonly string[],
  row: number,
): string {
  if (value === undefined) return "";
  const place = `${letters[0]}${row}`;
  const number = (shown: number, style: number): string => `<c r="${place}" s="${style}"><v>${shown}</v></c>`;
  if (typeof value === "boolean") return `<c r="${place}" t="b"><v>${Number(value)}</v></c>`;
  if (typeof value === "number") {
    if (!Number.isInteger(value)) return number(value, STYLE.general);
    // Excel keeps only 15 digits, so a longer integer is written as text, below.
    if (Math.abs(value) < 1e15) return number(value, STYLE.integer);
  }
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if ((format === "date" || format === "date-time") && MOMENTS[format]?.test(text)) {
    const days = Date.parse(text) / DAY_MS + EPOCH_DAYS;
    if (days >= FIRST_DAY) return number(days, STYLE[format]);
  }
  if (text.length > letters.length * PIECE) throw storeChanged();
  // The text format keeps `007` as it is when a person edits the cell, but older Excels show a long cell in it as ####.
  const style = text.length <= 255 ? STYLE.text : STYLE.general;
  const cut = (at: number): number => (at > 0 && /[\udc00-\udfff]/.test(text[at] ?? "") ? at + 1 : at);
  let cells = "";
  for (let piece = 0; piece * PIECE < text.length; piece++)
    cells += textCell(
      `${letters[piece]}${row}`,
      text.slice(cut(piece * PIECE), cut((piece + 1) * PIECE)),
      style,
    );
  return cells;
}

/** An inline string is never read as a formula. */
function textCell(place: string, text: string, style: number): string {
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeXml(text)}</t></is></c>`;
}

/** Characters that XML cannot hold are written `_x0001_`, and so is the underscore of text that looks like that. */
export function escapeXml(text: string): string {
  return text.replaceAll(
    /[&<>"\r]|[^\P{Cc}\t\n\x7f-\x9f]|[\p{Cs}\ufffe\uffff]|_(?=x[\da-fA-F]{4}_)/gu,
    (character) => {
      const code = character.charCodeAt(0);
      return '&<>"\r'.includes(character)
        ? `&#${code};`
        : `_x${code.toString(16).toUpperCase().padStart(4, "0")}_`;
    },
  );
}

/** `A` for 0, and `AA` for 26. */
function lettersOf(column: number): string {
  return (
    (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26))
  );
}
