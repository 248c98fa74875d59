import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { describedFields } from "../../verifiers/described-fields.js";
import { gedanken } from "../support/cli.js";
import { objectOf, text } from "../support/schemas.js";
import { answerCall, authorCall, reply, statusesOf } from "../support/store.js";
import { documentIn, project } from "./support.js";

const order = (index, rest?) => ({
  order_id: `A-${index}`,
  customer: "Ada",
  item: "Tea",
  total: index,
  ...rest,
});
const lines = (...documents) => documents.map((document) => `${JSON.stringify(document)}\n`).join("");
const fieldsOf = async (store) => Object.keys((await store.activeOutputType()).jsonSchema.properties);

test("on the offline model, a rare fact waits in extras until enough documents have it", async () => {
  const { run, store, write, records } = project({
    "a.jsonl": lines(order(1), order(2, { coupon: "X" }), order(3), order(4)),
  });
  await store.configure({ promoteAfter: 3 });

  await run();
  write("b.jsonl", lines(order(5, { coupon: "Y", gift: true })));
  await run();

  expect(await statusesOf(store)).toEqual(["order v1 active"]);
  expect((await records()).flatMap(({ extras }) => extras ?? [])).toEqual([
    { coupon: "X" },
    { coupon: "Y", gift: true },
  ]);

  write("c.jsonl", lines(order(6, { coupon: "Z" })));

  expect(await run()).toMatchObject({ recorded: 1, usage: { requests: 0 } });
  expect((await records()).flatMap(({ data }) => data.coupon ?? [])).toEqual(["X", "Y", "Z"]);
  expect((await records()).flatMap(({ extras }) => extras ?? [])).toEqual([{ gift: true }]);
  expect((await store.activeOutputType()).jsonSchema.properties.coupon).toHaveProperty("description");
});

test("facts that enough documents of a batch have become fields together, in one version", async () => {
  const { run, store, write } = project({ "a.jsonl": lines(order(1)) });
  await store.configure({ promoteAfter: 2 });
  await run();
  const facts = [{ city: "Oslo" }, { city: "Rome" }, { gift: true }, { gift: false }, { note: "Rare" }];
  write("b.jsonl", lines(...facts.map((fact, index) => order(index + 2, fact))));

  await run();

  expect(await statusesOf(store)).toEqual(["order v1 inactive", "order v2 active"]);
  expect((await fieldsOf(store)).slice(4).sort()).toEqual(["city", "gift"]);
});

test("a language model's first version leaves out a fact that the input shows to be rare", async () => {
  const { run, store, records } = project({
    "a.jsonl": lines({ id: "1", fax: "5" }, { id: "2" }, { id: "3" }),
  });
  await store.configure({ promoteAfter: 2 });
  const model = scriptedModel(({ prompt }) =>
    reply(authorCall("order", objectOf({ id: text, fax: text })), answerCall("order", documentIn(prompt))),
  );

  await run({ model });

  expect(await fieldsOf(store)).toEqual(["id"]);
  expect((await records())[0]).toMatchObject({ data: { id: "1" }, extras: { fax: "5" } });
});

test("under review, a promotion waits for a person, and the records keep their extras meanwhile", async () => {
  const { run, store, write, records } = project({ "a.jsonl": lines(order(1)) });
  await run();
  await store.configure({ promoteAfter: 2, review: "always" });
  for (const index of [2, 3]) {
    write(`${index}.json`, lines(order(index, { city: "Oslo" })));
    await run();
  }

  expect(await statusesOf(store)).toEqual(["order v1 active", "order v2 draft"]);
  expect((await records()).filter(({ extras }) => extras)).toHaveLength(2);
  await store.activate("order", 2);
  expect((await records()).map(({ data }) => data.city)).toEqual(["Oslo", "Oslo", undefined]);
});

test("on the command line, extras are exported and listed, and a person can promote one", async () => {
  const { folder: cwd } = project({ "a.jsonl": lines(order(1), order(2, { coupon: "X" }), order(3)) });
  const run = async (...args) => {
    const { status, stdout, stderr } = await gedanken(args, { cwd });
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const exported = async () =>
    (await run("export", "order", "--with-source"))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  await run("config", "--promote-after", "5");
  await run("extract", "a.jsonl", "--concurrency", "1");

  expect((await exported()).map(({ extras }) => extras)).toEqual([{}, { coupon: "X" }, {}]);
  expect(await run("show", "order")).toContain('coupon: 1 document, such as "X"');

  await run("add-field", "order", "coupon");

  expect((await exported()).flatMap(({ data }) => data.coupon ?? [])).toEqual(["X"]);
  expect(await run("show", "order")).not.toContain("Candidates");
});

test("inferred fields are described, and a key that can be no field does not bar the others", async () => {
  const { run, store, activate, records } = project({ "a.jsonl": lines({ id: "1" }) });
  await activate("order", objectOf({ id: text }));
  await store.configure({ promoteAfter: 1 });
  const extras = { "*": "Footnote", ship_to: { city: "Oslo" } };
  const model = scriptedModel([reply(answerCall("order", { id: "1" }, { extras }))]);

  await run({ model, verifiers: [describedFields] });

  expect(await records()).toMatchObject([
    { data: { ship_to: { city: "Oslo" } }, extras: { "*": "Footnote" } },
  ]);
});
