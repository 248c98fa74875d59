import { monthOf, readDate } from "../spellings/read-date.js";
import { countBefore, mergeSpans, SpanIndex, type TextSpan } from "./text-span.js";

const ISO_MOMENT =
  /^(?<date>\d{4}-\d\d-\d\d)?[T ]?(?:(?<clock>\d\d:\d\d)(?::(?<second>\d\d)(?:\.\d+)?)?(?<zone>Z|[+-]\d\d:?\d\d)?)?$/i;
const INSTANT = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)/gi;
/** A year ends where the digits do, or where a time has run into it, as OCR gives `25/12/201808:13`. */
const YEAR = String.raw`(?:\d{4}(?=\d\d?:\d\d|(?!\d))|\d\d(?!\d|:\d\d|[.,]\d\d(?![\d:])))`;
const NUMERIC_DATE = new RegExp(
  String.raw`(?<!\d)(?:\d{4} ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?(?: ?[日일]|(?!\d))|\d\d? ?([-/.]) ?\d\d? ?\1 ?${YEAR}|\d{8}(?!\d)|\d\d \d\d (?:19|20)\d\d(?!\d))`,
  "gu",
);
const WORD = /\p{L}{3,12}(?!\p{L})/gu;
const GAP = String.raw`[\s.,/'’-]{0,40}`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|º)?`;
const DAY_BEFORE = new RegExp(String.raw`(?<!\d|\d[.,:])${DAY}${GAP}(?:(?:day\s+of|of|de)\s+)?$`, "i");
const YEAR_BEFORE = /(?<!\d)(\d{4})[-/. ]$/;
const DAY_AFTER = new RegExp(String.raw`${GAP}${DAY}(?!\d|[:.]\d\d(?!\d))`, "iy");
const YEAR_AFTER = new RegExp(String.raw`${GAP}(?:del?\s+)?(?<year>${YEAR})`, "iy");
const TIME =
  /(?<!\d:|\d[.,])(?<hour>\d\d?)(?:(?<mark>[:.h])(?<minute>[0-5]\d)(?::(?<second>[0-5]\d))?(?!\d))?(?:\s?(?<half>[ap])\.?m\b\.?)?/gi;
/** How far a table's heading may put the year from its day, as in "November 30," above "2024  2023". */
const YEAR_REACH = 300;
/** A date and a time that are this close are marked as one. */
const TIME_REACH = 20;

interface TimeSpan extends TextSpan {
  readonly second: string | undefined;
}

/** Every date and time that a text states, under each way to read it: `04/03/25` is in April, and in March. */
export class MomentIndex {
  readonly #text: string;
  /** By `2025-03-04`, by `2025-03`, and by `03-04` where the year goes unsaid. */
  readonly #dates = new SpanIndex<string>();
  readonly #years = new Set<string>();
  /** By `14:30`. */
  readonly #times = new Map<string, TimeSpan[]>();
  readonly #spans: TextSpan[] = [];
  #instants: SpanIndex<number> | undefined;

  constructor(text: string) {
    this.#text = text;
    for (const { 0: token, index } of text.matchAll(NUMERIC_DATE))
      for (const iso of numericReadings(token))
        this.#addDate(iso, { start: index, end: index + token.length });
    const months = new Map<string, number | undefined>();
    for (const { 0: word, index } of text.matchAll(WORD)) {
      if (!months.has(word)) months.set(word, monthOf(word));
      const month = months.get(word);
      if (month !== undefined)
        this.#addAroundMonth(String(month).padStart(2, "0"), index, index + word.length);
    }
    for (const match of text.matchAll(TIME)) this.#addTime(match);
  }

  /** Where the text's dates and times stand. */
  get spans(): TextSpan[] {
    return mergeSpans(this.#spans);
  }

  /** The places of a date, a month or a time, which the value gives in ISO 8601, or as the text might. */
  find(value: string): TextSpan[] {
    if (/^\d{4}-\d\d$/.test(value)) return mergeSpans(this.#dates.get(value));
    const { date, clock, second = "00", zone } = ISO_MOMENT.exec(value)?.groups ?? {};
    if (date === undefined && clock === undefined)
      return mergeSpans(...readDate(value).map(({ iso }) => this.#dates.get(iso)));
    const dates = date === undefined ? [] : this.#findDate(date);
    if (clock === undefined) return dates;
    const times = (this.#times.get(clock) ?? []).filter((time) => second === "00" || time.second === second);
    if (date === undefined) return times;
    const instants = zone === undefined ? [] : this.#findInstant(value);
    if (instants.length > 0 || dates.length === 0) return instants;
    // A day with no time is often given as its midnight.
    if (times.length === 0) return `${clock}:${second}` === "00:00:00" ? dates : [];
    const joined = times.flatMap((time) => joinedWithDate(time, dates));
    return mergeSpans(joined.length > 0 ? joined : times);
  }

  #findDate(iso: string): TextSpan[] {
    const stated = this.#dates.get(iso);
    if (stated.length > 0) return mergeSpans(stated);
    const year = iso.slice(0, 4);
    const fitsAll = [...this.#years].every((other) => other === year);
    const isNearYear = ({ end }: TextSpan): boolean =>
      new RegExp(String.raw`\b${year}\b`).test(this.#text.slice(end, end + YEAR_REACH));
    return mergeSpans(this.#dates.get(iso.slice(5)).filter((span) => fitsAll || isNearYear(span)));
  }

  #findInstant(value: string): TextSpan[] {
    if (this.#instants === undefined) {
      this.#instants = new SpanIndex();
      for (const { 0: stamp, index } of this.#text.matchAll(INSTANT))
        this.#instants.add(Date.parse(stamp.toUpperCase()), { start: index, end: index + stamp.length });
    }
    const instant = Date.parse(value.toUpperCase());
    return Number.isNaN(instant) ? [] : [...this.#instants.get(instant)];
  }

  #addDate(iso: string, span: TextSpan): void {
    this.#dates.add(iso, span);
    this.#dates.add(iso.slice(0, 7), span);
    this.#years.add(iso.slice(0, 4));
    this.#spans.push(span);
  }

  /** Reads the day and the year that stand around a month's name, which is from `start` up to `end`. */
  #addAroundMonth(month: string, start: number, end: number): void {
    const after = (pattern: RegExp, at: number): RegExpExecArray | null => {
      pattern.lastIndex = at;
      return pattern.exec(this.#text);
    };
    const lead = this.#text.slice(Math.max(0, start - 50), start);
    const [dayBefore, yearBefore, dayAfter] = [
      DAY_BEFORE.exec(lead),
      YEAR_BEFORE.exec(lead),
      after(DAY_AFTER, end),
    ];
    const afterDay = end + (dayAfter?.[0].length ?? 0);
    const add = (day: string, from: number, to: number, year?: string): void => {
      const stated = year === undefined ? after(YEAR_AFTER, to) : undefined;
      const known = year ?? stated?.groups?.year;
      const iso = readDate(`${day}/${month}/${known ?? 2000}`).find(({ order }) => order === "dmy")?.iso;
      if (iso === undefined) return;
      if (known !== undefined) this.#addDate(iso, { start: from, end: to + (stated?.[0].length ?? 0) });
      // Two digits may be no year at all, and a year on a later line may head only one of several columns.
      if (known?.length === 4 && !stated?.[0].includes("\n")) return;
      if (known?.length === 2 && !/\n| {2}/.test(stated?.[0] ?? "")) return;
      this.#dates.add(iso.slice(5), { start: from, end: to });
      this.#spans.push({ start: from, end: to });
    };

    const isYearFirst = yearBefore !== null && dayAfter !== null;
    if (isYearFirst) add(dayAfter.groups?.day ?? "", start - yearBefore[0].length, afterDay, yearBefore[1]);
    // In `12 Mar 18` the second number is a year, but in `7 March 18, 2025` it is the day.
    const hasOwnYear = dayAfter !== null && after(YEAR_AFTER, afterDay)?.groups?.year?.length === 4;
    if (
      dayAfter !== null &&
      (hasOwnYear || (!isYearFirst && (dayBefore === null || dayBefore[0].includes("\n"))))
    )
      add(dayAfter.groups?.day ?? "", start, afterDay);
    if (dayBefore !== null) add(dayBefore.groups?.day ?? "", start - dayBefore[0].length, end);
    const yearAlone = dayBefore === null && dayAfter === null ? after(YEAR_AFTER, end) : null;
    if (yearAlone === null) return;
    this.#dates.add(`${yearAlone.groups?.year}-${month}`, { start, end: end + yearAlone[0].length });
    this.#years.add(yearAlone.groups?.year ?? "");
  }

  #addTime({ 0: token, index: start, groups = {} }: RegExpExecArray): void {
    const { mark, minute = "00", second, half } = groups;
    if (mark === undefined && half === undefined) return;
    const written = Number(groups.hour);
    if (written > 23) return;
    const hour = half === undefined || written > 12 ? written : (written % 12) + (/p/i.test(half) ? 12 : 0);
    const clock = `${String(hour).padStart(2, "0")}:${minute}`;
    const span = { start, end: start + token.length, second };
    const times = this.#times.get(clock) ?? [];
    this.#times.set(clock, times);
    times.push(span);
    // `9.30` is far more often an amount, so it stays a number too.
    if (mark === ":") this.#spans.push(span);
  }
}

function numericReadings(token: string): string[] {
  const parts = token.match(/\d+/g) ?? [];
  const [first = "", ...rest] = parts;
  const spellings =
    parts.length === 1
      ? [first.replace(/^((?:19|20)..)(..)/, "$1-$2-"), first.replace(/^(..)(..)(?=19|20)/, "$1-$2-")]
      : [parts.join("-"), /^\d\d(\D)\d\d\1\d\d$/.test(token) ? [`20${first}`, ...rest].join("-") : ""];
  // A year of two digits may be of either century.
  if (parts.length === 3 && parts[2]?.length === 2)
    spellings.push(...["19", "20"].map((century) => parts.with(2, century + parts[2]).join("-")));
  return [...new Set(spellings.flatMap((text) => readDate(text)).map(({ iso }) => iso))];
}

function joinedWithDate(time: TextSpan, dates: readonly TextSpan[]): TextSpan[] {
  const index = countBefore(dates, time.start);
  const [before, after] = [dates[index - 1], dates[index]];
  if (before && time.start - before.end <= TIME_REACH) return [{ start: before.start, end: time.end }];
  return after && after.start - time.end <= TIME_REACH ? [{ start: time.start, end: after.end }] : [];
}
