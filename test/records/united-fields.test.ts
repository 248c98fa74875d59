import { expect, test } from "vitest";
import { answerCall } from "../support/store.js";
import { closed, FIELDS, shop } from "./support.js";

const { city: _, ...UNITED } = FIELDS;
const migration = [{ op: "move", from: "/city", to: "/customer" }];
const order = (fields) => JSON.stringify({ order_id: "A1", total: 1, ...fields });

async function correctedAndUnited(fields, values) {
  const made = await shop({ "a.txt": order(fields) });
  await made.run();
  const { id } = await made.of("A1");
  await made.store.correctRecord(id, values);
  await made.activate("order", closed(UNITED), { migration });
  return { ...made, id, customer: async () => (await made.of("A1")).data.customer };
}

test("a correction follows its field into the one that it is united with, and gives way to the document", async () => {
  const { run, rerun, customer } = await correctedAndUnited({ city: "Acne" }, { "/city": "Acme" });
  await run({ redo: true, answer: ({ city, ...rest }) => answerCall("order", { ...rest, customer: city }) });
  expect(await customer()).toBe("Acme");

  await rerun("a.txt", order({ customer: "Birch" }));
  expect(await customer()).toBe("Birch");
});

test("a field that was corrected so that two agree can be corrected again", async () => {
  const { store, id, customer } = await correctedAndUnited({ city: "A", customer: "B" }, { "/city": "B" });
  for (const value of ["C", "D", "B"]) {
    await store.correctRecord(id, { "/customer": value });
    expect(await customer()).toBe(value);
  }
});
