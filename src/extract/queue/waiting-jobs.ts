import { memoized } from "../../base/index.js";
import type { Document } from "../../documents/index.js";
import { digest, format1Position, type Query } from "../../store/backends/index.js";
import { QUEUE, SCHEMA } from "./open-boss.js";

// pg-boss has no call that finds jobs without reading them all. This is the condition of its index on their keys.
export const OPEN_JOBS = `${SCHEMA}.job where name = '${QUEUE}' and policy = 'exclusive' and state <= 'active'`;

/**
 * Drops the jobs that a run finds to be out of date, whether it queues its own work or does it. A worker would otherwise
 * store a file's older content over the newer. Plain SQL does it, so pg-boss need not be installed.
 */
export class WaitingJobs {
  readonly #query: Query;
  /** By each file with rows that the run has read, the hashes of the jobs that it has queued for them. */
  readonly #tables = new Map<string, string[]>();

  /** Those of them in which the run has found rows that need work. */
  readonly #changed = new Set<string>();

  constructor(query: Query) {
    this.#query = query;
  }

  /** Undefined if the store has no queue that this role may change, or no job waits. */
  static async ifAny(query: Query): Promise<WaitingJobs | undefined> {
    const queues = await query(
      `select from pg_class join pg_namespace n on n.oid = relnamespace
      where nspname = '${SCHEMA}' and relname = 'job'
        and has_schema_privilege(n.oid, 'usage') and has_table_privilege(pg_class.oid, 'delete')`,
    );
    const isWaiting = queues.length > 0 && (await query(`select from ${OPEN_JOBS} limit 1`)).length > 0;
    return isWaiting ? new WaitingJobs(query) : undefined;
  }

  /** These are their sources' present contents. Drops each source's job if it is for another. */
  async keepOnly(documents: readonly Omit<Document, "format" | "text">[]): Promise<void> {
    await this.#query(
      `delete from ${OPEN_JOBS} and coalesce(singleton_key, '') = any($1) and (singleton_key || (data ->> 'hash')) <> all($2)`,
      [documents.map(jobKey), documents.map((document) => jobKey(document) + document.hash)],
    );
    for (const { file, row } of documents) if (row !== undefined) this.noteTable(file);
  }

  /** The file's rows are planned anew, so of its jobs for many rows only those that this run queues are to stay. */
  noteTable(file: string): string[] {
    return memoized(this.#tables, file, () => []);
  }

  /** Jobs that redo or refresh the file's rows are out of date too. */
  noteChanged(file: string): void {
    this.#changed.add(file);
    this.noteTable(file);
  }

  /** Call it before the job is queued, so that an older one cannot overwrite what that one stores. */
  async keepTableJob(file: string, hash: string): Promise<void> {
    if (this.noteTable(file).push(hash) === 1) await this.#dropTableJobs(file);
  }

  /** Call it last. `vacated` are the files whose records have moved to another name, or were pruned. */
  async finish(vacated: Iterable<string>): Promise<void> {
    for (const file of vacated) {
      await this.keepOnly([{ source: file, file, hash: "", reader: 0 }]);
      this.noteChanged(file);
    }
    for (const file of this.#tables.keys()) await this.#dropTableJobs(file);
  }

  async #dropTableJobs(file: string): Promise<void> {
    await this.#query(
      `delete from ${OPEN_JOBS} and starts_with(singleton_key, $1) and (data ->> 'hash') <> all($2)
      and ($3 or not data ? 'isRepeat')`,
      [tableKey(file), this.noteTable(file), this.#changed.has(file)],
    );
  }
}

/** A file named `ticket#1` and the first row of `ticket` have one source, and must not share a job. */
export function jobKey({ source, row }: Pick<Document, "source" | "row">): string {
  return digest(row === undefined && format1Position(source).row !== undefined ? `${source}#` : source);
}

export function tableKey(file: string): string {
  return `table ${digest(file)} `;
}
