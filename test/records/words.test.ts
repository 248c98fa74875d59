// What a person says of a record: corrections of list items, confirmation and exclusion, beside promotion and review.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { coreOf, listCandidates, promoteCandidate } from "../../src/store/index.js";
import { gedanken } from "../support/cli.js";
import { addField, answerCall, changeCall, statusesOf } from "../support/store.js";
import { closed, FIELDS, shop } from "./support.js";

const line = (item, qty = 1) => ({ item, qty });
const [A, B, C, X] = ["Alder", "Birch", "Cedar", "Yew"].map((item) => line(item));
const [BLACK, CYAN] = [line("Toner black"), line("Toner cyan")];

async function withLines(lines, beside = {}) {
  const made = await shop({ "a.txt": JSON.stringify({ order_id: "A1", total: 10 }) });
  const redo = (given, rest = {}) =>
    made.run({
      redo: true,
      answer: (order) => answerCall("order", { ...order, lines: given, ...rest }, beside),
    });
  await redo(lines);
  const { id } = await made.of("A1");
  return {
    ...made,
    id,
    redo,
    correct: (values, options?) => made.store.correctRecord(id, values, options),
    lines: async () => (await made.store.record(id)).data.lines,
  };
}

describe("a list item", () => {
  test("keeps its correction when the one above is removed", async () => {
    const { correct, lines } = await withLines([A, B, C]);
    for (const values of [{ "/lines/1/qty": 20 }, { "/lines/0": undefined }, { "/lines/1/qty": 30 }])
      await correct(values);

    expect(await lines()).toEqual([line("Birch", 20), line("Cedar", 30)]);
  });

  test("keeps its doubt when the one above is removed", async () => {
    const { correct, doubts } = await withLines([A, B, C], {
      doubts: [{ path: "/lines/1/qty", message: "Faint." }],
    });
    await correct({ "/lines/0": undefined });

    expect((await doubts()).filter((doubt) => doubt.startsWith("model"))).toEqual(["model /lines/0/qty"]);
  });

  test.each([0, 2])("that was added stays when the removal of item %i is withdrawn", async (index) => {
    const { store, id, correct, lines } = await withLines([A, B, C]);
    await correct({ [`/lines/${index}`]: undefined });
    await correct({ "/lines/-": X });
    await store.withdrawCorrections(id, { paths: [`/lines/${index}`] });

    expect(await lines()).toEqual([A, B, C, X]);
  });

  test("that is added, edited and removed again leaves no correction", async () => {
    const { correct } = await withLines([A]);
    await correct({ "/lines/-": X });
    await correct({ "/lines/1/qty": 5 });

    expect(await correct({ "/lines/1": undefined })).not.toHaveProperty("corrections");
  });

  test("is inserted anywhere, and stays before its neighbour", async () => {
    const { correct, redo, lines } = await withLines([A, B]);
    await correct({ "/lines/1": X }, { insert: true });
    expect(await lines()).toEqual([A, X, B]);

    await redo([C, A, B]);
    expect(await lines()).toEqual([C, A, X, B]);
  });

  test("that the model missed replaces none, and is not doubled once the model has it", async () => {
    const { correct, redo, lines } = await withLines([BLACK]);
    await correct({ "/lines/-": CYAN });

    await redo([BLACK]);
    expect(await lines()).toEqual([BLACK, CYAN]);
    await redo([CYAN, BLACK]);
    expect(await lines()).toEqual([CYAN, BLACK]);
  });

  test("that the model invented takes no neighbour with it", async () => {
    const { store, id, correct, redo } = await withLines([BLACK, CYAN]);
    await correct({ "/lines/1": undefined });
    await redo([BLACK]);

    expect((await store.record(id)).data.lines).toEqual([BLACK]);
    expect(await store.record(id)).not.toHaveProperty("corrections");
  });

  test("that is corrected while another answer is held gets the value in that answer", async () => {
    const { store, run, correct, lines } = await withLines([A, B]);
    await store.configure({ review: "always" });
    const answer = (order) => [
      changeCall("order", addField("note")),
      answerCall("order", { ...order, note: "x", lines: [X, A, B] }),
    ];
    await run({ redo: true, answer });
    await correct({ "/lines/1/qty": 20 });
    await store.activate("order", 2);

    expect(await lines()).toEqual([X, A, line("Birch", 20)]);
  });
});

describe("a confirmation", () => {
  test("is of the values that were confirmed, and can be taken back", async () => {
    const { store, id, correct, redo } = await withLines([A]);
    expect(await correct({ "/total": 12 })).not.toHaveProperty("confirmed");
    await store.confirmRecord(id);
    await redo([A]);
    expect(await store.record(id)).toHaveProperty("confirmed");

    expect(await store.withdrawCorrections(id)).not.toHaveProperty("confirmed");
    await store.confirmRecord(id);
    expect(await store.confirmRecord(id, { undo: true })).not.toHaveProperty("confirmed");
  });

  test("outlasts a migration and its rollback", async () => {
    const { store, id, activate } = await withLines([A]);
    const { total, ...rest } = FIELDS;
    await activate("order", closed(rest), { migration: [{ op: "remove", path: "/total" }] });
    await store.confirmRecord(id);
    await store.rollback("order");

    expect(await store.record(id)).toMatchObject({ data: { total: 10 }, confirmed: {} });
  });
});

test("a correction keeps the value that it corrected, and the model's own value is no correction", async () => {
  const { store, id, correct, redo } = await withLines([A]);
  await correct({ "/total": 12 });
  expect(await correct({ "/total": 10 })).not.toHaveProperty("corrections");

  await correct({ "/total": 12 });
  await redo([A], { total: 12 });
  expect((await store.record(id)).corrections).toMatchObject([{ original: 10, value: 12 }]);
});

test("an excluded record is kept, is out of the dataset through a new extraction, and comes back", async () => {
  const { folder, id, redo, records } = await withLines([A]);
  const cli = async (...args) => (await gedanken(args, { cwd: folder })).stdout;

  await cli("records", "exclude", id, "--reason", "A test order.");
  await redo([B]);
  expect([await records(), await cli("export", "order")]).toEqual([[], ""]);
  expect(await cli("records", "list", "order", "--excluded")).toContain(id);
  expect(await cli("records", "show", id)).toContain("A test order.");
  await cli("records", "exclude", id, "--undo");
  expect(await records()).toMatchObject([{ id, data: { lines: [B] } }]);
});

describe("a promoted field", () => {
  async function withCoupons() {
    const files = Object.fromEntries(
      ["A1", "A2"].map((id) => [`${id}.txt`, JSON.stringify({ order_id: id })]),
    );
    const made = await shop(files, { promoteAfter: 10 });
    const core = coreOf(made.store);
    await made.run({
      answer: (order) => answerCall("order", order, { extras: { coupon: `C-${order.order_id}` } }),
    });
    return {
      ...made,
      promote: () => promoteCandidate(core, "order", "coupon"),
      candidates: async () =>
        (await listCandidates(core, "order")).map(({ key, count }) => `${key} ${count}`),
      coupons: async () => (await made.records()).map(({ data }) => data.coupon),
    };
  }

  test("is read from the extras, so promotion and rollback write no record and lose nothing", async () => {
    const { store, folder, run, of, promote, candidates, coupons } = await withCoupons();
    const journal = () => readFileSync(join(folder, "output_models/records/_journal.jsonl"), "utf8");
    const before = journal();
    await promote();
    await store.rollback("order");
    expect([journal(), await candidates()]).toEqual([before, ["coupon 2"]]);

    await store.activate("order", 2);
    await store.correctRecord((await of("A1")).id, { "/coupon": "MENDED" });
    await store.rollback("order");
    await promote();
    await run({ refresh: true });
    expect(await coupons()).toEqual(["MENDED", "C-A2"]);
  });

  test("counts no rejected answer, which hides no live record's extras either", async () => {
    const { store, run, candidates } = await withCoupons();
    await store.configure({ review: "always" });
    const nested = { op: "add", path: "/lines/*/note", schema: { type: "string" } };
    const answer = (order) => [
      changeCall("order", nested),
      answerCall("order", order, { extras: { gift: "yes" } }),
    ];
    await run({ redo: true, answer, concurrency: 1 });
    await store.reject("order");

    expect(await candidates()).toEqual(["coupon 2"]);
  });
});

test("rejecting a draft leaves the overtaken ones alone, and the log says what happened", async () => {
  const { store, run, rerun, activate } = await shop(
    { "a.txt": JSON.stringify({ order_id: "A1" }) },
    { review: "always" },
  );
  const adding = (key) => ({
    answer: (order) => [changeCall("order", addField(key)), answerCall("order", { ...order, [key]: "x" })],
  });
  await run(adding("note"));
  await activate("order", closed({ ...FIELDS, own: { type: "string" } }));
  await rerun("b.txt", JSON.stringify({ order_id: "A2" }), { ...adding("gift"), maxRequests: 1 });

  expect((await store.reject("order")).versions).toEqual([4]);
  expect((await store.log()).at(-1)).toMatchObject({ event: "rejected", version: 4 });
  expect(await run(adding("note"))).toMatchObject({ failed: [], recorded: 2 });
  expect(await statusesOf(store)).toContain("order v2 draft");
});
