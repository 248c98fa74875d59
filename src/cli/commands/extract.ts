import { once } from "node:events";
import { constants } from "node:os";
import { type Command, Option } from "commander";
import { GedankenError } from "../../base/index.js";
import { type ReadOptions, STANDARD_INPUT } from "../../documents/index.js";
import {
  DATE_ORDERS,
  DEFAULT_CONCURRENCY,
  dryRun,
  extract,
  type ExtractOptions,
  watchInputs,
} from "../../extract/index.js";
import { describeDryRun } from "../extraction/describe-dry-run.js";
import { addReadFlags } from "../extraction/read-flags.js";
import { type Outcome, summarize } from "../extraction/summarize.js";
import { Watcher } from "../extraction/watcher.js";
import { loadVerifiers } from "../load-verifiers.js";
import {
  jsonOption,
  maxCostOption,
  modelOption,
  type ModelOptions,
  positiveInteger,
  silenceOption,
  storeOption,
  type StoreOptions,
  verifierOption,
} from "../options.js";
import { print, printJson, progress } from "../print.js";

interface Options extends StoreOptions, ModelOptions, ReadOptions {
  readonly goal?: string;
  readonly type?: string;
  readonly rowByRow?: boolean;
  readonly dateOrder?: ExtractOptions["dateOrder"];
  readonly concurrency: number;
  readonly maxRequests?: number;
  readonly maxTokens?: number;
  readonly maxCost?: number;
  readonly refresh?: true;
  readonly redo?: true;
  readonly prune?: true;
  readonly queue?: true;
  readonly dryRun?: true;
  readonly watch?: true;
}

export function define(command: Command): void {
  command
    .argument("[inputs...]", "files and folders, or - for standard input")
    .option("--goal <text>", "what you are after; it guides which fields the model writes")
    .option("--type <name>", "extract into this type only, and change no type")
    .addOption(modelOption())
    .addOption(silenceOption())
    .addOption(verifierOption());
  addReadFlags(command)
    .addOption(
      new Option(
        "--date-order <order>",
        "day or month first, for a column of dates such as 04/03/2026 that does not show which",
      ).choices(DATE_ORDERS),
    )
    .option("--row-by-row", "ask the model about each row of a table, and use no mapping")
    .option(
      "--concurrency <n>",
      "how many documents to work on at once",
      positiveInteger,
      DEFAULT_CONCURRENCY,
    )
    .option("--max-requests <n>", "stop after this many model requests", positiveInteger)
    .option("--max-tokens <n>", "stop after this many tokens, input and output together", positiveInteger)
    .addOption(maxCostOption())
    .option("--refresh", "ask recorded documents for the fields added since, and change no other value")
    .option("--redo", "extract these documents again even if they are recorded; ids and corrections stay")
    .option("--prune", "retire the records of files that are no longer in the folders")
    .option("--dry-run", "say what would be read, and roughly paid; ask no model and write nothing")
    .addOption(
      new Option("--queue", "queue the documents in Postgres, for `gedanken worker` to extract").conflicts([
        "model",
        "verifier",
        "concurrency",
        "maxRequests",
        "maxTokens",
        "maxCost",
        "silence",
      ]),
    )
    .addOption(
      new Option("--watch", "go on until Ctrl-C, and extract each file that is added or changed").conflicts([
        "queue",
        "dryRun",
      ]),
    )
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(run);
}

async function run(given: readonly string[], options: Options): Promise<void> {
  if (given.length === 0 && (options.watch || !(await isInputPiped())))
    throw new GedankenError(
      "invalid_option",
      "Name the files or folders to extract, as in `gedanken extract inbox`.",
    );
  const inputs = given.length > 0 ? given : [STANDARD_INPUT];

  const { verifier, queue, watch, json, dryRun: isDryRun, ...flags } = options;
  const verifiers = await loadVerifiers(verifier);
  const watcher = new Watcher();
  if (isDryRun) {
    const foreseen = await dryRun(inputs, { ...flags, onEvent: watcher.show.bind(watcher) });
    return json ? printJson(foreseen) : print(describeDryRun(foreseen, flags));
  }

  const { signal, release } = catchSignals(watcher);
  const conclude = (result: Outcome): void => {
    const { recorded, mapped, records, skipped, irrelevant, failed, stopped, queued } = result;
    const shown = { recorded, mapped, records, skipped, irrelevant, failed, stopped, queued };
    const summary = summarize(result, { versions: watcher.versions.splice(0), store: options.store });
    watcher.close();
    if (json) print(JSON.stringify(shown, null, watch ? undefined : 2));
    (json ? progress : print)(summary);
    if (failed.length > 0 || stopped) process.exitCode = 1;
  };
  try {
    const settings = {
      ...flags,
      verifiers,
      signal,
      onEvent: watcher.show.bind(watcher),
    };
    if (watch) {
      progress("Watching for new and changed files. Ctrl-C stops.");
      for await (const result of watchInputs(inputs, settings)) conclude(result);
    } else conclude(await (queue ? enqueue(inputs, settings) : extract(inputs, settings)));
  } catch (error) {
    watcher.tellWhatIsKept();
    throw error;
  } finally {
    release();
    watcher.close();
    // A run that stopped early may still be waiting on it, which would keep the process alive.
    if (inputs.includes(STANDARD_INPUT)) process.stdin.destroy();
  }
  if (signal.aborted) process.exitCode = signal.reason as number;
}

async function isInputPiped(): Promise<boolean> {
  if (process.stdin.isTTY) return false;
  await once(process.stdin, "readable");
  return process.stdin.readableLength > 0;
}

async function enqueue(inputs: readonly string[], options: ExtractOptions & StoreOptions): Promise<Outcome> {
  const { enqueueDocuments } = await import("../../extract/queue/index.js");
  return enqueueDocuments(options.store, inputs, options);
}

/** The first Ctrl-C stops the run in good order, with the exit status as the signal's reason. The second kills it. */
function catchSignals(watcher: Watcher): { signal: AbortSignal; release: () => void } {
  const controller = new AbortController();
  const release = (): void => void process.off("SIGINT", stop).off("SIGTERM", stop);
  function stop(name: NodeJS.Signals): void {
    release();
    watcher.say(
      "Stopping once the answers that are on their way are stored. Press Ctrl-C again to stop now.",
    );
    controller.abort(128 + constants.signals[name]);
  }
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return { signal: controller.signal, release };
}
