import { scriptedModel } from "gedanken/testing";
import { describe, expect, test } from "vitest";
import { coreOf, readTexts, takeSnapshot } from "../../../src/store/index.js";
import { everythingIn, reply } from "../../support/store.js";
import { exportOf, mapCall, objectOf, ORDER, shop } from "./support.js";

const mapper = () => scriptedModel(() => reply(mapCall()));
const WITH_NOTE = objectOf({ ...ORDER.properties, note: { type: "string" } }, ORDER.required);

describe("the offline model leaves a language model's mapping in force", () => {
  test("when a row fails it", async () => {
    const { run, write, mappings, data } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    write(
      "b.csv",
      exportOf(10, (number) => (number === 103 ? { Total: "pending" } : {}), 100),
    );

    expect(await run()).toMatchObject({
      recorded: 9,
      failed: [{ source: "b.csv#4", reason: expect.stringContaining("/total") }],
      types: [{ name: "order", version: 1 }],
    });
    write("c.csv", exportOf(1, undefined, 200));
    await run();

    expect(mappings()).toEqual(["mappings/order.1.json"]);
    expect((await data()).at(-1)).toMatchObject({ id: "A200", placed: "2026-03-18" });
  });

  test("in a refresh", async () => {
    const { run, activate, mappings } = await shop({ "a.csv": exportOf(3) });
    await run({ model: mapper() });
    await activate("order", WITH_NOTE);

    const { failed } = await run({ refresh: true });

    expect(failed).toEqual([{ source: "a.csv", reason: expect.stringContaining("--model") }]);
    expect(mappings()).toEqual(["mappings/order.1.json"]);
  });
});

describe("no later prompt shows", () => {
  const listening = (call) => {
    const requests = [];
    return { requests, model: scriptedModel((request) => (requests.push(request), reply(call))) };
  };

  test("an erased row", async () => {
    const table = exportOf(5, (number) => (number === 3 ? { Customer: "Lovelace" } : {}));
    const { run, records, store, activate } = await shop({ "a.csv": table });
    await run({ model: mapper() });
    await store.eraseRecord((await records())[2].id);
    await activate("order", WITH_NOTE);
    const { model, requests } = listening(mapCall());

    await run({ model, refresh: true });

    expect(JSON.stringify(requests)).toContain("Firm 4");
    expect(JSON.stringify(requests)).not.toContain("Lovelace");
  });

  test("an erased document", async () => {
    const { run, records, store, write } = await shop({ "a.txt": "Lovelace has ordered two looms from us." });
    const answer = { tool: "final_result", input: { name: "order", data: { id: "A1", total: 2 } } };
    await run({ model: listening(answer).model });
    await store.eraseRecord((await records())[0].id);
    write("b.txt", "The roof leaks again, and the landlord does not answer.");
    write("c.txt", "Minutes of the garden club, which met on Tuesday.");
    const { model, requests } = listening({ tool: "skip_document", input: { reason: "No order." } });

    await run({ model });

    expect(JSON.stringify(requests[0])).toMatch(/(?=.*landlord)(?=.*garden)/);
    expect(JSON.stringify(requests)).not.toContain("Lovelace");
  });
});

test.each([2, 40])("each of %i YAML items keeps its text as it was read", async (count) => {
  const items = Array.from({ length: count }, (_, index) => `- id: A${index}\n  total: ${index}\n`);
  const { run, read, records, store } = await shop({ "a.yaml": items.join("") });
  await run();
  const [[{ id }], [{ hash, text }]] = [await records(), await read()];

  const texts = await readTexts(await takeSnapshot(coreOf(store)), [{ id, hash }]);

  expect(texts.get(hash)).toBe(text);
});

test("an erasure takes along an earlier failure of the whole table, which may quote the row", async () => {
  const table = exportOf(5, (number) => (number === 1 ? { Customer: "Lovelace", Date: "soon" } : {}));
  const { run, records, store, storeFolder, write } = await shop({ "a.csv": table });
  let replies = 0;
  const giveUp = { tool: "skip_document", input: { failed: true, reason: "Lovelace gave no date." } };
  await run({ model: scriptedModel(() => reply(replies++ === 0 ? mapCall() : giveUp)) });
  expect(await everythingIn(store, storeFolder)).toContain("Lovelace");
  write("a.csv", table.replace("soon", "14/03/2026"));
  await run({ model: mapper() });

  await store.eraseRecord((await records())[0].id);

  expect(await everythingIn(store, storeFolder)).not.toContain("Lovelace");
});
