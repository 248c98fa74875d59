import { isList, isObject } from "./json.js";
import type { SchemaObject } from "./json-schema.js";

const HOLD_ONE = new Set([
  "additionalProperties",
  "contains",
  "contentSchema",
  "else",
  "if",
  "items",
  "not",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
]);
const HOLD_A_LIST = new Set(["allOf", "anyOf", "oneOf", "prefixItems"]);
const HOLD_A_MAP = new Set(["$defs", "dependentSchemas", "patternProperties", "properties"]);

/** A copy of a 2020-12 schema with `rewrite` applied to it and to each subschema, the innermost first. */
export function rewriteSchema(
  schema: SchemaObject,
  rewrite: (schema: SchemaObject) => SchemaObject,
): SchemaObject {
  const visit = (child: unknown): unknown => (isObject(child) ? rewriteSchema(child, rewrite) : child);
  const entries = Object.entries(schema).map(([keyword, value]): [string, unknown] => {
    if (HOLD_ONE.has(keyword)) return [keyword, visit(value)];
    if (HOLD_A_LIST.has(keyword) && isList(value)) return [keyword, value.map(visit)];
    if (!HOLD_A_MAP.has(keyword) || !isObject(value)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([key, child]) => [key, visit(child)]))];
  });
  return rewrite(Object.fromEntries(entries));
}
