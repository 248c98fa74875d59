import type { Backend, Failure, Writer } from "../backend.js";
import type { LogEntry } from "../store.js";
import { Database } from "./database.js";
import { PostgresReader } from "./postgres-reader.js";
import { PostgresWriter } from "./postgres-writer.js";
import { Tables } from "./tables.js";

/** Returns at once: `pg` is loaded, and the server reached, by the first read or write. */
export function postgresBackend(url: string): Backend {
  return new PostgresBackend(new Database(url));
}

class PostgresBackend extends PostgresReader implements Backend {
  readonly location: string;
  readonly folder = undefined;
  readonly #database: Database;
  readonly #tables: Tables;
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(database: Database) {
    const tables = new Tables(database);
    super(tables.read, { location: database.location });
    this.location = database.location;
    this.#database = database;
    this.#tables = tables;
  }

  async readLog(): Promise<LogEntry[]> {
    const rows = await this.query<{ entry: LogEntry }>("select entry from gedanken.log order by id");
    return rows.map(({ entry }) => entry);
  }

  async readFailures(): Promise<Failure[]> {
    const rows = await this.query<{ failure: Failure }>("select failure from gedanken.failures order by id");
    return rows.map(({ failure }) => failure);
  }

  write<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    // Writers that waited at the server would each hold a connection, and leave none for reading.
    const result = this.#lastWrite.then(() =>
      this.#tables.write((query) => work(new PostgresWriter(query, this.shared))),
    );
    this.#lastWrite = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    await this.#lastWrite;
    await this.#database.close();
  }
}
