import type { Migration } from "../../evolution/index.js";
import type { Manifest, Version } from "./manifest.js";
import { findVersion, versionsOf } from "./versions.js";

/** Bases link a name's versions into a tree, since a rollback starts a new branch. */
export interface Route {
  /** The versions whose migrations are undone, from the start up to where the branches meet. */
  readonly back: readonly Version[];
  /** The versions whose migrations are then applied, down to the goal. */
  readonly forward: readonly Version[];
}

export function routeBetween(manifest: Manifest, name: string, from: number, to: number): Route {
  const start = ancestry(manifest, name, from);
  const goal = ancestry(manifest, name, to);
  // A version that the manifest does not know has no steps to give.
  if (start.length === 0) return { back: [], forward: [] };
  return {
    back: start.filter((version) => !goal.includes(version)),
    forward: goal.filter((version) => !start.includes(version)).reverse(),
  };
}

/** One migration on the way of a record, which is undone if `isBack`. Version 0 stands before every first version. */
export interface Leg {
  readonly from: number;
  readonly to: number;
  readonly migration: Migration;
  readonly isBack: boolean;
}

/** Undoing a migration can lose values, and two first versions have no migration between them at all. */
const COSTS = { forward: 1, merged: 1e3, back: 1e6, unrelated: 1e11 };

/** The way of a record between two versions. Unlike a `Route`, it also follows merges, where that undoes less. */
export function legsBetween(manifest: Manifest, name: string, from: number, to: number): Leg[] {
  if (from === to || findVersion(manifest, name, from) === undefined) return [];
  const exits = new Map<number, { leg: Leg; cost: number }[]>();
  const add = (leg: Leg, cost: number) =>
    exits.set(leg.from, [...(exits.get(leg.from) ?? []), { leg, cost }]);
  const link = (older: number, newer: number, migration: Migration, cost: number): void => {
    add({ from: older, to: newer, migration, isBack: false }, cost);
    add({ from: newer, to: older, migration, isBack: true }, cost + COSTS.back);
  };
  for (const { version, base, migration, merges = [] } of versionsOf(manifest, name)) {
    link(base ?? 0, version, migration, base === null ? COSTS.unrelated : COSTS.forward);
    for (const merged of merges) link(merged.version, version, merged.migration, COSTS.merged);
  }

  // Bellman-Ford with a queue: the loop also visits the entries that it adds.
  const best = new Map<number, { cost: number; last?: Leg }>([[from, { cost: 0 }]]);
  const queue = [from];
  for (const stop of queue) {
    for (const { leg, cost } of exits.get(stop) ?? []) {
      const total = (best.get(stop)?.cost ?? 0) + cost;
      if (total >= (best.get(leg.to)?.cost ?? Infinity)) continue;
      best.set(leg.to, { cost: total, last: leg });
      queue.push(leg.to);
    }
  }
  const legs: Leg[] = [];
  for (let leg = best.get(to)?.last; leg !== undefined; leg = best.get(leg.from)?.last) legs.push(leg);
  return legs.reverse();
}

/** Whether `newer` is `older` or has grown out of it, by its bases or by a merge. */
export function descendsFrom(manifest: Manifest, newer: Version, older: Version): boolean {
  return (
    newer.name === older.name &&
    legsBetween(manifest, newer.name, older.version, newer.version).every(({ isBack }) => !isBack)
  );
}

/** The version, its base, that one's base, and so on. */
export function ancestry(manifest: Manifest, name: string, number: number): Version[] {
  const byNumber = new Map<number | null, Version>(
    versionsOf(manifest, name).map((each) => [each.version, each]),
  );
  const line: Version[] = [];
  for (let version = byNumber.get(number); version; version = byNumber.get(version.base)) line.push(version);
  return line;
}
