import { promisify } from "node:util";
import { deflateRawSync, inflateRaw } from "node:zlib";
import type { JsonObject } from "../../base/index.js";
import { numberedSource, type Row } from "../../documents/index.js";
import type { TableProfile } from "../../documents/profile/index.js";

/** Rows are handed on this many at a time, and their fields that need judgement are asked for together. */
const CHUNK_ROWS = 10_000;
/** The rows of a file are held as they are up to about this size. Beyond, they are compressed, off the heap. */
const MAX_HELD_CHARACTERS = 50_000_000;
const CHARACTERS_A_BLOCK = 1_000_000;
const FIRST_KEPT_ROWS = 200;
const ROW_OVERHEAD = 150;

const inflate = promisify(inflateRaw);

/** Those rows of one table that need work. */
export interface Table {
  /** Its file, and its sheet if the workbook has several. */
  readonly name: string;
  readonly file: string;
  /** The profile of all its rows, also of those that need no work. */
  readonly profile: TableProfile;
  /** True for a list of objects, as in JSON, whose keys stand for columns. */
  readonly areKeys: boolean;
  readonly count: number;
  /** The rows in chunks. Each call starts at the first. */
  rows(): AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
}

export interface GatheredTable extends Table {
  /** Some of the rows that need no work: the first, and those in the profile's sample. */
  readonly kept: readonly Row[];
}

/** A table whose rows are at hand. `others` are more of its rows, for the profile. */
export async function tableOfRows(rows: readonly Row[], others: readonly Row[] = []): Promise<Table> {
  const profile = new (await import("../../documents/profile/index.js")).TableProfile();
  for (const row of [...rows, ...others]) profile.add(row);
  return { ...identityOf(rows[0]!), profile, count: rows.length, rows: () => chunksOf(rows) };
}

/** The same table with only the rows at these sources. */
export function someRows(table: Table, sources: ReadonlySet<string>): Table {
  return {
    ...table,
    count: sources.size,
    async *rows() {
      for await (const rows of table.rows()) yield rows.filter(({ source }) => sources.has(source));
    },
  };
}

interface Gathered {
  readonly first: Row;
  readonly profile: TableProfile;
  readonly kept: Row[];
  count: number;
  /** The earlier rows, compressed. */
  blocks: Buffer[];
  rows: Row[];
}

/** Sorts the rows of one input into its tables, as they are read. */
export class TableGatherer {
  readonly #Profile: typeof TableProfile;
  /** By the header's names. All items of a list are one table. */
  readonly #tables = new Map<readonly string[] | undefined, Gathered>();
  #characters = 0;
  #compressAt = MAX_HELD_CHARACTERS;

  private constructor(Profile: typeof TableProfile) {
    this.#Profile = Profile;
  }

  static async open(): Promise<TableGatherer> {
    return new TableGatherer((await import("../../documents/profile/index.js")).TableProfile);
  }

  /** A stream may have no end, so the caller must `take` its rows when this is true. */
  get isFull(): boolean {
    return this.#characters > MAX_HELD_CHARACTERS;
  }

  get isEmpty(): boolean {
    return this.#characters === 0;
  }

  add(row: Row, { isWanted }: { isWanted: boolean }): void {
    let table = this.#tables.get(row.columns);
    if (table === undefined)
      this.#tables.set(
        row.columns,
        (table = { first: row, profile: new this.#Profile(), kept: [], count: 0, blocks: [], rows: [] }),
      );
    const isSampled = table.profile.add(row);
    if (!isWanted && (isSampled || table.kept.length < FIRST_KEPT_ROWS)) table.kept.push(row);
    if (!isWanted) return;
    table.count++;
    table.rows.push(row);
    this.#characters += row.text.length + ROW_OVERHEAD;
    if (row.row === undefined || this.#characters < this.#compressAt) return;
    this.#compressAt = this.#characters + CHARACTERS_A_BLOCK;
    for (const { blocks, rows } of this.#tables.values())
      while (rows.length > 0) blocks.push(compress(rows.splice(0, CHUNK_ROWS)));
  }

  /** The tables that have rows in need of work. */
  take(): GatheredTable[] {
    const tables = [...this.#tables.values()].filter(({ count }) => count > 0);
    this.#characters = 0;
    return tables.map((table): GatheredTable => {
      const { first, profile, kept, count, blocks, rows } = table;
      Object.assign(table, { count: 0, blocks: [], rows: [] });
      return {
        ...identityOf(first),
        profile,
        count,
        kept,
        async *rows() {
          for (const block of blocks) yield await expand(block, first);
          yield* chunksOf(rows);
        },
      };
    });
  }
}

/** What differs among the rows of one table. The text of a CSV row is its value as JSON. */
type OwnPart = [row: number, hash: string, value: JsonObject, text?: string];

function compress(rows: readonly Row[]): Buffer {
  const parts = rows.map(({ row = 0, hash, value, format, text }): OwnPart =>
    format === "csv" ? [row, hash, value] : [row, hash, value, text],
  );
  return deflateRawSync(JSON.stringify(parts), { level: 1 });
}

async function expand(block: Buffer, { file, reader, format, sheet, columns }: Row): Promise<Row[]> {
  return (JSON.parse(String(await inflate(block, { chunkSize: CHARACTERS_A_BLOCK }))) as OwnPart[]).map(
    ([row, hash, value, text = JSON.stringify(value)]) => {
      const source = numberedSource(file, row);
      return { source, file, row, hash, reader, format, text, sheet, value, columns };
    },
  );
}

function identityOf({ file, sheet, columns }: Row): Pick<Table, "name" | "file" | "areKeys"> {
  const own = file.startsWith("stdin@") ? "stdin" : file;
  return {
    name: sheet === undefined ? own : `${own}, sheet ${sheet}`,
    file: own,
    areKeys: columns === undefined,
  };
}

function* chunksOf(rows: readonly Row[]): Generator<readonly Row[]> {
  for (let start = 0; start < rows.length; start += CHUNK_ROWS) yield rows.slice(start, start + CHUNK_ROWS);
}
