import { codeOf } from "../base/index.js";
import { limitOf, unreadable } from "./entry.js";

type Bytes = AsyncIterable<Uint8Array>;

const BYTE_ORDER_MARKS = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };
const HOW_TO_DECODE =
  'If it is text, name its encoding, as with --encoding windows-1252, or save it as UTF-8 (in Excel, "CSV UTF-8").';

/** The text of a file, in chunks, with every line end as `\n`. A byte order mark overrides `encoding`. */
export async function* decode(bytes: Bytes, encoding = "utf-8"): AsyncGenerator<string> {
  const { head, all } = await peek(bytes, (chunks) => Buffer.concat(chunks).length >= 3);
  const decoder = new TextDecoder(markedEncoding(Buffer.concat(head)) ?? encoding, { fatal: true });
  const name = decoder.encoding.replace("utf", "UTF");
  let endedInReturn = false;
  let isFirst = true;
  try {
    for await (const chunk of all) {
      // Without `stream`, Node 20 and 22 decode windows-1252 as Latin-1, which has no €.
      const text = decoder.decode(chunk, { stream: true });
      if (isFirst && /^[^\n]*\0/.test(text))
        throw unreadable(`It is a binary file, not ${name} text. ${HOW_TO_DECODE}`);
      yield (endedInReturn ? text.replace(/^\n/, "") : text).replaceAll(/\r\n?/g, "\n");
      endedInReturn = text.endsWith("\r");
      isFirst = false;
    }
    decoder.decode();
  } catch (error) {
    if (codeOf(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw unreadable(`It is not ${name} text: it is binary, or in another encoding. ${HOW_TO_DECODE}`);
  }
}

/** The encoding that a byte order mark declares. */
export function markedEncoding(head: Buffer): string | undefined {
  const start = head.toString("hex", 0, 3);
  return Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1];
}

/** The whole text. Reading stops as soon as it is past the limit. */
export async function joinText(
  chunks: AsyncIterable<string>,
  limit: { characters: number; reason: string },
): Promise<string> {
  let text = "";
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > limit.characters) throw unreadable(limit.reason);
  }
  return text;
}

/** The whole file. Reading stops as soon as it is past the limit. `kind` is as in "a PDF". */
export async function joinBytes(bytes: Bytes, limit: { megabytes: number; kind: string }): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit.megabytes * 1e6)
      throw unreadable(
        `It is larger than ${limitOf(limit.megabytes, `MB for ${limit.kind}`)}. Split it, or save a smaller copy.`,
      );
  }
  return Buffer.concat(chunks);
}

/** Bytes in memory, in chunks of the size that a file gives. */
export async function* chunksOf(bytes: Uint8Array): Bytes {
  for (let start = 0; start < bytes.length; start += 65_536) yield bytes.subarray(start, start + 65_536);
}

/** The first chunks of a stream, until they are enough, and the stream again from its start. */
export async function peek<Chunk>(
  stream: AsyncIterable<Chunk>,
  isEnough: (head: readonly Chunk[]) => boolean,
): Promise<{ head: Chunk[]; all: AsyncIterable<Chunk> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const head: Chunk[] = [];
  while (!isEnough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* all(): AsyncGenerator<Chunk> {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all() };
}

export async function* oneByOne<Item>(
  batches: AsyncIterable<readonly Item[]> | Iterable<readonly Item[]>,
): AsyncGenerator<Item> {
  for await (const batch of batches) for (const item of batch) yield item;
}
