import { explain } from "./explain.js";
import { applyCutoff, type Identifiers } from "./cutoff.js";
import { documentOf, weightedFields, type IndexedTool } from "./indexed-tool.js";
import { InvertedIndex } from "./inverted-index.js";
import { NameFinder } from "./name-finder.js";
import { schemaText } from "./schema-text.js";
import type { SearchCandidate, SearchResult } from "./search-result.js";
import { type Cutoff, TUNING, type Tuning } from "./tuning.js";
import { weighQuery } from "./weigh-query.js";

interface RetrievalRequest {
  readonly limit: number;
  readonly level: Cutoff;
  readonly prefer?: readonly string[];
}

interface Pin {
  readonly signal: "preferred" | "named";
  /** A higher tier comes first, whatever the scores. */
  readonly tier: number;
}

/** A tool just past the limit can have a signal that those before it lack. */
const SPARE_CANDIDATES = 5;

/** Ranks, explains and applies the cutoff. It trusts its arguments: `ToolIndex` checks those of users. */
export class Retriever {
  readonly #tools: readonly IndexedTool[];
  readonly #index: InvertedIndex;
  readonly #names: NameFinder;
  /** Worked out when a tool is first a candidate. */
  readonly #identifiers = new Map<number, Identifiers>();

  constructor(tools: readonly IndexedTool[], tuning: Tuning = TUNING) {
    this.#tools = tools;
    this.#index = new InvertedIndex(tools.map(documentOf), weightedFields(tuning), tuning);
    this.#names = new NameFinder(tools.map(({ name }) => name));
  }

  search(text: string, { limit, level, prefer = [] }: RetrievalRequest): SearchResult {
    const query = weighQuery(text, this.#index);
    const pins = this.#pins(text, prefer);
    const pool = [...new Set([...this.#index.best(query.clues, limit + SPARE_CANDIDATES), ...pins.keys()])];
    const explanations = pool.map((tool) => explain(query, this.#index, tool));
    const overlaps = explanations.map(({ shares, evidence }, at) => ({
      shares,
      evidence,
      foreignShare: query.foreignWeight / query.weight,
      identifiers: this.#identifiersOf(pool[at]!),
    }));
    const rulings = applyCutoff(overlaps, level, this.#tools.length);
    const tierHeight = explanations.reduce(
      (most, { words, phrases }) => Math.max(most, 1 + words + phrases),
      1,
    );

    const ranked = pool
      .map((tool, at): SearchCandidate => {
        const { words, phrases, matchedFields, evidence } = explanations[at]!;
        const { threshold, signal } = rulings[at]!;
        const pin = pins.get(tool);
        const boost = (pin?.tier ?? 0) * tierHeight;
        return {
          name: this.#tools[tool]!.name,
          score: words + phrases + boost,
          components: { words, phrases, boost },
          matchedFields,
          evidence,
          threshold,
          signal: pin?.signal ?? signal,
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
    for (const [tool, isExact] of this.#names.namedIn(text)) {
      pins.set(tool, { signal: "named", tier: isExact ? 2 : 1 });
    }
    for (const name of prefer) {
      const tool = this.#names.placeOf(name);
      if (tool !== undefined) pins.set(tool, { signal: "preferred", tier: 3 });
    }
    return pins;
  }

  #identifiersOf(tool: number): Identifiers {
    let identifiers = this.#identifiers.get(tool);
    if (identifiers === undefined) {
      const { name, outputSchema } = this.#tools[tool]!;
      const termsIn = (text: string) => [...new Set(this.#index.vocabulary.termsOf(text))];
      identifiers = { name: termsIn(name), outputFields: schemaText(outputSchema).fields.map(termsIn) };
      this.#identifiers.set(tool, identifiers);
    }
    return identifiers;
  }
}
