import { destinationOf, isSamePath, type Issue, type Move, toPointer } from "../../base/index.js";
import { generateModule } from "../generate/generate-module.js";
import { importedFiles, loadModule } from "../load/load-module.js";
import type { LoadedModule } from "../load/output-type.js";
import { normalizeSource, type SchemaObject } from "../model/index.js";
import { inlineImport } from "./copy-export.js";
import { type HandRule, RuleFinder } from "./find-rules.js";
import type { DroppedRule } from "./merging.js";
import { ModuleMerge } from "./module-merge.js";
import { type ParsedModule, parseModule, sourceOfNode } from "./parse-module.js";
import { fingerprint, referencesIn } from "./syntax.js";
import { tidyModule } from "./tidy-module.js";
import { meansTheSame, normalForm, statedEdits } from "./undone-edits.js";
import { composedObjects, writeOutObjects } from "./write-out-objects.js";

interface Succession {
  readonly name: string;
  /** The schema that the edited module was generated from. */
  readonly authored: SchemaObject;
  /** The module's source, as a person has edited it. */
  readonly edited: string;
  readonly next: SchemaObject;
  /** The fields that the next version's migration moves. */
  readonly moves: readonly Move[];
  /** The absolute path of the edited module, from which its imports start. */
  readonly file?: string;
}

interface CarriedEdits {
  /** The module for `next`. */
  readonly source: string;
  /** The hand-written rules that have no place in it. */
  readonly lost: Issue[];
  /** The edits that JSON Schema can state, and that `next` does not keep. */
  readonly undone: Issue[];
}

interface MergeAttempt {
  /** Undefined if the merge failed. */
  readonly result?: ParsedModule;
  readonly lost: readonly DroppedRule[];
}

/** Finding out that an object can stay as it was put together takes a merge for each. */
const MAX_KEPT_OBJECTS = 30;
const UNMERGEABLE = "the module is written in a way that this change cannot be merged into";

/** Makes the next version's module out of one that a person has edited. Every comment and every rule is kept, or named. */
export function carryEdits({ name, authored, edited: saved, next, moves, file }: Succession): CarriedEdits {
  const load = ({ source }: ParsedModule) => loadModule(source, { file });
  const generate = (schema: SchemaObject): ParsedModule => parseModule(generateModule(schema, { name }));
  const edited = parseModule(normalizeSource(saved));
  const loaded = load(edited);
  const [original, before, after] = [generate(authored), generate(loaded.jsonSchema), generate(next)];
  const known = {
    generated: [original, before, after],
    importedCode: [...importedFiles(loaded).values()].join("\n"),
  };
  const goal = normalForm(next);

  const mergeInto = (written: ParsedModule, own: ParsedModule): MergeAttempt => {
    const finder = new RuleFinder(own, known);
    const rules = finder.rulesIn(own.root, []);
    const merge = new ModuleMerge({ edited: own, before, after }, { finder, moves });
    const disposable = new Set([
      ...disposableNames(written, { original, after, edited }),
      ...copiedNames(written, own),
    ]);
    try {
      const result = parseModule(tidyModule(merge.run(), disposable));
      const kept = new RuleFinder(result, known).rulesIn(result.root, []);
      if (meansTheSame(normalForm(load(result).jsonSchema), goal))
        return { result, lost: [...merge.dropped, ...missingRules(rules, kept, moves)] };
    } catch {
      // A module can hold any code, and merging into it may give code that does not load. Its rules are reported as lost.
    }
    return { lost: rules.map((rule) => ({ ...rule, cause: UNMERGEABLE })) };
  };

  const writeOutFewest = (written: ParsedModule, all: MergeAttempt): MergeAttempt => {
    let [best, kept] = [all, new Set<string>()];
    for (const object of composedObjects(written).slice(0, MAX_KEPT_OBJECTS)) {
      const more = new Set([...kept, object]);
      const attempt = mergeInto(written, writeOutObjects(written, more));
      if (attempt.result && attempt.lost.length <= best.lost.length) [best, kept] = [attempt, more];
    }
    return best;
  };

  // An object keeps the pieces and imports that a person made it of, unless the change falls inside one of them.
  const mergeLeastInvasively = (written: ParsedModule): MergeAttempt => {
    const asWritten = mergeInto(written, written);
    const plain = asWritten.result && asWritten.lost.length === 0 ? written : writeOutObjects(written);
    const writtenOut = plain === written ? asWritten : mergeInto(written, plain);
    const best = writtenOut.result && plain !== written ? writeOutFewest(written, writtenOut) : asWritten;
    const withCopies = best.lost
      .filter(({ call }) => call === "import")
      .reduce((module, { text }) => (file && inlineImport(module, text, file)) || module, written);
    return withCopies === written ? best : mergeLeastInvasively(withCopies);
  };

  const { result, lost } = mergeLeastInvasively(edited);
  const source = withAllComments(result ?? after, edited, original);
  return {
    source: saved.includes("\r\n") ? source.replaceAll("\n", "\r\n") : source,
    lost: result || lost.length > 0 ? toIssues(lost) : lostCode(edited, known.generated),
    undone: statedEdits({ authored, edited: loaded.jsonSchema })(next, moves).map(({ issue }) => issue),
  };
}

/** The rules of one module that another, written in its place, does not have. */
export function rulesLeftOut(earlier: LoadedModule, later: string): Issue[] {
  const known = { generated: [parseModule(generateModule(earlier.jsonSchema, { name: "value" }))] };
  const [rules = [], kept = []] = [earlier.source, later].map((source) => {
    const module = parseModule(normalizeSource(source));
    return new RuleFinder(module, known).rulesIn(module.root, []);
  });
  return toIssues(
    missingRules(rules, kept, []).map((rule) => ({ ...rule, cause: "the new module does not have it" })),
  );
}

/** What the generator declared, or what was copied from an import, may go when it is no longer used. A person's own stays. */
function disposableNames(
  written: ParsedModule,
  { original, after, edited }: Record<"original" | "after" | "edited", ParsedModule>,
): string[] {
  const added = [...after.declarations.keys(), ...written.declarations.keys()].filter(
    (name) => !edited.declarations.has(name),
  );
  return [...original.declarations.keys()]
    .filter((name) => edited.declarations.get(name)?.value)
    .concat(added);
}

/** The constants that only served objects which are now written out. Other files may still use an exported one. */
function copiedNames(edited: ParsedModule, writtenOut: ParsedModule): string[] {
  if (writtenOut === edited) return [];
  const uses = ({ statements }: ParsedModule, name: string): number =>
    statements.flatMap((statement) => referencesIn(statement)).filter((id) => id.name === name).length;
  return [...edited.declarations]
    .filter(([, { statements }]) => statements.every(({ type }) => type === "VariableDeclaration"))
    .map(([name]) => name)
    .filter((name) => uses(writtenOut, name) < uses(edited, name));
}

/** The rules of which the result has fewer than the edited module had. */
function missingRules(
  rules: readonly HandRule[],
  kept: readonly HandRule[],
  moves: readonly Move[],
): DroppedRule[] {
  const spare = [...kept];
  const take = (matches: (other: HandRule) => boolean): boolean => {
    const index = spare.findIndex(matches);
    return index !== -1 && spare.splice(index, 1).length > 0;
  };
  return rules
    .filter(
      ({ print, path }) =>
        !take((other) => other.print === print && isSamePath(other.path, destinationOf(path, moves))),
    )
    .filter(({ print }) => !take((other) => other.print === print))
    .map((rule) => ({ ...rule, cause: "its field is gone or has changed" }));
}

function toIssues(lost: readonly DroppedRule[]): Issue[] {
  return lost
    .filter(
      (rule, index) =>
        index === lost.findIndex(({ print, path }) => print === rule.print && isSamePath(path, rule.path)),
    )
    .map(({ path, call, text, cause }) => ({
      code: "rule_lost",
      path: toPointer(path),
      message: `The ${call === "import" ? "import" : "rule"} ${text} cannot be kept: ${cause}.`,
    }));
}

/** Code that holds no rule may still hold a person's constants and messages. */
function lostCode(edited: ParsedModule, generated: readonly ParsedModule[]): Issue[] {
  const print = fingerprint(edited.statements);
  if (generated.some(({ statements }) => fingerprint(statements) === print)) return [];
  return [{ code: "rule_lost", path: "", message: `The hand-written code cannot be kept: ${UNMERGEABLE}.` }];
}

/** A comment may outlive its field, and then goes to the end of the module. */
function withAllComments(result: ParsedModule, edited: ParsedModule, original: ParsedModule): string {
  const words = ({ value }: { value: string }): string => value.replaceAll(/[\s*]+/g, " ").trim();
  const kept = new Set([...result.comments, ...original.comments].map(words));
  const orphans = edited.comments
    .filter((comment) => !kept.has(words(comment)))
    .map((comment) => sourceOfNode(edited, comment));
  if (orphans.length === 0) return result.source;
  return `${result.source}\n// These comments were on code that is gone:\n${orphans.join("\n")}\n`;
}
