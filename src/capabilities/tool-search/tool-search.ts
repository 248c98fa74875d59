import { GedankenError, refuseUnknownOptions } from "../../base/index.js";
import type { SearchGate } from "../../search/index.js";
import type { Capability, CapabilityRun, RunInfo } from "../engine/capability.js";
import { type GivenTools, readTools } from "../tools/read-tools.js";
import type { Tool } from "../tools/tool-contract.js";
import { toolTable } from "../tools/tool-table.js";
import { wireName } from "../tools/wire-name.js";
import { CALL_TOOL, callTool } from "./call-tool.js";
import { type Finder, finderFor, type SearchStrategy } from "./finder.js";
import { SEARCH_TOOLS, searchTools } from "./search-tools.js";

export interface ToolSearchOptions<Tools extends GivenTools = readonly Tool[]> {
  /** The tools to keep out of the request until a search reveals them. */
  readonly tools: Tools;
  /** Your own search, in the place of `ToolIndex`. */
  readonly strategy?: SearchStrategy | undefined;
  /** The most tools that one search reveals: 5 by default. */
  readonly limit?: number | undefined;
  /** The cutoff of the built-in index: how readily it says no. */
  readonly gate?: SearchGate | undefined;
}

/** Sessions store this, so it cannot change. */
type Saved = { readonly revealed: readonly string[] };

const INSTRUCTIONS = `You have more tools than you can see. When none that you see fits the task, look for one with ${SEARCH_TOOLS}.`;

/** Keeps tools out of the request until the model finds them with `search_tools`. */
export class ToolSearch implements Capability {
  readonly name = "tool_search";
  readonly #tools: ReadonlyMap<string, Tool>;
  readonly #find: Finder;

  constructor(options: ToolSearchOptions<GivenTools>) {
    refuseUnknownOptions(options, ["tools", "strategy", "limit", "gate"], "ToolSearch");
    const tools = [...toolTable(readTools(options.tools)).values()];
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    const reserved = [SEARCH_TOOLS, CALL_TOOL].find((name) => this.#tools.has(name));
    if (reserved !== undefined)
      throw new GedankenError(
        "duplicate_tool",
        `ToolSearch has its own tool named ${reserved}. Rename yours.`,
      );
    this.#find = finderFor(tools, options);
  }

  start(info: RunInfo): CapabilityRun {
    const { tools: visible = [], fixedTools, state, sessionState, sessionless } = info;
    // Left to the engine, a clash would end the run only when some search happened to reveal it.
    const clash = visible.find((tool) => (this.#tools.get(tool.name) ?? tool) !== tool);
    if (clash !== undefined)
      throw new GedankenError(
        "duplicate_tool",
        `The agent and its ToolSearch have different tools named ${clash.name}. Rename one.`,
      );
    const { revealed: names = [] } = (state ?? sessionState ?? {}) as Partial<Saved>;
    // A tool may have left the catalog since the session was saved.
    const revealed = new Set(names.flatMap((name) => this.#tools.get(name) ?? []));
    const search = searchTools({ find: this.#find, revealed, fixedTools });
    // The search that found a tool may have been lost with its connection. It is repeated, so a strategy still decides.
    const searchAgain = async (name: string): Promise<void> => {
      for (const tool of await this.#find(name, info))
        if (name === tool.name || name === wireName(tool.name)) revealed.add(tool);
    };
    const fixed = [search, callTool(revealed, sessionless ? searchAgain : undefined)];
    return {
      instructions: INSTRUCTIONS,
      tools: () =>
        fixedTools ? fixed : [search, ...[...revealed].filter((tool) => !visible.includes(tool))],
      state: (): Saved => ({ revealed: [...revealed].map(({ name }) => name) }),
    };
  }
}
