// A refresh stores a record again under a newer version, and keeps each earlier state as its `former`.
import type { VersionStamp } from "../backends/entries.js";
import { legsBetween } from "./lineage.js";
import type { Manifest, VersionId } from "./manifest.js";
import { restamped } from "./stamps.js";

type WithFormer<State> = VersionStamp & { readonly former?: State };

/** Newest first. */
export function statesOf<State extends WithFormer<State>>(record: State): State[] {
  return record.former === undefined ? [record] : [record, ...statesOf(record.former)];
}

/** The state that is read under `target`: that of the nearest version that the target builds on, or else the first. */
export function stateUnder<State extends WithFormer<State>>(
  manifest: Manifest,
  target: VersionId,
  record: State,
): State {
  if (record.former === undefined) return record;
  const states = statesOf(record).map((state) => restamped(manifest, state));
  const distance = (state: State): number => {
    const legs = legsBetween(manifest, target.name, state.version, target.version);
    return legs.some(({ isBack }) => isBack) ? Infinity : legs.length;
  };
  return (
    states.filter((state) => distance(state) < Infinity).sort((a, b) => distance(a) - distance(b))[0] ??
    states.at(-1)!
  );
}
