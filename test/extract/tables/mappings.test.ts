import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extract } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, test } from "vitest";
import { dryRun } from "../../../src/extract/index.js";
import { checkStore, compactStore, coreOf, mergeTypes, promoteType } from "../../../src/store/index.js";
import {
  addField,
  answerCall,
  authorCall,
  changeCall,
  editFile,
  everythingIn,
  folderStore,
  publish,
  reply,
  statusesOf,
} from "../../support/store.js";
import { documentIn, project } from "../support.js";
import { exportOf, mapCall, move, objectOf, ORDER, shop, STEPS, text } from "./support.js";

const mapping = (...calls) => scriptedModel([reply(...(calls.length > 0 ? calls : [mapCall()]))]);
const silent = () => scriptedModel([]);
const feedback = (model, index) => JSON.stringify(model.requests[index].results);
const FIRST = { id: "A1", customer: "Firm 1", total: 1.5, placed: "2026-03-14" };

describe("a mapping", () => {
  test("takes one request for a table, and none for a later one with its columns in another order and case", async () => {
    const { run, write, data, mappings, store } = await shop(
      { "a.csv": exportOf(3000) },
      { withType: false },
    );
    const model = mapping(authorCall("order", ORDER), mapCall());

    expect(await run({ model })).toMatchObject({
      recorded: 3000,
      mapped: 3000,
      failed: [],
      usage: { requests: 1 },
    });
    write("b.csv", "date,TOTAL,order_no,customer\n01/04/2026,7,B1,Ada\n");
    expect(await run({ model: silent() })).toMatchObject({
      recorded: 1,
      skipped: 3000,
      usage: { requests: 0 },
    });

    const all = await data();
    // The first table has shown that the day comes first.
    expect([all[0], all.at(-1)]).toEqual([
      FIRST,
      { id: "B1", customer: "Ada", total: 7, placed: "2026-04-01" },
    ]);
    expect(mappings()).toEqual(["mappings/order.1.json"]);
    expect((await store.log()).at(-1)).toMatchObject({ event: "mapped", mapping: "mappings/order.1.json" });
  });

  test("is written from the profile and a few varied rows, among them the odd one", async () => {
    const { run } = await shop({ "a.csv": exportOf(5000, (n) => (n === 4321 ? { Total: "n/a" } : {})) });
    const model = scriptedModel([
      reply(changeCall("order", { op: "make_optional", path: "/total" }), mapCall()),
    ]);

    expect(await run({ model })).toMatchObject({ recorded: 5000 });

    const { prompt } = model.requests[0];
    expect(prompt).toContain("one of the 5000 rows");
    expect(prompt).toMatch(/"Order No":"A4321".*"n\/a"/);
    expect(prompt.length).toBeLessThan(5000);
  });

  test("is tried on all rows, and the model is shown what failed by kind, and mends it", async () => {
    const { run, data, store } = await shop({
      "a.csv": exportOf(2500, (n) => (n > 2400 ? { Total: "free" } : {})),
    });
    const model = scriptedModel([
      reply(mapCall()),
      reply(mapCall([{ op: "map", path: "/Total", values: { free: 0 } }, ...STEPS])),
    ]);

    expect(await run({ model })).toMatchObject({ recorded: 2500, failed: [], usage: { requests: 2 } });

    expect(feedback(model, 1)).toMatch(/100 of 2500 rows fail.*100 rows, such as.*\/total.*A2401/s);
    expect((await data()).at(-1).total).toBe(0);
    expect(await statusesOf(store)).toEqual(["order v1 active"]);
  });

  test("costs three requests at most. Of the rows that still fail, a share is asked one by one, and the rest fail", async () => {
    const { run } = await shop({ "a.csv": exportOf(500, (n) => (n <= 20 ? { Total: "free" } : {})) });
    let tries = 0;
    const model = scriptedModel(({ tools, prompt }) =>
      tools.some(({ name }) => name === "map_rows")
        ? reply(mapCall([...STEPS, { op: "default", path: "/customer", value: `Try ${tries++}` }]))
        : reply(answerCall("order", { id: documentIn(prompt)["Order No"], total: 0 })),
    );

    const result = await run({ model });

    expect(result).toMatchObject({ recorded: 485, mapped: 480, usage: { requests: 3 + 5 } });
    expect(result.failed).toHaveLength(15);
    expect(result.failed[0]).toEqual({
      source: "a.csv#6",
      reason: expect.stringMatching(/does not fit order v1.*\/total/s),
    });
  });

  test("that names no column or no field is refused, and a table that gets none fails once", async () => {
    const { run, mappings } = await shop({ "a.csv": exportOf(50) });
    const model = scriptedModel(
      [[move("Amount", "total")], [move("Total", "sum")], "none"].map((steps) => reply(mapCall(steps))),
    );

    expect(await run({ model })).toMatchObject({
      recorded: 0,
      failed: [{ source: "a.csv" }],
      usage: { requests: 3 },
    });

    expect(feedback(model, 1)).toMatch(/no column .{1,2}Amount/);
    expect(feedback(model, 2)).toContain("/sum is no field");
    expect(mappings()).toEqual([]);
  });

  test("runs the verifiers once on each row", async () => {
    const { run } = await shop({ "a.csv": exportOf(200) });
    const seen = [];
    const check = ({ output, prompt }) => ({
      passed: seen.push([output.id, prompt]) && output.id !== "A7",
      message: "Cancelled.",
    });
    const model = scriptedModel(({ tools }) =>
      reply(
        tools.some(({ name }) => name === "map_rows")
          ? mapCall()
          : { tool: "skip_document", input: { reason: "Cancelled." } },
      ),
    );

    expect(await run({ model, verifiers: [{ name: "open", check }] })).toMatchObject({
      recorded: 199,
      irrelevant: [{ source: "a.csv#7" }],
    });

    expect(seen.filter(([id]) => id === "A8")).toEqual([["A8", expect.stringContaining('source="a.csv#8"')]]);
  });

  test("keeps in the extras a column that it neither uses nor removes", async () => {
    const { run, records } = await shop({ "a.csv": exportOf(40, () => ({ Agent: "Kim", Batch: "7" })) });
    await run({ model: mapping(mapCall([...STEPS, { op: "remove", path: "/Batch" }])) });

    expect((await records())[0]).toMatchObject({ data: FIRST });
    expect((await records())[0].extras).toEqual({ Agent: "Kim" });
  });

  test("can nest, split, scale and default, and converts what that gives", async () => {
    const { run, data, activate } = await shop(
      { "a.csv": 'Name,Cents,Sizes\nAda Lovelace,"1,250",3;4\nAlan Turing,"1,000,000",5\n' },
      { withType: false },
    );
    const buyer = objectOf({ first: text, last: text });
    await activate(
      "order",
      objectOf({
        buyer,
        total: { type: "number" },
        sizes: { type: "array", items: { type: "integer" } },
        unit: text,
      }),
    );
    const steps = [
      { op: "split", path: "/Name", separator: " ", fields: ["/buyer/first", "/buyer/last"] },
      move("Cents", "total"),
      { op: "scale", path: "/total", by: 0.01 },
      { op: "split", path: "/Sizes", separator: ";" },
      move("Sizes", "sizes"),
      { op: "default", path: "/unit", value: "EUR" },
    ];

    await run({ model: mapping(mapCall(steps)) });

    expect((await data())[0]).toEqual({
      buyer: { first: "Ada", last: "Lovelace" },
      total: 12.5,
      sizes: [3, 4],
      unit: "EUR",
    });
  });

  test("of a second export, with other headers and dates, leads to the same type", async () => {
    const { run, write, data, mappings } = await shop({ "a.csv": exportOf(5) });
    await run({ model: mapping() });
    write("b.csv", 'Nr;Betrag;Datum\nB1;1.250,50;"March 4, 2026"\nB2;3,00;46085\n');

    await run({
      model: mapping(mapCall([move("Nr", "id"), move("Betrag", "total"), move("Datum", "placed")])),
    });

    expect((await data()).slice(5)).toEqual([
      { id: "B1", total: 1250.5, placed: "2026-03-04" },
      { id: "B2", total: 3, placed: "2026-03-04" },
    ]);
    expect(mappings()).toHaveLength(2);
  });

  test("fails a row in another currency than its own", async () => {
    const { run, write, records } = await shop({ "a.csv": exportOf(5, (n) => ({ Total: `$${n}` })) });
    await run({ model: mapping() });
    write(
      "b.csv",
      exportOf(1, () => ({ Total: "€5" }), 9),
    );

    const { failed } = await run({
      model: scriptedModel([reply({ tool: "skip_document", input: { reason: "In euros.", failed: true } })]),
    });

    expect(failed).toHaveLength(1);
    expect((await records()).map(({ extras }) => extras)).toEqual(Array(5).fill({ Total_currency: "$" }));
  });

  test("is a file whose edit applies with redo, which keeps ids and corrections", async () => {
    const { run, records, store, storeFolder } = await shop({ "a.csv": exportOf(100) });
    await run({ model: mapping() });
    const before = await records();
    await store.correctRecord(before[1].id, { "/customer": "Ada" });
    editFile(
      storeFolder,
      "mappings/order.1.json",
      '"steps": [',
      '"steps": [{ "op": "scale", "path": "/Total", "by": 2 },',
    );

    expect(await run({ model: silent(), redo: true })).toMatchObject({ recorded: 100 });

    const after = await records();
    expect(after.map(({ id }) => id)).toEqual(before.map(({ id }) => id));
    expect(after[1].data).toMatchObject({ customer: "Ada", total: 5 });
  });

  test.each([
    ["is no JSON", '"steps": [', '"steps": ', /order\.1\.json is no valid mapping/],
    ["names no column", "/Customer", "/Costumer", /order\.1\.json does not lead to order v1.*Costumer/s],
  ])("whose edit %s fails its table and the check, and costs nothing", async (_, from, to, reason) => {
    const { run, store, storeFolder } = await shop({ "a.csv": exportOf(5) });
    await run({ model: mapping() });
    editFile(storeFolder, "mappings/order.1.json", from, to);

    expect((await run({ model: silent(), redo: true })).failed).toEqual([
      { source: "a.csv", reason: expect.stringMatching(reason) },
    ]);
    expect((await checkStore(coreOf(store))).findings).toEqual([
      { code: "mapping_broken", message: expect.stringMatching(reason) },
    ]);
  });

  test("is extended by a refresh", async () => {
    const { run, data, activate } = await shop({ "a.csv": exportOf(60, () => ({ Agent: "Kim" })) });
    await run({ model: mapping(mapCall([...STEPS, { op: "remove", path: "/Agent" }])) });
    await activate("order", objectOf({ ...ORDER.properties, agent: text }, ORDER.required));
    const model = mapping(mapCall([...STEPS, move("Agent", "agent")]));

    expect(await run({ model, refresh: true })).toMatchObject({ recorded: 60, usage: { requests: 1 } });

    expect((await data())[0]).toEqual({ ...FIRST, agent: "Kim" });
    expect(await run({ model: silent(), refresh: true })).toMatchObject({ skipped: 60 });
  });

  test("is known to a dry run and goes along with a promotion, through later migrations", async () => {
    const { run, write, folder, store, storeFolder } = await shop({ "a.csv": exportOf(5) });
    await run({ model: mapping() });
    const { customer, ...rest } = ORDER.properties;
    await publish(store, "order", objectOf({ ...rest, buyer: customer }), {
      migration: [move("customer", "buyer")],
    });
    write("b.csv", exportOf(9, undefined, 6));
    const target = folderStore().store;
    const promote = () => promoteType("order", { source: coreOf(store), target: coreOf(target) });

    expect(await dryRun([folder], { store: storeFolder, model: silent() })).toMatchObject({
      toExtract: 9,
      tables: [{ source: "b.csv", rows: 9, mapping: "mappings/order.1.json" }],
      estimate: { requests: 0 },
    });
    expect([(await promote()).mappings, (await promote()).mappings]).toEqual([["mappings/order.1.json"], []]);
    expect(await extract(join(folder, "b.csv"), { store: target, model: silent() })).toMatchObject({
      recorded: 9,
    });
    expect((await target.records("order").next()).value.data).toMatchObject({ buyer: "Firm 6" });
  });

  test("is asked for once by two runs that meet its columns together", async () => {
    const { folder, store } = await shop({ "a.csv": exportOf(5), "b.csv": exportOf(5, undefined, 6) });
    const model = mapping();

    await Promise.all(["a.csv", "b.csv"].map((file) => extract(join(folder, file), { store, model })));

    expect(model.requests).toHaveLength(1);
  });
});

describe("review and frozen", () => {
  test("under review, a mapping holds its rows under a draft until a person accepts it", async () => {
    const { run, store, write, data } = await shop({ "a.csv": exportOf(50) });
    await store.configure({ review: "always" });

    expect(await run({ model: mapping() })).toMatchObject({ types: [{ awaitingReview: 50, drafts: [2] }] });
    write("b.csv", exportOf(1, undefined, 51));
    await run({ model: silent() });
    expect(await data()).toEqual([]);

    await store.activate("order", 2);
    write("c.csv", exportOf(1, undefined, 52));
    await run({ model: silent() });
    expect(await data()).toHaveLength(52);
  });

  test("one that was rejected is not used, and cannot be written again", async () => {
    const { run, store } = await shop({ "a.csv": exportOf(5) });
    await store.configure({ review: "always" });
    await run({ model: mapping() });
    await store.reject("order", { reason: "Totals are in cents." });
    const model = scriptedModel([
      reply(mapCall()),
      reply(mapCall([...STEPS, { op: "scale", path: "/total", by: 0.01 }])),
    ]);

    expect(await run({ model })).toMatchObject({ types: [{ awaitingReview: 5, drafts: [3] }] });
    expect(feedback(model, 1)).toContain("Totals are in cents.");
  });

  test("a frozen type takes a table's rows, and gets no mapping", async () => {
    const { run, store, mappings } = await shop({ "a.csv": exportOf(50) });
    await store.configure({ frozen: true });

    expect(await run({ model: mapping() })).toMatchObject({ recorded: 50, usage: { requests: 1 } });
    expect(mappings()).toEqual([]);
  });
});

describe("a model that does not map", () => {
  const rowwise = () =>
    scriptedModel(({ prompt }) =>
      reply(answerCall("order", { id: documentIn(prompt)["Order No"], total: 1 })),
    );

  test("is asked about each row of a short table, and of a long one only if the user says so", async () => {
    expect(await (await shop({ "a.csv": exportOf(9) })).run({ model: rowwise() })).toMatchObject({
      recorded: 9,
      usage: { requests: 9 },
    });

    const { run } = await shop({ "a.csv": exportOf(1500) });
    expect(await run({ model: rowwise() })).toMatchObject({
      recorded: 1,
      failed: [{ reason: expect.stringContaining("--row-by-row") }],
    });
    expect(await run({ model: rowwise(), rowByRow: true, maxRequests: 5 })).toMatchObject({
      recorded: 5,
      stopped: "max_requests",
    });
  });

  test("can skip the whole table, for good", async () => {
    const { run } = await shop({ "a.csv": exportOf(2000) });

    const result = await run({ model: mapping({ tool: "map_rows", input: { skip: "A price list." } }) });

    expect(result).toMatchObject({
      skipped: 2000,
      irrelevant: [{ source: "a.csv", reason: "A price list.", rows: expect.any(Number) }],
    });
    expect(await run({ model: silent() })).toMatchObject({ skipped: 2000 });
  });
});

describe("the offline model", () => {
  const header = "order_id,customer,total\n";
  async function renamedAndScaled() {
    const made = await shop({ "orders.csv": `${header}A1,Ada,1200\nA2,Bob,1300\n` }, { withType: false });
    await made.run();
    const schema = objectOf({ order_id: text, buyer: text, total: { type: "number" } });
    await publish(made.store, "order", schema, {
      migration: [move("customer", "buyer"), { op: "scale", path: "/total", by: 0.01 }],
    });
    return made;
  }

  test.each([
    ["its mapping", () => {}],
    [
      "no mapping, as from an earlier release",
      (folder) => rmSync(join(folder, "mappings"), { recursive: true }),
    ],
  ])("takes a new row through a person's rename and scale, with %s", async (_, prepare) => {
    const { run, write, data, store, storeFolder } = await renamedAndScaled();
    prepare(storeFolder);
    write("orders.csv", `${header}A1,Ada,1200\nA2,Bob,1300\nA3,Cy,1400\n`);

    await run();

    expect((await data()).at(-1)).toEqual({ order_id: "A3", buyer: "Cy", total: 14 });
    expect(await statusesOf(store)).toEqual(["order v1 inactive", "order v2 active"]);
  });

  test("does so too when the export gains a column", async () => {
    const { run, write, data } = await renamedAndScaled();
    write("tomorrow/orders.csv", "order_id,customer,total,coupon\nA3,Cy,1450,X\n");

    await run();

    expect((await data()).at(-1)).toEqual({ order_id: "A3", buyer: "Cy", total: 14.5, coupon: "X" });
  });

  test("takes tomorrow's file after a merge", async () => {
    const { run, write, store } = await renamedAndScaled();
    await mergeTypes(coreOf(store), { name: "order", into: "sale" });
    write("tomorrow/orders.csv", `${header}A3,Cy,1400\n`);

    expect(await run()).toMatchObject({
      failed: [],
      types: [{ name: "sale", documents: 3 }],
      usage: { requests: 0 },
    });
  });

  test("widens the type for the rows that its mapping fails", async () => {
    const { run, write, data } = await shop({ "orders.csv": `${header}A1,Ada,12\n` }, { withType: false });
    await run();
    write("tomorrow/orders.csv", `${header}A2,Bob,13\nA3,,1.5\n`);

    expect(await run()).toMatchObject({ recorded: 2, failed: [] });
    expect((await data()).at(-1)).toEqual({ order_id: "A3", total: 1.5 });
  });

  const CELLS: [string, string[], unknown[], string?][] = [
    ["total", ["$1,250.50", "($45.10)", "$3"], [1250.5, -45.1, 3], "$"],
    ["total", ["1.250,50 €", "-3,00 €", "n/a"], [1250.5, -3, undefined], "€"],
    ["total", ["12", "-", "N/A", "7"], [12, undefined, undefined, 7]],
    ["rate", ["7.5%", "12%"], [7.5, 12]],
    ["due", ["March 4, 2026", "5 March 2026"], ["2026-03-04", "2026-03-05"]],
  ];
  test.each<(typeof CELLS)[number]>([
    ...CELLS,
    ["total", ["$5", "€6"], ["$5", "€6"]],
    ["order date", ["46085", "2026-03-05"], ["2026-03-04", "2026-03-05"]],
  ])("reads a column %s of %j as %j", async (column, cells, expected, currency?) => {
    const rows = cells.map((cell, index) => `A${index},"${cell}"\n`).join("");
    const { run, data } = await shop({ "orders.csv": `order_id,${column}\n${rows}` }, { withType: false });
    await run();

    expect((await data()).map((each) => each[column])).toEqual(expected);
    expect((await data())[0][`${column}_currency`]).toBe(currency);
  });

  test.each(CELLS)("reads labelled lines %s of %j alike", async (label, cells, expected, currency?) => {
    const files = cells.map((cell, index) => [
      `orders/${index}.txt`,
      `Order ID: A${index}\nCustomer: Ada\n${label}: ${cell}\n`,
    ]);
    const { run, records } = await shop(Object.fromEntries(files), { withType: false });
    await run();

    const data = (await records()).sort((a, b) => a.source.localeCompare(b.source)).map((each) => each.data);
    expect(data.map((each) => each[label])).toEqual(expected);
    expect(data[0][`${label}_currency`]).toBe(currency);
  });

  test.each([
    ["a.jsonl", '{"order_id": "A1", "total": 1}\n{"order_id": "A2", "total": "2.5"}\n'],
    ["a.json", '[{"order_id": "A1", "total": 1}, {"order_id": "A2", "total": 2.5}]'],
    ["a.yaml", "- order_id: A1\n  total: 1\n- order_id: A2\n  total: 2.5\n"],
  ])("maps the list %s", async (file, content) => {
    const { run, data } = await shop({ [file]: content }, { withType: false });

    expect(await run()).toMatchObject({ mapped: 2, usage: { requests: 1 } });
    expect((await data()).map(({ total }) => total)).toEqual([1, 2.5]);
  });
});

describe("rows that are stored many to a line", () => {
  test("are found, corrected, erased and compacted one by one", async () => {
    const { run, records, store, storeFolder, write } = await shop({
      "a.csv": exportOf(1200, (n) => ({ Customer: `Person${n}x` })),
    });
    await run({ model: mapping() });
    const [kept, gone] = (await records()).slice(700);

    await store.correctRecord(kept.id, { "/total": 9 });
    await store.eraseRecord(gone.id);
    write(
      "a.csv",
      exportOf(1199, (n) => ({ Customer: `Person${n}x` }), 2),
    );
    expect(await run({ model: silent() })).toMatchObject({ retired: 1, erased: 1 });
    await compactStore(coreOf(store));

    expect(await store.record(kept.id)).toMatchObject({
      source: "a.csv#700",
      data: { id: "A701", total: 9 },
    });
    expect(await records()).toHaveLength(1198);
    const stored = await everythingIn(store, storeFolder);
    expect(["Person701x", "Person702x", "Person1x"].map((name) => stored.includes(name))).toEqual([
      true,
      false,
      false,
    ]);
    expect((await checkStore(coreOf(store))).findings).toEqual([]);
  });

  test("of a long file are not read again while its bytes are the same, and are once they or the store differ", async () => {
    const { run, store, write, records, folder } = await shop({
      "a.csv": `Exported today\n\n${exportOf(4000)}`,
    });
    const notesOf = async (options) => {
      const notes = [];
      const result = await run({
        model: silent(),
        onEvent: ({ kind }) => kind === "note" && notes.push(kind),
        ...options,
      });
      return { ...result, wasRead: notes.length > 0 };
    };
    await run({ model: mapping() });

    expect(await notesOf()).toMatchObject({ wasRead: false, skipped: 4000, types: [{ documents: 4000 }] });
    write("a.csv", `Exported today\n\n${exportOf(4000, (n) => (n === 9 ? { Total: "1" } : {}))}`);
    expect(await notesOf()).toMatchObject({ wasRead: true, recorded: 1 });
    writeFileSync(join(folder, "a.csv"), `Exported today\n\n${exportOf(4000)}`);
    expect(await notesOf()).toMatchObject({ wasRead: true, recorded: 1, skipped: 3999 });
    const { id } = (await records())[0];
    await store.eraseRecord(id);
    await run({ model: silent() });
    await store.liftTombstones([id]);
    expect(await notesOf()).toMatchObject({ wasRead: true, recorded: 1 });
  });
});

test("a change that comes with a mapping goes live with it", async () => {
  const { run, data } = await shop({ "a.csv": exportOf(5, () => ({ Agent: "Kim" })) });

  await run({
    model: mapping(changeCall("order", addField("agent")), mapCall([...STEPS, move("Agent", "agent")])),
  });

  expect((await data())[0]).toEqual({ ...FIRST, agent: "Kim" });
});

test.each([
  ["a.csv", "order_id,note\n", (id, note) => `${id},${note}\n`],
  ["a.jsonl", "", (order_id, note) => `${JSON.stringify({ order_id, note })}\n`],
])(
  "%s, too large to hold as it is, gives every row in its order, and a rerun finds them all",
  async (name, head, line) => {
    const rows = Array.from({ length: 130 }, (_, n) => ({
      order_id: `A${n}`,
      note: `é${n}`.padEnd(400_000, "x"),
    }));
    const { run, records } = project({
      [name]: head + rows.map(({ order_id, note }) => line(order_id, note)).join(""),
    });
    const brief = ({ order_id, note }, source) => [source, order_id, note.slice(0, 5), note.length];

    expect(await run()).toMatchObject({ recorded: 130, failed: [] });

    expect((await records()).map(({ data, source }) => brief(data, source))).toEqual(
      rows.map((row, n) => brief(row, `${name}#${n + 1}`)),
    );
    expect(await run({ dateOrder: "dmy" })).toMatchObject({ recorded: 0, skipped: 130 });
  },
);

test("a list is one table whichever items come first, and its few sparse items join the same type", async () => {
  const full = (n) => ({
    order_id: `A${n}`,
    customer: "Ada",
    city: "Hull",
    total: n,
    note: "x".repeat(2000),
  });
  const sparse = (n) => ({ order_id: `B${n}`, total: n, [`tag_${n}`]: "y" });
  const items = [
    ...Array.from({ length: 8 }, (_, n) => sparse(n)),
    ...Array.from({ length: 200 }, (_, n) => full(n)),
  ];
  const { run } = project({ "orders.jsonl": items.map((item) => `${JSON.stringify(item)}\n`).join("") });

  expect(await run()).toMatchObject({ recorded: 208, mapped: 200, failed: [], types: [{ name: "order" }] });
});
