import {
  exactNumber,
  isList,
  isObject,
  type Issue,
  toPointer,
  type Verdict,
  parseExactJson,
} from "../../base/index.js";
import { LIMITS, type SchemaObject } from "../../schema/model/index.js";
import { mayBeAbsent, mayHold, type ValueKind, type ValuePath } from "./schema-room.js";
import type { Judge } from "./standard-schema.js";
import type { Mend } from "./tool-contract.js";

interface Mended {
  readonly value: unknown;
  readonly mends: readonly Mend[];
  /** Numbers that stay text, where the schema takes no text, because a double would round them. */
  readonly longNumbers: readonly Issue[];
}

/** A verdict on `data`, which is the model's value with `mends` made. */
type MendedVerdict<T> = Verdict<T> & { readonly data: unknown; readonly mends: readonly Mend[] };

const OPENS_JSON = /^\s*[[{]/;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;
const BOOLEAN = /^(?:true|false)$/i;
const KINDS: readonly ValueKind[] = ["string", "number", "boolean", "object", "array"];

/** Mends what a model sent, and has the judge validate the result. A value that is valid as sent is not changed. */
export async function judgeMended<T>(given: unknown, judge: Judge<T>): Promise<MendedVerdict<T>> {
  const { value: data, mends, longNumbers } = mendHabits(given, judge.jsonSchema);
  // Hand-written Zod can accept more than its JSON Schema says. Its `.catch()` would also swallow an undecoded object.
  if (mends.length > 0 && !mends.some(({ habit }) => habit === "json_as_text")) {
    const asSent = await judge.validate(given);
    if (asSent.ok) return { ...asSent, data: given, mends: [] };
  }
  const verdict = await judge.validate(data);
  if (verdict.ok) return { ...verdict, data, mends };
  const others = verdict.issues.filter(({ path }) => !longNumbers.some((issue) => issue.path === path));
  return { ok: false, issues: [...longNumbers, ...others], data, mends };
}

/**
 * Undoes the common habits of models wherever the schema refuses the value as sent and leaves it one reading.
 * The argument is not changed, and is given back if there is nothing to mend.
 */
export function mendHabits(value: unknown, schema: SchemaObject): Mended {
  const mends: Mend[] = [];
  const longNumbers: Issue[] = [];
  const path: ValuePath[number][] = [];
  const pointer = (): string => toPointer(path.map(({ key }) => key));
  const takes = (kind: ValueKind): boolean => mayHold(schema, path, kind);
  const mended = (habit: Mend["habit"], replacement: unknown): unknown => {
    mends.push({ habit, path: pointer() });
    return replacement;
  };

  function mendText(text: string): unknown {
    if (JSON_NUMBER.test(text) && !takes("string") && takes("number")) {
      const number = exactNumber(text);
      if (typeof number === "number") return mended("number_as_text", number);
      const message = `${text} has more digits than a number can hold. Do not round it: only a string field can keep it.`;
      longNumbers.push({ code: "wrong_type", path: pointer(), message });
    } else if (BOOLEAN.test(text) && !takes("string") && takes("boolean")) {
      return mended("boolean_as_text", text.toLowerCase() === "true");
    } else if (OPENS_JSON.test(text) && !takes("string")) {
      const decoded = takes(text.trimStart().startsWith("[") ? "array" : "object") && decodeJson(text);
      if (decoded) return mended("json_as_text", decoded);
    }
    return text;
  }

  /** Undefined stands for a field to leave out. */
  function mendChild(parent: unknown, key: string | number, child: unknown): unknown {
    path.push({ parent, key });
    const standsForAbsence =
      child === null &&
      typeof key === "string" &&
      !takes("null") &&
      KINDS.some(takes) &&
      mayBeAbsent(schema, path);
    const result = standsForAbsence ? mended("null_for_absent", undefined) : mend(child);
    path.pop();
    return result;
  }

  function mend(given: unknown): unknown {
    // Validation refuses a deeper value.
    if (path.length > LIMITS.valueLevels) return given;
    const part = typeof given === "string" ? mendText(given) : given;
    const before = mends.length;
    if (isList(part)) {
      const items = part.map((item, index) => mendChild(part, index, item));
      return mends.length === before ? part : items;
    }
    if (!isObject(part)) return part;
    const entries = Object.keys(part).map((key) => [key, mendChild(part, key, part[key])] as const);
    return mends.length === before
      ? part
      : Object.fromEntries(entries.filter(([, child]) => child !== undefined));
  }

  return { value: mend(value), mends, longNumbers };
}

function decodeJson(text: string): unknown {
  try {
    return parseExactJson(text);
  } catch {
    // Validation will tell the model what belongs here.
    return undefined;
  }
}
