import { getField, isObject } from "../../base/index.js";
import type { Spellings } from "../content/read-content.js";
import { isIdentifier, isPlaceholder, type Spelling, usualOrder } from "../content/written.js";
import { wordsOf } from "../content/words.js";
import type { Reading, Row } from "../document.js";
import { splitUnit } from "../spellings/split-unit.js";
import { type DateOrder, readDate } from "../spellings/read-date.js";
import { type DecimalMark, readNumber } from "../spellings/read-number.js";
import { MAX_COLUMNS } from "./shape.js";

/** One cell that shows a spelling, among this many that do not, may be a typing error. */
const CELLS_TO_A_SLIP = 50;

/** What the cells of one column say about a choice between two spellings. */
interface Sightings<Choice> {
  /** The choices that some cell can only be read under. */
  readonly proven: Set<Choice>;
  /** The first, in sorted order, of the cells that mean one thing under each choice. */
  ambiguous?: string;
  /** How many cells are of each kind. */
  readonly counts: { proving: number; ambiguous: number };
}

interface Column {
  readonly marks: Sightings<DecimalMark>;
  readonly orders: Sightings<DateOrder>;
  /** Some cell is neither a number nor a date, so a `10,12` here says nothing about the other columns. */
  hasText?: true;
  unit?: string;
  /** Some number lies strictly between -1 and 1, and is not 0. */
  hasFraction?: true;
  hasLargeNumber?: true;
  /** Some number has a comma and a dot, which is no typing error. */
  hasBothMarks?: true;
}

/** How a table spells its values, and what a person should know of that. */
export interface TableSpellings {
  readonly spellings: Spellings;
  readonly notes: readonly string[];
}

/** Decides each column's spelling of numbers and dates from all its cells or, where they leave it open, from the other columns. */
export class ColumnSpellings {
  readonly #columns = new Map<string, Column>();

  /** Takes a row of a table, or an object of a list. */
  add({ format, text, value }: Reading & Partial<Pick<Row, "value">>): void {
    const row: unknown = value ?? (format === "json" ? JSON.parse(text) : undefined);
    for (const [name, cell] of isObject(row) ? Object.entries(row) : []) {
      const column = this.#column(name);
      if (column && typeof cell === "number") noteSize(column, cell);
      if (column === undefined || typeof cell !== "string" || cell === "") continue;
      const { digits = cell, unit } = splitUnit(cell) ?? {};
      // Outside a table, only dates are spelt freely.
      const numbers = value === undefined ? [] : readNumber(digits);
      if (unit !== undefined && numbers.length > 0)
        column.unit = (column.unit ?? unit) === unit ? unit : "mixed";
      for (const { decimal } of numbers) noteSize(column, Number(decimal));
      const dates = numbers.length === 0 ? readDate(cell) : [];
      const [mark, order] = [numbers[0]?.decimalMark, dates[0]?.order];
      if (mark && digits.includes(",") && digits.includes(".")) column.hasBothMarks = true;
      if (numbers.length + dates.length === 0 && !isPlaceholder(cell)) column.hasText = true;
      if (mark && (numbers.length === 1 || unit === undefined || unit === "%"))
        weigh(column.marks, cell, numbers.length === 1 ? mark : undefined);
      if (order && dates[0]?.iso !== dates[1]?.iso)
        weigh(column.orders, cell, dates.length === 1 ? order : undefined);
    }
  }

  /** What the table leaves open is settled by `dateOrder`, the user's word, and then by what a mapping remembers. */
  decide(dateOrder?: DateOrder, remembered: Spellings = {}): TableSpellings {
    const all = Array.from(this.#columns, ([name, column]): [string, Column] => {
      const known = column.hasBothMarks ? undefined : getField(remembered, name)?.decimalMark;
      const [marks, orders] = [withoutSlip(column.marks, known), withoutSlip(column.orders, dateOrder)];
      return [name, { ...column, marks, orders }];
    });
    const columns = all.filter(
      ([name, { marks, orders, unit, hasFraction }]) =>
        unit ??
        pastOf(name) ??
        ((hasFraction ?? [marks, orders].some(({ proven, ambiguous }) => proven.size > 0 || ambiguous)) &&
          !isIdentifier(name)),
    );
    const pure = columns.flatMap(([, column]) => (column.hasText ? [] : column));
    const assumed = <Choice>(
      sightingsOf: (column: Column) => Sightings<Choice>,
      known: (name: string) => Choice | undefined,
    ) => {
      const ofTable = only(pure.flatMap((column) => [...sightingsOf(column).proven]));
      // A table that contradicts the mapping in one column comes from elsewhere, and is no more like it in the others.
      const isForeign = columns.some(([name, column]) => {
        const shown = only(sightingsOf(column).proven);
        return shown !== undefined && (known(name) ?? shown) !== shown;
      });
      return (name: string) => (isForeign ? undefined : known(name)) ?? ofTable;
    };
    const markFor = assumed(
      ({ marks }) => marks,
      (name) => getField(remembered, name)?.decimalMark,
    );
    const orderFor = assumed<DateOrder | "unclear">(
      ({ orders }) => orders,
      (name) => getField(remembered, name)?.dateOrder,
    );
    const notes: string[] = [];
    const spellings = columns.map(([name, column]): [string, Spelling] => {
      const fallback = { decimalMark: markFor(name), dateOrder: dateOrder ?? orderFor(name) };
      const spelling = spellingOf(column, fallback, (note) =>
        notes.push(`In the column ${JSON.stringify(name)}, ${note}`),
      );
      return [name, { ...spelling, isPast: pastOf(name) }];
    });
    return { spellings: Object.fromEntries(spellings), notes };
  }

  /** The columns with ambiguous cells that are read otherwise here than in `part`, which has seen only some of the rows. */
  settledBeyond(part: ColumnSpellings): string[] {
    const [whole, own] = [this.decide().spellings, part.decide().spellings];
    return [...this.#columns].flatMap(([name, { marks, orders }]) => {
      const [now, before] = [getField(whole, name), getField(own, name)];
      const isNew =
        (marks.ambiguous && now?.decimalMark !== before?.decimalMark) ||
        (orders.ambiguous && now?.dateOrder !== before?.dateOrder);
      return isNew ? name : [];
    });
  }

  #column(name: string): Column | undefined {
    const known = this.#columns.get(name);
    if (known !== undefined || this.#columns.size === MAX_COLUMNS) return known;
    const column: Column = { marks: noSightings(), orders: noSightings() };
    this.#columns.set(name, column);
    return column;
  }
}

/** `fallback` settles what the column's cells leave open. */
function spellingOf(
  { marks, orders, unit, hasFraction, hasLargeNumber }: Column,
  fallback: Spelling,
  note: (text: string) => void,
): Spelling {
  const decided = <Choice>({ proven, ambiguous }: Sightings<Choice>, otherwise: Choice | undefined) =>
    proven.size > 0 ? only(proven) : ambiguous === undefined ? undefined : otherwise;
  const decimalMark = decided(marks, fallback.decimalMark);
  if (marks.ambiguous !== undefined && decimalMark === undefined) {
    const taken = marks.ambiguous.includes(",") ? "They are kept as text" : "The dot is not taken for one";
    note(`nothing shows whether numbers such as ${marks.ambiguous} have a separator of thousands. ${taken}.`);
  }
  let dateOrder = decided(orders, fallback.dateOrder);
  if (orders.ambiguous !== undefined && dateOrder === undefined) {
    dateOrder = (orders.proven.size === 0 && usualOrder(orders.ambiguous)) || "unclear";
    note(
      `day and month cannot be told apart in dates such as ${orders.ambiguous}. ${adviceOn(dateOrder, orders)}`,
    );
  }
  const percent = unit === undefined && hasFraction && !hasLargeNumber ? "unclear" : undefined;
  return { decimalMark, dateOrder, unit, percent };
}

function noSightings<Choice>(): Sightings<Choice> {
  return { proven: new Set(), counts: { proving: 0, ambiguous: 0 } };
}

/** The sightings without what only a stray cell shows against `known`, as `3,49` does among many a `3.300`. */
function withoutSlip<Choice>(sightings: Sightings<Choice>, known: Choice | undefined): Sightings<Choice> {
  const { proven, counts } = sightings;
  const isSlip =
    known !== undefined && !proven.has(known) && counts.proving * CELLS_TO_A_SLIP <= counts.ambiguous;
  return isSlip ? { ...sightings, proven: new Set() } : sightings;
}

function weigh<Choice>(evidence: Sightings<Choice>, cell: string, proven: Choice | undefined): void {
  evidence.counts[proven === undefined ? "ambiguous" : "proving"]++;
  if (proven !== undefined) evidence.proven.add(proven);
  else if (evidence.ambiguous === undefined || cell < evidence.ambiguous) evidence.ambiguous = cell;
}

function pastOf(column: string): true | undefined {
  const words = wordsOf(column);
  const isBirth = words.some((word) => /^(?:born|dob|birth|geburt|geboren|naissance|nacimiento)/.test(word));
  return (isBirth && !words.some((word) => /^(?:next|expected|due|estimated)$/.test(word))) || undefined;
}

function noteSize(column: Column, number: number): void {
  if (Math.abs(number) > 1) column.hasLargeNumber = true;
  else if (!Number.isInteger(number)) column.hasFraction = true;
}

/** The one choice that they all are. */
export function only<Choice>(choices: Iterable<Choice>): Choice | undefined {
  const [first, second] = new Set(choices);
  return second === undefined ? first : undefined;
}

function adviceOn(order: DateOrder | "unclear", { proven }: Sightings<DateOrder>): string {
  if (proven.size > 0) return "The column has dates in both orders. Write them all in one.";
  return order === "unclear"
    ? "Say which comes first with --date-order dmy or --date-order mdy. A field that was written as text stays text."
    : "The day is taken to come first, as is usual with dots. If it does not, give --date-order mdy.";
}
