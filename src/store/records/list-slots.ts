// A list item's identity is its slot: its index in the model's answer or, for an item that a person added, a number
// past those. Adding and removing items changes indexes, and never a slot.
import { type DataPath, isList, isObject, memoized, valueAt } from "../../base/index.js";

/** For each list that was edited: all its slots in order. Migrations change lists in place, so this outlasts them. */
const edited = new WeakMap<readonly unknown[], { order: number[]; removed: Set<number> }>();

/** The path with each slot turned into the item's present index. Undefined if an item on it was removed. */
export function indexesOf(data: unknown, slots: DataPath): DataPath | undefined {
  return translate(data, slots, (shown, slot) => shown.indexOf(slot));
}

export function slotsOf(data: unknown, indexes: DataPath): DataPath | undefined {
  return translate(data, indexes, (shown, index) => shown[index] ?? -1, { givesSlots: true });
}

/** The slots of the list's items, in order. */
export function slotsIn(list: readonly unknown[]): number[] {
  const { order = [...list.keys()], removed } = edited.get(list) ?? {};
  return order.filter((slot) => !removed?.has(slot));
}

/** Puts an item before the first of the slots `before` that the list has had, or else last, and gives its slot. */
export function addItem(list: unknown[], item: unknown, before: readonly number[]): number {
  const { order } = slotsFor(list);
  const slot = order.length;
  const next = before.find((each) => order.includes(each));
  order.splice(next === undefined ? slot : order.indexOf(next), 0, slot);
  list.splice(slotsIn(list).indexOf(slot), 0, item);
  return slot;
}

export function removeItem(list: unknown[], slot: number): void {
  const index = slotsIn(list).indexOf(slot);
  if (index === -1) return;
  slotsFor(list).removed.add(slot);
  list.splice(index, 1);
}

/** A copy whose lists know their slots too. */
export function copyWithSlots(value: unknown): unknown {
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyWithSlots(each)]));
  if (!isList(value)) return value;
  const copy = value.map(copyWithSlots);
  if (edited.has(value)) edited.set(copy, structuredClone(edited.get(value)!));
  return copy;
}

function slotsFor(list: readonly unknown[]) {
  return memoized(edited, list, () => ({ order: [...list.keys()], removed: new Set<number>() }));
}

function translate(
  data: unknown,
  path: DataPath,
  other: (shown: readonly number[], key: number) => number,
  { givesSlots = false } = {},
): DataPath | undefined {
  const result = [];
  for (const key of path) {
    const translated = isList(data) ? String(other(slotsIn(data), Number(key))) : key;
    if (translated === "-1" && isList(data)) return undefined;
    result.push(translated);
    data = valueAt(data, [givesSlots ? key : translated]);
  }
  return result;
}
