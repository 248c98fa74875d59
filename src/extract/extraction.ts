import { withUsage } from "../base/index.js";
import { countDocuments, findInputs } from "../documents/index.js";
import { coreOf, queryOf, requireWritable, type Store, takeSnapshot, whileRunning } from "../store/index.js";
import { requireActive } from "../store/versions/index.js";
import { type Extraction, followDocuments, type Queue } from "./document-way.js";
import { DEFAULT_CONCURRENCY, type ExtractOptions, readOptionsOf } from "./extract-options.js";
import type { ExtractEvent, ExtractResult } from "./extract-result.js";
import { RunProfile } from "./profile/run-profile.js";
import { WaitingJobs } from "./queue/waiting-jobs.js";
import { RunReport } from "./run-report.js";
import { schedule } from "./scheduling/schedule.js";
import { FailureLog } from "./sync/failure-log.js";
import { StoreSync } from "./sync/store-sync.js";
import { documentWorker } from "./work-on-document.js";

interface Hooks {
  readonly queue?: Queue;
  readonly waiting?: WaitingJobs;
  /** The hashes of contents that have failed, which are not tried again. The run adds to them. */
  readonly passOver?: Set<string>;
}

/** One call of `extract`: sets up what its documents share, sends them on their way, and tidies up after them. */
export async function runExtraction(
  paths: readonly string[],
  options: ExtractOptions & { readonly store: Store },
  hooks: Hooks = {},
): Promise<ExtractResult> {
  const ended = new AbortController();
  const run = await openExtraction(paths, options, { ...hooks, ended: ended.signal });
  const { pool, budget, sync, failures, report } = run;
  await whileRunning(
    run.core,
    () => report.progress,
    () => workThrough(run, ended),
  ).catch((error: unknown) => {
    throw withUsage(error, budget.usage);
  });

  const { stopped } = pool;
  const withoutFile = await sync.settleGone({ prune: options.prune === true && !stopped });
  // After a stop, the older jobs may be all that is left of the work.
  if (!stopped) await run.waiting?.finish(await sync.vacatedFiles());
  if (!stopped) await failures.clearMended();
  return report.result({ stopped, retired: sync.retired, withoutFile });
}

async function openExtraction(
  paths: readonly string[],
  options: ExtractOptions & { readonly store: Store },
  { queue, waiting, passOver, ended }: Hooks & { readonly ended: AbortSignal },
): Promise<Extraction> {
  const { store, concurrency = DEFAULT_CONCURRENCY, type, refresh, redo, dateOrder, onEvent } = options;
  const core = coreOf(store);
  const emit = (event: ExtractEvent): void => {
    try {
      onEvent?.(event);
    } catch (error) {
      pool.fail(error);
    }
  };
  const onNote = (source: string, message: string): void => emit({ kind: "note", source, message });
  const reading = { ...readOptionsOf(options), onNote };
  const { budget, pool, models } = schedule({ ...options, concurrency }, emit);
  await budget.checkPrices(models);
  const { manifest } = await takeSnapshot(core);
  if (type !== undefined) requireActive(manifest, type);

  const failures = new FailureLog(core);
  await failures.open();
  const inputs = findInputs(paths, core.folder, onNote);
  const failedBefore = failures.unread;
  const sync = await StoreSync.open(core, { paths, read: reading, refresh, redo, failedBefore });
  for (const file of sync.gone.files) failures.noteRead(file);

  const query = queryOf(core);
  let writable: Promise<void> | undefined;
  const report = new RunReport({ core, budget, failures, emit, passOver });
  // Counted beside the work, so that the first document does not wait for it.
  const count = async (isThorough: boolean): Promise<number | undefined> => {
    const total = onEvent && (await countDocuments(inputs, { ...reading, signal: ended, isThorough }));
    if (onEvent && !ended.aborted) report.setTotal(total);
    return total;
  };
  let quickCount: Promise<unknown> | undefined = count(false);
  return {
    models,
    passOver,
    countAll() {
      void quickCount?.then((total) => total ?? count(true));
      quickCount = undefined;
    },
    options,
    core,
    reading,
    queue,
    waiting: waiting ?? (query && (await WaitingJobs.ifAny(query))),
    budget,
    pool,
    failures,
    sync,
    profile: new RunProfile(inputs, {
      read: reading,
      // A worker's model is not known here, and may be the offline one.
      readsLabels: queue !== undefined || models.code !== "none",
      dateOrder,
      isRecorded: (found) => sync.wasRecorded(found),
      isWanted: () => pool.isOpen,
    }),
    workOn: documentWorker({ store, models, verifiers: options.verifiers, pool }),
    report,
    requireWritable: () => (writable ??= requireWritable(core)),
  };
}

async function workThrough(run: Extraction, ended: AbortController): Promise<void> {
  const { options, pool } = run;
  if (options.signal?.aborted) pool.interrupt();
  options.signal?.addEventListener("abort", () => pool.interrupt(), { signal: ended.signal });
  await followDocuments(run).catch((error: unknown) => pool.fail(error));
  await pool.finish().finally(() => ended.abort());
}
