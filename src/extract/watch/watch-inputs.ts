import { existsSync, realpathSync } from "node:fs";
import { type GedankenError, invalidOption } from "../../base/index.js";
import { STANDARD_INPUT } from "../../documents/index.js";
import { DEFAULT_LOCATION } from "../../store/backends/index.js";
import { coreOf, noteFailures, openFailures, openStore, type Store } from "../../store/index.js";
import { checkExtractOptions, type ExtractOptions, readOptionsOf } from "../extract-options.js";
import type { ExtractResult } from "../extract-result.js";
import { tracedExtraction } from "../extract.js";
import { changedFiles } from "./changed-files.js";

export interface WatchOptions extends ExtractOptions {
  /** A file is read once it has not changed for this long. Default 2,000. */
  readonly stillMs?: number | undefined;
}

/**
 * Extracts the inputs, and then each file that is added or changed, and yields the result of each run. A document
 * that failed is not tried again until it changes. The limits hold for all the runs together, and `redo` for the first.
 * It ends with `signal`, with a limit, or when you leave the loop, and throws what `extract` would.
 */
export async function* watchInputs(
  inputs: string | readonly string[],
  { stillMs = 2000, ...options }: WatchOptions = {},
): AsyncGenerator<ExtractResult> {
  const paths = [inputs].flat();
  checkExtractOptions(paths, options);
  const missing = paths.find((path) => path === STANDARD_INPUT || !existsSync(path));
  if (missing !== undefined) throw invalidOption(`There is no file or folder to watch at ${missing}.`);
  if (!(stillMs > 0)) throw invalidOption(`stillMs is ${stillMs}. Give a number of milliseconds, above 0.`);
  const roots = paths.map((path) => realpathSync.native(path));
  const { store: given = DEFAULT_LOCATION, signal } = options;
  const store = typeof given === "string" ? openStore(given) : given;
  let next = { ...options, store };
  let hasFailed = false;
  const passOver = new Set<string>();
  try {
    for await (const changes of changedFiles(roots, { storeFolder: coreOf(store).folder, stillMs, signal })) {
      // Only a run over the folders sees what is gone. It would also pay for what has failed or is half written.
      const isWhole = changes.hasRemoval && !hasFailed && !changes.hasUnfinished;
      if (changes.hasRemoval && !isWhole) yield* followRenames(roots.filter(existsSync), next);
      if (!isWhole) await followMoves(roots.filter(existsSync), next);
      const result = await extractPresent(isWhole ? roots : changes.files, next, passOver);
      if (result === undefined) continue;
      const { requests, inputTokens, outputTokens, cost = 0 } = result.usage;
      const [maxRequests, maxTokens, maxCost] = [
        next.maxRequests && next.maxRequests - requests,
        next.maxTokens && next.maxTokens - inputTokens - outputTokens,
        next.maxCost && next.maxCost - cost,
      ];
      const spent = [maxRequests, maxTokens, maxCost].findIndex((left = 1) => left <= 0);
      const stopped = result.stopped ?? (["max_requests", "max_tokens", "max_cost"] as const)[spent];
      yield { ...result, ...(stopped && { stopped }) };
      if (stopped) return;
      next = { ...next, maxRequests, maxTokens, maxCost, redo: false };
      hasFailed ||= result.failed.length > 0;
    }
  } finally {
    if (store !== given) await store.close();
  }
}

async function extractPresent(
  paths: readonly string[],
  options: ExtractOptions & { readonly store: Store },
  passOver: Set<string>,
): Promise<ExtractResult | undefined> {
  const present = paths.filter(existsSync);
  if (present.length === 0) return undefined;
  return tracedExtraction(present, options, { passOver }).catch((error: unknown) => {
    // A run does not begin, and so has no usage, if one of its files has gone meanwhile.
    if (present.every(existsSync) || (error as GedankenError).usage) throw error;
    return extractPresent(present, options, passOver);
  });
}

/** A document may have come from a file that is still being written, and so is no part of the next run. */
async function followMoves(
  roots: readonly string[],
  options: ExtractOptions & { readonly store: Store },
): Promise<void> {
  const { StoreSync } = await import("../sync/store-sync.js");
  await StoreSync.open(coreOf(options.store), {
    paths: roots,
    read: readOptionsOf(options),
    failedBefore: [],
  });
}

/** Moves and retires records as a run would, and asks no model. Yields its result if it did either. */
async function* followRenames(
  roots: readonly string[],
  options: ExtractOptions & { readonly store: Store },
): AsyncGenerator<ExtractResult> {
  const core = coreOf(options.store);
  const failures = await openFailures(core);
  const unasked = new Set<string>();
  const { runExtraction } = await import("../extraction.js");
  const result = await runExtraction(
    roots,
    { ...options, onEvent: undefined, redo: false, refresh: false },
    {
      queue: {
        add: async ({ source }) => void unasked.add(source),
        addTable: async ({ file }) => void unasked.add(file),
      },
    },
  );
  // A run takes the failure of a document that it has passed on for mended.
  const standing = failures.filter(({ source, file }) => unasked.has(source) || unasked.has(file));
  if (standing.length > 0) await noteFailures(core, standing);
  if (result.moved + result.retired > 0) yield { ...result, failed: [] };
}
