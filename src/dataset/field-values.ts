import { exactNumber, invalidOption } from "../base/index.js";
import { readDate, readNumber } from "../documents/index.js";
import { fieldAt, type Outline } from "../evolution/index.js";
import { type SchemaObject, walkSchema } from "../schema/model/index.js";

const BOOLEANS = new Map([
  ["true", true],
  ["yes", true],
  ["false", false],
  ["no", false],
]);

/** Like `readingsOf`, where nobody can be asked. Of several readings it takes only one that is spelt exactly as typed. */
export function parseFieldValue(text: string, schema: SchemaObject, pointer: string): unknown {
  const readings = readingsOf(text, schema, pointer);
  if (readings.length === 1) return readings[0];
  const exact = readings.find((reading) => String(reading) === text.trim());
  if (exact !== undefined) return exact;
  throw invalidOption(`${text.trim()} can be ${readings.join(" or ")}. Write ${pointer} as one of those.`);
}

/**
 * What a person typed, as a value of the field at `pointer`: `007` stays text in a text field, and `1.250,50` is a
 * number in a numeric one, as `4 March 2026` is a date in a date field. `1.250` and `04/03/2026` have two readings.
 * Text that is no such value comes back as it is, for the module to refuse.
 */
export function readingsOf(text: string, schema: SchemaObject, pointer: string): unknown[] {
  const field = fieldAt(schema, pointer);
  const types = field?.types ?? [];
  const takes = (...wanted: string[]): boolean =>
    types.length === 0 || wanted.some((type) => types.includes(type));
  const trimmed = text.trim();
  if (trimmed === "null" && takes("null")) return [null];
  const boolean = BOOLEANS.get(takes("string") ? trimmed : trimmed.toLowerCase());
  if (boolean !== undefined && takes("boolean") && (!takes("string") || trimmed === String(boolean)))
    return [boolean];
  // Quotes force text only where the field takes more than text, so that a quotation can be typed as it is.
  const isOnlyText = types.length > 0 && types.every((type) => type === "string" || type === "null");
  if (!isOnlyText && /^[[{"]/.test(trimmed)) return [parseJson(trimmed) ?? text];
  const isJsonNumber = takes("number", "integer") && typeof exactNumber(trimmed) === "number";
  const readings =
    isJsonNumber || (takes("number", "integer") && !takes("string"))
      ? readNumber(trimmed.replace(/^\p{Sc}\s?|\s?\p{Sc}$/u, "")).map(({ decimal }) => exactNumber(decimal))
      : annotationOf(schema, field, "format") === "date"
        ? readDate(trimmed).map(({ iso }) => iso)
        : [];
  return readings.length > 0 ? [...new Set(readings)] : [isJsonNumber ? Number(trimmed) : text];
}

/** What the first of a field's subschemas to have `keyword` says. */
export function annotationOf(
  schema: SchemaObject,
  field: Outline | undefined,
  keyword: "format" | "description",
): string | undefined {
  const parts = walkSchema(schema, field?.schemas ?? [], ["$ref", "allOf", "anyOf", "oneOf"]);
  return Array.from(parts, (part) => part[keyword]).find((text) => typeof text === "string");
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
