import { type Content, fieldsOf } from "../content/content.js";
import type { Document } from "../document.js";
import { guessKind, type KindGuess } from "./guess-kind.js";

/** What tells the kind of a document. Documents with equal signatures are of one kind. */
export interface Signature {
  /** Equal for equal signatures. */
  readonly id: string;
  /** Top-level keys, columns or labels. */
  readonly keys: readonly string[];
  /** The file of a row, or the folder of a file. */
  readonly collection: string;
  readonly guess: KindGuess;
  /** The guess that leaves the name of the document's own file aside. */
  readonly innerGuess: KindGuess;
}

const MAX_CACHED = 1000;

const cache = new Map<string, Signature>();

export function signatureOf(document: Document, content: Content): Signature {
  const { source, file, row } = document;
  const keys = [...Object.keys(fieldsOf(content)), ...(content.blanks ?? [])];
  const heading = content.heading ?? document.sheet;
  const origin = tableOf(document);
  const cacheKey = JSON.stringify([origin, row === undefined, heading, keys]);
  const cached = cache.get(cacheKey);
  if (cached !== undefined) return cached;

  const clues = { keys, heading };
  const folder = file.slice(0, file.lastIndexOf("/") + 1);
  const guess = guessKind({ ...clues, source });
  const isOwnFile = row === undefined && origin === file;
  const innerGuess = isOwnFile ? guessKind({ ...clues, source: folder }) : guess;
  const traits = { keys, collection: isOwnFile ? folder : origin, guess, innerGuess };
  const signature = { id: JSON.stringify(traits), ...traits };
  if (cache.size === MAX_CACHED) cache.clear();
  cache.set(cacheKey, signature);
  return signature;
}

/** The file or sheet that a document is from. The documents of a stream have none, and are known by the stream's name and a hash. */
export function tableOf({ file, sheet }: Pick<Document, "file" | "sheet">): string {
  const name = file.startsWith("stdin@") ? "stdin" : file;
  return sheet === undefined ? name : `${name}, sheet ${sheet}`;
}
