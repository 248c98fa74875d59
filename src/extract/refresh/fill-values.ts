import {
  canonicalJson,
  type DataPath,
  EVERY_ITEM,
  fieldsOf,
  findSuccessors,
  groupBy,
  inferKey,
  isList,
  isObject,
  parsePointer,
  putValue,
  toPointer,
  valueAt,
} from "../../base/index.js";

const MAX_KEY_FIELDS = 4;
const MAX_KEY_CHARACTERS = 200;

export interface FilledValues {
  readonly data: unknown;
  /** The pointer of each copied value in the answer, to its pointer in the data. They differ where a list came in another order. */
  readonly copied: ReadonlyMap<string, string>;
  /** Places in the data whose value may be another item's, and lists whose items could not all be matched. */
  readonly unsure: ReadonlySet<string>;
}

/** Copies the values at `pointers` from an answer into a copy of `data`, and nothing else. */
export function fillValues(data: unknown, answer: unknown, pointers: readonly string[]): FilledValues {
  const filled = {
    data: structuredClone(data),
    copied: new Map<string, string>(),
    unsure: new Set<string>(),
  };
  const fill = (rest: DataPath, at: { own: DataPath; given: DataPath; isSure: boolean }): void => {
    const depth = rest.indexOf(EVERY_ITEM);
    const keys = depth === -1 ? rest : rest.slice(0, depth);
    const [own, given] = [at.own.concat(keys), at.given.concat(keys)];
    const [known, value] = [valueAt(data, own), valueAt(answer, given)];
    if (value === undefined) return;
    if (depth === -1) {
      // A parent that the record lacks was asked for, so making one would change another value.
      if (!isObject(valueAt(data, own.slice(0, -1))) || !putValue(filled.data, own, value)) return;
      filled.copied.set(toPointer(given), toPointer(own));
      if (!at.isSure) filled.unsure.add(toPointer(own));
    } else if (isList(known) && isList(value)) {
      const pairs = pairAnswers(known, value);
      if (pairs.size < value.length) filled.unsure.add(toPointer(own));
      for (const [answered, { index, isSure }] of pairs)
        fill(rest.slice(depth + 1), {
          own: [...own, String(index)],
          given: [...given, String(answered)],
          isSure: at.isSure && isSure,
        });
    } else if (isObject(known) && isObject(value)) {
      for (const key of Object.keys(known))
        fill(rest.slice(depth + 1), { ...at, own: [...own, key], given: [...given, key] });
    }
  };
  for (const pointer of pointers) fill(parsePointer(pointer), { own: [], given: [], isSure: true });
  return filled;
}

/**
 * Maps the index of each answer to that of the known value which it is about: by their key fields, and then by
 * likeness. Only the first way is sure. `hasStrangers` says that an answer may well be about none of them.
 */
export function pairAnswers(
  known: readonly unknown[],
  answers: readonly unknown[],
  { hasStrangers = false } = {},
): Map<number, { index: number; isSure: boolean }> {
  const pairs = new Map<number, { index: number; isSure: boolean }>();
  const keys = keyFields(known, hasStrangers);
  const byKey = groupBy(known.keys(), (index) => canonicalJson(pick(known[index], keys)));
  const isComplete = known.length === answers.length && !hasStrangers;
  for (const [key, own] of groupBy(answers.keys(), (at) => canonicalJson(pick(answers[at], keys)))) {
    const sameKey = byKey.get(key) ?? [];
    if (own.length > sameKey.length) continue;
    for (const [at, answer] of own.entries())
      pairs.set(answer, { index: sameKey[at]!, isSure: sameKey.length === 1 || isComplete });
  }
  const given = keysIn(answers);
  const shared = [...keysIn(known)].filter((key) => given.has(key));
  const sure = new Map(Array.from(pairs, ([answer, { index }]) => [answer, index]));
  const only = (value: unknown) => Object.fromEntries(shared.map((key) => [key, valueAt(value, [key])]));
  for (const [answer, index] of findSuccessors(known.map(only), answers.map(only), { known: sure }))
    if (!pairs.has(answer)) pairs.set(answer, { index, isSure: false });
  return pairs;
}

/** The key fields of the records, and of the items of each list on the way to one of `pointers`. */
export function keyPointers(
  records: readonly unknown[],
  pointers: readonly string[],
  hasStrangers = false,
): string[] {
  const found = new Set(keyFields(records, hasStrangers).map((key) => toPointer([key])));
  const visit = (items: readonly unknown[], at: DataPath, rests: readonly DataPath[]): void => {
    for (const key of keyFields(items)) found.add(toPointer([...at, key]));
    for (const rest of rests) {
      const depth = rest.indexOf(EVERY_ITEM);
      for (const item of depth === -1 ? [] : items) {
        const list = valueAt(item, rest.slice(0, depth));
        if (isList(list)) visit(list, [...at, ...rest.slice(0, depth + 1)], [rest.slice(depth + 1)]);
      }
    }
  };
  visit(records, [], pointers.map(parsePointer));
  return [...found].filter((pointer) => !pointers.includes(pointer));
}

/** A few short fields whose values tell these objects apart. Of two that do so equally well, the first is taken. */
function keyFields(objects: readonly unknown[], hasStrangers = false): string[] {
  const candidates = [...keysIn(objects)].filter((key) =>
    objects.every((object) => canonicalJson(pick(object, [key])).length <= MAX_KEY_CHARACTERS),
  );
  const distinct = (keys: readonly string[]): number =>
    new Set(objects.map((object) => canonicalJson(pick(object, keys)))).size;
  // What tells them apart from each other need not tell them from a stranger.
  const { ids = [], label } = hasStrangers ? inferKey(fieldsOf(objects, objects).fields) : {};
  const chosen = [...ids, label ?? []].flat().flatMap(({ pointer }) => parsePointer(pointer).slice(0, 1));
  while (chosen.length < MAX_KEY_FIELDS && distinct(chosen) < objects.length) {
    const [best] = candidates
      .map((key) => ({ key, count: distinct([...chosen, key]) }))
      .sort((a, b) => b.count - a.count);
    if (best === undefined || best.count === distinct(chosen)) break;
    chosen.push(best.key);
  }
  return chosen;
}

function pick(object: unknown, keys: readonly string[]): unknown[] {
  return keys.map((key) => valueAt(object, [key]) ?? null);
}

function keysIn(values: readonly unknown[]): Set<string> {
  return new Set(values.flatMap((value) => (isObject(value) ? Object.keys(value) : [])));
}
