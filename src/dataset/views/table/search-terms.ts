import { EVERY_ITEM, memoized } from "../../../base/index.js";
import { readAmount } from "../../../documents/index.js";
import type { CellField } from "./cell-layout.js";

/** In place of a cell's index. */
export const SOURCE = -1;
/** Accents, and what is drawn as nothing. */
const UNSEEN = /[\u0300-\u036f\p{Default_Ignorable_Code_Point}]/gu;

/** One word or phrase of a search. */
export interface SearchTerm {
  /** For text that has been through `fold`. */
  readonly pattern: RegExp;
  /** The cells to look in. By default all, and the source. */
  readonly cells: readonly number[] | undefined;
}

/** A colon that follows no field's name is part of the text, as in a time or a URL. */
export function parseSearch(search: string, fields: readonly CellField[]): SearchTerm[] {
  const named = cellsByName(fields);
  const names = [...named.keys()].map((name) => escaped(name).replaceAll(" ", "[ _]+"));
  const term = new RegExp(String.raw`(?:"?(${names.join("|")})"?:\s*)?(?:"([^"]*)"?|(\S+)|$)`, "gi");
  return [...fold(search).replaceAll("[].", ".").matchAll(term)].flatMap(([, name, phrase, word]) => {
    const text = (phrase ?? word ?? "").trim();
    if (text === "") return [];
    const cells = name === undefined ? undefined : named.get(nameKey(name));
    // In one column, `paid` is not to find `unpaid`.
    const isFromStart = cells !== undefined && /^\p{LC}/u.test(text);
    const literal = (isFromStart ? String.raw`(?<!\p{LC})` : "") + escaped(text).replaceAll(/\s+/g, "\\s+");
    const spellings = readAmount(text).map(({ decimal }) => spellingsOf(decimal));
    return { cells, pattern: new RegExp([literal, ...spellings].join("|"), isFromStart ? "iu" : "i") };
  });
}

/** Tests plain text for every term of a search. */
export function textMatcher(search: string): (text: string) => boolean {
  const terms = parseSearch(search, []);
  return (text) => terms.every(({ pattern }) => pattern.test(fold(text)));
}

/** Text as a keyboard gives it: with plain spaces and quotes, and no accents. */
export function fold(text: string): string {
  if (Buffer.byteLength(text) === text.length) return text;
  return text
    .normalize("NFKD")
    .replaceAll(UNSEEN, "")
    .normalize()
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/[“”]/g, '"');
}

/** A field goes by its whole name, such as `lines.sku`, and by its last key unless that is another's whole name. */
function cellsByName(fields: readonly CellField[]): Map<string, number[]> {
  const [whole, short] = [new Map<string, number[]>(), new Map([["source", [SOURCE]]])];
  for (const [index, { keys }] of fields.entries()) {
    const own = keys.filter((key) => key !== EVERY_ITEM).map(nameKey);
    memoized(whole, own.join("."), () => []).push(index);
    memoized(short, own.at(-1) ?? "", () => []).push(index);
  }
  return new Map([...short, ...whole].filter(([name]) => name !== ""));
}

function nameKey(name: string): string {
  return fold(name)
    .toLowerCase()
    .replaceAll(/[\s_]+/g, " ")
    .trim();
}

/** Matches the number alone, with or without groups and trailing zeros, and with either decimal mark. */
function spellingsOf(decimal: string): string {
  const [, sign, whole = "", fraction] = /^(-?)(\d+)(?:\.(\d*?)0*)?$/.exec(decimal) ?? [];
  if (whole === "") return escaped(decimal);
  const grouped = (separators: string) => whole.replaceAll(/\B(?=(?:\d{3})+$)/g, `[${separators}' ]?`);
  const withPoint = grouped(",") + (fraction ? `\\.${fraction}0*` : "(?:\\.0+)?");
  // Three digits after a comma are more likely a group.
  const withComma = `${grouped(".")},(?!\\d{3})${fraction ? `${fraction}0*` : "0+"}`;
  return `${sign ? "[-−(]\\D{0,4}" : "(?<!\\d[.,]?)"}(?:${withPoint}|${withComma})(?![.,]?\\d)`;
}

function escaped(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}
