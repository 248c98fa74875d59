import { type Document, type DocumentFailure, findInputs, isFailure } from "../documents/index.js";
import {
  estimateCost,
  estimateTokens,
  listedCapacity,
  type ModelClient,
  type ModelRequest,
  openModels,
} from "../models/index.js";
import { DEFAULT_LOCATION } from "../store/backends/index.js";
import { coreOf, openForDryRun, type Store, takeSnapshot } from "../store/index.js";
import { activeVersions, requireActive } from "../store/versions/index.js";
import { extractDocument } from "./extract-document.js";
import { checkExtractOptions, type ExtractOptions, readOptionsOf } from "./extract-options.js";
import type { ExtractUsage } from "./extract-result.js";
import { Budget, Halted } from "./scheduling/budget.js";
import { Pool } from "./scheduling/pool.js";
import { planInputs } from "./sync/plan-inputs.js";
import { StoreSync } from "./sync/store-sync.js";

/** What `extract` would do. */
export interface DryRun {
  readonly model: string;
  /** Documents that would go to the model. */
  readonly toExtract: number;
  /** Documents that are recorded already, or have only moved. */
  readonly skipped: number;
  /** Documents that cannot be read. */
  readonly failed: readonly DocumentFailure[];
  /** The files of `toExtract`, each with its count of them. */
  readonly files: readonly { readonly source: string; readonly documents: number }[];
  /** Records whose file is no longer in the folders given. `prune` would retire them. */
  readonly withoutFile: number;
  /** Rough. It leaves out retries, reasoning and what a provider's cache saves. */
  readonly estimate: ExtractUsage;
}

type InputCounts = Omit<DryRun, "model" | "estimate">;
type OpenedOptions = ExtractOptions & { readonly store: Store };

const TOKENS = { perPage: 1500, perSchema: 1000, perCall: 50 };
/** A record repeats a structured document, and takes a few facts from prose. */
const ANSWERED_SHARE_OF_PROSE = 0.15;

/** Reads the inputs and the store, but makes no request and writes nothing. */
export async function dryRun(
  paths: readonly string[],
  options: ExtractOptions & { readonly store?: string },
): Promise<DryRun> {
  checkExtractOptions(paths, options);
  const store = openForDryRun(options.store ?? DEFAULT_LOCATION);
  try {
    const estimator = await openEstimator({ ...options, store });
    const survey = await surveyInputs(paths, { ...options, store }, estimator.add);
    return { model: estimator.model, ...survey, estimate: await estimator.total() };
  } finally {
    await store.close();
  }
}

/** Plans every document as a run would, and gives `onAsk` each that would go to the model. */
async function surveyInputs(
  paths: readonly string[],
  options: OpenedOptions,
  onAsk: (document: Document) => Promise<void>,
): Promise<InputCounts> {
  const { store, type, refresh, redo, onEvent } = options;
  const core = coreOf(store);
  if (type !== undefined) requireActive((await takeSnapshot(core)).manifest, type);
  const onNote = (source: string, message: string): void => onEvent?.({ kind: "note", source, message });
  const reading = { ...readOptionsOf(options), onNote };
  const inputs = findInputs(paths, core.folder, onNote);
  const sync = await StoreSync.open(core, {
    paths,
    read: reading,
    refresh,
    redo,
    failedBefore: [],
    isDry: true,
  });
  const pool = new Pool(1, new Budget({}));
  const failed: DocumentFailure[] = [];
  const files = new Map<string, number>();
  let skipped = 0;
  for await (const planned of planInputs(inputs, { sync, pool, reading })) {
    if (!isFailure(planned) && planned.plan.kind !== "ask") {
      skipped++;
      continue;
    }
    const document = isFailure(planned) ? planned : await planned.found.read();
    if (isFailure(document)) {
      failed.push({ source: document.source, reason: document.reason });
      continue;
    }
    files.set(document.file, (files.get(document.file) ?? 0) + 1);
    await onAsk(document);
  }
  await pool.finish();
  return {
    toExtract: [...files.values()].reduce((sum, documents) => sum + documents, 0),
    skipped,
    failed,
    files: Array.from(files, ([source, documents]) => ({ source, documents })),
    withoutFile: await sync.settleGone({ prune: false }),
  };
}

/** Adds up what documents would cost with the first of the models. */
async function openEstimator(options: OpenedOptions) {
  const { store, model: given = "offline", settings = {} } = options;
  const opened = openModels(given);
  const [model = ""] = opened.names;
  const isCode = openModels([given].flat().slice(0, 1)).code === "all";
  // From the price list, since Ollama would have to be asked.
  const listed = await listedCapacity(model);
  const capacity = {
    ...listed,
    contextTokens: settings.contextTokens ?? listed.contextTokens,
    outputTokens: settings.maxOutputTokens ?? listed.outputTokens,
  };
  const usage = { requests: 0, inputTokens: 0, outputTokens: 0 };
  let overhead: number | undefined;
  return {
    model,
    add: async (document: Document): Promise<void> => {
      if (isCode) {
        usage.requests++;
        return;
      }
      overhead ??= await tokensAround(document, options, { ...opened, capacity: async () => capacity });
      const { input, output } = tokensOf(document);
      const parts = Math.ceil(Math.max(input / (capacity.contextTokens / 2), output / capacity.outputTokens));
      usage.requests += parts;
      usage.inputTokens += input + parts * overhead;
      usage.outputTokens += output;
    },
    total: async (): Promise<ExtractUsage> => {
      if (overhead === undefined) return usage;
      // A first type is written once, and then shown in every other request.
      const { manifest } = await takeSnapshot(coreOf(store));
      const schema = activeVersions(manifest).length === 0 ? TOKENS.perSchema : 0;
      const total = {
        requests: usage.requests,
        inputTokens: usage.inputTokens + (usage.requests - 1) * schema,
        outputTokens: usage.outputTokens + schema,
      };
      return { ...total, cost: await estimateCost(model, total, settings) };
    },
  };
}

function tokensOf({ format, text, attachments = [] }: Document): { input: number; output: number } {
  const input =
    estimateTokens(text) + attachments.reduce((sum, { pages }) => sum + pages * TOKENS.perPage, 0);
  const isStructured = format === "json" || format === "yaml" || format === "csv";
  return { input, output: TOKENS.perCall + Math.ceil(input * (isStructured ? 1 : ANSWERED_SHARE_OF_PROSE)) };
}

/** The size of the instructions, tools and types, from a real request that is built and never sent. */
async function tokensAround(
  document: Document,
  { store, goal, type }: OpenedOptions,
  models: ModelClient,
): Promise<number> {
  let tokens = 0;
  const request = async ({ system, tools, messages }: ModelRequest): Promise<never> => {
    tokens = estimateTokens(JSON.stringify([system, tools, messages]));
    throw new Halted("aborted");
  };
  const empty = { ...document, text: "", attachments: undefined, onRequest: undefined };
  await extractDocument(empty, { store, models: { ...models, request }, goal, type }).catch(
    (error: unknown) => {
      if (!(error instanceof Halted)) throw error;
    },
  );
  return tokens;
}
