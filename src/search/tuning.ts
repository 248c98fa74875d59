/** Round numbers, not fitted: weights that were fitted to a corpus did no better on queries outside it. */
export const TUNING = {
  /** What a word counts for in each part of a tool. The summary is the description's first sentence. */
  nameWeight: 2.5,
  summaryWeight: 1.5,
  /** The rest of the description, and the text of the schemas. */
  detailWeight: 0.5,
  /** BM25's k1 and b. */
  saturation: 1.2,
  lengthPenalty: 0.5,
};

export type Tuning = typeof TUNING;

export interface Cutoff {
  /** The evidence that reveals a tool in a catalog of 1,000. */
  readonly evidence: number;
  /** The more tools, the better the best chance match: the threshold grows as this power of their number. */
  readonly growth: number;
  /** The share of the query that a tool's whole name, or a whole output field, must account for. */
  readonly share: number;
}

/** bench/search/tune.js fits `evidence` and `growth`, and estimates how they do on unseen queries. */
export const CUTOFFS = {
  default: { evidence: 0.84, growth: 0.1, share: 0.3 },
  strict: { evidence: 1.1, growth: 0.1, share: 0.45 },
} satisfies Record<string, Cutoff>;
