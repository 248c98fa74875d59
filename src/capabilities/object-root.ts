import { followRef } from "../schema/follow-ref.js";
import { canonicalJson } from "../schema/json.js";
import type { JsonSchema, SchemaObject } from "../schema/json-schema.js";

/**
 * A tool's input as a model is shown it. Providers refuse a union at the root, so there the fields of its branches
 * are listed together and the union is told in words. The schema as it was given still judges the arguments.
 */
export function objectRoot(schema: SchemaObject): SchemaObject {
  const { anyOf, oneOf, allOf, ...rest } = schema;
  if (!anyOf && !oneOf && !allOf) return { ...schema, type: "object" };
  const fields = new Map<string, Map<string, JsonSchema>>();
  for (const branch of [anyOf ?? [], oneOf ?? [], allOf ?? []].flat()) {
    const target =
      typeof branch === "object" && branch.$ref !== undefined ? followRef(schema, branch.$ref) : branch;
    for (const [name, field] of Object.entries(typeof target === "object" ? (target.properties ?? {}) : {})) {
      fields.set(name, (fields.get(name) ?? new Map<string, JsonSchema>()).set(canonicalJson(field), field));
    }
  }
  const merged = [...fields].map(
    ([name, [...forms]]) => [name, anyOfAll(forms.map(([, form]) => form))] as const,
  );
  const rule = `The arguments must fit ${JSON.stringify({ anyOf, oneOf, allOf })}`;
  return {
    ...rest,
    type: "object",
    description: rest.description ? `${rest.description}\n${rule}` : rule,
    properties: { ...Object.fromEntries(merged), ...rest.properties },
  };
}

function anyOfAll(forms: readonly JsonSchema[]): JsonSchema {
  return forms.length > 1 ? { anyOf: forms } : (forms[0] ?? true);
}
