import { describe, expect, test } from "vitest";
import { project } from "../extract/support.js";
import {
  answerCall,
  authorCall,
  folderStore,
  publish,
  recordsOf,
  reply,
  runScript,
} from "../support/store.js";
import { closed, csv } from "./support.js";

const text = { type: "string" };
const ticket = (n) => ({ subject: `Printer ${n} is jammed`, priority: n % 2 === 0 ? "urgent" : "routine" });
const keyOf = async (store, name) => (await store.settings(name)).key;
const addTickets = async (store, count) => {
  for (let n = 1; n <= count; n++) await store.addRecord("ticket", ticket(n));
};

describe("an agent's key", () => {
  test.each([
    ["/priority", undefined],
    ["/subject", ["/subject"]],
  ])("%s on a type with records stands only if it tells them apart", async (pointer, expected) => {
    const { store } = folderStore();
    await publish(store, "ticket", closed({ subject: text, priority: text }));
    await addTickets(store, 8);
    const type = authorCall("ticket", closed({ subject: text, priority: text, team: text }), {
      key: [pointer],
    });

    await runScript(store, [reply(type, answerCall("ticket", ticket(9)))]).result;

    expect((await store.outputType("ticket", 2)).version).toBe(2);
    expect(await keyOf(store, "ticket")).toEqual(expected);
  });

  test.each([
    ["a listed choice", { enum: ["urgent", "routine"] }, 0],
    ["shared by most records", text, 8],
  ])("that is %s does not make an erasure stop other records", async (_, priority, count) => {
    const { store } = folderStore();
    const type = authorCall("ticket", closed({ subject: text, priority }), { key: ["/priority"] });
    const { recordId } = await runScript(store, [reply(type, answerCall("ticket", ticket(0)))], {
      record: true,
    }).result;
    await addTickets(store, count);

    await store.eraseRecord(recordId);
    await store.addRecord("ticket", ticket(20));

    expect(await recordsOf(store, "ticket")).toHaveLength(count + 1);
  });
});

test.each([
  ["its own identifier", csv("Order ID,customer_id", "A7,C1", "A9,C2"), ["/Order ID"]],
  ["no identifier that repeats", csv("order_id,item", "A7,Pen", "A7,Ink"), undefined],
  ["no identifier of other things", csv("customer_id,item", "C1,Pen", "C2,Ink"), undefined],
  ["no column that counts the rows", csv("No,item", "1,Pen", "2,Ink"), undefined],
])("offline takes as a table's key %s", async (_, content, expected) => {
  const { run, store } = project({ "orders.csv": content });

  await run({ model: "offline" });

  expect(await keyOf(store, "order")).toEqual(expected);
});
