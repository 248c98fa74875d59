import { expect, test } from "vitest";
import {
  Agent,
  DynamicOutput,
  generateModule,
  lintSchema,
  loadModule,
  openStore,
  tool,
} from "../../src/index.js";
import { scriptedModel } from "../../src/testing.js";

const SCHEMA = { type: "object", properties: { total: { type: "number" } } };
const WRAPPED = { name: "bill", description: "A bill.", schema_definition: SCHEMA };

test.each([
  [WRAPPED, "/schema_definition", '"schema_definition" looks like it'],
  [{ name: "bill", schema: JSON.stringify(SCHEMA) }, "/schema", '"schema" looks like it'],
  [
    { type: "function", function: { name: "bill", parameters: SCHEMA } },
    "/function/parameters",
    '"parameters"',
  ],
  [{ type: "json_schema", json_schema: { strict: true, schema: SCHEMA } }, "/json_schema/schema", '"schema"'],
  [
    { $schema: "http://json-schema.org/draft-07/schema#", definitions: { Bill: SCHEMA } },
    "/definitions/Bill",
    '"Bill"',
  ],
  [
    { openapi: "3.1.0", components: { schemas: { A: SCHEMA, B: SCHEMA } } },
    "",
    "/components/schemas/A, /components/schemas/B",
  ],
  [{ total: { type: "number" }, payer: SCHEMA }, "", 'Put them under "properties"'],
  [{ total: 96, payer: "Ada" }, "", "any value would pass"],
  [{ description: "A bill.", examples: [SCHEMA] }, "", "any value would pass"],
  [{}, "", "any value would pass"],
  [true, "", "any value would pass"],
])("%j is no schema for a type", (document, path, words) => {
  expect(lintSchema(document).errors).toEqual([
    { code: "not_a_schema", path, message: expect.stringContaining(words) },
  ]);
});

test.each([
  { properties: { type: SCHEMA } },
  { $ref: "#/$defs/bill", $defs: { bill: SCHEMA } },
  { ...SCHEMA, "x-source": SCHEMA },
  { anyOf: [SCHEMA] },
])("%j is one", (document) => {
  expect(lintSchema(document).errors).toEqual([]);
});

test("a person, a model and a tool are all told which key holds the schema", async () => {
  const store = openStore(":memory:");
  const call = {
    tool: "author_output_schema",
    input: { name: "bill", json_schema: WRAPPED, reason: "New." },
  };
  const model = scriptedModel([{ calls: [call] }]);

  await new Agent({ model, capabilities: [new DynamicOutput({ store })] }).run("A bill.").catch(() => {});

  expect(model.requests[1].results).toMatchObject([
    { isError: true, value: expect.stringContaining('"schema_definition"') },
  ]);
  await expect(store.author("bill", WRAPPED)).rejects.toThrow('"schema_definition"');
  expect(() => tool({ name: "pay", input: WRAPPED })).toThrow('"schema_definition"');
  expect(await store.list()).toEqual([]);
});

test("a version that an earlier release made of such a file still has its module", () => {
  expect(loadModule(generateModule(WRAPPED, { name: "bill" })).validate({ total: "any" }).ok).toBe(true);
});
