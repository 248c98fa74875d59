import { getField, setField } from "../../base/index.js";
import { isFields, isItems, MAX_TYPED_DEPTH, type Value } from "../content/content.js";
import { Written } from "../content/written.js";
import { kindsOf, type ScalarKind } from "./scalar-kinds.js";

/**
 * A summary of all the values that stand at one path, as plain JSON. Adding shapes is commutative and associative, so the
 * sum for an input does not depend on the order of its documents.
 */
export interface Shape {
  count: number;
  /** For a field: the sum of its indexes in its objects, from which the fields get their order. */
  position: number;
  /** The values are nested too deeply to be described. */
  isOpaque?: true;
  scalars?: ScalarTally[];
  /** The shape of one value has an entry in `items` for each item. A sum has one entry for them all, or none. */
  lists?: { count: number; items: Shape[] };
  objects?: ObjectTally;
}

/** The scalars that can be read in the same ways. */
export interface ScalarTally {
  readonly kinds: readonly ScalarKind[];
  count: number;
  /** The first few distinct values in sorted order, as text. A sum leaves out long ones. */
  examples: string[];
  /** Some value is not among the examples. */
  hasMore?: true;
}

export interface ObjectTally {
  count: number;
  /** Empty once there are too many keys to tell apart. `entries` then sums up all their values. */
  fields: Record<string, Shape>;
  fieldCount: number;
  entries?: Shape;
}

const MAX_EXAMPLES = 8;
const MAX_EXAMPLE_LENGTH = 80;
const MAX_KEYS = 256;
export const MAX_COLUMNS = 5000;
const RARE_SHARE = 0.25;

export function emptyShape(): Shape {
  return { count: 0, position: 0 };
}

export function shapeOf(value: Value, position = 0, depth = 0): Shape {
  const one = { count: 1, position };
  if (depth > MAX_TYPED_DEPTH) return { ...one, isOpaque: true };
  if (isItems(value))
    return { ...one, lists: { count: 1, items: value.map((item) => shapeOf(item, 0, depth + 1)) } };
  if (!isFields(value)) {
    const text = value instanceof Written ? value.text : String(value);
    return { ...one, scalars: [{ kinds: kindsOf(value), count: 1, examples: [text] }] };
  }
  const fields: Record<string, Shape> = {};
  let fieldCount = 0;
  for (const [key, field] of Object.entries(value))
    setField(fields, key, shapeOf(field, fieldCount++, depth + 1));
  return { ...one, objects: { count: 1, fields, fieldCount } };
}

/** Like `sumShapes`, for whole documents, whose keys are fields however many they are. */
export function sumRows(shapes: readonly Shape[]): Shape {
  const sum = emptyShape();
  for (const shape of shapes) addShape(sum, shape, { isDocument: true });
  return sum;
}

export function sumShapes(shapes: Iterable<Shape>): Shape {
  const sum = emptyShape();
  for (const shape of shapes) addShape(sum, shape);
  return sum;
}

/** Adds `shape` to `sum`, which shares nothing with it afterwards. A whole document may have as many keys as a wide table. */
export function addShape(sum: Shape, shape: Shape, { isDocument = false } = {}): void {
  sum.count += shape.count;
  sum.position += shape.position;
  if (shape.isOpaque) makeOpaque(sum);
  if (sum.isOpaque) return;
  for (const tally of shape.scalars ?? []) addScalars((sum.scalars ??= []), tally);
  if (shape.lists) {
    const lists = (sum.lists ??= { count: 0, items: [] });
    lists.count += shape.lists.count;
    for (const item of shape.lists.items) addShape((lists.items[0] ??= emptyShape()), item);
  }
  if (shape.objects)
    addObjects((sum.objects ??= { count: 0, fields: {}, fieldCount: 0 }), shape.objects, isDocument);
}

function addScalars(tallies: ScalarTally[], { kinds, count, examples, hasMore }: ScalarTally): void {
  let sum = tallies.find(
    (one) => one.kinds.length === kinds.length && one.kinds.every((kind, at) => kind === kinds[at]),
  );
  if (sum === undefined) {
    tallies.push((sum = { kinds, count: 0, examples: [] }));
    tallies.sort((a, b) => compareText(a.kinds.join(), b.kinds.join()));
  }
  sum.count += count;
  if (hasMore) sum.hasMore = true;
  for (const example of examples) {
    if (sum.examples.includes(example)) continue;
    const isLate = sum.examples.length === MAX_EXAMPLES && example > (sum.examples.at(-1) ?? "");
    if (isLate || example.length > MAX_EXAMPLE_LENGTH) sum.hasMore = true;
    else if (sum.examples.push(example) > 1) sum.examples.sort();
    if (sum.examples.splice(MAX_EXAMPLES).length > 0) sum.hasMore = true;
  }
}

function addObjects(sum: ObjectTally, { count, fields, entries }: ObjectTally, isDocument: boolean): void {
  sum.count += count;
  if (entries) addShape(mergeFields(sum), entries);
  for (const [key, field] of Object.entries(fields)) {
    let target = sum.entries ?? getField(sum.fields, key);
    if (target === undefined) {
      if (++sum.fieldCount > (isDocument ? MAX_COLUMNS : MAX_KEYS)) target = mergeFields(sum);
      else setField(sum.fields, key, (target = emptyShape()));
    }
    addShape(target, field);
  }
}

function mergeFields(objects: ObjectTally): Shape {
  objects.entries ??= sumShapes(Object.values(objects.fields));
  objects.fields = {};
  objects.fieldCount = 0;
  return objects.entries;
}

/** The fields in the order in which documents tend to give them, but for the rare ones, which come last. */
export function orderedFields({ count, fields }: ObjectTally): [key: string, shape: Shape][] {
  const rarity = (field: Shape): number => (field.count < count * RARE_SHARE ? count - field.count : 0);
  return Object.entries(fields).sort(
    ([aKey, a], [bKey, b]) =>
      rarity(a) - rarity(b) || a.position / a.count - b.position / b.count || compareText(aKey, bKey),
  );
}

/** Makes the deepest levels of a sum opaque until it has at most `maxPaths` paths. The top-level fields always stay. */
export function trimShape(sum: Shape, maxPaths: number): void {
  let level = childrenOf(sum);
  for (let paths = level.length; level.length > 0;) {
    const next = level.flatMap(childrenOf);
    paths += next.length;
    if (paths > maxPaths) return level.filter((shape) => childrenOf(shape).length > 0).forEach(makeOpaque);
    level = next;
  }
}

function childrenOf({ lists, objects }: Shape): Shape[] {
  return [
    ...(lists?.items ?? []),
    ...(objects?.entries ? [objects.entries] : Object.values(objects?.fields ?? {})),
  ];
}

function makeOpaque(shape: Shape): void {
  shape.isOpaque = true;
  shape.scalars = shape.lists = shape.objects = undefined;
}

/** By code unit, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
