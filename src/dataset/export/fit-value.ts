import { getField, isList, isObject, setField } from "../../base/index.js";
import type { ColumnType, ScalarKind } from "./column-type.js";

/** The years 1 to 9999, which every reader of dates knows. */
const [FIRST_MS, LAST_MS] = [Date.parse("0001-01-01"), Date.parse("9999-12-31T23:59:59.999Z")];
const DATE = /^\d{4}-\d\d-\d\d$/;
const DATE_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d):(\d\d)(?:\.(\d{1,6})(\d*))?(Z|[+-]\d\d:\d\d)$/i;

/** How a format writes the values that are not the same in all. Times count from 1970, in UTC. */
export interface Spelling {
  text(text: string): unknown;
  integer(integer: number): unknown;
  date(ms: number): unknown;
  dateTime(ms: number, micros: number): unknown;
  json(value: unknown): unknown;
}

export interface FittedValue {
  /** In the shape of its type, with null for each absent field. */
  readonly cells: unknown;
  /** What no column holds exactly, such as an undeclared field: nested as in the value, with list items by index. */
  readonly other: unknown;
}

/** Parts a value into what the columns of its type can hold, and the rest. */
export function fitValue(whole: unknown, wholeType: ColumnType, spelling: Spelling): FittedValue {
  const path: string[] = ["other"];
  const rest: Record<string, unknown> = {};

  function leaveOver(value: unknown): null {
    let parent = rest;
    for (const key of path.slice(0, -1)) {
      if (!Object.hasOwn(parent, key)) setField(parent, key, {});
      parent = parent[key] as Record<string, unknown>;
    }
    setField(parent, path.at(-1)!, value);
    return null;
  }

  function fitChild(key: string, value: unknown, type: ColumnType | undefined): unknown {
    path.push(key);
    const cells = type === undefined ? leaveOver(value) : fit(value, type);
    path.pop();
    return cells;
  }

  function fit(value: unknown, type: ColumnType): unknown {
    if (value === undefined || value === null) return null;
    if (type.kind === "list")
      return isList(value)
        ? value.map((item, at) => fitChild(String(at), item, type.item))
        : leaveOver(value);
    if (type.kind !== "object") return fitScalar(value, type.kind) ?? leaveOver(value);
    if (!isObject(value)) return leaveOver(value);
    const cells: Record<string, unknown> = {};
    for (const [key, field] of type.fields) setField(cells, key, fitChild(key, getField(value, key), field));
    for (const key in value) if (!type.fields.has(key)) fitChild(key, value[key], undefined);
    return cells;
  }

  function fitScalar(value: unknown, kind: ScalarKind): unknown {
    if (kind === "json") return spelling.json(value);
    if (typeof value === kind) return value;
    if (kind === "integer" && typeof value === "number")
      return Number.isInteger(value) && Math.abs(value) < 2 ** 63 ? spelling.integer(value) : undefined;
    if (typeof value !== "string") return undefined;
    if (kind === "text") return spelling.text(value);
    if (kind === "date") {
      const ms = DATE.test(value) ? Date.parse(value) : NaN;
      return ms >= FIRST_MS ? spelling.date(ms) : undefined;
    }
    const [, minute, second, fraction = "", finer = "", zone] = DATE_TIME.exec(value) ?? [];
    const micros = Number(fraction.padEnd(6, "0"));
    const ms =
      Date.parse(`${minute}${zone}`.toUpperCase()) + 1000 * Number(second) + Math.floor(micros / 1000);
    if (kind !== "date-time" || !(ms >= FIRST_MS && ms <= LAST_MS)) return undefined;
    // The column gets the nearest time that it has.
    if (second === "60" || Number(finer) > 0) leaveOver(value);
    return spelling.dateTime(ms, micros % 1000);
  }

  return { cells: fit(whole, wholeType), other: rest.other };
}

/** The output of `JSON.stringify`, with U+FFFD for each lone surrogate, which the JSON readers of databases refuse. */
export function wellFormedJson(json: string, { withoutNul = false } = {}): string {
  return json.replaceAll(/\\(?:\\|u0000|ud[89a-f]..)/g, (escape) =>
    escape === "\\\\" || (escape === "\\u0000" && !withoutNul) ? escape : "\ufffd",
  );
}
