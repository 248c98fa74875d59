import type { JsonObject } from "../base/index.js";

/** Where a document, or a failure to read one, comes from. */
export interface Origin {
  /** `inbox/note.txt`, or `inbox/orders.csv#3` for the third document of a file. */
  readonly source: string;
  /** The source of its file. A stream has no lasting file, so there it equals `source`. */
  readonly file: string;
  /** Its number in a file of many documents, from 1. */
  readonly row?: number;
}

/** Which content a document has, and which reading of that content the model is shown. */
export interface Fingerprint {
  /** Of the content. For a row it is of the values that were read, and so can change with the reader. */
  readonly hash: string;
  /** The revision of the reader that makes the text. */
  readonly reader: number;
}

/** What the model is shown of a document. */
export interface Reading {
  readonly format: "text" | "markdown" | "html" | "pdf" | "json" | "yaml" | "csv";
  /** Plain text for HTML and PDF, and a JSON object for a row of a table. */
  readonly text: string;
  /** The sheet of a row, in a workbook that has several. */
  readonly sheet?: string;
  /** What a model that can see is shown at once: a picture file, a scan, or a page that is mostly picture. */
  readonly attachments?: readonly Attachment[];
  /** Any other page or picture that may hold text. A model that can see may ask for one by its name. */
  readonly onRequest?: readonly Attachment[];
  /** In base64, by their hash: the files whose pages are attached. Each is here once, however many pages are. */
  readonly files?: Readonly<Record<string, string>>;
}

/**
 * A picture, or pages of a PDF. `attachmentBytes` gives what a model is shown of it. A reader lists it whatever
 * `vision` is, since `applyVision` does the rest.
 */
export type Attachment = {
  /** Unique in its document, such as `page-2.pdf`. */
  readonly name: string;
  readonly mediaType: string;
  /** The stretch of the document's text that stands for it. No part ends inside one that is shown at once. */
  readonly start: number;
  readonly end: number;
  readonly pages: number;
  /** The text may well be all that matters, so a model that cannot see goes on without it. True of all on request. */
  readonly isOptional: boolean;
} & (
  | { readonly base64: string }
  /** Pages of one of the document's `files`, which are not copied out of it until they are shown. */
  | { readonly file: string; readonly firstPage: number }
);

/** One unit of work: a file, or one row, line or item of a file that holds many. Plain JSON, so a queue can carry it. */
export interface Document extends Origin, Fingerprint, Reading {}

/** A row of a table, or an object in a list. */
export interface Row extends Document {
  readonly value: JsonObject;
  /** The names in its table's header. An object in a list has none. */
  readonly columns?: readonly string[];
}

/** A document whose text is made only on demand, so that one that is recorded already costs no parsing. */
export interface FoundDocument extends Origin, Fingerprint {
  readonly asRow?: Row;
  /** Memoized. Never rejects. */
  read(): Promise<Document | ReadFailure>;
  /**
   * Whether a stored outcome with another hash is of this content all the same: an older reader made it and the file
   * has not been written since, or the file was only saved again and gives the same `text`.
   */
  isSameAs(stored: Fingerprint & { readonly createdAt: string; readonly text?: string }): Promise<boolean>;
}

/** A document, or a whole file, that has no record. */
export interface DocumentFailure {
  readonly source: string;
  readonly reason: string;
}

export interface ReadFailure extends DocumentFailure, Origin {}

export function isFailure<Read extends object>(
  read: Read,
): read is Extract<Read, { readonly reason: string }> {
  return "reason" in read;
}

/** The source of a file's document; the first is number 1. */
export function numberedSource(file: string, number: number): string {
  return `${file}#${number}`;
}

/** Stands in a document's text for a scanned page, or a picture that may hold text. */
export const PICTURE_MARK = "[picture]";

/** Starts each page of a document that has several. */
export function pageMark(number: number): string {
  return `--- Page ${number} ---`;
}
