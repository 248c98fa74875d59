// oxlint-disable unicorn/no-thenable -- `then` is a keyword of JSON Schema
import { describe, expect, test } from "vitest";
import { expectVerdicts, issuesOf, moduleFor, objectOf } from "./modules.js";

const string = { type: "string" };
const number = { type: "number" };
const closed = { additionalProperties: false };
const json = JSON.parse;

/** Each case is a schema, the values that it accepts, and those that it rejects. */
function check(cases) {
  test.each(Object.entries(cases))("%s", (_, [schema, valid, invalid]) =>
    expectVerdicts(schema, { valid, invalid }),
  );
}

describe("where Zod differs from JSON Schema", () => {
  check({
    "a closed member of allOf stays closed": [
      { allOf: [objectOf({ a: string }, closed), objectOf({ b: string })] },
      [{ a: "x" }],
      [{ a: "x", b: "y" }],
    ],
    "a closed definition stays closed beside other properties": [
      objectOf(
        { b: string },
        { $ref: "#/$defs/A", $defs: { A: { anyOf: [objectOf({ a: string }, closed)] } } },
      ),
      [{ a: "x" }],
      [{ b: "y" }],
    ],
    "a rule for keys holds beside another member": [
      { allOf: [{ type: "object", propertyNames: { maxLength: 1 } }, objectOf({ ab: string })] },
      [{ a: 1 }],
      [{ ab: "x" }],
    ],
    "a branch whose field has the wrong type fails, though its refinements are skipped": [
      { type: "object", not: objectOf({ a: string }, { minProperties: 2 }) },
      [{ a: 1, b: 1 }, { a: "x" }],
      [{ a: "x", b: 1 }],
    ],
    "an optional field named constructor may be absent": [
      objectOf({ constructor: string }),
      [{}, { constructor: "x" }],
      [{ constructor: 1 }],
    ],
    "a required toString must be the object's own": [
      { type: "object", required: ["toString"] },
      [{ toString: 1 }],
      [{}],
    ],
    "a field named __proto__ is checked and kept": [
      json(
        '{ "type": "object", "properties": { "__proto__": { "type": "number" } }, "required": ["__proto__"] }',
      ),
      [json('{ "__proto__": 1 }')],
      [json('{ "__proto__": "x" }'), {}],
    ],
    "a tuple's required slot of any type must be there": [
      { type: "array", prefixItems: [string, true], minItems: 2 },
      [["a", null]],
      [["a"]],
    ],
    "a tuple has bounds beyond its slots": [
      { type: "array", prefixItems: [string], minItems: 2, maxItems: 3 },
      [["a", 1]],
      [["a"], ["a", 1, 2, 3]],
    ],
    "an integer may be larger than 2^53": [{ type: "integer" }, [1e20, -3], [1.5, "1"]],
    "multipleOf lets no near miss through": [
      { type: "number", multipleOf: 1000 },
      [1700000000000000, -2000, 0],
      [1700000000000001],
    ],
    "a length counts code points": [
      { type: "string", minLength: 2, maxLength: 2 },
      ["😀😀", "ab"],
      ["😀", "abc"],
    ],
    "a pattern reads code points": [{ type: "string", pattern: "^\\p{L}.$" }, ["é😀"], ["1😀"]],
    "a pattern that only the older syntax allows works": [
      { type: "string", pattern: "^a\\_[\\w-.]$" },
      ["a_."],
      ["a."],
    ],
    "a keyword for one type lets the others pass": [
      { minLength: 2, required: ["a"] },
      ["ab", 1, null, [], { a: 1 }],
      ["a", {}],
    ],
    "null passes only if every keyword lets it": [
      { type: ["string", "null"], anyOf: [{ enum: ["a"] }] },
      ["a"],
      [null, "b"],
    ],
  });

  test.each([
    [{ type: "object" }, true],
    [{ type: "object", minProperties: 1 }, true],
    [{ type: "object", additionalProperties: { type: "object" } }, true],
    [{ type: "object", additionalProperties: number }, false],
    [{ type: "object", maxProperties: 0 }, false],
    [{ type: "object", propertyNames: { pattern: "^[a-z]+$" } }, false],
    [objectOf({ a: string }, closed), false],
  ])("validate treats an undeclared __proto__ as any other key: %j", (schema, isValid) => {
    const text = '{"__proto__":{"polluted":true}}';
    const verdict = moduleFor(schema).validate(json(text));

    expect(verdict.ok ? JSON.stringify(verdict.value) : verdict.issues[0].path).toBe(
      isValid ? text : "/__proto__",
    );
    expect({}.polluted).toBeUndefined();
  });

  test("the derived schema of an integer has no bounds that were not written", () => {
    expect(moduleFor({ type: "integer" }).jsonSchema).toEqual({ type: "integer" });
  });
});

describe("faults that other converters have had", () => {
  const amount = objectOf({ value: { type: "integer" } }, { required: ["value"] });
  check({
    "text that would end a comment or a string stays text": [
      objectOf(
        { "two words": { enum: ['it\'s "so"'], description: "*/ `${x}` \\ \n" } },
        { required: ["two words"] },
      ),
      [{ "two words": 'it\'s "so"' }],
      [{ "two words": "so" }],
    ],
    "a timestamp may have an offset": [
      { type: "string", format: "date-time" },
      ["2024-06-01T10:00:00-07:00"],
      ["2024-06-01T10:00:00"],
    ],
    "fields may be named like keywords": [
      objectOf({ type: string, $ref: string, default: number, properties: objectOf({ id: number }) }, closed),
      [{ type: "a", $ref: "b", default: 1, properties: { id: 1 } }],
      [{ $ref: 1 }, { properties: { id: "1" } }],
    ],
    "an object without properties keeps its content": [
      objectOf({ extra: { type: "object" } }),
      [{ extra: { a: { b: 1 } } }],
      [{ extra: [] }],
    ],
    "every use of a definition is checked": [
      objectOf(
        { low: { $ref: "#/$defs/Amount" }, high: { $ref: "#/$defs/Amount" } },
        { $defs: { Amount: amount } },
      ),
      [{ low: { value: 1 }, high: { value: 2 } }],
      [{ low: {} }, { high: { value: 0.5 } }],
    ],
    "there may be many optional fields": [
      objectOf(Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`f${index}`, number])), closed),
      [{}, { f119: 1 }],
      [{ f119: "1" }, { f120: 1 }],
    ],
    "prices are multiples of a cent": [
      { type: "number", multipleOf: 0.01 },
      [4.35, 0.29, 1e21],
      [4.351, 1e-7],
    ],
    "an optional field is not nullable": [
      objectOf({ rows: { type: "array", items: objectOf({ memo: string }) } }),
      [{ rows: [{}] }],
      [{ rows: [{ memo: null }] }],
    ],
    "oneOf and the properties beside it both apply": [
      objectOf(
        { id: string },
        { required: ["id"], oneOf: [{ required: ["phone"] }, { required: ["email"] }] },
      ),
      [{ id: "1", phone: 1 }],
      [{ phone: 1 }, { id: "1" }, { id: "1", phone: 1, email: 1 }],
    ],
    "recursion is checked at every depth": [
      objectOf({ name: string, parts: { type: "array", items: { $ref: "#" } } }),
      [{ parts: [{ parts: [{ name: "bolt" }] }] }],
      [{ parts: [{ parts: [{ name: 1 }] }] }],
    ],
    "a default fills in nothing": [
      objectOf(
        { unit: { ...string, default: "kg" }, size: { ...number, default: 1 } },
        { required: ["unit"] },
      ),
      [{ unit: "g" }],
      [{}],
    ],
    "what is shown is enforced": [
      objectOf({ tags: { type: "array", uniqueItems: true }, rank: { type: "integer", minimum: 1 } }, closed),
      [{ tags: [1, "1", [1], { a: 1 }] }],
      [
        {
          tags: [
            { a: 1, b: 2 },
            { b: 2, a: 1 },
          ],
        },
        { rank: 0 },
        { other: 1 },
      ],
    ],
    "other keys are checked and kept": [
      objectOf({ unit: string }, { additionalProperties: number }),
      [{ unit: "m", x: 1 }],
      [{ x: "1" }],
    ],
  });
});

describe("unevaluated keywords", () => {
  const base = { $defs: { Base: objectOf({ id: string }, { patternProperties: { "^x-": true } }) } };
  check({
    "names from references and allOf count as evaluated": [
      { ...base, $ref: "#/$defs/Base", allOf: [objectOf({ size: number })], unevaluatedProperties: false },
      [{ id: "a", size: 1, "x-y": 1 }],
      [{ other: 1 }, { id: 1 }],
    ],
    "branches may narrow names that are known": [
      objectOf(
        { a: true },
        { if: objectOf({ a: string }), then: { required: ["a"] }, unevaluatedProperties: number },
      ),
      [{ a: "x", b: 1 }],
      [{ a: "x", b: "y" }],
    ],
    "slots from allOf count as evaluated": [
      { allOf: [{ prefixItems: [string] }], unevaluatedItems: false },
      [["a"]],
      [["a", "b"], [1]],
    ],
  });
});

describe("formats, as JSON Schema defines them", () => {
  const formats = {
    date: [["2024-02-29"], ["2023-02-29", "2024-2-9"]],
    "date-time": [
      ["2024-01-01t00:00:00.5z", "1998-12-31t23:59:60z", "1998-12-31T15:59:60-08:00"],
      [
        "1998-12-31T22:59:60Z",
        "2024-01-01 00:00:00Z",
        "2024-01-01T24:00:00Z",
        "2024-02-30T00:00:00Z",
        "2024-01-01T00:00Z",
      ],
    ],
    time: [
      ["08:30:06Z", "01:29:60+01:30"],
      ["08:30:06", "08:30:06+24:00"],
    ],
    duration: [
      ["P4DT12H30M5S", "P2W"],
      ["P", "PT", "P1Y2W", "PT1.5S"],
    ],
    email: [
      ["o'neil+x=y@example.com", '"a b"@example.com', "a@[192.0.2.1]", "a@[IPv6:::1]", "a@b"],
      ["a", "@b.c", "a..b@c.d", "a@b=c.d", "a@b."],
    ],
    "idn-email": [["josé@例え.jp"], ["josé"]],
    hostname: [["a-b.example.com"], ["-a.com", "a_b.com", `${"a".repeat(64)}.com`]],
    "idn-hostname": [["例え.jp"], ["-例え.jp", "a b"]],
    ipv4: [["192.0.2.1"], ["256.0.0.1", "01.2.3.4"]],
    ipv6: [
      ["::1", "::ffff:192.0.2.1"],
      ["1::2::3", "::1]/x[", "fe80::1%eth0", " ::1"],
    ],
    uri: [
      ["urn:isbn:0451450523", "http://u:p@[::1]:80/a?b#c", "mailto:a@b.c"],
      ["/a", " http://a.b", "http://a.b/c d", "http://a/%zz", "http://a/#b#c", "http://é.fr"],
    ],
    "uri-reference": [
      ["", "../a?b", "//host/a:b"],
      ["\\a", "1a:b"],
    ],
    iri: [["http://é.fr/ü"], ["é"]],
    "iri-reference": [["/ü"], ["a b"]],
    "uri-template": [["/a/{b}{?c,d*}{e:3}"], ["/{a", "/{a b}", "{}"]],
    uuid: [["99C17CBB-656F-F64A-040F-1A4568F03487"], ["99c17cbb656f"]],
    "json-pointer": [
      ["", "/a~1b/"],
      ["a", "/~2"],
    ],
    "relative-json-pointer": [
      ["0#", "12/a"],
      ["/a", "01"],
    ],
    regex: [["^a+$"], ["(a"]],
  };
  test.each(Object.entries(formats))("%s", (format, [valid, invalid]) => {
    expectVerdicts({ format }, { valid: [...valid, 12], invalid });
    const module = moduleFor({ type: "string", format });
    const example = /such as "(.*?)"/.exec(issuesOf(module, invalid[0])[0].message)[1];
    expect(issuesOf(module, example)).toEqual([]);
    expect(module.jsonSchema).toEqual({ type: "string", format });
  });

  test("an unknown format is an annotation", () => {
    expectVerdicts({ type: "string", format: "phone" }, { valid: ["any text"] });
  });
});
