import { closeSync, openSync, read } from "node:fs";
import { promisify } from "node:util";
import { GedankenError } from "../../../base/index.js";
import { toLogEntry } from "../../versions/log-entry.js";
import type { LogEntry } from "../../versions/manifest.js";
import { ifPresent } from "./read-file.js";

const CHUNK_BYTES = 64 * 1024;
export const NEWLINE = 0x0a;
const readChunk = promisify(read);
const decoder = new TextDecoder();

/**
 * The values of an open append-only file, in batches. A last line that is cut short was never acknowledged, or is
 * being written now, and is passed over; any other bad line is an error.
 */
export async function* readJsonLines<T>(
  { file, descriptor }: { file: string; descriptor: number | undefined },
  isValid: (value: unknown) => value is T,
): AsyncGenerator<T[]> {
  if (descriptor === undefined) return;
  for (let size = CHUNK_BYTES, offset = 0, linesRead = 0; ;) {
    const { buffer, bytesRead } = await readChunk(descriptor, Buffer.allocUnsafe(size), 0, size, offset);
    const end = buffer.subarray(0, bytesRead).lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const values: T[] = [];
      for (const line of decoder.decode(buffer.subarray(0, end - 1)).split("\n")) {
        const value = parseLine(line);
        linesRead++;
        if (isValid(value)) values.push(value);
        else if (line.trim() !== "") throw damagedLine(file, linesRead);
      }
      offset += end;
      yield values;
    } else if (bytesRead === size) {
      size *= 4;
    } else {
      const last = parseLine(decoder.decode(buffer.subarray(0, bytesRead)));
      if (isValid(last)) yield [last];
      return;
    }
  }
}

export async function readLogFile(file: string): Promise<LogEntry[]> {
  const descriptor = ifPresent(file, () => openSync(file, "r"));
  const batches: unknown[][] = [];
  const isLogEntry = (line: unknown): line is object => toLogEntry(line) !== undefined;
  try {
    for await (const batch of readJsonLines({ file, descriptor }, isLogEntry)) batches.push(batch);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  return batches.flat().flatMap((line) => toLogEntry(line) ?? []);
}

/** The entries of a log's text, without the lines that are none, as a merge may leave them. */
export function logEntriesIn(text = ""): LogEntry[] {
  return text.split("\n").flatMap((line) => toLogEntry(parseLine(line)) ?? []);
}

/** Undefined for text that is not JSON. */
export function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

export function damagedLine(file: string, line: number): GedankenError {
  return new GedankenError(
    "store_damaged",
    `${file}:${line} is not a line that gedanken wrote. Mend or remove that line.`,
  );
}
