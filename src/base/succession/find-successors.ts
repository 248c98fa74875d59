import { groupBy } from "../group-by.js";
import { type Field, fieldsOf } from "./fields.js";
import { inferKey, type InferredKey, isText, isUnique, rankAsId } from "./infer-key.js";

/** A word that more things share than this says too little to propose a pair, and would make matching quadratic. */
const MAX_SHARERS = 32;

interface SuccessionOptions {
  /** JSON Pointers into the older things. Without one that both states have, a key is inferred. */
  readonly key?: readonly string[];
  /** What the things are called. */
  readonly type?: string;
  /** Pairs that are known, as the result has them. They help to tell which fields are unique. */
  readonly known?: ReadonlyMap<number, number>;
  /** Pair only by equal content, or also by a key that was given or is named as an identifier. */
  readonly by?: "content" | "key";
  /** They are the items of one list, where agreeing in a name and half of all fields is enough. Rows need more. */
  readonly areItems?: boolean;
}

/**
 * Finds which things of a list's newer state are which of its older state: by equal content, by key, and else by a
 * likeness that is mutual and clear. Never by position, and never across different keys. It serves rows, the records of
 * a document, and list items. Maps indexes of `newer` to indexes of `older`.
 */
export function findSuccessors(
  older: readonly unknown[],
  newer: readonly unknown[],
  { key, type, known = new Map(), by, areItems }: SuccessionOptions = {},
): Map<number, number> {
  const pairs = new Pairs(older.length, newer.length, known);
  if (pairs.isComplete) return pairs.found;
  const { fields: all, count } = fieldsOf(older, newer);
  const fields = all.filter((field) => !isRenumbered(field, all));
  if (fields.length === 0) return pairs.found;
  const { ids, label } = keyAmong(fields, key, type);
  const isComparable = 2 * fields.length >= count;
  if (isComparable) pairs.addEqual(fields, { inOrder: true });
  if (by === "content") return pairs.found;
  if (ids.length > 0) pairs.addEqual(ids);
  if (by === "key" || !isComparable || pairs.isComplete) return pairs.found;

  const identifiers = ids.length > 0 ? ids : fields.filter((field) => rankAsId(field, type) > 0);
  const mayBeSame: Judge = (before, after) =>
    identifiers.every((field) => !differs(field, before, after)) &&
    (label === undefined || isNear(label.before[before], label.after[after]));
  if (label && isUnique(label)) {
    // Another code, such as an order's number under a name that is not known, speaks against it if more has changed.
    const codes = fields.filter(
      (field) => isText(field) && isUnique(field) && /^\S*\d\S*$/.test(field.before[0] ?? ""),
    );
    const changed = (among: readonly Field[], before: number, after: number) =>
      among.filter((field) => differs(field, before, after)).length;
    pairs.addEqual([label], {
      accepts: (before, after) =>
        mayBeSame(before, after) &&
        (changed(codes, before, after) === 0 || changed(fields, before, after) === 1),
    });
  }
  addAlike(
    pairs,
    fields,
    (before, after, likeness) =>
      mayBeSame(before, after) &&
      (likeness > 0.5 || (likeness === 0.5 && areItems === true && label !== undefined)),
  );
  return pairs.found;
}

/** Whether a file's only record is still about the same thing: its key says so or, without one, most of its text. */
export function isSameThing(older: unknown, newer: unknown, { key, type }: SuccessionOptions): boolean {
  if (findSuccessors([older], [newer], { key, type }).size > 0) return true;
  const { fields } = fieldsOf([older], [newer]);
  if (keyAmong(fields, key, type).ids.length > 0) return false;
  const texts = fields.filter(isText);
  return (
    texts.length === 0 ||
    2 * texts.filter(({ before, after }) => isNear(before[0], after[0])).length > texts.length
  );
}

type Judge = (before: number, after: number) => boolean;

class Pairs {
  readonly found: Map<number, number>;
  /** The indexes that have no partner yet. */
  readonly before: Set<number>;
  readonly after: Set<number>;

  constructor(older: number, newer: number, known: ReadonlyMap<number, number>) {
    this.found = new Map();
    this.before = new Set(Array(older).keys());
    this.after = new Set(Array(newer).keys());
    for (const [after, before] of known) this.add(before, after);
  }

  get isComplete(): boolean {
    return this.before.size === 0 || this.after.size === 0;
  }

  add(before: number, after: number): void {
    this.found.set(after, before);
    this.before.delete(before);
    this.after.delete(after);
  }

  /** Pairs the things that agree in these fields, where nothing else does. With `inOrder`, equals are interchangeable. */
  addEqual(
    fields: readonly Field[],
    { inOrder, accepts }: { inOrder?: boolean; accepts?: Judge } = {},
  ): void {
    const older = groupBy(this.before, (index) => valuesAt(fields, "before", index));
    for (const [values, newer] of groupBy(this.after, (index) => valuesAt(fields, "after", index))) {
      const equals = older.get(values) ?? [];
      if (!inOrder && equals.length + newer.length > 2) continue;
      for (const [at, after] of newer.slice(0, equals.length).entries())
        if (accepts?.(equals[at]!, after) !== false) this.add(equals[at]!, after);
    }
  }
}

function keyAmong(fields: readonly Field[], key: readonly string[] | undefined, type?: string): InferredKey {
  const inferred = inferKey(fields, type);
  const given = fields.filter(({ pointer }) => key?.includes(pointer));
  return given.length > 0 && given.length === key?.length ? { ...inferred, ids: given } : inferred;
}

/** Pairs two things that agree in most fields, are each other's best match, and agree in more than others do too. */
function addAlike(
  pairs: Pairs,
  fields: readonly Field[],
  accepts: (before: number, after: number, likeness: number) => boolean,
): void {
  const wordsAt = (side: "before" | "after", index: number): string[] =>
    fields.flatMap((field, at) => wordsOf(field[side][index]).map((word) => `${at} ${word}`));
  const sharers = groupBy(
    [...pairs.before].flatMap((index) => wordsAt("before", index).map((word) => ({ word, index }))),
    ({ word }) => word,
  );
  const candidates = [...pairs.after].flatMap((after) => {
    const lists = wordsAt("after", after).map((word) => sharers.get(word) ?? []);
    const proposed = new Set(
      lists.flatMap((list) => (list.length > MAX_SHARERS ? [] : list.map(({ index }) => index))),
    );
    return [...proposed].flatMap((before) => {
      const filled = fields.filter((field) => field.before[before] || field.after[after]);
      const agreeing = filled.filter((field) => isNear(field.before[before], field.after[after]));
      const likeness = agreeing.length / filled.length;
      return accepts(before, after, likeness) ? { before, after, agreeing, likeness } : [];
    });
  });
  const rivals = [
    groupBy(candidates, ({ before }) => before),
    groupBy(candidates, ({ after }) => after),
  ] as const;
  const lookalikes = new Map<string, Map<string, unknown[]>>();
  for (const candidate of candidates) {
    const { before, after, agreeing, likeness } = candidate;
    const others = [...(rivals[0].get(before) ?? []), ...(rivals[1].get(after) ?? [])];
    if (others.some((other) => other !== candidate && other.likeness >= likeness)) continue;
    const subset = agreeing.map(({ pointer }) => pointer).join();
    const groups =
      lookalikes.get(subset) ??
      groupBy(fields[0]!.before.keys(), (index) => valuesAt(agreeing, "before", index));
    lookalikes.set(subset, groups);
    if (groups.get(valuesAt(agreeing, "before", before) ?? "")?.length === 1) pairs.add(before, after);
  }
}

/** Whether the field only counts the rows, and has been counted again: some row is the same but for its number. */
function isRenumbered(field: Field, fields: readonly Field[]): boolean {
  const rises = (values: readonly string[]): boolean =>
    values.every((value, at) => /^\d+$/.test(value) && Number(value) > Number(values[at - 1] ?? -1));
  const { before, after } = field;
  if (fields.length < 2 || before[0] !== after[0] || Number(before[0]) > 1 || !rises(before) || !rises(after))
    return false;
  const others = fields.filter((other) => other !== field);
  const older = groupBy(before.keys(), (index) => valuesAt(others, "before", index));
  const numbers = new Set(before);
  return after.some(
    (number, index) =>
      numbers.has(number) &&
      older.get(valuesAt(others, "after", index) ?? "")?.every((old) => before[old] !== number),
  );
}

/** Undefined where none of the fields is filled. */
function valuesAt(fields: readonly Field[], side: "before" | "after", index: number): string | undefined {
  const values = fields.map((field) => field[side][index]);
  return values.some(Boolean) ? values.join("\0") : undefined;
}

function differs(field: Field, before: number, after: number): boolean {
  const [old, now] = [field.before[before], field.after[after]];
  return old !== "" && now !== "" && old !== now;
}

/** Whether one text is the other with words added or, if they are long, with a few changed. Numbers must be equal. */
function isNear(a = "", b = ""): boolean {
  if (a === b) return true;
  if (!/\p{L}/u.test(a) || !/\p{L}/u.test(b)) return false;
  const [first, second] = [wordsOf(a), new Set(wordsOf(b))];
  const shared = first.filter((word) => second.has(word)).length;
  const fewest = Math.min(first.length, second.size);
  return shared === fewest || (fewest >= 8 && shared >= 0.7 * Math.max(first.length, second.size));
}

function wordsOf(text = ""): string[] {
  return [...new Set(text.match(/[\p{L}\p{N}]+(?:[-./@][\p{L}\p{N}]+)*/gu))];
}
