import { childPointer, invalidOption, isList } from "../../base/index.js";
import { findLookalikes } from "./lookalikes.js";
import { type SoughtValue, SpanRanker } from "./span-ranker.js";
import type { TextSpan } from "./text-span.js";
import { ValueFinder } from "./value-finder.js";

export interface LocatedValue {
  /** A JSON Pointer into the data. */
  readonly path: string;
  /** Where the text states the value, the likeliest place first, and at most 20. Empty if it does not. */
  readonly spans: readonly TextSpan[];
}

/** The scalars that one object or list holds directly. */
interface Siblings {
  readonly scalars: SoughtValue[];
  readonly parent: Siblings | undefined;
  readonly isInList: boolean;
  /** Where the first of them, or of the parent's, was placed. */
  anchor?: TextSpan;
}

/**
 * Finds where each scalar of `data` stands in `text`, whatever the case, spacing, line breaks, and spelling of a
 * number or a date. A long text may have small slips, but never another digit. Gives one entry for each scalar, in the
 * order of the data. A span shows where a value may have come from, not that the value is right.
 */
export function locateValues(data: unknown, text: string): LocatedValue[] {
  if (typeof text !== "string")
    throw invalidOption("locateValues takes the data, then the text as a string.");
  return new Locator(text).locate(data);
}

/** `locateValues` for several records of one document, whose text is then indexed once. */
export class Locator {
  readonly text: string;
  readonly #finder: ValueFinder;
  readonly #ranker: SpanRanker;

  constructor(text: string) {
    this.text = text;
    this.#finder = new ValueFinder(text);
    this.#ranker = new SpanRanker(text);
  }

  locate(data: unknown): LocatedValue[] {
    const { scalars, groups } = scalarsOf(data);
    for (const scalar of scalars) {
      const { value } = scalar;
      if (typeof value === "string" || typeof value === "number" || typeof value === "boolean")
        scalar.spans = this.#finder.find(value);
    }
    this.#ranker.startRecord();
    for (const group of groups) {
      const placed: TextSpan[] = [];
      const inherited = group.parent?.anchor;
      // A value with few places is placed first, and draws its siblings to it.
      for (const scalar of group.scalars.toSorted((a, b) => a.spans.length - b.spans.length)) {
        const neighbours = placed.length === 0 && inherited ? [inherited] : placed.slice(-8);
        scalar.spans = this.#ranker.rank(scalar, neighbours, group.isInList && placed.length > 0);
        placed.push(...scalar.spans.slice(0, 1));
      }
      group.anchor = placed[0] ?? inherited;
    }
    return scalars.map(({ path, spans }) => ({ path, spans }));
  }

  /** What the text states, outside `taken`, that `value` may be a misreading of. */
  lookalikes(value: string | number, taken: readonly TextSpan[]): (string | number)[] {
    return findLookalikes(value, this.text, taken);
  }

  /** Whether `locate` would find the value and, given its `sign`, at a place that may have that. Much quicker. */
  states(value: string | number, sign = 0): boolean {
    return this.#finder.states(value, sign);
  }
}

function scalarsOf(data: unknown): { scalars: SoughtValue[]; groups: Siblings[] } {
  const scalars: SoughtValue[] = [];
  const root: Siblings = { scalars: [], parent: undefined, isInList: false };
  const groups = [root];
  const ancestors = new Set<unknown>();
  const visit = (value: unknown, path: string, names: readonly string[], siblings: Siblings): void => {
    if (value === undefined) return;
    if (value instanceof Date) return visit(value.toJSON(), path, names, siblings);
    if (typeof value !== "object" || value === null) {
      const scalar = { path, value: typeof value === "bigint" ? String(value) : value, names, spans: [] };
      scalars.push(scalar);
      siblings.scalars.push(scalar);
      return;
    }
    if (ancestors.has(value)) throw invalidOption(`locateValues takes JSON, and ${path} holds itself.`);
    ancestors.add(value);
    const group = { scalars: [], parent: siblings, isInList: siblings.isInList || isList(value) };
    groups.push(group);
    for (const [key, child] of Object.entries(value))
      visit(child, childPointer(path, key), isList(value) ? names : [...names, key], group);
    ancestors.delete(value);
  };
  visit(data, "", [], root);
  return { scalars, groups };
}
