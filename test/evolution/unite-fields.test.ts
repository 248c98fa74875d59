// A move onto a field that exists, through the gate, a rollback, hand edits and merges.
import { describe, expect, test } from "vitest";
import { checkMigration, mergeBranches } from "../../src/evolution/index.js";
import { neverAsked } from "../../src/store/modules/never-asked.js";
import { coreOf, mergeTypes, takeSnapshot } from "../../src/store/index.js";
import {
  answerCall,
  authorCall,
  dataOf,
  editFile,
  folderStore,
  publish,
  recordsOf,
  reply,
  runScript,
  statusesOf,
} from "../support/store.js";

const text = { type: "string" };
const closed = (properties, required?) => ({
  type: "object",
  properties,
  ...(required && { required }),
  additionalProperties: false,
});
const BOTH = closed({ account: text, iban: text });
const ONE = closed({ iban: text });
const migration = [{ op: "move", from: "/account", to: "/iban" }] as const;

async function storeWith(records, schema = BOTH) {
  const made = folderStore();
  await publish(made.store, "payee", schema);
  for (const data of records) await made.store.addRecord("payee", data);
  return made;
}

test("an agent's uniting goes live without review, and a rollback gives each value back", async () => {
  const stored = [{ account: "A" }, { iban: "B" }, { account: "C", iban: "C" }];
  const { store } = await storeWith(stored);
  await runScript(
    store,
    [reply(authorCall("payee", ONE, { migration }), answerCall("payee", { iban: "D" }))],
    { record: true },
  ).result;

  expect(await statusesOf(store)).toEqual(["payee v1 inactive", "payee v2 active"]);
  expect(await dataOf(store, "payee")).toEqual(["A", "B", "C", "D"].map((iban) => ({ iban })));
  await store.rollback("payee");
  expect(await dataOf(store, "payee")).toEqual([...stored, { iban: "D" }]);
});

test("is refused while a record disagrees, and passes once a person has corrected it", async () => {
  const { store } = await storeWith([{ account: "A", iban: "B" }]);
  const [{ id }] = await recordsOf(store, "payee");

  await expect(publish(store, "payee", ONE, { migration })).rejects.toMatchObject({
    code: "records_would_break",
    issues: [{ code: "migration_failed", path: "/iban" }],
    recordIds: [id],
  });
  await store.correctRecord(id, { "/account": "B" });
  await store.activate("payee", 2);
  expect(await dataOf(store, "payee")).toEqual([{ iban: "B" }]);
});

test("a rollback puts the value in the field that was required", async () => {
  const { store } = await storeWith([], closed(BOTH.properties, ["account"]));
  await publish(store, "payee", ONE, { migration });
  await store.addRecord("payee", { iban: "D" });
  await store.rollback("payee");

  expect(await dataOf(store, "payee")).toEqual([{ account: "D" }]);
});

test("a record from before the second field was asked for the united one", async () => {
  const { store } = await storeWith([{}], ONE);
  await publish(store, "payee", BOTH);
  await publish(store, "payee", closed({ iban: text, bank: text }), { migration });
  const snapshot = await takeSnapshot(coreOf(store));

  expect(await neverAsked(snapshot, { name: "payee", version: 1 })).toEqual(["/bank"]);
});

test("a later step may read what only the target had", () => {
  const older = closed({ a: closed({ x: text }), b: closed({ y: text }) });
  const steps = [
    { op: "move", from: "/a", to: "/b" },
    { op: "remove", path: "/b/y" },
  ];

  expect(checkMigration(steps, { older, newer: closed({ b: closed({ x: text }) }) }).ok).toBe(true);
});

describe("a hand-written rule", () => {
  const RULE = '.refine((code) => code !== "none")';
  async function uniteWithRuleOn(field) {
    const { store, folder } = await storeWith([]);
    editFile(folder, "payee.v1.ts", `${field}: z.string()`, `${field}: z.string()${RULE}`);
    await publish(store, "payee", ONE, { migration });
    return (await store.activeOutputType("payee")).source;
  }

  test("on the field that remains is kept", async () => {
    expect(await uniteWithRuleOn("iban")).toContain(`iban: z.string()${RULE}`);
  });

  test("on the field that goes is not dropped in silence", async () => {
    await expect(uniteWithRuleOn("account")).rejects.toThrow(RULE);
  });
});

describe("merging", () => {
  const united = { schema: ONE, migration };

  test("one type into another unites its fields", async () => {
    const { store } = await storeWith([{ account: "A", iban: "A" }, { account: "B" }]);
    await publish(store, "supplier", ONE);
    await mergeTypes(coreOf(store), { name: "payee", into: "supplier", migration });

    expect(await dataOf(store, "supplier")).toEqual([{ iban: "A" }, { iban: "B" }]);
  });

  test("keeps another branch's new field", () => {
    const other = { schema: closed({ ...BOTH.properties, bank: text }), migration: [] };

    expect(mergeBranches(BOTH, other, united)).toEqual({
      ok: true,
      value: { schema: closed({ iban: text, bank: text }), afterOurs: migration, afterTheirs: [] },
    });
  });

  test.each([
    ["maps one field", BOTH, [{ op: "map", path: "/account", values: { x: "y" } }]],
    ["narrows one field", closed({ account: { ...text, maxLength: 5 }, iban: text }), []],
  ])("conflicts with a branch that %s", (_, schema, steps) => {
    const other = { schema, migration: steps };

    expect([mergeBranches(BOTH, other, united).ok, mergeBranches(BOTH, united, other).ok]).toEqual([
      false,
      false,
    ]);
  });
});
