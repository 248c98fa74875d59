import { groupBy } from "../../../base/index.js";
import { type Column, type Row, spread, type Table, valueIn } from "../figures.js";
import { type Operands, proposeRelations } from "./propose-relations.js";
import { brokenIn, heldIn, refined, settled, simplerThan } from "./refine-relation.js";
import { borneOut, columnsOf, holds, judge, placesOf, type Relation, type Term } from "./relation.js";
import { Evidence, sizeOf } from "./weigh-evidence.js";

const MIN_ROWS = 6;
const SAMPLE_SIZE = 100;
const MAX_COLUMNS = 300;
/** Bounds on the time that a search takes, whatever the data. */
const MAX_TESTS = 400_000;
const MAX_CANDIDATES = 400;

/** The sums and products that nearly always hold in a table's rows. None follows from the others, or from `inLists`: those of its lists. */
export function learnRelations(table: Table, all: readonly Row[], inLists: readonly Relation[]): Relation[] {
  // A copy of a document is no further evidence.
  const distinct = new Map(spread(all, 2 * SAMPLE_SIZE).map((row) => [row.values.join(), row]));
  const rows = spread([...distinct.values()], SAMPLE_SIZE);
  if (rows.length < MIN_ROWS) return [];
  const many = spread(all, 20 * SAMPLE_SIZE);
  const own = operandsOf(table, rows);
  const evidence = new Evidence(rows, own.columns.length);
  const candidates = search({ own, lists: listsOf(table, rows, inLists) }, rows, evidence)
    .map((relation) => refined(relation, own, rows))
    .map((relation) => ({
      relation,
      columns: columnsOf(relation),
      share: heldIn(relation, rows) / rows.length,
    }))
    .sort((a, b) => costOf(a.relation) - costOf(b.relation) || b.share - a.share);

  const learned: Relation[] = [];
  const span = new Span();
  const isNew = (relation: Relation): boolean =>
    (relation.factors.length === 0 && !span.has(relation)) || coversMore(relation, learned, rows);
  for (const { relation: candidate, columns, share } of candidates) {
    // A special case of another, whose further terms come only together, is no relation of its own.
    const isWider = (other: (typeof candidates)[number]): boolean =>
      other.share > share &&
      other.relation.target === candidate.target &&
      other.relation.factors.length === candidate.factors.length &&
      columns.every((column) => other.columns.includes(column));
    if (candidates.some(isWider)) continue;
    if (!isNew(candidate) || !evidence.supports(candidate)) continue;
    // A term that few rows have may show only in those that break the relation.
    const broken = brokenIn(candidate, all);
    const relation = settled(
      refined(candidate, own, [...rows, ...spread(broken, 2 * SAMPLE_SIZE)]),
      own,
      many,
    );
    if (relation === undefined || !isNew(relation)) continue;
    learned.push(relation);
    if (relation.factors.length === 0) span.add(candidate, relation);
  }
  return learned.filter((relation) => !isRefuted(relation, learned, many));
}

/** Where a target is often right by its sums and wrong by a rate, the rate does not say it all, as with two taxes on one bill. */
function isRefuted(relation: Relation, learned: readonly Relation[], rows: readonly Row[]): boolean {
  if (relation.factors.every(({ offset, scale }) => offset === 0 && scale === 1)) return false;
  const sums = learned.filter(({ factors }) => factors.length === 0);
  const judged = rows.filter((row) => judge(relation, row) !== undefined);
  const refuting = judged.filter(
    (row) => !judge(relation, row) && borneOut(sums, row).includes(relation.target),
  );
  return refuting.length > 1 + 0.05 * judged.length;
}

/** The columns that have values, with the ways in which each could be a factor. Notes each column's unit. */
function operandsOf(table: Table, rows: readonly Row[]): Operands {
  const filled = table.columns
    .filter(({ kind }) => kind !== "date")
    .map((column) => ({ column, values: rows.flatMap((row) => valueIn(row, column) || []) }));
  const factors = filled.flatMap(({ column, values }) => {
    const usual = (measure: (value: number) => number): number =>
      values.map(measure).sort((a, b) => a - b)[Math.floor(0.85 * values.length)] ?? 0;
    column.unit = 10 ** -usual(placesOf);
    const rates = [1, 0.01].filter((scale) => scale * usual(Math.abs) <= 1);
    const forms = rates.flatMap((scale) => [
      { offset: 1, scale },
      { offset: 1, scale: -scale },
    ]);
    const plain = [...new Set([1, ...rates])].map((scale) => ({ offset: 0, scale }));
    return column.kind === "sum" ? [] : [...plain, ...forms].map((form) => ({ column, ...form }));
  });
  return { columns: filled.map(({ column }) => column), factors };
}

/** The operands of each list whose products may be summed. Where an item states the product, that is summed instead. */
function listsOf(table: Table, rows: readonly Row[], known: readonly Relation[]): Map<Table, Operands> {
  const multiplied = new Set(
    known.flatMap(({ base, factors }) => [...base, ...factors].map(({ column }) => column)),
  );
  const items = groupBy(
    rows.flatMap((row) => spread(row.items ?? [], SAMPLE_SIZE)),
    (item) => item.table,
  );
  return new Map(
    table.lists.map((list) => {
      const { columns, factors } = operandsOf(list, items.get(list) ?? []);
      return [list, { columns: columns.filter((column) => !multiplied.has(column)), factors }];
    }),
  );
}

/** The relations that hold in a good part of the rows, and not by chance. */
function search(
  { own, lists }: { own: Operands; lists: Map<Table, Operands> },
  rows: readonly Row[],
  evidence: Evidence,
): Relation[] {
  const found = new Map<string, Relation>();
  // The fullest rows have the optional terms. Any row may be a wrong one, so several pairs are tried.
  const pairs = own.columns.length > 40 ? 2 : 5;
  const filledIn = (row: Row): number => own.columns.filter((column) => valueIn(row, column)).length;
  const fullest = rows.toSorted((a, b) => filledIn(b) - filledIn(a));
  const firsts = [...fullest.slice(0, 2 * pairs), ...spread(rows.toReversed(), 2 * pairs + 1).slice(1)];
  for (let at = 0; at + 1 < firsts.length; at += 2) {
    const pivots = [firsts[at]!, firsts[at + 1]!] as const;
    const columns = own.columns
      .filter((column) => pivots.some((row) => valueIn(row, column)))
      .slice(0, MAX_COLUMNS);
    let tests = MAX_TESTS / pairs;
    for (const relation of proposeRelations({ ...own, columns }, lists, pivots)) {
      let [held, broken] = [0, 0];
      for (const row of rows) {
        if (pivots.includes(row) || !valueIn(row, relation.target)) continue;
        if (holds(relation, row)) held++;
        else if (++broken > 4 + 4 * held) break;
      }
      if ((tests -= 1 + held + broken) < 0) break;
      if (held === 0 || broken > 4 + 4 * held) continue;
      // A term that is lost in the rounding fits into any relation.
      if (
        simplerThan(relation).some(
          (other) => other.isLoose === relation.isLoose && heldIn(other, pivots) === 2,
        )
      )
        continue;
      const name = signatureOf(relation);
      if (!found.has(name) && evidence.supports(relation)) found.set(name, relation);
    }
  }
  return [...found.values()].sort((a, b) => sizeOf(a) - sizeOf(b)).slice(0, MAX_CANDIDATES);
}

/** A sum is preferred to a product, then the shorter, and then the one that does not reach into a list. */
function costOf(relation: Relation): number {
  const reach = columnsOf(relation).reduce((sum, { pointer }) => sum + pointer.split("*").length - 1, 0);
  return (relation.factors.length > 0 ? 100 : 0) + sizeOf(relation) + reach / 4;
}

function signatureOf({ target, terms, base, factors, list }: Relation): string {
  const named = (side: readonly Term[]) => side.map(({ column, sign }) => `${sign}${column.pointer}`).sort();
  const scaled = factors.map(({ column, offset, scale }) => [column.pointer, offset, scale]);
  return JSON.stringify([target.index, named(terms), named(base), scaled, list?.pointer]);
}

/** Whether it checks values that the learned relations do not, as in the records that have no subtotal. */
function coversMore(relation: Relation, learned: readonly Relation[], rows: readonly Row[]): boolean {
  const { list, base } = relation;
  if (list)
    return !learned.some(
      (other) =>
        other.list === list &&
        [...other.base, ...other.factors].some(({ column }) => column === base[0]?.column),
    );
  const held = rows.filter((row) => holds(relation, row));
  return columnsOf(relation).some((column) => {
    const others = learned.filter((other) => columnsOf(other).includes(column));
    const bare = held.filter(
      (row) => valueIn(row, column) && others.every((other) => judge(other, row) === undefined),
    );
    return bare.length >= 3;
  });
}

/** The linear span of some sums, as an orthogonal basis. */
class Span {
  readonly #basis: Map<Column, number>[] = [];

  has(sum: Relation): boolean {
    return this.#remainder(sum).size === 0;
  }

  add(...sums: Relation[]): void {
    for (const sum of sums) if (!this.has(sum)) this.#basis.push(this.#remainder(sum));
  }

  #remainder({ target, terms }: Relation): Map<Column, number> {
    const vector = new Map([[target, -1], ...terms.map(({ column, sign }) => [column, sign] as const)]);
    for (const axis of this.#basis) {
      const dot = (other: Map<Column, number>): number =>
        [...axis].reduce((sum, [column, weight]) => sum + weight * (other.get(column) ?? 0), 0);
      const share = dot(vector) / dot(axis);
      if (share !== 0)
        for (const [column, weight] of axis) vector.set(column, (vector.get(column) ?? 0) - share * weight);
    }
    return new Map([...vector].filter(([, weight]) => Math.abs(weight) > 1e-9));
  }
}
