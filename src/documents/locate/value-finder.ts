import { isCurrencyCode } from "../spellings/split-unit.js";
import { findCurrency } from "./currency-signs.js";
import { MomentIndex } from "./moment-index.js";
import { decimalsOf, NumberIndex } from "./number-index.js";
import { allowsSign } from "./sign-at.js";
import { mergeSpans, type TextSpan } from "./text-span.js";
import { WordIndex } from "./word-index.js";

/** A number in a string, with any currency sign or code, accountant's brackets, or percent sign. */
const AMOUNT =
  /^[-−(+]?\s?(?<currency>[A-Z]{0,3}\p{Sc}|RM|Rp\.?|Rs\.?|(?<code>[A-Z]{3}))?\s?-?(?<digits>\d+(?:[.,'’]\d+|\s\d{3}(?!\d))*)\s?(?<unit>[%\p{Sc}])?[-)]?$/u;
/** A currency's sign or a common code, just before an amount. */
const MONEY_BEFORE = /(?:\p{Sc}|\bR[MPps]\.?|USD|EUR|GBP|CHF) ?$/u;
/** Shorter runs of digits are parts of dates, times and codes by chance. */
const MIN_CODE_DIGITS = 4;
/** In a longer text, a scan for each value costs more than the index. */
const MAX_SCANNED = 20_000;
const RUNS_INTO = /(?:[\p{L}\p{N}]|\d[-.,:/'’])$/u;
const RUNS_ON = /^(?:[\p{L}\p{M}\p{N}]|[-.,:/'’]\d)/u;
const CELL_START = /(?:^|[\n\t:=>|,;[-]| {2})\s?["']?$/;
const CELL_END = /^(?:["']|\.?\s?(?:$|[\r\n\t<|,;\]}])| {2})/;
const [ZEROS, ZERO_FRACTION] = [/^0{1,4}/, /^\.0{1,2}(?!\d)/];

/** Finds every place where a text states a value. Each index is built on first use, in time linear in the text. */
export class ValueFinder {
  readonly #text: string;
  readonly #found = new Map<unknown, readonly TextSpan[]>();
  #cursor = 0;
  #words: WordIndex | undefined;
  #numbers: NumberIndex | undefined;
  #moments: MomentIndex | undefined;
  /** Reads a backslash as itself, for text that is not JSON. */
  readonly #undecoded: ValueFinder | undefined;

  constructor(text: string, { escapes = true } = {}) {
    const decoded = escapes ? decodeEscapes(text) : text;
    this.#text = withAsciiDigits(decoded);
    this.#undecoded = decoded === text ? undefined : new ValueFinder(text, { escapes: false });
  }

  /** In the order of the text. */
  find(value: string | number | boolean): readonly TextSpan[] {
    let spans = this.#found.get(value);
    if (spans !== undefined) return spans;
    if (typeof value === "string") spans = this.#findString(withAsciiDigits(value.trim()));
    else if (typeof value === "boolean")
      spans = this.#wordIndex.exact(String(value)).filter((span) => standsAlone(this.#text, span));
    else spans = Number.isFinite(value) ? this.#numberIndex.find(String(value)) : [];
    if (spans.length === 0) spans = this.#undecoded?.find(value) ?? spans;
    this.#found.set(value, spans);
    return spans;
  }

  /** With a `sign` of 1 or -1, only at a place that may have it. Most values of a short document take no index to find. */
  states(value: string | number, sign = 0): boolean {
    const text = this.#text;
    const written = typeof value === "string" ? value : String(Math.abs(value));
    // Values mostly follow the text's order.
    for (let from = this.#cursor; text.length <= MAX_SCANNED && written !== ""; from = 0) {
      for (let start = text.indexOf(written, from); start !== -1; start = text.indexOf(written, start + 1)) {
        if (!isBlank(text, start - 1) && RUNS_INTO.test(text.slice(Math.max(0, start - 2), start))) continue;
        let end = start + written.length;
        if (!isBlank(text, end)) {
          const padding =
            typeof value === "string" ? undefined : written.includes(".") ? ZEROS : ZERO_FRACTION;
          end += padding?.exec(text.slice(end, end + 8))?.[0].length ?? 0;
          if (RUNS_ON.test(text.slice(end, end + 2))) continue;
        }
        if (sign !== 0 && !allowsSign(text, { start, end }, sign)) continue;
        this.#cursor = end;
        return true;
      }
      if (from === 0) break;
    }
    return this.find(value).some((span) => sign === 0 || allowsSign(text, span, sign));
  }

  #findString(value: string): TextSpan[] {
    const amounts = value.length <= 60 ? this.#findAmount(value) : undefined;
    if (amounts !== undefined) return amounts;
    const mayBeMoment = value.length <= 40 && /\d\d/.test(value);
    const spans = mergeSpans(this.#wordIndex.exact(value), mayBeMoment ? this.#momentIndex.find(value) : []);
    if (spans.length > 0) return spans;
    const signs = findCurrency(value, this.#text);
    if (signs.length > 0) return signs;
    const near = this.#wordIndex.approximate(value);
    return near.length > 0 ? near : this.#findGathered(value);
  }

  /** A text of several lines may be gathered from several places. If each line has one, gives those of the longest. */
  #findGathered(value: string): TextSpan[] {
    const lines = value.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
    // Alone, a short line such as a house number stands anywhere by chance.
    if (
      lines.length < 2 ||
      lines.some((line) => /^[\s\d.,]{1,4}$/.test(line) || this.find(line).length === 0)
    )
      return [];
    return [...this.find(lines.reduce((longest, line) => (line.length > longest.length ? line : longest)))];
  }

  /** Undefined if the string is no amount, as `007` and `1.2.3` are not. */
  #findAmount(value: string): TextSpan[] | undefined {
    const { digits = "", currency, code, unit } = AMOUNT.exec(value)?.groups ?? {};
    if (code !== undefined && !isCurrencyCode(code)) return undefined;
    const decimals = digits === "" || /^0\d+$/.test(digits) ? [] : decimalsOf(digits);
    if (decimals.length === 0) return undefined;
    const spans = mergeSpans(...decimals.map((decimal) => this.#numberIndex.find(decimal)));
    if (/[.,]0+$/.test(digits) && decimals.length === 1)
      return spans.filter((span) => this.#couldHaveCents(span, unit));
    const mayBeCode = !/[.,]/.test(digits) && digits.length >= MIN_CODE_DIGITS && !currency && !unit;
    return mayBeCode ? mergeSpans(spans, this.#wordIndex.exact(value)) : spans;
  }

  /** Whoever wrote `6.00` saw `6.00` or `$6`, not the `6` of a quantity or a house number. */
  #couldHaveCents({ start, end }: TextSpan, unit: string | undefined): boolean {
    const text = this.#text;
    if (/[.,]/.test(text.slice(start, end)) || MONEY_BEFORE.test(text.slice(Math.max(0, start - 5), start)))
      return true;
    const after = text.slice(end, end + 2).trimStart();
    return /^(?:\p{Sc}|[.,]-)/u.test(after) || (unit !== undefined && after.startsWith(unit));
  }

  get #wordIndex(): WordIndex {
    return (this.#words ??= new WordIndex(this.#text));
  }

  get #numberIndex(): NumberIndex {
    return (this.#numbers ??= new NumberIndex(this.#text, this.#momentIndex.spans));
  }

  get #momentIndex(): MomentIndex {
    return (this.#moments ??= new MomentIndex(this.#text));
  }
}

/** A space, a line break or a quote, none of which runs into a value. */
/** Whether a word is a whole cell or a label's whole value, and so no part of a sentence. */
function standsAlone(text: string, { start, end }: TextSpan): boolean {
  return (
    CELL_START.test(text.slice(Math.max(0, start - 3), start)) && CELL_END.test(text.slice(end, end + 3))
  );
}

function isBlank(text: string, at: number): boolean {
  return text.charCodeAt(at) <= 0x22;
}

/** Decodes JSON's escapes, which a row or a JSON document has in its text. Padding keeps every offset. */
function decodeEscapes(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replaceAll(/(?:\\u[\da-fA-F]{4}){1,2}|\\[\\bfnrt]/g, (escape) => {
    if (escape === "\\\\") return escape;
    // The zero-width space is ignored like an accent.
    return escape.length === 2 ? "  " : (JSON.parse(`"${escape}"`) as string).padEnd(escape.length, "\u200b");
  });
}

/** Full-width, Arabic, Persian and Devanagari digits, and the full-width marks between them. */
function withAsciiDigits(text: string): string {
  return text.replaceAll(/[\uff0c-\uff1a\u0660-\u0669\u06f0-\u06f9\u0966-\u096f]/g, (character) => {
    const code = character.charCodeAt(0);
    if (code > 0xff00) return character.normalize("NFKC");
    return String(code >= 0x966 ? code - 0x966 : code & 0xf);
  });
}
