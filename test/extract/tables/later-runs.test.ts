import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { evaluateRecords, exportRecords, extract, findDoubts } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, test } from "vitest";
import { coreOf, readTexts, takeSnapshot } from "../../../src/store/index.js";
import { xlsx } from "../../documents/make-files.js";
import { gedanken } from "../../support/cli.js";
import { dataOf, editFile, everythingIn, reply, saveOutcome } from "../../support/store.js";
import { exportOf, mapCall, objectOf, ORDER, shop, STEPS } from "./support.js";

const mapper = () => scriptedModel(() => reply(mapCall()));
const WITH_NOTE = objectOf({ ...ORDER.properties, note: { type: "string" } }, ORDER.required);

describe("the offline model leaves a language model's mapping in force", () => {
  test("when a row fails it", async () => {
    const { run, write, mappings, data } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    write(
      "b.csv",
      exportOf(10, (number) => (number === 103 ? { Total: "pending" } : {}), 100),
    );

    expect(await run()).toMatchObject({
      recorded: 9,
      failed: [{ source: "b.csv#4", reason: expect.stringContaining("/total") }],
      types: [{ name: "order", version: 1 }],
    });
    write("c.csv", exportOf(1, undefined, 200));
    await run();

    expect(mappings()).toEqual(["mappings/order.1.json"]);
    expect((await data()).at(-1)).toMatchObject({ id: "A200", placed: "2026-03-18" });
  });

  test("in a refresh", async () => {
    const { run, activate, mappings } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    await activate("order", WITH_NOTE);

    const { failed } = await run({ refresh: true });

    expect(failed).toEqual([{ source: "a.csv", reason: expect.stringContaining("--model") }]);
    expect(mappings()).toEqual(["mappings/order.1.json"]);
  });
});

describe("no later prompt shows", () => {
  const listening = (call) => {
    const requests = [];
    return { requests, model: scriptedModel((request) => (requests.push(request), reply(call))) };
  };

  test("an erased row", async () => {
    const table = exportOf(5, (number) => (number === 3 ? { Customer: "Lovelace" } : {}));
    const { run, records, store, activate } = await shop({ "a.csv": table });
    await run({ model: mapper() });
    await store.eraseRecord((await records())[2].id);
    await activate("order", WITH_NOTE);
    const { model, requests } = listening(mapCall());

    await run({ model, refresh: true });

    expect(JSON.stringify(requests)).toContain("Firm 4");
    expect(JSON.stringify(requests)).not.toContain("Lovelace");
  });

  test("an erased document", async () => {
    const { run, records, store, write } = await shop({ "a.txt": "Lovelace has ordered two looms from us." });
    const answer = { tool: "final_result", input: { name: "order", data: { id: "A1", total: 2 } } };
    await run({ model: listening(answer).model });
    await store.eraseRecord((await records())[0].id);
    write("b.txt", "The roof leaks again, and the landlord does not answer.");
    write("c.txt", "Minutes of the garden club, which met on Tuesday.");
    const { model, requests } = listening({ tool: "skip_document", input: { reason: "No order." } });

    await run({ model });

    expect(JSON.stringify(requests[0])).toMatch(/(?=.*landlord)(?=.*garden)/);
    expect(JSON.stringify(requests)).not.toContain("Lovelace");
  });
});

test.each([2, 40])("each of %i YAML items keeps its text as it was read", async (count) => {
  const items = Array.from({ length: count }, (_, index) => `- id: A${index}\n  total: ${index}\n`);
  const { run, read, records, store } = await shop({ "a.yaml": items.join("") });
  await run();
  const [[{ id }], [{ hash, text }]] = [await records(), await read()];

  const texts = await readTexts(await takeSnapshot(coreOf(store)), [{ id, hash }]);

  expect(texts.get(hash)).toBe(text);
});

test("an erasure takes along an earlier failure of the whole table, which may quote the row", async () => {
  const table = exportOf(5, (number) => (number === 1 ? { Customer: "Lovelace", Date: "soon" } : {}));
  const { run, records, store, storeFolder, write } = await shop({ "a.csv": table });
  let replies = 0;
  const giveUp = { tool: "skip_document", input: { failed: true, reason: "Lovelace gave no date." } };
  await run({ model: scriptedModel(() => reply(replies++ === 0 ? mapCall() : giveUp)) });
  expect(await everythingIn(store, storeFolder)).toContain("Lovelace");
  write("a.csv", table.replace("soon", "14/03/2026"));
  await run({ model: mapper() });

  await store.eraseRecord((await records())[0].id);

  expect(await everythingIn(store, storeFolder)).not.toContain("Lovelace");
});

describe("an erased row that has changed", () => {
  async function withErased(steps = STEPS, rest?) {
    const made = await shop({ "a.csv": exportOf(5, (n) => ({ Item: `Item ${n}` })) });
    await made.store.configure({ key: ["/id"] }, "order");
    const model = scriptedModel(({ tools, prompt }) => {
      if (tools.some(({ name }) => name === "map_rows")) return reply(mapCall(steps, rest));
      const answers = [...prompt.matchAll(/^(\d+)\. /gm)].map(([, n]) => ({
        n: Number(n),
        category: "food",
      }));
      return reply({ tool: "answer_rows", input: { answers } });
    });
    await made.run({ model });
    await made.store.eraseRecord((await made.records())[2].id);
    const change = (cells) =>
      made.write(
        "a.csv",
        exportOf(5, (n) => ({ Item: `Item ${n}`, ...(n === 3 && cells) })),
      );
    return { ...made, model, change };
  }

  test("is not asked about", async () => {
    const { run, change, model } = await withErased(STEPS, {
      ask: [{ fields: ["/category"], columns: ["Item"] }],
    });
    change({ Item: "SECRET" });

    expect(await run({ model })).toMatchObject({ erased: 1, failed: [], usage: { requests: 0 } });
  });

  test("is not quoted in a failure, and loosens no type, when it no longer fits", async () => {
    const { run, change, model, store, storeFolder } = await withErased();
    change({ Total: "SECRET" });

    expect(await run({ model })).toMatchObject({ erased: 1, failed: [], usage: { requests: 0 } });
    expect(await everythingIn(store, storeFolder)).not.toContain("SECRET");
  });
});

describe("a later table", () => {
  const orders = (...rows) => `order_id,date,total\n${rows.join("\n")}\n`;
  async function after(first) {
    const made = await shop({ "orders.csv": first }, { withType: false });
    await made.run();
    const notes = [];
    const add = (name, content, options?) => {
      made.write(name, content);
      return made.run({ ...options, onEvent: ({ kind, message }) => kind === "note" && notes.push(message) });
    };
    return { ...made, add, notes };
  }

  test("that puts the month first does not swap the days and months of an earlier one in a redo", async () => {
    const { add, run, data, notes } = await after(orders("A1,13/03/2026,1"));
    await add("orders-2.csv", orders("B1,04/03/2026,1"));
    expect(notes).toEqual([expect.stringContaining("the day is taken to come first")]);
    await add("orders-3.csv", orders("C1,03/13/2026,", "C2,03/14/2026,1"));

    expect(await run({ redo: true })).toMatchObject({
      failed: [{ source: "orders-2.csv#1", reason: expect.stringContaining("--date-order") }],
      usage: { requests: 0 },
    });
    expect((await data()).find(({ order_id }) => order_id === "B1").date).toBe("2026-03-04");
  });

  test("does not mix a second currency into a column that began with bare numbers", async () => {
    const { add, data } = await after(orders("A1,2026-03-13,1.5"));

    expect((await add("orders-2.csv", orders("B1,2026-03-13,$7.50"))).usage.requests).toBe(0);
    await add("orders-3.csv", orders("C1,2026-03-13,¥750"));

    expect((await data()).find(({ order_id }) => order_id === "C1")).toMatchObject({
      total: 750,
      total_currency: "¥",
    });
  });

  test("gives its extra columns their types, which a promoted field then has", async () => {
    const { add, store, data } = await after(orders("A1,2026-03-13,1"));
    await store.configure({ promoteAfter: 2 });
    const row = (id, fee) =>
      `order_id,date,total,fee,due,zip\n${id},2026-03-13,1,${fee},"March 4, 2026",10115\n`;

    await add("orders-2.csv", row("B1", "2.50"));
    await add("orders-3.csv", row("B2", "3"));
    await add("orders-4.csv", row("B3", "n/a"));

    expect((await data()).slice(0, 3).map(({ fee, due, zip }) => [fee, due, zip])).toEqual([
      [2.5, "2026-03-04", "10115"],
      [3, "2026-03-04", "10115"],
      [undefined, "2026-03-04", "10115"],
    ]);
  });
});

test("a mapping written under `type` is kept, and tables with the same columns keep to their own types", async () => {
  const { run, write, activate, folder, store } = await shop(
    { "customers.csv": "id,name\nC1,Ann\n" },
    { withType: false },
  );
  await run();
  await activate("product", objectOf({ id: { type: "string" }, name: { type: "string" } }));
  write("stock.csv", "id,name\nP1,Nail\n");
  await extract(join(folder, "stock.csv"), { store, type: "product" });
  write("new-customers.csv", "id,name\nC2,Bob\n");
  write("new-products.csv", "id,name\nP2,Saw\n");

  expect((await run({ redo: true })).usage.requests).toBe(0);

  const idsOf = async (name) => (await dataOf(store, name)).map(({ id }) => String(id)).sort();
  expect([await idsOf("customer"), await idsOf("product")]).toEqual([
    ["C1", "C2"],
    ["P1", "P2"],
  ]);
});

test("a value that a mapping computes is not doubted as missing from its row", async () => {
  const { run, store } = await shop({ "a.csv": exportOf(3) });
  await run({ model: scriptedModel([reply(mapCall([...STEPS, { op: "scale", path: "/total", by: 100 }]))]) });

  expect(await findDoubts(store, "order")).toEqual([]);
});

test("`diff` shows the mapping that awaits review", async () => {
  const { run, store, folder } = await shop({ "a.csv": exportOf(3) });
  await store.configure({ review: "always" });
  await run({ model: mapper() });

  expect((await gedanken(["diff", "order"], { cwd: folder })).stdout).toMatch(
    /mappings\/order\.1\.json:.*"\/Order No"/s,
  );
});

test("a mapping that is written for the rows that failed does not change what the others give", async () => {
  const { run, write, data } = await shop({ "a.csv": exportOf(3) });
  await run({ model: scriptedModel(() => reply(mapCall())) });
  const forPending = [
    ...STEPS.filter(({ to }) => to !== "/total"),
    { op: "remove", path: "/Total" },
    { op: "default", path: "/total", value: 0 },
  ];
  write(
    "b.csv",
    exportOf(20, (number) => (number % 2 ? { Total: "pending" } : {}), 100),
  );
  await run({ model: scriptedModel(() => reply(mapCall(forPending))) });
  write("c.csv", exportOf(1, undefined, 200));

  await run();

  expect((await data()).at(-1)).toMatchObject({ id: "A200", total: 200.5 });
});

describe("a later table that is written in another way", () => {
  const american = (...dates) => exportOf(dates.length, (number) => ({ Date: dates[number - 101] }), 101);
  const datesIn = async (data) => (await data()).slice(3).map(({ placed }) => placed);

  test("fails its new rows if they show another order of dates, until it is redone", async () => {
    const cells = ["04/03/2026", "05/05/2026", "04/13/2026"];
    const dates = ["2026-04-03", "2026-05-05", "2026-04-13"];
    const { run, write, data, records, store } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    write("b.csv", american(...cells.slice(0, 2)));
    await run();
    const before = (await records()).find(({ data }) => data.id === "A101");
    expect(before.data.placed).toBe("2026-03-04");
    await store.correctRecord(before.id, { "/customer": "Ada" });
    write("b.csv", american(...cells));

    expect(await run()).toMatchObject({
      recorded: 0,
      failed: [{ source: "b.csv", reason: expect.stringMatching(/"Date".* row 1\..*--redo/) }],
    });
    expect(await datesIn(data)).toEqual(["2026-03-04", "2026-05-05"]);

    expect(await run({ redo: true })).toMatchObject({ failed: [], usage: { requests: 0 } });
    expect(await datesIn(data)).toEqual(dates);
    expect((await store.record(before.id)).data).toMatchObject({ customer: "Ada", placed: dates[0] });
  });

  test("fails them if they show another decimal mark", async () => {
    const german = (...totals) => exportOf(totals.length, (number) => ({ Total: totals[number - 101] }), 101);
    const { run, write, data } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    write("b.csv", german("1.250", "7"));
    await run();
    write("b.csv", german("1.250", "7", "1.250,50"));

    expect((await run()).failed).toMatchObject([{ source: "b.csv" }]);
    await run({ redo: true });

    expect((await data()).slice(3).map(({ total }) => total)).toEqual([1250, 7, 1250.5]);
  });

  test("is not taken to have another decimal mark for one stray cell", async () => {
    const { run, write, data } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    write(
      "b.csv",
      exportOf(200, (number) => ({ Total: number === 300 ? "3,49" : `3.${number}` }), 101),
    );

    await run();

    expect((await data()).slice(-2).map(({ total }) => total)).toEqual([3.299, 3.49]);
  });

  test("takes new rows that show the order which was assumed", async () => {
    const { run, write, records } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    write("b.csv", american("04/03/2026"));
    await run();
    const before = await records();
    write("b.csv", american("04/03/2026", "13/03/2026"));

    expect(await run()).toMatchObject({ recorded: 1, failed: [] });

    expect((await records()).slice(0, 4)).toEqual(before);
  });

  test("makes the mapping forget the order, so that the next ambiguous table is asked about", async () => {
    const { run, write, data, mappings } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    write("b.csv", american("04/13/2026"));
    await run();
    write("c.csv", exportOf(1, undefined, 200));
    await run();
    write(
      "d.csv",
      exportOf(1, () => ({ Date: "04/03/2026" }), 300),
    );

    expect((await run()).failed).toEqual([
      { source: "d.csv#1", reason: expect.stringContaining("--date-order") },
    ]);
    expect(await datesIn(data)).toEqual(["2026-04-13", "2026-03-18"]);
    expect(mappings()).toHaveLength(2);
  });

  test("reads an ambiguous column as its own other columns, and not as the earlier table", async () => {
    const { run, write, data } = await shop(
      { "orders.csv": "id,sent,due\nA1,13/03/2026,14/03/2026\n" },
      { withType: false },
    );
    await run();
    write("b.csv", "id,sent,due\nA2,03/13/2026,04/03/2026\n");

    await run();

    expect((await data())[0]).toEqual({ id: "A2", sent: "2026-03-13", due: "2026-04-03" });
  });

  test.each([
    ["fraction", 0.011],
    ["number", 1.1],
  ])("with percent signs after fractions fails, until the mapping says %s", async (choice, rate) => {
    const { run, write, data, storeFolder, mappings } = await shop(
      { "orders.csv": "id,rate\nA1,0.075\nA2,0.5\n" },
      { withType: false },
    );
    await run();
    write("b.csv", "id,rate\nA3,1.1%\n");

    expect((await run()).failed).toEqual([
      { source: "b.csv#1", reason: expect.stringContaining('set "percent"') },
    ]);
    editFile(storeFolder, mappings()[0], '"unclear"', `"${choice}"`);
    write("c.csv", "id,rate\nA4,0.25\n");
    await run();

    expect((await data()).map((each) => each.rate)).toEqual([rate, 0.25, 0.075, 0.5]);
  });

  test.each([
    ["fraction", 5],
    ["number", 0.05],
  ])("with fractions after percent signs fails, until the mapping says %s", async (choice, rate) => {
    const { run, write, data, storeFolder, mappings } = await shop(
      { "orders.csv": "id,rate\nA1,7.5%\n" },
      { withType: false },
    );
    await run();
    write("b.csv", "id,rate\nA2,0.05\n");

    expect((await run()).failed).toEqual([
      { source: "b.csv#1", reason: expect.stringContaining('set "percent"') },
    ]);
    editFile(storeFolder, mappings()[0], '"unit":"%"', `"unit":"%","percent":"${choice}"`);
    await run();

    expect((await data()).map((each) => each.rate)).toEqual([rate, 7.5]);
  });

  test("keeps the date order that the user gave against one stray cell", async () => {
    const { run, write, data } = await shop({ "a.csv": american(...Array(60).fill("01/11/2026")) });
    await run({ model: mapper(), dateOrder: "dmy" });
    write("a.csv", american(...Array(60).fill("01/11/2026"), "11/13/2026"));

    await run({ dateOrder: "dmy" });

    expect((await data())[0].placed).toBe("2026-11-01");
  });

  test("takes no edit of the mapping for another spelling", async () => {
    const { run, write, data, storeFolder } = await shop({
      "a.csv": exportOf(3),
      "b.csv": american("04/03/2026"),
    });
    await run({ model: mapper() });
    editFile(
      storeFolder,
      "mappings/order.1.json",
      '"steps": [',
      '"steps": [{ "op": "scale", "path": "/Total", "by": 2 },',
    );
    write("b.csv", american("04/03/2026", "13/03/2026"));

    await run();

    expect((await data()).slice(3).map(({ total }) => total)).toEqual([101.5, 205]);
  });

  test("with percent signs after larger numbers is read as those, and bare ones are read after it", async () => {
    const { run, write, data } = await shop({ "orders.csv": "id,rate\nA1,7.5\n" }, { withType: false });
    await run();
    write("b.csv", "id,rate\nA2,12%\n");
    await run();
    write("c.csv", "id,rate\nA3,9\n");
    await run();

    expect((await data()).map((each) => each.rate)).toEqual([12, 9, 7.5]);
  });
});

test("a broken mapping stops only the tables with its columns", async () => {
  const { run, write, storeFolder } = await shop({ "a.csv": exportOf(3) });
  await run({ model: mapper() });
  editFile(storeFolder, "mappings/order.1.json", '"op": "move"', '"op": "mvoe"');
  write("b.csv", exportOf(2, undefined, 100));
  write("c.csv", "sensor,reading\nS1,4\nS2,5\n");

  expect(await run()).toMatchObject({ recorded: 2, failed: [{ source: "b.csv" }] });
});

test("a row that returns has its correction, though the file was renamed and its other row erased", async () => {
  const { run, write, folder, records, store } = await shop({ "a.csv": exportOf(2) });
  await run({ model: mapper() });
  const [first, second] = await records();
  await store.correctRecord(second.id, { "/customer": "Ada" });
  write("a.csv", exportOf(1));
  await run();
  renameSync(join(folder, "a.csv"), join(folder, "b.csv"));
  await run();
  await store.eraseRecord(first.id);
  write("b.csv", exportOf(2));

  await run();

  expect(await records()).toMatchObject([{ id: second.id, data: { customer: "Ada" } }]);
});

test("files that are rotated, as logs are, keep their records", async () => {
  const { run, write, folder, records, store } = await shop({
    "a.csv": exportOf(3),
    "a1.csv": exportOf(3, undefined, 10),
  });
  await run({ model: mapper() });
  const before = await records();
  await store.correctRecord(before[0].id, { "/customer": "Ada" });
  await store.excludeRecord(before[4].id);
  renameSync(join(folder, "a1.csv"), join(folder, "a2.csv"));
  renameSync(join(folder, "a.csv"), join(folder, "a1.csv"));
  write("a.csv", exportOf(2, undefined, 20));

  expect(await run()).toMatchObject({ mapped: 2, retired: 0 });

  expect(await store.record(before[0].id)).toMatchObject({ source: "a1.csv#1", data: { customer: "Ada" } });
  expect((await records()).map(({ source }) => source).sort((a, b) => (a < b ? -1 : 1))).toEqual([
    "a.csv#1",
    "a.csv#2",
    "a1.csv#1",
    "a1.csv#2",
    "a1.csv#3",
    "a2.csv#1",
    "a2.csv#3",
  ]);
});

test("a mapping to a version that was rolled back leads back through its migration", async () => {
  const { run, write, store, activate, records, mappings } = await shop({ "a.csv": exportOf(3) });
  await run({ model: mapper() });
  await activate("order", WITH_NOTE, { migration: [{ op: "scale", path: "/total", by: 0.01 }] });
  write("b.csv", "id,total,note\nB1,14.5,Late\n");
  await run({ model: scriptedModel(() => reply(mapCall([]))) });
  await store.rollback("order");
  write("b.csv", "id,total,note\nB1,14.5,Late\nB2,16.5,Early\n");

  expect(await run()).toMatchObject({ recorded: 1, usage: { requests: 0 } });

  expect((await records()).at(-1)).toMatchObject({
    data: { id: "B2", total: 1650 },
    extras: { note: "Early" },
  });
  expect(mappings()).toHaveLength(2);
});

test("after a new column's field is rejected, the offline model maps the table without it", async () => {
  const { run, write, store, records } = await shop(
    { "orders.csv": "order_id,total\nA1,5\n" },
    { withType: false },
  );
  await run();
  await store.configure({ review: "always" });
  write("orders.csv", "order_id,total,fee\nA1,5,1\nA2,6,2\n");
  await run();
  await store.reject("order");

  expect(await run()).toMatchObject({ recorded: 2, failed: [] });

  await store.activate("order", (await store.list()).at(-1).version);
  expect((await records()).at(-1)).toMatchObject({ data: { order_id: "A2", total: 6 }, extras: { fee: 2 } });
});

test.each(["jsonl", "csv"])(
  "an erased row does not return from an export with sources, as %s",
  async (format) => {
    const { run, folder, store, records, storeFolder } = await shop({
      "a.csv": exportOf(3, (number) => (number === 3 ? { Customer: "Lovelace" } : {})),
    });
    await run({ model: mapper() });
    await exportRecords(store, "order", { out: join(folder, `backup.${format}`), withSource: true });
    await store.eraseRecord((await records())[2].id);

    expect(await run()).toMatchObject({ recorded: 2, failed: [] });

    expect(await everythingIn(store, storeFolder)).not.toContain("Lovelace");
  },
);

test("of copies of a row, the corrected one is the unique one", async () => {
  const { run, write, folder, store, records } = await shop({ "a.csv": exportOf(2) });
  await run({ model: mapper() });
  await store.configure({ key: ["/id"] }, "order");
  await store.correctRecord((await records())[0].id, { "/total": 99 });
  write("b.csv", exportOf(2));
  await run();
  const out = join(folder, ".unique.jsonl");

  await exportRecords(store, "order", { out, unique: true });

  expect(
    readFileSync(out, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).total),
  ).toEqual([99, 2.5]);
});

test.each([
  [
    "a piece of a cell",
    "a.csv",
    "id;w\nA;1.200 kg\nB;2,5 kg\n",
    [{ op: "split", path: "/w", separator: " ", fields: ["/total", "/customer"] }],
    "total",
    [1200, 2.5],
  ],
  [
    "a date that is cut from a time",
    "a.csv",
    "id,total,at\nA,1,13/03/2026 14:05\nB,2,01/03/2026 09:00\n",
    [{ op: "split", path: "/at", separator: " ", fields: ["/placed", "/customer"] }],
    "placed",
    ["2026-03-13", "2026-03-01"],
  ],
  [
    "a nested value",
    "a.jsonl",
    '{"id":"A","sum":{"net":"1.200"}}\n{"id":"B","sum":{"net":"2,50"}}\n',
    [{ op: "move", from: "/sum/net", to: "/total" }],
    "total",
    [1200, 2.5],
  ],
  [
    "a date with its midnight",
    "a.csv",
    "id,total,placed\nA,1,3/14/2026 0:00\nB,2,3/4/2026 12:00:00 AM\n",
    [],
    "placed",
    ["2026-03-14", "2026-03-04"],
  ],
  [
    "a year of two digits",
    "a.csv",
    "id,total,placed\nA,1,13/03/49\nB,2,01/02/50\n",
    [],
    "placed",
    ["2049-03-13", "1950-02-01"],
  ],
  [
    "a date of birth",
    "a.csv",
    "id,total,born\nA,1,13/03/45\nB,2,01/02/05\n",
    [{ op: "move", from: "/born", to: "/placed" }],
    "placed",
    ["1945-03-13", "2005-02-01"],
  ],
])("%s is read as its column shows", async (_, file, content, steps, field, expected) => {
  const { run, data } = await shop({ [file]: content });

  await run({ model: scriptedModel(() => reply(mapCall(steps))) });

  expect((await data()).map((each) => each[field])).toEqual(expected);
});

test("times with a zone, and an accountant's dash, are read as databases and spreadsheets write them", async () => {
  const { run, activate, data } = await shop(
    {
      "a.csv":
        "at,fee\n2026-03-04 14:05:00+00,$ -\n2026-03-04 14:05 UTC,$ 4.00\n2026-03-04T14:05:09.5-0530,$ (2.00)\n",
    },
    { withType: false },
  );
  await activate("order", objectOf({ at: { type: "string", format: "date-time" }, fee: { type: "number" } }));

  await run({ model: scriptedModel(() => reply(mapCall([]))) });

  expect(await data()).toEqual([
    { at: "2026-03-04T14:05:00+00:00" },
    { at: "2026-03-04T14:05:00Z", fee: 4 },
    { at: "2026-03-04T14:05:09.5-05:30", fee: -2 },
  ]);
});

test("a workbook in which an older reader found more rows is unchanged, until it is redone", async () => {
  const { run, store, records } = await shop({
    "a.xlsx": xlsx({
      A: [
        ["id", "total"],
        ["A1", "5"],
      ],
    }),
  });
  const type = await store.activeOutputType("order");
  for (const [index, id] of ["A1", "Total"].entries())
    await saveOutcome(coreOf(store), {
      records: [{ type, data: { id, total: 5 } }],
      document: {
        file: "a.xlsx",
        row: index + 1,
        hash: id,
        reader: 1,
        text: JSON.stringify({ id, total: "5" }),
      },
    });

  expect(await run()).toMatchObject({ recorded: 0, retired: 0, fromOlderReader: 1 });
  expect(await records()).toHaveLength(2);
  expect(await run({ redo: true })).toMatchObject({ recorded: 1, retired: 1 });
});

test("a table that is copied aside and then gains a column keeps its records", async () => {
  const { run, write, records } = await shop({ "b.csv": exportOf(3) });
  await run({ model: mapper() });
  const before = await records();
  write("a.csv", exportOf(3));
  write(
    "b.csv",
    exportOf(3, () => ({ Agent: "Kim" })),
  );

  await run({ model: mapper() });

  const idsIn = (all) => all.filter(({ source }) => source.startsWith("b.csv")).map(({ id }) => id);
  expect(idsIn(await records())).toEqual(idsIn(before));
});

test.each(["0.csv", "b.csv"])(
  "rows that move to %s keep their records, and so do those that stay",
  async (file) => {
    const { run, write, records, store } = await shop({
      "a.csv": exportOf(5),
      "b.csv": exportOf(1, undefined, 0),
    });
    await run({ model: mapper() });
    const before = await records();
    await store.excludeRecord(before.find(({ data }) => data.id === "A2").id);
    write("a.csv", exportOf(2, undefined, 4));
    write(file, file === "b.csv" ? exportOf(4, undefined, 0) : exportOf(3));

    expect(await run()).toMatchObject({ retired: 0, failed: [] });

    const idsOf = (all) => Object.fromEntries(all.map(({ id, data }) => [data.id, id]));
    expect(idsOf(await records())).toEqual({ ...idsOf(before), A2: undefined });
    expect((await records()).find(({ data }) => data.id === "A3").source).toBe(
      file === "b.csv" ? "b.csv#4" : "0.csv#3",
    );
  },
);

test("a mapping is withdrawn once a removal that it repeats is rolled back", async () => {
  const { run, write, store, activate, data } = await shop({ "orders.csv": "id,total,customer\nA1,1,Ada\n" });
  const { customer, ...others } = ORDER.properties;
  await activate("order", objectOf(others, ORDER.required), {
    migration: [{ op: "remove", path: "/customer" }],
  });
  await run();
  await store.rollback("order");
  write("orders.csv", "id,total,customer\nA1,1,Ada\nA2,2,Bob\n");

  await run();

  expect((await data())[1]).toEqual({ id: "A2", total: 2, customer: "Bob" });
});

test("a mapping leads to the version whose number a person has written in it", async () => {
  const { run, activate, data, storeFolder } = await shop({ "a.csv": exportOf(1) });
  await run({ model: mapper() });
  await activate("order", WITH_NOTE, { migration: [{ op: "scale", path: "/total", by: 100 }] });

  editFile(storeFolder, "mappings/order.1.json", '"version": 1', '"version": 2');
  await run({ redo: true });
  editFile(storeFolder, "mappings/order.1.json", '"version": 2', '"version": 7');

  expect((await data())[0].total).toBe(1.5);
  expect((await run({ redo: true })).failed).toEqual([
    { source: "a.csv", reason: expect.stringContaining("7") },
  ]);
});

test("lifting a tombstone lifts that of the record's copy too", async () => {
  const { run, records, store } = await shop({ "a.csv": exportOf(2), "b.csv": exportOf(2) });
  await run({ model: mapper() });
  const [{ id }] = await records();
  await store.eraseRecord(id);

  await store.liftTombstones([id]);

  expect(await run()).toMatchObject({ recorded: 2 });
});

test("gold from an export follows its rows when they move", async () => {
  const { run, write, records, store } = await shop({ "a.csv": exportOf(3) });
  await run({ model: mapper() });
  const gold = await records();
  write("a.csv", exportOf(4, undefined, 0));
  await run();

  expect(await evaluateRecords(store, "order", { gold })).toMatchObject({
    precision: 1,
    recall: 1,
    withoutGold: 1,
  });
});

test.each([
  ["to a backup", (write) => (write("b.csv", exportOf(4)), write("a.csv", exportOf(2)))],
  [
    "to the one row like it in another list",
    (write) => (write("b.csv", exportOf(1, undefined, 4)), write("a.csv", exportOf(3))),
  ],
])("a deleted row's record does not pass %s", async (_, change) => {
  const { run, write, records } = await shop({ "a.csv": exportOf(4) });
  await run({ model: mapper() });
  const { id } = (await records())[3];
  change(write);
  await run();
  write("a.csv", exportOf(4));

  await run();

  expect((await records()).find((record) => record.id === id).source).toBe("a.csv#4");
});

test("rows that take over the edits of a copy keep their own records", async () => {
  const edited = exportOf(3, () => ({ Customer: "Ada" }));
  const { run, write, records } = await shop({ "a.csv": exportOf(3), "draft.csv": edited });
  await run({ model: mapper() });
  const idsIn = async () =>
    (await records()).filter(({ source }) => source.startsWith("a.csv")).map(({ id }) => id);
  const before = await idsIn();
  write("a.csv", edited);
  write("draft.csv", exportOf(2, undefined, 10));

  await run();

  expect(await idsIn()).toEqual(before);
});
