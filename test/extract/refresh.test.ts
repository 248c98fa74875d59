import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { confirmRecord, coreOf, findRecord } from "../../src/store/index.js";
import { number, objectOf, text } from "../support/schemas.js";
import { answerCall, reply } from "../support/store.js";
import { project } from "./support.js";

const FIELDS = { id: text, total: number };
const order = (data, rest?) => answerCall("order", data, rest);
const askedIn = ({ tools }) => tools.at(-1).inputSchema.properties.data;
const linesOf = (item) => ({ type: "array", items: objectOf(item, ["sku"]) });

/** One document, extracted into these records under `before`. Then a person activates `after`. */
async function outdated(answers, { before = FIELDS, after = { ...FIELDS, city: text }, migration } = {}) {
  const made = project({ "a.txt": "Some orders." });
  await made.activate("order", objectOf(before, ["id"]));
  await made.run({ model: scriptedModel([reply(...answers.map((data) => order(data)))]) });
  const ids = (await made.records()).map(({ id }) => id);
  await made.activate("order", objectOf(after), { migration });
  const refresh = async (replies, options?) => {
    const model = scriptedModel(replies);
    return { model, result: await made.run({ model, refresh: true, ...options }) };
  };
  const data = async () => (await made.records()).map((record) => record.data);
  const viewOf = (index) => findRecord(coreOf(made.store), ids[index]);
  return { ...made, ids, refresh, data, viewOf };
}

test("only the new field is asked for, and nothing else is taken from the answer", async () => {
  const { refresh, records, ids } = await outdated([{ id: "A-1", total: 5 }]);

  const { model, result } = await refresh([reply(order({ id: "A-7", total: "lots", city: "Oslo" }))]);

  expect(askedIn(model.requests[0]).properties).toEqual({ city: text });
  expect(result).toMatchObject({ recorded: 1, failed: [], types: [{ outdated: 0 }] });
  expect(await records()).toMatchObject([{ id: ids[0], data: { id: "A-1", total: 5, city: "Oslo" } }]);
  expect((await refresh([])).result).toMatchObject({ skipped: 1 });
});

test.each([
  ["an empty answer", order({})],
  ["a skip", { tool: "skip_document", input: { reason: "No city." } }],
])("%s keeps the record, and is not asked again", async (_title, call) => {
  const { refresh, data } = await outdated([{ id: "A-1" }]);

  await refresh([reply(call)]);

  expect(await data()).toEqual([{ id: "A-1" }]);
  expect((await refresh([])).result).toMatchObject({ skipped: 1, failed: [] });
});

test("each of a document's records gets its own value, in whatever order they are answered", async () => {
  const { refresh, data, records, ids, viewOf } = await outdated([
    { id: "A-1" },
    { id: "A-2" },
    { id: "A-3" },
  ]);

  const { model } = await refresh([
    reply(order({ id: "A-3", city: "Rome" }), order({ id: "A-1", city: "Oslo" })),
  ]);

  expect(Object.keys(askedIn(model.requests[0]).properties)).toEqual(["id", "city"]);
  expect(await data()).toEqual([{ id: "A-1", city: "Oslo" }, { id: "A-2" }, { id: "A-3", city: "Rome" }]);
  expect((await records()).map(({ id }) => id)).toEqual(ids);
  expect(await viewOf(0)).not.toHaveProperty("doubts");
});

test("a value that could be placed by order alone, or that has no place, is left out with a doubt", async () => {
  const both = [{ id: "north" }, { id: "south" }];
  const byOrder = await outdated(both);
  const stray = await outdated(both);

  await byOrder.refresh([reply(order({ city: "Oslo" }), order({ city: "Rome" }))]);
  await stray.refresh([reply(order({ id: "west", city: "Cork" }))]);

  expect(await byOrder.data()).toEqual(both);
  expect((await byOrder.viewOf(1)).doubts).toMatchObject([{ path: "" }]);
  expect(await stray.data()).toEqual(both);
  expect((await stray.viewOf(0)).doubts).toMatchObject([
    { message: expect.stringContaining("got no answer") },
    { message: expect.stringContaining("matches none") },
  ]);
});

test("a new field of a list's items reaches the right item, with the model's doubt", async () => {
  const line = { sku: text, price: number };
  const lines = [
    { sku: "tea", price: 2 },
    { sku: "jam", price: 2 },
  ];
  const { refresh, viewOf } = await outdated([{ id: "A-1", lines }], {
    before: { id: text, lines: linesOf(line) },
    after: { id: text, lines: linesOf({ ...line, vat: number }) },
  });
  const answer = {
    lines: [
      { sku: "jam", vat: "7" },
      { sku: "tea", vat: 19 },
    ],
  };

  const { model } = await refresh([
    reply(order(answer, { doubts: [{ path: "/lines/0/vat", message: "Smudged." }] })),
  ]);

  expect(Object.keys(askedIn(model.requests[0]).properties.lines.items.properties)).toEqual(["sku", "vat"]);
  expect(await viewOf(0)).toMatchObject({
    data: {
      lines: [
        { ...lines[0], vat: 19 },
        { ...lines[1], vat: 7 },
      ],
    },
    doubts: [{ path: "/lines/1/vat", message: "Smudged." }],
  });
});

test("corrections stay, across a rename and a rollback, and a confirmation does not cover new values", async () => {
  const { refresh, store, ids, data, viewOf, activate } = await outdated([{ id: "A-1", total: 5 }]);
  await store.correctRecord(ids[0], { "/total": 6, "/city": "Bergen" });
  await activate("order", objectOf({ id: text, sum: number, city: text, note: text }), {
    migration: [{ op: "move", from: "/total", to: "/sum" }],
  });
  await confirmRecord(coreOf(store), ids[0]);

  await refresh([reply(order({ city: "Oslo", note: "Fragile" }))]);

  expect(await data()).toEqual([{ id: "A-1", sum: 6, city: "Bergen", note: "Fragile" }]);
  expect(await viewOf(0)).not.toHaveProperty("confirmed");
  await store.rollback("order");
  expect(await data()).toEqual([{ id: "A-1", total: 6, city: "Bergen" }]);
});

test("a migration's default gives way to the document's value", async () => {
  const { refresh, data } = await outdated([{ id: "A-1" }], {
    migration: [{ op: "default", path: "/city", value: "unknown" }],
  });

  await refresh([reply(order({ city: "Oslo" }))]);

  expect(await data()).toEqual([{ id: "A-1", city: "Oslo" }]);
});

test("new values must fit and pass the verifiers, which are not held to the old ones", async () => {
  const { refresh, data } = await outdated([{ id: "A-1" }], {
    after: { ...FIELDS, place: objectOf({ city: text }, ["city"]) },
  });
  const verifiers = [
    { name: "old", check: ({ output }) => ({ passed: output.id !== "A-1" }) },
    { name: "real", check: ({ output }) => ({ passed: output.place?.city !== "Atlantis" }) },
  ];
  const places = [7, {}, { city: "Atlantis" }, { city: "Oslo" }];

  const { model } = await refresh(
    places.map((place) => reply(order({ place }))),
    { verifiers },
  );

  expect(model.requests.slice(1).map(({ results }) => results[0].value)).toEqual([
    expect.stringContaining("/place:"),
    expect.stringContaining("/place/city:"),
    expect.stringMatching(/failed:\n- real: .*\nMend/),
  ]);
  expect(await data()).toEqual([{ id: "A-1", place: { city: "Oslo" } }]);
});

test("a refresh that fails leaves the record as it was", async () => {
  const { refresh, data } = await outdated([{ id: "A-1" }]);

  const { result } = await refresh(() => reply(order({ city: 7 })));

  expect(result).toMatchObject({ failed: [{}], usage: { requests: 4 } });
  expect(await data()).toEqual([{ id: "A-1" }]);
});

test("a deactivated type is not refreshed, and --redo asks for everything", async () => {
  const { refresh, data, store } = await outdated([{ id: "A-1" }]);
  await store.deactivate("order");
  expect((await refresh([])).result).toMatchObject({ skipped: 1, failed: [] });
  await store.activate("order", 2);

  await refresh([reply(order({ id: "A-7" }))], { redo: true });

  expect(await data()).toEqual([{ id: "A-7" }]);
});

test("the offline model fills in a field that it had left out", async () => {
  const { run, activate, records } = project({ "a.json": '{"id":"A-1","city":"Oslo"}' });
  await activate("order", objectOf({ id: text }));
  await run({ type: "order" });
  await activate("order", objectOf({ id: text, city: text }));

  await run({ refresh: true });

  expect(await records()).toMatchObject([{ data: { id: "A-1", city: "Oslo" } }]);
});
