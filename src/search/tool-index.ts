import { invalidOption, isList, isObject, refuseUnknownOptions } from "../base/index.js";
import type { IndexedTool } from "./indexed-tool.js";
import { Retriever } from "./retriever.js";
import type { SearchResult } from "./search-result.js";
import { CUTOFFS } from "./tuning.js";

export const GATES = ["default", "strict", "off"] as const;

export type SearchGate = (typeof GATES)[number];

export interface ToolIndexOptions {
  /** "strict" says no more often, and misses more. "off" reveals the best scores, however poor. */
  readonly gate?: SearchGate | undefined;
}

export interface SearchOptions {
  /** The most hits to give: 5 by default. */
  readonly limit?: number | undefined;
  /** A tool or tools to put first, whatever the query. A name that the index lacks is ignored. */
  readonly prefer?: string | readonly string[] | undefined;
}

/** Finds tools by their words, and says when none fits. It keeps no code of theirs, so it cannot run one. */
export class ToolIndex {
  readonly #tools = new Map<string, IndexedTool>();
  readonly #retriever: Retriever;
  readonly #gate: SearchGate;

  constructor(tools: readonly IndexedTool[], options: ToolIndexOptions = {}) {
    refuseUnknownOptions(options, ["gate"], "ToolIndex");
    const { gate = "default" } = options;
    if (!GATES.includes(gate)) throw invalidOption(`Give \`gate\` as one of: ${GATES.join(", ")}.`);
    if (!isList(tools))
      throw invalidOption("Give the tools as a list of { name, description, inputSchema }.");
    for (const [at, tool] of tools.entries()) {
      const entry = entryFor(tool, at);
      if (this.#tools.has(entry.name))
        throw invalidOption(`Two tools are named ${JSON.stringify(entry.name)}. Rename one.`);
      this.#tools.set(entry.name, entry);
    }
    this.#retriever = new Retriever([...this.#tools.values()]);
    this.#gate = gate;
  }

  /** A tool's name, description and schemas. The schemas are the very objects that were given. */
  get(name: string): IndexedTool | undefined {
    return this.#tools.get(name);
  }

  search(query: string, options: SearchOptions = {}): SearchResult {
    refuseUnknownOptions(options, ["limit", "prefer"], "search()");
    const { limit = 5, prefer = [] } = options;
    if (typeof query !== "string") throw invalidOption("Give the query as a string.");
    checkLimit(limit);
    const preferred = [prefer].flat();
    if (preferred.some((name) => typeof name !== "string"))
      throw invalidOption("Give `prefer` as a tool's name, or a list of names.");
    const level = CUTOFFS[this.#gate === "strict" ? "strict" : "default"];
    const result = this.#retriever.search(query, { limit, level, prefer: preferred });
    if (this.#gate !== "off") return result;
    const candidates = result.candidates.slice(0, limit);
    return {
      hits: candidates.map(({ name, score }) => ({ name, score })),
      candidates: candidates.map((candidate) => ({ ...candidate, signal: candidate.signal ?? "gate_off" })),
    };
  }
}

export function checkLimit(limit: number): void {
  if (!Number.isInteger(limit) || limit < 1)
    throw invalidOption("Give `limit` as a whole number, 1 or more.");
}

function entryFor(tool: unknown, at: number): IndexedTool {
  if (!isObject(tool) || typeof tool.name !== "string" || tool.name === "")
    throw invalidOption(`Tool ${at + 1} has no name. Give it one.`);
  // Servers write null for what a tool lacks.
  const { name, description = null, inputSchema = null, outputSchema = null } = tool;
  if (description !== null && typeof description !== "string")
    throw invalidOption(`Give the description of ${JSON.stringify(name)} as a string.`);
  return {
    name,
    ...(description !== null && { description }),
    ...(inputSchema !== null && { inputSchema: schemaOf(inputSchema, name) }),
    ...(outputSchema !== null && { outputSchema: schemaOf(outputSchema, name) }),
  };
}

function schemaOf(schema: unknown, name: string): object {
  // Zod's `toJSONSchema` marks its result as a Standard Schema too, but that one is a plain object.
  if (isObject(schema) && !("~standard" in schema && "parse" in schema)) return schema;
  throw invalidOption(
    `A schema of ${JSON.stringify(name)} is not a JSON Schema object. To use Zod, make the tool with tool().`,
  );
}
