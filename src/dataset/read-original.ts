import { extname } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { GedankenError } from "../base/index.js";
import {
  findDocuments,
  fitPicture,
  type FoundDocument,
  type Input,
  inputOf,
  isFailure,
} from "../documents/index.js";
import type { RecordView, StoreCore } from "../store/index.js";

/** No PDF or picture that the readers take is larger. */
const MAX_BYTES = 50_000_000;
/** To find one row in a larger file would hold up the page, so its time of change decides. */
const MAX_SEARCHED_BYTES = 1_000_000;
/** A page of A4 at 400 dpi. More only slows the conversion, and fails on phones. */
const MAX_SHOWN_PIXELS = 16_000_000;

const lastSearched = new WeakMap<StoreCore, { readonly state: string; readonly isThere: boolean }>();

/** The kinds of file that are shown as they look, by their first bytes. None of them can hold a script that runs. */
const SIGNATURES = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/webp", /^RIFF[^]{4}WEBP/],
  ["image/gif", /^GIF8/],
  ["image/tiff", /^(?:II[*+]\0|MM\0[*+])/], // oxlint-disable-line no-control-regex
  ["application/pdf", /^\s*%PDF-/],
] as const;

/** `missing`: no regular file is where the record's was. `changed`: it no longer has the record's document. */
export type FileFault = "missing" | "changed";

export interface Original {
  readonly bytes: Buffer;
  readonly mediaType: (typeof SIGNATURES)[number][0];
}

/** The record's own PDF or picture, if these very bytes are what it was made from. Undefined for any other kind of file. */
export async function readOriginal(
  core: StoreCore,
  record: RecordView,
): Promise<Original | FileFault | undefined> {
  const { file, row } = record.document ?? {};
  if (
    file === undefined ||
    row !== undefined ||
    !/^(?:\.(?:pdf|png|jpe?g|webp|gif|tiff?|\d*))?$/i.test(extname(file))
  )
    return undefined;
  const input = inputOf(file, core.folder);
  const bytes =
    input && (input.size ?? 0) <= MAX_BYTES && (await buffer(input.open()).catch(() => undefined));
  if (!input || !bytes) return extname(file) === "" ? undefined : "missing";
  const head = bytes.toString("latin1", 0, 1024);
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(head)) ?? [];
  if (!(await findIn(record, { ...input, open: () => Readable.from([bytes]) }))) return "changed";
  return mediaType && { bytes, mediaType };
}

/** The original as a browser can show it. Few can show a TIFF, so its `page`, counted from 1, is converted. */
export async function showOriginal(
  core: StoreCore,
  record: RecordView,
  page = 1,
): Promise<{ readonly mediaType: string; readonly data: Buffer }> {
  const original = await readOriginal(core, record);
  if (typeof original !== "object")
    throw new GedankenError(
      "not_found",
      "The record has no PDF or picture with the content that it was made from.",
    );
  const { bytes: data, mediaType } = original;
  return mediaType === "image/tiff"
    ? fitPicture(data, { maxPixels: MAX_SHOWN_PIXELS }, page)
    : { mediaType, data };
}

/** The text of the record's document, read again from its file, for a store that has not kept it. */
export async function rereadText(
  core: StoreCore,
  record: RecordView,
): Promise<{ text: string } | FileFault | undefined> {
  if (record.document === undefined) return undefined;
  const input = inputOf(record.document.file, core.folder);
  if (input === undefined) return "missing";
  const document = await (await findIn(record, input))?.read();
  return document === undefined || isFailure(document) ? "changed" : document;
}

/** Whether the file of a record whose text is kept still has that document. */
export async function fileFaultOf(core: StoreCore, record: RecordView): Promise<FileFault | undefined> {
  const { file, hash } = record.document ?? {};
  if (file === undefined) return undefined;
  const input = inputOf(file, core.folder);
  // A name without an extension may be that of a stream.
  if (input === undefined) return extname(file) === "" ? undefined : "missing";
  const { size = 0, modifiedMs = 0 } = input;
  if (size > MAX_SEARCHED_BYTES) return modifiedMs > Date.parse(record.createdAt) ? "changed" : undefined;
  // Each correction asks again.
  const state = JSON.stringify([file, hash, size, modifiedMs]);
  const last = lastSearched.get(core);
  const isThere = last?.state === state ? last.isThere : (await findIn(record, input)) !== undefined;
  lastSearched.set(core, { state, isThere });
  return isThere ? undefined : "changed";
}

async function findIn({ document, createdAt }: RecordView, input: Input): Promise<FoundDocument | undefined> {
  const { hash = "", reader = 1 } = document ?? {};
  for await (const found of findDocuments(input)) {
    if (!isFailure(found) && (await found.isSameAs({ hash, reader, createdAt }))) return found;
  }
  return undefined;
}
