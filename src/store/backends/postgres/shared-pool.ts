import type { Pool, PoolClient } from "pg";
import { KeyedMutex, memoized, missingPeer, Semaphore } from "../../../base/index.js";

const CONNECT_TIMEOUT_MS = 10_000;
/** The named locks have one more. */
const CONNECTIONS = 9;
/** A transaction may wait for a plain query, so transactions must never have every connection. */
const TRANSACTIONS = 6;

const pools = new Map<string, SharedPool>();

/** The connections of all the stores and sessions that this process has open at one URL. */
export class SharedPool {
  readonly lostClients = new WeakSet<PoolClient>();
  readonly #url: string;
  // Callers queue here and not in `pg`, which would count the wait against the time-out for connecting.
  readonly #connections = new Semaphore(CONNECTIONS);
  readonly #transactions = new Semaphore(TRANSACTIONS);
  readonly #writers = new KeyedMutex();
  #pool: Promise<Pool> | undefined;
  #users = 0;
  #lastTimeout: { readonly error: unknown; readonly time: number } | undefined;

  static join(url: string): SharedPool {
    const pool = memoized(pools, url, () => new SharedPool(url));
    pool.#users++;
    return pool;
  }

  private constructor(url: string) {
    this.#url = url;
  }

  async leave(): Promise<void> {
    if (--this.#users > 0) return;
    pools.delete(this.#url);
    await (await this.#pool?.catch(() => undefined))?.end();
  }

  /** Runs `work` when it may take one connection. */
  forQuery<T>(work: () => Promise<T>): Promise<T> {
    return this.#connections.run(work);
  }

  /** The writers of one schema wait here: at the server, each would hold a connection that another schema could use. */
  forTransaction<T>(schema: string, work: () => Promise<T>): Promise<T> {
    return this.#writers.run(schema, () => this.#transactions.run(() => this.forQuery(work)));
  }

  /** A caller that has queued `since` before a time-out fails with it, or a silent server would cost each its own. */
  async connect(since: number): Promise<PoolClient> {
    const pool = await (this.#pool ??= this.#open());
    if (this.#lastTimeout !== undefined && this.#lastTimeout.time > since) throw this.#lastTimeout.error;
    const start = performance.now();
    return pool.connect().catch((error: unknown) => {
      const time = performance.now();
      if (time - start > CONNECT_TIMEOUT_MS / 2) this.#lastTimeout = { error, time };
      throw error;
    });
  }

  async #open(): Promise<Pool> {
    const { default: pg } = await importPg();
    const pool = new pg.Pool({
      connectionString: this.#url,
      fallback_application_name: "gedanken",
      max: Infinity,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
      allowExitOnIdle: true,
    });
    // A dropped connection fails its query, if it has one. It also emits an event which, unheard, ends the process.
    return pool
      .on("error", () => {})
      .on("connect", (client) => client.on("error", () => this.lostClients.add(client)));
  }
}

async function importPg(): Promise<typeof import("pg")> {
  try {
    return await import("pg");
  } catch (error) {
    throw missingPeer(error, "Postgres", "pg@8");
  }
}
