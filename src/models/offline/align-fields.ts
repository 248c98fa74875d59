import { bareKey } from "../../base/index.js";
import { type Content, type Fields, isItems, type Value } from "../../documents/content/index.js";
import {
  alternativesOf,
  currencyKey,
  declaredProperty,
  isPlaceholder,
  takesType,
  wantedBy,
} from "../../documents/index.js";
import { commonKinds, type Shape, sumShapes } from "../../documents/profile/index.js";
import type { SchemaObject } from "../../schema/model/index.js";

/**
 * Puts labels and columns in a type's own terms: "Order ID" fills `orderId`, a label that is given once fills a list,
 * and an empty one fills a field that must be there and may be null.
 */
export function alignFields(fields: Fields, { namedBy, blanks = [] }: Content, schema: SchemaObject): Fields {
  const keyFor = keyMatcher(fields, schema);
  const aligned = Object.entries(fields).flatMap(([given, value]): [string, Value][] => {
    const key = keyFor(given);
    if (
      isSpareCurrency(given, schema) ||
      (typeof value === "string" && isPlaceholder(value) && refusesText(schema, key))
    )
      return [];
    return [[key, namedBy === "label" && !isItems(value) && isList(schema, key) ? [value] : value]];
  });
  const nulls = blanks.map(keyFor).filter((key) => isFilledWithNull(schema, key));
  return Object.fromEntries([...aligned, ...nulls.map((key): [string, Value] => [key, null])]);
}

/** The shape that a kind's documents will have once `alignFields` has been through each. */
export function alignShape(shape: Shape, namedBy: Content["namedBy"], schema: SchemaObject): Shape {
  const { objects } = shape;
  if (objects === undefined || namedBy === "key") return shape;
  const keyFor = keyMatcher(objects.fields, schema);
  const fields = new Map<string, Shape>();
  for (const [given, written] of Object.entries(objects.fields)) {
    const key = keyFor(given);
    if (isSpareCurrency(given, schema)) continue;
    const field = withoutPlaceholders(written, declaredProperty(schema, key) && refusesText(schema, key));
    if (field.count === 0) continue;
    const isRepeated =
      declaredProperty(schema, key) === undefined ? field.lists !== undefined : isList(schema, key);
    fields.set(key, namedBy === "label" && isRepeated ? asList(field) : field);
  }
  for (const key of schema.required ?? [])
    if (isFilledWithNull(schema, key))
      fields.set(key, { position: 0, ...fields.get(key), count: objects.count });
  return { ...shape, objects: { ...objects, fields: Object.fromEntries(fields) } };
}

/** Gives the declared key that is another spelling of a given one. Each declared key is given out once. */
export function keyMatcher(given: object, schema: SchemaObject): (key: string) => string {
  const free = Object.keys(schema.properties ?? {}).filter((key) => !Object.hasOwn(given, key));
  return (key) => {
    if (declaredProperty(schema, key) !== undefined) return key;
    const index = free.findIndex((declared) => bareKey(declared) === bareKey(key));
    return index === -1 ? key : (free.splice(index, 1)[0] ?? key);
  };
}

/** An amount that the type keeps as text has its currency in it. */
function isSpareCurrency(key: string, schema: SchemaObject): boolean {
  if (declaredProperty(schema, key) !== undefined) return false;
  const amount = Object.keys(schema.properties ?? {}).find(
    (field) => bareKey(currencyKey(field)) === bareKey(key),
  );
  return (
    amount !== undefined &&
    !refusesText(schema, amount) &&
    !wantedBy(alternativesOf(declaredProperty(schema, amount), schema)).number
  );
}

function refusesText(schema: SchemaObject, key: string): boolean {
  return !wantedBy(alternativesOf(declaredProperty(schema, key), schema)).text;
}

/** An `n/a` among numbers, dates or truths is no value. Where the type has the field, it says which those are. */
function withoutPlaceholders(field: Shape, isValued: boolean | undefined): Shape {
  const values = field.scalars?.filter(({ kinds }) => kinds[0] !== "placeholder") ?? [];
  const kinds = commonKinds(values).filter((kind) => kind !== "null");
  if (!(
    isValued ??
    (kinds.length > 0 && kinds.every((kind) => ["integer", "number", "boolean", "date"].includes(kind)))
  ))
    return field;
  const absent = (field.scalars ?? []).reduce(
    (sum, tally) => sum + (values.includes(tally) ? 0 : tally.count),
    0,
  );
  const count = field.count - absent;
  return absent === 0
    ? field
    : { ...field, count, position: (field.position * count) / field.count, scalars: values };
}

function asList({ count, position, lists, ...single }: Shape): Shape {
  const items = sumShapes([
    ...(lists?.items ?? []),
    { ...single, count: count - (lists?.count ?? 0), position: 0 },
  ]);
  return { count, position, lists: { count, items: items.count > 0 ? [items] : [] } };
}

function isList(schema: SchemaObject, key: string): boolean {
  return alternativesOf(declaredProperty(schema, key), schema).every(({ type }) => type === "array");
}

function isFilledWithNull(schema: SchemaObject, key: string): boolean {
  return (
    schema.required?.includes(key) === true &&
    alternativesOf(declaredProperty(schema, key), schema).some((one) => takesType(one, "null"))
  );
}
