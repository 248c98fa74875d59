import type { JsonValue } from "../../../base/index.js";
import type { Rule } from "../rules/rule.js";
import {
  firstFound,
  found,
  MAX_ENTRIES,
  NONE,
  type Solution,
  type Problem,
  TOO_LARGE,
  unknown,
} from "./problem.js";

const UNDECIDED = unknown("uniqueItems is combined with rules that tell the items apart");

/** From `min` to `max` of the items from index `from` on keep to `value`. */
interface Quota {
  readonly from: number;
  readonly value: Rule;
  readonly min: number;
  readonly max: number;
}

interface ArrayLayout {
  readonly minLength: number;
  readonly maxLength: number;
  /** The index from which on all positions are alike. */
  readonly tail: number;
  readonly ruleAt: (index: number) => Rule;
  readonly quotas: readonly Quota[];
}

/** The rules of the items so far, last first, and how many count towards each quota. */
interface LeadingItems {
  readonly counts: readonly number[];
  readonly last?: { readonly rule: Rule; readonly before: LeadingItems };
}

export function findArray(problem: Problem): Solution {
  const layout = layOut(problem);
  if (layout.minLength > layout.maxLength) return NONE;
  if (layout.minLength > MAX_ENTRIES)
    return problem.find(layout.ruleAt(layout.minLength - 1)).is === "none" ? NONE : TOO_LARGE;
  const slots = findSlots(problem, layout);
  if (slots.is !== "found") return slots;
  if (problem.holding("duplicates").length > 0) return findWithRepeat(problem, layout);
  return problem.failing("duplicates").length > 0
    ? fillDistinct(problem, layout, slots.value)
    : fill(problem, slots.value);
}

function layOut({ rules, holding, failing }: Problem): ArrayLayout {
  const [present, absent] = [holding("item"), failing("item")];
  const quotas = [
    ...holding("items").map(({ from, value, min }) => ({ from, value, min, max: Infinity })),
    ...failing("items").map(({ from, value, min }) => ({ from, value, min: 0, max: min - 1 })),
  ];
  const [lengths, others] = [
    quotas.filter(({ value }) => value === rules.anything),
    quotas.filter(({ value }) => value !== rules.anything),
  ];
  return {
    minLength: Math.max(
      0,
      ...present.map(({ index }) => index + 1),
      ...quotas.map(({ from, min }) => min && from + min),
    ),
    maxLength: Math.min(...lengths.map(({ from, max }) => from + max)),
    tail: Math.max(
      0,
      ...[...present, ...absent].map(({ index }) => index + 1),
      ...others.map(({ from }) => from),
    ),
    quotas: others.filter(({ max }) => max > 0),
    ruleAt: (index) =>
      rules.and([
        ...present.filter((item) => item.index === index).map(({ value }) => value),
        ...absent.filter((item) => item.index === index).map(({ value }) => value.not),
        ...others.filter(({ from, max }) => max === 0 && from <= index).map(({ value }) => value.not),
      ]),
  };
}

/** The rule for each item of the shortest list that meets the quotas. */
function findSlots(
  { rules, find }: Problem,
  { minLength, maxLength, tail, ruleAt, quotas }: ArrayLayout,
): Solution<Rule[]> {
  let undecided: Solution<never> = NONE;

  function* extend(
    rule: Rule,
    counts: readonly number[],
    index: number,
    done: number[] = [],
  ): Generator<[Rule, number[]]> {
    rules.budget.spend(20);
    const solution = find(rule);
    if (solution.is === "none") return;
    const [quota, count = 0] = [quotas[done.length], counts[done.length]];
    if (quota === undefined) {
      if (solution.is === "found") yield [rule, done];
      else undecided = solution;
    } else if (quota.max === Infinity || index < quota.from) {
      if (index >= quota.from && count < quota.min)
        yield* extend(rules.and([rule, quota.value]), counts, index, [...done, count + 1]);
      yield* extend(rule, counts, index, [...done, count]);
    } else {
      yield* extend(rules.and([rule, quota.value.not]), counts, index, [...done, count]);
      if (count < quota.max) yield* extend(rule, counts, index, [...done, count + 1]);
    }
  }

  const seen = new Set<string>();
  let layer: LeadingItems[] = [{ counts: quotas.map(() => 0) }];
  for (let length = 0; layer.length > 0; length++) {
    const complete =
      length >= minLength &&
      layer.find(({ counts }) => quotas.every(({ min }, index) => (counts[index] ?? 0) >= min));
    if (complete) return found(slotsOf(complete));
    if (length === maxLength) break;
    const base = ruleAt(length);
    layer = layer.flatMap((before) =>
      [...extend(base, before.counts, length)].flatMap(([rule, counts]) => {
        const key = `${Math.min(length + 1, Math.max(tail, minLength))} ${counts.join()}`;
        return seen.has(key) ? [] : (seen.add(key), [{ counts, last: { rule, before } }]);
      }),
    );
  }
  return undecided;
}

function slotsOf(prefix: LeadingItems): Rule[] {
  const slots: Rule[] = [];
  for (let { last } = prefix; last !== undefined; { last } = last.before) slots.push(last.rule);
  return slots.reverse();
}

function fill({ find }: Problem, slots: readonly Rule[]): Solution {
  const items = slots.map(find);
  return (
    items.find((item) => item.is !== "found") ??
    found(items.flatMap((item) => (item.is === "found" ? [item.value] : [])))
  );
}

function fillDistinct(problem: Problem, layout: ArrayLayout, slots: readonly Rule[]): Solution {
  const { rules } = problem;
  // Too few different values for the positions, or for a quota, is a proof. Any other failure may be a poor choice.
  const inTail = layout.ruleAt(layout.tail);
  const anywhere = rules.or(Array.from({ length: layout.tail + 1 }, (_, index) => layout.ruleAt(index)));
  const demands: [Rule, number][] = [
    [inTail, layout.minLength - layout.tail],
    [anywhere, layout.minLength],
    ...layout.quotas.map(({ value, min }): [Rule, number] => [rules.and([anywhere, value]), min]),
  ];
  for (const order of [slots, slots.toReversed()]) {
    const items = distinctValues(problem, order);
    if (items.is === "found") return found(order === slots ? items.value : items.value.toReversed());
  }
  return demands.some(
    ([rule, count]) =>
      distinctValues(
        problem,
        Array.from({ length: count }, () => rule),
      ).is === "none",
  )
    ? NONE
    : UNDECIDED;
}

function distinctValues({ rules, find }: Problem, slots: readonly Rule[]): Solution<JsonValue[]> {
  const values: JsonValue[] = [];
  for (const rule of slots) {
    const solution = find(rules.and([rule, rules.among(values).not]));
    if (solution.is !== "found") return solution;
    values.push(solution.value);
  }
  return found(values);
}

/** Pins two positions to one value. Positions in the tail are alike, so its first two stand for all. */
function findWithRepeat(problem: Problem, layout: ArrayLayout): Solution {
  const { rules, find } = problem;
  const { ruleAt, tail, maxLength, minLength, quotas } = layout;
  const pairs = Array.from({ length: Math.min(tail + 2, maxLength) }, (_, second) =>
    Array.from({ length: second }, (_, first) => [first, second] as const),
  );
  const leanings = [rules.anything, ...quotas.flatMap(({ value }) => [value, value.not])];
  return firstFound(pairs.flat(), ([first, second]) =>
    firstFound(leanings, (leaning) => {
      const repeated = find(rules.and([ruleAt(first), ruleAt(second), leaning]));
      if (repeated.is !== "found") return repeated;
      const pinned = (index: number) =>
        index === first || index === second ? rules.among([repeated.value]) : ruleAt(index);
      const slots = findSlots(problem, {
        ...layout,
        ruleAt: pinned,
        tail: Math.max(tail, second + 1),
        minLength: Math.max(minLength, second + 1),
      });
      if (slots.is === "found") return fill(problem, slots.value);
      // With no quota, the value that was chosen for the repeated item cannot be what failed.
      return quotas.length === 0 ? slots : UNDECIDED;
    }),
  );
}
