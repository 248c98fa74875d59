import { type JsonValue, showValue } from "../../base/index.js";
import { Locator, PICTURE_MARK } from "../../documents/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { Correction } from "../../store/index.js";
import type { Doubt } from "./doubt.js";
import { FieldNorms } from "./field-norms.js";

const WEIGHT = {
  unplaced_correction: 1,
  outdated_correction: 1,
  disagreement: 0.9,
  model: 0.8,
  outlier: 0.4,
};

/** What doubts are drawn from. A `RecordView` has it all. */
export interface DoubtedRecord {
  readonly id: string;
  readonly revision: string;
  readonly data: unknown;
  readonly doubts?: readonly Omit<Doubt, "weight">[];
  readonly corrections?: readonly Pick<Correction, "path" | "value" | "unplaced" | "outdated" | "item">[];
  readonly confirmed?: unknown;
}

/** The paths of the values that a record's document does not state; undefined if there was no text to search. */
interface Search {
  readonly revision: string;
  readonly absent: ReadonlySet<string> | undefined;
}

const NONE: ReadonlySet<string> = new Set();

/**
 * The doubts of one type's records, found without a model. Add each record once, then ask: what is usual for a field
 * is learned from all of them. It keeps no record's data.
 */
export class DoubtFinder {
  readonly #norms: FieldNorms;
  readonly #fields = new Set<FieldNorms>();
  readonly #searches = new Map<string, Search>();
  readonly #earlier: ReadonlyMap<string, Search> | undefined;
  readonly #absences: { id: string; path: string; value: string | number; norms: FieldNorms }[] = [];
  readonly #stated = new Map<string, Doubt[]>();
  /** For a record that a person has seen to, the paths that they vouch for. */
  readonly #settled = new Map<string, readonly string[]>();
  #locator: Locator | undefined;
  #doubts: Map<string, Doubt[]> | undefined;

  /** With the finder of an `earlier` pass over the same type, only the records that have changed need their text. */
  constructor(schema: SchemaObject, earlier?: DoubtFinder) {
    this.#norms = new FieldNorms(schema);
    this.#earlier = earlier && earlier.#searches;
  }

  needsText({ id, revision }: DoubtedRecord): boolean {
    return this.#earlier?.get(id)?.revision !== revision;
  }

  /** Without `text`, no value is doubted for being absent. */
  add(record: DoubtedRecord, text?: string): void {
    const { id, revision, data, doubts = [], corrections = [], confirmed } = record;
    const known = this.needsText(record) ? undefined : this.#earlier?.get(id);
    const locator = known === undefined && text !== undefined ? this.#locatorFor(text) : undefined;
    const absent = new Set<string>();
    const corrected = vouchedPaths(corrections);
    this.#norms.walk(data, (norms, value, path) => {
      this.#fields.add(norms);
      norms.outliers.add({ id, path, value });
      if (norms.isDerived || (locator ?? known?.absent) === undefined || isUnder(path, corrected)) return;
      const isFound = locator === undefined ? !known?.absent?.has(path) : locator.states(value);
      norms.countSearch(isFound);
      if (isFound) return;
      absent.add(path);
      this.#absences.push({
        id,
        path,
        value: typeof value === "string" ? value.slice(0, 300) : value,
        norms,
      });
    });
    this.#searches.set(id, known ?? { revision, absent: locator && (absent.size > 0 ? absent : NONE) });
    this.#doubts = undefined;
    if (confirmed !== undefined || corrected.length > 0)
      this.#settled.set(id, confirmed === undefined ? corrected : [""]);
    const stated = [
      ...doubts.flatMap((doubt) =>
        isUnder(doubt.path, corrected)
          ? []
          : doubt.kind === "model"
            ? { ...doubt, message: `The model says: ${doubt.message}`, weight: WEIGHT.model }
            : { ...doubt, weight: WEIGHT.disagreement },
      ),
      ...corrections.flatMap((correction) => (correction.unplaced ? unplacedDoubt(correction) : [])),
    ];
    if (confirmed === undefined && stated.length > 0) this.#stated.set(id, stated);
  }

  /** The weightiest first. A confirmed record has none, and a corrected value has one only if its document changes. */
  doubtsOf(id: string): readonly Doubt[] {
    return this.#all().get(id) ?? [];
  }

  #all(): Map<string, Doubt[]> {
    if (this.#doubts !== undefined) return this.#doubts;
    const all = new Map(Array.from(this.#stated, ([id, doubts]) => [id, [...doubts]]));
    const add = (id: string, doubt: Doubt): void => {
      if (doubt.weight === 0 || isUnder(doubt.path, this.#settled.get(id) ?? [])) return;
      const doubts = all.get(id) ?? [];
      all.set(id, doubts);
      doubts.push(doubt);
    };
    for (const { id, path, value, norms } of this.#absences)
      add(id, {
        kind: "not_found",
        path,
        message: "It was not found in the document.",
        weight: norms.weightOfAbsence(value),
      });
    for (const norms of this.#fields) {
      for (const { id, path, message } of norms.outliers.outliers()) {
        const isRepeated = all.get(id)?.some((doubt) => doubt.kind === "outlier" && doubt.path === path);
        if (!isRepeated) add(id, { kind: "outlier", path, message, weight: WEIGHT.outlier });
      }
    }
    for (const doubts of all.values()) doubts.sort((a, b) => b.weight - a.weight);
    return (this.#doubts = all);
  }

  /** A document's records follow one another, so its text is indexed once. */
  #locatorFor(text: string): Locator | undefined {
    // Any value may stand in a picture.
    if (this.#locator?.text !== text)
      this.#locator = text.includes(PICTURE_MARK) ? undefined : new Locator(text);
    return this.#locator;
  }
}

/** Where a person's own value stands. A removed item's index is its neighbour's now. */
export function vouchedPaths(corrections: DoubtedRecord["corrections"] = []): string[] {
  return corrections.flatMap(({ path, unplaced, item }) => (unplaced || item === "removed" ? [] : path));
}

function unplacedDoubt({ path, value, outdated }: Pick<Correction, "path" | "value" | "outdated">): Doubt {
  const act = value === undefined ? "removed this value" : `corrected this to ${showValue(value)}`;
  if (!outdated) {
    const message = `A person ${act}, but the record no longer has a place for the correction.`;
    return { kind: "unplaced_correction", path, message, weight: WEIGHT.unplaced_correction };
  }
  const message = `A person ${act}, but the document has changed here since. Correct it again, or withdraw the correction.`;
  const alternatives = value === undefined ? undefined : [value as JsonValue];
  return { kind: "outdated_correction", path, message, weight: WEIGHT.outdated_correction, alternatives };
}

function isUnder(path: string, parents: readonly string[]): boolean {
  return parents.some((parent) => path === parent || path.startsWith(`${parent}/`));
}
