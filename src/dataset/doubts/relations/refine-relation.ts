import { type Column, type Row, spread, valueIn } from "../figures.js";
import type { Operands } from "./propose-relations.js";
import { columnsOf, holds, judge, type Relation } from "./relation.js";

/** Another way is looked for in this many of the rows that break a relation. */
const MAX_TRIED = 25;

/** Adds the optional terms that make it hold in more rows, and drops what it holds as well without. */
export function refined(relation: Relation, operands: Operands, rows: readonly Row[]): Relation {
  const held = rows.filter((row) => holds(relation, row));
  const broken = brokenIn(relation, rows);
  const simpler = simplerThan(relation).find((other) => heldIn(other, rows) >= held.length);
  if (simpler) return refined(simpler, operands, rows);
  const isOptional = (column: Column): boolean =>
    broken.some((row) => valueIn(row, column)) &&
    held.some((row) => !valueIn(row, column) || valueIn(row, column) === 1);
  const mending = longerThan(relation, operands, isOptional).filter((other) =>
    broken.some((row) => holds(other, row)),
  );
  const longer = bestOf(mending, rows, held.length + 1);
  return longer ? refined(longer, operands, rows) : relation;
}

/** With what it takes to judge any row. Undefined if too many break it. */
export function settled(given: Relation, operands: Operands, rows: readonly Row[]): Relation | undefined {
  const isNearlyAlways = (verdicts: readonly (boolean | undefined)[]): boolean => {
    const { length } = verdicts.filter((verdict) => verdict !== undefined);
    return verdicts.filter((verdict) => verdict === false).length <= 0.12 * length + Math.sqrt(length) / 2;
  };
  const finished = (relation: Relation): Relation | undefined => {
    // The operand whose absence most often breaks it is decided first, so that its rows do not count against the others.
    const gaps = columnsOf(relation)
      .map((column) => ({ column, lacking: rows.filter((row) => valueIn(row, column) === undefined) }))
      .map((gap) => ({ ...gap, share: heldIn(relation, gap.lacking) / (gap.lacking.length || 1) }));
    let optional = columnsOf(relation);
    for (const { column, lacking } of gaps.sort((a, b) => a.share - b.share)) {
      const trial = { ...relation, optional };
      const verdicts = lacking.map((row) => judge(trial, row));
      if (!verdicts.includes(true) || !isNearlyAlways(verdicts))
        optional = optional.filter((each) => each !== column);
    }
    const done = { ...relation, optional };
    return isNearlyAlways(rows.map((row) => judge(done, row))) ? done : undefined;
  };
  const plain = finished(given);
  if (plain) return plain;
  const broken = spread(brokenIn(given, rows), MAX_TRIED);
  const variants = [given, ...simplerThan(given)].flatMap((each) => [
    each,
    ...longerThan(each, operands, () => true),
  ]);
  const otherwise = bestOf(variants, broken, Math.max(3, broken.length / 2));
  return otherwise && !finished(otherwise) ? finished({ ...given, otherwise }) : undefined;
}

export function simplerThan(relation: Relation): Relation[] {
  const { terms, base, factors, isLoose } = relation;
  const without = <Item>(items: readonly Item[]): Item[][] => items.map((_, at) => items.toSpliced(at, 1));
  return [
    ...without(terms).map((rest) => ({ ...relation, terms: rest })),
    ...(base.length > 1 ? without(base) : []).map((rest) => ({ ...relation, base: rest })),
    ...(factors.length > 1 ? without(factors) : []).map((rest) => ({ ...relation, factors: rest })),
    ...(isLoose ? [{ ...relation, isLoose: false }] : []),
  ];
}

function longerThan(
  relation: Relation,
  { columns, factors }: Operands,
  allows: (column: Column) => boolean,
): Relation[] {
  const used = columnsOf(relation);
  const free = new Set(columns.filter((column) => !used.includes(column) && allows(column)));
  const terms = [...free].flatMap((column) => [1, -1].map((sign) => ({ column, sign })));
  const sums = terms.map((term) => ({ ...relation, terms: [...relation.terms, term] }));
  if (relation.factors.length === 0 || relation.list) return sums;
  return [
    ...sums,
    ...terms.map((term) => ({ ...relation, base: [...relation.base, term] })),
    ...factors
      .filter(({ column }) => free.has(column))
      .map((factor) => ({ ...relation, factors: [...relation.factors, factor] })),
  ];
}

/** The first of those that hold in the most rows, if that is at least `least`. */
function bestOf(relations: readonly Relation[], rows: readonly Row[], least: number): Relation | undefined {
  const counts = relations.map((relation) => heldIn(relation, rows));
  return relations[counts.indexOf(Math.max(least, ...counts))];
}

export function brokenIn(relation: Relation, rows: readonly Row[]): Row[] {
  return rows.filter((row) => valueIn(row, relation.target) !== undefined && !holds(relation, row));
}

export function heldIn(relation: Relation, rows: readonly Row[]): number {
  return rows.reduce((count, row) => count + Number(holds(relation, row)), 0);
}
