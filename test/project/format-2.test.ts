import { chmodSync, cpSync, readFileSync, statSync } from "node:fs";
import { openSessions } from "gedanken";
import { expect, onTestFinished, test } from "vitest";
import { checkStore, coreOf, findRecord, openFailures, readSkips, readText } from "../../src/store/index.js";
import { ROOT } from "../support/cli.js";
import { describeFixture } from "../support/fixture-stores.js";
import { dataOf, recordsOf, statusesOf, storeAt } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const FIXTURE = `${ROOT}test/fixtures/format-2`;

describeFixture(2, (restore) => {
  test("its records are all there: renamed, migrated, moved, corrected and traceable", async () => {
    const store = storeAt((await restore()).store);
    const core = coreOf(store);

    const records = await recordsOf(store, "invoice");

    expect(records).toMatchObject([
      {
        source: "/inbox/bills.jsonl#2",
        data: { customer: "Harbour Paper", total: 13.5 },
        corrections: [{ path: "/total", original: 12.5, reason: "Misread." }],
      },
      { source: "/inbox/bills.jsonl#3", data: { customer: "Nordhang", total: 8 } },
      { source: "/inbox/bills.jsonl#3", data: { customer: "Quay", total: 3 } },
      { data: { customer: "Lumen", total: 4.5 }, extras: { coupon: "SPRING" } },
      { source: "desk", data: { customer: "Pier", total: 2 } },
    ]);
    expect(await readText(core, records[0])).toBe("Harbour Paper owes 1250");
    expect((await findRecord(core, records[2].id)).confirmed).toBeDefined();
    expect((await findRecord(core, records[3].id)).doubts).toMatchObject([
      { path: "/total", message: "Smudged." },
    ]);
    expect(await readSkips(core)).toMatchObject([{ reason: "An advertisement." }]);
    expect(await openFailures(core)).toMatchObject([{ source: "/inbox/bills.jsonl#6" }]);
    expect((await checkStore(core)).findings).toEqual([]);
  });

  test("its key still counts, and its held answer goes live with its draft", async () => {
    const store = storeAt((await restore()).store);
    expect(await statusesOf(store)).toEqual(["invoice v1 inactive", "invoice v2 active", "invoice v3 draft"]);

    await store.addRecord("invoice", { customer: "Again" }, { key: "first" });
    await store.activate("invoice", 3);

    expect((await dataOf(store, "invoice")).slice(5)).toEqual([
      { customer: "Fenland", total: 9, due: "May" },
    ]);
  });

  test("its session has its file", async () => {
    const sessions = openSessions((await restore()).sessions);
    onTestFinished(() => sessions.close());

    expect((await sessions.read("desk")).messages[0].files).toMatchObject([
      { name: "dot.png", base64: "ZG90" },
    ]);
  });
});

test("the corrections of list items in format 2 are on the values that version 0.2 gave", async () => {
  const folder = temporaryFolder();
  cpSync(`${FIXTURE}-lists/store`, folder, { recursive: true });
  const expected = JSON.parse(readFileSync(`${FIXTURE}-lists/records.json`, "utf8"));
  const store = storeAt(folder);
  expect(await dataOf(store, "inv")).toEqual(expected);

  for (const { id } of await recordsOf(store, "inv"))
    await store.correctRecord(id, { "/items/0": undefined });
  expect(await dataOf(store, "inv")).toEqual(
    expected.map((data) => ({ ...data, items: data.items.slice(1) })),
  );
});

test.each([
  [0o755, 0o700],
  [0o750, 0o750],
])(
  "the upgrade closes the records to other users, unless a person has set their mode: %i",
  async (before, after) => {
    const folder = temporaryFolder();
    cpSync(`${FIXTURE}/store`, folder, { recursive: true });
    chmodSync(`${folder}/records`, before);

    await storeAt(folder).addRecord("invoice", { customer: "Again" });

    expect(statSync(`${folder}/records`).mode & 0o777).toBe(after);
  },
);
