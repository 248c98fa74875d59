import { memoized } from "../../base/index.js";
import { compileSchema } from "../../schema/index.js";
import { isPlaceholder, Written } from "../content/written.js";

/** Narrower than the formats themselves: "a:b" is a URI, but nobody means it as one. */
const FORMAT_LOOKS = {
  date: /^\d{4}-\d\d-\d\d$/,
  "date-time": /^\d{4}-\d\d-\d\dT/,
  email: /^[^\s@:/]+@[a-z\d.-]+\.[a-z]{2,}$/i,
  uri: /^https?:\/\/\S+$/,
  uuid: /^[\da-f]{8}-[\da-f-]{27}$/i,
} as const;

type RecognisedFormat = keyof typeof FORMAT_LOOKS;

/** A `placeholder` is text that stands for no value, such as `n/a`. An `unclear-date` has a day and month that can be swapped. */
export type ScalarKind =
  | "null"
  | "boolean"
  | "integer"
  | "number"
  | "string"
  | "placeholder"
  | "unclear-date"
  | RecognisedFormat;

export type ProfiledScalar = null | boolean | number | string | Written;

const FORMATS = Object.keys(FORMAT_LOOKS) as RecognisedFormat[];

const validators = new Map<string, ReturnType<typeof compileSchema>>();

/** Every kind that a scalar can be read as, the preferred one first. */
export function kindsOf(value: ProfiledScalar): ScalarKind[] {
  if (value === null) return ["null"];
  if (typeof value === "boolean") return ["boolean"];
  if (typeof value === "number") return [Number.isSafeInteger(value) ? "integer" : "number"];
  if (value instanceof Written)
    return value.prefersText ? ["string", ...valueKinds(value)] : [...valueKinds(value), "string"];
  const format = FORMATS.find((one) => FORMAT_LOOKS[one].test(value) && hasFormat(value, one));
  return format ? [format, "string"] : isPlaceholder(value) ? ["placeholder", "string"] : ["string"];
}

function valueKinds({ text, value }: Written): ScalarKind[] {
  if (value === undefined) return ["unclear-date"];
  if (typeof value === "string") return ["date"];
  // `12.00` fits a field of whole numbers, but its column has room for cents.
  return Number.isSafeInteger(value) && /[.,](?:\d\d?|\d{4,})\D{0,4}$/.test(text)
    ? ["number", "integer"]
    : kindsOf(value);
}

export function isFormat(kind: ScalarKind): kind is RecognisedFormat {
  return kind in FORMAT_LOOKS;
}

/** As a module would judge it. */
export function hasFormat(text: string, format: string): boolean {
  return memoized(validators, format, () => compileSchema({ type: "string", format }))(text).ok;
}

export type JsonType = "null" | "boolean" | "integer" | "number" | "string" | "array" | "object";

export function jsonTypeOf(kind: ScalarKind): JsonType {
  return kind === "null" || kind === "boolean" || kind === "integer" || kind === "number" ? kind : "string";
}

/** The fewest kinds that hold all the scalars of a field. One `007` makes a column of digits text, but one `n/a` does not. */
export function commonKinds(scalars: readonly { readonly kinds: readonly ScalarKind[] }[]): ScalarKind[] {
  const isVoid = ([kind]: readonly ScalarKind[]): boolean => kind === "null" || kind === "placeholder";
  const all = scalars.map(({ kinds }) => kinds);
  const values = all.filter((kinds) => !isVoid(kinds));
  const preferred = new Set(values.flatMap((kinds) => kinds.slice(0, 1)));
  const shared = [...preferred, ...(preferred.has("integer") ? (["number"] as const) : [])].find(
    (kind) =>
      kind !== "string" &&
      (kind !== "integer" || !preferred.has("number")) &&
      values.every((kinds) => kinds.includes(kind) || (kind === "number" && kinds.includes("integer"))),
  );
  const found = new Set<ScalarKind>(
    shared ? [shared] : values.map((kinds) => (kinds.includes("string") ? "string" : (kinds[0] ?? "string"))),
  );
  if (found.has("number")) found.delete("integer");
  if (all.some(([kind]) => kind === "placeholder")) {
    if (shared && isFormat(shared)) found.clear();
    found.add("string");
  }
  if (all.some(([kind]) => kind === "null")) found.add("null");
  return [...found];
}
