import { setImmediate, setTimeout } from "node:timers/promises";
import { messageOf, Mutex } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import {
  findRecord,
  readText,
  type RecordChange,
  RecordFeed,
  type RecordView,
  type Snapshot,
  type StoreCore,
} from "../../store/index.js";
import { addLookalikes } from "../doubts/add-lookalikes.js";
import { DoubtFinder, needsLocating } from "../doubts/doubt-finder.js";
import type { Doubt } from "../doubts/doubt.js";
import { slotOf } from "../doubts/survey-doubts.js";
import { withTexts } from "../with-texts.js";
import { RowIndex } from "./table/row-index.js";
import { type RecordSurvey, RecordSurveyor, type Surveyed } from "./types/record-surveyor.js";

/** Requests wait this long for a pass. A small store is whole by then, and a large one shows its start. */
export const PATIENCE_MS = 250;
/** A pass lets requests through this often. */
const SLICE_MS = 4;
/** The first pass gives doubts once it has this many records, and again at its end. */
const EARLY_GRADING = 2000;

/** A pass over no more changes than this shows no progress. */
const QUIET_CHANGES = 2000;

/** Of a long pass, in records. */
export interface ScanProgress {
  readonly done: number;
}

/** The version that a type's records are read under. */
interface Reading {
  readonly snapshot: Snapshot;
  readonly name: string;
  readonly schema: SchemaObject;
  readonly key: readonly string[] | undefined;
}

/**
 * The rows, doubts and survey of one type under one version. One pass reads all its records in the background, and each
 * later one only what the journal has gained.
 */
export class LiveType {
  /** Absent once rows and doubts are whole. */
  progress: ScanProgress | undefined = { done: 0 };
  /** Why the last pass failed. */
  problem: string | undefined;
  /** Rises with each finished pass. */
  passes = 0;
  readonly #core: StoreCore;
  readonly #feed: RecordFeed;
  readonly #rows: RowIndex;
  readonly #finder: DoubtFinder;
  readonly #surveyor: RecordSurveyor;
  /** What the version before showed. It stands in until the first pass has ended, so that the table never empties. */
  #standIn: Pick<LiveType, "rows" | "survey"> | undefined;
  /** By slot. */
  readonly #known = new Map<string, { readonly revision: string; readonly surveyed: Surveyed }>();
  /** The ids that were taken in or erased during a pass, which may still read their older state. */
  readonly #overtaken = new Set<string>();
  readonly #turns = new Mutex();
  readonly #stop = new AbortController();
  #wanted: string | undefined;
  #queued: Promise<void> | undefined;
  /** Ends with the latest pass, or when requests have waited long enough for it. */
  #patience: Promise<unknown> | undefined;
  #sliceEnd = 0;

  constructor(core: StoreCore, { snapshot, name, schema, key }: Reading, before?: LiveType) {
    this.#core = core;
    this.#feed = new RecordFeed(core, name, { withHeld: true });
    this.#rows = new RowIndex(schema);
    this.#finder = new DoubtFinder(schema, key);
    this.#surveyor = new RecordSurveyor(snapshot, name, schema);
    this.#standIn = before && { rows: before.rows, survey: before.survey };
  }

  get rows(): RowIndex {
    return this.#standIn?.rows ?? this.#rows;
  }

  get survey(): RecordSurvey {
    return this.#standIn?.survey ?? this.#surveyor.survey;
  }

  /** Starts a pass unless there has been one at this `revision` of the store, and waits for it if that may be quick. */
  async follow(revision: string): Promise<void> {
    if (revision !== this.#wanted || (this.#overtaken.size > 0 && this.#turns.isIdle)) {
      this.#wanted = revision;
      const isBusy = this.progress !== undefined && !this.#turns.isIdle;
      this.#queued ??= this.#turns.run(() => {
        this.#queued = undefined;
        return this.#catchUp();
      });
      if (!isBusy) this.#patience = Promise.race([this.#queued, setTimeout(PATIENCE_MS, 0, { ref: false })]);
    }
    await this.#patience;
  }

  /** Calls `look` once the rows have all that the store has now, and before they take in more. */
  whenWhole<Result>(look: (rows: RowIndex) => Result): Promise<Result> {
    return this.#turns.run(async () => {
      await this.#pass();
      return look(this.#rows);
    });
  }

  /** Gives a record's doubts. Its row is brought up to date even if a long pass is under way. */
  async take(record: RecordView): Promise<readonly Doubt[]> {
    const slot = slotOf(record);
    if (!this.#turns.isIdle && this.#known.get(slot)?.revision !== record.revision) {
      const text = await readText(this.#core, record.document);
      if (!this.#turns.isIdle) {
        this.#overtaken.add(record.id);
        // A record that the pass has not come to gets its row in its turn.
        if (this.#known.has(slot)) await this.#put(record, text);
        else this.#finder.put({ ...record, id: slot }, text);
        this.#standIn?.rows.put(record);
        this.rows.setDoubts(slot, this.#finder.doubtsOf(slot));
      }
    }
    return this.#finder.doubtsOf(slot);
  }

  /** Like `take`, with the alternatives that are worth finding only for a record that is being looked at. */
  async inspect(record: RecordView): Promise<readonly Doubt[]> {
    const doubts = await this.take(record);
    const { document, data } = record;
    return doubts.length > 0 && document
      ? addLookalikes(doubts, data, await readText(this.#core, document))
      : doubts;
  }

  /** Takes out an erased record at once. */
  forget(id: string): void {
    this.#overtaken.add(id);
    this.#remove(slotsOf(id));
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.#turns.drained();
  }

  async #catchUp(): Promise<void> {
    await this.#pass().catch((error: unknown) => {
      // So that the next request tries again, as after a lost connection.
      this.#wanted = undefined;
      this.problem = messageOf(error);
    });
  }

  async #pass(): Promise<void> {
    try {
      this.#stop.signal.throwIfAborted();
      const { isWhole, erased, records } = await this.#feed.changes();
      this.#remove(erased.flatMap(slotsOf));
      if (isWhole) this.progress = { done: 0 };
      const gone = new Set(isWhole ? this.#known.keys() : []);
      const changed = this.#changedAmong(records, gone, isWhole);
      for await (const { record, text } of withTexts(this.#core, changed, needsLocating)) {
        if (!this.#overtaken.has(record.id)) await this.#put(record, text);
        else if (!this.#known.has(slotOf(record))) await this.#reread(record.id);
        if (this.passes === 0 && this.#known.size === EARLY_GRADING) await this.#grade();
        if (performance.now() > this.#sliceEnd) await this.#pause();
      }
      this.#remove([...gone]);
      for (const id of this.#overtaken) {
        this.#overtaken.delete(id);
        await this.#reread(id);
      }
      await this.#grade();
      this.problem = undefined;
      this.passes++;
    } finally {
      this.progress = this.#standIn = undefined;
    }
  }

  /** Keeps `gone` up to date with the slots that have no record. */
  async *#changedAmong(changes: AsyncIterable<RecordChange>, gone: Set<string>, isWhole: boolean) {
    let done = 0;
    for await (const { record, ...place } of changes) {
      const slot = slotOf(place);
      if (record === undefined) gone.add(slot);
      else gone.delete(slot);
      if (record && (++done > QUIET_CHANGES || isWhole)) this.progress = { done };
      // A record that the journal names may read differently at the same revision, by a change to its sibling.
      if (record && !(isWhole && this.#known.get(slot)?.revision === record.revision)) yield record;
      else if (performance.now() > this.#sliceEnd) await this.#pause();
    }
  }

  async #reread(id: string): Promise<void> {
    const record = await findRecord(this.#core, id);
    if (record) await this.#put(record, await readText(this.#core, record.document));
    else this.#remove(slotsOf(id));
  }

  async #put(record: RecordView, text: string | undefined): Promise<void> {
    const slot = slotOf(record);
    const surveyed = await this.#surveyor.add(record);
    this.#surveyor.remove(this.#known.get(slot)?.surveyed);
    this.#known.set(slot, { revision: record.revision, surveyed });
    this.#rows.put(record);
    this.#finder.put(record.held ? { ...record, id: slot } : record, text);
    if (record.excluded ?? record.issues) this.#rows.setDoubts(slot, []);
  }

  #remove(slots: readonly string[]): void {
    this.#rows.remove(slots);
    this.#standIn?.rows.remove(slots);
    for (const slot of slots) {
      this.#surveyor.remove(this.#known.get(slot)?.surveyed);
      this.#known.delete(slot);
      this.#finder.remove(slot);
    }
  }

  async #grade(): Promise<void> {
    for (const slot of this.#finder.takeChanged()) {
      this.#rows.setDoubts(slot, this.#finder.doubtsOf(slot));
      if (performance.now() > this.#sliceEnd) await this.#pause();
    }
  }

  async #pause(): Promise<void> {
    await setImmediate(undefined, { signal: this.#stop.signal });
    this.#sliceEnd = performance.now() + SLICE_MS;
  }
}

function slotsOf(id: string): string[] {
  return [id, slotOf({ id, held: true })];
}
