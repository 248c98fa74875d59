import { getField } from "../../base/index.js";
import { type JsonSchema, referenced, type SchemaObject } from "../../schema/model/index.js";

/** Whether a schema's own `type`, `enum` or `const` leaves room for a value of this type. */
export function takesType(schema: SchemaObject, type: string): boolean {
  const listed = "const" in schema ? [schema.const] : schema.enum;
  const types = schema.type ?? listed?.map((value) => typeOfJson(value));
  if (types === undefined) return true;
  const has = (wanted: string): boolean =>
    typeof types === "string" ? types === wanted : types.includes(wanted);
  return has(type) || (type === "integer" && has("number"));
}

/** The schemas of which a value must fit one, with references followed and unions opened. */
export function alternativesOf(schema: JsonSchema | undefined, root: SchemaObject): SchemaObject[] {
  const seen = new Set<SchemaObject>();
  const open = (part: JsonSchema | undefined): SchemaObject[] => {
    if (typeof part !== "object") return part === false ? [] : [{}];
    if (seen.has(part)) return [];
    seen.add(part);
    if (part.$ref !== undefined) return open(referenced(root, part.$ref));
    return (part.type === undefined ? (part.anyOf ?? part.oneOf)?.flatMap(open) : undefined) ?? [part];
  };
  return open(schema);
}

export function declaredProperty({ properties = {} }: SchemaObject, key: string): JsonSchema | undefined {
  return getField(properties, key);
}

function typeOfJson(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
}
