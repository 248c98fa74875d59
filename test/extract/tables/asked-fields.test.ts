import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { everythingIn, reply } from "../../support/store.js";
import { exportOf, mapCall, move, objectOf, ORDER, shop, STEPS } from "./support.js";

const ask = [{ fields: ["/category"], columns: ["Item"] }];
const categoryOf = (item) => (Number(item.split(" ")[1]) % 2 ? "food" : "tools");
const goods = (rows, distinct, first?) => exportOf(rows, (n) => ({ Item: `Item ${n % distinct}` }), first);
const inputsIn = ({ prompt }) =>
  [...prompt.matchAll(/^(\d+)\. (\{.*\})$/gm)].map(([, n, cells]) => ({
    n: Number(n),
    ...JSON.parse(cells),
  }));

/** Maps the table, and judges its items. `tamper` changes the answers of each reply. */
function judge(tamper = (answers, _number) => answers) {
  const asked = [];
  const model = scriptedModel((request) => {
    if (request.tools.some(({ name }) => name === "map_rows")) return reply(mapCall(STEPS, { ask }));
    const inputs = inputsIn(request);
    const answers = inputs.map(({ n, Item }) => ({ n, category: categoryOf(Item) }));
    return reply({ tool: "answer_rows", input: { answers: tamper(answers, asked.push(inputs)) } });
  });
  return { model, asked };
}

test("a field that needs judgement is asked for many rows a request, once for each distinct input, with only its columns", async () => {
  const { run, records, write } = await shop({ "a.csv": goods(3000, 250) });
  const { model, asked } = judge();

  expect(await run({ model })).toMatchObject({ recorded: 3000, failed: [], usage: { requests: 1 + 3 } });
  write("b.csv", goods(300, 251, 5000));
  expect(await run({ model })).toMatchObject({ recorded: 300, usage: { requests: 1 } });

  expect(
    asked
      .flat()
      .map(({ Item }) => String(Item))
      .sort(),
  ).toEqual(Array.from({ length: 251 }, (_, n) => `Item ${n}`).sort());
  expect(Object.keys(asked[0][0])).toEqual(["n", "Item"]);
  const [first, second] = await records();
  expect([first.data.category, second.data.category, first.extras]).toEqual(["food", "tools", undefined]);
});

test("an input that a reply skips, doubles or answers wrongly is asked again, and no other is", async () => {
  const { run, data } = await shop({ "a.csv": goods(10, 10) });
  const spoil = ([, b, c, d, ...rest]) => [
    b,
    { ...b, category: "food" },
    { ...c, category: "toys" },
    { ...d, doubt: "Could be either." },
    ...rest,
    { n: 99, category: "food" },
  ];
  const { model, asked } = judge((answers, number) => (number === 1 ? spoil(answers) : answers));

  expect(await run({ model })).toMatchObject({ recorded: 10, failed: [] });

  expect(asked[1].map(({ Item }) => Item)).toEqual(["Item 1", "Item 2", "Item 3"]);
  expect((await data()).map(({ category }) => category).slice(0, 3)).toEqual(["food", "tools", "food"]);
});

test("a row that is never answered fails with that reason, and a doubt is kept", async () => {
  const { run, records } = await shop({ "a.csv": goods(3, 10) });
  const { model } = judge((answers, number) =>
    number === 1 ? [{ ...answers[1], doubt: "Could be either." }, answers[2]] : [],
  );

  expect((await run({ model })).failed).toEqual([
    { source: "a.csv#1", reason: expect.stringMatching(/asked 3 times.*\/category.*no answer/) },
  ]);
  expect((await records())[0].doubts).toMatchObject([{ path: "/category", message: "Could be either." }]);
});

test("the budget holds, what was answered is stored, and the next run pays only for the rest", async () => {
  const { run, records } = await shop({ "a.csv": goods(500, 500) });
  const { model, asked } = judge();

  expect(await run({ model, maxRequests: 3 })).toMatchObject({
    recorded: 200,
    stopped: "max_requests",
    usage: { requests: 3 },
  });
  expect(await run({ model })).toMatchObject({ recorded: 300, skipped: 200, usage: { requests: 3 } });

  expect(asked.flat()).toHaveLength(500);
  expect(await records()).toHaveLength(500);
});

test("answers outlast a run that dies before it stores a row", async () => {
  const { run } = await shop({ "a.csv": goods(300, 300) });
  const dying = judge((answers, number) => {
    if (number === 3) throw new Error("Gone.");
    return answers;
  });
  await expect(run({ model: dying.model, concurrency: 1 })).rejects.toThrow("Gone.");

  expect(await run({ model: judge().model })).toMatchObject({ recorded: 300, usage: { requests: 1 } });
});

test("an erasure takes the kept answers along", async () => {
  const { run, records, store, storeFolder } = await shop({ "a.csv": goods(2, 2) });
  await run({
    model: judge((answers) =>
      answers.map((each) => ({ ...each, ...(each.n === 1 && { doubt: "Bought by Lovelace." }) })),
    ).model,
  });
  expect(await everythingIn(store, storeFolder)).toContain("Lovelace");

  await store.eraseRecord((await records())[0].id);

  expect(await everythingIn(store, storeFolder)).not.toContain("Lovelace");
});

test("a required field is still asked for after it has been renamed", async () => {
  const { run, write, activate, data } = await shop({ "a.csv": goods(2, 2) }, { withType: false });
  const { category, ...others } = ORDER.properties;
  const { model } = judge();
  await activate("order", objectOf(ORDER.properties, ["category"]));
  await run({ model });
  await activate("order", objectOf({ ...others, kind: category }, ["kind"]), {
    migration: [move("category", "kind")],
  });

  write("b.csv", goods(20, 20, 100));

  expect(await run({ model })).toMatchObject({ recorded: 20, failed: [], usage: { requests: 1 } });
  expect((await data()).at(-1)).toMatchObject({ id: "A119", kind: "food" });
});

test.each([
  ["the offline model", () => undefined, /--model/],
  ["a model that gives no answers", () => judge(() => []).model, /asked 3 times/],
])("rows that %s cannot judge fail, and their mapping stays in force", async (_, modelOf, reason) => {
  const { run, write, mappings } = await shop({ "a.csv": goods(2, 2) });
  await run({ model: judge().model });
  write("b.csv", goods(10, 100, 10));
  const model = modelOf();

  const { recorded, failed, usage } = await run({ model });

  expect([recorded, failed.length, usage.requests]).toEqual([0, 10, model ? 3 : 0]);
  expect(failed[0].reason).toMatch(reason);
  expect(mappings()).toEqual(["mappings/order.1.json"]);
  expect(await run({ model: judge().model })).toMatchObject({ recorded: 10, failed: [] });
});

test("a refresh keeps the model's doubt of a field that it fills in", async () => {
  const { run, activate, records } = await shop({ "a.csv": goods(2, 2) }, { withType: false });
  const { category, ...others } = ORDER.properties;
  await activate("order", objectOf(others, ORDER.required));
  await run({ model: scriptedModel(() => reply(mapCall())) });
  await activate("order", ORDER);
  const { model } = judge(([first, second]) => [{ ...first, doubt: "Could be either." }, second]);

  await run({ model, refresh: true });

  expect((await records())[0]).toMatchObject({
    data: { category: "food" },
    doubts: [{ path: "/category", message: "Could be either." }],
  });
});

test.each([
  ["counts from 0", (answers) => answers.map((each) => ({ ...each, n: each.n - 1 })), [6, 6]],
  [
    "skips one and counts on",
    (answers) => answers.toSpliced(1, 1).map((each, at) => ({ ...each, n: at + 1 })),
    [6, 1, 5],
  ],
  [
    "doubles one and counts on",
    (answers) => answers.toSpliced(1, 0, answers[1]).map((each, at) => ({ ...each, n: at + 1 })),
    [6, 6],
  ],
  ["stops early", (answers) => answers.slice(0, 5), [6, 1]],
])("a reply that %s gives no row its neighbour's answer", async (_, spoil, sizes) => {
  const { run, data } = await shop({ "a.csv": goods(6, 6) });
  const { model, asked } = judge((answers, number) => (number === 1 ? spoil(answers) : answers));

  await run({ model });

  expect((await data()).map(({ category }) => category).join()).toBe("food,tools,food,tools,food,tools");
  expect(asked.map(({ length }) => length)).toEqual(sizes);
});

test("a model that only replies in text is asked three times", async () => {
  const { run } = await shop({ "a.csv": goods(6, 6) });
  const model = scriptedModel(({ tools }) =>
    tools.some(({ name }) => name === "map_rows") ? reply(mapCall(STEPS, { ask })) : "I cannot.",
  );

  expect(await run({ model })).toMatchObject({ recorded: 0, usage: { requests: 1 + 3 } });
});
