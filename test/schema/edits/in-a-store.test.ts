import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, DynamicOutput, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../support/temporary-folder.js";

const text = { type: "string" };
const object = (properties) => ({ type: "object", properties, additionalProperties: false });
const RULE = '.refine((code) => code !== "none", "give a real code")';

async function storeWithEdit(edit) {
  const folder = temporaryFolder();
  const store = openStore(folder);
  await store.author("part", object({ code: text }), { reason: "first" });
  await store.activate("part", 1);
  const file = join(folder, "part.v1.ts");
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace("code: z.string()", `// From the label.\n  code: z.string()${edit}`),
  );
  return store;
}

test("a rule and a comment pass from version to version, and follow a move", async () => {
  const store = await storeWithEdit(RULE);
  await store.author("part", object({ code: text, size: text }), { reason: "second" });
  await store.activate("part", 2);
  await store.author("part", object({ sku: text, size: text }), {
    reason: "third",
    migration: [{ op: "move", from: "/code", to: "/sku" }],
  });
  await store.activate("part", 3);

  expect((await store.activeOutputType("part")).source).toContain(
    `// From the label.\n  sku: z.string()${RULE}`,
  );
  await expect(store.addRecord("part", { sku: "none" })).rejects.toThrow("give a real code");
});

test("a version that has no place for a rule stays a draft, until a person drops the edit", async () => {
  const store = await storeWithEdit(RULE);
  await store.author("part", object({ size: text }), { reason: "second" });

  await expect(store.activate("part", 2)).rejects.toMatchObject({
    code: "edits_not_carried",
    message: expect.stringContaining(RULE),
  });
  await store.activate("part", 2, { dropEdits: true });
  expect((await store.activeOutputType("part")).version).toBe(2);
});

test("an agent that undoes an edit is told which, and a rule's message goes back to it", async () => {
  const store = await storeWithEdit(`.min(4)${RULE}`);
  const author = (code) => ({
    tool: "author_output_schema",
    input: { name: "part", json_schema: object({ code, size: text }), reason: "size" },
  });
  const answer = (code) => ({ tool: "final_result", input: { name: "part", data: { code, size: "L" } } });
  const model = scriptedModel([
    { calls: [author(text)] },
    { calls: [author({ ...text, minLength: 4 }), answer("none")] },
    { calls: [answer("A-100")] },
  ]);
  const result = await new Agent({ model, capabilities: [new DynamicOutput({ store })] }).run("A-100, large");

  expect(JSON.stringify(model.requests[1])).toContain("/code: A person set minLength to 4");
  expect(JSON.stringify(model.requests[2])).toContain("/code: give a real code");
  expect(result.outputType.version).toBe(2);
});
