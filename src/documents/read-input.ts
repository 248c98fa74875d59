import { applyVision } from "./attachments/apply-vision.js";
import { withAttached } from "./attachments/with-attached.js";
import { chunksOf, oneByOne, peek } from "./decode.js";
import {
  type Document,
  type FoundDocument,
  isFailure,
  numberedSource,
  type Origin,
  type ReadFailure,
  type Row,
} from "./document.js";
import { type FileEntry, type ReaderContext, unreadable } from "./entry.js";
import { describeFileError, findInputs, type Input } from "./find-inputs.js";
import { formatOfExtension, FORMATS } from "./formats.js";
import { guessFormat, isEnoughToGuess } from "./guess-format.js";
import { checkReadOptions, type ReadOptions } from "./read-options.js";

interface NotedReadOptions extends ReadOptions {
  /** Told what was passed over without being a failure, such as a title above a table. */
  readonly onNote?: (source: string, message: string) => void;
}

/** The documents of files and folders, with their text. Sources start at the folder that holds `storeFolder`. */
export async function* readDocuments(
  paths: readonly string[],
  { storeFolder, ...options }: NotedReadOptions & { readonly storeFolder?: string },
): AsyncGenerator<Document | ReadFailure> {
  checkReadOptions(options);
  for (const input of findInputs(paths, storeFolder, options.onNote))
    yield* isFailure(input) ? [input] : readInput(input, options);
}

/** The documents of one input, with their text. */
export async function* readInput(
  input: Input,
  options: NotedReadOptions = {},
): AsyncGenerator<Document | ReadFailure> {
  for await (const found of findDocuments(input, options))
    yield isFailure(found) ? found : await found.read();
}

/** The documents of one input. A failure under the input's own source means that it was not read to its end. */
export function findDocuments(
  input: Input,
  options?: NotedReadOptions,
): AsyncGenerator<FoundDocument | ReadFailure> {
  return oneByOne(findBatches(input, options));
}

/** The same, as many at a time as are at hand. */
export async function* findBatches(
  input: Input,
  options: NotedReadOptions = {},
): AsyncGenerator<(FoundDocument | ReadFailure)[]> {
  const file = input.source;
  const sourceOf = input.isStream ? streamSources(file) : undefined;
  const place = (entry: FileEntry, row?: number): FoundDocument | ReadFailure => {
    const source =
      sourceOf && "hash" in entry ? sourceOf(entry.hash) : row ? numberedSource(file, row) : file;
    const origin = input.isStream || row === undefined ? { source, file: source } : { source, file, row };
    return "reason" in entry ? { ...origin, reason: entry.reason } : new Found(origin, entry, within);
  };
  const context: ReaderContext = {
    ...options,
    note: (message) => options.onNote?.(file, message),
    depth: 0,
    withAttached,
    readInner: (bytes, extension, inner) => readEntries({ extension, open: () => chunksOf(bytes) }, inner),
  };
  const within = { context, modifiedMs: input.modifiedMs ?? Infinity };
  let count = 0;
  // Whether the first entry is numbered depends on whether a second follows.
  let only: FileEntry | undefined;
  let fault: string | undefined;
  try {
    for await (const entries of readEntries(input, context)) {
      const batch = [];
      for (const entry of entries) {
        if (only !== undefined) batch.push(place(only, 1));
        only = ++count === 1 && !entry.listed ? entry : undefined;
        if (only === undefined) batch.push(place(entry, count));
      }
      if (batch.length > 0) yield batch;
    }
    if (count === 0) fault = "It holds no documents. Fill it in, or remove it.";
  } catch (error) {
    if (only !== undefined) count = 0;
    only = undefined;
    fault =
      describeFileError(error) + (count > 0 ? `\nNothing after its document number ${count} was read.` : "");
  }
  if (only !== undefined) yield [place(only)];
  if (fault !== undefined) yield [place({ reason: fault })];
}

class Found implements FoundDocument {
  readonly source: string;
  readonly file: string;
  declare readonly row?: number;
  readonly hash: string;
  readonly reader: number;
  readonly #entry: Extract<FileEntry, { hash: string }>;
  readonly #within: { readonly context: ReaderContext; readonly modifiedMs: number };
  #document: Promise<Document | ReadFailure> | undefined;

  constructor(
    { source, file, row }: Origin,
    entry: Extract<FileEntry, { hash: string }>,
    within: { context: ReaderContext; modifiedMs: number },
  ) {
    this.source = source;
    this.file = file;
    if (row !== undefined) this.row = row;
    this.hash = entry.hash;
    this.reader = entry.reader ?? 1;
    this.#entry = entry;
    this.#within = within;
  }

  get asRow(): Row | undefined {
    const { source, file, row, hash, reader } = this;
    const entry = this.#entry;
    if ("read" in entry || entry.value === undefined || (row === undefined && !entry.listed))
      return undefined;
    const { format, text, sheet } = entry.reading;
    return {
      source,
      file,
      row,
      hash,
      reader,
      format,
      text,
      sheet,
      value: entry.value,
      columns: entry.columns,
    };
  }

  read(): Promise<Document | ReadFailure> {
    return (this.#document ??= this.#read());
  }

  async isSameAs({
    hash,
    reader,
    createdAt,
    text,
  }: Parameters<FoundDocument["isSameAs"]>[0]): Promise<boolean> {
    const isWholeFile = "read" in this.#entry;
    // Only the first readers hashed a whole file by its text. Since then, another hash means other bytes.
    const isHashedOtherwise = reader < this.reader && (reader === 1 || !isWholeFile);
    if (hash === this.hash || (isHashedOtherwise && this.#within.modifiedMs <= Date.parse(createdAt)))
      return true;
    if (!isWholeFile || text === undefined || isHashedOtherwise) return false;
    const current = await this.read();
    // Equal text says nothing of the pictures.
    return !isFailure(current) && !(current.attachments ?? current.onRequest) && current.text === text;
  }

  async #read(): Promise<Document | ReadFailure> {
    const { source, file, row, hash, reader } = this;
    const origin = { source, file, ...(row !== undefined && { row }) };
    const entry = this.#entry;
    try {
      const reading = "read" in entry ? await entry.read() : entry.reading;
      return { ...origin, hash, reader, ...applyVision(reading, this.#within.context) };
    } catch (error) {
      return { ...origin, reason: describeFileError(error) };
    }
  }
}

async function* readEntries(
  { extension, open }: { readonly extension: string; readonly open: () => AsyncIterable<Uint8Array> },
  context: ReaderContext,
): AsyncGenerator<FileEntry[]> {
  let format = context.format ?? formatOfExtension(extension);
  if (format === undefined && /^\.[a-z]/i.test(extension)) {
    throw unreadable(
      `${extension} files are not supported. Save it as PDF, .docx, .xlsx, .eml, PNG, JPEG, text, HTML, XML, JSON, YAML or CSV. If it is one of those, name which with --format.`,
    );
  }
  const stream = open()[Symbol.asyncIterator]();
  try {
    const { head, all } = await peek(
      { [Symbol.asyncIterator]: () => stream },
      (chunks) => format !== undefined || isEnoughToGuess(Buffer.concat(chunks)),
    );
    format ??= await guessFormat(Buffer.concat(head), context.encoding);
    const read = await FORMATS[format].load();
    for await (const found of read(all, context)) yield Array.isArray(found) ? found : [found];
  } finally {
    await stream.return?.();
  }
}

/** A stream has no lasting rows, so its documents are known by their content, and equal ones are counted. */
function streamSources(name: string): (hash: string) => string {
  const counts = new Map<string, number>();
  return (hash) => {
    const count = (counts.get(hash) ?? 0) + 1;
    counts.set(hash, count);
    return `${name}@${hash.slice(0, 16)}${count > 1 ? `-${count}` : ""}`;
  };
}
