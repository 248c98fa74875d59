import { memoized } from "../../base/index.js";
import { oneByOne, type ReadOptions } from "../../documents/index.js";
import { PostgresBackend } from "../../store/backends/index.js";
import { storeOver } from "../../store/index.js";
import type { Queue } from "../document-way.js";
import { checkExtractOptions, type ExtractOptions } from "../extract-options.js";
import type { ExtractResult } from "../extract-result.js";
import { runExtraction } from "../extraction.js";
import { jobBackgrounds } from "../profile/job-backgrounds.js";
import { viewOf } from "../tables/table-view.js";
import { rowBackground } from "../tables/work-on-table.js";
import { hashOfTask, withoutValue, withQueue } from "./document-queue.js";

/** A job for some rows of a table carries this many of its others, the most unusual ones. */
const MAX_OTHER_ROWS = 500;

/** Does all that `extract` does, but leaves to the workers the documents that need a model. `queued` counts those. */
export async function enqueueDocuments(
  url: string,
  paths: readonly string[],
  options: Pick<
    ExtractOptions,
    | "goal"
    | "type"
    | "refresh"
    | "redo"
    | "prune"
    | "dateOrder"
    | "rowByRow"
    | keyof ReadOptions
    | "signal"
    | "onEvent"
  >,
): Promise<ExtractResult & { readonly queued: number }> {
  checkExtractOptions(paths, options);
  const { goal, type, refresh, redo, dateOrder, rowByRow } = options;
  return withQueue(url, { supervise: false }, async (queue) => {
    let queued = 0;
    const store = storeOver(new PostgresBackend(queue.database));
    const carried = jobBackgrounds();
    /** By file that has rows, the hashes of its jobs. */
    const tableJobs = new Map<string, string[]>();
    const jobsOf = (file: string): string[] => memoized(tableJobs, file, () => []);
    const hooks: Queue = {
      async add(document, background) {
        await queue.add({ document, background: carried(background), goal, type, refresh, redo });
        queued++;
      },
      async addTable({ table, isReread }) {
        if (rowByRow) {
          const background = rowBackground(table, viewOf(table, undefined, options).spellings);
          jobsOf(table.file);
          for await (const row of oneByOne(table.rows()))
            await hooks.add(withoutValue(row), { ...background, isFamiliar: undefined });
          return;
        }
        for await (const rows of table.rows()) {
          if (rows[0] === undefined) continue;
          const own = new Set(rows.map(({ source }) => source));
          const others = table.profile.varied(MAX_OTHER_ROWS).filter(({ source }) => !own.has(source));
          const carriedRows = {
            columns: rows[0].columns,
            rows: rows.map(withoutValue),
            others: others.map(withoutValue),
            dateOrder,
          };
          const document = withoutValue(rows[0]);
          const task = { document, goal, type, refresh, redo: isReread ?? redo, table: carriedRows };
          // Before the new job can be taken, so that an old one cannot overwrite what it stores.
          if (jobsOf(table.file).push(hashOfTask(task)) === 1)
            await queue.withdrawTables(table.file, jobsOf(table.file));
          await queue.withdrawOutdated(rows);
          await queue.add(task);
          queued += rows.length;
        }
      },
      async withdraw(documents) {
        await queue.withdrawOutdated(documents);
        for (const { file, row } of documents) if (row !== undefined) jobsOf(file);
      },
      withdrawRows: async (file) => void jobsOf(file),
    };
    const result = await runExtraction(paths, { ...options, store }, { queue: hooks });
    for (const [file, kept] of tableJobs) await queue.withdrawTables(file, kept);
    return { ...result, queued };
  });
}
