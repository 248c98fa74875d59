import { isList, isObject, setField } from "../../base/index.js";
import type { ColumnType } from "./column-type.js";

/** The years 1 to 9999, which every reader of dates knows. */
const [FIRST_MS, LAST_MS] = [Date.parse("0001-01-01"), Date.parse("9999-12-31T23:59:59.999Z")];
const DATE = /^\d{4}-\d\d-\d\d$/;
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:(\d\d)(?:\.\d{1,3}(\d{0,3})(\d*))?(?:Z|[+-]\d\d:\d\d)$/i;

/** How a format writes the values that are not the same in all. Times count from 1970, in UTC. */
export interface Spelling {
  readonly text: (text: string) => unknown;
  readonly integer: (integer: number) => unknown;
  readonly date: (ms: number) => unknown;
  readonly dateTime: (ms: number, micros: number) => unknown;
  readonly json: (value: unknown) => unknown;
}

export interface FittedValue {
  /** In the shape of its type, with null for each absent field. */
  readonly cells: unknown;
  /** What no column holds exactly, such as an undeclared field: nested as in the value, with list items by index. */
  readonly other: unknown;
}

/** Gives the cells of a value that is not null, or undefined if it is not of the type. */
type Fit = (value: unknown) => unknown;

/** Gives a function that parts a value into what the columns of its type can hold, and the rest. */
export function valueFitter(wholeType: ColumnType, spelling: Spelling): (value: unknown) => FittedValue {
  const path: (string | number)[] = [];
  let rest: Record<string, unknown> = {};

  function leaveOver(value: unknown): null {
    let parent = rest;
    for (const key of path.slice(0, -1).map(String)) {
      if (!Object.hasOwn(parent, key)) setField(parent, key, {});
      parent = parent[key] as Record<string, unknown>;
    }
    setField(parent, String(path.at(-1)), value);
    return null;
  }

  function fitAt(key: string | number, value: unknown, fit: Fit): unknown {
    if (value === undefined || value === null) return null;
    path.push(key);
    const cells = fit(value) ?? leaveOver(value);
    path.pop();
    return cells;
  }

  function fitOf(type: ColumnType): Fit {
    switch (type.kind) {
      case "object": {
        const fits = new Map(Array.from(type.fields, ([key, field]) => [key, fitOf(field)]));
        // With each field an own property, `constructor` and `__proto__` are names like any other.
        const blank = Object.fromEntries<unknown>(Array.from(fits.keys(), (key) => [key, null]));
        return (value) => {
          if (!isObject(value)) return undefined;
          const cells = { ...blank };
          for (const key in value) {
            const cell = fitAt(key, value[key], fits.get(key) ?? fitNothing);
            if (cell !== null) cells[key] = cell;
          }
          return cells;
        };
      }
      case "list": {
        const fit = fitOf(type.item);
        return (value) => (isList(value) ? value.map((item, index) => fitAt(index, item, fit)) : undefined);
      }
      case "json":
        return spelling.json;
      case "text":
        return (value) => (typeof value === "string" ? spelling.text(value) : undefined);
      case "number":
      case "boolean":
        return (value) => (typeof value === type.kind ? value : undefined);
      case "integer":
        return (value) =>
          typeof value === "number" && Number.isInteger(value) && Math.abs(value) < 2 ** 63
            ? spelling.integer(value)
            : undefined;
      case "date":
        return (value) => {
          const ms = typeof value === "string" && DATE.test(value) ? Date.parse(value) : NaN;
          return ms >= FIRST_MS ? spelling.date(ms) : undefined;
        };
      case "date-time":
        return fitDateTime;
    }
  }

  function fitDateTime(value: unknown): unknown {
    if (typeof value !== "string") return undefined;
    const [whole = "", second, micros = "", finer] = DATE_TIME.exec(value) ?? [];
    const isLeap = second === "60";
    const ms = isLeap ? Date.parse(whole.replace(":60", ":59")) + 1000 : Date.parse(whole);
    if (!(ms >= FIRST_MS && ms <= LAST_MS)) return undefined;
    // The column gets the nearest time that it has.
    if (isLeap || Number(finer) > 0) leaveOver(value);
    return spelling.dateTime(ms, Number(micros.padEnd(3, "0")));
  }

  const fitWhole = fitOf(wholeType);
  return (value) => {
    rest = {};
    return { cells: fitAt("other", value, fitWhole), other: rest.other };
  };
}

function fitNothing(): undefined {}

/** The output of `JSON.stringify`, with U+FFFD for each lone surrogate, which the JSON readers of databases refuse. */
export function wellFormedJson(json: string, { withoutNul = false } = {}): string {
  return json.replaceAll(/\\(?:\\|u0000|ud[89a-f]..)/g, (escape) =>
    escape === "\\\\" || (escape === "\\u0000" && !withoutNul) ? escape : "\ufffd",
  );
}
