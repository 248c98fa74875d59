import { Mutex } from "../../base/index.js";
import { joinBytes, oneByOne } from "../decode.js";
import type { Reading } from "../document.js";
import {
  type FileEntry,
  type FormatReader,
  hashOf,
  NO_TEXT,
  type ReaderContext,
  unreadable,
} from "../entry.js";
import { guessFormat } from "../guess-format.js";
import { OfficeFile } from "../markup/office-file.js";
import type { InputFormat } from "../read-options.js";
import { type Conversion, convert } from "./libre-office.js";

const KIND = "an office file";
const MAX_KEPT_BYTES = 100e6;
const KEPT_MS = 10 * 60_000;
/** A compound file, ZIP, RTF, flat XML, WordPerfect, or Excel from before 1993. LibreOffice would open anything else as text. */
const SIGNATURE =
  /^(?:\xd0\xcf.\xe0|PK|\s*\{\\rtf|\xffWPC|\t..\0|.{0,2000}(?:opendocument:xmlns|urn:schemas-microsoft-com:office:spreadsheet"|\/word\/2003\/wordml))/s;

/** One LibreOffice at a time, since each takes hundreds of megabytes. */
const mutex = new Mutex();
/** A run reads a workbook several times. They are kept by the file's hash, and never on disk. */
const workbooks = new Map<string, { readonly made: Promise<Buffer>; readonly size: number }>();

/** Reads an old or open office format as the `.xlsx`, `.docx` or PDF that LibreOffice makes of it. */
export function convertedReader(to: Conversion): FormatReader {
  return async function* (bytes, context) {
    const data = await joinBytes(bytes, { megabytes: 50, kind: KIND });
    const readAs = (content: Buffer, format: InputFormat): AsyncIterable<FileEntry[]> =>
      context.readInner(content, "", { ...context, format });
    // Programs export pages and delimited text under the names .xls and .doc, and people rename newer files.
    const head = data.subarray(0, 65_536);
    const guessed = await guessFormat(head, context.encoding);
    const isNewer = (guessed === "xlsx" && !data.includes("xl/workbook.bin")) || guessed === "docx";
    if (isNewer || guessed === "html" || !SIGNATURE.test(head.toString("latin1"))) {
      const isPage = /^\W{0,20}<(?:table|meta|head|style|div)\b/i.test(head.toString("latin1"));
      yield* readAs(data, isPage ? "html" : guessed === "text" && to === "xlsx" ? "tsv" : guessed);
      return;
    }
    const hash = hashOf(data);
    const converted = (): Promise<Buffer> => {
      if (data.toString("latin1", 0, 2) === "PK") new OfficeFile(data, KIND).checkSize("all", 250);
      return mutex.run(() => convert(data, to));
    };
    if (to === "xlsx") yield* readAs(await keptWorkbook(hash, data.length, converted), to);
    // A document is known by its own bytes, so one that is recorded already is not converted.
    else yield { hash, reader: 3, read: async () => onlyReading(readAs(await converted(), to), context) };
  };
}

/** A failure is kept too, so that a file which takes the whole time limit takes it once. */
function keptWorkbook(hash: string, size: number, make: () => Promise<Buffer>): Promise<Buffer> {
  const kept = workbooks.get(hash);
  if (kept !== undefined) return kept.made;
  if ([...workbooks.values()].reduce((sum, other) => sum + other.size, size) > MAX_KEPT_BYTES)
    workbooks.clear();
  const made = make();
  workbooks.set(hash, { made, size });
  setTimeout(() => workbooks.delete(hash), KEPT_MS).unref();
  return made;
}

async function onlyReading(entries: AsyncIterable<FileEntry[]>, { note }: ReaderContext): Promise<Reading> {
  for await (const entry of oneByOne(entries)) {
    if ("reason" in entry) throw unreadable(entry.reason);
    const reading = "read" in entry ? await entry.read() : entry.reading;
    if (reading.format === "pdf")
      note("Its slides were read as they are shown, without speaker's notes and hidden slides.");
    return reading;
  }
  throw unreadable(NO_TEXT);
}
