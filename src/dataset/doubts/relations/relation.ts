import { type Column, type Row, type Table, valueIn } from "../figures.js";

export interface Term {
  readonly column: Column;
  readonly sign: number;
}

/** It multiplies by `offset + scale × value`: a discount in percent has 1 and -0.01. */
export interface Factor {
  readonly column: Column;
  readonly offset: number;
  readonly scale: number;
}

/** `target = base × factors + terms`, in one row. A plain sum has no base and no factors. */
export interface Relation {
  readonly target: Column;
  readonly terms: readonly Term[];
  readonly base: readonly Term[];
  readonly factors: readonly Factor[];
  /** The product is of each item of this list, and summed. */
  readonly list: Table | undefined;
  /** The product's operands are rounded themselves, as a margin or a unit price that was worked out is. */
  readonly isLoose: boolean;
  /** The operands that count as nothing where they are absent. Without any other, a row cannot be judged. */
  readonly optional?: readonly Column[];
  /** What holds instead in a good part of the rows, as where some documents' lines include their tax. */
  readonly otherwise?: Relation;
}

/** The columns of its own row, the target first. */
export function columnsOf({ target, terms, base, factors, list }: Relation): Column[] {
  return [target, ...[...(list ? [] : [...base, ...factors]), ...terms].map(({ column }) => column)];
}

/** Undefined for a row that lacks the values to tell. */
export function judge(relation: Relation, row: Row): boolean | undefined {
  const { optional = [], otherwise, list, target } = relation;
  if (valueIn(row, target) === undefined) return undefined;
  if (holds(relation, row) || (otherwise && holds(otherwise, row))) return true;
  const isLacking = (column: Column): boolean =>
    valueIn(row, column) === undefined && !optional.includes(column);
  if (list && !row.items?.some(({ table }) => table === list)) return undefined;
  return columnsOf(relation).some(isLacking) ? undefined : false;
}

/** The columns whose values in this row add up with others. What comes to zero bears nothing out. */
export function borneOut(relations: readonly Relation[], row: Row): Column[] {
  return relations
    .filter((each) => valueIn(row, each.target) && holds(each, row))
    .flatMap((each) => columnsOf(productOf(each, row) === 0 ? { ...each, base: [], factors: [] } : each));
}

export function holds(relation: Relation, row: Row): boolean {
  const stated = valueIn(row, relation.target);
  if (stated === undefined) return false;
  const computed = compute(relation, row);
  const error = Math.abs(stated - computed);
  // Binary fractions are not exact, and the first test spares nearly all rows the second.
  return error < 1e-9 || error <= allowance(relation, row, computed) + 1e-9 + 1e-13 * Math.abs(stated);
}

export function compute(relation: Relation, row: Row): number {
  let value = sumOf(relation.terms, row);
  if (relation.list === undefined) return value + productOf(relation, row);
  for (const item of row.items ?? []) if (item.table === relation.list) value += productOf(relation, item);
  return value;
}

export function productOf({ base, factors }: Pick<Relation, "base" | "factors">, row: Row): number {
  let product = sumOf(base, row);
  for (const factor of factors) product *= multiplierOf(factor, row);
  return product;
}

export function sumOf(terms: readonly Term[], row: Row): number {
  let sum = 0;
  for (const { column, sign } of terms) sum += sign * (valueIn(row, column) ?? 0);
  return sum;
}

export function multiplierOf({ column, offset, scale }: Factor, row: Row): number {
  const value = valueIn(row, column);
  return value === undefined ? 1 : offset + scale * value;
}

/** How far rounding can take the target from what it should be. */
export function allowance(relation: Relation, row: Row, computed: number): number {
  const { target, terms, base, factors, list, isLoose } = relation;
  const size = Math.abs(valueIn(row, target) ?? 0);
  // A tax on the whole may be the sum of each item's.
  const isOverItems = factors.length > 0 || terms.some(({ column }) => column.kind === "sum");
  const parts = terms.length + factors.length + (isOverItems ? (row.items?.length ?? 0) : 0);
  let allowed = target.unit * Math.max(1, parts / 2);
  // Whole numbers are counts, which are exact, unless they are large enough to be rounded amounts.
  if (target.unit === 1 && (size < 500 || !Number.isInteger(computed))) allowed = 0;
  if (target.unit === 1 && factors.length > 0 && !list) allowed = 0;
  // Cash is rounded to five cents, or to a whole unit. Some currencies have no cents, and some taxes are rounded down.
  if (target.unit <= 0.01 && size >= 1 && isWhole(size * 20)) allowed = Math.max(allowed, 0.04);
  if (isWhole(size) && !isWhole(computed) && (size >= 20 || target.unit === 1))
    allowed = Math.max(allowed, factors.length > 0 ? 0.999 : 0.5);
  if (!isLoose) return allowed;
  const rounding = ({ column: { unit } }: Term | Factor, isRate = false): number =>
    unit < 1 || isRate ? unit / 2 : 0;
  let share = rounding(base[0]!) / Math.abs(sumOf(base, row));
  for (const factor of factors)
    share += Math.abs(
      (rounding(factor, Math.abs(factor.scale) < 1) * factor.scale) / multiplierOf(factor, row),
    );
  return allowed + (share * Math.abs(productOf(relation, row)) || 0);
}

export function isWhole(value: number): boolean {
  return Math.abs(value - Math.round(value)) < 1e-6 + 1e-13 * Math.abs(value);
}

/** The decimal places that a value needs, up to 6. */
export function placesOf(value: number): number {
  let places = 0;
  while (places < 6 && !isWhole(value * 10 ** places)) places++;
  return places;
}
