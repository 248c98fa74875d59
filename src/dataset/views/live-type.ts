import { setImmediate, setTimeout } from "node:timers/promises";
import { messageOf } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { readText, type RecordView, type StoreCore, takeSnapshot } from "../../store/index.js";
import { addLookalikes } from "../doubts/add-lookalikes.js";
import { DoubtFinder } from "../doubts/doubt-finder.js";
import type { Doubt } from "../doubts/doubt.js";
import { doubtsOfOne } from "../doubts/survey-doubts.js";
import { everyRecord } from "../select-records.js";
import { withTexts } from "../with-texts.js";
import { RowIndex } from "./table/row-index.js";
import { type RecordSurvey, RecordSurveyor } from "./types/record-surveyor.js";

/** A request waits this long for a scan. A small store is whole by then, and a large one shows its start. */
export const PATIENCE_MS = 250;
/** A scan lets requests through this often. */
const SLICE_MS = 4;
const REGRADE_MS = 3000;
/** Until the first scan ends, a record is judged by this many others. */
const SAMPLE_SIZE = 1000;

export interface ScanProgress {
  readonly step: "reading" | "checking";
  readonly done: number;
}

/**
 * The rows, doubts and survey of one type under one version, kept up to date by scans in the background. The first
 * scan leaves out the doubts, which take far longer than the rows.
 */
export class LiveType {
  readonly rows: RowIndex;
  survey: RecordSurvey | undefined;
  /** Absent once rows and doubts are whole, so a scan that only looks for changes does not show. */
  progress: ScanProgress | undefined = { step: "reading", done: 0 };
  /** Why the last scan failed. */
  problem: string | undefined;
  /** Rises with each finished scan. */
  scans = 0;
  readonly #core: StoreCore;
  readonly #name: string;
  readonly #schema: SchemaObject;
  /** The revisions of records that were taken in or erased during the scan, which may still read their older state. */
  readonly #edited = new Map<string, string | undefined>();
  readonly #stop = new AbortController();
  readonly #finder: DoubtFinder;
  /** The revision of each record that the finder has. */
  readonly #judged = new Map<string, string>();
  #wanted: string | undefined;
  #scanning: Promise<void> | undefined;
  #lastScanMs = 0;
  #sliceEnd = 0;

  constructor(core: StoreCore, name: string, schema: SchemaObject, key?: readonly string[]) {
    this.#finder = new DoubtFinder(schema, key);
    this.#core = core;
    this.#name = name;
    this.#schema = schema;
    this.rows = new RowIndex(schema);
  }

  /** Starts a scan unless there has been one at this `revision` of the store, and waits for it if that may be quick. */
  async follow(revision: string): Promise<void> {
    if (revision === this.#wanted) return;
    this.#wanted = revision;
    this.#scanning ??= this.#catchUp();
    if (this.#lastScanMs < PATIENCE_MS)
      await Promise.race([this.#scanning, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
  }

  /** Brings a record's row up to date without waiting for a scan, and gives its doubts. */
  async take(record: RecordView): Promise<readonly Doubt[]> {
    const { id, document, revision } = record;
    const hasRow = this.rows.doubtsOf(id) !== undefined;
    if (hasRow && this.rows.put(record)) this.#edited.set(id, revision);
    if (!hasRow || this.progress !== undefined) {
      // The scan may not have come to this record yet.
      const text = await readText(this.#core, document);
      const doubts = await doubtsOfOne(this.#core, record, { text, limit: SAMPLE_SIZE });
      this.rows.setDoubts(id, doubts);
      return doubts;
    }
    if (this.#judged.get(id) !== revision) this.#judge(record, await readText(this.#core, document));
    this.#grade();
    return this.#finder.doubtsOf(id);
  }

  /** Like `take`, with the alternatives that are worth finding only for a record that is being looked at. */
  async inspect(record: RecordView): Promise<readonly Doubt[]> {
    const doubts = await this.take(record);
    const { document, data } = record;
    return doubts.length > 0 && document
      ? addLookalikes(doubts, data, await readText(this.#core, document))
      : doubts;
  }

  forget(id: string): void {
    this.#edited.set(id, undefined);
    this.#remove([id]);
  }

  /** Resolves once every record has its row and its doubts. */
  async whenWhole(): Promise<void> {
    while (this.progress !== undefined) await setTimeout(100);
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.#scanning;
  }

  async #catchUp(): Promise<void> {
    const { signal } = this.#stop;
    for (let reached: string | undefined; reached !== this.#wanted && !signal.aborted;) {
      // While an extraction keeps writing, rest for as long as a scan takes.
      if (reached !== undefined) await setTimeout(this.#lastScanMs, undefined, { signal }).catch(() => {});
      reached = this.#wanted;
      const startedAt = performance.now();
      try {
        if (this.scans === 0) await this.#scan(false);
        await this.#scan(true);
        this.problem = undefined;
      } catch (error) {
        this.problem = messageOf(error);
      }
      this.#lastScanMs = performance.now() - startedAt;
      this.progress = undefined;
      this.scans++;
    }
    this.#scanning = undefined;
  }

  async #scan(isChecking: boolean): Promise<void> {
    const surveyor = new RecordSurveyor(await takeSnapshot(this.#core), this.#name, this.#schema);
    this.survey ??= surveyor.survey;
    this.#edited.clear();
    const gone = new Set(this.rows.ids);
    let done = 0;
    let gradedAt = performance.now();
    const isNew = ({ id, revision }: RecordView): boolean => isChecking && this.#judged.get(id) !== revision;
    for await (const { record, text } of withTexts(this.#core, everyRecord(this.#core, this.#name), isNew)) {
      const { id, revision } = record;
      gone.delete(id);
      await surveyor.add(record);
      if (this.#edited.get(id) === revision) this.#edited.delete(id);
      if (!this.#edited.has(id)) this.rows.put(record);
      if (!this.#edited.has(id) && isNew(record)) this.#judge(record, text);
      done++;
      if (performance.now() < this.#sliceEnd) continue;
      await this.#pause();
      if (this.progress === undefined) continue;
      this.progress = { step: isChecking ? "checking" : "reading", done };
      if (!isChecking || performance.now() - gradedAt < REGRADE_MS) continue;
      this.#grade();
      gradedAt = performance.now();
    }
    this.#remove([...gone]);
    this.survey = surveyor.survey;
    this.#grade();
  }

  #judge(record: RecordView, text: string | undefined): void {
    this.#finder.put(record, text);
    if (record.excluded ?? record.issues) this.rows.setDoubts(record.id, []);
    this.#judged.set(record.id, record.revision);
  }

  #remove(ids: readonly string[]): void {
    this.rows.remove(ids);
    for (const id of ids) if (this.#judged.delete(id)) this.#finder.remove(id);
  }

  #grade(): void {
    for (const id of this.#finder.takeChanged()) this.rows.setDoubts(id, this.#finder.doubtsOf(id));
  }

  async #pause(): Promise<void> {
    await setImmediate(undefined, { signal: this.#stop.signal });
    this.#sliceEnd = performance.now() + SLICE_MS;
  }
}
