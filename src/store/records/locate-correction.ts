// Where a correction belongs in an answer, which may be a later one than the person saw.
import {
  copyJson,
  type DataPath,
  findSuccessors,
  isList,
  isSameJson,
  isSamePath,
  parsePointer,
  putValue,
  valueAt,
} from "../../base/index.js";
import type { CorrectedValue, CorrectionEntry } from "../backends/entries.js";
import { slotsOf } from "./list-slots.js";

/** A correction that is in force, with the answer that it was made to. */
export interface Standing {
  readonly entry: CorrectionEntry;
  readonly change: CorrectedValue;
  /** Format 2 kept none. */
  readonly basis: CorrectionEntry["basis"];
}

/** The model's values, in the version that the correction was made in. */
export interface Sight {
  readonly now: unknown;
  /** Undefined if the correction was made to this very answer. */
  readonly seen?: unknown;
  /** `seen` with the person's values, by which an item is known too. */
  readonly corrected?: unknown;
  /** The items of `seen` that the person removed. */
  readonly removed?: readonly DataPath[];
}

/** The changes that no later entry has withdrawn, oldest first. */
export function inForce(entries: readonly CorrectionEntry[]): Standing[] {
  const withdrawn = new Set(entries.flatMap(({ withdraws }) => withdraws));
  let basis: Standing["basis"];
  return entries.flatMap((entry) => {
    basis = entry.basis ?? basis;
    return entry.changes.flatMap((change) => (withdrawn.has(change.id) ? [] : { entry, change, basis }));
  });
}

/** The slots of the present answer for those of the earlier one. Undefined if an item on the path has no successor. */
export function followSlots(sight: Sight, slots: DataPath): DataPath | undefined {
  const followed: string[] = [];
  for (const [depth, key] of slots.entries()) {
    const successors = itemSuccessors(sight, slots.slice(0, depth), followed);
    const next = successors ? [...successors].find(([, old]) => old === Number(key))?.[0] : key;
    if (next === undefined) return undefined;
    followed.push(String(next));
  }
  return followed;
}

/** The slot of an item that a person added and that the model now gives too. `taken` are other additions' slots. */
export function slotOfAdded(
  sight: Sight,
  { seen, now }: Record<"seen" | "now", DataPath>,
  item: unknown,
  taken: readonly number[],
): number | undefined {
  const list = valueAt(sight.now, now);
  if (sight.seen === undefined || !isList(list)) return undefined;
  const old = itemSuccessors(sight, seen, now);
  const fresh = [...list.keys()].filter((slot) => !old?.has(slot) && !taken.includes(slot));
  const [index = -1] = findSuccessors(
    [item],
    fresh.map((slot) => list[slot]),
  ).keys();
  return fresh[index];
}

/** Undefined where there is no list to follow. */
function itemSuccessors(
  { seen, corrected, removed = [], now }: Sight,
  older: DataPath,
  newer: DataPath,
): Map<number, number> | undefined {
  const [given, mended, list] = [valueAt(seen, older), valueAt(corrected, older), valueAt(now, newer)];
  if (!isList(given)) return undefined;
  const known = findSuccessors(given, isList(list) ? list : [], { areItems: true });
  // Where the model doubled an item and now gives it once, that is the one which the person kept.
  const isRemoved = (slot: number) => removed.some((path) => isSamePath(path, [...older, String(slot)]));
  for (const [next, old] of known) {
    const isTwin = (item: unknown, slot: number) =>
      isSameJson(item, given[old]) && !isRemoved(slot) && ![...known.values()].includes(slot);
    const kept = isRemoved(old) ? given.findIndex(isTwin) : -1;
    if (kept !== -1) known.set(next, kept);
  }
  return isList(mended) && isList(list) ? findSuccessors(mended, list, { known, areItems: true }) : known;
}

/**
 * Format 2 named an item by its index among those that the person saw, and kept a copy of it. This gives the slots in
 * `data`, which has the earlier corrections. An index counts only in the answer that it was given for.
 */
export function slotsOfFormat2(
  { path, items = [], shifts, value, was }: CorrectedValue,
  data: unknown,
  isSameAnswer: boolean,
): DataPath | undefined {
  const indexes = parsePointer(path).slice(0, shifts && value !== undefined ? -1 : undefined);
  const wanted = [...items];
  for (const depth of indexes.keys()) {
    const list = valueAt(data, indexes.slice(0, depth));
    const item = isList(list) ? wanted.shift() : undefined;
    if (!isList(list) || item === undefined || isSameJson(list[Number(indexes[depth])], item)) continue;
    // The copy may hold the value of an earlier correction, which this one replaced.
    const uncorrected = copyJson(item);
    putValue(uncorrected, indexes.slice(depth + 1), was);
    const find = (among: readonly unknown[]) =>
      [item, uncorrected].flatMap((each) => [...findSuccessors([each], among, { areItems: true }).keys()]);
    if (isSameAnswer && find([list[Number(indexes[depth])]]).length > 0) continue;
    const [index = isSameAnswer ? indexes[depth] : undefined] = find(list);
    if (index === undefined) return undefined;
    indexes[depth] = String(index);
  }
  return wanted.length === 0 ? slotsOf(data, indexes) : undefined;
}
