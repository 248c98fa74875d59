import { describe, expect, test } from "vitest";
import { compileSchema, hasHandRules, loadModule } from "../../src/schema/load/load-module.js";
import { handWritten, issuesOf, moduleFor, objectOf } from "./modules.js";

const string = { type: "string" };

const EDITED = `import * as z from "zod";
import type { ZodType } from "zod";

enum Unit { Kg = "kg", Metre = "m" }
const shortText = (length: number): ZodType<string> => z.string().max(length);
const Party = z.object({ name: shortText(20) });

export const Order = Party.extend({
  seller: Party,
  buyer: Party.describe("Who pays."),
  unit: z.enum(Unit).optional(),
  code: z.string().min(4).nullable(),
  get parts() {
    return z.array(Order).optional();
  },
}).strict() satisfies ZodType;
export default Order;
`;

describe("a module written by hand", () => {
  test.each([
    ["as it is", EDITED],
    ["with CRLF and a byte order mark", `\uFEFF${EDITED.replaceAll("\n", "\r\n")}`],
  ])("loads %s, and shows the model what its code says", (_, source) => {
    const name = { type: "string", maxLength: 20 };

    expect(loadModule(source).jsonSchema).toEqual({
      type: "object",
      properties: {
        name,
        seller: { $ref: "#/$defs/seller" },
        buyer: { $ref: "#/$defs/seller", description: "Who pays." },
        unit: { type: "string", enum: ["kg", "m"] },
        code: { type: ["string", "null"], minLength: 4 },
        parts: { type: "array", items: { $ref: "#" } },
      },
      required: ["name", "seller", "buyer", "code"],
      additionalProperties: false,
      $defs: { seller: objectOf({ name }, { required: ["name"] }) },
    });
  });

  test("enforces a refinement with its message, cold and warm", () => {
    const module = handWritten(
      'z.object({ total: z.number().refine((total) => total % 5, "Round totals are suspect") })',
    );

    for (let call = 0; call < 10; call++) {
      expect(issuesOf(module, { total: 11 })).toEqual([]);
      expect(issuesOf(module, { total: 10 })).toEqual([
        { code: "rule_failed", path: "/total", message: "Round totals are suspect" },
      ]);
    }
  });

  test("loses no key of an answer, even where it changes values", () => {
    const answer = { rows: [{ name: " a ", extra: 1 }], other: 2 };

    expect(
      handWritten("z.object({ rows: z.array(z.object({ name: z.string() })) })").validate(answer),
    ).toEqual({ ok: true, value: answer });
    expect(
      handWritten("z.object({ rows: z.array(z.object({ name: z.string().trim() })) })").validate(answer),
    ).toEqual({
      ok: true,
      value: { rows: [{ name: "a", extra: 1 }], other: 2 },
    });
  });

  test("turns a rule that throws into an issue", () => {
    const module = handWritten("z.object({}).refine((value) => value.a.b)");

    for (let call = 0; call < 10; call++)
      expect(issuesOf(module, {})).toEqual([
        { code: "rule_threw", path: "", message: expect.stringContaining("reading 'b'") },
      ]);
  });

  test.each([
    ["z.string().min(2).regex(/a/).describe('A')", false],
    ["z.email()", false],
    ["z.number().refine(Number.isInteger)", false],
    ["z.string().refine(Boolean).describe('A')", true],
    ["z.array(z.string().superRefine(() => {}))", true],
    ["z.string().regex(/a/i)", true],
    ["z.url()", true],
    ["z.string().transform(Number)", true],
    ["z.custom((value) => value !== 1)", true],
  ])("%s holds a rule that its schema does not state: %s", (field, expected) => {
    expect(hasHandRules(handWritten(`z.object({ a: ${field}.optional() })`))).toBe(expected);
  });

  test.each([
    ["z.int().positive().lt(9).lt(12)", { type: "integer", exclusiveMinimum: 0, exclusiveMaximum: 9 }],
    ["z.string().regex(/^a\\/b/).regex(/c/)", { ...string, pattern: "^a/b", allOf: [{ pattern: "c" }] }],
    ["z.string().default('x')", { ...string, default: "x" }],
    ["z.enum(['a']).nullable()", { type: ["string", "null"], enum: ["a", null] }],
    [
      "z.record(z.enum(['a']), z.string())",
      { type: "object", propertyNames: { enum: ["a"] }, required: ["a"], additionalProperties: string },
    ],
    [
      "z.tuple([z.string(), z.string().optional()])",
      { type: "array", prefixItems: [string, string], items: false, minItems: 1 },
    ],
    ["z.preprocess(String, z.string())", string],
  ])("%s is shown as %j", (expression, expected) => {
    expect(handWritten(expression).jsonSchema).toEqual(expected);
  });

  test("shows the keys of intersected strict objects as Zod pools them", () => {
    const module = handWritten("z.strictObject({ a: z.string() }).and(z.strictObject({ b: z.string() }))");
    const derived = moduleFor(module.jsonSchema);

    for (const value of [{ a: "x", b: "y" }, { a: "x" }, { a: "x", b: "y", c: 1 }])
      expect(derived.validate(value).ok).toBe(module.validate(value).ok);
  });
});

describe("a broken module", () => {
  const withField = (field) =>
    `import { z } from "zod";\n\nexport default z.object({\n  first: z.iso.date(),\n  due: ${field},\n});\n`;

  test.each([
    [withField("z.string(("), /^a\.v1\.ts:5: Unexpected token/],
    [withField("z.strnig()"), /^a\.v1\.ts:5: z\.strnig is not a function/],
    [withField("Missing"), /^a\.v1\.ts:5: Missing is not defined/],
    [withField("z.lazy(() => Missing)"), /^a\.v1\.ts:5: Missing is not defined/],
    [withField("z.string().regex(/(/)"), /^a\.v1\.ts:5: Invalid regular expression/],
    [withField("z.string"), /^a\.v1\.ts:5: The field \/due is not a Zod schema/],
    [withField("z.date()"), /^a\.v1\.ts:5: The field \/due is z\.date\(\).*Write z\.iso\.date\(\)/],
    [withField("z.date().pipe(z.coerce.date())"), /^a\.v1\.ts:5: The field \/due is z\.date\(\)/],
    [
      withField("z.array(z.bigint())"),
      /^a\.v1\.ts:5: The field \/due\/\* is z\.bigint\(\).*Write z\.int\(\)/,
    ],
    [withField("z.instanceof(Date)"), /^a\.v1\.ts:5: The field \/due is z\.instanceof\(\)/],
    [
      withField("z.string().refine(async () => true)"),
      /^a\.v1\.ts:5: The field \/due has an async rule.*verifier/,
    ],
    [withField("z.date()").replaceAll("\n", "\r\n"), /^a\.v1\.ts:5: /],
    [
      `// Mine\nimport "node:fs";\n${withField("z.string()")}`,
      /^a\.v1\.ts:2: A module may import only "zod", not "node:fs"/,
    ],
    ["", /^a\.v1\.ts:1: The module exports no Zod schema/],
  ])("%j names its line and its fault", (source, message) => {
    expect(() => loadModule(source, { file: "a.v1.ts" })).toThrow(
      expect.objectContaining({ code: "module_broken", message: expect.stringMatching(message) }),
    );
  });
});

describe("an invalid answer", () => {
  const card = objectOf({ kind: { const: "card" }, last4: string }, { required: ["kind", "last4"] });
  const cash = objectOf({ kind: { const: "cash" } }, { required: ["kind"] });

  test.each([
    [
      objectOf({ "a/b": string }, { required: ["a/b"] }),
      {},
      "missing_field",
      "/a~1b",
      "This field is required: give a string.",
    ],
    [{ dependentRequired: { a: ["b"] } }, { a: 1 }, "missing_field", "/b", 'Required when "a" is given'],
    [objectOf({}, { additionalProperties: false }), { a: 1 }, "unknown_field", "/a", "no such field"],
    [{ items: { type: "integer" } }, [1, "2"], "wrong_type", "/1", 'but got the string "2"'],
    [{ type: "integer" }, 1.5, "wrong_type", "", "Expected an integer, but got 1.5."],
    [{ type: ["string", "number"] }, null, "wrong_type", "", "Expected a string or a number, but got null."],
    [{ enum: ["a", "b"] }, "c", "wrong_value", "", 'Expected one of "a", "b", but got the string "c".'],
    [{ format: "date" }, "4 March", "wrong_format", "", 'such as "2025-03-04"'],
    [{ pattern: "^a" }, "b", "wrong_format", "", "/^a/"],
    [{ minimum: 2 }, 1, "too_small", "", ">=2"],
    [{ uniqueItems: true }, [1, 1], "rule_failed", "/1", "Repeats an earlier item"],
    [{ oneOf: [card, cash] }, { kind: "card" }, "missing_field", "/last4", "required"],
    [{ oneOf: [card, cash] }, { kind: "cheque" }, "wrong_value", "/kind", 'one of "card", "cash"'],
    [
      { anyOf: [card, cash, string] },
      { kind: "card", last4: 1 },
      "wrong_type",
      "/last4",
      "Expected a string",
    ],
    [
      { anyOf: [{ required: ["a"] }, { required: ["b"] }] },
      {},
      "no_match",
      "",
      "(1) /a: This field is required. (2) /b: This field is required.",
    ],
    [{ oneOf: [{ minimum: 1 }, { minimum: 2 }] }, 3, "many_matches", "", "exactly one"],
  ])("under %j, %j is %s", (schema, value, code, path, words) => {
    expect(compileSchema(schema)(value)).toEqual({
      ok: false,
      issues: [{ code, path, message: expect.stringContaining(words) }],
    });
  });

  test("gets a list of bounded length", () => {
    expect(issuesOf(moduleFor({ type: "array", items: string }), Array(5000).fill(1))).toHaveLength(100);
  });
});

test("a preprocessed field is as required as the schema that it feeds", () => {
  const { jsonSchema } = loadModule(`import { z } from "zod";
    const tidy = (schema) => z.preprocess((value) => value?.trim(), schema);
    export default z.object({ name: tidy(z.string()), note: tidy(z.string().optional()) });`);

  expect(jsonSchema.required).toEqual(["name"]);
});
