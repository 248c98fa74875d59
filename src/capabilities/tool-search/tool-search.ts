import { isList, isObject } from "../../schema/json.js";
import { ToolIndex } from "../../search/tool-index.js";
import type { Capability, CapabilityRun, RunInfo } from "../capability.js";
import type { Tool } from "../tool-contract.js";

export interface ToolSearchOptions {
  readonly tools: readonly Tool[];
}

/** Keeps tools out of the request until the model finds them with `search_tools`. */
export class ToolSearch implements Capability {
  readonly name = "tool_search";
  readonly #tools: readonly Tool[];
  readonly #index: ToolIndex;

  constructor({ tools }: ToolSearchOptions) {
    this.#tools = tools;
    this.#index = new ToolIndex(tools);
  }

  start({ state, sessionState }: RunInfo): CapabilityRun {
    const saved = state ?? sessionState;
    const revealed = new Set(isObject(saved) && isList(saved.revealed) ? saved.revealed.map(String) : []);
    const search: Tool<string> = {
      name: "search_tools",
      description: "Find tools that you do not have yet.",
      inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
      parse: (input) =>
        isObject(input) && typeof input.query === "string"
          ? { ok: true, value: input.query }
          : { ok: false, issues: [{ code: "missing_field", path: "/query", message: "Give a query." }] },
      execute: (query) => {
        const names = this.#index.search(query).hits.map(({ name }) => name);
        for (const name of names) revealed.add(name);
        return names.length > 0 ? `You can now call: ${names.join(", ")}.` : "No tool matches.";
      },
    };
    return {
      tools: () => [search, ...this.#tools.filter(({ name }) => revealed.has(name))],
      state: () => ({ revealed: [...revealed] }),
    };
  }
}
