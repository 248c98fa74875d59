import { munkres } from "munkres";
import { type Comparable, type ComparableScalar, scalarsIn } from "./comparable.js";

/** A gold scalar and the extracted one that stands in its place. One may be missing. */
export interface ScalarPair {
  readonly expected?: ComparableScalar;
  readonly actual?: ComparableScalar;
}

/** Every scalar of both values, paired by key in objects, and in lists so that the most scalars agree. */
export function* alignValues(
  expected: Comparable | undefined,
  actual: Comparable | undefined,
): Generator<ScalarPair> {
  if (expected?.kind === "scalar" && actual?.kind === "scalar") yield { expected, actual };
  else if (expected?.kind === "object" && actual?.kind === "object") {
    for (const key of new Set([...expected.fields.keys(), ...actual.fields.keys()]))
      yield* alignValues(expected.fields.get(key), actual.fields.get(key));
  } else if (expected?.kind === "list" || actual?.kind === "list") {
    for (const [gold, item] of alignItems(itemsIn(expected), itemsIn(actual))) yield* alignValues(gold, item);
  } else {
    for (const scalar of scalarsIn(expected)) yield { expected: scalar };
    for (const scalar of scalarsIn(actual)) yield { actual: scalar };
  }
}

export function isCorrect({ expected, actual }: ScalarPair): boolean {
  return (
    actual !== undefined && expected?.readings.some((reading) => actual.readings.includes(reading)) === true
  );
}

/** Each item of both lists once, with its partner if it has one. */
export function alignItems(
  expected: readonly Comparable[],
  actual: readonly Comparable[],
): [Comparable | undefined, Comparable | undefined][] {
  // Equal items are paired first, by hash, which leaves little for the cubic method.
  const free = new Map<string, Comparable[]>();
  for (const item of actual) {
    const print = fingerprintOf(item);
    const equals = free.get(print) ?? [];
    free.set(print, equals);
    equals.push(item);
  }
  const partners = new Map(expected.map((item) => [item, free.get(fingerprintOf(item))?.shift()]));
  const rows = expected.filter((item) => partners.get(item) === undefined);
  const columns = [...free.values()].flat();
  const costs = rows.map((row) => Int32Array.from(columns, (column) => -countCorrect(row, column)));
  for (const [row, column] of munkres(costs)) partners.set(rows[row]!, columns[column]);
  const taken = new Set(partners.values());
  return [
    ...partners,
    ...columns.filter((item) => !taken.has(item)).map((item): [undefined, Comparable] => [undefined, item]),
  ];
}

function countCorrect(expected: Comparable | undefined, actual: Comparable | undefined): number {
  if (expected === undefined || actual === undefined) return 0;
  if (expected.kind === "scalar" && actual.kind === "scalar") return Number(isCorrect({ expected, actual }));
  let count = 0;
  if (expected.kind === "object" && actual.kind === "object")
    for (const [key, field] of expected.fields) count += countCorrect(field, actual.fields.get(key));
  else for (const pair of alignValues(expected, actual)) count += Number(isCorrect(pair));
  return count;
}

/** A lone value beside a list counts as a list of one. */
function itemsIn(node: Comparable | undefined): readonly Comparable[] {
  return node?.kind === "list" ? node.items : node === undefined ? [] : [node];
}

function fingerprintOf(node: Comparable): string {
  if (node.kind === "scalar") return JSON.stringify(node.readings);
  if (node.kind === "list") return `[${node.items.map(fingerprintOf).sort().join()}]`;
  return `{${Array.from(node.fields, ([key, field]) => JSON.stringify(key) + fingerprintOf(field))
    .sort()
    .join()}}`;
}
