import { toLogEntry } from "../../versions/log-entry.js";
import { Mutex } from "../../../base/index.js";
import { type LogEntry } from "../../versions/manifest.js";
import type { Backend, Writer } from "../backend.js";
import type { Database, Query } from "./database.js";
import { NamedLocks } from "./named-locks.js";
import { PostgresReader } from "./postgres-reader.js";
import { PostgresWriter } from "./postgres-writer.js";
import { Tables } from "./tables.js";

/** Runs last in each transaction that stores an outcome. If it throws, nothing is stored. */
type WithOutcome = (query: Query) => Promise<void>;

/** `pg` is loaded, and the server reached, by the first read or write. */
export class PostgresBackend extends PostgresReader implements Backend {
  readonly location: string;
  readonly folder = undefined;
  readonly #database: Database;
  readonly #tables: Tables;
  readonly #locks: NamedLocks;
  readonly #withOutcome: WithOutcome | undefined;
  readonly #writes = new Mutex();

  constructor(database: Database, withOutcome?: WithOutcome) {
    const tables = new Tables(database);
    super(tables.read, { location: database.location }, tables.format);
    this.location = database.location;
    this.#database = database;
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
    await this.#database.close();
  }
}
