// Changes of type that documents make side by side, and their review.
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { gedanken } from "../support/cli.js";
import { objectOf, text } from "../support/schemas.js";
import {
  addField,
  answerCall,
  authorCall,
  changeCall,
  editFile,
  reply,
  statusesOf,
} from "../support/store.js";
import { documentIn, ORDER, project } from "./support.js";

const ownField = (prompt) => Object.keys(documentIn(prompt))[1];
const answer = (prompt) => answerCall("order", documentIn(prompt));
const addsItsField = ({ prompt }) =>
  reply(changeCall("order", addField(ownField(prompt), text)), answer(prompt));
const pendingIn = async (store) => (await store.list()).filter(({ awaitingReview }) => awaitingReview);

/** An active type, and documents that each have a field of their own. */
async function shop(count, settings = {}) {
  const documents = Array.from({ length: count }, (_, index) => ({
    id: `o${index}`,
    [`field_${index}`]: "x",
  }));
  const made = project({ "a.jsonl": documents.map((each) => JSON.stringify(each)).join("\n") });
  await made.activate("order", ORDER);
  await made.store.configure(settings);
  return { ...made, documents, data: async () => (await made.records()).map(({ data }) => data) };
}

test("eight workers add eight fields in eight requests, and a hand edit reaches the last version", async () => {
  const { run, folder, store, data, documents } = await shop(8);
  const rule = 'z.string().refine((id) => id.startsWith("o")) /* Ours. */';
  editFile(`${folder}/output_models`, "order.v1.ts", "z.string()", rule);

  const result = await run({ model: scriptedModel(addsItsField), concurrency: 8 });

  expect(result).toMatchObject({ recorded: 8, usage: { requests: 8 } });
  expect(await data()).toEqual(documents);
  expect((await store.activeOutputType()).source).toContain(rule);
});

test("under review: breaking, documents that fail and then add a field are not held as loosened", async () => {
  const { run, store, data, documents } = await shop(16, { review: "breaking" });
  const model = scriptedModel((request) =>
    request.results.length === 0 ? reply(answer(request.prompt)) : addsItsField(request),
  );

  await run({ model, concurrency: 8 });

  expect(await data()).toEqual(documents);
  expect((await store.log()).filter(({ loosened }) => loosened)).toEqual([]);
});

test("a version that weakens the rule which its answer failed is held, and marked as loosened", async () => {
  const { run, store, data } = await shop(1, { review: "breaking" });
  const numbered = answerCall("order", { id: 7 });
  const widen = changeCall("order", { op: "widen", path: "/id", schema: { type: "integer" } });

  await run({ model: scriptedModel([reply(numbered), reply(widen, numbered)]) });

  expect(await pendingIn(store)).toMatchObject([{ loosened: true }]);
  expect(await data()).toEqual([]);
});

test("held answers become records under a person's own version that fits them, with no request", async () => {
  const { run, store, activate, data, documents } = await shop(3, { review: "always" });
  await run({ model: scriptedModel(addsItsField) });
  expect(await pendingIn(store)).toHaveLength(1);
  expect(await data()).toEqual([]);

  await activate("order", objectOf({ id: text, field_0: text, field_1: text, field_2: text, city: text }));

  expect(await data()).toEqual(documents);
  expect(await run({ model: scriptedModel([]) })).toMatchObject({ skipped: 3, failed: [] });
});

test("gedanken reject puts the held documents back among those to do, and the model is told why", async () => {
  const { run, store, folder: cwd, data } = await shop(3, { review: "always" });
  await run({ model: scriptedModel(addsItsField) });

  const { stdout } = await gedanken(["reject", "order", "--reason", "Only the id.", "--json"], { cwd });
  const model = scriptedModel(({ prompt }) => reply(answerCall("order", { id: documentIn(prompt).id })));

  expect(JSON.parse(stdout)).toMatchObject({ answers: 3 });
  expect(await run({ model })).toMatchObject({ recorded: 3 });
  expect(model.requests[0].system).toContain("Only the id.");
  expect(await data()).toHaveLength(3);
  expect(await pendingIn(store)).toEqual([]);
});

test("no model revives a type that a person deactivated, and the document's failure gives their reason", async () => {
  const { run, store } = await shop(1);
  await store.deactivate("order", { reason: "Moved to the CRM." });
  const stubborn = scriptedModel(({ prompt }) => reply(authorCall("order", ORDER), answer(prompt)));

  expect(await run({ model: stubborn })).toMatchObject({
    failed: [{ reason: expect.stringContaining("Moved to the CRM.") }],
    usage: { requests: 4 },
  });
  expect(await statusesOf(store)).toEqual(["order v1 inactive"]);
});

test("nor does the offline model, under another name", async () => {
  const { run, store, write } = project({ "orders.jsonl": '{"order_id":"A-1","total":2}' });
  await run();
  await store.deactivate("order", { reason: "Moved to the CRM." });
  write("more-orders.jsonl", '{"order_id":"A-2","total":3}');

  expect((await run()).failed).toMatchObject([{ reason: expect.stringContaining("Moved to the CRM.") }]);
  expect(await statusesOf(store)).toEqual(["order v1 inactive"]);
});

test("a run says when the gate had no records to judge a version by", async () => {
  const { run } = await shop(1);
  const notes = [];
  const model = scriptedModel([
    reply(authorCall("order", objectOf({ key: text }, ["key"])), answerCall("order", { key: "1" })),
  ]);

  await run({ model, onEvent: ({ kind, message }) => kind === "note" && notes.push(message) });

  expect(notes).toEqual([expect.stringMatching(/^order v2 .* no records to judge it by/)]);
});
