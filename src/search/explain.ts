import { placeOf } from "./inverted-index.js";
import type { ToolPart } from "./search-result.js";
import type { WeighedQuery } from "./weigh-query.js";

export interface Explanation {
  readonly words: number;
  readonly phrases: number;
  readonly matchedFields: { readonly [Part in ToolPart]?: readonly string[] };
  /** The terms that the tool holds, each with its share of the query's weight. */
  readonly shares: ReadonlyMap<string, number>;
}

/** Takes one tool's score apart. `parts` says which part of a tool each field of the index is. */
export function explain(query: WeighedQuery, tool: number, parts: readonly ToolPart[]): Explanation {
  const matchedFields: { [Part in ToolPart]?: string[] } = {};
  const shares = new Map<string, number>();
  let [words, phrases] = [0, 0];
  for (const { kind, text, term, weight, postings } of query.clues) {
    const at = placeOf(postings, tool);
    if (at < 0) continue;
    if (kind === "phrase") {
      phrases += weight * postings.impacts[at]!;
      continue;
    }
    words += weight * postings.impacts[at]!;
    shares.set(term, weight / query.weight);
    const holders = parts.filter((_, field) => postings.fields[at]! & (1 << field));
    for (const part of new Set(holders)) (matchedFields[part] ??= []).push(text);
  }
  return { words, phrases, matchedFields, shares };
}
