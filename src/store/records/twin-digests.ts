import { comparableText, isList, memoized, parsePointer, scalarsOf, valueAt } from "../../base/index.js";

/** Sums of two digests are exact in a double. */
const MODULUS = 2 ** 52;
/** Records with fewer words and digits than this are equal too easily. */
const MIN_TOKENS = 4;
const SAMPLE_SIZE = 200;
/** Equal values say nothing where a record has this chance of meeting its like. */
const MAX_CHANCE = 0.01;

/** Gives each record of a type a number that its duplicates share: of its key or, failing that, of all its values. */
export class TwinDigests {
  readonly #key: readonly (readonly string[])[];
  /** The digest of each field of some different records, by the record's. */
  readonly #sample = new Map<number, Map<number, number>>();

  constructor(key: readonly string[] = []) {
    this.#key = key.map(parsePointer);
  }

  /** Negative for a key. Undefined for a record that has neither a key nor enough to tell it by. */
  digestOf(data: unknown): number | undefined {
    const key = this.#key.map((path) => comparableText(valueAt(data, path)));
    if (key.length > 0 && !key.includes("")) return -1 - digestOfText(key.join("\0"));
    if (!isTelling(data)) return undefined;
    const fields = this.#sample.size < SAMPLE_SIZE ? new Map<number, number>() : undefined;
    const digest = digestOfValue(data, 0, fields);
    if (fields) this.#sample.set(digest, fields);
    return digest;
  }

  /** No record has this digest any more. */
  forget(digest: number): void {
    this.#sample.delete(digest);
  }

  /** Whether, among `count` records, equal values are chance: where they are, records that differ in one field abound. */
  isEqualByChance(count: number): boolean {
    const { size } = this.#sample;
    const columns = new Map<number, { own: number[]; rest: number[] }>();
    for (const [digest, fields] of this.#sample) {
      for (const [field, own] of fields) {
        const column = memoized(columns, field, () => ({ own: [], rest: [] }));
        column.own.push(own);
        column.rest.push(add(digest, MODULUS - own));
      }
    }
    // Beside a field that tells records apart, a few near twins are documents that were read in two ways.
    const hasIdentifier = [...columns.values()].some(({ own }) => new Set(own).size >= 0.6 * size);
    const pairs = (size * (size - 1)) / 2;
    return [...columns.values()].some(({ own, rest }) => {
      const [same, near] = [equalPairs(own), equalPairs(rest)];
      return (!hasIdentifier || near >= 0.6 * size) && count * near * same > MAX_CHANCE * pairs ** 2;
    });
  }
}

/** A lone word or digit is most likely a category, and does not count. */
function isTelling(data: unknown): boolean {
  const hasEnough = (value: unknown, tally: { tokens: number; values: number }): boolean => {
    if (typeof value === "object") {
      for (const key in value) if (hasEnough((value as Record<string, unknown>)[key], tally)) return true;
      return false;
    }
    const tokens =
      scalarsOf(value)
        .join()
        .match(/\d|\p{Lo}|\p{L}+/gu)?.length ?? 0;
    if (tokens > 1) tally.tokens += tokens;
    return tokens > 0 && ++tally.values > 1 && tally.tokens >= MIN_TOKENS;
  };
  return hasEnough(data, { tokens: 0, values: 0 });
}

/** The order of fields and items makes no difference, nor does null or blank text. `seed` stands for the value's path. */
function digestOfValue(value: unknown, seed: number, fields?: Map<number, number>): number {
  let digest = 0;
  if (isList(value)) {
    for (const item of value) digest = add(digest, digestOfText(String(digestOfValue(item, seed))));
  } else if (typeof value === "object") {
    for (const key in value) {
      const inner = (value as Record<string, unknown>)[key];
      digest = add(digest, digestOfValue(inner, digestOfText(key, seed) | 0, fields));
    }
    return digest;
  } else if (value !== undefined) {
    const text = typeof value === "string" ? value.trim().toLowerCase() : `${value as number | boolean}`;
    if (text !== "") digest = digestOfText(text, seed);
  }
  fields?.set(seed, digest);
  return digest;
}

/** 52 bits, from two multiplicative hashes. Spaces make no difference. */
export function digestOfText(text: string, seed = 0): number {
  let low = seed ^ 0x2f693b49;
  let high = seed ^ 0x7c15d2a3;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x20) continue;
    low = Math.imul(low ^ code, 0x9e3779b1);
    high = Math.imul(high ^ code, 0x85ebca6b);
    low ^= low >>> 15;
    high ^= high >>> 13;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

function add(a: number, b: number): number {
  return a + b < MODULUS ? a + b : a + b - MODULUS;
}

function equalPairs(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts.values()].reduce((pairs, count) => pairs + (count * (count - 1)) / 2, 0);
}
