// A type changes while it holds records: the gate refuses a rename, a migration gets it through, and a rollback undoes it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, DynamicOutput, GedankenError } from "gedanken";

const directory = mkdtempSync(join(tmpdir(), "gedanken-example-"));
const dynamicOutput = new DynamicOutput({ directory, record: true });
const { store } = dynamicOutput;

async function showRecords(when: string): Promise<void> {
  for await (const { data, version } of store.records("invoice"))
    console.log(when, `(written under v${version})`, data);
}

// The agent writes v1, and widens it to v2 for a document that has more to say.
const agent = new Agent({ model: "offline", capabilities: [dynamicOutput] });
await agent.run("Invoice: A-1\nCustomer: Harbour Bakery");
await agent.run("Invoice: A-2\nCustomer: Corner Books\nDue: 2026-04-01");

const { properties: { customer, ...others } = {} } = (await store.outputType("invoice", 2)).jsonSchema;
const renamed = {
  type: "object",
  properties: { ...others, client: customer },
  required: ["client"],
  additionalProperties: false,
};

try {
  await store.activate("invoice", (await store.author("invoice", renamed)).version);
} catch (error) {
  if (!(error instanceof GedankenError)) throw error;
  console.log(error.message);
}

const migrated = await store.author("invoice", renamed, {
  migration: [{ op: "move", from: "/customer", to: "/client" }],
});
await store.activate("invoice", migrated.version);
await showRecords("Migrated");

await store.rollback("invoice", { reason: "Reports still read `customer`." });
await showRecords("Rolled back");

rmSync(directory, { recursive: true });
