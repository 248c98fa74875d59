import {
  childPointer,
  comparableText,
  isList,
  isObject,
  memoized,
  parsePointer,
  valueAt,
} from "../../base/index.js";

/** Sums of two digests are exact in a double. */
const MODULUS = 2 ** 52;
/** Records with fewer words and digits than this are equal too easily. */
const MIN_TOKENS = 4;
const SAMPLE_SIZE = 200;
/** Fewer records do not show what is chance. */
const MIN_RECORDS = 20;
/** Equal values say nothing where a record has this chance of meeting its like. */
const MAX_CHANCE = 0.01;

export interface TwinDigest {
  /** Negative for a key. */
  readonly digest: number;
  /** Of a value that helps to tell the record from others. */
  readonly path: string;
}

interface Walk {
  /** Words and digits, and the values that have any, counted until they are enough. */
  tokens: number;
  values: number;
  first?: string;
  /** The digest of each field, by that of its path. A list is one field. */
  fields: Map<number, number> | undefined;
}

/** Gives each record of a type a number that its duplicates share: of its key or, failing that, of all its values. */
export class TwinDigests {
  readonly #key: readonly (readonly string[])[];
  readonly #keyPath: string;
  /** The digest of each field of some different records, by the record's. */
  readonly #sample = new Map<number, Map<number, number>>();

  constructor(key: readonly string[] = []) {
    this.#key = key.map(parsePointer);
    this.#keyPath = key.at(-1) ?? "";
  }

  /** Undefined for a record that has neither a key nor enough to tell it by. */
  digestOf(data: unknown): TwinDigest | undefined {
    const key = this.#key.map((path) => comparableText(valueAt(data, path)));
    if (key.length > 0 && !key.includes(""))
      return { digest: -1 - digestOfText(key.join("\0")), path: this.#keyPath };
    const walk: Walk = {
      tokens: 0,
      values: 0,
      fields: this.#sample.size < SAMPLE_SIZE ? new Map() : undefined,
    };
    const digest = digestOfValue(data, walk, 0, "");
    if (!isTelling(walk)) return undefined;
    if (walk.fields) this.#sample.set(digest, walk.fields);
    return { digest, path: walk.first ?? "" };
  }

  /** No record has this digest any more. */
  forget(digest: number): void {
    this.#sample.delete(digest);
  }

  /** Whether, among `count` records, equal values are chance: where they are, records that differ in one field abound. */
  isEqualByChance(count: number): boolean {
    if (count < MIN_RECORDS) return false;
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

function isTelling({ tokens, values }: Walk): boolean {
  return values > 1 && tokens >= MIN_TOKENS;
}

/** The order of fields and items makes no difference, nor does null or blank text. `seed` is the digest of the path. */
function digestOfValue(value: unknown, walk: Walk, seed: number, path: string): number {
  let digest = 0;
  const { fields } = walk;
  const pathTo = (key: string | number): string => (walk.first === undefined ? childPointer(path, key) : "");
  if (isList(value)) {
    walk.fields = undefined;
    for (const [at, item] of value.entries())
      digest = add(digest, digestOfText(String(digestOfValue(item, walk, seed, pathTo(at)))));
    walk.fields = fields;
  } else if (isObject(value)) {
    for (const key in value)
      digest = add(digest, digestOfValue(value[key], walk, digestOfText(key, seed) | 0, pathTo(key)));
    return digest;
  } else {
    const text =
      typeof value === "string" ? value.trim().toLowerCase() : `${(value as number | boolean | null) ?? ""}`;
    if (text !== "") digest = digestOfText(text, seed);
    if (text !== "" && !isTelling(walk)) {
      const tokens = text.slice(0, 100).match(/\d|\p{Lo}|\p{L}+/gu)?.length ?? 0;
      walk.values++;
      // A lone word or digit is most likely a category.
      if (tokens > 1) [walk.tokens, walk.first] = [walk.tokens + tokens, walk.first ?? path];
    }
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
