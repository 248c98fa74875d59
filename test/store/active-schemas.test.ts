import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gedanken } from "../support/cli.js";
import { answerCall, editFile, folderStore, publish, reply, runScript } from "../support/store.js";

const withField = (field) => ({ type: "object", properties: { [field]: { type: "string" } } });

async function twoTypes() {
  const { folder, store } = folderStore();
  await publish(store, "invoice", withField("total"));
  await publish(store, "recipe", withField("servings"));
  const find = async (query) => {
    const { feedback, result } = runScript(store, [
      reply({ tool: "list_output_schemas", input: { query } }),
      reply(answerCall("recipe", {})),
    ]);
    await result;
    return JSON.parse(feedback(0)).types.map(({ name }) => name);
  };
  return { folder, find };
}

async function findByCli(folder, query) {
  const { stdout } = await gedanken(["search", query, "--store", folder, "--json"]);
  return JSON.parse(stdout).hits.map(({ name }) => name);
}

test("a type is found by its fields as a person has edited them, even by an agent that searched before", async () => {
  const { folder, find } = await twoTypes();
  expect(await find("total")).toEqual(["invoice"]);

  editFile(folder, "invoice.v1.ts", "total:", "iban:");

  expect(await find("iban")).toEqual(["invoice"]);
  expect(await find("total")).toEqual([]);
  expect(await findByCli(folder, "iban")).toEqual(["invoice"]);
});

test.each([
  ["broken", (folder) => editFile(folder, "invoice.v1.ts", "total:", "total::")],
  ["missing", (folder) => rmSync(join(folder, "invoice.v1.ts"))],
])("a type whose module is %s is searched as it was authored", async (_, spoil) => {
  const { folder } = await twoTypes();
  spoil(folder);

  expect(await findByCli(folder, "total")).toEqual(["invoice"]);
});
