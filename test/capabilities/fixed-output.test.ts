import { Agent } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { PERSON } from "../support/schemas.js";
import { answerCall, editFile, folderStore, publish, reply } from "../support/store.js";

const answering = (...answers) => scriptedModel(answers.map((data) => reply(answerCall(undefined, data))));

test("a Zod schema is shown as the answer's shape, judges it, and gives the output", async () => {
  const model = answering({ born: "soon" }, { born: "1815-12-10" });
  const outputType = z.object({ born: z.iso.date().transform((date) => Number(date.slice(0, 4))) });

  const { output } = await new Agent({ model, outputType }).run("Ada");

  expect(output).toEqual({ born: 1815 });
  expect(model.requests[0].tools[0].inputSchema.properties.data).toMatchObject({
    properties: { born: { format: "date" } },
  });
  expect(model.requests[1].results[0].value).toContain("/born");
});

test("a schema whose root is no object, or is recursive, serves too", async () => {
  const tree = z.array(z.lazy(() => tree));

  expect((await new Agent({ model: answering("[[],[[]]]"), outputType: tree }).run("A tree")).output).toEqual(
    [[], [[]]],
  );
});

test.each([
  ["Zod Mini", mini.object({ a: mini.number() }), 1, 1],
  ["a coerced date", z.object({ a: z.coerce.date() }), "1970-01-01T00:00:00Z", new Date(0)],
  ["a coerced bigint", z.object({ a: z.coerce.bigint() }), "18446744073709551616", 2n ** 64n],
  ["a custom check", z.object({ a: z.custom((value) => value === 7) }), 7, 7],
  ["a union with undefined", z.object({ a: z.number().or(z.undefined()) }), 1, 1],
])("so does %s", async (_, outputType, sent, parsed) => {
  const model = answering({ a: "no" }, { a: sent });

  expect((await new Agent({ model, outputType }).run("Go.")).output).toEqual({ a: parsed });
  expect(model.requests[0].tools[0].inputSchema.properties.data.properties).toHaveProperty("a");
});

test("any Standard Schema that gives its JSON Schema serves, and one that cannot is refused", async () => {
  const validate = async (value) =>
    value === 7 ? { value } : { issues: [{ message: "Say 7", path: [{ key: "n" }] }] };
  const standard = { version: 1, vendor: "other", validate };
  const outputType = { "~standard": { ...standard, jsonSchema: { input: () => ({ type: "number" }) } } };
  const model = answering(6, 7);
  const run = async (schema) => new Agent({ model, outputType: schema }).run("A number");

  expect((await run(outputType)).output).toBe(7);
  expect(model.requests[1].results[0].value).toContain("/n: Say 7");
  for (const unfit of [{ "~standard": standard }, z.object({ at: z.date() }), PERSON]) {
    expect(() => new Agent({ outputType: unfit })).toThrow(
      expect.objectContaining({ code: "invalid_option" }),
    );
  }
});

test("a store's output type serves another agent, which follows hand edits", async () => {
  const { folder, store } = folderStore();
  await publish(store, "person", PERSON);
  const agent = new Agent({
    model: answering({ name: "Ada" }, { name: "Ada" }, { name: "Grace" }),
    outputType: await store.activeOutputType(),
  });

  expect(await agent.run("Ada")).toMatchObject({
    output: { name: "Ada" },
    outputType: { name: "person", version: 1 },
  });
  editFile(folder, "person.v1.ts", "z.string()", "z.string().min(4)");
  expect((await agent.run("Ada")).output).toEqual({ name: "Grace" });
});
