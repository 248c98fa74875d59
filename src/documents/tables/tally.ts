import { memoized } from "../../base/index.js";
import { someOf } from "../entry.js";

const MAX_PLACES = 5;

/** Gathers what happens many times in a table, so that the user gets one note of each kind. */
export class Tally {
  readonly #kinds = new Map<string, { count: number; places: string[] }>();

  /** `what` is a sentence without its full stop. `place` is such as `line 4` or `B3`. */
  add(what: string, place: string): void {
    const kind = memoized(this.#kinds, what, () => ({ count: 0, places: [] }));
    if (kind.count++ < MAX_PLACES) kind.places.push(place);
  }

  notes(): string[] {
    return Array.from(this.#kinds, ([what, { count, places }]) => `${what}: ${someOf(places, count)}.`);
  }
}
