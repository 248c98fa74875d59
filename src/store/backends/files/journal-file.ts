import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { setImmediate as nextTick } from "node:timers/promises";
import { isList, isObject } from "../../../base/index.js";
import { EMPTY_JOURNAL, type Journal, type JournalCursor } from "../backend.js";
import type { Entry } from "../entries.js";
import { damagedLine, NEWLINE, parseLine } from "./json-lines.js";
import { ifPresent } from "./read-file.js";

const CHUNK_BYTES = 256 * 1024;
/** A key with more lines than this is found as fast by reading on. */
const MAX_SKIPS = 1000;
const KEYS_OPEN = '{"keys":[';
const HEADER = /^\{"keys":\[\],"generation":"([\w-]+)"\}\r?\n/;
const decoder = new TextDecoder();

/** The first line of a journal's file. */
export function journalHeader(generation: string): string {
  return `${JSON.stringify({ keys: [], generation })}\n`;
}

/** Where each key's lines are. The file only grows within a generation, so only new lines are ever added. */
export class JournalIndex {
  generation = "";
  cursor: JournalCursor = { position: 0, line: 0 };
  /** For each key, its lines as positions in `starts` and `ends`. */
  lines = new Map<string, number | number[]>();
  starts: number[] = [];
  ends: number[] = [];
}

/** One line of a chunk. `keys` is the text between the brackets of its list of keys, quotes included. */
type VisitLine = (keys: string, chunk: Buffer, start: number, end: number, line: number) => void;

/** Opens a journal's file. The descriptor keeps its content readable even if the file is then replaced. */
export function openJournalFile(file: string, index: JournalIndex): Journal {
  const descriptor = ifPresent(file, () => openSync(file, "r"));
  return descriptor === undefined ? EMPTY_JOURNAL : new JournalFile(file, descriptor, index);
}

class JournalFile implements Journal {
  readonly generation: string;
  readonly end: number;
  readonly #file: string;
  readonly #descriptor: number;
  readonly #index: JournalIndex;

  constructor(file: string, descriptor: number, index: JournalIndex) {
    this.#file = file;
    this.#descriptor = descriptor;
    this.#index = index;
    const { size, ino } = fstatSync(descriptor);
    this.end = size;
    // The inode changes when an editor saves the file, which may shift every line.
    this.generation = `${HEADER.exec(decoder.decode(this.#bytes(0, 80)))?.[1]} ${ino}`;
  }

  async *read(key?: string, cursor: JournalCursor = { position: 0, line: 0 }): AsyncGenerator<Entry[]> {
    const quoted = key === undefined ? "" : `"${key}"`;
    for (let isFirst = true; ; isFirst = false) {
      // Reads are synchronous, since they come from the page cache. This lets other work run between them.
      if (!isFirst) await nextTick();
      if (key !== undefined) this.#skipTo(key, cursor);
      const batch: Entry[] = [];
      const hasMore = this.#scanChunk(cursor, (keys, chunk, start, end, line) => {
        if (keys.includes(quoted)) batch.push(this.#parse(chunk.toString("utf8", start, end), line));
      });
      if (batch.length > 0) yield batch;
      if (!hasMore) return;
    }
  }

  async find(keys: readonly string[]): Promise<Entry[]> {
    const index = this.#catchUp();
    const found = new Set(keys.flatMap((key) => index.lines.get(key) ?? []));
    return [...found]
      .sort((a, b) => a - b)
      .flatMap((line) => {
        const [start = 0, end = 0] = [index.starts[line], index.ends[line]];
        return end > this.end ? [] : this.#parse(decoder.decode(this.#bytes(start, end - start)), line);
      });
  }

  async tail(): Promise<JournalCursor> {
    const { cursor: indexed } = this.#catchUp();
    const cursor = indexed.position <= this.end ? { ...indexed } : { position: 0, line: 0 };
    while (this.#scanChunk(cursor, () => {}));
    return cursor;
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  /** Passes over the lines that the index, as far as it has been built, knows to lack the key. */
  #skipTo(key: string, cursor: JournalCursor): void {
    const { generation, lines, starts, cursor: indexed } = this.#index;
    const known = lines.get(key) ?? [];
    if (generation !== this.generation || (typeof known !== "number" && known.length > MAX_SKIPS)) return;
    const line = [known].flat().find((each) => each > cursor.line);
    const next = line === undefined ? indexed : { position: starts[line] ?? 0, line: line - 1 };
    if (next.position > cursor.position && next.position <= this.end) Object.assign(cursor, next);
  }

  #catchUp(): JournalIndex {
    const index = this.#index;
    if (index.generation !== this.generation || index.cursor.position > fstatSync(this.#descriptor).size)
      Object.assign(index, new JournalIndex(), { generation: this.generation });
    const { cursor, lines, starts, ends } = index;
    const add: VisitLine = (keys, _chunk, start, end, line) => {
      starts[line] = cursor.position + start;
      ends[line] = cursor.position + end;
      // Parsed rather than sliced, since a slice of the chunk's text would keep all of that text alive.
      const parsed = parseLine(`[${keys}]`);
      if (!isList(parsed)) throw damagedLine(this.#file, line);
      for (const key of parsed as string[]) {
        const known = lines.get(key);
        if (known === undefined) lines.set(key, line);
        else if (typeof known === "number") lines.set(key, [known, line]);
        else known.push(line);
      }
    };
    while (this.#scanChunk(cursor, add));
    return index;
  }

  /**
   * Visits the next whole lines without parsing them, moves the cursor past them, and says whether more may follow.
   * A last line that is cut short was never acknowledged, or is being written now, and is passed over.
   */
  #scanChunk(cursor: JournalCursor, visit: VisitLine): boolean {
    const left = this.end - cursor.position;
    if (left <= 0) return false;
    let chunk = this.#bytes(cursor.position, Math.min(left, CHUNK_BYTES));
    for (let size = CHUNK_BYTES; !chunk.includes(NEWLINE) && size < left;)
      chunk = this.#bytes(cursor.position, Math.min(left, (size *= 4)));
    const length =
      chunk.lastIndexOf(NEWLINE) + 1 || (isEntry(parseLine(decoder.decode(chunk))) ? chunk.length : 0);
    // In Latin-1 a character is a byte, so offsets agree, and decoding is a plain copy.
    const text = chunk.toString("latin1", 0, length);
    let { line } = cursor;
    for (let start = 0, end; start < length; start = end + 1) {
      end = text.indexOf("\n", start);
      if (end === -1) end = length;
      line++;
      const close = text.startsWith(KEYS_OPEN, start) ? text.indexOf('],"', start) : -1;
      const keys =
        close !== -1 && close < end
          ? text.slice(start + KEYS_OPEN.length, close)
          : this.#keysOfEdited(chunk.subarray(start, end), line);
      if (keys !== "") visit(keys, chunk, start, end, line);
    }
    cursor.position += length;
    cursor.line = line;
    return length > 0 && cursor.position < this.end;
  }

  /** For a line that is blank, or that someone has spaced or ordered differently. */
  #keysOfEdited(bytes: Buffer, line: number): string {
    const text = decoder.decode(bytes);
    if (text.trim() === "" || HEADER.test(`${text}\n`)) return "";
    return JSON.stringify(this.#parse(text, line).keys).slice(1, -1);
  }

  #parse(text: string, line: number): Entry {
    const entry = parseLine(text);
    if (isEntry(entry)) return entry;
    throw damagedLine(this.#file, line);
  }

  #bytes(position: number, length: number): Buffer {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(this.#descriptor, buffer, 0, length, position));
  }
}

function isEntry(value: unknown): value is Entry {
  if (!isObject(value) || !isList(value.keys) || typeof value.kind !== "string") return false;
  return value.kind !== "outcome" || isList(value.records);
}
