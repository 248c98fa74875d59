import { canonicalJson, type JsonValue, memoized, setField } from "../../base/index.js";
import type { Reading } from "../document.js";
import { type FileEntry, hashOf, MAX_VALUE_CHARACTERS, VALUE_TOO_LONG } from "../entry.js";
import { type DeclaredTable, DeclaredTables } from "./declared-tables.js";
import { type Header, numberedColumn } from "./header-rows.js";
import type { TableBatch } from "./table-body.js";
import { type FinderOptions, TableFinder } from "./table-finder.js";
import { columnName, reach, type TableRow } from "./table-row.js";
import { Tally } from "./tally.js";
import { isLabelledTotal } from "./totals.js";

/** The tables of a sheet with fewer cells come one after the other. Those of a larger one may take turns. */
const ORDERED_CELLS = 50_000;

export const SHEET_READER = 3;

interface TableOptions extends Pick<FinderOptions, "note" | "isSheet" | "header"> {
  readonly declared?: readonly DeclaredTable[];
  /** What every row's entry says of the workbook that it is from. */
  readonly sheet?: string | undefined;
}

/** An entry for each row of data. */
export async function* readTable(
  batches: AsyncIterable<TableRow[]>,
  options: TableOptions,
): AsyncGenerator<FileEntry[]> {
  const makers = new WeakMap<Header, (row: TableRow) => FileEntry>();
  for await (const { header, rows } of findTables(batches, options))
    yield rows.map(memoized(makers, header, () => entryMaker(header, options)));
}

/** The rows of data in batches, each with its table's header. What is no data, such as a title or a total, is noted. */
export async function* findTables(
  batches: AsyncIterable<TableRow[]> | Iterable<TableRow[]>,
  { declared = [], ...options }: TableOptions,
): AsyncGenerator<TableBatch> {
  const tally = new Tally();
  const finder =
    declared.length > 0
      ? new DeclaredTables(declared, { ...options, tally })
      : new TableFinder({ ...options, tally });
  const held: TableBatch[] = [];
  let cells = 0;
  const release = (): TableBatch[] =>
    held.splice(0).sort((a, b) => topOf(a) - topOf(b) || leftOf(a) - leftOf(b));
  try {
    for await (const rows of batches) {
      for (const found of finder.take(rows, false)) held.push(found);
      for (const row of rows) cells += row.cells.length;
      if (!options.isSheet || cells >= ORDERED_CELLS) yield* release();
    }
  } catch (error) {
    // The rows above a fault are good.
    held.push(...finder.take([], true));
    yield* release();
    throw error;
  }
  for (const found of finder.take([], true)) held.push(found);
  yield* release();
  for (const note of tally.notes()) options.note(note);
}

function topOf({ header, rows }: TableBatch): number {
  return header.line ?? (rows[0]?.line ?? 1) - 1;
}

function leftOf({ header }: TableBatch): number {
  return header.labels.findIndex(Boolean);
}

function entryMaker(header: Header, { isSheet, sheet }: TableOptions): (row: TableRow) => FileEntry {
  const nameOf = (column: number): string => header.names[column] ?? numberedColumn(column);
  const columns = header.labels.flatMap((label, column) => (label ? nameOf(column) : []));
  const keys = columns.toSorted();
  const openings = keys.map((key, index) => `${index === 0 ? "{" : ","}${JSON.stringify(key)}:`);
  const reader = isSheet ? SHEET_READER : 1;

  return (row) => {
    const { cells, values } = row;
    const fault =
      row.fault ?? (isSheet ? uncalculatedIn(row) : unevenness(row, header)) ?? faultOf(row, header);
    if (fault !== undefined) return { reason: `The row on line ${row.line} ${fault}`, listed: true };
    const value: Record<string, JsonValue> = {};
    let [characters, count] = [0, 0];
    for (let column = 0; column < Math.max(cells.length, header.labels.length); column++) {
      const cell = cells[column] ?? "";
      if (cell === "" && !header.labels[column]) continue;
      characters += cell.length;
      count++;
      setField(value, nameOf(column), values?.[column] ?? cell);
    }
    // Checked before the row is written out, since a workbook's cells can all share one long text.
    const text = characters > MAX_VALUE_CHARACTERS ? undefined : JSON.stringify(value);
    if (text === undefined || text.length > MAX_VALUE_CHARACTERS)
      return { reason: VALUE_TOO_LONG, listed: true };
    // `canonicalJson`, with the keys sorted once for the table.
    let content = "";
    if (count !== keys.length) content = canonicalJson(value);
    else
      for (let index = 0; index < count; index++)
        content += openings[index] + JSON.stringify(value[keys[index]!]) + (index === count - 1 ? "}" : "");
    const reading: Reading = sheet === undefined ? { format: "csv", text } : { format: "csv", text, sheet };
    return { hash: hashOf(content.normalize()), reader, reading, value, columns, listed: true };
  };
}

/** As the end of a sentence about the row. */
export function uncalculatedIn({ marks, line }: TableRow): string | undefined {
  const column = marks?.findIndex((mark) => mark?.isUncalculated) ?? -1;
  if (column < 0) return undefined;
  return `has a formula in ${columnName(column)}${line} that was never calculated. Open the workbook in Excel and save it again.`;
}

function unevenness(row: TableRow, { labels, line }: Header): string | undefined {
  const { length } = row.cells;
  const isLong = reach(row) > labels.length;
  if (!isLong && length > labels.findLastIndex(Boolean)) return undefined;
  const others = line === undefined ? "most rows have" : `the header on line ${line} has`;
  const remedy = isLong
    ? "Put quotes around a value that holds the delimiter."
    : "Add the missing cells, or remove the row.";
  return `has ${length} cell${length === 1 ? "" : "s"}, but ${others} ${labels.length}. ${remedy}`;
}

function faultOf(row: TableRow, { labels }: Header): string | undefined {
  const { cells } = row;
  if (cells.some((cell) => cell.includes("\0"))) return "holds NUL bytes, which are not text. Remove them.";
  if (labels.length > 1 && labels.every((label, column) => (cells[column] ?? "") === label))
    return "repeats the header. Remove it.";
  return isLabelledTotal(row) ? "looks like a row of totals, not a document. Remove it." : undefined;
}
