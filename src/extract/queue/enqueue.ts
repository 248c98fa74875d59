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
import { WaitingJobs } from "./waiting-jobs.js";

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
    const waiting = new WaitingJobs(queue.database.query);
    const hooks: Queue = {
      async add(document, background) {
        await queue.add({ document, background: carried(background), goal, type, refresh, redo });
        queued++;
      },
      async addTable(table) {
        if (rowByRow) {
          const background = rowBackground(table, viewOf(table, undefined, options).spellings);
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
          const task = { document, goal, type, refresh, redo, table: carriedRows };
          await waiting.keepTableJob(table.file, hashOfTask(task));
          await queue.add(task);
          queued += rows.length;
        }
      },
    };
    const result = await runExtraction(paths, { ...options, store }, { queue: hooks, waiting });
    return { ...result, queued };
  });
}
