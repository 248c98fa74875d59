import { bareKey } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { singular, wordsOf } from "../content/words.js";
import type { Document } from "../document.js";
import type { Background } from "./input-profile.js";
import { filledKeys } from "./kind-profile.js";
import { bareKeysOf, chooseType } from "./likeness.js";

/** A document shows its kind at its start. */
const READ_CHARACTERS = 4000;

/** Whether one of `types` is likely to serve a document and the rest of its kind as it is. No model is asked, so this is a guess. */
export function isSettled(
  { source, text }: Document,
  { kind, keys, isProse, isFamiliar }: Background,
  types: ReadonlyMap<string, SchemaObject>,
): boolean {
  if (types.size === 0) return false;
  if (isFamiliar) return true;
  if (!isProse) {
    const name = chooseType(kind ?? { keys, blanks: [], guess: { name: "record", from: "nothing" } }, types);
    const schema = name === undefined ? undefined : types.get(name);
    return (
      schema !== undefined &&
      [...keys, ...filledKeys(kind)].every((key) => bareKeysOf(schema).has(bareKey(key)))
    );
  }
  const path = source.split("/").slice(-2).join(" ");
  const words = new Set(wordsOf(`${path} ${text.slice(0, READ_CHARACTERS)}`).map(singular));
  const isMentioned = (name: string): boolean => wordsOf(name).every((word) => words.has(singular(word)));
  return [...types].some(([name, { properties = {} }]) => {
    const fields = Object.keys(properties);
    return isMentioned(name) || fields.filter(isMentioned).length * 2 > fields.length;
  });
}
