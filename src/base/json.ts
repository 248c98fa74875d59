export type JsonValue = null | boolean | number | string | readonly JsonValue[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: JsonValue;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `Array.isArray`, without widening the items to `any`. */
export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

/** JSON text that is the same for deep-equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  if (isList(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "null";
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`)
    .join(",")}}`;
}

/** A value as JSON on one line, cut short to fit in a message. */
export function showValue(value: unknown, maxLength = 80): string {
  const json = JSON.stringify(value) ?? "nothing";
  return json.length > maxLength ? `${json.slice(0, maxLength)}…` : json;
}

/** The strings, numbers and booleans in a JSON value. */
export function scalarsOf(value: unknown): (string | number | boolean)[] {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(scalarsOf) : [];
}

/** Whether two JSON values are equal, whatever the order of their keys. Absence differs from `null`. */
export function isSameJson(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && canonicalJson(a) === canonicalJson(b));
}

/** Several times faster than `structuredClone`, which would be most of a replay. */
export function copyJson(value: unknown): unknown {
  if (isList(value)) return value.map(copyJson);
  if (!isObject(value)) return value;
  const copy = { ...value };
  for (const key in copy) {
    if (typeof copy[key] === "object") copy[key] = copyJson(copy[key]);
  }
  return copy;
}

/** JSON would throw on a bigint, and turn a Map or a Set into `{}`. */
export function spellOut(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}
