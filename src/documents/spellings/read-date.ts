export type DateOrder = "dmy" | "mdy";

export interface DateReading {
  /** The order that this reading assumes. Undefined if the text leaves no choice: its year is first, or its month is named. */
  readonly order: DateOrder | undefined;
  /** Such as `2026-03-04`. */
  readonly iso: string;
}

const YEAR_FIRST = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|\s*[年년]\s*(\d\d?)\s*[月월]\s*(\d\d?)\s*[日일])$/;
/** Excel and Access write a date with its midnight. */
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?: 0?0:00(?::00)?| 12:00(?::00)? AM)?$/;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?`;
const MONTH = String.raw`(?<month>\p{L}{3,12})\.?`;
const GAP = String.raw`(?:,? (?:of |del? )?|[-/,])?`;
const YEAR = String.raw`(?<year>\d{4}|\d\d)`;
const NAMED = [
  `^${DAY}${GAP}${MONTH}${GAP}${YEAR}$`,
  String.raw`^${MONTH}${GAP}${DAY}(?!\d)${GAP}${YEAR}$`,
].map((source) => new RegExp(source, "iu"));
const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];
const MAX_LENGTH = 40;
/** A year of two digits is from 1950 to 2049, as on Windows. */
const LAST_SHORT_YEAR = 2049;

let months: Map<string, number> | undefined;

/** Every date that the whole of `text` can spell: one for `4 March 2026` and `25/03/2026`, and two for `04/03/2026`. */
export function readDate(text: string, { isPast = false } = {}): DateReading[] {
  const lastYear = isPast ? new Date().getFullYear() : LAST_SHORT_YEAR;
  const reading = (order: DateOrder | undefined, year: string, month: number, day: number) =>
    readingOf(
      order,
      year.length === 2 ? lastYear - ((lastYear - Number(year)) % 100) : Number(year),
      month,
      day,
    );
  if (text.length < 6 || text.length > MAX_LENGTH || !/\d\d/.test(text)) return [];
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst !== null) {
    const [, year = "", , month, day, wordMonth, wordDay] = yearFirst;
    return reading(undefined, year, Number(month ?? wordMonth), Number(day ?? wordDay));
  }
  const [, first, , second, year] = YEAR_LAST.exec(text) ?? [];
  if (year !== undefined) {
    return [
      ...reading("dmy", year, Number(second), Number(first)),
      ...reading("mdy", year, Number(first), Number(second)),
    ];
  }
  const named = (NAMED[0]?.exec(text) ?? NAMED[1]?.exec(text))?.groups;
  if (named === undefined) return [];
  return reading(undefined, named.year ?? "", monthOf(named.month ?? "") ?? 0, Number(named.day));
}

/** The reading, unless there is no such day. */
function readingOf(
  order: DateOrder | undefined,
  fullYear: number,
  month: number,
  day: number,
): DateReading[] {
  const date = new Date(Date.UTC(fullYear, month - 1, day));
  if (fullYear < 1000 || date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) return [];
  return [{ order, iso: date.toISOString().slice(0, 10) }];
}

/** From 1 to 12, for a month's name or its usual abbreviation. */
export function monthOf(name: string): number | undefined {
  months ??= new Map(
    LANGUAGES.flatMap((language) =>
      (["long", "short"] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" });
        return Array.from(
          { length: 12 },
          (_, index) => [fold(names.format(Date.UTC(2000, index))), index + 1] as const,
        );
      }),
    ),
  );
  return months.get(fold(name));
}

function fold(name: string): string {
  return name.normalize("NFD").replaceAll(/\P{L}/gu, "").toLowerCase();
}
