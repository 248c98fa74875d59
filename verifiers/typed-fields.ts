import type { JsonSchema, SchemaObject, Verifier } from "gedanken";

/** No field, item of a list or value of a dictionary may be just anything, which TypeScript would see as `unknown`. */
export const typedFields: Verifier = {
  name: "typed_fields",
  check({ outputType: { jsonSchema } }) {
    const definitions = Object.entries(jsonSchema.$defs ?? {}).flatMap(([name, schema]) =>
      untypedIn(schema, name),
    );
    const paths = [...new Set([...untypedIn(jsonSchema, ""), ...definitions])];
    if (paths.length === 0) return { passed: true };
    return {
      passed: false,
      message: `Give each of these a type: ${paths.join(", ")}. A list needs "items", and an object needs "properties" or a schema as "additionalProperties".`,
    };
  },
};

/** @alias */
export default typedFields;

function untypedIn(schema: JsonSchema, path: string): string[] {
  if (typeof schema === "boolean") return schema ? [path] : [];
  if (schema.enum !== undefined || "const" in schema) return [];
  const { properties = {}, prefixItems = [], allOf = [], anyOf = [], oneOf = [] } = schema;
  // A member of allOf, and a branch beside a type, may do no more than add a constraint.
  const isTyped = schema.type !== undefined || schema.$ref !== undefined || allOf.some(hasType);
  const members = [
    ...allOf.filter(hasType),
    ...[...anyOf, ...oneOf].filter((branch) => !isTyped || hasType(branch)),
  ];
  if (!isTyped && members.length === 0 && Object.keys(properties).length === 0) return [path || "the root"];
  const isComposed = members.length > 0 || schema.$ref !== undefined;
  return [
    ...Object.entries(properties).flatMap(([key, field]) => untypedIn(field, `${path}/${key}`)),
    ...prefixItems.flatMap((slot, index) => untypedIn(slot, `${path}/${index}`)),
    ...contentsOf(schema, isComposed).flatMap((content) => untypedIn(content, `${path}/*`)),
    ...members.flatMap((member) => untypedIn(member, path)),
  ];
}

/** The schemas of a list's items and a dictionary's values; `true` where nothing is said of them. */
function contentsOf(schema: SchemaObject, isComposed: boolean): JsonSchema[] {
  const {
    type,
    items,
    prefixItems,
    maxItems,
    properties = {},
    additionalProperties,
    patternProperties,
  } = schema;
  const types = [type].flat();
  const isOpenList = types.includes("array") && !isComposed && prefixItems === undefined && maxItems !== 0;
  const isDictionary =
    types.includes("object") &&
    !isComposed &&
    Object.keys(properties).length === 0 &&
    patternProperties === undefined;
  const values =
    isDictionary || hasType(additionalProperties ?? true) ? (additionalProperties ?? true) : false;
  return [items ?? isOpenList, values];
}

function hasType(schema: JsonSchema): boolean {
  return (
    typeof schema === "object" &&
    ["type", "$ref", "enum", "const", "anyOf", "oneOf", "allOf"].some((key) => key in schema)
  );
}
