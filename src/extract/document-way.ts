// The way of a document, in order:
//
//   1. read      its file is cut into documents                     documents/read-input.ts
//   2. plan      it is skipped, given its old outcome, or asked     sync/plan-document.ts
//   3. profile   the documents of its kind are summed up            documents/profile/input-profile.ts
//   4. ask       the model answers, and may write or change a type  work-on-document.ts
//
// The rows of a table take a shorter way from 2 on, through a mapping: tables/work-on-table.ts.
//
// Each reply of the model then goes through capabilities/dynamic-output/lifecycle.ts, under document-policy.ts. Its
// answers are validated and verified, a new version passes the gate, and the records are stored. A refusal goes back to 4.
//
// Records are migrated and corrected as they are read (store/records/), for dataset/ to export, show and score.
import type { RunEvent } from "../agent/index.js";
import { codeOf } from "../base/index.js";
import { type Document, type FoundDocument, isFailure } from "../documents/index.js";
import type { Background } from "../documents/profile/index.js";
import { reuseOutcome, type StoreCore, type Values } from "../store/index.js";
import type { VersionId } from "../store/versions/index.js";
import { DEFAULT_CONCURRENCY } from "./extract-options.js";
import type { RunProfile } from "./profile/run-profile.js";
import type { WaitingJobs } from "./queue/waiting-jobs.js";
import type { RunReport } from "./run-report.js";
import type { Budget } from "./scheduling/budget.js";
import type { ScheduledModels } from "./scheduling/pace-models.js";
import { FailureLog } from "./sync/failure-log.js";
import { FileClaim } from "./sync/file-claim.js";
import type { DocumentPlan } from "./sync/plan-document.js";
import { planInputs, type PlannedDocument, type PlannedTable, type PlanningRun } from "./sync/plan-inputs.js";
import type { Table } from "./tables/table.js";
import { workOnTable } from "./tables/work-on-table.js";
import { documentWorker } from "./work-on-document.js";

/** What the documents of one call of `extract` share. */
export interface Extraction extends PlanningRun {
  readonly core: StoreCore;
  readonly failures: FailureLog;
  readonly budget: Budget;
  readonly models: ScheduledModels;
  readonly profile: RunProfile;
  readonly workOn: ReturnType<typeof documentWorker>;
  readonly report: RunReport;
  readonly queue: Queue | undefined;
  /** The jobs of earlier runs, if the store has any. */
  readonly waiting: WaitingJobs | undefined;
  /** Starts counting the documents of long files too, for the progress total. That pays only once a model is asked. */
  readonly countAll: () => void;
  /** Throws if the store cannot be written. Checked once. */
  readonly requireWritable: () => Promise<void>;
}

/** Takes the documents that need a model, for workers elsewhere. */
export interface Queue {
  add(document: Document, background: Background): Promise<void>;
  addTable(table: Table): Promise<void>;
}

/** Steps 1 and 2, for one document at a time. Those that need work go on side by side, in the pool. */
export async function followDocuments(run: Extraction): Promise<void> {
  const { pool, queue, waiting, report } = run;
  for await (const planned of planInputs(run.profile.inputs, run)) {
    if (isFailure(planned)) await pool.start(() => report.addFailure(planned), { isFree: true });
    else if ("table" in planned) {
      waiting?.noteChanged(planned.table.file);
      if (waiting) for await (const rows of planned.table.rows()) await waiting.keepOnly(rows);
      await (queue
        ? queue.addTable(planned.table)
        : pool.beside((signal) => followTable(planned, run, signal)));
    } else if ("found" in planned) {
      const { found, plan, claim } = planned;
      await waiting?.keepOnly([found]);
      await start(run, { claim, isFree: plan.kind === "reuse" }, (signal) =>
        followDocument(planned, run, signal),
      );
    } else {
      // A file is claimed only if rows have moved or left.
      if ("kept" in planned && planned.kept.at(-1)?.claim) waiting?.noteChanged(planned.kept[0]!.found.file);
      if ("kept" in planned) await waiting?.keepOnly(planned.kept.map(({ found }) => found));
      else waiting?.noteTable(planned.file);
      report.addAllKept(planned);
    }
  }
}

function start(
  { pool }: Extraction,
  { claim, isFree }: { claim?: FileClaim; isFree: boolean },
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  return pool.start((signal) => (claim ? claim.during(() => work(signal)) : work(signal)), { isFree });
}

/** A table's rows are mapped. Any that are left go the way of a document. */
async function followTable(
  { table, claim }: PlannedTable,
  run: Extraction,
  signal: AbortSignal,
): Promise<void> {
  const { options, models, pool, report } = run;
  await run.requireWritable();
  const { store, goal, type, verifiers, refresh, redo, dateOrder, rowByRow } = options;
  const { concurrency = DEFAULT_CONCURRENCY } = options;
  const { activated, ...listeners } = listenersFor(table.name, run);
  const settings = { store, goal, type, verifiers, refresh, redo, dateOrder, rowByRow, concurrency };
  const work = { ...settings, ...listeners, models, signal, isOpen: () => pool.isOpen };
  for await (const event of workOnTable(table, work)) {
    if (event.kind !== "left") await report.addRows(table.name, event, activated);
    else
      for (const row of event.rows)
        await start(run, { claim, isFree: false }, (own) => ask(row, event.background, run, own));
  }
}

/** Step 3, and on. */
async function followDocument(
  { found, plan, hasMoved }: PlannedDocument,
  run: Extraction,
  signal: AbortSignal,
): Promise<void> {
  const { profile, queue, report } = run;
  const document = await found.read();
  if (
    plan.kind === "reuse" &&
    (await reuse(plan, isFailure(document) ? found : document, run)) &&
    !plan.thenAsk
  )
    return report.addReused(found, plan.outcome, { hasMoved: hasMoved || !plan.isRehashed });
  if (isFailure(document)) return report.addFailure(document);
  const background = await profile.backgroundOf(document);
  return queue ? queue.add(document, background) : ask(document, background, run, signal);
}

/** Step 4. */
async function ask(
  document: Document,
  background: Background,
  run: Extraction,
  signal: AbortSignal,
): Promise<void> {
  // No answer is paid for until it is known that the store can keep it.
  await run.requireWritable();
  run.countAll();
  const { goal, type, refresh, redo } = run.options;
  const { activated, ...listeners } = listenersFor(document.source, run);
  const formerDocument = async ([first]: readonly Values[]) =>
    first && document.row === undefined && !run.sync.gone.isEmpty
      ? run.sync.gone.takeEdited(first)
      : undefined;
  const outcome = await run.workOn(document, {
    background,
    goal,
    type,
    refresh,
    redo,
    formerDocument,
    signal,
    ...listeners,
  });
  await run.report.addExtracted(document, outcome, activated);
}

function listenersFor(source: string, { reading }: Extraction) {
  const activated: VersionId[] = [];
  return {
    activated,
    onEvent: (event: RunEvent): void => {
      if (event.kind === "schema_activated") activated.push(event.outputType);
    },
    onNote: (message: string): void => reading.onNote(source, message),
  };
}

/** Stores a copy of what the same content gave before. False if the type has changed since, and the old answer no longer fits. */
function reuse(
  plan: Extract<DocumentPlan, { kind: "reuse" }>,
  document: Document | FoundDocument,
  { core }: Extraction,
): Promise<boolean> {
  return reuseOutcome(core, plan, document).then(Boolean, (error: unknown) => {
    if (codeOf(error) === "invalid_record" || codeOf(error) === "version_conflict") return false;
    throw error;
  });
}
