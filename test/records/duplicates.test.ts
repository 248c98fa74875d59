import { expect, test } from "vitest";
import { findDoubts } from "../../src/index.js";
import { csv, shop } from "./support.js";

const order = (values = {}) =>
  `${JSON.stringify({ order_id: "K-1001", customer: "Harbour Paper", total: 412.8, ...values })}\n`;
const twinsIn = async (store) =>
  (await findDoubts(store, "order"))
    .filter(({ doubts }) => doubts.some(({ kind }) => kind === "duplicate"))
    .map(({ source }) => source?.split("/").at(-1))
    .sort((a = "", b = "") => a.localeCompare(b));

test("the same values from another source are counted and doubted, until one is excluded or both are confirmed", async () => {
  const { run, store, records } = await shop({
    "a.txt": order(),
    "b.txt": `Again:\n${order({ customer: "HARBOUR  PAPER" })}`,
    "c.txt": order({ total: 7 }),
  });
  expect(await run({ concurrency: 1 })).toMatchObject({ recorded: 3, duplicates: 2 });
  expect(await run()).not.toHaveProperty("duplicates");
  const [a, b] = await records();
  expect((await findDoubts(store, "order"))[0]).toMatchObject({
    id: a.id,
    doubts: [{ kind: "duplicate", path: "/order_id", twin: { id: b.id, source: b.source, by: "values" } }],
  });

  await store.excludeRecord(b.id);
  expect(await twinsIn(store)).toEqual([]);
  await store.excludeRecord(b.id, { undo: true });
  await store.confirmRecord(a.id);
  expect(await twinsIn(store)).toEqual(["b.txt"]);
  await store.confirmRecord(b.id);
  expect(await twinsIn(store)).toEqual([]);
});

test("the same key is a duplicate in another row, but not within one document, and is judged as corrected", async () => {
  const { run, rerun, store, records } = await shop(
    { "a.csv": csv("order_id,total", "K1,5", "K2,6", "k1,7", ",8", ",9") },
    { key: ["/order_id"] },
  );
  expect(await run({ concurrency: 1 })).toMatchObject({ duplicates: 2 });
  expect(await twinsIn(store)).toEqual(["a.csv#1", "a.csv#3"]);

  await store.correctRecord((await records())[2].id, { "/order_id": "K3" });
  expect(await rerun("b.txt", `Two:\n${order()}${order({ total: 1 })}`)).not.toHaveProperty("duplicates");
  expect(await twinsIn(store)).toEqual([]);
});

test.each([
  ["say little", 4, (index) => ({ status: "open", total: index % 2 })],
  [
    "are drawn from few choices",
    150,
    (index) => ({
      customer: `Branch ${10 + (index % 7)}`,
      city: `Zone ${20 + (index % 5)}`,
      total: 100 + (index % 3),
    }),
  ],
])("records that %s are equal by chance", async (_, count, make) => {
  const files = Array.from({ length: count }, (_each, index) => [
    `${index}.txt`,
    `No. ${index}\n${JSON.stringify(make(index))}\n`,
  ]);
  const { run, store } = await shop(Object.fromEntries(files));

  expect(await run()).not.toHaveProperty("duplicates");
  expect(await twinsIn(store)).toEqual([]);
});
