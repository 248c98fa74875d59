import { referenced } from "../definitions.js";
import { full, type FullSchema } from "../full-schema.js";
import type { JsonSchema, SchemaObject } from "../json-schema.js";
import { acceptsAll } from "../keywords.js";

type Keyword = "unevaluatedProperties" | "unevaluatedItems";

/** The subschemas that judge the same value as one schema, and whose evaluated keys and items count for it. */
interface Evaluators {
  readonly always: Set<FullSchema>;
  readonly sometimes: Set<FullSchema>;
}

/** The `unevaluated` keywords of a schema whose reach depends on the value, which a module cannot state. */
export function unknownReach(schema: FullSchema, root: SchemaObject): Keyword[] {
  return (["unevaluatedProperties", "unevaluatedItems"] as const).filter(
    (keyword) => schema[keyword] !== undefined && lower(schema, keyword, root) === undefined,
  );
}

/** The same schema, with `additionalProperties` and `items` in place of the `unevaluated` keywords. */
export function lowerUnevaluated(schema: FullSchema, root: SchemaObject): FullSchema {
  if (schema.unevaluatedProperties === undefined && schema.unevaluatedItems === undefined) return schema;
  const { unevaluatedProperties: _properties, unevaluatedItems: _items, ...rest } = schema;
  return {
    ...rest,
    ...lower(schema, "unevaluatedProperties", root),
    ...lower(schema, "unevaluatedItems", root),
  };
}

function lower(schema: FullSchema, keyword: Keyword, root: SchemaObject): FullSchema | undefined {
  const rule = schema[keyword] ?? true;
  if (acceptsAll(rule)) return {};
  const evaluators = { always: new Set<FullSchema>(), sometimes: new Set<FullSchema>() };
  collect(schema, evaluators.always, evaluators, root);
  const rest = keyword === "unevaluatedItems" ? "items" : "additionalProperties";
  const evaluatesAll = (other: FullSchema): boolean =>
    other[rest] !== undefined || (other !== schema && other[keyword] !== undefined);
  if ([...evaluators.always].some(evaluatesAll)) return {};
  if ([...evaluators.sometimes].some(evaluatesAll)) return undefined;
  return keyword === "unevaluatedItems"
    ? lowerItems(schema, rule, evaluators)
    : lowerProperties(schema, rule, evaluators);
}

function lowerProperties(
  schema: FullSchema,
  rule: JsonSchema,
  { always, sometimes }: Evaluators,
): FullSchema | undefined {
  const lowered: Record<string, unknown> = { additionalProperties: rule };
  for (const keyword of ["properties", "patternProperties"] as const) {
    const keysOf = (schemas: Set<FullSchema>): string[] =>
      [...schemas].flatMap((other) => Object.keys(other[keyword] ?? {}));
    const keys = new Set(keysOf(always));
    if (!keysOf(sometimes).every((key) => keys.has(key))) return undefined;
    lowered[keyword] = { ...Object.fromEntries([...keys].map((key) => [key, true])), ...schema[keyword] };
  }
  return lowered;
}

function lowerItems(
  schema: FullSchema,
  rule: JsonSchema,
  { always, sometimes }: Evaluators,
): FullSchema | undefined {
  const longest = (schemas: Set<FullSchema>): number =>
    Math.max(0, ...[...schemas].map(({ prefixItems }) => prefixItems?.length ?? 0));
  const length = longest(always);
  if (longest(sometimes) > length || [...always, ...sometimes].some(({ contains }) => contains !== undefined))
    return undefined;
  if (length === 0) return { items: rule };
  return {
    items: rule,
    prefixItems: Array.from({ length }, (_, index) => schema.prefixItems?.[index] ?? true),
  };
}

function collect(
  subschema: JsonSchema | undefined,
  into: Set<FullSchema>,
  evaluators: Evaluators,
  root: SchemaObject,
): void {
  if (typeof subschema !== "object") return;
  const schema = full(subschema);
  if (into.has(schema)) return;
  into.add(schema);
  const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
  for (const member of [$ref === undefined ? undefined : referenced(root, $ref), ...allOf])
    collect(member, into, evaluators, root);
  const conditional = schema.if === undefined ? [] : [schema.if, schema.then, schema.else];
  for (const branch of [...anyOf, ...oneOf, ...conditional, ...Object.values(dependentSchemas)])
    collect(branch, evaluators.sometimes, evaluators, root);
}
