export interface SearchResult {
  /** The tools to reveal, best first. None means no route. */
  readonly hits: readonly SearchHit[];
  /** The best scores, whether or not the cutoff let them through, with the reasons. Every hit is among them. */
  readonly candidates: readonly SearchCandidate[];
}

export interface SearchHit {
  readonly name: string;
  /** Orders the results of one search. It says nothing across searches. */
  readonly score: number;
}

export interface SearchCandidate extends SearchHit {
  /** The parts of `score`. `boost` lifts a tool that is preferred or named above the rest. */
  readonly components: { readonly words: number; readonly phrases: number; readonly boost: number };
  /** The words of the query that each part of the tool holds. */
  readonly matchedFields: { readonly [Part in MatchedPart]?: readonly string[] };
  /** The score measured against the query's length, and what the cutoff asks of it in this catalog. */
  readonly evidence: number;
  readonly threshold: number;
  /** Why the cutoff let the tool through, or null if it did not. */
  readonly signal: SearchSignal | null;
}

export type MatchedPart = "name" | "description" | "input" | "output";

/**
 * - `preferred`: the caller listed the tool in `prefer`.
 * - `named`: the query is the tool's name, or holds it as an identifier.
 * - `identifier`, `output_field`: the telling words of its name, or of an output field, carry enough of the query.
 * - `evidence`: it passes the threshold. Once one tool does, the others need three quarters of that.
 * - `gate_off`: the option `gate` is `"off"`, and no other signal applies.
 */
export type SearchSignal = "preferred" | "named" | "identifier" | "output_field" | "evidence" | "gate_off";
