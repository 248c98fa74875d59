import type { BrokenRelation } from "../doubt.js";
import { type Column, itemsOf, nameOf, type Row, type Table, valueIn } from "../figures.js";
import { borneOut, columnsOf, compute, judge, placesOf, type Relation, type Term } from "./relation.js";

type Operand = BrokenRelation["operands"][number];

interface Judged {
  readonly row: Row;
  readonly rowPath: string;
  readonly isDoubted: (path: string) => boolean;
}

/** The relations that a row breaks, each in figures and with the path of the value that is most likely wrong. */
export function brokenRelations(
  relations: readonly Relation[],
  { row, rowPath, isDoubted }: Judged,
): { path: string; message: string; relation: BrokenRelation }[] {
  const broken = relations.filter((relation) => judge(relation, row) === false);
  if (broken.length === 0) return [];
  const cleared = new Set(borneOut(relations, row));
  // A value is suspect for each relation that it breaks, and cleared by one that it keeps.
  const blame = new Map<string, number>();
  for (const column of broken.flatMap(columnsOf)) {
    const path = rowPath + column.pointer;
    blame.set(path, (blame.get(path) ?? (cleared.has(column) ? -2 : 0)) + 1);
  }
  const rankOf = ({ path }: { path: string }): number => (blame.get(path) ?? -9) + (isDoubted(path) ? 20 : 0);
  return broken
    .filter(
      (relation) =>
        relation.list ??
        columnsOf(relation).some((column) => valueIn(row, column) !== undefined && !cleared.has(column)),
    )
    .map((relation) => {
      const stated = { path: rowPath + relation.target.pointer, value: valueIn(row, relation.target)! };
      const operands = operandsOf(relation, row, rowPath);
      const computed = Number(compute(relation, row).toFixed(Math.max(2, placesOf(relation.target.unit))));
      const { path } = operands.reduce(
        (worst, each) => (rankOf(each) > rankOf(worst) ? each : worst),
        stated,
      );
      const formula = formulaOf(relation, row.table);
      return {
        path,
        message: inFigures(relation, row, computed),
        relation: { formula, stated, computed, operands },
      };
    });
}

export function formulaOf(relation: Relation, table: Table): string {
  const { target, list, otherwise } = relation;
  const pathOf = ({ pointer, of }: Column): string =>
    of ? `sum(${table.pattern}${pointer})` : table.pattern + pointer;
  const right = spelt(
    relation,
    pathOf,
    list && ((product) => `sum(${product(({ pointer }) => list.pattern + pointer)})`),
  );
  return `${pathOf(target)} = ${right}${otherwise ? `, or else ${formulaOf(otherwise, table)}` : ""}`;
}

function inFigures(given: Relation, row: Row, computed: number): string {
  const isThere = ({ column }: { column: Column }): boolean => valueIn(row, column) !== undefined;
  const { target, list } = given;
  const relation = {
    ...given,
    terms: given.terms.filter(isThere),
    ...(!list && { base: given.base.filter(isThere), factors: given.factors.filter(isThere) }),
  };
  const shown = (value: number, { unit }: Column): string =>
    value.toFixed(Math.max(placesOf(value), unit < 1 ? 2 : 0));
  const figureOf = (column: Column): string => shown(valueIn(row, column) ?? 0, column);
  const end = `${shown(computed, target)}, and ${nameOf(target)} is ${figureOf(target)}.`;
  const [only, ...others] = relation.terms;
  const isListAlone = list
    ? only === undefined
    : only?.sign === 1 && others.length + relation.base.length === 0;
  const summed = isListAlone ? (list ?? only?.column.of?.list) : undefined;
  if (summed) return `${nameOf(summed)} sum to ${end}`;
  const named = (column: Column): string => `${nameOf(column.of?.list ?? column)} ${figureOf(column)}`;
  const overList =
    list && (() => `${nameOf(list)} ${shown(Math.abs(compute({ ...given, terms: [] }, row)), target)}`);
  return `${spelt(relation, named, overList)} makes ${end}`;
}

type Spelling = (column: Column) => string;

/** The right side. `overList` spells a product that is summed over a list. */
function spelt(
  { terms, base, factors }: Relation,
  spell: Spelling,
  overList?: (product: (inItem: Spelling) => string) => string,
): string {
  const joined = (parts: { sign: number; text: string }[]): string =>
    parts
      .toSorted((a, b) => b.sign - a.sign)
      .map(({ sign, text }) => `${sign < 0 ? "-" : "+"} ${text}`)
      .join(" ")
      .replace(/^\+ /, "") || "0";
  const parts = (side: readonly Term[], by: Spelling) =>
    side
      .toSorted((a, b) => a.column.index - b.column.index)
      .map(({ column, sign }) => ({ sign, text: by(column) }));
  const product = (by: Spelling): string => {
    const multipliers = factors.map(({ column, offset, scale }) => {
      const rate = by(column) + (Math.abs(scale) < 1 ? "%" : "");
      return offset === 0 ? rate : `(1 ${scale < 0 ? "-" : "+"} ${rate})`;
    });
    return [base.length === 1 ? by(base[0]!.column) : `(${joined(parts(base, by))})`, ...multipliers].join(
      " × ",
    );
  };
  const sign = base.length === 1 ? base[0]!.sign : 1;
  return joined([
    ...(base.length > 0 ? [{ sign, text: overList?.(product) ?? product(spell) }] : []),
    ...parts(terms, spell),
  ]);
}

function operandsOf({ terms, base, factors, list }: Relation, row: Row, rowPath: string): Operand[] {
  const valuesOf = (column: Column, [own, path]: [Row, string]): { path: string; value: number }[] => {
    const { of, pointer } = column;
    if (of) return itemsOf(own, path, of.list).flatMap((item) => valuesOf(of.column, item));
    const value = valueIn(own, column);
    return value === undefined ? [] : [{ path: path + pointer, value }];
  };
  const among = (side: readonly { column: Column; sign?: number }[], place: [Row, string]): Operand[] =>
    side.flatMap(({ column, sign }) =>
      valuesOf(column, place).map((each) => ({
        ...each,
        role: sign === undefined ? "factor" : sign < 0 ? "subtracted" : "added",
      })),
    );
  const places = list ? itemsOf(row, rowPath, list) : [[row, rowPath] as [Row, string]];
  return [...places.flatMap((place) => among([...base, ...factors], place)), ...among(terms, [row, rowPath])];
}
