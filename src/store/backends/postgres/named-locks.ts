import { setTimeout as sleep } from "node:timers/promises";
import { Mutex } from "../../../base/index.js";
import { digest } from "../digest.js";
import { type Connection, type Database, liftTimeouts, type Query } from "./database.js";
import type { SharedPool } from "./shared-pool.js";
import { DEFAULT_SCHEMA } from "./store-schema.js";

const MAX_POLL_MS = 100;
const KEY = "('x' || left($1, 16))::bit(64)::bigint";

// Without the keepalives, the server takes hours to notice a machine that has vanished, and to free its locks.
const SETTINGS = `set local idle_in_transaction_session_timeout = 0; set local tcp_keepalives_idle = 15;
  set local tcp_keepalives_interval = 5; set local tcp_keepalives_count = 3; ${liftTimeouts(["transaction_timeout"])}`;

/** A connection that is shared for as long as anyone holds or awaits a lock through it. */
interface LockConnection {
  readonly connecting: Promise<Connection>;
  readonly statements: Mutex;
  /** Advisory locks are reentrant, so the server would grant these to a second caller too. */
  readonly held: Set<string>;
  connection?: Connection;
  users: number;
  /** It may hold a lock that nobody will release. */
  isSpoilt: boolean;
}

const connections = new WeakMap<SharedPool, LockConnection>();

interface HeldLock {
  /** Runs on the connection that holds the lock: once the lock is lost, so is the means to write under it. */
  readonly query: Query;
  readonly release: () => Promise<void>;
}

/**
 * Advisory locks, which the server frees when their holder's connection ends. All of a pool share one connection, so that any
 * number can be held. That connection is always inside a transaction, and commits each statement with `and chain`,
 * so that a pooler in transaction mode, such as PgBouncer, never hands its locks to another client.
 */
export class NamedLocks {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Waits for the lock, and holds it while `work` runs. */
  async hold<T>(name: string, signal: AbortSignal, work: (query: Query) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      signal.throwIfAborted();
      const lock = await this.tryLock(name);
      if (lock !== undefined) return work(lock.query).finally(lock.release);
      await sleep(Math.min(2 ** attempt, MAX_POLL_MS));
    }
  }

  async tryLock(name: string): Promise<HeldLock | undefined> {
    const { pool, schema } = this.#database;
    const shared = this.#join(pool);
    const query = this.#database.through({
      query: (sql, values) => shared.statements.run(() => runChained(shared, sql, values)),
    });
    // The default schema keeps the keys that earlier releases take.
    const key = digest(schema === DEFAULT_SCHEMA ? name : JSON.stringify([schema, name]));
    const isOurs = !shared.held.has(key);
    let isGranted = false;
    const release = async (): Promise<void> => {
      if (isGranted)
        await query(`select pg_advisory_unlock(${KEY})`, [key]).catch(() => (shared.isSpoilt = true));
      if (isOurs) shared.held.delete(key);
      await this.#leave(pool, shared);
    };
    shared.held.add(key);
    try {
      isGranted = isOurs && (await query(`select where pg_try_advisory_lock(${KEY})`, [key])).length > 0;
    } finally {
      if (!isGranted) await release();
    }
    return isGranted ? { query, release } : undefined;
  }

  #join(pool: SharedPool): LockConnection {
    let shared = connections.get(pool);
    if (shared === undefined || shared.isSpoilt || shared.connection?.isLost())
      shared = {
        connecting: this.#connect(),
        statements: new Mutex(),
        held: new Set(),
        users: 0,
        isSpoilt: false,
      };
    connections.set(pool, shared);
    shared.users++;
    return shared;
  }

  async #leave(pool: SharedPool, shared: LockConnection): Promise<void> {
    if (--shared.users > 0) return;
    if (connections.get(pool) === shared) connections.delete(pool);
    // A spoilt connection is closed inside its transaction, which makes a pooler close the server's end too.
    if (!shared.isSpoilt) await shared.connection?.query("commit").catch(() => (shared.isSpoilt = true));
    shared.connection?.release(shared.isSpoilt);
  }

  async #connect(): Promise<Connection> {
    const connection = await this.#database.connect();
    try {
      await connection.query(`begin isolation level read committed; ${SETTINGS}`);
      return connection;
    } catch (error) {
      connection.release(true);
      throw error;
    }
  }
}

async function runChained<Row extends object>(
  shared: LockConnection,
  sql: string,
  values?: readonly unknown[],
): Promise<Row[]> {
  const { query } = (shared.connection = await shared.connecting);
  try {
    const rows = await query<Row>(sql, values);
    await query(`commit and chain; ${SETTINGS}`);
    return rows;
  } catch (error) {
    await query(`rollback and chain; ${SETTINGS}`).catch(() => (shared.isSpoilt = true));
    throw error;
  }
}
