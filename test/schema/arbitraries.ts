import fc from "fast-check";

// Few names and values, so that a random value often meets a random schema's rules.
const name = fc.constantFrom("a", "b", "ab", "1", "isPrototypeOf");
const scalar = fc.constantFrom(
  null,
  true,
  false,
  0,
  1,
  2,
  -1,
  1.5,
  1e20,
  "",
  "a",
  "b",
  "ab",
  "😀",
  "2024-02-29",
);
const count = fc.nat(3);
const bound = fc.constantFrom(-1, 0, 1, 1.5, 2);
const pattern = fc.constantFrom("^a", "b$", "^.$", "\\d");
const type = fc.constantFrom("object", "object", "array", "string", "integer", "number", "boolean", "null");
const plain = { noNullPrototype: true };

export const { value: jsonValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(name, tie("value"), { maxKeys: 3, ...plain }),
  ),
}));

function keywordsAround(subschema) {
  const list = fc.array(subschema, { minLength: 1, maxLength: 3 });
  const byName = fc.dictionary(name, subschema, { maxKeys: 3, ...plain });
  const names = fc.uniqueArray(name, { maxLength: 2 });
  const tagged = (tag) =>
    byName.map((properties) => ({
      type: "object",
      properties: { ...properties, a: { const: tag } },
      required: ["a"],
    }));
  const alone = {
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    enum: fc.array(jsonValue, { minLength: 1, maxLength: 4 }),
    const: jsonValue,
    description: fc.constant("Words"),
    default: jsonValue,
    $ref: fc.constantFrom("#", "#/$defs/one", "#/$defs/two"),
    allOf: list,
    anyOf: list,
    oneOf: list,
    not: subschema,
    minLength: count,
    maxLength: count,
    pattern,
    format: fc.constant("date"),
    minimum: bound,
    maximum: bound,
    exclusiveMinimum: bound,
    exclusiveMaximum: bound,
    multipleOf: fc.constantFrom(0.5, 2),
    items: subschema,
    prefixItems: list,
    minItems: count,
    maxItems: count,
    uniqueItems: fc.boolean(),
    properties: byName,
    required: names,
    additionalProperties: subschema,
    propertyNames: subschema,
    minProperties: count,
    maxProperties: count,
    dependentSchemas: byName,
    patternProperties: fc.dictionary(pattern, subschema, { maxKeys: 2, ...plain }),
    dependentRequired: fc.dictionary(name, names, { maxKeys: 2, ...plain }),
  };
  const together = (keywords, ...requiredKeys) => fc.record(keywords, { requiredKeys });
  return [
    ...Object.entries(alone).map(([keyword, value]) => fc.record({ [keyword]: value })),
    together(
      {
        type: fc.constant("object"),
        properties: byName,
        required: names,
        additionalProperties: fc.boolean(),
      },
      "properties",
    ),
    together({ type: fc.constant("array"), prefixItems: list, items: subschema, minItems: count }, "type"),
    // On its own, because Ajv skips it beside prefixItems if the array is empty.
    together({ contains: subschema, minContains: count, maxContains: count }, "contains").map((part) => ({
      allOf: [part],
    })),
    // oxlint-disable-next-line unicorn/no-thenable -- the keyword's name
    together({ if: subschema, then: subschema, else: subschema }, "if"),
    fc.record({ oneOf: fc.tuple(tagged("a"), tagged(1)) }),
  ];
}

function schemaOfDepth(depth) {
  const leaf = fc.oneof(fc.boolean(), fc.record({ type }, plain));
  if (depth === 0) return leaf;
  const keywords = fc.array(fc.oneof(...keywordsAround(schemaOfDepth(depth - 1))), {
    minLength: 1,
    maxLength: 3,
  });
  return fc.oneof(
    { weight: 1, arbitrary: leaf },
    { weight: 4, arbitrary: keywords.map((parts) => Object.assign({}, ...parts)) },
  );
}

/** A 2020-12 schema that mixes every keyword but the `unevaluated` ones, with two definitions that may be recursive. */
export const jsonSchema = fc
  .tuple(
    schemaOfDepth(3).filter((root) => typeof root === "object"),
    schemaOfDepth(2),
    schemaOfDepth(2),
  )
  .map(([root, one, two]) => JSON.parse(JSON.stringify({ ...root, $defs: { one, two } })));
