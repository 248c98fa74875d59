import { memoized } from "../../../base/index.js";
import { type Column, type Row, valueIn } from "../figures.js";
import {
  allowance,
  columnsOf,
  compute,
  holds,
  multiplierOf,
  placesOf,
  productOf,
  type Relation,
  sumOf,
} from "./relation.js";

/** A search is bounded, so no relation is picked from more than about e to this power. */
const MAX_COST = 30;

/** Tells a law from a coincidence, by how unlikely the rows that keep it would be without it. All is in nats. */
export class Evidence {
  readonly #rows: readonly Row[];
  readonly #costOfOperand: number;
  readonly #counts = new Map<Column, Map<number | undefined, number>>();

  constructor(rows: readonly Row[], columns: number) {
    this.#rows = rows;
    this.#costOfOperand = Math.log(2 * columns);
  }

  /** Whether it says more than it costs to pick it from all the relations of its size. */
  supports(relation: Relation): boolean {
    let owed = 4 + Math.min(MAX_COST, this.#costOfOperand * sizeOf(relation));
    let previous: Row | undefined;
    for (const row of this.#rows) {
      if (!holds(relation, row)) continue;
      if (previous && !cancels(relation, row, previous)) owed -= this.#surpriseOf(relation, row);
      if (owed < 0) return true;
      previous = row;
    }
    return false;
  }

  /** That of the third most surprising operand, so that a copy plus a zero or a constant has none. */
  #surpriseOf(relation: Relation, row: Row): number {
    const { base, factors, list } = relation;
    const noise = allowance(relation, row, compute(relation, row));
    if (Math.abs(valueIn(row, relation.target) ?? 0) <= noise) return 0;
    // Copies add up to one another in many ways.
    const sizes = columnsOf(relation).flatMap((column) => Math.abs(valueIn(row, column) ?? 0) || []);
    if (sizes.length > 2 && new Set(sizes).size < sizes.length) return 0;
    const aboveNoise = (value: number): number =>
      Math.log(Math.max(1, Math.abs(value) / (2 * noise || 1e-9)));
    const surprises = columnsOf(relation).flatMap((column) => {
      const value = valueIn(row, column) ?? 0;
      const isFactor = factors.some((factor) => factor.column === column);
      const surprise = Math.min(this.#rarityOf(column, value), isFactor ? Infinity : aboveNoise(value));
      // A sum over a list stands for several values.
      return column.kind === "sum" ? [surprise, surprise] : surprise;
    });
    // A rate may well be constant.
    if (list) surprises.push(Infinity, Infinity);
    else if (factors.some((factor) => multiplierOf(factor, row) < 2)) surprises.push(Infinity);
    // To multiply by nothing, or by one, shows nothing.
    const product = productOf(relation, row);
    const isProduct = factors.length > 0 && !list;
    const effect = isProduct
      ? Math.min(aboveNoise(product), aboveNoise(product - sumOf(base, row)))
      : Infinity;
    return Math.min(effect, surprises.sort((a, b) => b - a)[2] ?? 0);
  }

  /** By the value's share of its column or, if it is alone there, by its digits. */
  #rarityOf(column: Column, value: number): number {
    const counts = memoized(this.#counts, column, () => {
      const made = new Map<number | undefined, number>();
      for (const row of this.#rows) made.set(valueIn(row, column), (made.get(valueIn(row, column)) ?? 0) + 1);
      return made;
    });
    const count = counts.get(value) ?? 1;
    if (count > 1 || value === 0) return value === 0 ? 0 : Math.log(this.#rows.length / count);
    const digits = Math.abs(value).toFixed(placesOf(value)).replace(".", "").replace(/0+$/, "");
    return Math.log(Math.max(Number(digits), counts.size));
  }
}

export function sizeOf({ terms, base, factors }: Relation): number {
  return 1 + terms.length + base.length + factors.length;
}

/** Whether two of the terms changed by as much between the rows, as copies and counters do, which then say nothing of the rest. */
function cancels({ target, terms, base }: Relation, row: Row, previous: Row): boolean {
  // With two terms in all, that is the relation itself.
  const isLong = terms.length + 2 * base.length > 2;
  return [base, isLong ? [{ column: target, sign: -1 }, ...terms] : []].some((side) => {
    const changes = side.map((term) => sumOf([term], row) - sumOf([term], previous));
    return changes.some((change) => change !== 0 && changes.some((other) => Math.abs(change + other) < 1e-6));
  });
}
