import { type Command, Option } from "commander";
import { type LearnedRelation, relationsOf } from "../../dataset/index.js";
import type { OutputType } from "../../schema/index.js";
import {
  coreOf,
  type FieldCandidate,
  listCandidates,
  listMappings,
  takeSnapshot,
} from "../../store/index.js";
import { currentVersion, requireVersion } from "../../store/versions/index.js";
import { commandLine } from "../command-line.js";
import { jsonOption, storeOption, type StoreOptions, versionNumber } from "../options.js";
import { count, oneLine, plain, print, printJson, progress } from "../print.js";
import { withStore } from "../with-store.js";

const FORMATS = {
  zod: ({ source }) => source,
  "json-schema": ({ jsonSchema }) => JSON.stringify(jsonSchema, null, 2),
  ts: async ({ jsonSchema, name }) =>
    (await import("../plain-types/plain-types.js")).plainTypes(jsonSchema, name),
} satisfies Record<string, (outputType: OutputType) => string | Promise<string>>;

const MAX_CANDIDATES_SHOWN = 30;

export function define(command: Command): void {
  command
    .argument("<name>", "the type")
    .argument("[version]", "by default, the active one", versionNumber)
    .addOption(new Option("--format <format>", "what to print").choices(Object.keys(FORMATS)).default("zod"))
    .addOption(storeOption())
    .addOption(jsonOption())
    .action(show);
}

function show(
  name: string,
  number: number | undefined,
  options: StoreOptions & { format: keyof typeof FORMATS },
): Promise<void> {
  return withStore(options.store, async (store) => {
    const core = coreOf(store);
    const snapshot = await takeSnapshot(core);
    const { manifest } = snapshot;
    const version =
      number === undefined ? currentVersion(manifest, name) : requireVersion(manifest, name, number);
    const outputType = await store.outputType(name, version.version);
    const text = await FORMATS[options.format](outputType);
    const candidates = number === undefined ? await listCandidates(core, name) : [];
    const relations = number === undefined ? await relationsOf(core, name) : [];
    const { mappings: all, broken } = await listMappings(snapshot);
    for (const { reason } of broken) progress(plain(reason));
    const mappings = all.flatMap(({ file, state, mapping, version: target }) =>
      target?.name === name && (number ?? target.version) === target.version
        ? { file, state, ...mapping, type: name, version: target.version }
        : [],
    );
    if (!options.json) {
      print(process.stdout.isTTY ? plain(text) : text);
      const lines = [
        ...(mappings.length > 0 ? ["Mappings from tables:"] : []),
        ...mappings.map(
          ({ file, state, version: to, columns }) =>
            `  ${file} (${state}, to v${to}): ${oneLine(columns.join(", "), 100)}`,
        ),
        ...describeRelations(relations),
        ...describeCandidates(candidates, commandLine(`add-field ${name} KEY`, options.store)),
      ];
      if (lines.length === 0) return;
      // JSON has no comments, and the output must stay a schema.
      return options.format === "json-schema"
        ? progress(lines.join("\n"))
        : print(lines.map((line) => `// ${line}`).join("\n"));
    }
    printJson({
      ...version,
      jsonSchema: outputType.jsonSchema,
      source: options.format === "ts" ? text : outputType.source,
      ...(mappings.length > 0 && { mappings }),
      ...(candidates.length > 0 && { candidates }),
      ...(relations.length > 0 && { relations }),
    });
  });
}

function describeRelations(relations: readonly LearnedRelation[]): string[] {
  const lines = relations.map(
    ({ formula, holds, breaks }) => `  ${oneLine(formula)}  (${holds} of ${holds + breaks})`,
  );
  return lines.length === 0
    ? []
    : ["What nearly always holds in its records. One that breaks it is doubted:", ...lines];
}

function describeCandidates(candidates: readonly FieldCandidate[], command: string): string[] {
  if (candidates.length === 0) return [];
  const rest = candidates.length - MAX_CANDIDATES_SHOWN;
  return [
    `Candidates for a field, kept in extras. To add one: ${command}`,
    ...candidates
      .slice(0, MAX_CANDIDATES_SHOWN)
      .map(
        ({ key, count: documents, examples }) =>
          `  ${oneLine(key)}: ${count(documents, "document")}, such as ${oneLine(JSON.stringify(examples[0]), 60)}`,
      ),
    ...(rest > 0 ? [`  and ${rest} more, which --json lists`] : []),
  ];
}
