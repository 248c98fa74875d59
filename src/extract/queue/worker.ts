import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, GedankenError } from "../../base/index.js";
import type { DocumentFailure } from "../../documents/index.js";
import { PostgresBackend, type Query } from "../../store/backends/index.js";
import { coreOf, type Store, storeOver } from "../../store/index.js";
import type { DocumentWork } from "../document-work.js";
import type { Pool } from "../scheduling/pool.js";
import { FailureLog } from "../sync/failure-log.js";
import { planDocument } from "../sync/plan-document.js";
import { knownIn } from "../sync/store-sync.js";
import { documentWorker } from "../work-on-document.js";
import type { DocumentQueue, Job } from "./document-queue.js";

const POLL_MS = 500;
const HEARTBEAT_MS = 2000;
/** A document that brings down its worker must not bring down every worker in turn for ever. */
const MAX_WORKERS_LOST = 5;

export interface Tally {
  readonly recorded: number;
  /** Jobs whose document was recorded already, or had changed. */
  readonly skipped: number;
  readonly failed: readonly DocumentFailure[];
}

export type WorkEvent =
  | { readonly kind: "started"; readonly location: string }
  | { readonly kind: "recorded"; readonly total: number }
  | ({ readonly kind: "failure" } & DocumentFailure);

interface Settings extends Pick<DocumentWork, "models" | "verifiers"> {
  readonly pool: Pool;
  readonly concurrency: number;
  readonly untilEmpty?: boolean;
  readonly onEvent: (event: WorkEvent) => void;
}

/** Takes jobs as it has room for them, and deletes each in the transaction that stores its record. */
export class Worker {
  readonly #queue: DocumentQueue;
  readonly #settings: Settings;
  readonly #store: Store;
  readonly #failures: FailureLog;
  readonly #workOn: ReturnType<typeof documentWorker>;
  readonly #held = new Map<string, Job>();
  readonly #current = new AsyncLocalStorage<Job>();
  readonly #finished = new WeakSet<Job>();
  readonly #counts = { recorded: 0, skipped: 0 };

  constructor(queue: DocumentQueue, settings: Settings) {
    this.#queue = queue;
    this.#settings = settings;
    this.#store = storeOver(new PostgresBackend(queue.database, (query) => this.#finishWithRecord(query)));
    this.#failures = new FailureLog(coreOf(this.#store));
    // A job that waits keeps its slot, or this worker would take in jobs that others could work on.
    this.#workOn = documentWorker({
      store: this.#store,
      models: settings.models,
      verifiers: settings.verifiers,
    });
  }

  async run(): Promise<Tally> {
    const { pool, onEvent } = this.#settings;
    await this.#failures.open();
    onEvent({ kind: "started", location: this.#queue.database.location });
    const ended = new AbortController();
    const beating = this.#beat(ended.signal);
    try {
      await this.#takeJobs().catch((error: unknown) => pool.fail(error));
      await pool.finish();
    } finally {
      ended.abort();
      await beating;
      // If this fails, they come back when their heartbeat is missed.
      await this.#queue.giveBack([...this.#held.values()]).catch(() => {});
    }
    return { ...this.#counts, failed: this.#failures.failures };
  }

  async #takeJobs(): Promise<void> {
    const { pool, concurrency, untilEmpty } = this.#settings;
    for (;;) {
      // Waits for room first, so that no job lies here while another worker is idle.
      await pool.start(async () => {}, { isFree: false });
      if (!pool.isOpen) return;
      const taken = await this.#queue.take(Math.max(1, concurrency - this.#held.size));
      // After an outage, a job that is still running here may have been taken back, and now be ours again.
      const jobs = taken.filter(({ id }) => !this.#held.has(id));
      for (const job of jobs) this.#held.set(job.id, job);
      for (const job of jobs) await pool.start((signal) => this.#work(job, signal), { isFree: false });
      if (taken.length > 0) continue;
      if (untilEmpty && (await this.#queue.isEmpty())) return;
      await sleep(POLL_MS);
    }
  }

  async #work(job: Job, signal: AbortSignal): Promise<void> {
    try {
      await this.#current.run(job, () => this.#extract(job, signal));
    } catch (error) {
      if (codeOf(error) !== "job_gone") throw error;
      this.#counts.skipped++;
    }
    this.#held.delete(job.id);
  }

  async #extract(job: Job, signal: AbortSignal): Promise<void> {
    const { document, background, goal, type, refresh, redo } = job;
    const core = coreOf(this.#store);
    if ((await planDocument(document, { ...(await knownIn(core)), refresh, redo })).kind === "skip") {
      this.#counts.skipped++;
    } else if (job.retryCount >= MAX_WORKERS_LOST) {
      await this.#fail(
        job,
        `${job.retryCount} workers died or fell silent while they had it. See why in their logs, and queue it again.`,
      );
    } else {
      const outcome = await this.#workOn(document, { background, goal, type, refresh, redo, signal });
      if (outcome.kind === "failed") await this.#fail(job, outcome.reason, outcome.code);
      else {
        this.#failures.noteSuccess();
        if (outcome.skipped !== undefined || outcome.erased === outcome.answers.length)
          this.#counts.skipped++;
        else this.#settings.onEvent({ kind: "recorded", total: ++this.#counts.recorded });
      }
    }
    // It is gone already if a record was stored.
    await this.#queue.finish(job);
  }

  async #finishWithRecord(query: Query): Promise<void> {
    const job = this.#current.getStore();
    if (job !== undefined && this.#finished.has(job)) return;
    if (job === undefined || !(await this.#queue.finish(job, query)))
      throw new GedankenError(
        "job_gone",
        "Another worker finished the document first, or it has changed since.",
      );
    this.#finished.add(job);
  }

  #fail({ document: { source, file, row } }: Job, reason: string, code?: string): Promise<void> {
    this.#settings.onEvent({ kind: "failure", source, reason });
    return this.#failures.add({ source, file, row, reason }, code);
  }

  async #beat(signal: AbortSignal): Promise<void> {
    while (await sleep(HEARTBEAT_MS, true, { signal }).catch(() => false))
      await this.#queue
        .touch([...this.#held.keys()])
        .catch((error: unknown) => this.#settings.pool.fail(error));
  }
}
