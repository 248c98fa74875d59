import { CsvError, type Options, Parser } from "csv-parse";
import { parse as parseWhole } from "csv-parse/sync";
import { limitOf, MAX_VALUE_CHARACTERS, unreadable } from "../entry.js";
import { commonest, headerBelowPreamble } from "./find-header.js";
import { reach, type TableRow } from "./table-row.js";

const DELIMITERS = [",", ";", "\t", "|"];
const SAMPLE_ROWS = 100;
/** Text below U+0300 is in its composed form already. */
const MAY_COMPOSE = /[\u0300-\uffff]/;
const RUNS_ON =
  "has a quote that is never closed, and so runs on into the rows below it. Close or remove the quote.";
const LENIENT: Options = {
  record_delimiter: "\n",
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
};

/** The delimiter that gives most rows of the sample the same width. A table of one column keeps `usual`. */
export function findDelimiter(sample: string, usual: string): { delimiter: string; rows: string[][] } {
  const tried = [...new Set([usual, ...DELIMITERS])].map((delimiter) => {
    const lines = parseWhole(sample.trimStart(), {
      ...LENIENT,
      delimiter,
      to: SAMPLE_ROWS,
      skip_records_with_error: true,
    }).map((cells, line) => ({ cells: cells.map((cell) => cell.trim()), line }));
    const filled = lines.filter((row) => reach(row) > 0);
    const rows = filled.map(({ cells }) => cells);
    const start = headerBelowPreamble(filled);
    const widths = rows.map((row) => row.length).filter((width) => width > 1);
    const width = commonest(widths);
    const agreeing = widths.length * 2 < rows.length ? 0 : widths.filter((other) => other === width).length;
    return { delimiter, rows, start, agreeing, width: agreeing > 0 ? width : 0 };
  });
  const best = tried.reduce((one, next) =>
    (next.agreeing - one.agreeing || next.width - one.width) > 0 ? next : one,
  );
  // A long preamble can outvote its table, with a delimiter that the table's header does not hold.
  const belowPreamble = tried.find(
    ({ rows, start }) =>
      start !== undefined &&
      !rows[start]?.some((cell) => cell.includes(best.delimiter) || cell.includes('"')),
  );
  const { delimiter, rows, start } = belowPreamble ?? best;
  return { delimiter, rows: rows.slice(start) };
}

/** Keeps its records itself: a stream that fails drops those in its buffer, and `on_record` slows it by half. */
class RecordParser extends Parser {
  readonly records: string[][] = [];

  override push(record: string[] | null): boolean {
    if (record === null) return super.push(null);
    this.records.push(record);
    return true;
  }
}

/** Every row, empty ones too, in batches. */
export async function* csvRows(chunks: AsyncIterable<string>, delimiter: string): AsyncGenerator<TableRow[]> {
  const parser = new RecordParser({ ...LENIENT, delimiter }).on("error", () => {});
  let line = 1;
  /** The text from the chunk in which the last row ended, which holds all of the rows to come. */
  let recent = "";
  async function* feed(
    chunk: string,
    write: (done: (error?: Error | null) => void) => void,
  ): AsyncGenerator<TableRow[]> {
    const error = await new Promise<Error | null | undefined>(write);
    const text = recent + chunk;
    recent = parser.records.length > 0 ? chunk : text;
    const mayCompose = parser.records.length > 0 && MAY_COMPOSE.test(text);
    yield parser.records.splice(0).map((record) => {
      const row = toRow(record, line++, text, mayCompose);
      for (const cell of record) if (cell.includes("\n")) line += cell.split("\n").length - 1;
      return row;
    });
    if (error) throw unreadable(describe(error, line));
  }
  for await (const chunk of chunks) {
    yield* feed(chunk, (done) => parser.write(chunk, done));
    if (recent.length - chunk.length > 2 * MAX_VALUE_CHARACTERS)
      throw unreadable(
        `The row on line ${line} is far past ${limitOf(MAX_VALUE_CHARACTERS, "characters")}. Look for a quote that is never closed.`,
      );
  }
  yield* feed("", (done) => parser.end(done));
}

/** `text` holds the row as it was written. */
function toRow(record: readonly string[], line: number, text: string, mayCompose: boolean): TableRow {
  let isRunOn = false;
  const cells = record.map((given) => {
    let cell = given;
    if (cell.startsWith('"')) {
      // The lenient parser keeps the opening quote of a cell whose closing one is misplaced.
      isRunOn ||= cell.includes("\n") && !text.includes(`"${cell.replaceAll('"', '""')}"`);
      cell = cell.replace(/^"([^"]*)" +$/, "$1");
    }
    return mayCompose ? cell.trim().normalize() : cell.trim();
  });
  return isRunOn ? { cells, line, fault: RUNS_ON } : { cells, line };
}

function describe(error: Error, line: number): string {
  const code = error instanceof CsvError ? error.code : undefined;
  if (code === "CSV_QUOTE_NOT_CLOSED")
    return `A quote in the row on line ${line} is never closed. Close or remove it.`;
  return `The row on line ${line} is not valid CSV (${error.message}). Mend it.`;
}
