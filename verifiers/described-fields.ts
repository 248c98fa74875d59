import type { JsonSchema, SchemaObject, Verifier } from "gedanken";

/** Every field has a description, of its own or in the definition that it refers to. */
export const describedFields: Verifier = {
  name: "described_fields",
  check({ outputType: { jsonSchema } }) {
    const bare = fieldsOf(jsonSchema, "").filter(([, field]) => !isDescribed(field, jsonSchema));
    if (bare.length === 0) return { passed: true };
    const paths = [...new Set(bare.map(([path]) => path))].join(", ");
    return {
      passed: false,
      message: `Give each of these fields a description of what goes in it: ${paths}.`,
    };
  },
};

/** @alias */
export default describedFields;

function fieldsOf(schema: JsonSchema | undefined, path: string): [string, JsonSchema][] {
  if (typeof schema !== "object") return [];
  const { properties = {}, $defs = {}, prefixItems = [], items, additionalProperties } = schema;
  return [
    ...Object.entries(properties).flatMap(([key, field]): [string, JsonSchema][] => [
      [`${path}/${key}`, field],
      ...fieldsOf(field, `${path}/${key}`),
    ]),
    ...[...prefixItems, items, additionalProperties].flatMap((item) => fieldsOf(item, `${path}/*`)),
    ...membersOf(schema).flatMap((member) => fieldsOf(member, path)),
    ...Object.entries($defs).flatMap(([name, definition]) => fieldsOf(definition, name)),
  ];
}

function isDescribed(field: JsonSchema | undefined, root: SchemaObject): boolean {
  if (typeof field !== "object") return field === false;
  const { $ref, description = "" } = field;
  const target = $ref === "#" ? root : root.$defs?.[$ref?.slice("#/$defs/".length) ?? ""];
  return description.trim() !== "" || [target, ...membersOf(field)].some((part) => isDescribed(part, root));
}

function membersOf({ allOf = [], anyOf = [], oneOf = [] }: SchemaObject): JsonSchema[] {
  return [...allOf, ...anyOf, ...oneOf];
}
