import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { canonicalJson, GedankenError, isList, isObject, type JsonObject } from "../base/index.js";
import type { Reading, Row } from "./document.js";
import type { ReadOptions } from "./read-options.js";

/** Of text, which a model reads in parts. */
export const MAX_TEXT_CHARACTERS = 5_000_000;
/** Of a row or a JSON or YAML value, which cannot be cut. About 125,000 tokens. */
export const MAX_VALUE_CHARACTERS = 500_000;
export const MAX_VALUE_DEPTH = 256;

export const NO_TEXT = "It holds no text. Fill it in, or remove it.";
export const TEXT_TOO_LONG = `It is longer than ${limitOf(MAX_TEXT_CHARACTERS, "characters for one document")}. Split it into smaller documents.`;
export const VALUE_TOO_LONG = `It is longer than ${limitOf(MAX_VALUE_CHARACTERS, "characters for one row or value")}. Split it into smaller documents.`;
export const VALUE_TOO_DEEP = `It is nested deeper than ${limitOf(MAX_VALUE_DEPTH, "levels")}. Flatten it.`;

/** Gives the entries of a file, singly or in batches, and throws `unreadable` where the rest of it cannot be trusted. */
export type FormatReader = (
  bytes: AsyncIterable<Uint8Array>,
  context: ReaderContext,
) => AsyncIterable<FileEntry | FileEntry[]>;

export interface ReaderContext extends ReadOptions {
  /** Tells the user what was passed over without being a failure, such as a title above a table. */
  readonly note: (message: string) => void;
  /** How many mails or other files the file is attached within. */
  readonly depth: number;
  /** Shared by all that is attached within one document. */
  readonly allowance?: Allowance;
  /** Adds files that came inside this one to its reading, each under its name. */
  readonly withAttached: (
    reading: Reading,
    files: readonly AttachedFile[],
    context: ReaderContext,
  ) => Promise<Reading>;
  /** Reads a file inside this one, in `context.format` or else by its extension. */
  readonly readInner: (
    bytes: Uint8Array,
    extension: string,
    context: ReaderContext,
  ) => AsyncIterable<FileEntry[]>;
}

/** How much more may be read. */
export interface Allowance {
  files: number;
  bytes: number;
}

/** A mail's attachment, or a file that is embedded in a PDF or in XML. */
export interface AttachedFile {
  readonly name: string;
  readonly mediaType?: string | undefined;
  /** Undefined if they cannot be had. */
  readonly bytes: Uint8Array | undefined;
  readonly encoding?: string | undefined;
  /** A model that cannot see goes on without its pictures, as it may without a logo in a mail's body. */
  readonly isOptional?: boolean | undefined;
}

/** What a reader finds in a file: a document that has no source yet, or the reason why it cannot be one. */
export type FileEntry = (ReadEntry | DeferredEntry | { readonly reason: string }) & {
  /** It is an item of a list or a table, and so is numbered even if it is the only one. */
  readonly listed?: boolean;
};

interface ReadEntry extends Partial<Pick<Row, "value" | "columns">> {
  readonly hash: string;
  /** Default 1. Raise it when the reader's values change, and with them the hash of an unchanged file's entry. */
  readonly reader?: number;
  readonly reading: Reading;
}

/** A whole file that is costly to parse, known by a hash that no reader has a part in. */
interface DeferredEntry {
  readonly hash: string;
  /** Raise it when the reader's text changes. */
  readonly reader: number;
  /** Throws `unreadable`. */
  read(): Promise<Reading>;
}

export function unreadable(reason: string): GedankenError {
  return new GedankenError("unreadable_input", reason);
}

export function limitOf(count: number, unit: string): string {
  return `the limit of ${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${unit}`;
}

/** The first few of `count` things, as in `a, b and 7 more`. */
export function someOf(first: readonly string[], count: number): string {
  return first.join(", ") + (count > first.length ? ` and ${count - first.length} more` : "");
}

export function textEntry(format: Reading["format"], given: string): ReadEntry | { readonly reason: string } {
  if (given.length > MAX_TEXT_CHARACTERS) return { reason: TEXT_TOO_LONG };
  if (given.includes("\0"))
    return { reason: "It holds NUL bytes, so it is binary and not text. Remove it, or save it as text." };
  const text = tidy(given);
  if (text === "") return { reason: NO_TEXT };
  return { hash: hashOfText(text), reading: { format, text } };
}

/** Like `textEntry`, but throws where that gives a reason. */
export function textReading(format: Reading["format"], given: string): Reading {
  const entry = textEntry(format, given);
  if ("reason" in entry) throw unreadable(entry.reason);
  return entry.reading;
}

/** A parsed value. A string stands for itself, so a list of strings is a list of texts. */
export function valueEntry(
  format: Reading["format"],
  value: unknown,
  show: (value: object) => string = JSON.stringify,
): ReadEntry | { readonly reason: string } {
  if (typeof value === "string") return textEntry("text", value);
  if (!isObject(value) && !isList(value))
    return {
      reason: `It is a bare ${JSON.stringify(value)}, where an object, a list or a text should be. Mend or remove it.`,
    };
  const content = canonicalJson(value);
  if (content.length > MAX_VALUE_CHARACTERS) return { reason: VALUE_TOO_LONG };
  const reading = { format, text: show(value) };
  return {
    hash: hashOf(content.normalize()),
    reading,
    value: isObject(value) ? (value as JsonObject) : undefined,
  };
}

/** With composed accents, and no space at the end of a line or around the whole. */
export function tidy(text: string): string {
  return text
    .normalize()
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

/** Of tidy text. Empty lines make no difference. */
function hashOfText(text: string): string {
  return hashOf(text.replaceAll(/\n{2,}/g, "\n"));
}

/** Of a file that is text in UTF-8, whatever its line ends. One that is large or binary is known by its bytes. */
export function hashOfFile(data: Buffer): string {
  if (data.length > 4 * MAX_VALUE_CHARACTERS || !isUtf8(data)) return hashOf(data);
  return hashOfText(tidy(data.toString().replaceAll(/\r\n?/g, "\n")));
}

export function hashOf(content: string | Uint8Array): string {
  return hash("sha256", content).slice(0, 32);
}
