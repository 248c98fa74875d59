import { chmodSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkStore, compactStore, coreOf, repairStore } from "../../src/store/index.js";
import { gedanken } from "../support/cli.js";
import { answerCall, editFile, everythingIn } from "../support/store.js";
import { closed, csv, FIELDS, shop } from "./support.js";

const HEADER = "order_id,customer,city,total";
const [SECRET, OTHER] = ["A1,SECRET Person,Leeds,10", "A2,Nordhang,York,20"];
const person = (order_id, customer) => JSON.stringify({ order_id, customer, total: 10 });

describe.each([{}, { key: ["/order_id"] }, { keepText: false }])("with %j, an erased record", (settings) => {
  async function erased(files, prepare = async (_made) => {}) {
    const made = await shop(files, settings);
    await made.run();
    await prepare(made);
    const erasure = await made.store.eraseRecord((await made.of("A1")).id);
    const isGone = async () =>
      !(await everythingIn(made.store, join(made.folder, "output_models"))).includes("SECRET");
    return { ...made, erasure, isGone };
  }

  test.each([
    ["its table gains a column", "a.csv", csv(`${HEADER},note`, `${SECRET},`, `${OTHER},`)],
    ["its row is edited", "a.csv", csv(HEADER, "A1,SECRET Person,Hull,11", OTHER)],
    [
      "its export is read",
      "export.jsonl",
      csv(JSON.stringify({ order_id: "A1", customer: "SECRET Person", city: "Leeds", total: 10 })),
    ],
  ])("stays erased when %s, which is counted and paid for once", async (_, name, content) => {
    const { rerun, run, records, isGone } = await erased({ "a.csv": csv(HEADER, SECRET, OTHER) });

    expect((await rerun(name, content)).erased).toBeGreaterThan(0);
    expect((await run()).usage.requests).toBe(0);
    expect([(await records()).length, await isGone()]).toEqual([1, true]);
  });

  test("takes along a corrected copy that was overwritten, also after a compaction", async () => {
    const files = { "a.json": person("A1", "SECRET Person"), "b.json": person("A1", "SECRET Person") };
    const { isGone } = await erased(files, async ({ store, records, rerun }) => {
      const copy = (await records()).find(({ source }) => source === "b.json");
      await store.correctRecord(copy.id, { "/total": 11 });
      await store.confirmRecord(copy.id);
      await rerun("b.json", person("B7", "Nordhang"));
      await compactStore(coreOf(store));
    });

    expect(await isGone()).toBe(true);
  });

  test("takes along its earlier states, under any name of its file", async () => {
    const { isGone } = await erased({ "a.csv": csv(HEADER, SECRET, OTHER) }, async ({ rename, rerun }) => {
      rename("a.csv", "b.csv");
      await rerun("b.csv", csv(HEADER, OTHER, "A1,SECRET Other,Cork,77"));
    });

    expect(await isGone()).toBe(true);
  });

  test("takes along its exact copies, and names a record that only has its key", async () => {
    const files = { "a.txt": person("A1", "SECRET Person"), "b.txt": person("A1", "SECRET Person") };
    const { erasure, records } = await erased({
      ...files,
      "c.txt": JSON.stringify({ order_id: "A1", customer: "SECRET Person" }),
    });

    expect(erasure.copies).toHaveLength(1);
    expect(await records()).toMatchObject([{ id: erasure.related[0], source: "c.txt" }]);
  });

  test("leaves its siblings as they were, to be extracted again", async () => {
    const text = csv(person("A1", "SECRET Person"), person("A2", "Nordhang"));
    const misread = { redo: true, answer: (order) => answerCall("order", { ...order, city: "Atlantis" }) };
    let before;
    const { run, rerun, of, doubts, isGone } = await erased({ "a.txt": text }, async (made) => {
      await made.run(misread);
      before = (await made.doubts()).slice(1);
    });
    const { id } = await of("A2");

    expect([await doubts(), await isGone()]).toEqual([before, true]);
    expect(await run({ redo: true })).toMatchObject({ recorded: 1, erased: 1 });
    expect(await rerun("a.txt", `${text}Regards`)).toMatchObject({ recorded: 1, erased: 1 });
    expect([(await of("A2")).id, await of("A1"), await isGone()]).toEqual([id, undefined, true]);
  });
});

test("records that are equal by chance are not erased together, nor stopped", async () => {
  const ticket = (words) => `${words}\n${JSON.stringify({ status: "open", city: "Leeds" })}`;
  const { store, run, rerun, records } = await shop({
    "a.txt": ticket("Printer"),
    "b.txt": ticket("Kettle"),
  });
  await run();
  await store.eraseRecord((await records())[0].id);

  expect(await records()).toHaveLength(1);
  await rerun("c.txt", ticket("Door"));
  expect(await records()).toHaveLength(2);
});

test("several records are erased at once, listed, and their tombstones lifted", async () => {
  const { folder, run, records } = await shop({ "a.csv": csv(HEADER, SECRET, OTHER) });
  const cli = async (...args) => (await gedanken(["records", ...args], { cwd: folder })).stdout;
  await run();
  const ids = (await records()).map(({ id }) => id);

  expect(await cli("erase", ...ids)).toContain("Erased 2 records");
  expect(JSON.parse(await cli("list", "order", "--erased", "--json")).map(({ id }) => id)).toEqual(ids);
  await cli("erase", "--undo", ids[1]);
  expect(await run()).toMatchObject({ recorded: 1, erased: 1 });
});

test("a record with an erased key is refused aloud", async () => {
  const { store, records } = await shop({}, { key: ["/order_id"] });
  await store.addRecord("order", { order_id: "A1", total: 1 });
  await store.eraseRecord((await records())[0].id);

  await expect(store.addRecord("order", { order_id: "A1", total: 2 })).rejects.toMatchObject({
    code: "record_erased",
  });
});

describe("values stay with the records", () => {
  async function stored() {
    const made = await shop({ "a.csv": csv(HEADER, SECRET, OTHER) });
    await made.run();
    const core = coreOf(made.store);
    const path = (file) => join(made.folder, "output_models", file);
    return {
      ...made,
      core,
      path,
      findings: async () => (await checkStore(core)).findings.map(({ code }) => code),
    };
  }

  test("a refusal holds none, and one that an earlier release wrote is found and taken out", async () => {
    const { activate, of, core, path, findings } = await stored();
    const refusal = await activate("order", closed({ ...FIELDS, customer: { type: "number" } })).catch(
      (error) => error,
    );
    expect(refusal.message + readFileSync(path("manifest.json"), "utf8")).not.toContain("SECRET");
    expect(refusal.recordIds).toContain((await of("A1")).id);

    const quoting = JSON.stringify(`For example, this one: ${JSON.stringify((await of("A1")).data)}`);
    editFile(path("."), "manifest.json", /"lastError": ".*"/, `"lastError": ${quoting}`);
    expect(await findings()).toEqual(["record_in_git"]);
    await repairStore(core);
    expect([await findings(), readFileSync(path("manifest.json"), "utf8").includes("SECRET")]).toEqual([
      [],
      false,
    ]);
  });

  test("a folder's own .gitignore is found wanting, and mended", async () => {
    const { core, path, findings } = await stored();
    writeFileSync(path(".gitignore"), "notes.md\n");

    expect(await findings()).toEqual(["records_not_ignored"]);
    await repairStore(core);
    expect(readFileSync(path(".gitignore"), "utf8")).toMatch(/^notes\.md\n[^]*^records\/$/m);
  });

  test("they are the owner's alone, and keep the permissions that a person set", async () => {
    const { store, of, path } = await stored();
    const modes = () =>
      ["_journal", "_texts"].map((name) => statSync(path(`records/${name}.jsonl`)).mode & 0o777);
    expect(modes()).toEqual([0o600, 0o600]);

    chmodSync(path("records/_journal.jsonl"), 0o660);
    await store.eraseRecord((await of("A1")).id);
    expect(modes()).toEqual([0o660, 0o600]);
  });
});
