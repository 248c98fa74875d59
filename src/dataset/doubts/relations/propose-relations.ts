// Meet in the middle: two sums or products that are equal in two rows make a relation worth testing on the others.
import { type Column, type Row, type Table, valueIn } from "../figures.js";
import { type Factor, multiplierOf, productOf, type Relation, type Term } from "./relation.js";

/** Bounds on the sums of three terms and of four, and on the products. The nearest columns are combined first. */
const MAX_SUMS = 10_000;
const MAX_PRODUCTS = 30_000;
/** A product is compared with this many of the shortest sums, or with every single column if those are more. */
const MAX_ADDENDS = 1000;
const MAX_RUN = 30;
const MAX_SCANNED = 24;
const MAX_MATCHES = 3;
/** Only chooses which side of a sum a message names. */
const TOTAL = /(?<!sub.?)total|gross|due|closing/i;

/** What something comes to in each of the two rows. */
interface Amounts {
  readonly first: number;
  readonly second: number;
}

/** A signed sum, as a list that shares its tail with others. */
interface Sum extends Amounts {
  readonly term: Term;
  /** The place of the term's column among those searched. */
  readonly at: number;
  readonly rest: Sum | undefined;
  readonly key: number;
}

export interface Operands {
  readonly columns: readonly Column[];
  readonly factors: readonly Factor[];
}

/** Relations that about hold in both rows, the simplest first. `lists` are the operands of the row's lists. */
export function* proposeRelations(
  own: Operands,
  lists: ReadonlyMap<Table, Operands>,
  pivots: readonly [Row, Row],
): Generator<Relation> {
  const isFilled = (column: Column): boolean => pivots.some((row) => valueIn(row, column));
  const columns = own.columns.filter(isFilled);
  const factors = own.factors.filter(({ column }) => isFilled(column));
  const sums = sumsOf(columns, pivots);
  const [all, shortest] = [sums, sums.slice(0, Math.max(columns.length, MAX_ADDENDS))].map((each) =>
    each.toSorted((a, b) => a.key - b.key),
  ) as [Sum[], Sum[]];
  function* equate(from: number, to: number): Generator<Relation> {
    for (const sum of sums.slice(from, to))
      for (const { other, sign } of matches(all, sum, 0))
        yield* solved([...termsOf(sum), ...termsOf(other, -sign)]);
  }
  function* equateProduct(
    amounts: Amounts,
    base: Sum | Column,
    used: Factor[],
    list?: Table,
  ): Generator<Relation> {
    for (const { other, sign } of matches(shortest, amounts, 0.004)) {
      const terms = "term" in base ? termsOf(base, -sign) : [{ column: base, sign: -sign }];
      yield* solved(termsOf(other), { base: terms, factors: used, list });
    }
  }

  yield* equate(0, columns.length);
  for (const [list, operands] of [...lists, [undefined, { columns, factors }] as const]) {
    const rows = pivots.map((row) =>
      list ? (row.items?.filter(({ table }) => table === list) ?? []) : [row],
    );
    for (const [column, used] of productsOf(
      operands,
      MAX_PRODUCTS / (rows.flat().length || Infinity) / (1 + lists.size),
    )) {
      const product = { base: [{ column, sign: 1 }], factors: used };
      const [first = 0, second = 0] = rows.map((each) =>
        each.reduce((sum, row) => sum + productOf(product, row), 0),
      );
      yield* equateProduct({ first, second }, column, used, list);
    }
  }
  const bases = sums.slice(0, Math.max(columns.length, MAX_PRODUCTS / factors.length));
  for (const factor of factors) {
    const [first, second] = pivots.map((row) => multiplierOf(factor, row)) as [number, number];
    for (const base of bases)
      yield* equateProduct({ first: base.first * first, second: base.second * second }, base, [factor]);
  }
  yield* equate(columns.length, sums.length);
}

/** Up to four columns with any signs, the shortest first, and then longer runs of neighbours that are all added. */
function sumsOf(columns: readonly Column[], [one, two]: readonly [Row, Row]): Sum[] {
  const terms = columns.map((column) => [1, -1].map((sign) => ({ column, sign })));
  const extended = (rest: Sum | undefined, at: number, term: Term): Sum => {
    const first = (rest?.first ?? 0) + term.sign * (valueIn(one, term.column) ?? 0);
    const second = (rest?.second ?? 0) + term.sign * (valueIn(two, term.column) ?? 0);
    return { term, at, rest, first, second, key: keyOf({ first, second }) };
  };
  const levels = [terms.map(([added], at) => extended(undefined, at, added!))];
  for (const limit of [Infinity, MAX_SUMS, MAX_SUMS]) {
    const level: Sum[] = [];
    const shorter = levels.at(-1)!.slice(0, limit / 2);
    for (let gap = 1; gap < columns.length && level.length < limit; gap++)
      for (const sum of shorter)
        for (const term of terms[sum.at + gap] ?? []) level.push(extended(sum, sum.at + gap, term));
    levels.push(level);
  }
  const runs = levels[0]!.flatMap((start) => {
    let run = start;
    return terms
      .slice(start.at + 1, start.at + MAX_RUN)
      .map(([added]) => (run = extended(run, run.at + 1, added!)))
      .slice(3);
  });
  return [...levels.slice(0, 2), runs, ...levels.slice(2)].flat();
}

/** A column times a factor, and then times a rate too, as in quantity × price × (1 - discount). */
function* productsOf({ columns, factors }: Operands, limit: number): Generator<[Column, Factor[]]> {
  const plain = factors.filter(({ offset, scale }) => offset === 0 && scale === 1);
  for (const last of [undefined, ...factors]) {
    for (const factor of last ? plain : factors) {
      if ((limit -= columns.length) < 0) return;
      for (const column of columns) yield [column, last ? [factor, last] : [factor]];
    }
  }
}

/** Both rows in one number, whatever the sign. The weight is irrational, so that whole numbers seldom collide. */
function keyOf({ first, second }: Amounts): number {
  return Math.abs(first + Math.LN2 * second);
}

/** The nearest of the sorted sums that equal `amounts`, or its negative, but for rounding and a `share` of its size. */
function matches(sorted: readonly Sum[], amounts: Amounts, share: number): { other: Sum; sign: number }[] {
  const { first, second } = amounts;
  const slackOf = (value: number): number =>
    0.05 + Math.min(1, Math.abs(value) / 100) + share * Math.abs(value);
  const key = keyOf(amounts);
  const reach = slackOf(first) + slackOf(second);
  let above = 0;
  for (let end = sorted.length; above < end;) {
    const middle = (above + end) >>> 1;
    if (sorted[middle]!.key < key) above = middle + 1;
    else end = middle;
  }
  const found = [];
  for (let below = above - 1; key > 1e-9 && found.length < MAX_MATCHES && above - below < MAX_SCANNED;) {
    const isBelow =
      above === sorted.length || (below >= 0 && key - sorted[below]!.key < sorted[above]!.key - key);
    const other = sorted[isBelow ? below-- : above++];
    if (other === undefined || Math.abs(other.key - key) > reach) break;
    const sign = Math.sign(first * other.first + second * other.second);
    const isNear =
      Math.abs(first - sign * other.first) <= slackOf(first) &&
      Math.abs(second - sign * other.second) <= slackOf(second);
    if (isNear && !("term" in amounts && overlap(amounts as Sum, other))) found.push({ other, sign });
  }
  return found;
}

function overlap(a: Sum | undefined, b: Sum | undefined): boolean {
  return (
    a !== undefined &&
    b !== undefined &&
    (a.at === b.at || (a.at > b.at ? overlap(a.rest, b) : overlap(a, b.rest)))
  );
}

function termsOf(sum: Sum | undefined, by = 1): Term[] {
  return sum ? [...termsOf(sum.rest, by), { column: sum.term.column, sign: by * sum.term.sign }] : [];
}

/** From `terms + product = 0`. The target is a total by its name, or else stands alone on its side, or else comes last. */
function solved(terms: Term[], product?: Pick<Relation, "base" | "factors" | "list">): Relation[] {
  const { base = [], factors = [], list } = product ?? {};
  const operands = [...terms, ...base, ...factors];
  if (product && new Set(operands.map(({ column }) => column)).size < operands.length) return [];
  const rankOf = ({ column, sign }: Term): number =>
    (column.kind === "sum" ? -4 : 0) +
    (TOTAL.test(column.pointer) ? 2 : 0) +
    (terms.filter((other) => other.sign === sign).length === 1 ? 1 : 0) +
    column.index / 1e4;
  const target = terms.reduce((best, term) => (rankOf(term) > rankOf(best) ? term : best));
  if (target.column.kind === "sum") return [];
  const moved = (side: readonly Term[]): Term[] =>
    side.flatMap((term) => (term === target ? [] : { column: term.column, sign: -term.sign * target.sign }));
  const isLoose = terms.length === 1 && base.length === 1 && list === undefined;
  return [{ target: target.column, terms: moved(terms), base: moved(base), factors, list, isLoose }];
}
