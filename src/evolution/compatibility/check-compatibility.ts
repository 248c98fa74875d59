import {
  formatIssue,
  GedankenError,
  type JsonValue,
  messageOf,
  showValue,
  refuseUnknownOptions,
} from "../../base/index.js";
import { toDraft2020 } from "../../schema/index.js";
import { accepts, copyValue } from "./rules/accepts.js";
import { StepBudget } from "./rules/step-budget.js";
import { declaredKeys } from "./rules/declared-keys.js";
import type { FormatReading } from "./rules/format-rule.js";
import type { Rule } from "./rules/rule.js";
import { Rules } from "./rules/rules.js";
import { SchemaRules } from "./rules/schema-rules.js";
import { Solver } from "./solver/solver.js";

/** The step budget of each direction. */
const MAX_STEPS = 5_000_000;

export type CompatibilityVerdict =
  | { readonly verdict: "compatible" }
  /** The writer's schema accepts the witness, and the reader's does not. */
  | { readonly verdict: "incompatible"; readonly witness: JsonValue }
  | { readonly verdict: "unknown"; readonly reason: string };

export interface Compatibility {
  /** Whether the newer schema accepts all that the older one does: new readers can read old data. */
  readonly backward: CompatibilityVerdict;
  /** Whether the older schema accepts all that the newer one does: old readers can read new data. */
  readonly forward: CompatibilityVerdict;
}

export interface CompatibilityOptions {
  /** `"declared"` assumes that a writer emits only the keys that its schema declares. The default is `"all"`. */
  readonly keys?: "all" | "declared" | undefined;
}

interface WriterAndReader {
  readonly writer: SchemaRules;
  readonly reader: SchemaRules;
}

/**
 * Compares two JSON Schemas of any supported draft. "compatible" is proved, "incompatible" comes with a value that
 * shows it, and all else is "unknown", a schema that cannot be read included. Only a wrong option throws.
 */
export function checkCompatibility(
  older: unknown,
  newer: unknown,
  options: CompatibilityOptions = {},
): Compatibility {
  refuseUnknownOptions(options, ["keys"], "checkCompatibility()");
  const { keys = "all" } = options;
  if (keys !== "all" && keys !== "declared")
    throw new GedankenError("invalid_option", `keys is "all" or "declared", not ${showValue(keys)}.`);
  const rules = new Rules(new StepBudget(MAX_STEPS));
  const solver = new Solver(rules);
  const readings: [older: SchemaRules, newer: SchemaRules][] = [];
  try {
    const [before, after] = [read(rules, older, "older", "module"), read(rules, newer, "newer", "module")];
    readings.push([before, after]);
    if (before.disputedFormat ?? after.disputedFormat)
      readings.push([read(rules, older, "older", "ajv"), read(rules, newer, "newer", "ajv")]);
  } catch (error) {
    const unknown = { verdict: "unknown", reason: messageOf(error) } as const;
    return { backward: unknown, forward: unknown };
  }
  const judge = (directions: readonly WriterAndReader[]): CompatibilityVerdict => {
    try {
      return rules.budget.apart(MAX_STEPS, () => judgeDirection(solver, directions, keys));
    } catch (error) {
      return { verdict: "unknown", reason: reasonFor(error) };
    }
  };
  return {
    backward: judge(readings.map(([writer, reader]) => ({ writer, reader }))),
    forward: judge(readings.map(([reader, writer]) => ({ writer, reader }))),
  };
}

function read(rules: Rules, schema: unknown, role: string, reading: FormatReading): SchemaRules {
  try {
    const document = new SchemaRules(rules, toDraft2020(schema), role, reading);
    document.ruleFor(document.root);
    return document;
  } catch (error) {
    throw new Error(`the ${role} schema cannot be read: ${reasonFor(error)}`, { cause: error });
  }
}

/** A verdict must hold in each reading of the formats, so that it is true for every consumer. */
function judgeDirection(
  solver: Solver,
  readings: readonly WriterAndReader[],
  keys: CompatibilityOptions["keys"],
): CompatibilityVerdict {
  const search = (chosen: readonly WriterAndReader[]) =>
    findWitness(
      solver,
      chosen.flatMap(({ writer, reader }) => [writer.ruleFor(writer.root), reader.ruleFor(reader.root).not]),
      keys === "declared"
        ? [true, false].flatMap((inAnyBranch) =>
            chosen.map(({ writer }) => declaredKeys(writer, { inAnyBranch })),
          )
        : [],
    );
  const inBoth = search(readings);
  if (readings.length === 1 || inBoth.verdict !== "compatible") return inBoth;
  if (readings.every((reading) => search([reading]).verdict === "compatible")) return inBoth;
  const [format] = readings.flatMap(
    ({ writer, reader }) => reader.disputedFormat ?? writer.disputedFormat ?? [],
  );
  return {
    verdict: "unknown",
    reason: `it depends on a format that only some validators enforce, such as ${showValue(format)}`,
  };
}

/** The `further` conditions are costly and seldom matter, so each is added only when the search without it settles nothing. */
function findWitness(
  solver: Solver,
  conditions: readonly Rule[],
  further: readonly Rule[],
): CompatibilityVerdict {
  const { rules } = solver;
  const solution = solver.find(rules.and(conditions));
  if (solution.is === "none") return { verdict: "compatible" };
  if (
    solution.is === "found" &&
    [...conditions, ...further].every((rule) => accepts(rule, solution.value, rules.budget))
  )
    return { verdict: "incompatible", witness: copyValue(solution.value, rules.budget) };
  const [next, ...rest] = further;
  if (next !== undefined) return findWitness(solver, [...conditions, next], rest);
  return {
    verdict: "unknown",
    reason: solution.is === "unknown" ? solution.reason : "the value that was found did not pass validation",
  };
}

function reasonFor(error: unknown): string {
  if (error instanceof RangeError) return "the comparison goes through too many levels";
  return error instanceof GedankenError && error.issues[0] ? formatIssue(error.issues[0]) : messageOf(error);
}
