// What one feature does to another: erasure, renames, refreshes, rollbacks and compaction, on the same records.
import { cpSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, test } from "vitest";
import { evaluateReviewed, rankByDoubts, selectRecords } from "../../src/dataset/index.js";
import {
  AGENT_AUTHOR,
  checkStore,
  compactStore,
  coreOf,
  correctRecord,
  mergeTypes,
} from "../../src/store/index.js";
import { readDocument } from "../support/read-document.js";
import { number, objectOf, text } from "../support/schemas.js";
import { answerCall, everythingIn, reply } from "../support/store.js";
import { project } from "./support.js";

const ENTRY = objectOf({ ref: text, payee: text, total: number, note: text }, ["ref"]);
const WITH_DUE = objectOf({ ...ENTRY.properties, due: text }, ["ref"]);
const SKIP = reply({ tool: "skip_document", input: { reason: "Nothing here." } });
const SMALL_PARTS = { contextTokens: 7400, maxOutputTokens: 400 };
const LONG = Array.from({ length: 30 }, (_, at) => `Ref${at} for ${at}. ${"And no more. ".repeat(16)}`).join(
  "\n\n",
);

/** Gives a record for each "A1 for 10" of the text. */
function reader({ name = "entry", more = {}, except = "" } = {}) {
  return scriptedModel(({ prompt }) => {
    const found = [...readDocument(prompt).text.matchAll(/(\w+) for (\d+)/g)].filter(
      ([, ref]) => ref !== except,
    );
    const answers = found.map(([, ref, total]) =>
      answerCall(name, { ref, payee: "Harbour Paper Supply Ltd", total: Number(total), ...more }),
    );
    return answers.length > 0 ? reply(...answers) : SKIP;
  });
}

async function extracted(content, options = {}) {
  const made = project({ "a.txt": content });
  await made.activate("entry", ENTRY);
  await made.run({ model: reader(), ...options });
  return withHelpers(made, "entry");
}

function withHelpers(made, type) {
  const core = coreOf(made.store);
  const of = async (ref, name = type) => (await made.records(name)).find(({ data }) => data.ref === ref);
  const refs = async () => (await made.records(type)).map(({ data }) => data.ref);
  const doubts = async () =>
    (await rankByDoubts(core, type, selectRecords(core, type, {}))).flatMap(({ record, doubts: all }) =>
      all
        .filter(({ kind }) => kind !== "not_found")
        .map(({ kind, path }) => `${record.data.ref} ${kind} ${path}`.trim()),
    );
  return { ...made, core, of, refs, doubts };
}

async function table(...rows) {
  const csv = (lines) => ["ref,payee,status,total", ...lines].join("\n");
  const made = project({ "entries.csv": csv(rows) });
  await made.run();
  const rerun = (...lines) => (made.write("entries.csv", csv(lines)), made.run());
  return { ...withHelpers(made, "entry"), rerun };
}

describe("a correction stays with its record", () => {
  test("when another row takes its place, and shares only what all rows do", async () => {
    const { store, of, rerun } = await table("A1,Harbour,open,10", "A2,Harbour,open,20");
    await store.correctRecord((await of("A1")).id, { "/total": 11 });

    expect(await rerun("A2,Harbour,open,20", "B9,Harbour,open,7500")).toMatchObject({ retired: 1 });

    expect(await of("B9")).toMatchObject({ data: { total: 7500 } });
  });

  test("when another entry of a changed document takes its place", async () => {
    const { store, of, write, run } = await extracted("A1 for 10, A2 for 20");
    await store.correctRecord((await of("A1")).id, { "/total": 11 });
    write("a.txt", "A2 for 20, B9 for 7500");

    await run({ model: reader() });

    expect((await of("B9")).data.total).toBe(7500);
  });

  test("when its row is edited, and is a doubt only if the edit is at the corrected value", async () => {
    const { store, of, rerun, doubts } = await table("A1,Harbour,open,10", "A2,Harbour,open,20");
    const { id } = await of("A1");
    await store.correctRecord(id, { "/total": 11 });

    await rerun("A1,Quay,paid,10", "A2,Harbour,open,20");
    expect(await doubts()).toEqual([]);
    await rerun("A1,Quay,paid,12", "A2,Harbour,open,20");

    expect(await of("A1")).toMatchObject({ id, data: { status: "paid", total: 12 } });
    expect(await doubts()).toEqual(["A1 outdated_correction /total"]);
  });

  test("when an extraction misses the record, through a compaction and a correction of its neighbour", async () => {
    const { store, core, of, run } = await extracted("A1 for 10, A2 for 20, A3 for 30");
    const { id } = await of("A2");
    await store.correctRecord(id, { "/total": 22 });
    await run({ model: reader({ except: "A2" }), redo: true });

    await compactStore(core);
    await store.correctRecord((await of("A1")).id, { "/total": 11 });
    await run({ model: reader(), redo: true });

    expect(await of("A2")).toMatchObject({ id, data: { total: 22 } });
  });

  test("when its document is then skipped, which check reports", async () => {
    const { store, core, of, run } = await extracted("A1 for 10");
    await store.correctRecord((await of("A1")).id, { "/total": 11 });

    await run({ model: scriptedModel([SKIP]), redo: true });
    expect((await checkStore(core)).warnings).toEqual([
      expect.stringContaining("of a.txt, has left the dataset"),
    ]);
    await run({ model: reader(), redo: true });

    expect((await of("A1")).data.total).toBe(11);
  });
});

describe("after an erasure", () => {
  test("the document's other records follow a renamed file", async () => {
    const { store, folder, of, refs, run } = await extracted("A1 for 10, A2 for 20");
    await store.eraseRecord((await of("A1")).id);
    renameSync(join(folder, "a.txt"), join(folder, "b.txt"));

    expect(await run({ model: reader(), prune: true })).toMatchObject({ retired: 0, usage: { requests: 0 } });

    expect([await refs(), (await of("A2")).source]).toEqual([["A2"], "b.txt"]);
  });

  test.each([[[]], [["A3,Harbour,open,30"]]])(
    "a deleted row is retired although the erased one takes its place: %j",
    async (rest) => {
      const { store, of, refs, rerun } = await table("A1,Harbour,open,10", "A2,Harbour,open,10", ...rest);
      await store.eraseRecord((await of("A2")).id);

      await rerun("A2,Harbour,open,10", ...rest);

      expect(await refs()).toEqual(rest.map(() => "A3"));
    },
  );

  test("no part of an unfinished extraction holds its values", async () => {
    const { store, folder, of, write, run } = await extracted(LONG, { settings: SMALL_PARTS });
    write("a.txt", `${LONG}\n\nThe end.`);
    await run({ model: reader(), settings: SMALL_PARTS, maxRequests: 1 });

    await store.eraseRecord((await of("Ref0")).id);

    expect(await everythingIn(store, join(folder, "output_models"))).not.toContain("Ref0");
  });
});

describe("after a type is renamed", () => {
  test("its records are counted and refreshed under the new name", async () => {
    const { core, of, run, activate } = await extracted("A1 for 10");
    await mergeTypes(core, { name: "entry", into: "bill" });
    await activate("bill", WITH_DUE);
    const model = reader({ name: "bill", more: { due: "May" } });

    expect((await run({ model })).types).toMatchObject([
      { name: "bill", version: 2, documents: 1, outdated: 1 },
    ]);
    await run({ model, refresh: true });

    expect((await of("A1", "bill")).data.due).toBe("May");
  });

  test("the finished parts of a redo are not paid for again, also after a compaction", async () => {
    const { core, run } = await extracted(LONG, { settings: SMALL_PARTS });
    const redo = (options) => run({ settings: SMALL_PARTS, redo: true, ...options });
    const { usage } = await redo({ model: reader() });
    await redo({ model: reader(), maxRequests: 2 });

    await mergeTypes(core, { name: "entry", into: "bill" });
    await compactStore(core);

    expect((await redo({ model: reader({ name: "bill" }) })).usage.requests).toBe(usage.requests - 2);
  });

  test("the offline model gives it a document that is named like the old type", async () => {
    const { store, write, run } = project({ "order1.json": '{"order_id":"O1","customer":"Quay","total":1}' });
    await run();
    await mergeTypes(coreOf(store), { name: "order", into: "sale" });
    write("order2.json", '{"order_id":"O2","total":5,"coupon":"C2","channel":"web"}');

    expect(await run()).toMatchObject({ failed: [], types: [{ name: "sale", documents: 2 }] });
  });
});

describe("a rollback gives back", () => {
  test("a value that a migration had removed before a refresh", async () => {
    const { store, core, of, run, activate } = await extracted("A1 for 10", {
      model: reader({ more: { note: "Kept." } }),
    });
    const { note, ...others } = WITH_DUE.properties;
    await activate("entry", objectOf(others, ["ref"]), { migration: [{ op: "remove", path: "/note" }] });
    await run({ model: reader({ more: { due: "May" } }), refresh: true });
    await store.correctRecord((await of("A1")).id, { "/total": 11 });
    await compactStore(core);

    await store.rollback("entry");
    expect((await of("A1")).data).toEqual({ ref: "A1", payee: expect.any(String), total: 11, note: "Kept." });
    await store.activate("entry", 2);

    expect((await of("A1")).data).toEqual({ ref: "A1", payee: expect.any(String), total: 11, due: "May" });
  });

  test("the extras that a promotion had moved into a field", async () => {
    const { store, of, write, run, activate } = await extracted("A1 for 10");
    await store.configure({ promoteAfter: 2 });
    for (const ref of ["B1", "B2"]) {
      write(`${ref}.txt`, `${ref} for 5`);
      await run({ model: reader({ more: { coupon: ref } }) });
    }
    expect((await of("B1")).data.coupon).toBe("B1");

    await store.rollback("entry");

    expect((await of("B1")).extras).toEqual({ coupon: "B1" });
    await activate("entry", objectOf({ ...ENTRY.properties, coupon: text }, ["ref"]));
    expect([(await of("B1")).data.coupon, (await of("B1")).extras]).toEqual(["B1", undefined]);
  });
});

test("a field that was refreshed, rolled back and added again is asked for again", async () => {
  const { store, of, run, activate } = await extracted("A1 for 10");
  await activate("entry", WITH_DUE);
  await run({ model: reader({ more: { due: "May" } }), refresh: true });
  await store.rollback("entry");
  await activate("entry", objectOf({ ...WITH_DUE.properties, terms: text }, ["ref"]));
  await run({ model: reader({ more: { due: "May" } }), refresh: true });
  await store.rollback("entry", { to: 1 });
  await activate("entry", objectOf({ ...ENTRY.properties, due: { ...text, minLength: 1 } }, ["ref"]));

  expect((await run()).types).toMatchObject([{ outdated: 1 }]);
  await run({ model: reader({ more: { due: "June" } }), refresh: true });

  expect((await of("A1")).data.due).toBe("June");
});

test("a record that a refresh passes over is a doubt", async () => {
  const { run, activate, doubts } = await extracted("A1 for 10, A2 for 20");
  await activate("entry", WITH_DUE);

  await run({ model: reader({ more: { due: "May" }, except: "A2" }), refresh: true });

  expect(await doubts()).toEqual(["A2 model"]);
});

test("an agent's correction is no gold", async () => {
  const { core, of } = await extracted("A1 for 10");

  await correctRecord(core, (await of("A1")).id, { "/total": 11 }, { author: AGENT_AUTHOR });

  await expect(evaluateReviewed(core, "entry")).rejects.toMatchObject({ code: "no_gold" });
});

describe("a correction outlasts the model", () => {
  const giving = (data) => scriptedModel(() => reply(answerCall("entry", { ref: "A1", ...data })));

  test("that doubled an item, and then gives it once", async () => {
    const made = project({ "a.txt": "A1 is for coffee and tea." });
    await made.activate("entry", objectOf({ ref: text, items: { type: "array", items: text } }));
    await made.run({ model: giving({ items: ["coffee", "coffee", "tea"] }) });
    await made.store.correctRecord((await made.records("entry"))[0].id, { "/items/0": undefined });

    await made.run({ model: giving({ items: ["coffee", "tea"] }), redo: true });

    expect((await made.records("entry"))[0].data.items).toEqual(["coffee", "tea"]);
  });

  test("but not the document that drops the item which a person added", async () => {
    const made = project({ "a.txt": "A1 is for coffee and tea." });
    await made.activate("entry", objectOf({ ref: text, items: { type: "array", items: text } }));
    const model = giving({ items: ["coffee"] });
    await made.run({ model });
    await made.store.correctRecord((await made.records("entry"))[0].id, { "/items/-": "tea" });
    made.write("a.txt", "A1 is for coffee and tea. Thank you.");
    await made.run({ model });
    expect((await made.records("entry"))[0].data.items).toEqual(["coffee", "tea"]);

    made.write("a.txt", "A1 is for coffee.");
    await made.run({ model });

    expect(await made.records("entry")).toMatchObject([
      { data: { items: ["coffee"] }, corrections: [{ unplaced: true }] },
    ]);
  });

  test("that changes its judgement in a redo, after another part of the document has changed", async () => {
    const { store, of, run, write } = await extracted("A1 for 10", { model: giving({ note: "office" }) });
    await store.correctRecord((await of("A1")).id, { "/note": "mine" });
    write("a.txt", "A1 for 11");
    await run({ model: giving({ note: "office" }) });

    await run({ model: giving({ note: "travel" }), redo: true });

    expect((await of("A1")).data.note).toBe("mine");
  });
});

test("of a document's erased records, the one whose tombstone is lifted returns alone", async () => {
  const { store, core, of, run, records } = await extracted("A1 for 10, A2 for 20");
  const [first, second] = [await of("A1"), await of("A2")];
  await store.eraseRecord(first.id);
  await store.eraseRecord(second.id);

  await store.liftTombstones([first.id]);
  await compactStore(core);
  await run({ model: reader() });

  expect((await records("entry")).map(({ data }) => data.ref)).toEqual(["A1"]);
});

test("an erasure leaves alone the record that only a redo of its document found", async () => {
  const { store, of, run } = await extracted("A1 for 10, A2 for 20", { model: reader({ except: "A2" }) });
  await run({ model: reader(), redo: true });

  expect(await store.eraseRecord((await of("A1")).id)).toMatchObject({ related: [] });

  await run({ model: reader({ more: { note: "Again." } }), redo: true });
  expect([await of("A1"), (await of("A2")).data.note]).toEqual([undefined, "Again."]);
});

test("a document that is copied aside and then edited keeps its record", async () => {
  const { of, run, write, store, folder } = await extracted("A1 for 10");
  const { id } = await of("A1");
  // A file's times may lag the clock by a tick.
  await sleep(50);
  cpSync(join(folder, "a.txt"), join(folder, "0.txt"), { preserveTimestamps: true });
  write("a.txt", "A1 for 11");

  await run({ model: reader() });

  expect(await store.record(id)).toMatchObject({ source: "a.txt", data: { total: 11 } });
});

test("an erased person stays erased by their address, when the model spells their name another way", async () => {
  const made = project({ "a.txt": "Ada Lovelace, ada@example.com, has joined." });
  await made.activate("entry", objectOf({ name: text, mail: text }));
  const naming = (name) => scriptedModel(() => reply(answerCall("entry", { name, mail: "ada@example.com" })));
  await made.run({ model: naming("Ada Lovelace") });
  await made.store.eraseRecord((await made.records("entry"))[0].id);
  made.write("a.txt", "Ada Lovelace, ada@example.com, has joined. Welcome!");

  expect(await made.run({ model: naming("Lovelace, Ada") })).toMatchObject({ recorded: 0, erased: 1 });
});

test("documents that are renamed in a chain keep their records", async () => {
  const { of, run, write, folder } = await extracted("A1 for 10");
  write("a1.txt", "B1 for 20");
  await run({ model: reader() });
  const before = [await of("A1"), await of("B1")];
  renameSync(join(folder, "a1.txt"), join(folder, "a2.txt"));
  renameSync(join(folder, "a.txt"), join(folder, "a1.txt"));
  write("a.txt", "C1 for 30");

  expect(await run({ model: reader() })).toMatchObject({ usage: { requests: 1 } });

  expect([await of("A1"), await of("B1")]).toMatchObject([
    { id: before[0].id, source: "a1.txt" },
    { id: before[1].id, source: "a2.txt" },
  ]);
});
