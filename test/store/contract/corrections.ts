import { expect, test } from "vitest";
import { checkStore, confirmRecord, coreOf, correctRecord, findRecord } from "../../../src/store/index.js";
import { number, objectOf, text } from "../../support/schemas.js";
import { dataOf, publish, recordsOf, saveDocument, storeAt } from "../../support/store.js";

const LINE = objectOf({ item: text, amount: number }, ["item"]);
const invoice = (fields = {}) =>
  objectOf({ ...fields, buyer: text, lines: { type: "array", items: LINE } }, ["buyer"]);
const INVOICE = invoice({ total: number });
const LINES = [
  { item: "oak shelf", amount: 1 },
  { item: "brass hinge", amount: 2 },
];

export function correctionsContract(makeLocation) {
  async function withInvoice(data = { buyer: "Acme", total: 10 }, schema = INVOICE) {
    const store = storeAt(await makeLocation());
    await publish(store, "invoice", schema);
    const [id] = await saveDocument(store, "a.pdf", "one", "invoice", [data]);
    const extractAgain = (hash, ...records) => saveDocument(store, "a.pdf", hash, "invoice", records);
    return { store, id, extractAgain };
  }

  test("a correction is kept beside the model's value, and can be withdrawn", async () => {
    const { store, id } = await withInvoice();
    await store.correctRecord(id, { "/total": 11 });
    const corrected = await store.correctRecord(id, { "/total": 12 }, { reason: "Misread." });

    expect(corrected).toMatchObject({
      id,
      data: { buyer: "Acme", total: 12 },
      corrections: [
        { path: "/total", value: 12, original: 10, reason: "Misread.", author: expect.any(String) },
      ],
    });
    expect(await recordsOf(store, "invoice")).toEqual([corrected]);
    expect(await store.record(id)).toEqual(corrected);
    const withdrawn = await store.withdrawCorrections(id, { paths: ["/total"] });
    expect([withdrawn.data.total, withdrawn.corrections]).toEqual([10, undefined]);
    await expect(store.withdrawCorrections(id)).rejects.toMatchObject({ code: "unknown_correction" });
  });

  test.each([
    [{ "/total": "many" }, "/total"],
    [{ "/buyer": undefined }, "/buyer"],
    [{ "/totl": 1 }, "/totl"],
    [{ "/total": 1, "/lines/5/amount": 1 }, "/lines/5/amount"],
  ])("the correction %j is refused with its issues", async (values, path) => {
    const { store, id } = await withInvoice({ buyer: "Acme", lines: LINES });

    await expect(store.correctRecord(id, values)).rejects.toMatchObject({
      code: "invalid_record",
      issues: [{ path }],
    });
    expect(await dataOf(store, "invoice")).toEqual([{ buyer: "Acme", lines: LINES }]);
  });

  test("a correction follows a rename, a change of unit, a rollback and a new extraction", async () => {
    const { store, id, extractAgain } = await withInvoice({ buyer: "Acme", total: 1000 });
    await store.correctRecord(id, { "/total": 1250 });
    await publish(store, "invoice", invoice({ euros: number, note: text }), {
      migration: [
        { op: "move", from: "/total", to: "/euros" },
        { op: "scale", path: "/euros", by: 0.01 },
      ],
    });
    await store.correctRecord(id, { "/note": "Paid", "/buyer": "Acme Ltd" });
    const now = async () => (await store.record(id)).data;

    expect(await store.record(id)).toMatchObject({
      data: { euros: 12.5, note: "Paid" },
      corrections: [{ path: "/euros", value: 12.5, original: 10 }, {}, {}],
    });
    expect(await extractAgain("two", { buyer: "ACME", euros: 10, lines: LINES })).toEqual([id]);
    expect(await now()).toEqual({ buyer: "Acme Ltd", euros: 12.5, note: "Paid", lines: LINES });
    await store.rollback("invoice");
    expect(await now()).toEqual({ buyer: "Acme Ltd", total: 1250, lines: LINES });
    expect((await store.record(id)).corrections).toContainEqual(
      expect.objectContaining({ path: "/note", unplaced: true }),
    );
    await store.correctRecord(id, { "/total": 1300 });
    await store.activate("invoice", 2);
    expect(await now()).toEqual({ buyer: "Acme Ltd", euros: 13, note: "Paid", lines: LINES });
  });

  test("a corrected list item is found again when a new extraction lists it elsewhere", async () => {
    const { store, id, extractAgain } = await withInvoice({ buyer: "Acme", lines: LINES });
    await store.correctRecord(id, { "/lines/1/amount": 20, "/lines/-": { item: "delivery" } });
    const glue = { item: "wood glue", amount: 3 };

    await extractAgain("two", { buyer: "Acme", lines: [LINES[1], glue, LINES[0]] });
    expect((await store.record(id)).data.lines).toEqual([
      { item: "brass hinge", amount: 20 },
      glue,
      LINES[0],
      { item: "delivery" },
    ]);
    await extractAgain("three", { buyer: "Acme", lines: [LINES[0], glue, { item: "delivery" }] });
    expect(await store.record(id)).toMatchObject({
      data: { lines: [LINES[0], glue, { item: "delivery" }] },
      corrections: [{ path: "/lines/1/amount", unplaced: true }, { path: "/lines/2" }],
    });
  });

  test("a correction inside a list follows a step on every item", async () => {
    const { store, id } = await withInvoice({ buyer: "Acme", lines: LINES });
    await store.correctRecord(id, { "/lines/1/amount": 20 });
    const rows = { type: "array", items: objectOf({ item: text, price: number }) };
    await publish(store, "invoice", objectOf({ buyer: text, total: number, rows }), {
      migration: [
        { op: "move", from: "/lines/*/amount", to: "/lines/*/price" },
        { op: "move", from: "/lines", to: "/rows" },
      ],
    });

    expect((await store.record(id)).corrections).toMatchObject([
      { path: "/rows/1/price", value: 20, original: 2 },
    ]);
  });

  test("the gate judges records as corrected", async () => {
    const { store, id } = await withInvoice({ buyer: "Acme", total: "n/a" }, invoice({ total: text }));
    const toNumber = { migration: [{ op: "convert", path: "/total", to: "number" }] };
    await expect(publish(store, "invoice", INVOICE, toNumber)).rejects.toMatchObject({
      code: "records_would_break",
    });

    await store.correctRecord(id, { "/total": "120" });
    await publish(store, "invoice", INVOICE, toNumber);

    expect(await dataOf(store, "invoice")).toEqual([{ buyer: "Acme", total: 120 }]);
    await expect(
      publish(store, "invoice", invoice({ total: { ...number, maximum: 100 } })),
    ).rejects.toMatchObject({
      code: "records_would_break",
    });
    await expect(store.withdrawCorrections(id)).rejects.toMatchObject({ code: "invalid_record" });
  });

  test("several records are matched to their successors by likeness, and a lost one's correction is counted", async () => {
    const { store, extractAgain } = await withInvoice();
    const [north, south, east] = [1, 2, 3].map((total) => ({
      buyer: `${["North", "South", "East"][total - 1]} Mill ${total}0 Lane`,
      total,
    }));
    const ids = await extractAgain("two", north, south, east);
    await store.correctRecord(ids[1], { "/total": 22 });
    await store.correctRecord(ids[2], { "/total": 33 });

    const next = await extractAgain("three", { ...south, total: 7 }, { buyer: "Harbour Stores" }, north);

    expect([next[0], next[2], ids.includes(next[1])]).toEqual([ids[1], ids[0], false]);
    expect(await store.record(ids[1])).toMatchObject({
      data: { total: 7 },
      corrections: [{ value: 22, outdated: true }],
    });
    expect((await checkStore(coreOf(store))).warnings).toEqual([expect.stringContaining(ids[2])]);
    expect(await store.record(ids[2])).toBeUndefined();
    expect(await extractAgain("four", east, south)).toEqual([ids[2], ids[1]]);
    expect((await dataOf(store, "invoice")).map(({ total }) => total)).toEqual([33, 22]);
  });

  test("a confirmation ends with a new extraction, and an edit from a stale page is refused", async () => {
    const { store, id, extractAgain } = await withInvoice();
    const core = coreOf(store);
    const { revision } = await findRecord(core, id);

    expect((await confirmRecord(core, id, { revision })).confirmed).toBeDefined();
    await expect(correctRecord(core, id, { "/total": 1 }, { revision })).rejects.toMatchObject({
      code: "record_changed",
    });
    await extractAgain("two", { buyer: "Acme" });
    expect((await findRecord(core, id)).confirmed).toBeUndefined();
  });

  test("records can be read as an earlier version, or as an output type", async () => {
    const { store } = await withInvoice();
    const v1 = await store.outputType("invoice", 1);
    await publish(store, "invoice", invoice({ sum: number, note: text }), {
      migration: [{ op: "move", from: "/total", to: "/sum" }],
    });
    await store.addRecord("invoice", { buyer: "Bolt", sum: 2, note: "new" });

    for (const as of [1, v1]) {
      const data = [];
      for await (const record of store.records("invoice", { as })) data.push(record.data);
      expect(data).toEqual([
        { buyer: "Acme", total: 10 },
        { buyer: "Bolt", total: 2 },
      ]);
    }
  });
}
