import { getField } from "../../base/index.js";
import { alternativesOf, declaredProperty, takesType } from "../../documents/index.js";
import {
  hasFormat,
  isDictionary,
  type JsonType,
  jsonTypeOf,
  MAX_ALIKE_FIELDS,
  type ObjectTally,
  orderedFields,
  type ScalarTally,
  type Shape,
  sharedType,
} from "../../documents/profile/index.js";
import { definitionName, type JsonSchema, referenced, type SchemaObject } from "../../schema/model/index.js";
import { type FieldPath, type Inference, inferField, inferMembers, inferSchema } from "./infer-schema.js";

export type Widening = { readonly path: FieldPath } & (
  | { readonly kind: "added" | "optional" | "filled" | "dictionary" }
  | { readonly kind: "type"; readonly type: JsonType }
  | { readonly kind: "format"; readonly format: string }
);

export interface Widened {
  readonly schema: SchemaObject;
  readonly widenings: readonly Widening[];
}

/** The values of a shape that are all lists, all objects, or scalars that can be read in the same ways. */
interface ShapeVariant extends Shape {
  /** The types that the values can be given as, the preferred one first. */
  readonly types: readonly JsonType[];
}

interface WideningWalk extends Inference {
  readonly root: SchemaObject;
  readonly widenings: Widening[];
  /** Values under a `$ref`. They wait their turn, as the definition may be the very one that is being widened. */
  readonly deferred: { readonly $ref: string; readonly variant: ShapeVariant; readonly path: FieldPath }[];
}

/** Past this many new subschemas, the rarest objects are left open, so that a person can still review the module. */
const REVIEWABLE_SUBSCHEMAS = 400;

/**
 * The least wider schema that has a place for all the values of a shape; with no schema, their own. Only `type`, `format`,
 * `required` and the set of fields give way. Any other keyword is somebody's decision, and is left to refuse a value.
 */
export function widenSchema(
  given: SchemaObject | undefined,
  shape: Shape,
  describe: Inference["describe"],
): Widened {
  for (let rareBelow = 1; ; rareBelow *= 2) {
    const walk = {
      root: given ?? {},
      describe,
      rareBelow,
      written: { count: 0 },
      widenings: [],
      deferred: [],
    };
    const schema = given === undefined ? inferSchema(shape, [], walk) : widenRoot(given, shape, walk);
    if (walk.written.count <= REVIEWABLE_SUBSCHEMAS || rareBelow * 20 > shape.count)
      return { schema, widenings: walk.widenings };
  }
}

function widenRoot(given: SchemaObject, shape: Shape, walk: WideningWalk): SchemaObject {
  let schema = widenAll(given, [shape], [], walk);
  for (const { $ref, variant, path } of walk.deferred) {
    const [name, target] = [definitionName($ref), referenced(schema, $ref)];
    if (typeof target !== "object") continue;
    const wider = widen(target, variant, path, walk);
    if (wider !== target)
      schema = name === undefined ? wider : { ...schema, $defs: { ...schema.$defs, [name]: wider } };
  }
  return schema;
}

function widenAll<Given extends JsonSchema>(
  given: Given,
  shapes: readonly Shape[],
  path: FieldPath,
  walk: WideningWalk,
): Given | SchemaObject {
  if (typeof given !== "object") return given;
  return shapes
    .flatMap(variantsOf)
    .reduce<SchemaObject>((schema, one) => widen(schema, one, path, walk), given);
}

function variantsOf({ scalars = [], lists, objects }: Shape): ShapeVariant[] {
  const variants = scalars.map((tally): ShapeVariant => ({
    count: tally.count,
    position: 0,
    scalars: [tally],
    types: tally.kinds.map(jsonTypeOf),
  }));
  if (lists) variants.push({ count: lists.count, position: 0, lists, types: ["array"] });
  if (objects) variants.push({ count: objects.count, position: 0, objects, types: ["object"] });
  return variants;
}

function widen(
  schema: SchemaObject,
  variant: ShapeVariant,
  path: FieldPath,
  walk: WideningWalk,
): SchemaObject {
  if (schema.$ref !== undefined && takes(schema, variant.types, walk)) {
    walk.deferred.push({ $ref: schema.$ref, variant, path });
    return schema;
  }
  if (schema.allOf !== undefined || schema.enum !== undefined || "const" in schema) return schema;
  if (schema.type === undefined && (schema.anyOf ?? schema.oneOf) !== undefined)
    return widenUnion(schema, variant, path, walk);
  const taken = variant.types.filter((type) => takesType(schema, type));
  if (schema.$ref !== undefined || taken.length === 0) return addType(schema, variant, path, walk);
  if (variant.lists) return widenList(schema, variant.lists.items, path, walk);
  if (variant.objects) return widenFields(schema, variant.objects, path, walk);
  const { format } = schema;
  if (
    format === undefined ||
    taken[0] !== "string" ||
    variant.scalars?.every((one) => fitsFormat(one, format))
  )
    return schema;
  walk.widenings.push({ kind: "format", path, format });
  const { format: _, ...free } = schema;
  return free;
}

/** A date of unclear order is no reason to give up the format. Its own document fails instead. */
function fitsFormat({ kinds, examples }: ScalarTally, format: string): boolean {
  return (
    kinds.some((kind) => kind === format || (kind === "unclear-date" && format === "date")) ||
    examples.every((text) => hasFormat(text, format))
  );
}

function addType(
  schema: SchemaObject,
  variant: ShapeVariant,
  path: FieldPath,
  walk: WideningWalk,
): SchemaObject {
  if (path.length === 0) return schema;
  // Text in a column of numbers is a change of type. A number in a column of text is not.
  const isDecimal = variant.types.includes("number") && takesType(schema, "integer");
  const type = isDecimal ? "number" : (variant.types[0] ?? "string");
  walk.widenings.push({ kind: "type", path, type });
  const types = [schema.type ?? []].flat();
  if (schema.$ref === undefined && ![type, ...types].some((one) => one === "object" || one === "array")) {
    const [only, ...more] = [...types.filter((one) => !(one === "integer" && type === "number")), type];
    const wider = more.length === 0 ? only : [only, ...more];
    return { ...schema, ...(type === "string" && inferSchema(variant, path, walk)), type: wider };
  }
  const { description, ...branch } = schema;
  return {
    anyOf: [branch, inferSchema(variant, path, walk)],
    ...(description !== undefined && { description }),
  };
}

function widenUnion(
  schema: SchemaObject,
  variant: ShapeVariant,
  path: FieldPath,
  walk: WideningWalk,
): SchemaObject {
  const keyword = schema.anyOf === undefined ? "oneOf" : "anyOf";
  const branches = schema[keyword] ?? [];
  const able = branches.filter((branch) => takes(branch, variant.types, walk));
  // A sum of objects may hold some for each branch, so each document is left to widen its own.
  if (able.length > 1 && variant.count > 1 && variant.scalars === undefined) return schema;
  const branch =
    nearestBranch(able, variant, path, walk) ??
    branches.find((one) => variant.types.includes("number") && takes(one, ["integer"], walk));
  if (branch === undefined) {
    walk.widenings.push({ kind: "type", path, type: variant.types[0] ?? "string" });
    return { ...schema, [keyword]: [...branches, inferSchema(variant, path, walk)] };
  }
  const wider = typeof branch === "object" ? widen(branch, variant, path, walk) : branch;
  return wider === branch ? schema : { ...schema, [keyword]: branches.with(branches.indexOf(branch), wider) };
}

/** The branch that has the value's tag, and would have to change least. */
function nearestBranch(
  branches: readonly JsonSchema[],
  variant: ShapeVariant,
  path: FieldPath,
  walk: WideningWalk,
): JsonSchema | undefined {
  if (branches.length < 2) return branches[0];
  const costs = branches.map((branch) => {
    const trial = { ...walk, written: { count: 0 }, widenings: [], deferred: [] };
    const [resolved = {}] = alternativesOf(branch, walk.root);
    widen(resolved, variant, path, trial);
    return isTaggedOtherwise(resolved, variant) ? Number.MAX_VALUE : trial.widenings.length;
  });
  return branches[costs.indexOf(Math.min(...costs))];
}

function isTaggedOtherwise({ properties = {} }: SchemaObject, { objects }: Shape): boolean {
  return (
    objects !== undefined &&
    Object.entries(properties).some(
      ([key, tag]) =>
        typeof tag === "object" &&
        "const" in tag &&
        JSON.stringify(tag.const).replace(/^"(.*)"$/, "$1") !==
          getField(objects.fields, key)?.scalars?.[0]?.examples[0],
    )
  );
}

function widenList(
  schema: SchemaObject,
  items: readonly Shape[],
  path: FieldPath,
  walk: WideningWalk,
): SchemaObject {
  if (items.length === 0 || schema.prefixItems !== undefined) return schema;
  const { maxItems, ...unbounded } = schema;
  if (maxItems === 0) {
    walk.widenings.push({ kind: "filled", path });
    return { ...unbounded, items: inferMembers(items, path, walk) };
  }
  const wider = schema.items && widenAll(schema.items, items, [...path, null], walk);
  return wider === schema.items ? schema : { ...schema, items: wider };
}

function widenFields(
  given: SchemaObject,
  objects: ObjectTally,
  path: FieldPath,
  walk: WideningWalk,
): SchemaObject {
  let schema = given;
  const unknown: [string, Shape][] = [];
  for (const [key, field] of orderedFields(objects)) {
    const declared = declaredProperty(schema, key);
    const wider = declared === undefined ? undefined : widenAll(declared, [field], [...path, key], walk);
    if (wider === undefined) unknown.push([key, field]);
    else if (wider !== declared) schema = { ...schema, properties: { ...schema.properties, [key]: wider } };
  }
  if ((unknown.length > 0 || objects.entries) && schema.patternProperties === undefined)
    schema = makeRoom(schema, { objects, unknown }, path, walk);
  if (objects.entries) return schema;
  const missing =
    schema.required?.filter((key) => getField(objects.fields, key)?.count !== objects.count) ?? [];
  if (missing.length === 0) return schema;
  for (const key of missing) walk.widenings.push({ kind: "optional", path: [...path, key] });
  return { ...schema, required: schema.required?.filter((key) => !missing.includes(key)) };
}

interface NewKeys {
  readonly objects: ObjectTally;
  readonly unknown: readonly [string, Shape][];
}

function makeRoom(schema: SchemaObject, keys: NewKeys, path: FieldPath, walk: WideningWalk): SchemaObject {
  const { properties, additionalProperties: others } = schema;
  const values = keys.objects.entries ? [keys.objects.entries] : keys.unknown.map(([, shape]) => shape);
  if (typeof others === "object" && Object.keys(others).length > 0) {
    const wider = widenAll(others, values, [...path, null], walk);
    return wider === others ? schema : { ...schema, additionalProperties: wider };
  }
  // An open object that declares nothing is meant to be free.
  if (others !== false && Object.keys(properties ?? {}).length === 0) return schema;
  if (keys.objects.entries || (path.length > 0 && turnsOutDictionary(schema, path.at(-1) ?? "", keys))) {
    walk.widenings.push({ kind: "dictionary", path });
    return { ...schema, additionalProperties: inferMembers(values, path, walk) };
  }
  for (const [key] of keys.unknown) walk.widenings.push({ kind: "added", path: [...path, key] });
  const added = keys.unknown.map(([key, shape]) => [key, inferField(shape, [...path, key], walk)] as const);
  return { ...schema, properties: { ...properties, ...Object.fromEntries(added) } };
}

/** Whether an object that was taken for fields shows itself a dictionary, by the keys that it now brings. */
function turnsOutDictionary(
  { properties = {} }: SchemaObject,
  name: string,
  { objects, unknown }: NewKeys,
): boolean {
  const declared = Object.values(properties);
  if (declared.length === 0) return isDictionary(name, objects);
  const type = sharedType(unknown.map(([, shape]) => shape));
  if (type === undefined || !declared.every((field) => typeof field === "object" && takesType(field, type)))
    return false;
  const isAllNew = unknown.length === objects.fieldCount;
  return (isAllNew && unknown.length > 1) || declared.length + unknown.length > MAX_ALIKE_FIELDS;
}

function takes(schema: JsonSchema, types: readonly JsonType[], { root }: WideningWalk): boolean {
  return alternativesOf(schema, root).some((one) => types.some((type) => takesType(one, type)));
}
