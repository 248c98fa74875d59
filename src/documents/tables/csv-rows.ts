import { CsvError, type Options, parse } from "csv-parse";
import { parse as parseWhole } from "csv-parse/sync";
import { limitOf, MAX_VALUE_CHARACTERS, unreadable } from "../entry.js";
import { commonest, headerBelowPreamble } from "./find-header.js";
import { reach, type TableRow } from "./table-row.js";

const DELIMITERS = [",", ";", "\t", "|"];
const SAMPLE_ROWS = 100;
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

/** Every row, empty ones too, in batches. */
export async function* csvRows(chunks: AsyncIterable<string>, delimiter: string): AsyncGenerator<TableRow[]> {
  const rows: TableRow[] = [];
  let line = 1;
  let unfinished = 0;
  // Rows are taken as they are parsed, because a stream that fails drops those in its buffer.
  const parser = parse({
    ...LENIENT,
    delimiter,
    raw: true,
    on_record: (found, { lines }) => {
      rows.push(toRow(found as unknown as { record: string[]; raw: string }, line));
      line = lines + 1;
      unfinished = 0;
      return null;
    },
  });
  parser.on("error", () => {});
  async function* feed(write: (done: (error?: Error | null) => void) => void): AsyncGenerator<TableRow[]> {
    const error = await new Promise<Error | null | undefined>(write);
    yield rows.splice(0);
    if (error) throw unreadable(describe(error, line));
  }
  for await (const chunk of chunks) {
    unfinished += chunk.length;
    yield* feed((done) => parser.write(chunk, done));
    if (unfinished > 2 * MAX_VALUE_CHARACTERS)
      throw unreadable(
        `The row on line ${line} is far past ${limitOf(MAX_VALUE_CHARACTERS, "characters")}. Look for a quote that is never closed.`,
      );
  }
  yield* feed((done) => parser.end(done));
}

function toRow({ record, raw }: { record: string[]; raw: string }, line: number): TableRow {
  // The lenient parser keeps the opening quote of a cell whose closing one is misplaced.
  const isRunOn = record.some((cell) => cell.startsWith('"') && cell.includes("\n")) && !raw.includes('"""');
  const cells = record.map((cell) =>
    cell
      .replace(/^"([^"]*)" +$/, "$1")
      .trim()
      .normalize(),
  );
  const fault =
    "has a quote that is never closed, and so runs on into the rows below it. Close or remove the quote.";
  return { cells, line, ...(isRunOn && { fault }) };
}

function describe(error: Error, line: number): string {
  const code = error instanceof CsvError ? error.code : undefined;
  if (code === "CSV_QUOTE_NOT_CLOSED")
    return `A quote in the row on line ${line} is never closed. Close or remove it.`;
  return `The row on line ${line} is not valid CSV (${error.message}). Mend it.`;
}
