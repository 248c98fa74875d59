import { applyVision } from "./attachments/apply-vision.js";
import { withAttached } from "./attachments/with-attached.js";
import { chunksOf, peek } from "./decode.js";
import {
  type Document,
  type FoundDocument,
  isFailure,
  numberedSource,
  type Origin,
  type ReadFailure,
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
export async function* findDocuments(
  input: Input,
  options: NotedReadOptions = {},
): AsyncGenerator<FoundDocument | ReadFailure> {
  const file = input.source;
  const sourceOf = input.isStream ? streamSources(file) : undefined;
  const place = (entry: FileEntry, row?: number): FoundDocument | ReadFailure => {
    const source =
      sourceOf && "hash" in entry ? sourceOf(entry.hash) : row ? numberedSource(file, row) : file;
    const origin = input.isStream || row === undefined ? { source, file: source } : { source, file, row };
    return "reason" in entry
      ? { ...origin, reason: entry.reason }
      : foundDocument(origin, entry, { context, modifiedMs: input.modifiedMs });
  };
  const context: ReaderContext = {
    ...options,
    note: (message) => options.onNote?.(file, message),
    depth: 0,
    withAttached,
    readInner: (bytes, extension, inner) => readEntries({ extension, open: () => chunksOf(bytes) }, inner),
  };
  let count = 0;
  // Whether the first entry is numbered depends on whether a second follows.
  let only: FileEntry | undefined;
  let fault: string | undefined;
  try {
    for await (const entry of readEntries(input, context)) {
      if (only !== undefined) yield place(only, 1);
      only = ++count === 1 && !entry.listed ? entry : undefined;
      if (only === undefined) yield place(entry, count);
    }
    if (count === 0) fault = "It holds no documents. Fill it in, or remove it.";
  } catch (error) {
    if (only !== undefined) count = 0;
    only = undefined;
    fault =
      describeFileError(error) + (count > 0 ? `\nNothing after its document number ${count} was read.` : "");
  }
  if (only !== undefined) yield place(only);
  if (fault !== undefined) yield place({ reason: fault });
}

function foundDocument(
  origin: Origin,
  entry: Extract<FileEntry, { hash: string }>,
  { context, modifiedMs = Infinity }: { context: ReaderContext; modifiedMs: number | undefined },
): FoundDocument {
  const known = { ...origin, hash: entry.hash, reader: entry.reader ?? 1 };
  const read = async (): Promise<Document | ReadFailure> => {
    try {
      return { ...known, ...applyVision("read" in entry ? await entry.read() : entry.reading, context) };
    } catch (error) {
      return { ...origin, reason: describeFileError(error) };
    }
  };
  let document: ReturnType<typeof read> | undefined;
  const found: FoundDocument = {
    ...known,
    read: () => (document ??= read()),
    async isSameAs({ hash, reader, createdAt, text }) {
      // Only the first readers hashed a whole file by its text. Since then, another hash means other bytes.
      const isHashedOtherwise = reader < known.reader && (reader === 1 || !("read" in entry));
      if (hash === known.hash || (isHashedOtherwise && modifiedMs <= Date.parse(createdAt))) return true;
      if (!("read" in entry) || text === undefined || isHashedOtherwise) return false;
      const current = await found.read();
      // Equal text says nothing of the pictures.
      return !isFailure(current) && !(current.attachments ?? current.onRequest) && current.text === text;
    },
  };
  return found;
}

async function* readEntries(
  { extension, open }: { readonly extension: string; readonly open: () => AsyncIterable<Uint8Array> },
  context: ReaderContext,
): AsyncGenerator<FileEntry> {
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
    yield* read(all, context);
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
