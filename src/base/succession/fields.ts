// Two states of a list of things, as columns that can be compared.
import { isList, isObject, scalarsOf } from "../json.js";
import { childPointer } from "../pointer.js";

const NUMBER = /^[$€£¥]?\s?(-?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,14})(?:\.\d{1,10})?)$/;

/** One field of all the things, in both states. A thing without a value has "". */
export interface Field {
  /** Its JSON Pointer in the older state. */
  readonly pointer: string;
  readonly newPointer: string;
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** A list is compared as a whole, and names nothing. */
  readonly isList: boolean;
}

type Columns = Map<string, { readonly values: string[]; isList: boolean }>;

/**
 * The fields that both states have, in the older one's order. A field is found again by its name, in any case and
 * punctuation, or else by its values, since a column may have been renamed. `count` is of the older state's fields.
 */
export function fieldsOf(
  older: readonly unknown[],
  newer: readonly unknown[],
): { fields: Field[]; count: number } {
  const [before, after] = [columnsOf(older), columnsOf(newer)];
  const bare = (pointer: string): string => pointer.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, "");
  const byName = new Map([...after.keys()].map((pointer) => [bare(pointer), pointer]));
  const named = new Map([...before.keys()].map((old) => [old, after.has(old) ? old : byName.get(bare(old))]));
  const taken = new Set(named.values());
  const spare = [...after]
    .filter(([pointer]) => !taken.has(pointer))
    .map(([pointer, { values }]) => ({ pointer, values: new Set(values) }));
  const fields = [...before].flatMap(([pointer, { values, isList }]) => {
    const newPointer = named.get(pointer) ?? mostShared(values, spare) ?? "\0";
    const successor = after.get(newPointer);
    return successor ? { pointer, newPointer, before: values, after: successor.values, isList } : [];
  });
  return { fields, count: before.size };
}

/** A scalar as text that is the same however a file or a model has spelt it. */
export function comparableText(value: unknown): string {
  if (typeof value !== "string") return value === undefined || value === null ? "" : JSON.stringify(value);
  const text = value.trim().toLowerCase();
  const number = NUMBER.exec(text)?.[1];
  return number === undefined ? text : String(Number(number.replaceAll(",", "")));
}

function columnsOf(things: readonly unknown[]): Columns {
  const columns: Columns = new Map();
  const visit = (value: unknown, pointer: string, index: number): void => {
    if (isObject(value)) {
      for (const [key, field] of Object.entries(value)) visit(field, childPointer(pointer, key), index);
      return;
    }
    const text = isList(value)
      ? scalarsOf(value).map(comparableText).sort().join(" ")
      : comparableText(value);
    if (text === "") return;
    const column = columns.get(pointer) ?? { values: Array<string>(things.length).fill(""), isList: false };
    columns.set(pointer, column);
    column.values[index] = text;
    column.isList ||= isList(value);
  };
  for (const [index, thing] of things.entries()) visit(thing, "", index);
  return columns;
}

/** The column that has the most of these values, and at least half of them. */
function mostShared(
  values: readonly string[],
  columns: readonly { pointer: string; values: ReadonlySet<string> }[],
): string | undefined {
  const distinct = columns.length > 0 ? [...new Set(values)].filter(Boolean) : [];
  const [best] = columns
    .map((column) => ({ ...column, shared: distinct.filter((value) => column.values.has(value)).length }))
    .sort((a, b) => b.shared - a.shared);
  return best && 2 * best.shared >= distinct.length ? best.pointer : undefined;
}
