import { GedankenError } from "../../base/index.js";
import type { DocumentFailure, ReadFailure } from "../../documents/index.js";
import { noteFailures, type OpenFailure, openFailures, type StoreCore } from "../../store/index.js";

/** One document can be too long for a model or upset a server. This many in a row point at the model itself. */
const MAX_IN_A_ROW = 10;
const MODEL_FAULTS = new Set(["models_failed", "request_refused", "limit_exceeded"]);

/** The failures of a run, kept in the store for the report. */
export class FailureLog {
  readonly failures: DocumentFailure[] = [];
  readonly #core: StoreCore;
  /** The failures that earlier runs left, and that this run has not met again, by position. */
  #earlier = new Map<string, OpenFailure>();
  /** Files with an earlier failure that this run has not finished reading. */
  #unread = new Set<string>();
  #inARow = 0;

  constructor(core: StoreCore) {
    this.#core = core;
  }

  async open(): Promise<void> {
    const earlier = await openFailures(this.#core);
    this.#earlier = new Map(earlier.map((failure) => [keyOf(failure), failure]));
    this.#unread = new Set(earlier.map(({ file }) => file));
  }

  /** Throws once it is plain that the model fails every document. */
  async add(failure: ReadFailure, code = ""): Promise<void> {
    const { source, reason } = failure;
    this.failures.push({ source, reason });
    const earlier = this.#earlier.get(keyOf(failure));
    this.#earlier.delete(keyOf(failure));
    // Documents that failed before don't count, or a few hopeless ones would bar the way to all that follow.
    const isHopeless = MODEL_FAULTS.has(code) && earlier === undefined && ++this.#inARow >= MAX_IN_A_ROW;
    if (earlier?.reason !== reason) await noteFailures(this.#core, [failure]);
    if (isHopeless)
      throw new GedankenError(
        code,
        `${MAX_IN_A_ROW} documents in a row failed at the model. The last: ${reason}`,
      );
  }

  /** Its earlier failure stands, though it was not tried again. */
  keep(found: Pick<ReadFailure, "file" | "row">): void {
    this.#earlier.delete(keyOf(found));
  }

  noteSuccess(): void {
    this.#inARow = 0;
  }

  get unread(): Iterable<string> {
    return this.#unread;
  }

  /** The file was read to its end, or is gone. */
  noteRead(file: string): void {
    this.#unread.delete(file);
  }

  /** Closes the earlier failures of files that were read again and did not fail there. */
  async clearMended(): Promise<void> {
    const mended = [...this.#earlier.values()].filter(({ file }) => !this.#unread.has(file));
    if (mended.length > 0)
      await noteFailures(
        this.#core,
        mended.map((failure) => ({ ...failure, reason: null })),
      );
  }
}

function keyOf({ file, row = 0 }: Pick<ReadFailure, "file" | "row">): string {
  return `${row} ${file}`;
}
