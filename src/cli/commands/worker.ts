import type { Command } from "commander";
import { DEFAULT_CONCURRENCY } from "../../extract/index.js";
import { runWorker, type WorkerEvent } from "../../extract/queue/index.js";
import { describeSkipped, describeTokens } from "../extraction/summarize.js";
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
import { count, oneLine, print, printJson, progress } from "../print.js";

const PROGRESS_MS = 5000;

interface Options extends StoreOptions, ModelOptions {
  readonly concurrency: number;
  readonly maxRequests?: number;
  readonly maxTokens?: number;
  readonly maxCost?: number;
  readonly untilEmpty?: true;
}

export function define(command: Command): void {
  command
    .option(
      "--concurrency <n>",
      "how many documents to work on at once",
      positiveInteger,
      DEFAULT_CONCURRENCY,
    )
    .option("--until-empty", "exit once no job is left, instead of waiting for more")
    .option("--max-requests <n>", "stop after this many requests to the model", positiveInteger)
    .option("--max-tokens <n>", "stop once this many tokens are spent", positiveInteger)
    .addOption(maxCostOption())
    .addOption(modelOption())
    .addOption(silenceOption())
    .addOption(verifierOption())
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(work);
}

async function work({ store, verifier, json, ...options }: Options): Promise<void> {
  const verifiers = await loadVerifiers(verifier);
  const result = await runWorker(store, { ...options, verifiers, signal: stopSignal(), onEvent: narrator() });
  const { recorded, skipped, irrelevant, failed, usage } = result;
  if (json) printJson(result);
  else
    print(
      `Recorded ${count(recorded, "document")}; ${describeSkipped(skipped, irrelevant)}, ${failed.length} failed. ${count(usage.requests, "request")}, ${describeTokens(usage)}.`,
    );
  // To be told to stop is how a worker ordinarily ends.
  if (result.stopped !== "aborted" && failed.length > 0) process.exitCode = 1;
}

function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) {
    process.once(name, () => {
      progress("Stopping. Answers on their way are stored, and the other jobs go back to the queue.");
      controller.abort();
    });
  }
  return controller.signal;
}

function narrator(): (event: WorkerEvent) => void {
  let toldAt = 0;
  return (event) => {
    if (event.kind === "recorded") {
      if (Date.now() - toldAt < PROGRESS_MS) return;
      toldAt = Date.now();
    }
    progress(oneLine(describe(event)));
  };
}

function describe(event: WorkerEvent): string {
  switch (event.kind) {
    case "started":
      return `Taking documents from ${event.location}.`;
    case "recorded":
      return `${count(event.total, "document")} recorded so far.`;
    case "failure":
      return `Failed ${event.source}: ${event.reason}`;
    case "note":
      return `${event.source}: ${event.message}`;
    case "slowed":
      return `Met a rate limit; down to ${count(event.concurrency, "request")} at once.`;
    case "database_lost":
      return `${event.reason} Waiting for it.`;
    case "database_back":
      return "The database is back.";
  }
}
