import type { PoolClient, QueryResult } from "pg";
import { Mutex } from "../../../base/index.js";
import { databaseError } from "./database-error.js";
import { safeLocation } from "./safe-location.js";
import { SharedPool } from "./shared-pool.js";
import { DEFAULT_SCHEMA, inSchema, SCHEMA_PARAMETER, splitSchema } from "./store-schema.js";

// A machine that freezes or loses its network inside a transaction would otherwise keep its locks for hours.
const BEGIN = "begin isolation level read committed; set local idle_in_transaction_session_timeout = '60s'";

const TIMEOUTS = ["statement_timeout", "lock_timeout", "transaction_timeout"];

/** Runs SQL and gives its rows. Without `values` it may be several statements, whose rows are joined. */
export type Query = <Row extends object>(sql: string, values?: readonly unknown[]) => Promise<Row[]>;

/** Decides whether a query or a whole transaction that failed is made again. */
export type Retry = <T>(attempt: () => Promise<T>) => Promise<T>;

export interface Connection {
  /** Queries that are made together run in turn. They go to the server as they are: see `Database.through`. */
  readonly query: Query;
  isLost(): boolean;
  /** Back to the pool or, with `discard`, closed, which frees all that it holds on the server. */
  release(discard?: boolean): void;
}

/** One store's way into a database. It connects when first needed. Every failure is a GedankenError. */
export class Database {
  readonly location: string;
  readonly schema: string;
  readonly #url: string;
  readonly #retry: Retry;
  #pool: SharedPool | undefined;

  constructor(given: string, retry: Retry = (attempt) => attempt(), schemaOption?: string) {
    const { url, schema } = splitSchema(given, schemaOption);
    const parameter = schema === DEFAULT_SCHEMA ? "" : `?${SCHEMA_PARAMETER}=${encodeURIComponent(schema)}`;
    this.location = safeLocation(given) + parameter;
    this.schema = schema;
    this.#url = url;
    this.#retry = retry;
  }

  get pool(): SharedPool {
    return (this.#pool ??= SharedPool.join(this.#url));
  }

  readonly query: Query = (sql, values) =>
    this.#retry(() => {
      const connect = this.#connector();
      return this.pool.forQuery(async () => this.#queryOnce(await connect(), sql, values));
    });

  /** The first query of `work` may wait for a lock for any time. The server's time-outs apply from the second. */
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    return this.#retry(() => {
      const connect = this.#connector();
      return this.pool.forTransaction(this.schema, async () => this.#transactOnce(await connect(), work));
    });
  }

  /** A connection apart from those of queries and transactions. */
  connect(): Promise<Connection> {
    return this.#connector()();
  }

  /** Runs this store's SQL on a connection, which other stores may share. */
  through({ query }: Pick<Connection, "query">): Query {
    return (sql, values) => this.#explained(() => query(inSchema(sql, this.schema), values));
  }

  /** A later query connects again. */
  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await pool?.leave();
  }

  #connector(): () => Promise<Connection> {
    const [pool, since] = [this.pool, performance.now()];
    return async () => {
      const client = await this.#explained(() => pool.connect(since));
      const queries = new Mutex();
      return {
        query: (sql, values) => queries.run(() => rowsOf(client, sql, values)),
        isLost: () => pool.lostClients.has(client),
        release: (discard) => client.release(discard),
      };
    };
  }

  async #queryOnce<Row extends object>(
    connection: Connection,
    sql: string,
    values?: readonly unknown[],
  ): Promise<Row[]> {
    try {
      const rows = await this.through(connection)<Row>(sql, values);
      connection.release();
      return rows;
    } catch (error) {
      connection.release(true);
      throw error;
    }
  }

  async #transactOnce<T>(connection: Connection, work: (query: Query) => Promise<T>): Promise<T> {
    const query = this.through(connection);
    let isBroken = false;
    try {
      const lifted = await query<{ name: string; value: string }>(`${BEGIN}; ${liftTimeouts(TIMEOUTS)}`);
      const result = await work(async <Row extends object>(sql: string, values?: readonly unknown[]) => {
        const rows = await query<Row>(sql, values);
        for (const { name, value } of lifted.splice(0))
          await query("select set_config($1, $2, true)", [name, value]);
        return rows;
      });
      await query("commit");
      return result;
    } catch (error) {
      await query("rollback").catch(() => (isBroken = true));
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

async function rowsOf<Row extends object>(
  client: PoolClient,
  sql: string,
  values: readonly unknown[] = [],
): Promise<Row[]> {
  const results: QueryResult<Row> | QueryResult<Row>[] = await client.query<Row>(sql, [...values]);
  return [results].flat().flatMap(({ rows }) => rows);
}
