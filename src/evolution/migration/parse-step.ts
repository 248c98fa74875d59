import {
  childPointer,
  EVERY_ITEM,
  getField,
  isList,
  isObject,
  type Issue,
  parsePointer,
  showValue,
  startsWith,
} from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { type MigrationStep, pieceFields, SCALAR_TYPES } from "./migration.js";

const EXAMPLES: Readonly<Record<string, MigrationStep>> = {
  move: { op: "move", from: "/name", to: "/full_name" },
  remove: { op: "remove", path: "/fax" },
  default: { op: "default", path: "/currency", value: "EUR" },
  wrap: { op: "wrap", path: "/email" },
  unwrap: { op: "unwrap", path: "/emails" },
  map: { op: "map", path: "/status", values: { done: "closed" } },
  convert: { op: "convert", path: "/total", to: "number" },
  scale: { op: "scale", path: "/total", by: 0.01 },
  split: { op: "split", path: "/tags", separator: ", " },
  join: { op: "join", path: "/tags", separator: ", " },
};
const OPTIONAL_KEYS: Readonly<Record<string, readonly string[]>> = {
  scale: ["per"],
  split: ["fields"],
  join: ["fields"],
};
export const NO_FUNCTIONS =
  "A migration cannot hold a function: it is stored as JSON, and other processes run it whenever they read a record. " +
  `Write it as a list of steps (${Object.keys(EXAMPLES).join(", ")}), such as [${JSON.stringify(EXAMPLES.scale)}].`;
const POINTER = /^(?:\/(?:[^~/]|~[01])*)*$/;

/** A migration as a model is shown it. It is flat, since some providers refuse unions; `checkMigration` is the judge. */
export const MIGRATION_SCHEMA = {
  type: "array",
  description:
    "Steps, in order, that turn a stored record of the active version into one of the new schema. Leave it out if old " +
    "records already fit. Paths are JSON Pointers into a record, with * for every item of a list: /lines/*/price.",
  items: {
    type: "object",
    properties: {
      op: {
        type: "string",
        enum: Object.keys(EXAMPLES),
        description:
          "move {from, to} renames or nests a field, or unites it with an equal one. remove {path} drops one. default {path, value} fills one that is absent. " +
          "wrap {path} turns x into [x], and unwrap {path} turns [x] into x. map {path, values} replaces listed values. " +
          "convert {path, to} changes a value's type. scale {path, by} multiplies a number. " +
          "split {path, separator} cuts text into a list, or into fields; join is its reverse.",
      },
      path: { type: "string", description: "For every op but move." },
      from: { type: "string", description: "For move: the old path." },
      to: {
        type: "string",
        description: "For move: the new path. For convert: string, number, integer or boolean.",
      },
      value: { description: "For default: any JSON value." },
      values: { type: "object", description: 'For map: old value to new value, such as {"done": "closed"}.' },
      by: { type: "number" },
      separator: { type: "string" },
      fields: {
        type: "array",
        items: { type: "string" },
        description: "For split and join: the pieces' paths.",
      },
    },
    required: ["op"],
    additionalProperties: false,
  },
} as const satisfies SchemaObject;

/** What is wrong with a step on its own, with no look at a schema. `at` is its place in the migration. */
export function stepIssues(step: unknown, at: string): Issue[] {
  const malformed = keyIssues(step, { at, examples: EXAMPLES, optional: OPTIONAL_KEYS });
  if (malformed.length > 0 || !isObject(step)) return malformed;
  const faults = valueFaults(step);
  return (faults.length > 0 ? faults : pathFaults(parseStep(step))).map(([key, message]) =>
    invalidStep(at, key, message),
  );
}

/** Checks that a step is an object with a known `op`, and with the keys that the example of that op has. */
export function keyIssues(
  step: unknown,
  {
    at,
    examples,
    optional = {},
  }: {
    at: string;
    examples: Readonly<Record<string, { readonly op: string }>>;
    optional?: typeof OPTIONAL_KEYS;
  },
): Issue[] {
  if (!isObject(step))
    return [
      {
        code: "invalid_step",
        path: at,
        message: `A step is an object, such as ${showValue(Object.values(examples)[0])}.`,
      },
    ];
  const example = typeof step.op === "string" ? getField(examples, step.op) : undefined;
  if (example === undefined)
    return [
      invalidStep(at, "op", `op is one of ${Object.keys(examples).join(", ")}, not ${showValue(step.op)}.`),
    ];
  const keys = Object.keys(example);
  const allowed = [...keys, ...(optional[example.op] ?? [])];
  const usage = usageOf(example);
  return [
    ...keys
      .filter((key) => step[key] === undefined)
      .map((key) => invalidStep(at, key, `${key} is missing. ${usage}`)),
    ...Object.keys(step)
      // Some models fill every field of a flat schema, with null for those that they do not mean.
      .filter((key) => !allowed.includes(key) && step[key] !== undefined && step[key] !== null)
      .map((key) => invalidStep(at, key, `${showValue(key)} does not belong here. ${usage}`)),
  ];
}

export function isPointer(value: unknown): value is string {
  return typeof value === "string" && POINTER.test(value);
}

/** A copy of a well-formed step, with only the keys of its op. */
export function parseStep(step: unknown): MigrationStep {
  const copy = JSON.parse(JSON.stringify(step)) as Record<string, unknown> & { op: string };
  const given = (OPTIONAL_KEYS[copy.op] ?? []).filter((key) => copy[key] !== undefined && copy[key] !== null);
  const keys = [...Object.keys(EXAMPLES[copy.op] ?? {}), ...given];
  return Object.fromEntries(keys.map((key) => [key, copy[key]])) as MigrationStep;
}

type StepFault = readonly [key: string, message: string];

function valueFaults(step: Record<string, unknown>): StepFault[] {
  const { op, values, to, separator, fields } = step;
  const faults: StepFault[] = [];
  for (const key of op === "move" ? ["from", "to"] : ["path"]) {
    if (!isPointer(step[key]))
      faults.push([
        key,
        `${showValue(step[key])} is not a JSON Pointer. Put a slash before each key, as in "/lines/*/price".`,
      ]);
  }
  if (
    typeof step.value === "function" ||
    (isObject(values) && Object.values(values).some((one) => typeof one === "function"))
  )
    faults.push([op === "map" ? "values" : "value", NO_FUNCTIONS]);
  if (op === "map" && (!isObject(values) || Object.keys(values).length === 0))
    faults.push(["values", `values is an object from old values to new ones. ${usageOf(EXAMPLES.map)}`]);
  if (op === "convert" && !SCALAR_TYPES.some((type) => type === to))
    faults.push(["to", `to is one of ${SCALAR_TYPES.join(", ")}, not ${showValue(to)}.`]);
  for (const [key, factor] of op === "scale" ? Object.entries({ by: step.by, per: step.per ?? 1 }) : []) {
    if (!Number.isFinite(factor) || factor === 0)
      faults.push([key, `${key} is a number other than 0, such as 0.01 to turn cents into euros.`]);
  }
  if (op !== "split" && op !== "join") return faults;
  if (typeof separator !== "string" || separator === "")
    faults.push(["separator", 'separator is the text between the pieces, such as ", ".']);
  const pieces = fields ?? ["/a", "/b"];
  if (!isList(pieces) || pieces.length < 2 || !pieces.every(isPointer))
    faults.push(["fields", 'fields lists two or more JSON Pointers, such as ["/first_name", "/last_name"].']);
  return faults;
}

function pathFaults(step: MigrationStep): StepFault[] {
  const inOneItem = (key: string, a: string, b: string, advice = ""): StepFault[] =>
    listsOf(a) === listsOf(b)
      ? []
      : [
          [
            key,
            `A value stays in its own item, so ${a} and ${b} must be the same up to their last *.${advice}`,
          ],
        ];
  if (step.op === "move") {
    if (step.from === step.to) return [["to", "from and to are the same. Leave the step out."]];
    return inOneItem(
      "to",
      step.from,
      step.to,
      " To rename a list, move the list itself in a step of its own.",
    );
  }
  const endsInField = (pointer: string) => (parsePointer(pointer).at(-1) ?? EVERY_ITEM) !== EVERY_ITEM;
  if ((step.op === "remove" || step.op === "default") && !endsInField(step.path))
    return [["path", `The path of ${step.op} must end in a field's name.`]];
  const fields = pieceFields(step) ?? [];
  const paths = fields.map(parsePointer);
  if (
    !fields.every(endsInField) ||
    paths.some((path, index) => paths.some((other, at) => at !== index && startsWith(path, other)))
  )
    return [
      ["fields", "Each of the fields ends in a field's name, and none is the same as another, or inside it."],
    ];
  return fields.flatMap((field) => inOneItem("fields", step.path, field)).slice(0, 1);
}

function listsOf(pointer: string): string {
  const keys = parsePointer(pointer);
  return JSON.stringify(keys.slice(0, keys.lastIndexOf(EVERY_ITEM) + 1));
}

function usageOf(example: { readonly op: string } | undefined): string {
  return `A ${example?.op} step looks like ${showValue(example)}.`;
}

function invalidStep(at: string, key: string, message: string): Issue {
  return { code: "invalid_step", path: childPointer(at, key), message };
}
