// A sum or a product is the same with two operands swapped, so that shows only in how the two compare.
import { type Column, nameOf, type Row, spread, valueIn } from "../figures.js";
import { isWhole, type Relation } from "./relation.js";

const MIN_ROWS = 6;
const SAMPLE_SIZE = 500;

export interface SwapTest {
  readonly column: Column;
  readonly message: string;
  readonly isSwapped: (row: Row) => boolean;
}

type Pair = readonly [number, number];
type Pattern = (pair: Pair) => boolean;

/** For a product's first two operands, and for neighbours on one side of a sum. */
export function swapTestsOf(
  { target, base, factors, terms, list }: Relation,
  all: readonly Row[],
): SwapTest[] {
  const rows = spread(all, SAMPLE_SIZE);
  const added = [{ column: target, sign: -1 }, ...terms]
    .filter(({ column }) => !column.of)
    .sort((a, b) => a.sign - b.sign || a.column.index - b.column.index);
  const beside = added.map((term, at) => (added[at + 1]?.sign === term.sign ? [term, added[at + 1]] : []));
  const pairs = [[base[0], list ? undefined : factors[0]], ...beside];
  return pairs
    .flatMap(([one, two]) =>
      one && two ? [[one.column, two.column] as const, [two.column, one.column] as const] : [],
    )
    .flatMap(([column, other]) => {
      const pairOf = (row: Row): Pair => [
        Math.abs(valueIn(row, column) ?? 0),
        Math.abs(valueIn(row, other) ?? 0),
      ];
      const seen = rows.map(pairOf).filter(([a, b]) => a > 0 && b > 0);
      const reversals = [byCents(seen), bySize(seen)].filter(
        (pattern): pattern is Pattern =>
          pattern !== undefined && seen.filter(pattern).length <= 1 + seen.length / 8,
      );
      if (seen.length < MIN_ROWS || reversals.length === 0) return [];
      const message = `It looks like a value of ${nameOf(other)}, and the two may be swapped.`;
      return { column, message, isSwapped: (row: Row) => reversals.some((pattern) => pattern(pairOf(row))) };
    });
}

/** Where the first is mostly whole and the second has cents, as a quantity and a price do: the reverse. */
function byCents(seen: readonly Pair[]): Pattern | undefined {
  const isUsual: Pattern = ([a, b]) => a > 0 && isWhole(a) && !isWhole(4 * b);
  return seen.filter(isUsual).length >= Math.max(12, seen.length / 2)
    ? ([a, b]) => isUsual([b, a])
    : undefined;
}

/** Where the first is mostly well above the second, as a net amount is above its tax: a ratio far off, whose inverse is usual. */
function bySize(seen: readonly Pair[]): Pattern | undefined {
  const ratios = seen.map(([a, b]) => Math.log(a / b)).sort((a, b) => a - b);
  const [low = 0, high = 0] = [0.25, 0.75].map((share) => ratios[Math.floor(ratios.length * share)]);
  const margin = Math.max(Math.LN2, high - low);
  if (low < Math.LN2) return undefined;
  // A whole quantity beside a price with cents is in its place, however low the price.
  const isInPlace = byCents(seen.map(([a, b]) => [b, a]));
  return ([a, b]) =>
    !isInPlace?.([a, b]) &&
    Math.log(a / b) < low - 2.5 * margin &&
    Math.log(b / a) > low / 2 &&
    Math.log(b / a) < high + margin;
}
