import { expect, test } from "vitest";
import { mayBeOneFact } from "../../../src/search/index.js";
import { objectOf, PERSON } from "../../support/schemas.js";
import {
  addField,
  answerCall,
  authorCall,
  changeCall,
  folderStore,
  publish,
  reply,
  runScript,
  statusesOf,
} from "../../support/store.js";

const IBAN = { type: "string", description: "The IBAN of the vendor's bank account." };
const ACCOUNT = { type: "string", description: "The account that the vendor is paid into." };
const withField = (key, schema) => objectOf({ ...PERSON.properties, [key]: schema }, ["name"]);
const answer = (key) => answerCall("person", { name: "Ada", [key]: "DE89" });
const change = changeCall("person", addField("vendor_bank_account", ACCOUNT));
const whole = authorCall("person", withField("vendor_bank_account", ACCOUNT));

async function racedBy(script) {
  const { store } = folderStore();
  await publish(store, "person", PERSON);
  const thenReply =
    (...calls) =>
    async () => (await publish(store, "person", withField("vendor_iban", IBAN)), reply(...calls));
  const run = runScript(store, script(thenReply));
  await run.result;
  const fields = Object.keys((await store.activeOutputType("person")).jsonSchema.properties);
  return { ...run, fields, statuses: await statusesOf(store) };
}

test.each([
  ["a change", (overtaken) => [overtaken(change, answer("vendor_bank_account"))]],
  ["a whole schema", (overtaken) => [overtaken(whole, answer("vendor_bank_account"))]],
  [
    "a draft that is overtaken later",
    (overtaken) => [reply(change), overtaken(answer("vendor_bank_account"))],
  ],
])("%s is shown the like field that was just added, and leaves no draft", async (_, start) => {
  const { model, fields, statuses } = await racedBy((overtaken) => [
    ...start(overtaken),
    reply(answer("vendor_iban")),
  ]);

  expect(JSON.stringify(model.requests.at(-1).results)).toMatch(
    /added \/vendor_iban, which is much like your \/vendor_bank_account.*The IBAN of/,
  );
  expect(fields).toEqual(["name", "vendor_iban"]);
  expect(statuses.join()).not.toContain("draft");
});

test("a model that has been shown the field may still add its own", async () => {
  const calls = [change, answer("vendor_bank_account")];
  const { fields } = await racedBy((overtaken) => [overtaken(...calls), reply(...calls)]);

  expect(fields).toEqual(["name", "vendor_iban", "vendor_bank_account"]);
});

test("an unlike field is added with no further request", async () => {
  const city = addField("vendor_city", { type: "string", description: "The vendor's city." });
  const { fields } = await racedBy((overtaken) => [
    overtaken(changeCall("person", city), answer("vendor_city")),
  ]);

  expect(fields).toEqual(["name", "vendor_iban", "vendor_city"]);
});

test.each([
  ["vendor_iban: The vendor's IBAN", "vendor_bank_account: Account number or IBAN", true],
  ["po_number: The purchase order's number", "purchaseOrder: ", true],
  ["vendor/iban: ", "vendor_iban: ", true],
  ["phone: ", "phone_number: ", true],
  ["vendor_iban: IBAN of the vendor's bank", "vendor_bic: BIC of the vendor's bank", false],
  [
    "billing_address: The customer's billing address",
    "shipping_address: The customer's shipping address",
    false,
  ],
  ["valid_from: The day from which it is valid", "valid_to: The day up to which it is valid", false],
  ["line_1: A line", "line_2: A line", false],
  ["side_a: A side", "side_b: A side", false],
])("%s beside %s: %s", (a, b, expected) => {
  const [one, other] = [a, b].map((text) => ({
    path: text.split(":")[0].split("/"),
    description: text.split(":")[1],
  }));

  expect([mayBeOneFact(one, other), mayBeOneFact(other, one)]).toEqual([expected, expected]);
});
