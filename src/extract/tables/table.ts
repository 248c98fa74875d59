import { GedankenError } from "../../base/index.js";
import {
  digestOf,
  findBatches,
  type Input,
  isFailure,
  type ReadOptions,
  type Row,
} from "../../documents/index.js";
import type { TableProfile } from "../../documents/profile/index.js";

/** Rows are mapped and stored this many at a time. */
const CHUNK_ROWS = 10_000;
/** The rows of a file are held up to about this size, so that it is parsed once. A larger one is read again. */
const MAX_HELD_CHARACTERS = 50_000_000;
const ROW_OVERHEAD = 150;

/** Those rows of one table that need work. */
export interface Table {
  /** Its file, and its sheet if the workbook has several. */
  readonly name: string;
  readonly file: string;
  /** Of all its rows. */
  readonly profile: TableProfile;
  /** The columns are the keys of a list's items. */
  readonly areKeys: boolean;
  readonly count: number;
  /** From the first, as often as it is called. */
  rows(): AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
}

/** A table whose rows are at hand. `others` are more of its rows, for the profile. */
export async function tableOfRows(rows: readonly Row[], others: readonly Row[] = []): Promise<Table> {
  const profile = new (await import("../../documents/profile/index.js")).TableProfile();
  for (const row of [...rows, ...others]) profile.add(row);
  return { ...headOf(rows[0]!), profile, count: rows.length, rows: () => chunksOf(rows) };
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
  count: number;
  rows: Row[] | undefined;
}

/** Sorts the rows of one input into its tables, as they are read. */
export class TableGatherer {
  readonly #input: Input;
  readonly #reading: ReadOptions;
  readonly #Profile: typeof TableProfile;
  /** By the header's names. All items of a list are one table. */
  readonly #tables = new Map<readonly string[] | undefined, Gathered>();
  /** By row, the table that wants it. */
  readonly #wanted: (Gathered | undefined)[] = [];
  #characters = 0;

  private constructor(input: Input, reading: ReadOptions, Profile: typeof TableProfile) {
    this.#input = input;
    this.#reading = reading;
    this.#Profile = Profile;
  }

  static async for(input: Input, reading: ReadOptions): Promise<TableGatherer> {
    return new TableGatherer(input, reading, (await import("../../documents/profile/index.js")).TableProfile);
  }

  /** A stream cannot be read again, so its rows must then be taken. */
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
        (table = { first: row, profile: new this.#Profile(), count: 0, rows: [] }),
      );
    table.profile.add(row);
    if (!isWanted) return;
    table.count++;
    table.rows?.push(row);
    this.#characters += row.text.length + ROW_OVERHEAD;
    if (row.row === undefined) return;
    while (this.#wanted.length < row.row) this.#wanted.push(undefined);
    this.#wanted.push(table);
    if (this.isFull) table.rows = undefined;
  }

  /** The tables that have rows in need of work. `digest` is of the file as it was read. */
  take(digest?: string): Table[] {
    const tables = [...this.#tables.values()].filter(({ count }) => count > 0);
    const taken = tables.map((table): Table => {
      const { first, profile, count, rows } = table;
      Object.assign(table, { count: 0, rows: [] });
      return {
        ...headOf(first),
        profile,
        count,
        rows: () => (rows ? chunksOf(rows) : this.#readAgain(table, digest)),
      };
    });
    this.#characters = 0;
    return taken;
  }

  async *#readAgain(table: Gathered, digest: string | undefined): AsyncGenerator<Row[]> {
    if (digest !== undefined && digest !== (await digestOf(this.#input)))
      throw new GedankenError("invalid_document", "It was changed while it was being extracted. Run again.");
    let rows: Row[] = [];
    for await (const batch of findBatches(this.#input, this.#reading)) {
      for (const found of batch) {
        const row = !isFailure(found) && this.#wanted[found.row ?? 0] === table && found.asRow;
        if (row) rows.push(row);
      }
      if (rows.length < CHUNK_ROWS) continue;
      yield rows;
      rows = [];
    }
    yield rows;
  }
}

function headOf({ file, sheet, columns }: Row): Pick<Table, "name" | "file" | "areKeys"> {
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
