import {
  type Document,
  type DocumentFailure,
  findInputs,
  isFailure,
  oneByOne,
  type ReadFailure,
} from "../documents/index.js";
import {
  estimateCost,
  estimateTokens,
  listedCapacity,
  type ModelClient,
  type ModelRequest,
  openModels,
} from "../models/index.js";
import { DEFAULT_LOCATION } from "../store/backends/index.js";
import { columnsKey, coreOf, openForDryRun, type Store, takeSnapshot } from "../store/index.js";
import { activeVersions, requireActive } from "../store/versions/index.js";
import { extractDocument } from "./extract-document.js";
import { checkExtractOptions, type ExtractOptions, readOptionsOf } from "./extract-options.js";
import type { ExtractUsage } from "./extract-result.js";
import { Budget, Halted } from "./scheduling/budget.js";
import { Pool } from "./scheduling/pool.js";
import { planInputs } from "./sync/plan-inputs.js";
import { StoreSync } from "./sync/store-sync.js";
import { FieldAsker } from "./tables/field-asker.js";
import { askersOf } from "./tables/store-rows.js";
import type { Table } from "./tables/table.js";
import { mappingFor } from "./tables/work-on-table.js";

/** What `extract` would do. */
export interface DryRun {
  readonly model: string;
  /** Documents that would go to the model, or through a mapping. */
  readonly toExtract: number;
  /** Documents that are recorded already, or have only moved. */
  readonly skipped: number;
  /** Documents that cannot be read. */
  readonly failed: readonly DocumentFailure[];
  /** The files of `toExtract`, each with its count of them. */
  readonly files: readonly { readonly source: string; readonly documents: number }[];
  /** The tables among them, each with the file of the mapping that would read its rows, if it has one. */
  readonly tables: readonly { readonly source: string; readonly rows: number; readonly mapping?: string }[];
  /** Records whose file is no longer in the folders given. `prune` would retire them. */
  readonly withoutFile: number;
  /** Rough. It leaves out retries, reasoning and what a provider's cache saves. */
  readonly estimate: ExtractUsage;
}

type InputCounts = Omit<DryRun, "model" | "estimate">;
type OpenedOptions = ExtractOptions & { readonly store: Store };

const TOKENS = { perPage: 1500, perSchema: 1000, perCall: 50, perProfile: 1200, perAnswer: 20 };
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
    const survey = await surveyInputs(paths, { ...options, store }, estimator);
    return { model: estimator.model, ...survey, estimate: await estimator.total() };
  } finally {
    await store.close();
  }
}

/** Plans every document as a run would, and gives the estimator each that needs work. */
async function surveyInputs(
  paths: readonly string[],
  options: OpenedOptions,
  estimator: Awaited<ReturnType<typeof openEstimator>>,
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
  const tables = [];
  let skipped = 0;
  for await (const planned of planInputs(inputs, { options, sync, pool, reading })) {
    if ("table" in planned) {
      const { name: source, file, count: rows } = planned.table;
      files.set(file, (files.get(file) ?? 0) + rows);
      tables.push({ source, rows, mapping: await estimator.addTable(planned.table) });
      continue;
    }
    if (!isFailure(planned) && !("found" in planned && planned.plan.kind === "ask")) {
      skipped += "kept" in planned ? planned.kept.length : "synced" in planned ? planned.synced.length : 1;
      continue;
    }
    const document = "found" in planned ? await planned.found.read() : (planned as ReadFailure);
    if (isFailure(document)) {
      failed.push({ source: document.source, reason: document.reason });
      continue;
    }
    files.set(document.file, (files.get(document.file) ?? 0) + 1);
    await estimator.add(document);
  }
  await pool.finish();
  return {
    toExtract: [...files.values()].reduce((sum, documents) => sum + documents, 0),
    skipped,
    failed,
    files: Array.from(files, ([source, documents]) => ({ source, documents })),
    tables,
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
  const models = { ...opened, capacity: async () => capacity };
  const unmapped = new Set<string>();

  async function add(document: Document, { moreInput = 0, moreOutput = 0 } = {}): Promise<void> {
    if (isCode) {
      usage.requests++;
      return;
    }
    overhead ??= await tokensAround(document, options, models);
    const { input, output } = tokensOf(document);
    const parts = Math.ceil(Math.max(input / (capacity.contextTokens / 2), output / capacity.outputTokens));
    usage.requests += parts;
    usage.inputTokens += input + moreInput + parts * overhead;
    usage.outputTokens += output + moreOutput;
  }

  /** Gives the file of the table's mapping. */
  async function addTable(table: Table): Promise<string | undefined> {
    const work = { ...options, models, concurrency: 1, isOpen: () => true, onEvent: undefined };
    const found = await mappingFor(table, work);
    const [first] = table.profile.sample;
    if (options.rowByRow && !isCode) for await (const row of oneByOne(table.rows())) await add(row);
    else if (
      first &&
      (!found || found.lacksFields) &&
      unmapped.size < unmapped.add(columnsKey(table.profile.columns)).size
    )
      await add(first, {
        moreInput: TOKENS.perProfile + 6 * estimateTokens(first.text),
        moreOutput: estimateTokens(first.text),
      });
    for (const asker of found ? await askersOf(found, table, work) : []) {
      const inputs = new Map<string, ReturnType<FieldAsker["unanswered"]>[number]>();
      for await (const rows of table.rows())
        for (const input of asker.unanswered(rows)) inputs.set(input.digest, input);
      const { length: requests } = await asker.batchesOf([...inputs.values()]);
      usage.requests += requests;
      usage.inputTokens += requests * TOKENS.perSchema;
      for (const { cells } of inputs.values()) usage.inputTokens += estimateTokens(JSON.stringify(cells));
      usage.outputTokens += inputs.size * TOKENS.perAnswer;
    }
    return found?.file;
  }

  return {
    model,
    add,
    addTable,
    total: async (): Promise<ExtractUsage> => {
      if (isCode || usage.requests === 0) return usage;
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
