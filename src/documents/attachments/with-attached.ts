import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import { messageOf } from "../../base/index.js";
import { oneByOne } from "../decode.js";
import type { Attachment, Reading } from "../document.js";
import {
  type Allowance,
  type AttachedFile,
  limitOf,
  MAX_TEXT_CHARACTERS,
  type ReaderContext,
  TEXT_TOO_LONG,
  tidy,
  unreadable,
} from "../entry.js";
import { stemOf, uniqueNames } from "../file-names.js";
import { formatOfExtension } from "../formats.js";
import type { InputFormat } from "../read-options.js";
import { archiveEntries, isArchive } from "../zip/archive-entries.js";

const MAX_DEPTH = 10;
// Of one document, at all depths together.
const MAX_FILES = 1000;
const MAX_MEGABYTES = 200;
const MEDIA_TYPES: readonly (readonly [RegExp, InputFormat])[] = [
  [/^message\/rfc822/, "eml"],
  [/ms-outlook$/, "msg"],
  [/mbox$/, "mbox"],
  [/pdf$/, "pdf"],
  [/^image\/(?:png|jpe?g|webp|gif|tiff)/, "image"],
  [/wordprocessingml/, "docx"],
  [/spreadsheetml/, "xlsx"],
  [/html/, "html"],
  [/^(?!image).*[/+]xml$/, "xml"],
  [/^text\/|[/+](?:xml|json)$|^message\//, "text"],
];
/** Within one document, a table or a list is better left as it was written. */
const KEPT_AS_TEXT = /^\.(?:csv|tsv|tab|jsonc?|jsonl|ndjson|ya?ml|ics|vcf)$/i;

/** A file that is not unpacked until it is known to be within the allowance. */
interface PendingFile extends Omit<AttachedFile, "bytes"> {
  readonly size: number;
  /** Throws `unreadable`. */
  readonly load: () => Promise<Uint8Array>;
}

/**
 * A reading, then each file that came inside its document, under its name. What cannot be read is noted, and said in
 * the text too, so that the model does not take it for absent.
 */
export async function withAttached(
  reading: Reading,
  attached: readonly AttachedFile[],
  context: ReaderContext,
): Promise<Reading> {
  if (attached.length === 0) return reading;
  const { allowance = { files: MAX_FILES, bytes: MAX_MEGABYTES * 1e6 } } = context;
  const lists = { attachments: [...(reading.attachments ?? [])], onRequest: [...(reading.onRequest ?? [])] };
  const files = { ...reading.files };
  const unique = uniqueNames([...lists.attachments, ...lists.onRequest].map(({ name }) => name));
  let { text } = reading;
  for (const given of attached) {
    for (const file of pendingFiles(given, allowance)) {
      const name = tidy(file.name).replaceAll(/\p{Cc}/gu, " ");
      const note = (message: string): void => context.note(`Attachment ${name}: ${message}`);
      const inner = { ...context, allowance, note, encoding: file.encoding ?? context.encoding };
      text += `${text && "\n\n"}--- Attachment: ${name} ---`;
      for await (const part of readFile(file, inner, MAX_TEXT_CHARACTERS - text.length)) {
        const offset = text.length + 1;
        const adopt = (each: Attachment): Attachment => ({
          ...each,
          name: unique(each.end - each.start === part.text.length ? name : `${stemOf(name)}-${each.name}`),
          start: offset + each.start,
          end: offset + each.end,
          isOptional: file.isOptional === true || each.isOptional,
        });
        text += `\n${part.text}`;
        lists.attachments.push(...(part.attachments ?? []).map(adopt));
        lists.onRequest.push(...(part.onRequest ?? []).map(adopt));
        Object.assign(files, part.files);
      }
    }
  }
  if (text.length > MAX_TEXT_CHARACTERS) throw unreadable(TEXT_TOO_LONG);
  const filled = Object.entries({ ...lists, files }).filter(([, held]) => Object.keys(held).length > 0);
  return { ...reading, text, ...Object.fromEntries(filled) };
}

/** The file itself, or the files in it if it is an archive. */
function pendingFiles({ bytes, ...file }: AttachedFile, allowance: Allowance): PendingFile[] {
  const failed = (name: string, reason: string): PendingFile => ({
    name,
    size: 0,
    load: () => Promise.reject(unreadable(reason)),
  });
  if (bytes === undefined)
    return [failed(file.name, "It is damaged or too large, or only a link to a file.")];
  const isZip =
    isArchive(file.name) ||
    (!formatOfExtension(extname(file.name)) && /\/(?:x-)?zip/.test(file.mediaType ?? ""));
  if (!isZip || allowance.files <= 0) return [{ ...file, size: bytes.length, load: async () => bytes }];
  try {
    const entries = archiveEntries(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    if (entries.length > MAX_FILES) throw unreadable(pastAllowance());
    return entries.map((entry) => {
      const name = `${file.name}/${entry.path}`;
      if ("open" in entry)
        return { name, isOptional: file.isOptional, size: entry.size, load: () => buffer(entry.open()) };
      return failed(name, "reason" in entry ? entry.reason : "It is a link.");
    });
  } catch (error) {
    return [failed(file.name, messageOf(error))];
  }
}

/** Each document of a file, while they fit in `room` characters. */
async function* readFile(
  file: PendingFile,
  context: ReaderContext & { readonly allowance: Allowance },
  room: number,
): AsyncGenerator<Omit<Reading, "format">> {
  const unread = (reason: string): Pick<Reading, "text" | "sheet"> => {
    context.note(`It was not read. ${reason}`);
    return { text: "[not read]" };
  };
  const { allowance, depth } = context;
  const extension = extname(file.name);
  const { mediaType = "" } = file;
  const format = KEPT_AS_TEXT.test(extension)
    ? "text"
    : (formatOfExtension(extension) ?? MEDIA_TYPES.find(([type]) => type.test(mediaType))?.[1]);
  let sheet: string | undefined;
  try {
    if (depth >= MAX_DEPTH)
      throw unreadable(
        `It is nested deeper than ${limitOf(MAX_DEPTH, "mails or files within each other")}. Save it on its own.`,
      );
    if (--allowance.files < 0 || file.size > allowance.bytes) throw unreadable(pastAllowance());
    allowance.bytes -= file.size;
    const bytes = await file.load();
    if (format === undefined)
      throw unreadable(`${extension || mediaType || "Such"} files are not supported.`);
    const inner = { ...context, format, items: undefined, depth: depth + 1 };
    for await (const entry of oneByOne(context.readInner(bytes, extension, inner))) {
      const reading =
        "reason" in entry
          ? { ...unread(entry.reason), sheet }
          : "read" in entry
            ? await entry.read().catch((error: unknown) => ({ ...unread(messageOf(error)), sheet }))
            : entry.reading;
      if ((room -= reading.text.length + 1) < 1000) throw unreadable(TEXT_TOO_LONG);
      if (reading.sheet !== sheet) yield { text: `Sheet: ${(sheet = reading.sheet)}` };
      yield reading;
    }
  } catch (error) {
    yield unread(messageOf(error));
  }
}

function pastAllowance(): string {
  return `It is past ${limitOf(MAX_FILES, `files and ${MAX_MEGABYTES} MB within one document`)}. Save it on its own.`;
}
