// The only file that reads `_zod`, which Zod offers to library authors and may change between minor versions.
import { z } from "zod";
import { GedankenError, isList, isObject } from "../../base/index.js";

export type ZodNode = z.core.$ZodType;
export type ZodCheck = z.core.$ZodCheck;
type NodeDefinition = z.core.$ZodTypes["_zod"]["def"] | z.core.$ZodDiscriminatedUnionDef;
type CheckDefinition =
  | z.core.$ZodChecks["_zod"]["def"]
  | z.core.$ZodCustomDef
  | z.core.$ZodCustomStringFormatDef;

/** The start of the peer range in package.json. */
const OLDEST_ZOD = "4.6.7";

// On import, because under an older Zod the first symptom would be that a sound module is called broken.
refuseOldZod((z as Partial<typeof z>).core?.version);

function refuseOldZod(version: { major: number; minor: number; patch: number } | undefined): void {
  const parts = version ? [version.major, version.minor, version.patch] : [3];
  // A numeric `localeCompare` would load collation data, which slows every start.
  const lead = OLDEST_ZOD.split(".").reduce(
    (lead, oldest, index) => lead || parts[index]! - Number(oldest),
    0,
  );
  if (lead >= 0) return;
  const remedy = version ? "" : '\nCode that was written for Zod 3 can then import "zod/v3".';
  throw new GedankenError(
    "unsupported_zod",
    `gedanken needs Zod ${OLDEST_ZOD} or later, and this project has Zod ${parts.join(".")}. Run: npm install zod@^${OLDEST_ZOD}${remedy}`,
  );
}

export function isZodNode(value: unknown): value is ZodNode {
  return isObject(value) && isObject(value._zod) && typeof value._zod.run === "function";
}

export function definitionOf(node: ZodNode): NodeDefinition {
  return node._zod.def as NodeDefinition;
}

export function checkDefinition(check: ZodCheck): CheckDefinition {
  return check._zod.def as CheckDefinition;
}

/** `.describe()` and every added check make a copy of a schema. This gives the schema that was copied. */
export function copiedFrom(node: ZodNode): ZodNode | undefined {
  return node._zod.parent;
}

/** A format such as `z.email()` is its own first check. */
export function checksOf(node: ZodNode): readonly ZodCheck[] {
  const added = (node._zod.def.checks ?? []) as ZodCheck[];
  return node._zod.traits.has("$ZodCheck") ? [node as unknown as ZodCheck, ...added] : added;
}

/** Runs one check alone. */
export function passesCheck(check: ZodCheck, value: unknown): boolean {
  const payload = { value: value as never, issues: [] };
  if (check._zod.def.when?.(payload) === false) return true;
  return !(check._zod.check(payload) instanceof Promise) && payload.issues.length === 0;
}

/** The keywords with which a module's `rule()` helper states a check. Their subschemas are Zod schemas. */
export function statedKeywords(check: ZodCheck): Record<string, unknown> | undefined {
  return "jsonSchema" in check && isObject(check.jsonSchema) ? check.jsonSchema : undefined;
}

export function nodesIn(value: unknown): ZodNode[] {
  if (isZodNode(value)) return [value];
  return isList(value) || isObject(value) ? Object.values(value).flatMap(nodesIn) : [];
}

/** Every value of an enum or a literal. Empty for a schema that lists none. */
export function literalsOf(node: ZodNode): unknown[] {
  return [...(node._zod.values ?? [])];
}

/** The values of the field `tag` that select this option of a discriminated union. */
export function tagValues(option: ZodNode, tag: string): unknown[] {
  return [...(option._zod.propValues?.[tag] ?? [])];
}

/** Whether a field or a tuple's slot of this schema may be left out. */
export function isOptionalNode(node: ZodNode): boolean {
  return node._zod.optin !== undefined;
}

/** `.exactOptional()`, which unlike `.optional()` rejects a key whose value is `undefined`. */
export function isExactOptional(node: ZodNode): boolean {
  return node._zod.traits.has("$ZodExactOptional");
}

export function templatePattern(node: ZodNode): RegExp | undefined {
  return node._zod.pattern;
}

/** `z.instanceof()`, whose definition reads as any other `z.custom()`. */
export function isInstanceCheck(node: ZodNode): boolean {
  return Boolean(node._zod.bag.Class);
}

export function lazyTarget(node: ZodNode): ZodNode {
  return (node as z.core.$ZodLazy)._zod.innerType;
}

/** The schema whose input a pipe takes. `z.preprocess` puts its function first. */
export function pipeInput(definition: z.core.$ZodPipeDef): ZodNode {
  return definition.in._zod.def.type === "transform" ? definition.out : definition.in;
}

/** How JSON writes a date or a bigint, for code that converts it. Undefined for a schema of any other type. */
export function textFormOf(node: ZodNode): z.core.JSONSchema.BaseSchema | undefined {
  const { type } = node._zod.def;
  if (type === "date") return { anyOf: ["date", "date-time"].map((format) => ({ type: "string", format })) };
  return type === "bigint" ? { type: "string", pattern: "^-?[0-9]+$" } : undefined;
}

/** Zod's own test of what `z.record()` takes. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return z.core.util.isPlainObject(value);
}

/**
 * The JSON Schema of what a user's Zod schema takes in; undefined for anything else. Through Standard Schema, Zod Mini
 * gives none, and Zod none for some types that JSON can satisfy.
 */
export function zodInputSchema(schema: unknown): unknown {
  if (!(schema instanceof z.core.$ZodType)) return undefined;
  return z.toJSONSchema(schema, {
    io: "input",
    unrepresentable({ zodSchema }) {
      const { def } = zodSchema._zod;
      const form = "coerce" in def && def.coerce ? textFormOf(zodSchema) : undefined;
      return form ?? (def.type === "custom" || def.type === "undefined" ? "any" : "throw");
    },
  });
}
