import { bareKey, memoized } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import { isKnownKind, type KindGuess } from "./guess-kind.js";

/** What is compared of a document, or of a kind of documents. */
export interface KeySet {
  readonly keys: readonly string[];
  /** Keys that count only where the other side has them: empty columns and labels, or the rarer keys of a kind. */
  readonly blanks: readonly string[];
  readonly guess: KindGuess;
}

/** Documents of any kind have these, so to share them says little. */
const COMMON = new Set(
  "id uuid name title heading description text note notes type kind status date time timestamp createdat updatedat url tags".split(
    " ",
  ),
);
const COMMON_WEIGHT = 0.25;

/** The likeness that makes two things one kind, by how their names compare. */
export const NEEDED = { sameName: 0.15, sameCollection: 0.45, noSign: 0.6, otherKind: 0.9 };

const declaredKeys = new WeakMap<object, ReadonlySet<string>>();

/** The type for documents of this kind, if there is one. It may need widening. */
export function chooseType(
  { keys, blanks, guess }: KeySet,
  types: ReadonlyMap<string, SchemaObject>,
): string | undefined {
  const [filled, blank] = [new Set(keys.map(bareKey)), new Set(blanks.map(bareKey))];
  let best: { name: string; rank: number } | undefined;
  for (const [name, schema] of types) {
    const needed = neededFor(name, guess);
    const declared = bareKeysOf(schema);
    // Rows of one table may fill quite different columns.
    const isSameTable =
      blank.size > 0 &&
      needed < NEEDED.noSign &&
      [...declared].every((key) => filled.has(key) || blank.has(key));
    const score = isSameTable
      ? 1
      : likeness({ filled, blank }, declared, (schema.required ?? []).map(bareKey));
    const rank = score + (1 - needed) / 4;
    if (score >= needed && (best === undefined || rank > best.rank)) best = { name, rank };
  }
  return best?.name;
}

/** The keys that say most about a document's kind. */
export function tellingKeys(keys: readonly string[]): string[] {
  return keys.filter((key) => !COMMON.has(bareKey(key)));
}

/** From 0 to 1: how much of a document is `declared`, together with how much of `required` it has. All keys are bare. */
export function likeness(
  { filled, blank }: { readonly filled: ReadonlySet<string>; readonly blank?: ReadonlySet<string> },
  declared: Pick<ReadonlySet<string>, "has" | "size">,
  required: readonly string[],
): number {
  let [shared, total] = [0, 0];
  const count = (key: string, isShared: boolean): void => {
    const weight = COMMON.has(key) ? COMMON_WEIGHT : 1;
    total += weight;
    if (isShared) shared += weight;
  };
  for (const key of filled) count(key, declared.has(key));
  for (const key of blank ?? []) if (declared.has(key)) count(key, true);
  for (const key of required) count(key, filled.has(key) || blank?.has(key) === true);
  if (total === 0) return declared.size === 0 ? 1 : 0;
  return shared / total;
}

/** The likeness that a document needs to belong to the type or kind of this name. */
export function neededFor(kind: string, { name, from }: KindGuess): number {
  if (from === "nothing") return NEEDED.noSign;
  if (kind === name || kind.startsWith(`${name}_with_`))
    return from === "document" ? NEEDED.sameName : NEEDED.sameCollection;
  return isKnownKind(name) && isKnownKind(kind) ? NEEDED.otherKind : NEEDED.noSign;
}

export function bareKeysOf({ properties = {} }: SchemaObject): ReadonlySet<string> {
  return memoized(declaredKeys, properties, () => new Set(Object.keys(properties).map(bareKey)));
}
