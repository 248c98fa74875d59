import type { PgBoss } from "pg-boss";
import { GedankenError } from "../../base/index.js";
import type { Document, Row } from "../../documents/index.js";
import type { Background } from "../../documents/profile/index.js";
import {
  Database,
  digest,
  format1Position,
  isPostgresUrl,
  type Query,
  type Retry,
} from "../../store/backends/index.js";
import type { TableWork } from "../tables/table-work.js";
import { asBossDb, openBoss, QUEUE } from "./open-boss.js";
import { jobKey, OPEN_JOBS, tableKey } from "./waiting-jobs.js";

/** It carries the document's text, so a worker needs none of the files. */
interface QueuedWork {
  readonly document: Document;
  /** Absent from a job that version 0.1 queued. */
  readonly background?: Background;
  readonly goal?: string;
  readonly type?: string;
  readonly refresh?: boolean;
  readonly redo?: boolean;
  /** The job is for many rows of a table, of which `document` is the first. */
  readonly table?: QueuedTable;
}

export interface QueuedTable extends Pick<TableWork, "dateOrder"> {
  readonly columns?: readonly string[];
  /** Their values are in their text. `others` need no work, and show how the rest of the table is written. */
  readonly rows: readonly Document[];
  readonly others: readonly Document[];
}

export interface Job extends QueuedWork {
  readonly id: string;
  /** How many times it was taken back from a worker that had fallen silent. */
  readonly retryCount: number;
}

/** `task` is JSON text, since `jsonb` cannot hold every string. */
interface JobData {
  readonly hash: string;
  readonly task: string;
  /** It is for rows that are recorded already. */
  readonly isRepeat?: true;
  /** Apart from `task`, since it differs from batch to batch and does not make a task another. */
  readonly background?: string;
}

export async function withQueue<T>(
  url: string,
  { supervise, retry }: { supervise: boolean; retry?: Retry },
  work: (queue: DocumentQueue) => Promise<T>,
): Promise<T> {
  if (!isPostgresUrl(url))
    throw new GedankenError(
      "invalid_option",
      "The queue is kept in Postgres. Give --store a postgres:// URL.",
    );
  const database = new Database(url, retry);
  let boss: PgBoss | undefined;
  try {
    boss = await openBoss(database, { supervise });
    return await work(new DocumentQueue(database, boss));
  } finally {
    await boss?.stop();
    await database.close();
  }
}

/** The documents that wait for a worker or are with one. A job is deleted when it is done. */
export class DocumentQueue {
  readonly database: Database;
  readonly #boss: PgBoss;

  constructor(database: Database, boss: PgBoss) {
    this.database = database;
    this.#boss = boss;
  }

  /** The same task is never queued twice. Another for the same source takes the place of the first. */
  async add(task: QueuedWork): Promise<void> {
    if ((await this.#send(task)) || task.table) return;
    await this.#withdrawUnless(task.document, dataOf(task));
    await this.#send(task);
  }

  /** Whether the job still stands. It then does until the transaction ends. */
  async holds({ id }: Job, query: Query): Promise<boolean> {
    return (await query(`select from ${OPEN_JOBS} and id = $1 for share`, [id])).length > 0;
  }

  async take(batchSize: number): Promise<Job[]> {
    const jobs = await this.#boss.fetch<JobData>(QUEUE, { batchSize });
    return jobs.map(({ id, retryCount, data }) => ({
      ...parseTask(data.task),
      background: data.background === undefined ? undefined : (JSON.parse(data.background) as Background),
      id,
      retryCount,
    }));
  }

  /** Says that their worker is alive. */
  async touch(ids: string[]): Promise<void> {
    if (ids.length > 0) await this.#boss.touch(QUEUE, ids);
  }

  /** As new jobs, since a retry would count against their documents. */
  giveBack(jobs: readonly Job[]): Promise<void> {
    return this.database.transaction(async (query) => {
      for (const job of jobs) if (await this.finish(job, query)) await this.#send(job, query);
    });
  }

  /** False if the job is gone. Whoever finishes it first wins, even a worker that was given up for dead. */
  async finish({ id }: Job, query: Query = this.database.query): Promise<boolean> {
    return (await this.#boss.deleteJob(QUEUE, id, { db: asBossDb(query) })).affected > 0;
  }

  async isEmpty(): Promise<boolean> {
    return (await this.database.query(`select from ${OPEN_JOBS} limit 1`)).length === 0;
  }

  /** False if the source has a job already. */
  async #send(task: QueuedWork, query: Query = this.database.query): Promise<boolean> {
    const options = {
      singletonKey: task.table ? tableKey(task.document.file) + hashOfTask(task) : jobKey(task.document),
      db: asBossDb(query),
    };
    const isRepeat = task.redo || task.refresh || undefined;
    const data: JobData = {
      ...dataOf(task),
      isRepeat,
      background: task.background && JSON.stringify(task.background),
    };
    return (await this.#boss.send(QUEUE, data, options)) !== null;
  }

  async #withdrawUnless(document: Pick<Document, "source" | "row">, data: Partial<JobData>): Promise<void> {
    await this.database.query(
      `delete from ${OPEN_JOBS} and coalesce(singleton_key, '') = $1 and not data @> $2`,
      [jobKey(document), JSON.stringify(data)],
    );
  }
}

/** A job that the first release queued names its document by source and hash alone. */
function parseTask(text: string): QueuedWork {
  const task = JSON.parse(text) as Omit<QueuedWork, "document"> & {
    document: Omit<Document, "file" | "reader"> & Partial<Document>;
  };
  const { file, row } =
    task.document.file === undefined
      ? format1Position(task.document.source)
      : { ...task.document, file: task.document.file };
  return { ...task, document: { ...task.document, file, row, reader: task.document.reader ?? 1 } };
}

function dataOf({ document, goal, type, refresh, redo, table }: QueuedWork): JobData {
  const task = JSON.stringify({ document, goal, type, refresh, redo, table });
  return { hash: table ? digest(task) : document.hash, task };
}

export function hashOfTask(task: QueuedWork): string {
  return dataOf(task).hash;
}

/** A row as a job carries it. */
export function withoutValue({ value, columns, ...document }: Row): Document {
  return document;
}
