// The way of a document, in order:
//
//   1. read      its file is cut into documents                     documents/read-input.ts
//   2. plan      it is skipped, given its old outcome, or asked     sync/plan-document.ts
//   3. profile   the documents of its kind are summed up            documents/profile/input-profile.ts
//   4. ask       the model answers, and may write or change a type  work-on-document.ts
//
// Each reply of the model then goes through capabilities/dynamic-output/lifecycle.ts, under document-policy.ts. Its
// answers are validated and verified, a new version passes the gate, and the records are stored. A refusal goes back to 4.
//
// Records are migrated and corrected as they are read (store/records/), for dataset/ to export, show and score.
import type { RunEvent } from "../agent/index.js";
import { codeOf } from "../base/index.js";
import { type Document, type FoundDocument, isFailure } from "../documents/index.js";
import type { Background } from "../documents/profile/index.js";
import { reuseOutcome, type Store, type StoreCore, type Values } from "../store/index.js";
import type { VersionId } from "../store/versions/index.js";
import type { ExtractOptions } from "./extract-options.js";
import type { RunProfile } from "./profile/run-profile.js";
import type { RunReport } from "./run-report.js";
import type { Budget } from "./scheduling/budget.js";
import { FailureLog } from "./sync/failure-log.js";
import type { DocumentPlan } from "./sync/plan-document.js";
import { planInputs, type PlannedDocument, type PlanningRun } from "./sync/plan-inputs.js";
import { documentWorker } from "./work-on-document.js";

/** What the documents of one call of `extract` share. */
export interface Extraction extends PlanningRun {
  readonly core: StoreCore;
  readonly failures: FailureLog;
  readonly options: ExtractOptions & { readonly store: Store };
  readonly budget: Budget;
  readonly profile: RunProfile;
  readonly workOn: ReturnType<typeof documentWorker>;
  readonly report: RunReport;
  readonly queue: Queue | undefined;
  /** Memoized. */
  readonly requireWritable: () => Promise<void>;
}

/** Takes the documents that need a model, for workers elsewhere. */
export interface Queue {
  add(document: Document, background: Background): Promise<void>;
  /** The document needs no work, so neither does an older content of its source that still waits. */
  withdraw(document: FoundDocument): Promise<void>;
}

/** Steps 1 and 2, for one document at a time. Those that need work go on side by side, in the pool. */
export async function followDocuments(run: Extraction): Promise<void> {
  const { pool, queue, report } = run;
  for await (const planned of planInputs(run.profile.inputs, run)) {
    if (isFailure(planned)) {
      await pool.start(() => report.addFailure(planned), { isFree: true });
      continue;
    }
    const { found, plan, claim, hasMoved } = planned;
    if (plan.kind !== "ask") await queue?.withdraw(found);
    if (plan.kind === "skip") {
      report.addKept(found, plan.outcome, { hasMoved, isErased: plan.isErased });
      continue;
    }
    const work = (signal: AbortSignal): Promise<void> => followDocument(planned, run, signal);
    await pool.start((signal) => (claim ? claim.during(() => work(signal)) : work(signal)), {
      isFree: plan.kind === "reuse",
    });
  }
}

/** Steps 3 and 4. */
async function followDocument(
  { found, plan, hasMoved }: PlannedDocument,
  run: Extraction,
  signal: AbortSignal,
): Promise<void> {
  const { options, profile, queue, report } = run;
  const document = await found.read();
  if (
    plan.kind === "reuse" &&
    (await reuse(plan, isFailure(document) ? found : document, run)) &&
    !plan.thenAsk
  )
    return report.addKept(found, plan.outcome, { hasMoved: hasMoved || !plan.isRehashed });
  if (isFailure(document)) return report.addFailure(document);

  const background = await profile.backgroundOf(document);
  if (queue !== undefined) return queue.add(document, background);

  // No answer is paid for until it is known that the store can keep it.
  await run.requireWritable();
  const { goal, type, refresh, redo } = options;
  const activated: VersionId[] = [];
  const onEvent = (event: RunEvent): void => {
    if (event.kind === "schema_activated") activated.push(event.outputType);
  };
  const onNote = (message: string): void => run.reading.onNote(document.source, message);
  const formerDocument = async ([first]: readonly Values[]) =>
    first && document.row === undefined && !run.sync.gone.isEmpty
      ? run.sync.gone.takeEdited(first)
      : undefined;
  const task = { background, goal, type, refresh, redo, formerDocument, signal, onEvent, onNote };
  const outcome = await run.workOn(document, task);
  await report.addExtracted(document, outcome, activated);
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
