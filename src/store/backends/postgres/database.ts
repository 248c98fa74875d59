import type { Pool, PoolClient, QueryResult } from "pg";
import { Mutex, missingPeer } from "../../../base/index.js";
import { databaseError } from "./database-error.js";
import { safeLocation } from "./safe-location.js";

const CONNECT_TIMEOUT_MS = 10_000;

// A machine that freezes or loses its network inside a transaction would otherwise keep its locks for hours.
const BEGIN = "begin isolation level read committed; set local idle_in_transaction_session_timeout = '60s'";

const TIMEOUTS = ["statement_timeout", "lock_timeout", "transaction_timeout"];

const lostClients = new WeakSet<PoolClient>();

/** Runs SQL and gives its rows. Without `values` it may be several statements, whose rows are joined. */
export type Query = <Row extends object>(sql: string, values?: readonly unknown[]) => Promise<Row[]>;

/** Decides whether a query or a whole transaction that failed is made again. */
export type Retry = <T>(attempt: () => Promise<T>) => Promise<T>;

export interface Connection {
  /** Queries that are made together run in turn. */
  readonly query: Query;
  isLost(): boolean;
  /** Back to the pool or, with `discard`, closed, which frees all that it holds on the server. */
  release(discard?: boolean): void;
}

/** Connections to one database, made when they are first needed. Every failure is a GedankenError. */
export class Database {
  readonly location: string;
  readonly #url: string;
  readonly #retry: Retry;
  #pool: Promise<Pool> | undefined;

  constructor(url: string, retry: Retry = (attempt) => attempt()) {
    this.#retry = retry;
    this.location = safeLocation(url);
    this.#url = url;
  }

  readonly query: Query = (sql, values) => this.#retry(() => this.#queryOnce(sql, values));

  /** The first query of `work` may wait for a lock for any time. The server's time-outs apply from the second. */
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    return this.#retry(() => this.#transactOnce(work));
  }

  async connect(): Promise<Connection> {
    const pool = await (this.#pool ??= openPool(this.#url));
    const client = await this.#explained(() => pool.connect());
    const queries = new Mutex();
    return {
      query: <Row extends object>(sql: string, values?: readonly unknown[]) =>
        queries.run(() => this.#explained(() => rowsOf<Row>(client, sql, values))),
      isLost: () => lostClients.has(client),
      release: (discard) => client.release(discard),
    };
  }

  /** A later query connects again. */
  async close(): Promise<void> {
    const opening = this.#pool;
    this.#pool = undefined;
    await (await opening?.catch(() => undefined))?.end();
  }

  async #queryOnce<Row extends object>(sql: string, values?: readonly unknown[]): Promise<Row[]> {
    const connection = await this.connect();
    try {
      const rows = await connection.query<Row>(sql, values);
      connection.release();
      return rows;
    } catch (error) {
      connection.release(true);
      throw error;
    }
  }

  async #transactOnce<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const connection = await this.connect();
    let isBroken = false;
    try {
      const lifted = await connection.query<{ name: string; value: string }>(
        `${BEGIN}; ${liftTimeouts(TIMEOUTS)}`,
      );
      const result = await work(async <Row extends object>(sql: string, values?: readonly unknown[]) => {
        const rows = await connection.query<Row>(sql, values);
        for (const { name, value } of lifted.splice(0))
          await connection.query("select set_config($1, $2, true)", [name, value]);
        return rows;
      });
      await connection.query("commit");
      return result;
    } catch (error) {
      await connection.query("rollback").catch(() => (isBroken = true));
      throw error;
    } finally {
      connection.release(isBroken);
    }
  }

  async #explained<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      throw databaseError(error, this.location);
    }
  }
}

/** SQL that turns these time-outs off until the transaction ends, and gives the `name` and `value` of each that was on. */
export function liftTimeouts(names: readonly string[]): string {
  // A server before version 17 has no transaction_timeout, and gives null for it.
  return `select name, value, set_config(name, '0', true)
    from unnest('{${names.join()}}'::text[]) name, current_setting(name, true) value where value <> '0'`;
}

async function openPool(url: string): Promise<Pool> {
  const { default: pg } = await importPg();
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: "gedanken",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    allowExitOnIdle: true,
  });
  // A dropped connection fails its query, if it has one. It also emits an event which, unheard, ends the process.
  return pool
    .on("error", () => {})
    .on("connect", (client) => client.on("error", () => lostClients.add(client)));
}

async function rowsOf<Row extends object>(
  client: PoolClient,
  sql: string,
  values: readonly unknown[] = [],
): Promise<Row[]> {
  const results: QueryResult<Row> | QueryResult<Row>[] = await client.query<Row>(sql, [...values]);
  return [results].flat().flatMap(({ rows }) => rows);
}

async function importPg(): Promise<typeof import("pg")> {
  try {
    return await import("pg");
  } catch (error) {
    throw missingPeer(error, "Postgres", "pg@8");
  }
}
