import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { exportTable, LiveDataset } from "../../src/dataset/views/index.js";
import { confirmRecord, coreOf, excludeRecord, saveOutcomes } from "../../src/store/index.js";
import { dataOf, publish, recordsOf, saveDocument, storeAt } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { appOver, object, text } from "./support.js";

const FIELDS = { status: text, weight: { type: "number" } };
const hashOf = (number) => String(number).padStart(64, "0");

async function orders(location = join(temporaryFolder(), "store")) {
  const store = storeAt(location);
  await publish(store, "order", object(FIELDS));
  return store;
}

async function saveRows(store, from, count, round = 0) {
  const type = await store.activeOutputType("order");
  const outcomes = Array.from({ length: count }, (_, step) => from + step).map((weight) => ({
    records: [{ type, data: { status: weight % 2 ? "paid" : "open", weight } }],
    document: { file: "o.csv", row: weight + 1, hash: hashOf(`${round}0${weight}`), reader: 1, text: "" },
  }));
  await saveOutcomes(coreOf(store), outcomes);
}

test("an export during a run, and under a new version, is whole and in order", async () => {
  const store = await orders();
  await saveRows(store, 0, 6000);
  const { request } = await appOver(store);
  const query = `format=jsonl&sort=-/weight&where=${JSON.stringify({ "/status": { values: ["paid"] } })}`;
  let [stored, isRunning] = [6000, true];
  const run = (async () => {
    for (; isRunning; stored += 10) {
      await saveRows(store, stored, 10);
      if (stored === 6100) await publish(store, "order", object({ ...FIELDS, seal: text }));
    }
  })();

  for (let turn = 0; turn < 3; turn++) {
    const before = stored;
    const lines = (await (await request(`/api/types/order/export?${query}`)).text()).trim().split("\n");
    const weights = lines.map((line) => JSON.parse(line).weight);
    expect(weights.length).toBeGreaterThanOrEqual(before / 2);
    expect(weights).toEqual(weights.map((_, index) => 2 * (weights.length - index) - 1));
  }
  isRunning = false;
  await run;
});

test.each([600, 5100])("a table takes in %i changed rows at once", async (count) => {
  const store = await orders();
  await saveRows(store, 0, 100);
  const live = await new LiveDataset(store).type("order");
  await live.whenWhole(() => {});

  await saveRows(store, 50, count, 1);

  expect(await live.whenWhole((rows) => rows.counts().all)).toBe(50 + count);
  expect(live.survey.counts.all).toBe(50 + count);
});

test("an export whose records keep changing is refused", async () => {
  const store = await orders(":memory:");
  const [id] = await saveDocument(store, "a.txt", hashOf(1), "order", [{ weight: 0 }]);
  const dataset = new LiveDataset(store);
  const live = await dataset.type("order");
  const whenWhole = live.whenWhole.bind(live);
  let weight = 0;
  vi.spyOn(live, "whenWhole").mockImplementation(async (look) => {
    const selected = await whenWhole(look);
    await store.correctRecord(id, { "/weight": ++weight });
    return selected;
  });

  const chunks = exportTable({ core: coreOf(store), dataset }, { name: "order", query: {}, format: "csv" });

  await expect(chunks.next()).rejects.toMatchObject({ code: "store_changed" });
});

test("a correction is applied without reading the other records", async () => {
  const store = await orders();
  await saveRows(store, 0, 200);
  const [{ id }] = await recordsOf(store, "order");
  const dataset = new LiveDataset(store);
  const rows = await (await dataset.type("order")).whenWhole((index) => index);
  const put = vi.spyOn(rows, "put");

  await store.correctRecord(id, { "/status": "lost" });
  await (await dataset.type("order")).whenWhole(() => {});

  expect(put.mock.calls.map(([record]) => record.id)).toEqual([id]);
  expect(rows.select({ search: "lost" })).toHaveLength(1);
});

test("after any changes, a table that followed them equals one that is read anew", async () => {
  const actions = {
    save: (store, number, step) =>
      saveDocument(
        store,
        `${number}.txt`,
        hashOf(step),
        "order",
        [{ weight: step }, { status: `s${step}` }].slice(step % 3),
      ),
    correct: (store, _number, step, id) => store.correctRecord(id, { "/status": `c${step}` }),
    confirm: (store, _number, _step, id) => confirmRecord(coreOf(store), id),
    exclude: (store, _number, _step, id) => excludeRecord(coreOf(store), id),
    erase: (store, _number, _step, id) => store.eraseRecord(id),
    async evolve(store, _number, step) {
      const { jsonSchema } = await store.activeOutputType("order");
      await publish(store, "order", object({ ...jsonSchema.properties, [`f${step}`]: text }));
    },
  };
  const stateOf = async (dataset) => {
    const live = await dataset.type("order");
    const { rows, counts } = await live.whenWhole((index) => index.slice({}, 0, 99));
    const { fields, counts: surveyed } = live.survey;
    return {
      rows: rows.toSorted((a, b) => a.id.localeCompare(b.id)).map(({ doubts, ...row }) => row),
      counts,
      fields,
      surveyed,
    };
  };
  const step = fc.tuple(fc.constantFrom("save", "save", ...Object.keys(actions)), fc.nat(3));

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
      const store = await orders(":memory:");
      const follower = new LiveDataset(store);
      for (const [index, [action, number]] of steps.entries()) {
        const id = (await recordsOf(store, "order"))[number]?.id;
        if (id || action === "save") await actions[action](store, number, index, id);
        const followed = await stateOf(follower);
        expect(followed).toEqual(await stateOf(new LiveDataset(store)));
        expect(followed.counts.all).toBe((await dataOf(store, "order")).length);
      }
    }),
    { seed: 1, numRuns: 25 },
  );
});
