import type { ZodType } from "zod";
import { GedankenError, messageOf, type Verdict, refuseUnknownOptions } from "../../base/index.js";
import { generateModule, scriptOf } from "../generate/generate-module.js";
import type { SchemaObject } from "../model/index.js";
import { createValidator } from "./create-validator.js";
import { deriveSchema } from "./derive-schema.js";
import { evaluateModule } from "./evaluate-module.js";
import type { LoadedModule } from "./output-type.js";
import { surveyModule, UnanswerableError } from "./survey-module.js";
import { isZodNode, type ZodNode } from "./zod-internals.js";

const derivedAlone = new WeakMap<ZodNode, SchemaObject>();
const imports = new WeakMap<LoadedModule, ReadonlyMap<string, string>>();

/**
 * Evaluates a module, generated or written by hand. It is code, and runs with the rights of this process.
 * Throws `module_broken` with `file:line`. Only if `file` is an absolute path may the module import more than Zod.
 */
export function loadModule(
  source: string,
  options: { readonly file?: string | undefined } = {},
): LoadedModule {
  refuseUnknownOptions(options, ["file"], "loadModule()");
  const { file = "module.ts" } = options;
  return loadExport(source, file, rootOf);
}

/** `loadModule` for any file of schemas. `choose` picks one of those that it exports, and may throw a `GedankenError`. */
export function loadExport(
  source: string,
  file: string,
  choose: (schemas: readonly (readonly [name: string, schema: ZodNode])[]) => ZodNode,
): LoadedModule {
  try {
    const imported = new Map<string, string>();
    const exported = Object.entries(evaluateModule(source, file, imported)).filter(
      (entry): entry is [string, ZodNode] => isZodNode(entry[1]),
    );
    const root = choose(exported);
    const survey = surveyModule(root);
    const derive = (): SchemaObject => deriveSchema(root, definitionNames(exported, survey.shared));
    // Deriving can fail on a hand edit, which must show now. A fresh draft's derived schema is seldom read.
    let jsonSchema = scriptOf(source) ? undefined : derive();
    const module = {
      source,
      zod: root as ZodType,
      get jsonSchema() {
        return (jsonSchema ??= derive());
      },
      validate: createValidator(root, survey, source),
    };
    if (imported.size > 0) imports.set(module, imported);
    return module;
  } catch (error) {
    if (error instanceof GedankenError) throw error;
    const place = `${file}:${lineOf(error, source, file)}`;
    // Sucrase adds a position to its own messages, and a prefix to the module's names.
    const message = messageOf(error)
      .replace(/ \(\d+:\d+\)$/, "")
      .replace(/\b(?:_zod\d*|exports)\.(?=\w)/g, "");
    const remedy = message.endsWith(".") ? "" : ". Mend the module, or undo the edit.";
    throw new GedankenError("module_broken", `${place}: ${message}${remedy}`, { cause: error });
  }
}

/** A validator that judges as the schema's module would. Throws `invalid_schema` for what no module can honour. */
export function compileSchema(schema: unknown): (value: unknown) => Verdict<unknown> {
  return loadModule(generateModule(schema, { name: "value" })).validate;
}

/** What a Zod schema accepts, derived from it alone, so that equal schemas give equal results. None for any other value. */
export function schemaOfZod(zod: unknown): SchemaObject | undefined {
  if (!isZodNode(zod)) return undefined;
  const schema = derivedAlone.get(zod) ?? deriveSchema(zod, definitionNames([], surveyModule(zod).shared));
  derivedAlone.set(zod, schema);
  return schema;
}

/** Whether the code holds a rule, such as a `.refine()` or a pattern's flag, that its derived schema does not state. */
export function hasHandRules(module: LoadedModule): boolean {
  return surveyModule(module.zod).hasHandRules;
}

/** Whether the module does anything that one generated from its derived schema would not, such as filling a default. */
export function needsCode(module: LoadedModule): boolean {
  const survey = surveyModule(module.zod);
  return survey.hasHandRules || survey.changesValues;
}

/** The paths of the fields whose value the code replaces with a function of its own, as `.transform()` does. */
export function transformedPaths(module: LoadedModule): string[] {
  return [...surveyModule(module.zod).transformed];
}

/** The text of each of the user's files that a module imported, directly or not, by its path. */
export function importedFiles(module: LoadedModule): ReadonlyMap<string, string> {
  return imports.get(module) ?? new Map();
}

function rootOf(exported: readonly (readonly [string, ZodNode])[]): ZodNode {
  const root = exported.length === 1 ? exported[0] : exported.find(([name]) => name === "default");
  if (root === undefined)
    throw new Error(
      'The module exports no Zod schema by default. Add "export default" with the name of its schema.',
    );
  return root[1];
}

/** Exported schemas keep their names. Others that are used twice are named for the field that first holds them. */
function definitionNames(
  exported: readonly [string, ZodNode][],
  shared: ReadonlyMap<ZodNode, string>,
): Map<ZodNode, string> {
  const names = new Map(exported.filter(([name]) => name !== "default").map(([name, node]) => [node, name]));
  const taken = new Set(names.values());
  for (const [node, path] of shared) {
    if (names.has(node)) continue;
    const base = path.match(/\w+/g)?.at(-1) ?? "shared";
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base}_${count}`;
    taken.add(name);
    names.set(node, name);
  }
  return names;
}

function lineOf(error: unknown, source: string, file: string): number {
  const lines = source.trimEnd().split("\n");
  if (error instanceof UnanswerableError) {
    const [field = "", callee = ""] = error.clues;
    const start = Math.max(
      0,
      lines.findIndex((line) => line.replace(/["']/g, "").includes(`${field}:`)),
    );
    const calls = (line: string): boolean =>
      callee !== "" && line.includes(`.${callee}(`) && !line.includes(`iso.${callee}(`);
    const below = lines.findIndex((line, index) => index >= start && calls(line));
    const anywhere = lines.findIndex(calls);
    return 1 + (below !== -1 ? below : anywhere !== -1 ? anywhere : start);
  }
  const { loc, stack = "" } = Object(error) as { loc?: { line: number }; stack?: string };
  return loc?.line ?? (Number.parseInt(stack.split(`${file}:`)[1] ?? "") || lines.length);
}
