import type { JsonValue } from "../../base/index.js";

/** A reason to have a person look at a value. */
export interface Doubt {
  readonly kind:
    | "does_not_add_up"
    | "duplicate"
    | "not_found"
    | "other_sign"
    | "outlier"
    | "verifier"
    | "disagreement"
    | "unplaced_correction"
    | "outdated_correction"
    | "model";
  /** A JSON Pointer into the record's data. */
  readonly path: string;
  readonly message: string;
  /** From 0 to 1: how much it calls for a look. It orders doubts, and is no probability. */
  readonly weight: number;
  /** The other values that the document's parts gave, that the model weighed, or that look like it in the text. */
  readonly alternatives?: readonly JsonValue[];
  /** With `does_not_add_up`. */
  readonly relation?: BrokenRelation;
  /** With `duplicate`: the first other record that has the same key or values. */
  readonly twin?: { readonly id: string; readonly source?: string; readonly by: "key" | "values" };
  /** With `verifier`: its name. */
  readonly verifier?: string;
}

/** A sum or product that the type's other records keep, with this record's figures. */
export interface BrokenRelation {
  /** Such as `/total = sum(/lines/*\/amount) + /tax`. */
  readonly formula: string;
  /** The value on the formula's left. */
  readonly stated: { readonly path: string; readonly value: number };
  /** What its right comes to, from `operands`. */
  readonly computed: number;
  readonly operands: readonly {
    readonly path: string;
    readonly value: number;
    readonly role: "added" | "subtracted" | "factor";
  }[];
}

const WEIGHT = {
  unplaced_correction: 1,
  outdated_correction: 1,
  does_not_add_up: 0.95,
  duplicate: 0.9,
  disagreement: 0.9,
  verifier: 0.85,
  model: 0.8,
  other_sign: 0.6,
  outlier: 0.4,
};

/** For every kind but `not_found`, whose weight depends on its field. */
export function doubtOf(kind: keyof typeof WEIGHT, path: string, message: string): Doubt {
  return { kind, path, message, weight: WEIGHT[kind] };
}

/** Ranks records. Each further doubt counts half as much, so that many weak doubts do not bury one strong doubt. */
export function scoreOf(doubts: readonly Doubt[]): number {
  const weights = doubts.map(({ weight }) => weight).sort((a, b) => b - a);
  return weights.reduce((score, weight, index) => score + weight / 2 ** index, 0);
}
