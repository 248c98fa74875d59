import { isList, isObject, parsePointer, putValue, valueAt } from "../../../base/index.js";
import { EVERY_ITEM, fieldAt, type Outline } from "../../../evolution/index.js";
import type { SchemaObject } from "../../../schema/model/index.js";
import type { RecordView } from "../../../store/index.js";
import { readingsOf } from "../../field-values.js";
import { MAX_INPUT_DEPTH } from "./record-fields.js";

/** What a person typed into the editor of one value, or into the form of an object or a new list item. */
export interface TypedCorrection {
  readonly path: string;
  /** By pointer from `path`. The value at `path` itself has the empty pointer. */
  readonly texts: Readonly<Record<string, string>>;
  /** For a text that has several readings: the index of the one that the person chose. */
  readonly chosen?: Readonly<Record<string, number>>;
  /** It is a new item, to stand at the index that `path` names. */
  readonly insert?: boolean;
}

/** A text such as `1.250`, which only the person who typed it can settle. */
export interface Ambiguity {
  readonly input: string;
  readonly readings: readonly unknown[];
}

/** The values to give `correctRecord`, or else the first text that needs a choice. */
export function readCorrection(
  { data, corrections = [] }: RecordView,
  schema: SchemaObject,
  { path, texts, chosen = {}, insert }: TypedCorrection,
): { values: Record<string, unknown> } | { ambiguity: Ambiguity } {
  const typed = new Map<string, unknown>();
  for (const [input, text] of Object.entries(texts)) {
    if (text.trim() === "") continue;
    const readings = readingsOf(text, schema, path + input);
    const reading = readings[readings.length === 1 ? 0 : (chosen[input] ?? -1)];
    if (reading === undefined) return { ambiguity: { input, readings } };
    typed.set(input, reading);
  }
  const isForm = !Object.hasOwn(texts, "");
  if (isForm && (insert || !isObject(valueAt(data, parsePointer(path))))) {
    const value = {};
    for (const [input, reading] of typed) putValue(value, parsePointer(input), reading);
    fillRequired(value, fieldAt(schema, path));
    return { values: { [path]: value } };
  }
  const emptied = (pointer: string): unknown => {
    const original = corrections.findLast((each) => each.path === pointer && !each.item)?.original;
    // The model's own way to say "nothing" ends the correction.
    if (original === null || original === "") return original;
    const parent = fieldAt(schema, pointer.slice(0, pointer.lastIndexOf("/")));
    if (!parent?.required.includes(parsePointer(pointer).at(-1) ?? "")) return undefined;
    const field = fieldAt(schema, pointer);
    return field?.types.join() === "string" ? "" : emptyOf(field);
  };
  const valueOf = (input: string) =>
    typed.has(input) ? typed.get(input) : insert ? "" : emptied(path + input);
  return { values: Object.fromEntries(Object.keys(texts).map((input) => [path + input, valueOf(input)])) };
}

/** Gives each required field that was left blank its empty value. One that has none is left for validation to name. */
function fillRequired(value: unknown, outline: Outline | undefined, depth = 0): void {
  if (isList(value)) for (const item of value) fillRequired(item, outline?.child(EVERY_ITEM), depth + 1);
  if (!isObject(value) || outline === undefined || depth > MAX_INPUT_DEPTH) return;
  for (const key of outline.fields) {
    if (valueAt(value, [key]) === undefined && outline.required.includes(key))
      putValue(value, [key], emptyOf(outline.child(key)));
    fillRequired(valueAt(value, [key]), outline.child(key), depth + 1);
  }
}

function emptyOf(field: Outline | undefined): unknown {
  const types = field?.types ?? [];
  if (types.includes("null")) return null;
  if (types.includes("array")) return [];
  return types.includes("object") ? {} : undefined;
}
