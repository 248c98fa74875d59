import { Agent, DynamicOutput, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, test } from "vitest";
import {
  addField,
  answerCall,
  authorCall,
  changeCall,
  dataOf,
  everythingIn,
  folderStore,
  publish,
  reply,
  runScript,
  statusesOf,
} from "../../support/store.js";

const text = { type: "string" };
const objectOf = (properties, rest) => ({ type: "object", properties, additionalProperties: false, ...rest });
const FIELDS = { title: text, email: text, cents: { type: "number" }, state: text };
const FIRST = { title: "Lost parcel", email: "ada@example.com", cents: 1400, state: "open" };
const answer = (data = { title: "Late" }) => answerCall("ticket", data);
const without = (key) => Object.fromEntries(Object.entries(FIELDS).filter(([other]) => other !== key));
const migrating = (...migration) => authorCall("ticket", objectOf({ ...FIELDS, note: text }), { migration });
const move = (from, to) => ({ op: "move", from, to });
const removeEmail = changeCall("ticket", { op: "remove", path: "/email" });

async function desk(schema = objectOf(FIELDS), records = [FIRST]) {
  const { store, folder } = folderStore();
  await publish(store, "ticket", schema);
  for (const record of records) await store.addRecord("ticket", record);
  return { store, folder };
}

const agentOver = (store, script, options) => {
  const model = scriptedModel(script);
  return { model, agent: new Agent({ model, capabilities: [new DynamicOutput({ store, ...options })] }) };
};

describe("review: lossy, the default", () => {
  test.each([
    ["removes", removeEmail],
    ["scales", migrating({ op: "scale", path: "/cents", by: 0.01 })],
    ["maps", migrating({ op: "map", path: "/state", values: { open: "closed" } })],
    [
      "splits and joins",
      migrating(
        { op: "split", path: "/email", separator: "ada" },
        { op: "join", path: "/email", separator: "eve" },
      ),
    ],
    [
      "moves and refills",
      migrating(move("/email", "/note"), { op: "default", path: "/email", value: "eve@example.com" }),
    ],
    ["swaps", migrating(move("/email", "/note"), move("/title", "/email"), move("/note", "/title"))],
  ])("a version that %s a stored value waits, and the run has its answer", async (_, call) => {
    const { store } = await desk();

    const result = await runScript(store, [reply(call, answer())]).result;

    expect(result).toMatchObject({ output: { title: "Late" }, awaitingReview: true });
    expect(await statusesOf(store)).toEqual(["ticket v1 active", "ticket v2 draft"]);
    expect(await dataOf(store, "ticket")).toEqual([FIRST]);
  });

  test("so does one that drops a field of an open object, with no migration", async () => {
    const open = (properties) => ({ type: "object", properties });
    const { store } = await desk(open(FIELDS));

    const { result } = runScript(store, [reply(authorCall("ticket", open(without("email"))), answer())]);

    expect(await result).toMatchObject({ awaitingReview: true });
  });

  test.each([
    ["adds a field", changeCall("ticket", addField("note")), [FIRST]],
    ["renames one", changeCall("ticket", { op: "rename", path: "/email", to: "/mail" }), [FIRST]],
    ["fills in a new one", migrating({ op: "default", path: "/note", value: "None" }), [FIRST]],
    ["removes one that no record has", removeEmail, [{ title: "Lost parcel" }]],
  ])("a version that %s goes live alone", async (_, call, records) => {
    const { store } = await desk(objectOf(FIELDS), records);

    expect(await runScript(store, [reply(call, answer())]).result).toMatchObject({ awaitingReview: false });
    expect(await statusesOf(store)).toEqual(["ticket v1 inactive", "ticket v2 active"]);
  });

  test("a version that refills a field which an earlier one renamed waits", async () => {
    const { store } = await desk();
    await runScript(store, [
      reply(changeCall("ticket", { op: "rename", path: "/email", to: "/note" }), answer()),
    ]).result;
    const refill = migrating({ op: "default", path: "/email", value: "eve@example.com" });

    expect(await runScript(store, [reply(refill, answer())]).result).toMatchObject({ awaitingReview: true });
  });

  test.each([
    ["fills a field that a record lacks", { op: "default", path: "/email", value: "eve@example.com" }],
    ["moves a value into another field", move("/title", "/email")],
  ])("a version that %s waits", async (_, step) => {
    const { store } = await desk(objectOf(FIELDS), [{ title: "Lost parcel" }]);

    expect(await runScript(store, [reply(migrating(step), answer())]).result).toMatchObject({
      awaitingReview: true,
    });
  });

  test("a swap that is spread over runs waits, and taking a name back does not", async () => {
    const { store } = await desk();
    const waits = async (path, to) =>
      (await runScript(store, [reply(changeCall("ticket", { op: "rename", path, to }), answer({}))]).result)
        .awaitingReview;

    expect([await waits("/email", "/mail"), await waits("/mail", "/email")]).toEqual([false, false]);
    expect([await waits("/state", "/status"), await waits("/email", "/state")]).toEqual([false, true]);
  });

  test("other runs go on under the active version, and a person can still accept the draft afterwards", async () => {
    const { store } = await desk();
    await runScript(store, [reply(removeEmail, answer())], { record: true }).result;
    const second = { title: "Broken", email: "grace@example.com", note: "Twice" };

    const { result } = runScript(store, [reply(changeCall("ticket", addField("note")), answer(second))], {
      record: true,
    });

    expect(await result).toMatchObject({ awaitingReview: false, outputType: { version: 3 } });
    expect(await dataOf(store, "ticket")).toContainEqual(second);
    expect(await store.activate("ticket", 2)).toMatchObject({ version: 4, changed: true });
    expect(await dataOf(store, "ticket")).toContainEqual({ title: "Broken", note: "Twice" });
    expect(await dataOf(store, "ticket")).toHaveLength(3);
    expect((await store.list()).filter(({ awaitingReview }) => awaitingReview)).toEqual([]);
  });

  test.each([
    ["lossy", [FIRST], "active"],
    ["lossy", [], "inactive"],
    ["never", [FIRST], "inactive"],
  ])(
    "under %s, an agent that deactivates a type with the records %j leaves it %s",
    async (review, records, status) => {
      const { store } = await desk(objectOf(FIELDS), records);
      if (review === "never") await store.configure({ review });
      const deactivate = { tool: "deactivate_output_schema", input: { name: "ticket" } };

      await runScript(store, [reply(deactivate), "Done."], { allowText: true }).result;

      expect(await statusesOf(store)).toEqual([`ticket v1 ${status}`]);
    },
  );
});

describe("a repeated key", () => {
  const doubts = [{ path: "/title", message: "Smudged." }];

  test("gives the first answer, with no request", async () => {
    const { store } = await desk(objectOf(FIELDS), []);
    const { agent, model } = agentOver(store, [reply(answerCall("ticket", FIRST, { doubts }))], {
      record: true,
    });
    const first = await agent.run("A parcel is lost.", { key: "m1" });
    await publish(store, "ticket", objectOf({ ...FIELDS, note: text }));

    const again = await agent.run("Another text.", { key: "m1" });

    expect(first).not.toHaveProperty("repeat");
    expect(again).toMatchObject({
      repeat: true,
      output: FIRST,
      recordId: first.recordId,
      doubts,
      outputType: { version: 1 },
    });
    expect(model.requests).toHaveLength(1);
  });

  test("two runs at once store one record and one type, and agree", async () => {
    const { store } = folderStore();
    const replies = ["ticket", "parcel"].map((name) =>
      reply(authorCall(name, objectOf({ [name]: text })), answerCall(name, { [name]: "x" })),
    );
    const { agent } = agentOver(store, replies, { record: true });

    const [a, b] = await Promise.all([agent.run("One", { key: "m1" }), agent.run("Two", { key: "m1" })]);

    expect([a.output, a.recordId, a.outputType.name]).toEqual([b.output, b.recordId, b.outputType.name]);
    expect([a, b].filter(({ repeat }) => repeat)).toHaveLength(1);
    expect(await statusesOf(store)).toEqual([`${a.outputType.name} v1 active`]);
  });

  test("does not bring back an erased record", async () => {
    const { store } = await desk(objectOf(FIELDS), []);
    const { agent } = agentOver(store, [reply(answer(FIRST))], { record: true });
    await store.eraseRecord((await agent.run("A parcel is lost.", { key: "m1" })).recordId);

    expect(await agent.run("A parcel is lost.", { key: "m1" })).toMatchObject({
      repeat: true,
      erased: true,
      output: undefined,
    });
  });
});

test("a read-only store offers no authoring, and one that must record is refused before a request", async () => {
  const store = openStore((await desk()).folder, { readOnly: true });
  const { agent, model } = agentOver(store, [reply(answer())]);

  expect(await agent.run("Late")).toMatchObject({ output: { title: "Late" } });

  expect(model.requests[0].tools.map(({ name }) => name)).toEqual([
    "list_output_schemas",
    "use_output_schema",
    "final_result",
  ]);
  expect(JSON.stringify(model.requests[0])).not.toMatch(/(author|change)_output_schema/);
  await expect(agentOver(store, [], { record: true }).agent.run("Late")).rejects.toMatchObject({
    code: "store_read_only",
  });
});

test("a cold burst leaves no dead draft, in the list or in the log", async () => {
  const { store } = folderStore();
  let runs = 0;
  const script = ({ messages }) => {
    if (messages.length > 1) return reply(answer());
    const name = ["ticket", "support_ticket", "ticket"][runs % 3];
    return reply(
      authorCall(name, objectOf({ ...FIELDS, [`extra_${runs++}`]: text })),
      answerCall(name, { title: "Late" }),
    );
  };
  const { agent } = agentOver(store, script, { record: true });

  await Promise.all(Array.from({ length: 30 }, (_, index) => agent.run(`Ticket ${index}`)));

  expect(await statusesOf(store)).toEqual(["ticket v1 active"]);
  expect((await store.log()).map(({ event }) => event)).toEqual(["authored", "activated"]);
  expect(await dataOf(store, "ticket")).toHaveLength(30);
});

test("a new type does not lose a race to one that is unrelated", async () => {
  const { store } = folderStore();
  const { agent, model } = agentOver(store, [
    reply(authorCall("ticket", objectOf(FIELDS)), answer()),
    reply(
      authorCall("recipe", objectOf({ dish: text, servings: text })),
      answerCall("recipe", { dish: "Soup" }),
    ),
  ]);

  await Promise.all([agent.run("Late"), agent.run("Soup")]);

  expect(await statusesOf(store)).toEqual(["recipe v1 active", "ticket v1 active"]);
  expect(model.requests).toHaveLength(2);
});

test("a function chooses the store of each run", async () => {
  const stores = { a: (await desk(objectOf(FIELDS), [])).store, b: (await desk(objectOf(FIELDS), [])).store };
  const { agent } = agentOver(
    ({ context }) => stores[context.tenant],
    () => reply(answer()),
    { record: true },
  );

  await agent.run("Late", { context: { tenant: "b" }, key: "m1" });

  expect([await dataOf(stores.a, "ticket"), await dataOf(stores.b, "ticket")]).toEqual([
    [],
    [{ title: "Late" }],
  ]);
  expect(await agent.run("Late", { context: { tenant: "a" }, key: "m1" })).not.toHaveProperty("repeat");
});

test("an address or a long number that the model copies from its prompt reaches no file in git", async () => {
  const { store, folder } = await desk(
    objectOf({ title: { ...text, description: "Not for rule 4011277." } }),
    [],
  );
  const schema = objectOf({
    title: { ...text, description: "Not for rule 4011277." },
    account: {
      ...text,
      description: "The IBAN, such as DE89 3704 0044 0532",
      examples: ["DE89 3704 0044 0532"],
    },
    refund: { type: "number", maximum: 25000, description: "At most 25000 of 2,000,000, by ISO 3166-1" },
  });
  const call = authorCall("ticket", schema, { reason: "ada@example.com gave an account" });
  const { agent } = agentOver(store, [reply(call, answer())]);

  await agent.run(
    "From ada@example.com: under rule 4011277, refund 25000 of 2,000,000 by ISO 3166-1 to DE89 3704 0044 0532.",
  );

  expect((await store.activeOutputType("ticket")).jsonSchema.properties).toEqual({
    ...schema.properties,
    account: { ...text, description: "The IBAN, such as DE## #### #### ####" },
  });
  expect((await store.list()).at(-1).reason).toBe("…@… gave an account");
  expect(await everythingIn(store, folder)).not.toMatch(/ada@|3704/);
});

test("a run's source is no folder, so one customer is not given another's records", async () => {
  const { store } = await desk(objectOf(FIELDS), []);
  for (const source of ["ada", "ada/b"]) await store.addRecord("ticket", { title: source }, { source });
  const titles = [];

  for await (const { data } of store.records("ticket", { source: "ada" })) titles.push(data.title);

  expect(titles).toEqual(["ada"]);
});
