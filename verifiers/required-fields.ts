import type { JsonSchema, SchemaObject, Verifier } from "gedanken";

/**
 * The type must declare these fields, and the answer must fill them. A field is a name, or a JSON Pointer in which
 * `*` stands for every item of a list. With no fields, the answer must fill at least one of any name.
 */
export function requiredFields(
  fields: readonly string[] = [],
  { appliesTo }: { readonly appliesTo?: readonly string[] } = {},
): Verifier {
  return {
    name: "required_fields",
    appliesTo,
    check({ outputType: { jsonSchema }, output }) {
      const faults = fields.flatMap((field) => {
        const keys = keysOf(field);
        if (!declares(jsonSchema, keys, jsonSchema)) return `Declare the field ${field} in the type.`;
        return output === undefined || fills(output, keys) ? [] : `Fill in ${field} from the input.`;
      });
      if (fields.length === 0 && output !== undefined && isEmpty(output))
        faults.push("The answer is empty. Fill in what the input states.");
      return faults.length === 0 ? { passed: true } : { passed: false, message: faults.join(" ") };
    },
  };
}

export default requiredFields();

function keysOf(field: string): string[] {
  return field.startsWith("/") ? field.split("/").slice(1).map(unescapeKey) : [field];
}

function unescapeKey(key: string): string {
  return key.replaceAll("~1", "/").replaceAll("~0", "~");
}

function declares(schema: JsonSchema | undefined, keys: readonly string[], root: SchemaObject): boolean {
  const [key, ...rest] = keys;
  if (key === undefined) return schema !== undefined && schema !== false;
  if (typeof schema !== "object") return false;
  const { $ref, properties = {}, allOf = [], anyOf = [], oneOf = [] } = schema;
  const target = $ref === "#" ? root : root.$defs?.[keysOf($ref?.slice(1) ?? "")[1] ?? ""];
  const field = key === "*" ? schema.items : Object.hasOwn(properties, key) ? properties[key] : undefined;
  return (
    declares(field, rest, root) ||
    [target, ...allOf, ...anyOf, ...oneOf].some((part) => declares(part, keys, root))
  );
}

function fills(value: unknown, [key, ...rest]: readonly string[]): boolean {
  if (key === undefined) return !isEmpty(value);
  if (key === "*" && Array.isArray(value)) return value.every((item) => fills(item, rest));
  return (
    typeof value === "object" &&
    value !== null &&
    Object.hasOwn(value, key) &&
    fills(Reflect.get(value, key), rest)
  );
}

function isEmpty(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return (
    value === null ||
    value === undefined ||
    (typeof value === "object" && Object.values(value).every(isEmpty))
  );
}
