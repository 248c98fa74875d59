import { childPointer, EVERY_ITEM, isList } from "../../base/index.js";
import { type DateOrder, readDate } from "../../documents/index.js";
import type { Correction } from "../../store/index.js";
import { alignItems, alignValues, isCorrect } from "./align-values.js";
import { type Comparable, fieldOf, toComparable } from "./comparable.js";

const MAX_EXAMPLES = 3;

/** What one document should give, and what it gave. */
export interface ScoredDocument {
  readonly source: string;
  /** The data of each gold record. */
  readonly expected: readonly unknown[];
  readonly actual: readonly { readonly id: string; readonly data: unknown }[];
}

/** Counts of scalars. A wrong value counts against both precision and recall. */
export interface Score {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  readonly correct: number;
  readonly wrong: number;
  readonly missing: number;
  readonly extra: number;
}

export interface Mistake {
  readonly source: string;
  readonly id?: string | undefined;
  readonly path: string;
  readonly expected?: unknown;
  readonly actual?: unknown;
}

export interface FieldScore extends Score {
  readonly examples: readonly Mistake[];
}

export interface Scores extends Score {
  /** By JSON Pointer, with `*` for the items of a list. The lowest F1 first. */
  readonly fields: Readonly<Record<string, FieldScore>>;
  /** Fields of the records that no gold record names. */
  readonly unscored: readonly string[];
}

type Counts = Record<"correct" | "wrong" | "missing" | "extra", number>;

/** For each gold record of which a person has checked only some values: those corrections. */
export type PartialGold = ReadonlyMap<unknown, readonly Pick<Correction, "path" | "value" | "item">[]>;

/**
 * Precision, recall and F1 for each field, and over all scalars (the micro-average). A gold file has all records of a
 * document, but maybe not all fields. Gold that is `reviewed` has all fields of a record, but maybe not all records.
 */
export function scoreDocuments(
  documents: readonly ScoredDocument[],
  { reviewed }: { reviewed?: PartialGold } = {},
): Scores {
  const isReviewed = reviewed !== undefined;
  const { isLabelled, orderOf } = surveyGold(documents.flatMap(({ expected }) => expected));
  const total = noCounts();
  const fields = new Map<string, Counts & { readonly examples: Mistake[] }>();
  const unscored = new Set<string>();
  for (const { source, expected, actual } of documents) {
    const ids = new Map<Comparable | undefined, string>(
      actual.map(({ id, data }) => [toComparable(data, orderOf), id]),
    );
    const corrections = new Map(expected.map((data) => [toComparable(data, orderOf), reviewed?.get(data)]));
    const golds = [...corrections.keys()].filter((node) => node !== undefined);
    for (const [gold, record] of alignItems(
      golds,
      [...ids.keys()].filter((node) => node !== undefined),
    )) {
      if (gold === undefined && isReviewed) continue;
      for (const pair of alignValues(gold, record)) {
        if (corrections.get(gold)?.every((correction) => !isAbout(correction, pair))) continue;
        const field = (pair.expected ?? pair.actual)?.field ?? "";
        if (!isReviewed && !isLabelled(field)) {
          unscored.add(field);
          continue;
        }
        const verdict = isCorrect(pair)
          ? "correct"
          : !pair.actual
            ? "missing"
            : !pair.expected
              ? "extra"
              : "wrong";
        const counts = fields.get(field) ?? { ...noCounts(), examples: [] };
        fields.set(field, counts);
        counts[verdict]++;
        total[verdict]++;
        if (verdict === "correct" || counts.examples.length >= MAX_EXAMPLES) continue;
        const path = (pair.actual ?? pair.expected)?.path ?? "";
        counts.examples.push({
          source,
          id: record && ids.get(record),
          path,
          expected: pair.expected?.value,
          actual: pair.actual?.value,
        });
      }
    }
  }
  const scored = Array.from(
    fields,
    ([field, { examples, ...counts }]) => [field, { ...toScore(counts), examples }] as const,
  );
  return {
    ...toScore(total),
    fields: Object.fromEntries(scored.sort(([, a], [, b]) => a.f1 - b.f1)),
    unscored: [...unscored],
  };
}

/** Whether a correction says what the right value of this pair is. An item that was removed has no index in the gold. */
function isAbout(
  { path, item }: Pick<Correction, "path" | "item">,
  {
    expected,
    actual,
  }: { readonly expected?: { readonly path: string }; readonly actual?: { readonly path: string } },
): boolean {
  if (item === "removed")
    return expected === undefined && actual?.path.startsWith(path.replace(/\d+$/, "")) === true;
  return `${(expected ?? actual)?.path}/`.startsWith(`${path}/`);
}

function noCounts(): Counts {
  return { correct: 0, wrong: 0, missing: 0, extra: 0 };
}

/** A share of nothing is 0, so that an empty store passes no threshold. */
function toScore(counts: Counts): Score {
  const { correct, wrong, missing, extra } = counts;
  const [given, wanted] = [correct + wrong + extra, correct + wrong + missing];
  return {
    precision: correct / (given || 1),
    recall: correct / (wanted || 1),
    f1: (2 * correct) / (given + wanted || 1),
    ...counts,
  };
}

/** Which fields the gold speaks of, and how each writes its dates. */
function surveyGold(golds: readonly unknown[]) {
  const [leaves, parents] = [new Set<string>(), new Set<string>()];
  const orders = new Map<string, Set<DateOrder>>();
  const visit = (value: unknown, pattern: string): void => {
    const field = fieldOf(pattern);
    const children = typeof value === "object" ? Object.entries(value ?? {}) : [];
    if (children.length === 0) leaves.add(field);
    else if (!isList(value)) parents.add(field);
    for (const [key, child] of children)
      visit(child, childPointer(pattern, isList(value) ? EVERY_ITEM : key));
    const [only, second] = typeof value === "string" ? readDate(value.trim()) : [];
    if (only?.order !== undefined && second === undefined)
      orders.set(field, (orders.get(field) ?? new Set()).add(only.order));
  };
  for (const gold of golds) visit(gold, "");
  // A null or an empty list speaks of all that could be inside it, unless another gold record names some of that.
  const empties = [...leaves].filter((field) => !parents.has(field));
  return {
    isLabelled: (field: string): boolean =>
      leaves.has(field) || parents.has(field) || empties.some((empty) => field.startsWith(`${empty}/`)),
    orderOf: (field: string): DateOrder | undefined =>
      orders.get(field)?.size === 1 ? [...(orders.get(field) ?? [])][0] : undefined,
  };
}
