import { exactNumber } from "../../base/index.js";
import { splitUnit } from "../spellings/split-unit.js";
import { type DateOrder, readDate } from "../spellings/read-date.js";
import { type DecimalMark, readNumber } from "../spellings/read-number.js";
import { wordsOf } from "./words.js";

/** A scalar that is as true to the document when read as text as when read as a value. The output type decides. */
export class Written {
  readonly text: string;
  /** A string is a date in ISO form. Undefined is a date whose day and month cannot be told apart. */
  readonly value: number | boolean | string | undefined;
  /** Which reading to take where the type allows both, or does not exist yet. */
  readonly prefersText: boolean;
  /** Of a number: `%`, or its currency. */
  readonly unit: string | undefined;

  constructor(
    text: string,
    value: Written["value"],
    { prefersText, unit }: { prefersText: boolean; unit?: string },
  ) {
    this.unit = unit;
    this.text = text;
    this.value = value;
    this.prefersText = prefersText;
  }
}

/** How one column of a table writes its numbers or dates. */
export interface Spelling {
  readonly decimalMark?: DecimalMark;
  /** `unclear` if the column has dates, and nothing says which of their numbers is the day. */
  readonly dateOrder?: DateOrder | "unclear";
  /** They are dates of birth, so a year of two digits is never in the future. */
  readonly isPast?: true;
  /** `%`, a currency, or `mixed`. */
  readonly unit?: string;
  /**
   * What the column's bare numbers are beside percentages: 0.075 is 7.5% as a `fraction`, and 7.5 is as a `number`,
   * which is the default. It is `unclear` where all of them lie between -1 and 1.
   */
  readonly percent?: "fraction" | "number" | "unclear";
}

/** With the errors that a spreadsheet writes into CSV. Not `unknown`, `none` or `TBD`, which each say something. */
const PLACEHOLDER =
  /^(?:[-–—?]+|\p{Sc}\s*-|-\s*\p{Sc}|#?n\/?a|n\.a\.|nan|null|#(?:div\/0|value|ref|num|null|spill|calc)!|#name\?)$/iu;
/** As a spreadsheet counts days: from 1927 to 2119. A smaller number may well be a year. */
const SERIALS = { first: 10_000, last: 80_000, zero: Date.UTC(1899, 11, 30) };

/** Whether the text stands for no value, as `n/a` does. */
export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** The date that a whole number stands for in a column of dates: a spreadsheet's serial, or such as 20260304. */
export function dateOfNumber(number: number): string | undefined {
  if (!Number.isInteger(number)) return undefined;
  if (number >= SERIALS.first && number <= SERIALS.last)
    return new Date(SERIALS.zero + number * 86_400_000).toISOString().slice(0, 10);
  return readDate(String(number).replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$/, "$1-$2-$3"))[0]?.iso;
}

/** With no column to compare: 1.200 is twelve hundred in much of the world, and 3,14 may be two numbers. */
const IN_DOUBT = /^-?(?:[1-9]\d{0,2}\.\d\d0|\d\d?,\d\d?)$/;
/** Also a version, such as 1.2.10, or a date with its year first, such as 26-03-04. */
const HARDLY_A_DATE = /^(?:\d\d?-\d\d?-|\d\.\d\d?\.|\d\d\.\d\.)\d\d$/;
const IDENTIFIERS = new Set(
  "account barcode code ean fax iban id isbn mobile no nr number phone pin postcode ref reference serial sku tel telephone upc version zip".split(
    " ",
  ),
);

/**
 * Reads a labelled value or, given the `spelling` of its column, a cell. Text that a number would not give back, such as
 * `007`, is only ever text.
 */
export function readScalar(text: string, key: string, spelling?: Spelling): string | Written {
  if (/^(?:true|false)$/i.test(text)) return new Written(text, /^t/i.test(text), { prefersText: false });
  if (/^(?:yes|no)$/i.test(text)) return new Written(text, /^y/i.test(text), { prefersText: true });
  const { digits = text, unit } = splitUnit(text) ?? {};
  const readings = readNumber(digits);
  if (readings.length === 0) {
    // Without a column to go by, the next document's 04/03/2026 may leave day and month open.
    const mayBeUnclear = spelling === undefined && readDate(text)[0]?.order !== undefined;
    const prefersText = mayBeUnclear || HARDLY_A_DATE.test(text) || isIdentifier(key);
    return readWrittenDate(text, spelling, { prefersText });
  }
  // Of `1,250` and `1.250`, only the second has a reading that every program shares.
  let mark = spelling?.decimalMark ?? (text.includes(",") ? undefined : ".");
  // Money seldom has three decimals.
  if (unit !== undefined && unit !== "%") mark = spelling?.decimalMark ?? (text.includes(",") ? "." : ",");
  const reading =
    readings.length === 1 ? readings[0] : readings.find(({ decimalMark }) => decimalMark === mark);
  const value = reading && exactNumber(reading.decimal);
  if (typeof value !== "number" || reading?.decimal === "-0") return text;
  if (unit !== undefined)
    return new Written(text, value, { prefersText: spelling?.unit === "mixed" || isIdentifier(key), unit });
  // The price 1.10 is 1.1, but version 1.10 is not.
  if (isIdentifier(key))
    return String(value) === text ? new Written(text, value, { prefersText: true }) : text;
  // Without a fraction or a column to go by, groups of digits may as well be a phone number.
  const isInDoubt = IN_DOUBT.test(text) || /^[1-9]\d{0,2}(?:[ .]\d{3}){2,}$|^\d+ \d+$/.test(text);
  return new Written(text, value, { prefersText: spelling?.decimalMark === undefined && isInDoubt });
}

/** A date that is not in ISO form, or else the text. */
export function readWrittenDate(
  text: string,
  { dateOrder, isPast }: Spelling = {},
  { prefersText }: { prefersText: boolean },
): string | Written {
  const [first, second] = readDate(text, { isPast });
  if (first === undefined || first.iso === text) return text;
  if (second === undefined || second.iso === first.iso)
    return new Written(text, first.iso, { prefersText: prefersText || dateOrder === "unclear" });
  if (dateOrder === "unclear") return new Written(text, undefined, { prefersText: true });
  const order = dateOrder ?? usualOrder(text);
  if (order === undefined) return text;
  return new Written(text, (first.order === order ? first : second).iso, { prefersText });
}

/** Wherever dates are written with dots, the day comes first. */
export function usualOrder(date: string): DateOrder | undefined {
  return date.includes(".") ? "dmy" : undefined;
}

/** Whether a key names a code, whose digits are no quantity. */
export function isIdentifier(key: string): boolean {
  return IDENTIFIERS.has(wordsOf(key).at(-1) ?? "");
}
