import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, DynamicOutput, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, onTestFinished } from "vitest";
import { temporaryFolder } from "./temporary-folder.js";

/** A store that is closed when the current test ends. */
export function storeAt(location) {
  const store = openStore(location);
  onTestFinished(() => store.close());
  return store;
}

export function folderStore() {
  const folder = temporaryFolder();
  return { folder, store: storeAt(folder) };
}

/** Authors a version and activates it, as a person. */
export async function publish(store, name, schema, options?) {
  const outputType = await store.author(name, schema, options);
  await store.activate(name, outputType.version);
  return outputType;
}

export async function recordsOf(store, name) {
  const records = [];
  for await (const record of store.records(name)) records.push(record);
  return records;
}

export const dataOf = async (store, name) => (await recordsOf(store, name)).map(({ data }) => data);

export const statusesOf = async (store) =>
  (await store.list()).map(({ name, version, status }) => `${name} v${version} ${status}`);

export function editFile(folder, file, from, to) {
  const before = readFileSync(join(folder, file), "utf8");
  const after = before.replace(from, to);
  expect(after, `the edit of ${file} changes it`).not.toBe(before);
  writeFileSync(join(folder, file), after);
}

export const authorCall = (name, json_schema, rest?) => ({
  tool: "author_output_schema",
  input: { name, json_schema, reason: "The input calls for it.", ...rest },
});
export const answerCall = (name, data) => ({ tool: "final_result", input: { name, data } });
export const reply = (...calls) => ({ calls });

/** Starts a run of the real loop on a scripted model. `feedback(n)` is what the tools said to the n-th reply. */
export function runScript(store, replies, options?) {
  const model = scriptedModel(replies);
  const agent = new Agent({
    name: "tester",
    model,
    capabilities: [new DynamicOutput({ store, ...options })],
  });
  const feedback = (index) =>
    model.requests[index + 1].results
      .map(({ value }) => (typeof value === "string" ? value : JSON.stringify(value)))
      .join("\n");
  return { model, feedback, result: agent.run("Ada Lovelace, 36.") };
}
