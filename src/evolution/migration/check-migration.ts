import {
  type DataPath,
  EVERY_ITEM,
  isList,
  type Issue,
  parsePointer,
  showValue,
  startsWith,
  toPointer,
  type Verdict,
} from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { Rules } from "../compatibility/rules/rules.js";
import { SchemaRules } from "../compatibility/rules/schema-rules.js";
import { StepBudget } from "../compatibility/rules/step-budget.js";
import { RuleJudge } from "../compatibility/solver/rule-judge.js";
import {
  pieceFields,
  type Migration,
  type MigrationStep,
  pathAfter,
  pathBefore,
  pathsBefore,
} from "./migration.js";
import { Outline } from "./outline.js";
import { NO_FUNCTIONS, parseStep, stepIssues } from "./parse-step.js";

const MAX_STEPS = 200;
const MAX_FIELDS_LISTED = 20;

interface StepContext {
  readonly older: Outline;
  readonly newer: Outline;
  readonly newSchema: SchemaObject;
  readonly earlier: Migration;
  readonly later: Migration;
}

/** Checks steps against the two 2020-12 schemas that they lead between. An issue's path points into the steps. */
export function checkMigration(
  steps: unknown,
  schemas: { older: SchemaObject; newer: SchemaObject },
): Verdict<Migration> {
  if ([steps].flat().some((step) => typeof step === "function"))
    return { ok: false, issues: [{ code: "invalid_step", path: "", message: NO_FUNCTIONS }] };
  if (!isList(steps) || steps.length > MAX_STEPS) {
    const message = `A migration is a list of at most ${MAX_STEPS} steps, such as [{"op":"move","from":"/name","to":"/full_name"}].`;
    return { ok: false, issues: [{ code: "invalid_step", path: "", message }] };
  }
  const malformed = steps.flatMap((step, index) => stepIssues(step, `/${index}`));
  if (malformed.length > 0) return { ok: false, issues: malformed };

  const migration = steps.map(parseStep);
  const [older, newer] = [new Outline(schemas.older), new Outline(schemas.newer)];
  const issues = migration.flatMap((step, index) => {
    const context = {
      older,
      newer,
      newSchema: schemas.newer,
      earlier: migration.slice(0, index),
      later: migration.slice(index + 1),
    };
    const { sources, targets } = endsOf(step);
    const issue = [
      ...sources.map((end) => sourceIssue(step, end, context)),
      ...targets.map((end) => targetIssue(step, end, context)),
    ].find(Boolean);
    return issue ? [{ ...issue, path: `/${index}${issue.path}` }] : [];
  });
  return issues.length > 0 ? { ok: false, issues } : { ok: true, value: migration };
}

/** A pointer of a step, after the place in the step that has it. */
type StepEnd = readonly [key: string, pointer: string];

function endsOf(step: MigrationStep): { sources: StepEnd[]; targets: StepEnd[] } {
  if (step.op === "move") return { sources: [["/from", step.from]], targets: [["/to", step.to]] };
  const whole: StepEnd[] = [["/path", step.path]];
  const pieces = pieceFields(step)?.map((field, index): StepEnd => [`/fields/${index}`, field]) ?? whole;
  if (step.op === "join") return { sources: pieces, targets: whole };
  return { sources: whole, targets: step.op === "remove" ? [] : pieces };
}

/** A step that reads a path which no record has would do nothing, and hide a typo. */
function sourceIssue(step: MigrationStep, [key, pointer]: StepEnd, context: StepContext): Issue | undefined {
  const { older, earlier } = context;
  const path = step.op === "default" ? parsePointer(pointer).slice(0, -1) : parsePointer(pointer);
  const origins = pathsBefore(path, earlier);
  const [origin] = origins;
  if (
    origins.some((one) => older.at(one)) ||
    isMadeBy(earlier, path) ||
    tidiesUndeclared(step, path, context)
  )
    return undefined;
  if (origin === undefined)
    return {
      code: "unknown_path",
      path: key,
      message: `An earlier step leaves nothing at ${toPointer(path)}. Steps run in order.`,
    };
  const advice = step.op === "default" ? " Give the object around the field a default first." : "";
  return {
    code: "unknown_path",
    path: key,
    message: `The old schema has no ${describeMissing(older, origin)}${advice}`,
  };
}

function targetIssue(step: MigrationStep, [key, pointer]: StepEnd, context: StepContext): Issue | undefined {
  const { newer, later } = context;
  const path = pathAfter(parsePointer(pointer), later);
  if (path === undefined) return undefined;
  const target = newer.at(path);
  if (isTouchedBy(later, parsePointer(pointer))) return undefined;
  if (target === undefined)
    return {
      code: "unknown_path",
      path: key,
      message: `The new schema has no ${describeMissing(newer, path)}`,
    };
  return resultIssue(step, target, { at: toPointer(path) || "the root", schema: context.newSchema });
}

/** What a step makes must be something that the new schema can take. */
function resultIssue(
  step: MigrationStep,
  { types, schemas }: Outline,
  { at, schema }: { at: string; schema: SchemaObject },
): Issue | undefined {
  const made = typeMadeBy(step);
  const asNumber = (type: string) => (type === "integer" ? "number" : type);
  if (made !== undefined && types.length > 0 && !types.map(asNumber).includes(asNumber(made)))
    return {
      code: "wrong_type",
      path: "",
      message: `This makes ${at} of type ${made}, but the new schema wants ${types.join(" or ")}.`,
    };

  const values = step.op === "default" ? [step.value] : step.op === "map" ? Object.values(step.values) : [];
  if (values.length === 0 || schemas.length === 0) return undefined;
  const judge = new RuleJudge(new Rules(new StepBudget(Infinity)));
  const rule = judge.rules.or(schemas.map(new SchemaRules(judge.rules, schema, "newer").ruleFor));
  const misfit = values.find((value) => judge.accepts(rule.not, value));
  if (misfit === undefined) return undefined;
  return {
    code: "wrong_value",
    path: step.op === "map" ? "/values" : "/value",
    message: `The new schema does not accept ${showValue(misfit)} at ${at}.`,
  };
}

function typeMadeBy(step: MigrationStep): string | undefined {
  if (step.op === "convert") return step.to;
  if (step.op === "wrap" || (step.op === "split" && !step.fields)) return "array";
  return step.op === "split" || step.op === "join" ? "string" : undefined;
}

/** Where a later step works on the same value, an earlier one leaves it only half done, and cannot be judged. */
function isTouchedBy(steps: Migration, path: DataPath): boolean {
  let at = path;
  for (const step of steps) {
    for (const read of endsOf(step).sources.map(([, pointer]) => parsePointer(pointer)))
      if (startsWith(read, at) && (step.op !== "move" || read.length > at.length)) return true;
    at = pathAfter(at, [step]) ?? at;
  }
  return false;
}

function isMadeBy(steps: Migration, path: DataPath): boolean {
  return steps.some((step, index) => {
    const at = pathBefore(path, steps.slice(index + 1));
    if (at === undefined) return false;
    if (step.op === "move") return startsWith(parsePointer(step.to), at);
    if (step.op === "split" && step.fields)
      return step.fields.some((field) => startsWith(parsePointer(field), at));
    return ["default", "map", "split"].includes(step.op) && startsWith(at, parsePointer(step.path));
  });
}

/** An open object's records can hold fields that it never declared, which the new schema may declare or forbid. */
function tidiesUndeclared(
  step: MigrationStep,
  path: DataPath,
  { older, newer, earlier, later }: StepContext,
): boolean {
  const parent = path.slice(0, -1);
  const [before, after] = [pathBefore(parent, earlier), pathAfter(parent, later)];
  if (
    step.op === "move" ||
    step.op === "default" ||
    !before ||
    !after ||
    older.at(before)?.isClosed !== false
  )
    return false;
  const home = newer.at(after);
  return (
    home !== undefined && (home.fields.includes(path.at(-1) ?? "") || (step.op === "remove" && home.isClosed))
  );
}

/** Names the first key of a path that a schema lacks, at `depth`, and what the schema has there instead. */
export function describeMissing(
  outline: Outline,
  path: DataPath,
  depth = path.findIndex((_, index) => outline.at(path.slice(0, index + 1)) === undefined),
): string {
  const parent = path.slice(0, depth);
  const { fields = [], types = [] } = outline.at(parent) ?? {};
  const place = toPointer(parent) || "The root";
  const names = fields.slice(0, MAX_FIELDS_LISTED).map((name) => showValue(name));
  const hint = types.includes("array")
    ? `is a list, whose items are ${toPointer([...parent, EVERY_ITEM])}`
    : fields.length > 0
      ? `has the fields ${names.join(", ")}${fields.length > names.length ? " and more" : ""}`
      : `is of type ${types.join(" or ")}`;
  return `${toPointer(path.slice(0, depth + 1))}. ${place} ${hint}.`;
}
