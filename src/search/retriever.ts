import { explain, type Explanation } from "./explain.js";
import { gate, type Identifiers, type Overlap } from "./gate.js";
import { documentOf, fieldsOf, type IndexedTool } from "./indexed-tool.js";
import { InvertedIndex } from "./inverted-index.js";
import { NameFinder } from "./name-finder.js";
import { schemaText } from "./schema-text.js";
import type { SearchCandidate, SearchResult, ToolPart } from "./search-result.js";
import { termsOf } from "./terms.js";
import { type GateLevel, TUNING, type Tuning } from "./tuning.js";
import { type WeighedQuery, weighQuery } from "./weigh-query.js";

interface Request {
  readonly limit: number;
  readonly level: GateLevel;
  readonly prefer?: readonly string[];
}

interface Pin {
  readonly signal: "preferred" | "named";
  /** A higher tier comes first, whatever the scores. */
  readonly tier: number;
}

/** A tool just past the limit can have a signal that those before it lack. */
const RUNNERS_UP = 5;

/** Ranks, explains and gates. It trusts its arguments: `ToolIndex` checks those of users. */
export class Retriever {
  readonly #tools: readonly IndexedTool[];
  readonly #tuning: Tuning;
  readonly #parts: readonly ToolPart[];
  readonly #index: InvertedIndex;
  readonly #names: NameFinder;
  /** The terms that the gate asks about, worked out when a tool is first a candidate. */
  readonly #identifiers = new Map<number, Identifiers>();

  constructor(tools: readonly IndexedTool[], tuning: Tuning = TUNING) {
    const fields = fieldsOf(tuning);
    this.#tools = tools;
    this.#tuning = tuning;
    this.#parts = fields.map(({ part }) => part);
    this.#index = new InvertedIndex(tools.map(documentOf), fields, tuning);
    this.#names = new NameFinder(tools.map(({ name }) => name));
  }

  search(text: string, { limit, level, prefer = [] }: Request): SearchResult {
    const query = weighQuery(text, this.#index, this.#tuning);
    const scores = new Float64Array(this.#tools.length);
    for (const { weight, postings } of query.clues) {
      const { documents, impacts } = postings;
      for (let at = 0; at < documents.length; at++) scores[documents[at]!]! += weight * impacts[at]!;
    }
    const best = highest(scores, limit + RUNNERS_UP);
    const pins = this.#pins(text, prefer);
    const tierHeight = 1 + (scores[best[0] ?? 0] ?? 0);
    const pool = [...new Set([...best, ...pins.keys()])].map((tool) => this.#examine(tool, query));
    const rulings = gate(pool, level, this.#tools.length);

    const ranked = pool
      .map(({ tool, words, phrases, matchedFields, evidence }, at): SearchCandidate => {
        const pin = pins.get(tool);
        const boost = (pin?.tier ?? 0) * tierHeight;
        return {
          name: this.#tools[tool]!.name,
          score: scores[tool]! + boost,
          components: { words, phrases, boost },
          matchedFields,
          evidence,
          threshold: rulings[at]!.threshold,
          signal: pin?.signal ?? rulings[at]!.signal,
        };
      })
      .sort((a, b) => b.score - a.score);
    const hits = ranked.filter(({ signal }) => signal !== null).slice(0, limit);
    return {
      hits: hits.map(({ name, score }) => ({ name, score })),
      candidates: ranked.filter((candidate, at) => at < limit || hits.includes(candidate)),
    };
  }

  #pins(text: string, prefer: readonly string[]): Map<number, Pin> {
    const pins = new Map<number, Pin>();
    for (const [tool, isExact] of this.#names.namedIn(text))
      pins.set(tool, { signal: "named", tier: isExact ? 2 : 1 });
    for (const name of prefer) {
      const tool = this.#names.placeOf(name);
      if (tool !== undefined) pins.set(tool, { signal: "preferred", tier: 3 });
    }
    return pins;
  }

  #examine(tool: number, query: WeighedQuery): Explanation & Overlap & { tool: number } {
    const { words, phrases, matchedFields, shares } = explain(query, tool, this.#parts);
    // A long query gathers score by chance, yet seldom has all its words in one tool. The root lies between the two.
    const evidence = (words + phrases) / Math.sqrt(Math.max(1, query.weight));
    return { tool, words, phrases, matchedFields, shares, evidence, ...this.#identifiersOf(tool) };
  }

  #identifiersOf(tool: number): Identifiers {
    let identifiers = this.#identifiers.get(tool);
    if (identifiers === undefined) {
      const { name, outputSchema } = this.#tools[tool]!;
      identifiers = { name: termsOf(name), outputFields: schemaText(outputSchema).fields.map(termsOf) };
      this.#identifiers.set(tool, identifiers);
    }
    return identifiers;
  }
}

/** The places of the highest positive scores, in falling order. Of two that tie, the earlier comes first. */
function highest(scores: Float64Array, count: number): number[] {
  const best: number[] = [];
  let floor = 0;
  for (let place = 0; place < scores.length; place++) {
    const score = scores[place]!;
    if (score <= floor) continue;
    best.splice(best.findLastIndex((other) => scores[other]! >= score) + 1, 0, place);
    if (best.length > count) best.pop();
    if (best.length === count) floor = scores[best.at(-1)!]!;
  }
  return best;
}
