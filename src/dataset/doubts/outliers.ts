import { memoized, showValue } from "../../base/index.js";
import { type Column, type Row, spread } from "./figures.js";
import { Tally } from "./tally.js";

/** Among fewer values nothing is rare. */
const MIN_VALUES = 12;
const MIN_TEXTS = 50;
/** The most outliers that a field reports on each side, or of its classes. */
const MAX_RARE = 50;
const SAMPLE_SIZE = 512;
const MAX_CLASSES = 20;
const YEAR_MS = 365 * 86_400_000;

/** Says why a value of a column is rare, if it is. */
export type OutlierTest = (value: number) => string | undefined;

/** Draws Tukey's outer fences around a column's values. Undefined if it has too few, or is of a kind without outliers. */
export function outlierTestOf({ index, kind }: Column, rows: readonly Row[]): OutlierTest | undefined {
  if (kind !== "amount" && kind !== "date") return undefined;
  const isDate = kind === "date";
  const sizeOf = (value: number): number => (isDate ? value : Math.abs(value));
  const valuesIn = (some: readonly Row[]): number[] =>
    some.map(({ values }) => values[index] ?? 0).filter(Boolean);
  let sample = valuesIn(spread(rows, SAMPLE_SIZE));
  if (sample.length < SAMPLE_SIZE / 8) sample = spread(valuesIn(rows), SAMPLE_SIZE);
  if (sample.length < MIN_VALUES) return undefined;
  sample.sort((a, b) => sizeOf(a) - sizeOf(b));
  const usual = [0.25, 0.75].map((share) => sample[Math.floor(sample.length * share)]!);
  const [low = 0, high = 0] = usual.map(sizeOf);
  const sign = Math.sign(sample.reduce((sum, value) => sum + Math.sign(value), 0));
  // Amounts are compared by their ratio, since most are skewed.
  const margin = isDate ? Math.max(2 * YEAR_MS, 3 * (high - low)) : Math.max(10, (high / low) ** 3);
  const [floor, ceiling] = isDate ? [low - margin, high + margin] : [low / margin, high * margin];
  const shown = usual.map((value) => (isDate ? new Date(value).toISOString().slice(0, 10) : value));
  const than = `than is usual for this field (${[...new Set(shown)].join(" to ")}).`;
  // Counting takes a pass over all rows, so it waits for a value that is odd.
  const verdicts = new Map<string, boolean>();
  const ifRare = (message: string, isOdd: (value: number) => boolean, share = 1): string | undefined => {
    const isRare = (values: number[]) =>
      values.filter(isOdd).length <= Math.max(1, share * rareCount(values.length));
    return memoized(verdicts, message, () => isRare(valuesIn(rows))) ? message : undefined;
  };
  const above = `It is far ${isDate ? "later" : "larger"} ${than}`;
  const below = `It is far ${isDate ? "earlier" : "smaller"} ${than}`;
  const signed = `Nearly all values of this field are ${sign < 0 ? "negative" : "positive"}.`;
  return (value) => {
    if (value === 0) return undefined;
    if (sizeOf(value) > ceiling) return ifRare(above, (each) => sizeOf(each) > ceiling);
    if (sizeOf(value) < floor) return ifRare(below, (each) => sizeOf(each) < floor);
    return !isDate && value * sign < 0 ? ifRare(signed, (each) => each * sign < 0, 0.5) : undefined;
  };
}

function rareCount(total: number): number {
  return Math.min(MAX_RARE, Math.max(total >= 25 ? 2 : 1, Math.floor(total / 50)));
}

/** Counts a field's texts by their value, or by their form, for as long as there are few classes. */
export class TextClasses {
  readonly #by: "value" | "form";
  #classes: Map<string | number, { readonly tally: Tally; readonly example: string }> | undefined = new Map();

  constructor(by: "value" | "form") {
    this.#by = by;
  }

  /** Gives the text's class, unless that is too large to be rare. */
  add(text: string, counted: Tally[]): Tally | undefined {
    if (this.#classes === undefined) return undefined;
    const name = this.#by === "value" ? text : formOf(text);
    let tally = this.#classes.get(name)?.tally;
    if (tally === undefined) this.#classes.set(name, { tally: (tally = new Tally()), example: text });
    if (this.#classes.size > MAX_CLASSES) this.#classes = undefined;
    tally.add(counted);
    return tally.count <= MAX_RARE ? tally : undefined;
  }

  /** Says why a class is rare, provided that the small classes are rare all together. */
  whyRare({ count }: Tally): string | undefined {
    const [largest, ...others] = [...(this.#classes?.values() ?? [])].sort(
      (a, b) => b.tally.count - a.tally.count,
    );
    const total = others.reduce((sum, { tally }) => sum + tally.count, largest?.tally.count ?? 0);
    const limit = rareCount(total);
    const isSmall = (size: number): boolean => size <= Math.max(1, limit / 2);
    const rare = others.reduce((sum, { tally }) => sum + (isSmall(tally.count) ? tally.count : 0), 0);
    if (largest === undefined || total < MIN_TEXTS || !isSmall(count) || rare > limit) return undefined;
    const example = showValue(largest.example, 40);
    if (this.#by === "value")
      return `This field has few different values, such as ${example}, and this one is rare.`;
    // Names and sentences have every form. Only codes have a usual one.
    const isCode = formOf(largest.example) !== 0 && /\d/.test(largest.example);
    return isCode ? `Its form is rare for this field, whose values look like ${example}.` : undefined;
  }
}

/** A hash of the text with each run of letters, and of digits, as one sign: `INV-2041` has the form of `A-1`. 0 for long texts. */
function formOf(text: string): number {
  if (text.length > 40) return 0;
  let form = 1;
  for (let at = 0, last = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isLetter = code > 0xbf || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
    const sign = isLetter ? 0x61 : code >= 0x30 && code <= 0x39 ? 0x39 : code;
    if (sign !== last) form = (Math.imul(form, 131) + sign) & 0x3fffffff;
    last = sign;
  }
  return form;
}
