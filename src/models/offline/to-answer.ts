import { GedankenError, type JsonValue } from "../../base/index.js";
import { isItems, type Value, Written } from "../../documents/content/index.js";
import {
  alternativesOf,
  convertScalar,
  declaredProperty,
  takesType,
  wantedBy,
} from "../../documents/index.js";
import type { JsonSchema, SchemaObject } from "../../schema/model/index.js";

const MAX_DEPTH = 256;

/** The value as JSON, each open scalar read as the schema asks. With `project`, only the fields that it has room for. */
export function toAnswer(whole: Value, root: SchemaObject, { project }: { project: boolean }): JsonValue {
  const settle = (value: Value, schema: JsonSchema | undefined, depth: number): JsonValue => {
    if (typeof value !== "object" || value === null) return value;
    if (depth > MAX_DEPTH) {
      const message = `The document is nested more than ${MAX_DEPTH} levels deep, or contains itself. Flatten it.`;
      throw new GedankenError("invalid_document", message);
    }
    const alternatives = alternativesOf(schema, root);
    if (value instanceof Written) return convertScalar(value, wantedBy(alternatives)) ?? null;
    const fitting = alternatives.filter((one) => takesType(one, isItems(value) ? "array" : "object"));
    if (isItems(value)) {
      return value.map((item, index) =>
        settle(item, anyOf(fitting.map((one) => one.prefixItems?.[index] ?? one.items)), depth + 1),
      );
    }
    const fields: [string, JsonValue][] = [];
    for (const [key, field] of Object.entries(value)) {
      const places = fitting.map(
        (one) => declaredProperty(one, key) ?? (one.patternProperties ? true : one.additionalProperties),
      );
      if (project && places.length > 0 && places.every((place) => place === false)) continue;
      fields.push([key, settle(field, anyOf(places), depth + 1)]);
    }
    return Object.fromEntries(fields);
  };
  return settle(whole, root, 0);
}

function anyOf(schemas: readonly (JsonSchema | undefined)[]): JsonSchema | undefined {
  return schemas.length > 1 ? { anyOf: schemas.map((schema) => schema ?? true) } : schemas[0];
}
