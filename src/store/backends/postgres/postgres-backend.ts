import { toLogEntry } from "../../versions/log-entry.js";
import { Mutex } from "../../../base/index.js";
import { type LogEntry } from "../../versions/manifest.js";
import type { Backend, Writer } from "../backend.js";
import type { Database, Query } from "./database.js";
import { NamedLocks } from "./named-locks.js";
import { PostgresReader } from "./postgres-reader.js";
import { PostgresWriter } from "./postgres-writer.js";
import { Tables } from "./tables.js";

const IS_FRESH = "noted_at > now() - $1 * interval '1 millisecond'";

/** Runs last in each transaction that stores an outcome. If it throws, nothing is stored. */
type WithOutcome = (query: Query) => Promise<void>;

/** `pg` is loaded, and the server reached, by the first read or write. */
export class PostgresBackend extends PostgresReader implements Backend {
  readonly location: string;
  readonly folder = undefined;
  readonly database: Database;
  readonly #tables: Tables;
  readonly #locks: NamedLocks;
  readonly #withOutcome: WithOutcome | undefined;
  readonly #writes = new Mutex();

  constructor(database: Database, withOutcome?: WithOutcome) {
    const tables = new Tables(database);
    super(tables.read, { location: database.location }, tables.format);
    this.location = database.location;
    this.database = database;
    this.#tables = tables;
    this.#locks = new NamedLocks(database);
    this.#withOutcome = withOutcome;
  }

  async readLog(): Promise<LogEntry[]> {
    const rows = await this.query<{ entry: unknown }>("select entry from gedanken.log order by id");
    return rows.flatMap(({ entry }) => toLogEntry(entry) ?? []);
  }

  async exists(): Promise<boolean> {
    return (await this.#tables.format()) > 0;
  }

  async tryLock(name: string): Promise<(() => Promise<void>) | undefined> {
    return (await this.#locks.tryLock(name))?.release;
  }

  async noteRun(id: string, note: string | undefined, maxAgeMs: number): Promise<void> {
    await (note === undefined
      ? this.query(`delete from gedanken.runs where id = $2 or not (${IS_FRESH})`, [maxAgeMs, id])
      : this.query(
          "insert into gedanken.runs values ($1, $2, now()) on conflict (id) do update set note = $2, noted_at = now()",
          [id, note],
        ));
  }

  async readRuns(maxAgeMs: number): Promise<string[]> {
    const sql = `select note from gedanken.runs where ${IS_FRESH} order by id`;
    return (await this.query<{ note: string }>(sql, [maxAgeMs])).map(({ note }) => note);
  }

  write<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    return this.#writes.run(() =>
      this.#tables.write(async (query) => {
        const writer = new PostgresWriter(query, this.shared, this.#tables.format);
        const outcome = await work(writer);
        if (writer.hasOutcome) await this.#withOutcome?.(query);
        return outcome;
      }),
    );
  }

  async close(): Promise<void> {
    await this.#writes.drained();
    await this.database.close();
  }
}
