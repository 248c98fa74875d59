import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, exactNumber, GedankenError, type JsonObject } from "../../base/index.js";
import {
  type Document,
  type DocumentFailure,
  loadYamlParser,
  type Origin,
  type Row,
} from "../../documents/index.js";
import { PostgresBackend, type Query } from "../../store/backends/index.js";
import { coreOf, type RunProgress, type Store, storeOver, whileRunning } from "../../store/index.js";
import type { DocumentOutcome, DocumentWork } from "../document-work.js";
import { Halted } from "../scheduling/budget.js";
import type { Pool } from "../scheduling/pool.js";
import { FailureLog } from "../sync/failure-log.js";
import { planAtOnce, planDocument } from "../sync/plan-document.js";
import { knownIn } from "../sync/edited-rows.js";
import { tableOfRows } from "../tables/table.js";
import { workOnTable } from "../tables/work-on-table.js";
import { documentWorker } from "../work-on-document.js";
import { type DocumentQueue, type Job, type QueuedTable, withoutValue } from "./document-queue.js";

const POLL_MS = 500;
const HEARTBEAT_MS = 2000;
/** A document that brings down its worker must not bring down every worker in turn for ever. */
const MAX_WORKERS_LOST = 5;

export interface Tally {
  readonly recorded: number;
  /** Jobs whose document was recorded already, or had changed, and the `irrelevant` ones. */
  readonly skipped: number;
  /** If any: how many documents had nothing to record. */
  readonly irrelevant?: number;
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
  #irrelevant = 0;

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
      await whileRunning(
        coreOf(this.#store),
        () => this.#progress(),
        async () => {
          await this.#takeJobs().catch((error: unknown) => pool.fail(error));
          await pool.finish();
        },
      );
    } finally {
      ended.abort();
      await beating;
      // If this fails, they come back when their heartbeat is missed.
      await this.#queue.giveBack([...this.#held.values()]).catch(() => {});
    }
    const irrelevant = this.#irrelevant;
    return { ...this.#counts, ...(irrelevant > 0 && { irrelevant }), failed: this.#failures.failures };
  }

  #progress(): RunProgress {
    const failed = this.#failures.failures.length;
    return { done: this.#counts.recorded + this.#counts.skipped + failed, failed };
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
    const planning = { ...(await knownIn(core)), refresh, redo };
    const wanted = [];
    for (const each of job.table?.rows ?? [document])
      if ((planAtOnce(each, planning) ?? (await planDocument(each, planning))).kind === "skip")
        this.#counts.skipped++;
      else wanted.push(each);
    if (wanted.length > 0 && job.retryCount >= MAX_WORKERS_LOST) {
      await this.#fail(
        document,
        `${job.retryCount} workers died or fell silent while they had it. See why in their logs, and queue it again.`,
      );
    } else if (wanted.length > 0) {
      // Code reads a row only through a mapping.
      const isRow = document.format === "csv" && this.#settings.models.code === "all";
      const columns = isRow ? Object.keys(JSON.parse(document.text) as object) : undefined;
      if (job.table ?? isRow)
        await this.#mapRows(job, { columns, others: [], ...job.table, rows: wanted }, signal);
      else
        await this.#count(
          document,
          await this.#workOn(document, { background, goal, type, refresh, redo, signal }),
        );
    }
    // It is gone already if a record was stored.
    await this.#queue.finish(job);
  }

  /** The rows that the mapping leaves become jobs of their own. */
  async #mapRows(
    { goal, type, refresh, redo }: Job,
    { columns, rows, others, ...options }: QueuedTable,
    signal: AbortSignal,
  ): Promise<void> {
    const { models, verifiers, concurrency, pool, onEvent } = this.#settings;
    const asRows = (documents: readonly Document[]): Row[] =>
      documents.map((each) => ({
        ...each,
        columns,
        value: (each.format === "yaml" ? parse(each.text) : JSON.parse(each.text)) as JsonObject,
      }));
    const parse = (text: string): unknown => parseYaml(text, exactNumber);
    const parseYaml = await loadYamlParser();
    const task = { goal, type, refresh, redo };
    const work = {
      ...task,
      ...options,
      store: this.#store,
      models,
      verifiers,
      concurrency,
      signal,
      isOpen: () => pool.isOpen,
    };
    for await (const event of workOnTable(await tableOfRows(asRows(rows), asRows(others)), work)) {
      if (event.kind === "answered") await this.#count(event.row, event.outcome);
      else if (event.kind === "failed")
        await Promise.all(event.failures.map((failure) => this.#fail(failure, failure.reason)));
      else if (event.kind === "skipped") {
        this.#counts.skipped += event.rows;
        this.#irrelevant += event.rows;
      } else if (event.kind === "left")
        for (const row of event.rows)
          await this.#queue.add({ ...task, document: withoutValue(row), background: event.background });
      else if (event.kind === "stored") {
        this.#counts.skipped += event.erased;
        if (event.rows > 0) onEvent({ kind: "recorded", total: (this.#counts.recorded += event.rows) });
      }
    }
    // The job goes back, for the rows that were not reached.
    if (!pool.isOpen) throw new Halted(pool.stopped ?? "aborted");
  }

  async #count(document: Document, outcome: DocumentOutcome): Promise<void> {
    if (outcome.kind === "failed") return this.#fail(document, outcome.reason, outcome.code);
    this.#failures.noteSuccess();
    if (outcome.skipped !== undefined) this.#irrelevant++;
    if (outcome.skipped !== undefined || outcome.erased === outcome.answers.length) this.#counts.skipped++;
    else this.#settings.onEvent({ kind: "recorded", total: ++this.#counts.recorded });
  }

  /** A job for many rows takes several transactions, and stands until the last. */
  async #finishWithRecord(query: Query): Promise<void> {
    const job = this.#current.getStore();
    if (job !== undefined && this.#finished.has(job)) return;
    if (
      job === undefined ||
      !(await (job.table ? this.#queue.holds(job, query) : this.#queue.finish(job, query)))
    )
      throw new GedankenError(
        "job_gone",
        "Another worker finished the document first, or it has changed since.",
      );
    if (!job.table) this.#finished.add(job);
  }

  #fail({ source, file, row }: Origin, reason: string, code?: string): Promise<void> {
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
