import {
  type DocumentFailure,
  findDocuments,
  type FoundDocument,
  type Input,
  isFailure,
  type ReadFailure,
  type ReadOptions,
} from "../../documents/index.js";
import type { Pool } from "../scheduling/pool.js";
import type { FailureLog } from "./failure-log.js";
import { FileClaim } from "./file-claim.js";
import type { DocumentPlan } from "./plan-document.js";
import type { StoreSync } from "./store-sync.js";

export interface PlannedDocument {
  readonly found: FoundDocument;
  readonly plan: DocumentPlan;
  /** It is recorded already, at another place in its file or in a file that is gone. */
  readonly hasMoved: boolean;
  /** The lock on its file, to be kept during any work on it. A stream has none. */
  readonly claim?: FileClaim;
}

export interface PlanningRun {
  readonly sync: StoreSync;
  readonly pool: Pool;
  readonly failures?: FailureLog;
  readonly reading: ReadOptions & { readonly onNote: (source: string, message: string) => void };
}

/** A file, of which the first `done` documents have been dealt with. */
interface FileToRead {
  readonly input: Input;
  readonly done: number;
}

/**
 * Finds the documents of the inputs one at a time, and says what each needs. Files that another run has claimed come
 * last. It ends as soon as the pool closes.
 */
export async function* planInputs(
  inputs: Iterable<Input | DocumentFailure>,
  run: PlanningRun,
): AsyncGenerator<PlannedDocument | ReadFailure> {
  const { pool, reading } = run;
  const deferred: FileToRead[] = [];
  for (const input of inputs) {
    if (!pool.isOpen) return;
    if (isFailure(input)) yield { ...input, file: input.source };
    else deferred.push(...(yield* planFile({ input, done: 0 }, run, () => false)));
  }
  const [first] = deferred;
  if (first && pool.isOpen) {
    reading.onNote(
      first.input.source,
      "Another extraction is running over these files. This one shares the work, and waits for the rest.",
    );
  }
  for (const file of deferred) if (pool.isOpen) yield* planFile(file, run, () => pool.isOpen);
}

/** Returns what is left of the file, if another run has claimed it. */
async function* planFile(
  { input, done }: FileToRead,
  { sync, pool, failures, reading }: PlanningRun,
  keepWaiting: () => boolean,
): AsyncGenerator<PlannedDocument | ReadFailure, FileToRead[]> {
  const documents = findDocuments(input, done > 0 ? { ...reading, onNote: undefined } : reading);
  let claim: FileClaim | undefined;
  const tryClaim = async (only: FoundDocument | undefined): Promise<boolean> =>
    (claim = await sync.claim(input, only, keepWaiting)) !== undefined;
  try {
    let last: FoundDocument | ReadFailure | undefined;
    let count = 0;
    for (let found; (found = await pool.next(documents)) !== undefined; last = found) {
      if (count++ < done) continue;
      if (isFailure(found)) {
        yield found;
        continue;
      }
      let plan = await sync.plan(found);
      // A file with nothing to do is neither claimed nor aligned, so such a run writes nothing.
      if (!sync.isInPlace(found, plan) && claim === undefined && !input.isStream) {
        if (!(await tryClaim(found.row === undefined ? found : undefined)))
          return [{ input, done: count - 1 }];
        plan = await sync.plan(found);
      }
      yield { found, plan, claim, hasMoved: plan.kind !== "ask" && sync.hasMoved(found) };
    }
    if (!last || !pool.isOpen || input.isStream || (isFailure(last) && last.row === undefined)) return [];
    if (claim === undefined && sync.hasMoreThan(last) && !(await tryClaim(undefined)))
      return [{ input, done: count }];
    failures?.noteRead(input.source);
    return [];
  } finally {
    // Not awaited, since it queues behind a read of standard input that may never end.
    void documents.return(undefined);
    await claim?.leave();
  }
}
