// bench/search/tune.js fits these numbers, but for `share`, by cross-validation. docs/tool-search.md says how.

export const TUNING = {
  /** What a word counts for in each part of a tool. The summary is the description's first sentence. */
  nameWeight: 2.5,
  summaryWeight: 1.6,
  detailWeight: 0.34,
  schemaWeight: 0.7,
  /** BM25's k1 and b. */
  saturation: 1.3,
  lengthPenalty: 0.5,
  /** What two neighbouring words of the query add when they are neighbours in the tool too. */
  phraseWeight: 0.18,
  /** What a word of the query counts for when it looks like an argument: quoted, a proper name, a path. */
  argumentWeight: 0.62,
  /** How fast a word gains weight when the query repeats it. */
  repeatWeight: 0.4,
};

export type Tuning = typeof TUNING;

export interface GateLevel {
  /** The evidence that reveals a tool in a catalog of 1,000. */
  readonly evidence: number;
  /** The more tools, the better the best chance match: the threshold grows as this power of their number. */
  readonly growth: number;
  /** The share of the query that a tool's whole name, or a whole output field, must account for. */
  readonly share: number;
}

export const GATE_LEVELS = {
  default: { evidence: 0.853, growth: 0.0758, share: 0.3 },
  strict: { evidence: 1.07, growth: 0.0758, share: 0.45 },
} satisfies Record<string, GateLevel>;
