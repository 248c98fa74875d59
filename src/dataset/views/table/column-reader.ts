import { convertScalar, isPlaceholder, readAmount, readDate } from "../../../documents/index.js";

/** A column's kind is judged by this many of its cells, and by more while they leave its spelling open. */
const SAMPLE = 200;
const MAX_SAMPLE = 20_000;
const NUMBER = { text: false, date: false, number: true, fraction: true, boolean: false };
const UNIT = /(?<=\d) ?\p{L}{1,6}\.?$/u;
const WEEKDAY = /^\p{L}{2,12}\.?,? /u;
const TIME =
  /(?:^|T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s?(?:([ap])\.?m\.?)?\s?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const MAX_LENGTH = 60;

export type ColumnKind = "number" | "date" | "time" | "text";

/** Reads a column's cells as the values that they spell. It learns from the cells what they are, and how they are written. */
export class ColumnReader {
  kind: ColumnKind;
  readonly #isTyped: boolean;
  readonly #kinds = { number: 0, date: 0, time: 0 };
  /** How many cells could be read in only this way. */
  readonly #votes = { ".": 0, ",": 0, dmy: 0, mdy: 0 };
  #seen = 0;
  #isOpen = false;

  /** `isTyped`: the type declares a number here, so a cell is spelt as JSON spells it. */
  constructor(isTyped: boolean) {
    this.#isTyped = isTyped;
    this.kind = isTyped ? "number" : "text";
  }

  /** Changes whenever a cell may read differently. */
  get reading(): string {
    return `${this.kind} ${this.decimalMark} ${this.#dateOrder}`;
  }

  /** Undefined unless every cell that shows its mark has the same. */
  get decimalMark(): "." | "," | undefined {
    const { ".": points, ",": commas } = this.#votes;
    return this.#isTyped || (points > 0 && commas === 0) ? "." : commas > 0 && points === 0 ? "," : undefined;
  }

  get #dateOrder(): "dmy" | "mdy" {
    return this.#votes.mdy > this.#votes.dmy ? "mdy" : "dmy";
  }

  learn(text: string): void {
    if (this.#isTyped || this.#seen >= (this.#isOpen ? MAX_SAMPLE : SAMPLE) || isEmpty(text)) return;
    this.#seen++;
    const moment = splitMoment(text);
    const readings = moment?.days ?? readAmount(text.replace(UNIT, ""));
    const kind = moment === undefined ? "number" : readings.length > 0 ? "date" : "time";
    if (moment || readings.length > 0 || /^\d+$/.test(text)) this.#kinds[kind]++;
    const [only] = readings.length === 1 ? readings : [];
    const vote = only && ("iso" in only ? only.order : only.decimalMark);
    if (vote) this.#votes[vote]++;
    this.#isOpen = (this.#isOpen || readings.length > 1) && Object.values(this.#votes).every((n) => n === 0);
    this.kind =
      (["number", "date", "time"] as const).find((each) => 2 * this.#kinds[each] >= this.#seen) ?? "text";
  }

  /** A number, or an instant in milliseconds. Undefined for a cell that is not of the column's kind. */
  valueOf(text: string): number | undefined {
    if (this.kind === "number") return this.#numberOf(text);
    const moment = this.kind === "text" ? undefined : splitMoment(text);
    const day = this.kind === "time" ? "1970-01-01" : this.#dayAmong(moment);
    return moment && day !== undefined ? Date.parse(day) + moment.sinceMidnightMs : undefined;
  }

  /** The day as the cell writes it, whatever its time zone, such as `2026-03-04`. */
  dayOf(text: string): string | undefined {
    return this.#dayAmong(splitMoment(text));
  }

  #dayAmong({ days = [] }: Partial<Moment> = {}): string | undefined {
    return (days.find(({ order }) => order === this.#dateOrder) ?? days[0])?.iso;
  }

  #numberOf(text: string): number | undefined {
    if (this.#isTyped ? /^-?\d[\d.e+-]*$/.test(text) && !Number.isNaN(Number(text)) : /^\d+$/.test(text))
      return Number(text);
    const { decimalMark } = this;
    const value = convertScalar(text, NUMBER, { spelling: { decimalMark } });
    if (typeof value === "number") return value;
    const readings = readAmount(text.replace(UNIT, ""));
    const reading = readings.find((each) => each.decimalMark === decimalMark) ?? readings[0];
    return reading && Number(reading.decimal);
  }
}

/** Whether a cell stands for no value, as `n/a` does. */
export function isEmpty(text: string): boolean {
  return text.trim() === "" || isPlaceholder(text);
}

interface Moment {
  /** None for a time alone. */
  readonly days: ReturnType<typeof readDate>;
  /** From the day's midnight in UTC. A time without a zone counts as UTC. */
  readonly sinceMidnightMs: number;
}

function splitMoment(written: string): Moment | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const text = written.trim().replaceAll(/\s+/g, " ");
  const [time = "", hour = 0, minute = 0, second = 0, half, sign, zoneHour = 0, zoneMinute = 0] =
    TIME.exec(text) ?? [];
  const date = text.slice(0, text.length - time.length);
  // The last reads `March 2026` as its first day.
  const spellings = [date, date.replace(WEEKDAY, ""), date.replace(/^\p{L}+\.? \d{4}$/u, "1 $&")];
  const days = [...new Set(spellings)].map((text) => readDate(text)).find(({ length }) => length > 0) ?? [];
  if (days.length === 0 && (date !== "" || time === "")) return undefined;
  const hours = half === undefined ? Number(hour) : (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0);
  const zoneMinutes = (sign === "-" ? -1 : 1) * (60 * Number(zoneHour) + Number(zoneMinute));
  return {
    days,
    sinceMidnightMs: 1000 * (60 * (60 * hours + Number(minute) - zoneMinutes) + Number(second)),
  };
}
