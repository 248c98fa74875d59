import {
  appendFileSync,
  closeSync,
  constants,
  fstatSync,
  fsync,
  ftruncateSync,
  openSync,
  readSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { OWNER_ONLY, syncFolder } from "./durable.js";
import { NEWLINE, parseLine } from "./json-lines.js";

const TAIL_BYTES = 64 * 1024;
const syncFile = promisify(fsync);

/** Appends lines to one file while the store's lock is held, so that many lines share one sync. */
export class Appender {
  size: number;
  readonly #file: string;
  readonly #descriptor: number;
  readonly #isNew: boolean;

  constructor(file: string) {
    this.#file = file;
    // Not in append mode, in which Windows cannot truncate a file. The lock keeps the end where we last saw it.
    this.#descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT);
    this.size = fstatSync(this.#descriptor).size;
    this.#isNew = this.size === 0;
  }

  /** Ends a last line that an editor left open, and sets aside one that a crash cut short. */
  closeLastLine(): void {
    const tail = this.#openLine();
    if (tail.length === 0) return;
    const text = new TextDecoder().decode(tail);
    if (parseLine(text) !== undefined) return this.append("\n");
    appendFileSync(`${this.#file}.torn`, `${text}\n`, { mode: OWNER_ONLY });
    this.truncate(this.size - tail.length);
  }

  append(text: string): void {
    const bytes = Buffer.from(text);
    for (let written = 0; written < bytes.length;)
      written += writeSync(this.#descriptor, bytes, written, bytes.length - written, this.size + written);
    this.size += bytes.length;
  }

  truncate(size: number): void {
    ftruncateSync(this.#descriptor, size);
    this.size = size;
  }

  async sync(): Promise<void> {
    await syncFile(this.#descriptor);
    if (this.#isNew) await syncFolder(dirname(this.#file));
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  /** The bytes after the last newline. */
  #openLine(): Buffer {
    for (let length = 1; ; length = Math.max(TAIL_BYTES, 4 * length)) {
      const tail = Buffer.alloc(Math.min(length, this.size));
      readSync(this.#descriptor, tail, 0, tail.length, this.size - tail.length);
      if (tail.includes(NEWLINE) || tail.length === this.size)
        return tail.subarray(tail.lastIndexOf(NEWLINE) + 1);
    }
  }
}
