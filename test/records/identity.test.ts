import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findSuccessors } from "../../src/base/index.js";
import { checkStore, coreOf } from "../../src/store/index.js";
import { answerCall, authorCall, dataOf, folderStore, publish, reply, runScript } from "../support/store.js";
import { closed, csv, FIELDS, shop } from "./support.js";

const HEADER = "customer,order_id,city,status,total";
const ROWS = ["Harbour,A1,Leeds,open,10", "Nordhang,A2,York,open,20", "Quay,A3,Hull,open,30"];

describe.each([{ keepText: true }, { keepText: false }, { key: ["/order_id"] }])("with %j", (settings) => {
  async function corrected() {
    const made = await shop({ "a.csv": csv(HEADER, ...ROWS) }, settings);
    await made.run();
    const before = await made.records();
    await made.store.correctRecord(before[0].id, { "/total": 99 });
    return { ...made, ids: before.map(({ id }) => id) };
  }

  test("rows keep their ids when a column and a top row are added", async () => {
    const { rerun, records, ids } = await corrected();
    await rerun("a.csv", csv(`${HEADER},note`, ...["Pier,A0,Bath,open,5", ...ROWS].map((row) => `${row},x`)));

    const after = await records();
    expect(after.slice(1).map(({ id }) => id)).toEqual(ids);
    expect(after.map(({ data }) => data.total)).toEqual([5, 99, 20, 30]);
  });

  test("the same customer's next order does not inherit a correction, and the loss is counted", async () => {
    const { rerun, of, ids } = await corrected();
    const result = await rerun("a.csv", csv(HEADER, "Harbour,A4,Leeds,open,500", ...ROWS.slice(1)));

    expect(result).toMatchObject({ retired: 1, lostCorrections: 1 });
    expect((await of("A4")).data.total).toBe(500);
    expect(ids).not.toContain((await of("A4")).id);
  });

  test("a row that keeps its key keeps its correction, however it changes and moves", async () => {
    const { rerun, of, ids } = await corrected();
    await rerun("a.csv", csv(HEADER, ...ROWS.slice(1), "Lumen,A1,Cork,paid,10"));

    expect(await of("A1")).toMatchObject({ id: ids[0], data: { customer: "Lumen", total: 99 } });
  });

  test.each([
    ["one row is edited", csv(HEADER, ROWS[0], ROWS[1], "Quay,A3,Hull,paid,31")],
    ["a column is added", csv(`${HEADER},note`, ...ROWS.map((row) => `${row},x`))],
  ])("a file keeps its records when it is renamed and %s", async (_, content) => {
    const { rename, rerun, records, ids } = await corrected();
    rename("a.csv", "b.csv");

    expect(await rerun("b.csv", content, { prune: true })).toMatchObject({ retired: 0, withoutFile: 0 });
    expect((await records()).map(({ id }) => id)).toEqual(ids);
    expect((await records())[0].data.total).toBe(99);
  });

  test("a row that cannot be read for a while keeps its record", async () => {
    const { rerun, records, ids } = await corrected();
    await rerun("a.csv", csv(HEADER, `${ROWS[0]},stray`, ...ROWS.slice(1)));

    expect((await records()).map(({ id }) => id)).toEqual(ids);
  });

  test("another supplier's invoice in the same file is another record", async () => {
    const invoice = (customer, iban) => JSON.stringify({ customer, iban, status: "open", total: 100 });
    const { store, run, rerun, records } = await shop(
      { "invoice.json": invoice("Harbour", "DE01") },
      settings,
    );
    await run();
    const [{ id }] = await records();
    await store.correctRecord(id, { "/iban": "DE02" });
    await rerun("invoice.json", invoice("Nordhang", "NO77"));

    expect(await records()).toMatchObject([{ data: { iban: "NO77" } }]);
    expect((await records())[0]).not.toHaveProperty("corrections");
    expect(await store.record(id)).toBeUndefined();
  });

  test("a file of one record that is renamed and edited keeps its id", async () => {
    const order = (status) => JSON.stringify({ order_id: "A1", customer: "Harbour", city: "Leeds", status });
    const { run, rerun, rename, records } = await shop({ "a.json": order("open") }, settings);
    await run();
    const [{ id }] = await records();
    rename("a.json", "b.json");
    await rerun("b.json", order("paid"));

    expect(await records()).toMatchObject([{ id, source: "b.json", data: { status: "paid" } }]);
  });
});

test("next month's file with the same keys is no successor of one that was cleared away", async () => {
  const { folder, run, rerun, records } = await shop(
    { "jan.csv": csv(HEADER, ...ROWS) },
    { key: ["/order_id"] },
  );
  await run();
  rmSync(join(folder, "jan.csv"));
  await rerun("feb.csv", csv(HEADER, ...ROWS.map((row) => `${row}7`)));

  expect(await records()).toHaveLength(6);
});

test("a correction holds where only the model has changed its mind about a changed document", async () => {
  const order = JSON.stringify({ order_id: "A1", total: 412.8 });
  const reading = (total) => ({ answer: (given) => answerCall("order", { ...given, total }) });
  const { store, run, rerun, of } = await shop({ "a.txt": order });
  await run(reading(412.3));
  await store.correctRecord((await of("A1")).id, { "/total": 412.8 });
  await rerun("a.txt", `${order}\nThank you.`, reading(472.3));

  expect((await of("A1")).data.total).toBe(412.8);
});

describe("the search for successors", () => {
  const pairs = (older, newer) => [...findSuccessors(older, newer)].sort(([a], [b]) => a - b);

  test("does not depend on the size of the table", () => {
    const rows = Array.from({ length: 20_001 }, (_, index) => ({
      ref: `R${index}`,
      status: "open",
      total: index % 7,
    }));
    const found = findSuccessors(
      rows,
      [{ ref: "new", status: "open", total: 0 }, ...rows].map((row) => ({ ...row, note: "x" })),
    );

    expect([found.size, found.has(0), found.get(20_001)]).toEqual([20_001, false, 20_000]);
  });

  test("takes no column that only counts the rows for a key", () => {
    const numbered = (...names) => names.map((name, index) => ({ no: index + 1, name }));

    expect(pairs(numbered("Ila", "Tom"), numbered("Uma", "Ila", "Tom"))).toEqual([
      [1, 0],
      [2, 1],
    ]);
  });

  test("pairs by likeness only where it is mutual and clear", () => {
    const sale = (customer, item, total) => ({ customer, item, city: "Leeds", total });
    const older = [sale("Ila", "toner", 10), sale("Ila", "paper", 20), sale("Tom", "toner", 30)];

    expect(pairs(older, [sale("Ila", "toner", 12), ...older.slice(1)])).toContainEqual([0, 0]);
    expect(
      pairs(older, [...older.slice(1), sale("Ila", "toner", 12), sale("Ila", "toner", 50)]),
    ).toHaveLength(2);
  });
});

describe("a key", () => {
  test("follows its type's migrations, both ways", async () => {
    const { store } = folderStore();
    await publish(store, "order", closed(FIELDS));
    await store.configure({ key: ["/order_id"] }, "order");
    const { order_id: ref, ...rest } = FIELDS;
    await publish(store, "order", closed({ ref, ...rest }), {
      migration: [{ op: "move", from: "/order_id", to: "/ref" }],
    });

    expect((await store.settings("order")).key).toEqual(["/ref"]);
    await store.rollback("order");
    expect((await store.settings("order")).key).toEqual(["/order_id"]);
    await expect(store.configure({ key: ["/lines/*/item"] }, "order")).rejects.toMatchObject({
      code: "invalid_key",
    });
  });

  test("is the model's to give once, and a person's to change", async () => {
    const { store } = folderStore();
    const author = (fields, key) =>
      runScript(store, [reply(authorCall("order", closed(fields), { key }), answerCall("order", {}))]).result;

    await author(FIELDS, ["/order_id"]);
    await author({ ...FIELDS, note: { type: "string" } }, ["/city"]);
    expect((await store.settings("order")).key).toEqual(["/order_id"]);
    await store.configure({ key: [] }, "order");
    expect(await store.settings("order")).not.toHaveProperty("key");
  });
});

test("a record is not read under another branch's version of its number", async () => {
  const { store, folder } = folderStore();
  const inUnits = (description) => closed({ total: { type: "number", description } });
  await publish(store, "order", inUnits("Any unit."));
  const { store: euros, folder: other } = folderStore();
  cpSync(folder, other, { recursive: true });
  await publish(euros, "order", inUnits("Euros."));
  await publish(store, "order", inUnits("Cents."));
  await store.addRecord("order", { total: 2500 });
  cpSync(join(folder, "records"), join(other, "records"), { recursive: true });

  expect(await dataOf(euros, "order")).toEqual([]);
  expect((await checkStore(coreOf(euros))).findings).toMatchObject([{ code: "records_without_version" }]);
});
