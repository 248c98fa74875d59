import { schemaText } from "./schema-text.js";
import { termsOf } from "./terms.js";

export interface IndexedTool {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema?: object;
  readonly outputSchema?: object;
}

export type Gate = "default" | "strict" | "off";

export interface Hit {
  readonly name: string;
  readonly score: number;
}

const THRESHOLDS = { off: 0, default: 1, strict: 1.3 };

export class ToolIndex {
  readonly #postings = new Map<string, Map<string, number>>();
  readonly #size: number;
  readonly #gate: Gate;

  constructor(tools: readonly IndexedTool[], { gate = "default" }: { gate?: Gate } = {}) {
    this.#size = tools.length;
    this.#gate = gate;
    for (const { name, description = "", inputSchema, outputSchema } of tools) {
      const schemas = [inputSchema, outputSchema]
        .map(schemaText)
        .flatMap(({ fields, prose }) => [...fields, ...prose]);
      for (const [text, weight] of [
        [name, 3],
        [description, 1],
        [schemas.join(" "), 0.4],
      ] as const) {
        for (const term of termsOf(text)) {
          const posting = this.#postings.get(term) ?? new Map<string, number>();
          this.#postings.set(term, posting.set(name, (posting.get(name) ?? 0) + weight));
        }
      }
    }
  }

  search(query: string, { limit = 5 }: { limit?: number } = {}): { hits: Hit[]; candidates: Hit[] } {
    const scores = new Map<string, number>();
    let mass = 0;
    for (const term of new Set(termsOf(query))) {
      const posting = this.#postings.get(term) ?? new Map<string, number>();
      const idf = Math.log(1 + (this.#size - posting.size + 0.5) / (posting.size + 0.5));
      mass += idf;
      for (const [name, count] of posting)
        scores.set(name, (scores.get(name) ?? 0) + (idf * count * 2.2) / (count + 1.2));
    }
    const candidates = [...scores]
      .map(([name, score]) => ({ name, score }))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
    return {
      hits: candidates.filter(({ score }) => score / Math.sqrt(mass) >= THRESHOLDS[this.#gate]),
      candidates,
    };
  }
}
