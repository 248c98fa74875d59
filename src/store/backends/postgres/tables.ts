import { GedankenError } from "../../../base/index.js";
import { digest } from "../digest.js";
import type { Database, Query } from "./database.js";
import { MIGRATIONS } from "./migrations.js";
import { DEFAULT_SCHEMA, identifier } from "./store-schema.js";

/** "gedanken" in ASCII, as a 64-bit number. Earlier releases take this lock too. */
const DEFAULT_LOCK_KEY = "676564616e6b656e";
const FORMAT = "select coalesce(max(version), 0) as version from gedanken.migrations";

/** Keeps gedanken's tables in a schema at the format that this code reads. */
export class Tables {
  readonly #database: Database;
  readonly #writeLock: string;
  #areCurrent = false;

  constructor(database: Database) {
    const key = database.schema === DEFAULT_SCHEMA ? DEFAULT_LOCK_KEY : digest(database.schema).slice(0, 16);
    this.#database = database;
    this.#writeLock = `select pg_advisory_xact_lock(x'${key}'::bigint)`;
  }

  /** The tables' format version, or 0 for a database that was never written to. */
  readonly format = async (): Promise<number> => {
    const format = this.#areCurrent ? MIGRATIONS.length : await this.#formatOf(this.#database.query);
    this.#areCurrent = format === MIGRATIONS.length;
    return format;
  };

  /** Changes nothing: a database without tables reads as empty, and older tables are read as they are. */
  readonly read: Query = async (sql, values) =>
    (await this.format()) === 0 ? [] : this.#database.query(sql, values);

  /** Runs `work` in a transaction, while no other writer and no migration runs. */
  async write<T>(work: (query: Query) => Promise<T>): Promise<T> {
    await this.prepare();
    return this.#database.transaction(async (query) => {
      // A newer gedanken may have migrated the tables since this process started.
      this.#readable(await query(`${this.#writeLock}; ${FORMAT}`));
      return work(query);
    });
  }

  /** Makes or migrates the tables. Where they are current, it needs no right to create anything. */
  async prepare(): Promise<void> {
    if (this.#areCurrent) return;
    await this.#database.transaction(async (query) => {
      await query(this.#writeLock);
      const format = await this.#formatOf(query);
      if (format === 0) await createMigrationsTable(query, this.#database.schema);
      for (const [index, migration] of MIGRATIONS.entries()) {
        if (index < format) continue;
        await migration(query, this.#database.location);
        await query("insert into gedanken.migrations (version) values ($1)", [index + 1]);
      }
    });
    this.#areCurrent = true;
  }

  async #formatOf(query: Query): Promise<number> {
    const tables = await query("select from pg_tables where schemaname = $1 and tablename = 'migrations'", [
      this.#database.schema,
    ]);
    return tables.length === 0 ? 0 : this.#readable(await query(FORMAT));
  }

  /** The format version in the last of `rows`. */
  #readable(rows: readonly { version: number }[]): number {
    const format = rows.at(-1)?.version ?? 0;
    if (format <= MIGRATIONS.length) return format;
    throw new GedankenError(
      "newer_format",
      `The tables in ${this.#database.location} have format version ${format}, which is newer than this gedanken reads (${MIGRATIONS.length}). Upgrade gedanken.`,
    );
  }
}

async function createMigrationsTable(query: Query, schema: string): Promise<void> {
  // `if not exists` would ask for the right to create a schema even where an administrator has made it.
  const schemas = await query("select from pg_namespace where nspname = $1", [schema]);
  if (schemas.length === 0) await query(`create schema ${identifier(schema)}`);
  await query(
    "create table gedanken.migrations (version integer primary key, applied_at timestamptz not null default now())",
  );
}
