import { getField } from "../../base/index.js";
import type { Wanted } from "../content/convert-scalar.js";
import { kindsOf } from "./scalar-kinds.js";
import type { Fields } from "../content/content.js";
import { rowFields, type Spellings } from "../content/read-content.js";
import { wordsOf } from "../content/words.js";
import { dateOfNumber, isPlaceholder, readScalar, type Spelling, Written } from "../content/written.js";
import type { Row } from "../document.js";
import { currencyKey } from "../spellings/split-unit.js";
import type { DateOrder } from "../spellings/read-date.js";
import { ColumnSpellings, only, type TableSpellings } from "./column-spellings.js";
import { type Shape, shapeOf, sumRows } from "./shape.js";

/** Up to this many rows are all looked at closely. Beyond, only those that are written in a new way are. */
const FIRST = { rows: 1000, characters: 400_000 };
const MAX_PATTERNS_A_PATH = 64;
const MAX_SAMPLE_CHARACTERS = 8_000_000;
const MAX_PATHS = 20_000;
const MAX_DEPTH = 10;
/** A category, or a word for no value, is no longer. */
const SHORT = { characters: 24, values: 24 };
const PATTERN_CHARACTERS = 32;

/** The ways in which the values at one place of the rows are written. */
class Place {
  readonly patterns = new Set<number>();
  readonly values = new Set<string>();
  readonly below = new Map<string, Place>();
}

/**
 * What a table's rows look like, found at little more than the cost of reading them. Each cell is reduced to a pattern,
 * and a row with a pattern that its column has not had joins the sample. So the sample has the one `n/a` among a million
 * numbers, and the one date that shows the day to come first.
 */
export class TableProfile {
  rows = 0;
  readonly sample: Row[] = [];
  /** For each row of the sample, how many new patterns it brought. */
  readonly #novelty: number[] = [];
  readonly #root = new Place();
  readonly #filled = new Map<string, number>();
  readonly #spellings = new ColumnSpellings();
  /** How many rows of the sample `#spellings` has seen. */
  #spelt = 0;
  #characters = 0;
  #paths = 0;

  /** In the order in which they were first seen. */
  get columns(): string[] {
    return [...this.#root.below.keys()];
  }

  /** How many rows have a value in the column. */
  filled(column: string): number {
    return this.#filled.get(column) ?? 0;
  }

  /** Returns whether the row joins the sample. */
  add(row: Row): boolean {
    const { value } = row;
    for (const key in value) if (value[key] !== "") this.#filled.set(key, (this.#filled.get(key) ?? 0) + 1);
    const novelty = this.#note(this.#root, value, 0);
    const isFirst = ++this.rows <= FIRST.rows && this.#characters < FIRST.characters;
    if (!isFirst && (novelty === 0 || this.#characters > MAX_SAMPLE_CHARACTERS)) return false;
    this.sample.push(row);
    this.#novelty.push(novelty);
    this.#characters += row.text.length;
    return true;
  }

  /** The rows that differ most from those before them, in their order. */
  varied(count: number): Row[] {
    const indexes = [...this.sample.keys()]
      .sort((a, b) => this.#novelty[b]! - this.#novelty[a]!)
      .slice(0, count);
    return this.sample.filter((_, index) => indexes.includes(index));
  }

  spellings(dateOrder?: DateOrder, remembered?: Spellings): TableSpellings {
    return this.#sightings().decide(dateOrder, remembered);
  }

  /** Of values that are only part of a column, such as a piece of each cell. What they leave open is as in `spellings`. */
  spellingOf(values: readonly string[], spellings: Spellings, dateOrder?: DateOrder): Spelling | undefined {
    const own = new ColumnSpellings();
    for (const value of values) own.add({ format: "csv", text: "", value: { value } });
    const others = Object.values(spellings);
    const value = {
      decimalMark: only(others.flatMap((each) => each.decimalMark ?? [])),
      dateOrder: only(others.flatMap((each) => each.dateOrder ?? [])),
    };
    return own.decide(dateOrder, { value }).spellings.value;
  }

  /** The columns with ambiguous cells whose spelling the table shows, and these of its rows alone do not. */
  spellingsBeyond(rows: readonly Row[]): string[] {
    const part = new ColumnSpellings();
    for (const row of rows) part.add(row);
    return this.#sightings().settledBeyond(part);
  }

  #sightings(): ColumnSpellings {
    for (const row of this.sample.slice(this.#spelt)) this.#spellings.add(row);
    this.#spelt = this.sample.length;
    return this.#spellings;
  }

  /** What a column is converted to where no field says: numbers, dates or booleans, if that is all it holds. */
  naturalType(column: string, spellings: Spellings): Wanted | undefined {
    const kinds = new Set<string>();
    for (const row of this.sample) {
      const cell = getField(row.value, column) ?? "";
      if (cell === "" || (typeof cell === "string" && isPlaceholder(cell))) continue;
      const read =
        typeof cell === "string" ? readScalar(cell, column, getField(spellings, column) ?? {}) : cell;
      kinds.add(typeof read === "object" && !(read instanceof Written) ? "other" : kindsOf(read)[0]!);
    }
    const isAll = (...wanted: string[]) =>
      kinds.size > 0 && [...kinds].every((kind) => wanted.includes(kind));
    const [number, date, boolean] = [isAll("integer", "number"), isAll("date"), isAll("boolean")];
    return number || date || boolean ? { text: false, number, fraction: number, date, boolean } : undefined;
  }

  /** Gives how many of the value's patterns are new. */
  #note(place: Place, value: unknown, depth: number): number {
    let [novelty, pattern] = [0, 0];
    if (typeof value !== "object" || value === null) {
      const text = String(value);
      pattern = patternOf(text) ^ (typeof value).length ^ (typeof value === "string" ? 0 : 1 << 20);
      const isWord = place.values.size < SHORT.values && text.length <= SHORT.characters && !/\d/.test(text);
      if (isWord && place.values.size < place.values.add(text).size) novelty++;
    } else if (depth < MAX_DEPTH) {
      const isArray = Array.isArray(value);
      pattern = isArray ? -1 - Math.min(value.length, 1) : 1;
      for (const key in value) {
        let below = place.below.get(isArray ? "*" : key);
        if (below === undefined && (depth === 0 || this.#paths++ < MAX_PATHS))
          place.below.set(isArray ? "*" : key, (below = new Place()));
        if (below !== undefined)
          novelty += this.#note(below, (value as Record<string, unknown>)[key], depth + 1);
        // Which keys an object has, so that one which lacks a key is in the sample too.
        if (!isArray) pattern = (Math.imul(pattern, 31) + key.length + key.charCodeAt(0) * 64) | 0;
      }
    }
    const { patterns } = place;
    return patterns.size < MAX_PATTERNS_A_PATH && patterns.size < patterns.add(pattern).size
      ? novelty + 1
      : novelty;
  }
}

/** The rows as they read under their table's spellings, and their shape. */
export function readRows(
  rows: readonly Row[],
  columns: readonly string[],
  spellings: Spellings,
): { fields: Fields[]; shape: Shape } {
  const fields = rows.map((row) => withSerialsAsDates(rowFields(row, spellings)));
  return { fields, shape: shapeOfRows(fields, columns) };
}

function shapeOfRows(rows: readonly Fields[], columns: readonly string[]): Shape {
  const places = new Map(
    columns.flatMap((column, index) => [
      [currencyKey(column), index + 0.5] as const,
      [column, index] as const,
    ]),
  );
  const sum = sumRows(rows.map((fields) => shapeOf(fields)));
  // An empty cell still takes up its column.
  for (const [key, field] of Object.entries(sum.objects?.fields ?? {}))
    field.position = (places.get(key) ?? 0) * field.count;
  return sum;
}

/** A spreadsheet's count of days is a date, in a column that is named for one. */
function withSerialsAsDates(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => {
      const number = value instanceof Written ? value.value : value;
      const date =
        typeof number === "number" &&
        wordsOf(key).some((word) => /^(?:date|datum|fecha)$/.test(word)) &&
        dateOfNumber(number);
      return [key, date ? new Written(String(number), date, { prefersText: false }) : value];
    }),
  );
}

/** Equal for texts that are written alike. A run of letters counts as one, and a run of digits by what a spelling depends on. */
function patternOf(text: string): number {
  let [pattern, digits, number, isInWord] = [0, 0, 0, false];
  const end = Math.min(text.length, PATTERN_CHARACTERS);
  for (let index = 0; index <= end; index++) {
    const code = index < end ? text.charCodeAt(index) : 0;
    if (code >= 48 && code <= 57) {
      number = number * 10 + code - 48;
      digits++;
      continue;
    }
    if (digits > 0) {
      const hasLeadingZero = digits > 2 ? number < 10 ** (digits - 1) : number < 10 && digits === index;
      const length = digits < 5 ? digits : digits < 16 ? 5 : 6;
      pattern =
        Math.imul(pattern, 31) +
        1000 +
        length * 4 +
        (hasLeadingZero && digits > 1 ? 2 : 0) +
        (digits === 2 && number > 12 ? 1 : 0);
      [digits, number, isInWord] = [0, 0, false];
    }
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
    if (!isLetter || !isInWord) pattern = (Math.imul(pattern, 31) + (isLetter ? 97 : code)) | 0;
    isInWord = isLetter;
  }
  return pattern & 0x3fffffff;
}
