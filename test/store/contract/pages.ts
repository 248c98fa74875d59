import fc from "fast-check";
import { expect, test } from "vitest";
import { number, objectOf, text } from "../../support/schemas.js";
import { publish, saveDocument, storeAt } from "../../support/store.js";

const TICKET = {
  type: "object",
  properties: { n: number, team: text, lines: { type: "array", items: objectOf({ sku: text }) } },
  required: ["n"],
};

async function page(store, options, name = "ticket") {
  const records = [];
  for await (const record of store.records(name, options)) records.push(record);
  return records;
}

const numbers = (records) => records.map(({ data }) => data.n);
const range = (length, start = 0) => Array.from({ length }, (_, index) => start + index);

export function pagesContract(makeLocation) {
  async function withTickets() {
    const store = storeAt(await makeLocation());
    await publish(store, "ticket", TICKET);
    return store;
  }

  test("records are filtered by exact values, as corrected, and by source", async () => {
    const store = await withTickets();
    await store.addRecord("ticket", { n: 1, team: "Sales", lines: [{ sku: "A" }, { sku: "B" }] });
    await store.addRecord("ticket", { n: 2, team: "sales" }, { source: "mail/7" });
    await store.addRecord("ticket", { n: 3 }, { source: "mail/77" });
    await store.addRecord("ticket", { n: 4, team: "billing" }, { source: "chat/1" });
    await store.correctRecord((await page(store)).at(-1).id, { "/team": "sales" });
    const found = async (options) => numbers(await page(store, options));

    expect(await found({ where: { "/team": "sales" } })).toEqual([2, 4]);
    expect(await found({ where: { "/team": "sales", "/n": 4 } })).toEqual([4]);
    expect(await found({ where: { "/team": "sales" }, limit: 1 })).toEqual([2]);
    expect(await found({ where: { "/lines/*/sku": "B" } })).toEqual([1]);
    expect(await found({ where: { "/team": undefined } })).toEqual([3]);
    expect(await found({ source: "mail" })).toEqual([]);
    expect(await found({ source: "mail/7" })).toEqual([2]);
    expect(await found({ source: "7" })).toEqual([]);
    expect(await found({ limit: 0 })).toEqual([]);
  });

  test("a misspelt field, a wrong limit and a cursor from elsewhere are refused", async () => {
    const store = await withTickets();
    await publish(store, "other", TICKET);
    await store.addRecord("other", { n: 1 });
    const [{ cursor }] = await page(store, { limit: 1 }, "other");

    for (const options of [
      { where: { "/taem": "sales" } },
      { where: { team: "sales" } },
      { where: "/team" },
      { limit: -1 },
      { limit: "5" },
      { after: cursor },
      { after: "" },
      { after: 7 },
    ])
      await expect(async () => page(store, options)).rejects.toMatchObject({ code: "invalid_option" });
  });

  test("a cursor outlives the erasure of its whole page, within one line of the journal", async () => {
    const store = await withTickets();
    await saveDocument(
      store,
      "a.csv",
      "h",
      "ticket",
      range(25).map((n) => ({ n })),
    );
    const seen = [];

    for (let after, records; (records = await page(store, { limit: 10, after })).length > 0;) {
      seen.push(...numbers(records));
      after = records.at(-1).cursor;
      await store.eraseRecords(records.map(({ id }) => id));
    }

    expect(seen).toEqual(range(25));
  });

  test("pages give each record once, while records are added, corrected and erased", async () => {
    const step = fc.record({
      limit: fc.integer({ min: 1, max: 4 }),
      add: fc.nat(3),
      // Places around the cursor, where an erasure could mislead it.
      erase: fc.uniqueArray(fc.integer({ min: -3, max: 2 }), { maxLength: 3 }),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 5 }), async (steps) => {
      const store = await withTickets();
      let [count, after, last] = [0, undefined, -1];
      const add = (length) =>
        saveDocument(
          store,
          `${count}.json`,
          `h${count}`,
          "ticket",
          range(length).map(() => ({ n: count++ })),
        );
      await add(8);
      for (const { limit, add: more, erase } of steps) {
        const all = await page(store);
        const records = await page(store, { limit, after });
        expect(numbers(records)).toEqual(
          numbers(all)
            .filter((n) => n > last)
            .slice(0, limit),
        );
        [after, last] = records.length > 0 ? [records.at(-1).cursor, records.at(-1).data.n] : [after, last];
        if (records[0]) await store.correctRecord(records[0].id, { "/team": "seen" });
        if (more > 0) await add(more);
        const erased = all.filter(({ data }) => erase.includes(data.n - last)).map(({ id }) => id);
        if (erased.length > 0) await store.eraseRecords(erased);
      }
    });

    await fc.assert(property, { seed: 3, numRuns: 8 });
  });

  test("pages cross the journal's batches", async () => {
    const store = await withTickets();
    const team = "x".repeat(100_000);
    for (const n of range(25)) await store.addRecord("ticket", { n, team });
    const seen = [];

    for (let after, records; (records = await page(store, { limit: 4, after })).length > 0;) {
      seen.push(...numbers(records));
      after = records.at(-1).cursor;
    }

    expect(seen).toEqual(range(25));
  });
}
