import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { extract, openSessions } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, onTestFinished, test } from "vitest";
import { checkStore, coreOf, readText } from "../../src/store/index.js";
import { describeFixture } from "../support/fixture-stores.js";
import { dataOf, recordsOf, storeAt } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

describeFixture(3, (restore) => {
  test("its packed rows and all that people said of its records are there", async () => {
    const store = storeAt((await restore()).store);

    const records = await recordsOf(store, "order");

    // A3 is excluded, and A4 erased.
    expect(records).toHaveLength(39);
    expect(records.slice(0, 3)).toMatchObject([
      { data: { id: "A1", customer: "Firm 1", total: 1 }, extras: { Coupon: "SPRING" } },
      { data: { id: "A2", total: 2.5 }, corrections: [{ original: 2 }], confirmed: { author: "tester" } },
      { data: { id: "A5", total: 5 }, source: expect.stringMatching(/inbox\/orders\.csv#5$/) },
    ]);
    expect(records.at(-1).data.lines).toEqual([
      { item: "Pad", qty: 5 },
      { item: "Pen", qty: 1 },
      { item: "Ink", qty: 20 },
    ]);
    expect(await readText(coreOf(store), records[2])).toBe(
      '{"No":"A5","Name":"Firm 5","Cents":"500","Coupon":""}',
    );
    expect((await checkStore(coreOf(store))).findings).toEqual([]);
  });

  test("its mapping reads a new table with no request, and its tombstone stops the erased key", async () => {
    const store = storeAt((await restore()).store);
    const file = join(temporaryFolder(), "april.csv");
    writeFileSync(file, "No,Name,Cents,Coupon\nA4,Someone,1,\nC1,Nordhang,1250,\n");

    expect(await extract(file, { store, model: scriptedModel([]) })).toMatchObject({ erased: 1, failed: [] });

    expect((await dataOf(store, "order")).slice(39)).toEqual([
      { id: "C1", customer: "Nordhang", total: 12.5 },
    ]);
  });

  test("its session has its messages", async () => {
    const sessions = openSessions((await restore()).sessions);
    onTestFinished(() => sessions.close());

    expect(JSON.stringify((await sessions.read("desk")).messages)).toMatch(/Good morning\..*Hello\./);
  });
});
