import { expect, test } from "vitest";
import { checkCompatibility } from "../../src/evolution/compatibility/check-compatibility.js";
import { describeChange, describeEvolution } from "../../src/evolution/diff/describe-evolution.js";
import { diffSchemas } from "../../src/evolution/diff/diff-schemas.js";
import { listOf, object, text } from "./schemas.js";

const number = { type: "number" };
const tagged = (kind: string, fields = {}) => object({ kind: { const: kind }, ...fields }, ["kind"]);
const lines = (older: unknown, newer: unknown) => diffSchemas(older, newer).map(describeChange);

test("changes are data, each with the path of the values that it concerns", () => {
  const older = object({
    vendor_name: text,
    fax: number,
    lines: listOf(object({ qty: { type: "integer" } })),
    state: { enum: ["open"] },
  });
  const newer = object(
    {
      vendorName: text,
      paid: { type: "boolean" },
      lines: listOf(object({ qty: number }, ["qty"])),
      state: { enum: ["open", "void"] },
    },
    ["paid"],
  );

  expect(diffSchemas(older, newer)).toEqual([
    { kind: "field_added", path: "/paid", required: true, type: "boolean" },
    { kind: "field_removed", path: "/fax", required: false, type: "number" },
    { kind: "field_renamed", path: "/vendorName", from: "/vendor_name" },
    { kind: "field_made_required", path: "/lines/*/qty" },
    { kind: "widened", path: "/lines/*/qty", before: "integer", after: "number" },
    { kind: "enum_value_added", path: "/state", value: "void" },
  ]);
});

test.each<[unknown, unknown, ...string[]]>([
  [{ ...text, maxLength: 9 }, { ...text, maxLength: 5 }, "(root): narrowed from maxLength 9 to maxLength 5"],
  [text, number, "(root): changed from string to number"],
  [text, { ...text, format: "date" }, '(root): narrowed from no format to format "date"'],
  [
    { ...number, minimum: 0 },
    { anyOf: [{ ...number, minimum: 0 }, { type: "null" }] },
    "(root): widened from number to number or null",
  ],
  [
    object({}),
    { ...object({}), additionalProperties: false },
    "(root): narrowed from other fields allowed to no other fields",
  ],
  [{ additionalProperties: text }, { additionalProperties: number }, "/*: changed from string to number"],
  [listOf(text), { ...listOf(text), minItems: 1 }, "(root): narrowed from no minItems to minItems 1"],
  [{ prefixItems: [text, text] }, { prefixItems: [text, number] }, "/1: changed from string to number"],
  [{ required: ["a/b"] }, {}, "/a~1b: made optional"],
  [object({}), object({ "a\nb": text }), '"/a\\nb": optional field added (string)'],
  [
    object({ a: { ...text, description: "Old" } }),
    object({ a: { ...text, description: "New" } }),
    '/a: description changed to "New"',
  ],
  [object({ vendor: text }), object({ supplier: text }), "/supplier: likely renamed from /vendor"],
  [
    object({ fax: { ...text, description: "Fax" } }),
    object({ email: { ...text, description: "Email" } }),
    "/email: optional field added (string)",
    "/fax: optional field removed (string)",
  ],
  [
    { oneOf: [tagged("card"), tagged("cash")] },
    { oneOf: [tagged("wire"), tagged("cash"), tagged("card", { last4: text })] },
    '(root): variant added (object with "kind": "wire")',
    '/last4: optional field added (string), in the object with "kind": "card"',
  ],
  [
    { ...object({ a: text }), anyOf: [{ required: ["x"] }, { required: ["y"] }] },
    { ...object({ a: number }), oneOf: [{ required: ["x"] }, { required: ["y"] }] },
    "/a: changed from string to number",
    "(root): narrowed from any of the variants to exactly one of the variants",
  ],
  [
    { dependentRequired: { a: ["b"] } },
    { dependentRequired: { a: ["b", "c"] } },
    '/c: made required, if "a" is present',
  ],
  [
    object({ a: text }),
    { ...object({ a: number }), not: { required: ["b"] } },
    "/a: changed from string to number",
    '(root): narrowed from no not to not {"required":["b"]}',
  ],
])("%j to %j", (older, newer, ...expected) => {
  expect(lines(older, newer)).toEqual(expected);
});

test.each<[string, unknown, unknown]>([
  ["nullable", { type: ["string", "null"] }, { anyOf: [{ type: "null" }, text] }],
  ["an enum", { ...text, enum: ["a", "b"] }, { oneOf: [{ const: "b" }, { const: "a" }] }],
  ["a bound", { type: "integer", exclusiveMinimum: 0 }, { type: "integer", minimum: 1 }],
  ["a pattern", { ...text, pattern: "^\\d+$" }, { ...text, pattern: "^[0-9][0-9]*$" }],
  [
    "defaults",
    listOf(object({})),
    { ...listOf({ ...object({}, []), additionalProperties: true }), minItems: 0, uniqueItems: false },
  ],
  [
    "allOf",
    object({ a: text, b: number }, ["a", "b"]),
    { allOf: [object({ b: number }, ["b"]), object({ a: text }, ["a"])] },
  ],
  [
    "a reference in another draft",
    object({ a: { ...text, description: "A" } }),
    {
      $schema: "http://json-schema.org/draft-07/schema#",
      ...object({ a: { $ref: "#/definitions/x" } }),
      definitions: { x: { ...text, description: "A" } },
    },
  ],
  [
    "recursion",
    { ...object({ next: { $ref: "#" } }), description: "Node" },
    {
      $ref: "#/$defs/node",
      $defs: { node: { ...object({ next: { $ref: "#/$defs/node" } }), description: "Node" } },
    },
  ],
])("two spellings of %s give no change", (_, older, newer) => {
  expect([diffSchemas(older, newer), diffSchemas(newer, older)]).toEqual([[], []]);
});

test("a shared definition's change is told at each place that uses it", () => {
  const order = (zip: object) => ({
    ...object({ billing: { $ref: "#/$defs/a" }, shipping: { $ref: "#/$defs/a" } }),
    $defs: { a: object({ zip }) },
  });

  expect(diffSchemas(order(text), order(number)).map(({ path }) => path)).toEqual([
    "/billing/zip",
    "/shipping/zip",
  ]);
});

test("a recursive type's change is told once", () => {
  const node = (fields: object) =>
    object({
      ...fields,
      parent: { anyOf: [{ $ref: "#" }, { type: "null" }] },
      children: listOf({ $ref: "#" }),
    });

  expect(lines(node({ id: text }), node({ id: number }))).toEqual(["/id: changed from string to number"]);
});

test("a schema that cannot be read is refused", () => {
  expect(() => diffSchemas(text, { minimum: "0" })).toThrow(
    expect.objectContaining({ code: "invalid_schema" }),
  );
});

test("an evolution is described with its verdicts and a value that breaks", () => {
  const older = object({ total: number }, ["total"]);
  const newer = object({ total: number, currency: text }, ["total", "currency"]);

  expect(describeEvolution(diffSchemas(older, newer), checkCompatibility(older, newer, { keys: "declared" })))
    .toMatchInlineSnapshot(`
    "- /currency: required field added (string)

    Backward (old data, new schema): incompatible
      The old schema accepts this and the new one does not: {"total":0}
    Forward (new data, old schema): compatible"
  `);
});

test("a described recursive type is the same with one level written out", () => {
  const node = (next: object) => ({ ...object({ next }), description: "A link." });
  const [rolled, unrolled] = [node({ $ref: "#" }), node(node({ $ref: "#" }))];

  expect([...lines(rolled, unrolled), ...lines(unrolled, rolled)]).toEqual([]);
});

test("a flag that is false is one that is left out, but a default of false is a default", () => {
  expect(lines({}, { deprecated: false, readOnly: false, writeOnly: false })).toEqual([]);
  expect(diffSchemas({}, { deprecated: true, default: false })).toMatchObject([
    { keyword: "default" },
    { keyword: "deprecated" },
  ]);
});
