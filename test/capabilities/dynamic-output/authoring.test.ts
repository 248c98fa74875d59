import { Agent, DynamicOutput, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { objectOf, PERSON, PERSON_WITH_AGE, text } from "../../support/schemas.js";
import {
  answerCall,
  authorCall,
  changeCall,
  dataOf,
  folderStore,
  publish,
  reply,
  runScript,
  statusesOf,
} from "../../support/store.js";

const ADA = answerCall("person", { name: "Ada" });
const call = (tool, input = {}) => reply({ tool, input });

async function withPerson() {
  const { store } = folderStore();
  await publish(store, "person", PERSON);
  return store;
}

test("what the model is told", async () => {
  const store = await withPerson();
  const { result, model, feedback } = runScript(store, [
    reply(authorCall("person", objectOf({ name: text, age: {} }, ["name"]))),
    reply(ADA),
  ]);
  await result;
  const [{ system, prompt, tools }] = model.requests;

  await expect(
    [system, prompt, JSON.stringify(tools, null, 2), feedback(0)].join("\n\n-----\n\n"),
  ).toMatchFileSnapshot("__snapshots__/prompt.txt");
});

test.each([
  ["author first", [authorCall("person", PERSON), ADA]],
  ["answer first", [ADA, authorCall("person", PERSON)]],
])("a version judges an answer in the same reply: %s", async (_order, calls) => {
  const { store } = folderStore();

  const result = await runScript(store, [reply(...calls)]).result;

  expect(result).toMatchObject({
    status: "completed",
    output: { name: "Ada" },
    text: '{"name":"Ada"}',
    outputType: { name: "person", version: 1 },
  });
  expect(await statusesOf(store)).toEqual(["person v1 active"]);
  expect(await dataOf(store, "person")).toEqual([]);
});

test("a document that fits an active type costs one request", async () => {
  const store = await withPerson();
  const { result, model } = runScript(store, [reply(ADA)], { record: true });

  expect((await result).usage.requests).toBe(1);
  expect(model.requests[0].tools.at(-1).inputSchema.properties.data).toEqual(PERSON);
  expect(await dataOf(store, "person")).toEqual([{ name: "Ada" }]);
});

test.each([
  ["a root that is no object", authorCall("person", { type: "array" }), /object/],
  ["a dangling reference", authorCall("person", objectOf({ a: { $ref: "#/$defs/a" } })), /\/properties\/a/],
  ["a bad name", authorCall("A Person", PERSON), /name/],
  ["no schema", authorCall("person", undefined), /json_schema/],
  ["a schema that is not JSON", authorCall("person", "{ type"), /object/],
  ["an unknown type", answerCall("persno", {}), /no output type "persno"/],
  ["no data", answerCall("person", undefined), /under "data"/],
])("%s is feedback, and makes no version", async (_title, mistake, expected) => {
  const { store } = folderStore();
  const { result, feedback } = runScript(store, [reply(mistake), reply(authorCall("person", PERSON), ADA)], {
    maxRetries: 0,
  });
  await result;

  expect(feedback(0)).toMatch(expected);
  expect(await statusesOf(store)).toEqual(["person v1 active"]);
});

test("an invalid answer goes back with its issues, and a model that repeats it gets 4 requests", async () => {
  const { result, feedback, model } = runScript(await withPerson(), () =>
    reply(answerCall("person", { name: "Ada", age: 36 })),
  );

  await expect(result).rejects.toMatchObject({ code: "limit_exceeded" });
  expect(feedback(0)).toMatch(/does not fit person v1:\n- .*age/);
  expect(model.requests).toHaveLength(4);
});

test.each([
  ["text in ever new words", ({ messages }) => `Reply ${messages.length}.`, 4],
  ["a call of no tool", () => call("nope"), 4],
  ["a schema that cannot be used", () => reply(authorCall("pet", { type: "array" })), 4],
  [
    "two wrong answers in turn",
    ({ messages }) => reply(answerCall("person", { name: messages.length % 4 })),
    5,
  ],
])("a model that keeps sending %s is stopped early", async (_title, replier, requests) => {
  const { result } = runScript(await withPerson(), replier);

  await expect(result).rejects.toMatchObject({ code: "limit_exceeded", usage: { requests } });
});

test("a repeated answer that verifiers refuse gets all of maxRetries", async () => {
  let checks = 0;
  const verifiers = [{ name: "patience", check: () => ({ passed: ++checks === 7 }) }];

  const { result } = runScript(await withPerson(), () => reply(ADA), { verifiers, maxRetries: 6 });

  expect((await result).usage.requests).toBe(7);
});

test("two different answers in a reply are both sent back, and two equal ones count as one", async () => {
  const store = await withPerson();
  const rivals = reply(ADA, answerCall("person", { name: "Grace" }));

  const { result, feedback } = runScript(store, [rivals, reply(ADA, ADA)], { record: true });
  await result;

  expect(feedback(0)).toContain("This reply has 2 answers, and a run has only one");
  expect(await dataOf(store, "person")).toEqual([{ name: "Ada" }]);
});

test("JSON sent as a string is decoded where the schema wants an object or a list, and nowhere else", async () => {
  const schema = objectOf({ note: text, tags: { type: "array", items: text } });
  const data = JSON.stringify({ note: '{"a":1}', tags: '["x"]' });

  const result = await runScript(folderStore().store, [
    reply(authorCall("memo", JSON.stringify(schema)), answerCall("memo", data)),
  ]).result;

  expect(result.output).toEqual({ note: '{"a":1}', tags: ["x"] });
});

test("only the draft that the answer names goes live", async () => {
  const { store } = folderStore();
  const calls = [authorCall("person", PERSON), authorCall("pet", PERSON), ADA];

  const result = await runScript(store, [reply(...calls)], { record: true }).result;

  expect(result.output).toEqual({ name: "Ada" });
  expect(await statusesOf(store)).toEqual(["person v1 active", "pet v1 draft"]);
});

test("a deactivation reaches others only when the run passes", async () => {
  const store = await withPerson();
  await publish(store, "pet", PERSON);
  let meanwhile;
  const { result, feedback } = runScript(store, [
    call("deactivate_output_schema", { name: "pet" }),
    call("list_output_schemas"),
    reply(answerCall("pet", { name: "Rex" })),
    async () => {
      meanwhile = await statusesOf(store);
      return reply(ADA);
    },
  ]);
  await result;

  expect(JSON.parse(feedback(1))).toMatchObject({ total: 1, types: [{ name: "person", fields: ["name"] }] });
  expect(feedback(2)).toContain('no output type "pet"');
  expect(meanwhile).toEqual(["person v1 active", "pet v1 active"]);
  expect(await statusesOf(store)).toEqual(["person v1 active", "pet v1 inactive"]);
});

test("use_output_schema shows the module, and takes a deactivation back", async () => {
  const store = await withPerson();
  const { result, feedback } = runScript(store, [
    call("deactivate_output_schema", { name: "person" }),
    call("use_output_schema", { name: "person" }),
    reply(ADA),
  ]);
  await result;

  expect(feedback(1)).toContain("export const Person");
  expect(await statusesOf(store)).toEqual(["person v1 active"]);
});

test("a text reply gets a reminder, unless text is allowed", async () => {
  const store = await withPerson();
  const strict = runScript(store, ["Ada it is.", reply(ADA)]);
  await strict.result;

  expect(strict.model.requests[1].prompt).toContain("A reply in text is not an answer");
  expect(await runScript(store, ["Hello."], { allowText: true }).result).toMatchObject({
    output: undefined,
    text: "Hello.",
  });
});

test("one capability serves many runs at once, and they agree on one version", async () => {
  const { store } = folderStore();
  const model = scriptedModel(({ messages }) =>
    reply(
      authorCall("person", PERSON_WITH_AGE),
      answerCall("person", { name: messages[0].content.at(-1).text }),
    ),
  );
  const agent = new Agent({
    model,
    capabilities: [new DynamicOutput({ store, record: true, maxRetries: 0 })],
  });
  const names = Array.from({ length: 40 }, (_, index) => `Name ${index}`);

  const results = await Promise.all(names.map((name) => agent.run(name)));

  expect(results.map(({ output }) => output.name)).toEqual(names);
  expect(await statusesOf(store)).toEqual(["person v1 active"]);
  expect(await dataOf(store, "person")).toHaveLength(names.length);
});

test.each([{ maxRetries: -1 }, { verifiers: [() => true] }, { store: {} }, { directory: "a", store: {} }])(
  "wrong options are refused at once: %j",
  (options) => {
    expect(() => new DynamicOutput(options)).toThrow(expect.objectContaining({ code: "invalid_option" }));
  },
);

test("a recorded run gives its record's id, keeps its source across a pause, and is stored once for a key", async () => {
  const store = await withPerson();
  const model = scriptedModel([call("ask"), reply(ADA), reply(answerCall("person", { name: "Again" }))]);
  const capabilities = [new DynamicOutput({ store, record: true })];
  const agent = new Agent({ model, capabilities, tools: [tool({ name: "ask" })] });

  const { session, pending } = await agent.run("Ada.", { source: "mail/7", key: "message-7" });
  const first = await agent.resume({ session, decisions: { [pending[0].id]: { value: "Go on." } } });
  const second = await agent.run("Ada.", { key: "message-7" });

  expect(await store.record(first.recordId)).toMatchObject({ source: "mail/7", data: { name: "Ada" } });
  expect(second.recordId).toBe(first.recordId);
  expect(await dataOf(store, "person")).toEqual([{ name: "Ada" }]);
});

test("a run that is rebased under promoteAfter does not wait for its own turn", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const { store } = folderStore();
  await publish(store, "person", PERSON);
  await store.configure({ promoteAfter: 1 });
  const describeName = changeCall("person", { op: "describe", path: "/name", description: "In full." });
  const overtaken = async () => {
    await publish(store, "person", PERSON_WITH_AGE);
    return reply(answerCall("person", { name: "Ada" }, { extras: { city: "London" } }));
  };
  await runScript(store, [reply(describeName), overtaken], { record: true }).result;

  expect((await store.activeOutputType("person")).jsonSchema.properties).toHaveProperty("city");
});
