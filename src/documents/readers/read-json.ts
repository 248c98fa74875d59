import { isObject, messageOf } from "../../base/index.js";
import { decode, peek } from "../decode.js";
import {
  type FileEntry,
  MAX_VALUE_CHARACTERS,
  MAX_VALUE_DEPTH,
  type FormatReader,
  type ReaderContext,
  unreadable,
  VALUE_TOO_LONG,
  valueEntry,
} from "../entry.js";
import { JsonEntries } from "./json-entries.js";

/** Escapes can make a line six times as long as the text that it holds. */
const MAX_LINE_CHARACTERS = 6 * MAX_VALUE_CHARACTERS;

/** One value, a list of values, or values one after another. */
export const readJson: FormatReader = (bytes, context) =>
  readValues(decode(bytes, context.encoding), context);

/** A value to a line, so that a bad line fails alone. */
export const readJsonLines: FormatReader = async function* (bytes, context) {
  const { head, all } = await peek(decode(bytes, context.encoding), (chunks) =>
    chunks.some((chunk) => /\S./s.test(chunk)),
  );
  const isOrdinaryJson = /^\s*(?:\[\s*\{|[[{] *\n)/.test(head.join(""));
  // A line of envelopes is not held, since it may be far longer than any of its items.
  if (isOrdinaryJson || context.items !== undefined) return yield* readValues(all, context);
  let number = 0;
  const entriesOf = (line: string | undefined): FileEntry[] => {
    // One note is enough for a file of envelopes.
    const note = ++number === 1 ? context.note : () => {};
    const entries =
      line === undefined ? [{ reason: VALUE_TOO_LONG }] : line === "" ? [] : parseLine(line, number, note);
    return entries.map((entry) => Object.assign(entry, { listed: true }));
  };
  for await (const lines of linesOf(all)) yield lines.flatMap(entriesOf);
};

async function* readValues(
  chunks: AsyncIterable<string>,
  context: ReaderContext,
): AsyncGenerator<FileEntry[], void> {
  const entries = new JsonEntries({ ...context, splitsLists: true });
  const batch: FileEntry[] = [];
  let number = 1;
  let piece = "";
  try {
    // In small pieces, since the tokenizer tells no position and drops what it has read of a piece that has an error.
    for await (const chunk of chunks) {
      for (piece of chunk.split(/(?<=\n|\},)/)) {
        batch.push(...entries.take(piece));
        if (piece.endsWith("\n")) number++;
      }
      yield batch.splice(0);
    }
    if (piece.endsWith("\n")) number--;
    yield [...entries.take()];
  } catch (error) {
    yield batch;
    throw error instanceof SyntaxError ? unreadable(notJson(number, piece, error)) : error;
  }
}

function parseLine(line: string, number: number, note: ReaderContext["note"]): FileEntry[] {
  const plain = number > 1 ? plainObject(line) : undefined;
  if (plain !== undefined) return [valueEntry("json", plain.value, () => plain.text)];
  const entries = new JsonEntries({ splitsLists: false, note });
  try {
    return [...entries.take(`${line.trimEnd().replace(/,$/, "")}\n`), ...entries.take()];
  } catch (error) {
    return [{ reason: error instanceof SyntaxError ? notJson(number, line, error) : messageOf(error) }];
  }
}

/** A line that has no key twice, and of which `JSON.parse` loses no digit, needs no tokenizer. */
function plainObject(line: string): { value: object; text: string } | undefined {
  // Only the tokenizer enforces the limit of depth.
  if (line.length > 2 * MAX_VALUE_DEPTH && line.split(/[[{]/, MAX_VALUE_DEPTH + 1).length > MAX_VALUE_DEPTH)
    return undefined;
  // An integer past 2^53 is kept as text, even one that a double happens to hold.
  if (/\d{16}/.test(line)) return undefined;
  try {
    const value: unknown = JSON.parse(line);
    const text = JSON.stringify(value);
    const keysIn = (json: string) => json.match(/"\s*:/g)?.length;
    const isWhole =
      text === line || (keysIn(text) === keysIn(line) && !/[\d.]{17}|[:,[]\s*-?[\d.]+e|-0\b/i.test(line));
    return isObject(value) && isWhole ? { value, text } : undefined;
  } catch {
    return undefined;
  }
}

function notJson(number: number, text: string, error: unknown): string {
  const shown = text.trim();
  return `Line ${number} is not valid JSON (${messageOf(error)}). Mend it near: ${shown.length > 80 ? `${shown.slice(0, 80)}…` : shown}`;
}

/** Undefined stands for a line that is too long to hold. */
async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<(string | undefined)[]> {
  let line: string | undefined = "";
  for await (const chunk of chunks) {
    const [first = "", ...others] = chunk.split("\n");
    const lines: (string | undefined)[] = [
      line === undefined || line.length > MAX_LINE_CHARACTERS ? undefined : line + first,
      ...others,
    ];
    line = lines.pop();
    yield lines;
  }
  yield [line];
}
