import { GedankenError, getField } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { takesType } from "./json-types.js";
import { dateOfNumber, isPlaceholder, readScalar, type Spelling, Written } from "./written.js";

/** What a field takes. */
export interface Wanted {
  /** Text of any kind, or of a format other than a date. */
  readonly text: boolean;
  readonly date: boolean;
  /** The only text is a `date-time`. */
  readonly instant?: boolean;
  readonly number: boolean;
  /** Not only whole numbers. */
  readonly fraction: boolean;
  readonly boolean: boolean;
}

const PLAIN_NUMBER = /^(?:0|-?[1-9]\d{0,11})(?:\.\d\d?)?$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
const MIDNIGHT = /[T ]00:00(?::00(?:\.0+)?)?$/;
/** A time with its zone, as databases export it. */
const ZONED_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)$/;
/** A number in quotes, or as a spreadsheet marks one that is text. */
const QUOTED = /^(?:=?"(.*)"|'(.*?)'?)$/;
const TRUTHS: Readonly<Record<string, boolean>> = { y: true, n: false, 1: true, 0: false };

/** `schemas` are those of which the value must fit one. */
export function wantedBy(schemas: readonly SchemaObject[]): Wanted {
  const texts = schemas.filter((schema) => takesType(schema, "string"));
  return {
    text: texts.some(({ format }) => format !== "date"),
    date: texts.some(({ format }) => format === "date"),
    instant: texts.length > 0 && texts.every(({ format }) => format === "date-time"),
    number: schemas.some((schema) => takesType(schema, "integer")),
    fraction: schemas.some((schema) => takesType(schema, "number")),
    boolean: schemas.some((schema) => takesType(schema, "boolean")),
  };
}

/**
 * A cell or a labelled value as its field takes it, read by its column's spelling. Undefined stands for no value, as `n/a`
 * does among numbers. What has no such reading stays as it is, for validation to refuse. Throws `invalid_document` for
 * a date that could be either of two.
 */
export function convertScalar(
  given: Written | string | number | boolean,
  wanted: Wanted,
  { key = "", spelling }: { key?: string; spelling?: Spelling } = {},
): string | number | boolean | undefined {
  if (typeof given === "string") {
    if (wanted.instant && !wanted.number && !wanted.boolean)
      return isPlaceholder(given) ? undefined : toInstant(given);
    if (wanted.text && !wanted.number && !wanted.boolean && !wanted.date) return given;
    if (wanted.number && !wanted.text && PLAIN_NUMBER.test(given)) return Number(given);
    if (wanted.date && ISO_DATE.test(given)) return given;
    if (!wanted.text && (given === "" || isPlaceholder(given))) return undefined;
    const bare = wanted.text ? given : given.replace(QUOTED, "$1$2").replace(MIDNIGHT, "").trim();
    const read = readScalar(bare, wanted.text ? key : "", spelling);
    if (typeof read !== "string") return convertScalar(read, wanted);
    if (wanted.date && ISO_DATE.test(bare)) return bare;
    return (wanted.boolean && !wanted.text ? getField(TRUTHS, bare.toLowerCase()) : undefined) ?? given;
  }
  const { text, value, prefersText } =
    typeof given === "object" ? given : { text: String(given), value: given, prefersText: false };
  if (typeof value === "number" || typeof value === "boolean") {
    if (wanted[typeof value === "boolean" ? "boolean" : Number.isInteger(value) ? "number" : "fraction"])
      return prefersText && wanted.text ? text : value;
    if (wanted.text) return text;
    return (
      (wanted.date && typeof value === "number" ? dateOfNumber(value) : undefined) ??
      (wanted.boolean ? getField(TRUTHS, text) : undefined) ??
      value
    );
  }
  if (!wanted.date) return text;
  if (value !== undefined) return value;
  throw new GedankenError(
    "invalid_document",
    `Day and month cannot be told apart in ${text}, and the type asks for a date. Say which comes first with --date-order dmy or --date-order mdy, or write the date as YYYY-MM-DD.`,
    { issues: [{ code: "unclear_date", path: "", message: "Day and month cannot be told apart." }] },
  );
}

/** In the form of RFC 3339. A time with no zone stays as it is, since none can be assumed. */
function toInstant(text: string): string {
  const [, date, time, seconds = ":00", hours, minutes = "00"] = ZONED_TIME.exec(text) ?? [];
  return date === undefined ? text : `${date}T${time}${seconds}${hours ? `${hours}:${minutes}` : "Z"}`;
}
