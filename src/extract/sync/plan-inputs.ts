import { createHash } from "node:crypto";
import {
  digestOf,
  type DocumentFailure,
  findRows,
  type FoundDocument,
  type Input,
  isFailure,
  isSlowToRead,
  type ReadFailure,
  type ReadOptions,
  settlesInTime,
} from "../../documents/index.js";
import type { OutcomeSummary, Store } from "../../store/index.js";
import type { ExtractOptions } from "../extract-options.js";
import { disputedSpelling } from "../tables/disputed-spelling.js";
import type { Pool } from "../scheduling/pool.js";
import { type Table, TableGatherer } from "../tables/table.js";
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

/** Documents that need nothing. */
export interface KeptDocuments {
  readonly kept: readonly PlannedDocument[];
}

/** The outcomes of a file that was not even read. */
export interface SyncedFile {
  readonly synced: readonly OutcomeSummary[];
  readonly file: string;
}

/** The rows of a table that need work. The caller has dealt with them when it asks for what comes next. */
export interface PlannedTable {
  readonly table: Table;
  readonly claim?: FileClaim;
}

export type Planned = PlannedDocument | KeptDocuments | SyncedFile | PlannedTable | ReadFailure;

export interface PlanningRun {
  /** The hashes of contents that have failed, and are not tried again. */
  readonly passOver?: ReadonlySet<string>;
  readonly options: ExtractOptions & { readonly store: Store };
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
): AsyncGenerator<Planned> {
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

/** Returns the rest of the file, to be planned later, if another run holds its lock. */
async function* planFile(
  { input, done }: FileToRead,
  run: PlanningRun,
  keepWaiting: () => boolean,
): AsyncGenerator<Planned, FileToRead[]> {
  const { sync, pool, failures, reading, passOver } = run;
  const synced = done === 0 && (await sync.syncedOutcomes(input));
  if (synced) {
    yield { synced, file: input.source };
    failures?.noteRead(input.source);
    return [];
  }
  const bytes = isSlowToRead(input) ? await digestOf(input) : undefined;
  const batches = findRows(input, done > 0 ? { ...reading, onNote: undefined } : reading);
  const contents = createHash("sha256");
  let gatherer: TableGatherer | undefined;
  let claim: FileClaim | undefined;
  const tryClaim = async (only: FoundDocument | undefined): Promise<boolean> =>
    (claim = await sync.claim(input, only, keepWaiting)) !== undefined;
  async function* gathered(): AsyncGenerator<PlannedTable | ReadFailure> {
    for (const table of gatherer?.take() ?? []) {
      const reason = await disputedSpelling(table, run.options);
      yield reason === undefined ? { table, claim } : { source: table.name, file: table.file, reason };
    }
  }
  try {
    let last: FoundDocument | ReadFailure | undefined;
    let count = 0;
    for (;;) {
      const next = pool.next(batches);
      // A stream may stay open, so its rows are dealt with whenever it falls silent.
      if (input.isStream && gatherer?.isEmpty === false && (gatherer.isFull || !(await settlesInTime(next))))
        yield* gathered();
      const batch = await next;
      if (batch === undefined) break;
      const { documents, rows } = batch;
      if (bytes)
        contents.update(documents.map((found) => (isFailure(found) ? "failed" : found.hash)).join(""));
      const kept: PlannedDocument[] = [];
      for (const [index, found] of documents.entries()) {
        last = found;
        const row = rows[index];
        if (row) gatherer ??= await TableGatherer.open();
        if (count++ < done || isFailure(found) || passOver?.has(found.hash)) {
          if (row) gatherer?.add(row, { isWanted: false });
          if (count > done && isFailure(found)) yield found;
          else if (count > done) failures?.keep(found);
          continue;
        }
        const planning = sync.plan(found);
        let plan = planning instanceof Promise ? await planning : planning;
        // A file with nothing to do is neither claimed nor aligned, so such a run writes nothing.
        if (claim === undefined && !input.isStream && !sync.isInPlace(found, plan)) {
          if (!(await tryClaim(found.row === undefined ? found : undefined))) {
            if (kept.length > 0) yield { kept };
            return [{ input, done: count - 1 }];
          }
          plan = await sync.plan(found);
        }
        // An erased row stays out of the table's profile, which a model is shown.
        if (row && !(plan.kind === "skip" && plan.isErased))
          gatherer?.add(row, { isWanted: plan.kind === "ask" });
        if (row && plan.kind === "ask") continue;
        const planned = { found, plan, claim, hasMoved: plan.kind !== "ask" && sync.hasMoved(found) };
        if (plan.kind === "skip") kept.push(planned);
        else if (pool.isOpen) yield planned;
      }
      if (kept.length > 0) yield { kept };
    }
    if (pool.isOpen) yield* gathered();
    if (!last || !pool.isOpen || input.isStream || (isFailure(last) && last.row === undefined)) return [];
    if (claim === undefined && sync.hasMoreThan(last) && !(await tryClaim(undefined)))
      return [{ input, done: count }];
    failures?.noteRead(input.source);
    if (bytes && count > 1) await sync.noteContents(input, { bytes, hashes: contents.digest("hex") });
    return [];
  } finally {
    // Not awaited, since it queues behind a read of standard input that may never end.
    void batches.return(undefined);
    await claim?.leave();
  }
}
