import { hash } from "node:crypto";
import { type DataPath, isList, valueAt } from "../../base/index.js";
import type { Query } from "../../store/backends/index.js";
import { wellFormedJson } from "../export/fit-value.js";
import { quoteName } from "./alter-tables.js";
import { keyColumns } from "./catalog.js";
import type { PlannedTable } from "./plan-tables.js";

const BATCH_CHARACTERS = 1_000_000;

/** The first `$1` of `sql` stands for `rows`, a JSON list. */
export interface Statement {
  readonly sql: string;
  readonly rows?: Buffer;
}

/**
 * Finds the rows of one table that differ from the records. A row's `_digest` is our hash of what we wrote, XOR the
 * server's hash of its cells, so a row that someone else has edited differs too. Both know a column by its id, and pass
 * over nulls, so a renamed or added column changes no row.
 */
export class TableDiff {
  written = 0;
  /** Of `written`: rows with a character that Postgres cannot hold. */
  replaced = 0;
  readonly #table: PlannedTable;
  readonly #target: string;
  /** The digest of each row that no record has given yet, by its key as JSON. Null if someone else inserted it. */
  readonly #unmatched: Map<string, string | null>;
  readonly #rowsBefore: number;
  readonly #rows = new Batches();

  private constructor(table: PlannedTable, target: string, digests: Map<string, string | null>) {
    [this.#table, this.#target, this.#unmatched] = [table, target, digests];
    this.#rowsBefore = digests.size;
  }

  /** Reads the table as it is before any change, and sees only the columns whose values will last. */
  static async open(query: Query, schema: string, table: PlannedTable): Promise<TableDiff> {
    const lasting = table.columns.flatMap(({ before, sqlType }) =>
      before?.sqlType === sqlType ? before : [],
    );
    const rows = table.before
      ? await query<{ key: string; digest: string | null }>(
          `select json_build_array(${keyColumns(table.depth).join()})::text as key, _digest # ${checksum(lasting)} as digest
          from ${quoteName(schema, table.before.name)}`,
        )
      : [];
    return new TableDiff(
      table,
      quoteName(schema, table.name),
      new Map(rows.map((row) => [row.key, row.digest])),
    );
  }

  get deleted(): number {
    return this.#unmatched.size;
  }

  /** The ids of the records that were synced to the table, if no record of the store is among them. */
  get strangers(): string[] {
    if (this.#unmatched.size < this.#rowsBefore) return [];
    return [...this.#unmatched].flatMap(([key, digest]) =>
      digest === null ? [] : (JSON.parse(key) as [string])[0],
    );
  }

  /** Takes one record: its fitted data, and the values of our own columns. */
  add(id: string, data: unknown, own: Readonly<Record<string, unknown>>): void {
    const { layout, columns } = this.#table;
    for (const [key, item] of layout ? keyedItems(`[${JSON.stringify(id)}`, data, layout.lists) : []) {
      let cells = `"key":${key}`;
      for (const { id, wanted } of columns) {
        const value = wanted && (wanted.path ? valueAt(item, wanted.path) : own[wanted.field]);
        if (value === undefined || value === null) continue;
        cells += `,"${id}":${typeof value === "number" || typeof value === "boolean" ? value : JSON.stringify(value)}`;
      }
      const digest = String(parseInt(hash("sha256", cells).slice(0, 13), 16));
      const isSame = this.#unmatched.get(key) === digest;
      this.#unmatched.delete(key);
      if (isSame) continue;
      const storable = wellFormedJson(cells, { withoutNul: true });
      if (storable !== cells) this.replaced++;
      this.written++;
      this.#rows.add(`{${storable},"digest":${digest}}`);
    }
  }

  deletions(): Statement[] {
    const stale = new Batches();
    for (const key of this.#unmatched.keys()) stale.add(key);
    const keys = keyColumns(this.#table.depth);
    const sql = `with gone as (select ${keyValues(keys).join(", ")} from jsonb_array_elements($1) key)
delete from ${this.#target} where (${keys.join(", ")}) in (table gone)`;
    return stale.finish().map((rows) => ({ sql, rows }));
  }

  writes(): Statement[] {
    const { columns, depth, before } = this.#table;
    const keys = keyColumns(depth);
    const given = columns.map(({ id, sqlType }) => ({ id, name: String(id), sqlType }));
    const types = ["key jsonb", "digest bigint", ...given.map(({ id, sqlType }) => `"${id}" ${sqlType}`)];
    const names = [...columns.map(({ name }) => quoteName(name)), "_digest"];
    const values = [...keyValues(keys), ...given.map(({ id }) => `"${id}"`), `digest # ${checksum(given)}`];
    const updates = names.map((name) => `${name} = excluded.${name}`);
    // A new table has no row to conflict with, and is filled a fifth faster without the check.
    const sql = `with given as (select * from jsonb_to_recordset($1) as (${types.join(", ")}))
insert into ${this.#target} (${[...keys, ...names].join(", ")})
select ${values.join(", ")} from given${before ? `\non conflict (${keys.join(", ")}) do update set ${updates.join(", ")}` : ""}`;
    return this.#rows.finish().map((rows) => ({ sql, rows }));
  }
}

/** JSON lists of bounded size, held outside the heap. */
class Batches {
  readonly #full: Buffer[] = [];
  #open = "";

  add(json: string): void {
    this.#open += this.#open === "" ? json : `,\n${json}`;
    if (this.#open.length >= BATCH_CHARACTERS) this.finish();
  }

  finish(): Buffer[] {
    if (this.#open !== "") this.#full.push(Buffer.from(`[${this.#open}]`));
    this.#open = "";
    return this.#full;
  }
}

/** Each item at the end of `lists`, with its key spelt as `json_build_array` spells it. `key` is its beginning. */
function keyedItems(key: string, item: unknown, [list, ...inner]: readonly DataPath[]): [string, unknown][] {
  if (list === undefined) return [[`${key}]`, item]];
  const items = valueAt(item, list);
  return isList(items) ? items.flatMap((each, index) => keyedItems(`${key}, ${index}`, each, inner)) : [];
}

function keyValues(keys: readonly string[]): string[] {
  return keys.map((_, index) => (index === 0 ? "key ->> 0" : `(key ->> ${index})::integer`));
}

function checksum(columns: readonly { id: number; name: string }[]): string {
  const cells = columns.map(({ id, name }) => `'${id}:' || ${quoteName(name)}::text`);
  return `hashtextextended(array_to_string(array[${cells.join(", ")}]::text[], ','), 0)`;
}
