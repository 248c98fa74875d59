import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { coreOf, findRecord, readSkips } from "../../src/store/index.js";
import { objectOf, text } from "../support/schemas.js";
import { addField, answerCall, authorCall, changeCall, reply, statusesOf } from "../support/store.js";
import { documentIn, echo, ORDER, orders, project } from "./support.js";

const order = (id) => answerCall("order", { id });
const skip = (reason) => ({ tool: "skip_document", input: { reason } });

async function shop(files = { "a.txt": "Some orders." }) {
  const made = project(files);
  await made.activate("order", ORDER);
  return made;
}

test("an irrelevant document costs one request, once, and is listed with its reason", async () => {
  const { run, store } = await shop();
  const model = scriptedModel([reply(skip("A lunch menu."))]);

  expect(await run({ model })).toMatchObject({
    recorded: 0,
    skipped: 1,
    failed: [],
    irrelevant: [{ reason: "A lunch menu." }],
  });
  expect(await run({ model })).toMatchObject({ skipped: 1, usage: { requests: 0 } });
  expect(await readSkips(coreOf(store))).toMatchObject([{ reason: "A lunch menu." }]);
});

test("each answer of a reply is a record, equal ones and those of other types included", async () => {
  const { run, records } = await shop();
  const calls = [
    order("1"),
    order("1"),
    authorCall("note", objectOf({ text })),
    answerCall("note", { text: "Hi" }),
  ];

  expect(await run({ model: scriptedModel([reply(...calls)]) })).toMatchObject({ recorded: 1, records: 3 });
  expect((await records()).map(({ data }) => data)).toEqual([{ id: "1" }, { id: "1" }]);
  expect(await records("note")).toHaveLength(1);
});

test.each([
  ["does not fit", order(2), /does not fit/],
  ["has no data", answerCall("order", undefined), /under "data"/],
  ["fails a verifier", order("bad"), /checks failed/],
  ["is a skip", skip("No more."), /one or the other/],
])("if one call of a reply %s, none of its answers is stored", async (_title, bad, told) => {
  const { run, records } = await shop();
  const model = scriptedModel([reply(order("0"), bad), reply(order("1"), order("2"))]);

  await run({
    model,
    verifiers: [{ name: "good", check: ({ output }) => ({ passed: output.id !== "bad" }) }],
  });

  expect(model.requests[1].results).toMatchObject([
    { isError: true },
    { value: expect.stringMatching(told) },
  ]);
  expect((await records()).map(({ data }) => data.id)).toEqual(["1", "2"]);
});

test("the model's doubts are kept, and a reply that shrinks after feedback is one too", async () => {
  const { run, records, store } = await shop();
  const doubted = answerCall(
    "order",
    { id: "1" },
    { doubts: [{ path: "/id", message: "Smudged: 1 or 7." }] },
  );

  await run({ model: scriptedModel([reply(order("0"), order(1)), reply(doubted)]) });

  expect((await findRecord(coreOf(store), (await records())[0].id)).doubts).toMatchObject([
    { kind: "model", path: "/id", message: "Smudged: 1 or 7." },
    { kind: "model", path: "", message: expect.stringContaining("first gave 2 records") },
  ]);
});

test("with `type`, only that type is on offer, and none can change", async () => {
  const { run, activate, store } = await shop();
  await activate("note", objectOf({ text }));
  const model = scriptedModel([
    reply(changeCall("order", addField("x")), answerCall("note", {})),
    reply(order("1")),
  ]);

  expect(await run({ model, type: "order" })).toMatchObject({ recorded: 1 });
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(["skip_document", "final_result"]);
  expect(JSON.stringify(model.requests[0].options)).not.toMatch(/note|author_output/);
  expect(await statusesOf(store)).toEqual(["note v1 active", "order v1 active"]);
  await expect(run({ type: "ordre" })).rejects.toMatchObject({ code: "unknown_type" });
});

test.each([
  ["a new type in each reply", 1, (count) => `kind_${count}`],
  ["fifty versions in each reply", 50, () => "order"],
])("a model that only ever authors %s leaves no drafts", async (_title, callsEach, nameFor) => {
  const { run, store } = await shop({ "a.jsonl": orders(4) });
  let count = 0;
  const author = () => authorCall(nameFor(++count), objectOf({ id: text, [`field_${count}`]: text }));

  const result = await run({
    model: scriptedModel(() => reply(...Array.from({ length: callsEach }, author))),
  });

  expect(result.failed.map(({ reason }) => reason)).toEqual(
    Array(4).fill(expect.stringContaining("authored 6 versions")),
  );
  expect(await statusesOf(store)).toEqual(["order v1 active"]);
});

test("runs that share a draft survive its being dropped", async () => {
  const { run, store } = project({ "a.jsonl": orders(8) });
  const model = scriptedModel(({ messages }) =>
    reply(authorCall("order", objectOf({ [`field_${messages.length}`]: text }))),
  );

  expect((await run({ model })).failed).toHaveLength(8);
  expect(await statusesOf(store)).toEqual([]);
});

test("the goal is stored with the type, and told to a later run that has none", async () => {
  const { run, write, store } = project({ "a.jsonl": orders(1) });
  await run({
    goal: "Track what we owe.",
    model: scriptedModel([reply(authorCall("order", ORDER), order("o1"))]),
  });
  write("b.jsonl", orders(["next"]));
  const model = scriptedModel([reply(changeCall("order", addField("city")), order("next"))]);
  await run({ model });

  expect(model.requests[0].system).toContain("Track what we owe.");
  expect((await store.list()).map(({ goal }) => goal)).toEqual(["Track what we owe.", "Track what we owe."]);
});

test.each([12, 30])(
  "with %i types, a batch's requests share one prefix that names them all, and end in the document",
  async (count) => {
    const { run, activate } = await shop({ "a.jsonl": `${orders(2)}{"id":"Rechnung über Kaffee"}\n` });
    const names = Array.from({ length: count - 1 }, (_, index) => `kind_${index}_x`);
    for (const name of names) await activate(name, objectOf({ [name]: text }));
    const model = scriptedModel(echo);

    await run({ model, rowByRow: true });

    expect(new Set(model.requests.map(({ system, tools }) => JSON.stringify([system, tools]))).size).toBe(1);
    for (const name of [...names, "order"]) expect(model.requests[0].system).toContain(name);
    expect(model.requests.map(({ prompt }) => documentIn(prompt).id)).toHaveLength(3);
  },
);
