import fc from "fast-check";

type Schema = boolean | Record<string, unknown>;

const NAMES = ["a", "b", "ab"];
const SCALARS = [
  null,
  true,
  false,
  -1,
  0,
  1,
  2,
  3,
  4,
  6,
  0.5,
  1.5,
  "",
  "a",
  "b",
  "ab",
  "ba",
  "aab",
  "1",
  "A",
  "😀",
  "2000-01-01",
];
const SMALL = [null, true, 0, 1, 0.5, "", "a", "ab", [], [0], {}, { a: 0 }, { b: "a" }];

/** Every small value that the schemas below can tell apart, more or less. */
export const UNIVERSE: unknown[] = [
  ...SCALARS,
  ...SMALL.flatMap((x) => [
    [x],
    [x, x, x],
    [0, 1, x],
    { a: x },
    { b: x },
    { ab: x },
    { c: x },
    { a: 0, b: 0, ab: x },
  ]),
  ...SMALL.flatMap((x) => SMALL.flatMap((y) => [[x, y], { a: x, b: y }, { a: x, c: y }, { ab: x, b: y }])),
  [],
  {},
];

const name = fc.constantFrom(...NAMES);
const names = fc.uniqueArray(name, { minLength: 1, maxLength: 2 });
const count = fc.integer({ min: 0, max: 3 });
const limit = fc.constantFrom(-1, 0, 0.5, 1, 2, 3);
const type = fc.constantFrom("string", "number", "integer", "boolean", "null", "array", "object");
const pattern = fc.constantFrom(
  "^a",
  "b$",
  "^a*$",
  "^[ab]+$",
  "a|1",
  "^.$",
  "^(ab|a)?$",
  "\\d",
  "^(?!a)",
  "^[^a]{1,2}$",
);
const value = fc.constantFrom<unknown>(...SCALARS, ...SMALL);

function keyword(depth: number): fc.Arbitrary<Record<string, unknown>> {
  const plain: Record<string, fc.Arbitrary<unknown>> = {
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    const: value,
    enum: fc.uniqueArray(value, { minLength: 1, maxLength: 4, selector: (each) => JSON.stringify(each) }),
    multipleOf: fc.constantFrom(0.5, 1, 2, 3),
    format: fc.constantFrom("date", "email"),
    uniqueItems: fc.boolean(),
    required: names,
    dependentRequired: fc.dictionary(name, names, { maxKeys: 1 }),
    pattern,
  };
  for (const each of ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]) plain[each] = limit;
  for (const each of ["Length", "Items", "Properties"]) plain[`min${each}`] = plain[`max${each}`] = count;
  const leaves = Object.entries(plain).map(([key, each]) => fc.record({ [key]: each }));
  if (depth === 0) return fc.oneof(...leaves, ...Array.from({ length: 6 }, () => fc.record({ type })));

  const inPlace = schema(depth - 1);
  const child = fc.oneof(
    { weight: 8, arbitrary: inPlace },
    { weight: 1, arbitrary: fc.constant({ $ref: "#" }) },
  );
  const branches = fc.array(inPlace, { minLength: 1, maxLength: 3 });
  const properties = fc.dictionary(name, child, { minKeys: 1 });
  const nested = [
    { properties },
    { properties, required: names, type: fc.constant("object") },
    { properties, additionalProperties: fc.constant(false) },
    { patternProperties: fc.dictionary(pattern, child, { maxKeys: 2 }) },
    { additionalProperties: child },
    { propertyNames: inPlace },
    { dependentSchemas: fc.dictionary(name, inPlace, { maxKeys: 1 }) },
    { items: child },
    { prefixItems: fc.array(child, { minLength: 1, maxLength: 2 }) },
    { contains: child, minContains: count, maxContains: fc.constantFrom(3, 4) },
    { not: inPlace },
    { allOf: branches },
    { anyOf: branches },
    { oneOf: branches },
    // oxlint-disable-next-line unicorn/no-thenable -- the keyword's name
    { if: inPlace, then: inPlace, else: inPlace },
  ].map((model) => fc.record<Record<string, unknown>>(model as Record<string, fc.Arbitrary<unknown>>));
  return fc.oneof(fc.oneof(...leaves), fc.oneof(...nested), fc.oneof(...nested));
}

const schemas: fc.Arbitrary<Schema>[] = [];
function schema(depth: number): fc.Arbitrary<Schema> {
  const merged = () =>
    fc
      .array(keyword(depth), { minLength: 1, maxLength: 3 })
      .map((parts): Schema => Object.assign({}, ...parts));
  return (schemas[depth] ??= fc.oneof(
    { weight: 12, arbitrary: merged() },
    { weight: 1, arbitrary: fc.boolean() },
  ));
}

function subschemasOf(root: unknown): Record<string, unknown>[] {
  if (typeof root !== "object" || root === null) return [];
  const children = Object.entries(root).flatMap(([key, child]): unknown[] => {
    if (/^(properties|patternProperties|dependentSchemas|prefixItems|allOf|anyOf|oneOf)$/.test(key))
      return Object.values(child);
    return /^(additionalProperties|items|contains|not|if|then|else)$/.test(key) ? [child] : [];
  });
  return [root as Record<string, unknown>, ...children.flatMap(subschemasOf)];
}

/** A schema and its next version, in which one keyword somewhere has come or gone. */
const edited = fc
  .tuple(schema(2), fc.nat(), fc.option(keyword(0), { freq: 2 }))
  .map(([older, index, added]): [Schema, Schema] => {
    const newer = JSON.parse(JSON.stringify(older)) as Schema;
    const places = subschemasOf(newer);
    const place = places[index % places.length] ?? {};
    const keys = Object.keys(place);
    if (added) Object.assign(place, added);
    else delete place[keys[index % keys.length] ?? ""];
    return [older, newer];
  });

export const schemaPairs = fc
  .oneof(edited, edited, fc.tuple(schema(1), schema(1)), fc.tuple(schema(2), schema(1)))
  .map((pair) => JSON.parse(JSON.stringify(pair)) as [Schema, Schema]);
