import { type Command, Option } from "commander";
import {
  GATES,
  type IndexedTool,
  type SearchCandidate,
  type SearchGate,
  type SearchSignal,
  ToolIndex,
  typeAsTool,
} from "../../search/index.js";
import { activeSchemas, coreOf, takeSnapshot } from "../../store/index.js";
import { jsonOption, positiveInteger, storeOption, type StoreOptions } from "../options.js";
import { count, oneLine, paint, print, printJson, table } from "../print.js";
import { readToolsFile } from "../tools-file.js";
import { withStore } from "../with-store.js";

interface Options extends StoreOptions {
  readonly tools?: string;
  readonly limit: number;
  readonly gate: SearchGate;
}

const REASONS: Record<SearchSignal, string> = {
  preferred: "preferred",
  named: "the query names it",
  identifier: "its name matches",
  output_field: "a field matches",
  evidence: "enough evidence",
  gate_off: "the cutoff is off",
};

export function define(command: Command): void {
  command
    .argument("<query...>", "what to look for")
    .option(
      "--tools <file>",
      "search these tools, not the store's active types: JSON, JSON Lines or an MCP tools/list result",
    )
    .option("--limit <count>", "the most hits to show", positiveInteger, 5)
    .addOption(new Option("--gate <level>", "how readily to say no").choices(GATES).default("default"))
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(search);
}

async function search(words: string[], { tools: file, store, gate, limit, json }: Options): Promise<void> {
  const catalog = file === undefined ? await readActiveTypes(store) : await readToolsFile(file);
  const result = new ToolIndex(catalog, { gate }).search(words.join(" "), { limit });
  if (json) return printJson(result);

  const { hits, candidates } = result;
  const searched = count(catalog.length, file === undefined ? "active type" : "tool");
  print(
    hits.length > 0
      ? `${count(hits.length, "hit")} in ${searched}.`
      : `No route: nothing fits in ${searched}.`,
  );
  if (candidates.length === 0) return;
  const heading = ["NAME", "SCORE", "HIT", "WHY", "MATCHED"].map((title) => paint("bold", title));
  print(`\n${table([heading, ...candidates.map(rowOf)])}`);
}

function rowOf({ name, score, signal, evidence, threshold, matchedFields }: SearchCandidate): string[] {
  const refusal =
    evidence < threshold
      ? `evidence ${evidence.toFixed(2)} of ${threshold.toFixed(2)}`
      : "too few telling words";
  const matched = Object.entries(matchedFields).map(([part, words]) => `${part}: ${words.join(", ")}`);
  return [
    oneLine(name),
    score.toFixed(2),
    signal ? paint("green", "yes") : paint("dim", "no"),
    signal ? REASONS[signal] : refusal,
    oneLine(matched.join("; ")),
  ];
}

function readActiveTypes(location: string): Promise<IndexedTool[]> {
  return withStore(location, async (store) => {
    const core = coreOf(store);
    return (await activeSchemas(core, await takeSnapshot(core))).map(typeAsTool);
  });
}
