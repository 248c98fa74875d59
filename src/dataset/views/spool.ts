import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SLAB_BYTES = 1024 * 1024;
/** Later slabs go to a file once they are full. */
const SLABS_IN_MEMORY = 16;
/** While texts are read in their order, one system call fetches this much. */
const READ_AHEAD_BYTES = 128 * 1024;

const closer = new FinalizationRegistry(closeSync);

/** Where a spool has one text. */
export interface Spooled {
  readonly slab: number;
  readonly start: number;
  readonly length: number;
}

/**
 * Keeps many texts outside the heap, and most of a large amount in a temporary file. That has no name, so no other user
 * can open it, and no kill leaves it behind. Where it cannot be written, all stays in memory.
 */
export class Spool {
  /** Each with its bytes, or their position in the file. */
  readonly #slabs: (Buffer | number)[] = [];
  readonly #slabsInMemory: number;
  #current: Buffer = Buffer.alloc(0);
  #used = 0;
  #file: { readonly descriptor: number; size: number } | undefined;
  /** The stretch of the file that was read last. */
  readonly #window = { bytes: Buffer.alloc(0), start: 0, end: 0 };

  constructor(slabsInMemory = SLABS_IN_MEMORY) {
    this.#slabsInMemory = slabsInMemory;
  }

  add(text: string): Spooled {
    const room = 3 * text.length + 1;
    if (this.#used + room > this.#current.length) {
      const isFree = this.#slabs.length > this.#slabsInMemory && this.#spill();
      if (!isFree || room > this.#current.length) this.#current = Buffer.alloc(Math.max(SLAB_BYTES, room));
      this.#slabs.push(this.#current);
      this.#used = 0;
    }
    const start = this.#used;
    this.#used += this.#current.write(text, start);
    return { slab: this.#slabs.length - 1, start, length: this.#used - start };
  }

  /** As UTF-8, which is valid until the next call of any method. Quickest in the order of adding. */
  read({ slab, start, length }: Spooled): Buffer {
    const place = this.#slabs[slab]!;
    if (typeof place !== "number") return place.subarray(start, start + length);
    const [window, from] = [this.#window, place + start];
    if (from < window.start || from + length > window.end) {
      const isInOrder = from >= window.start && from < window.end + READ_AHEAD_BYTES;
      const size = Math.max(length, isInOrder ? READ_AHEAD_BYTES : 0);
      if (window.bytes.length < size) window.bytes = Buffer.alloc(2 * size);
      window.end = from + readSync(this.#file!.descriptor, window.bytes, 0, size, from);
      window.start = from;
    }
    return window.bytes.subarray(from - window.start, from - window.start + length);
  }

  /** Overwrites a text, which may be of a record that is erased. */
  wipe({ slab, start, length }: Spooled): void {
    const place = this.#slabs[slab]!;
    if (typeof place !== "number") return void place.fill(0, start, start + length);
    writeSync(this.#file!.descriptor, Buffer.alloc(length), 0, length, place + start);
    const window = this.#window;
    window.bytes.fill(0, 0, window.end - window.start);
    window.end = window.start;
  }

  /** Frees the file now, and not when the spool is collected. */
  close(): void {
    if (closer.unregister(this)) closeSync(this.#file!.descriptor);
  }

  #spill(): boolean {
    try {
      const file = (this.#file ??= { descriptor: this.#open(), size: 0 });
      if (writeSync(file.descriptor, this.#current, 0, this.#used, file.size) < this.#used) return false;
      this.#slabs[this.#slabs.length - 1] = file.size;
      file.size += this.#used;
      return true;
    } catch {
      return false;
    }
  }

  #open(): number {
    const name = join(tmpdir(), `gedanken-${randomUUID()}`);
    const descriptor = openSync(name, "wx+", 0o600);
    closer.register(this, descriptor, this);
    rmSync(name);
    return descriptor;
  }
}
