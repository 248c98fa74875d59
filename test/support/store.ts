import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, DynamicOutput, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, onTestFinished } from "vitest";
import { withKeys } from "../../src/store/backends/entries.js";
import { openBackend } from "../../src/store/backends/index.js";
import { coreOf, saveOutcomes, storeOver } from "../../src/store/index.js";
import { temporaryFolder } from "./temporary-folder.js";

const memories = new Map();

/** A store that is closed when the current test ends. */
export function storeAt(location) {
  // Several handles on one store in memory, which is named as in ":memory:1".
  if (/^:memory:./.test(location) && !memories.has(location)) memories.set(location, openBackend(":memory:"));
  const store = memories.has(location) ? storeOver(memories.get(location)) : openStore(unpooled(location));
  onTestFinished(() => store.close());
  return store;
}

/** A URL that shares its pool with no other handle, so that two handles meet at the server, as two processes do. */
export function unpooled(location) {
  if (!location.startsWith("postgres")) return location;
  return `${location}${location.includes("?") ? "&" : "?"}application_name=${randomUUID()}`;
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
export const changeCall = (name, ...changes) => ({
  tool: "change_output_schema",
  input: { name, changes, reason: "The input calls for it." },
});
export const addField = (key, schema = { type: "string" }) => ({ op: "add", path: `/${key}`, schema });
export const answerCall = (name, data, rest?) => ({ tool: "final_result", input: { name, data, ...rest } });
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

/** Stores a document's outcome under the active version, as an extraction would, and gives its records' ids. */
export async function saveDocument(store, file, hash, name, answers) {
  const type = await store.activeOutputType(name);
  const records = answers.map((data) => ({ type, data }));
  const document = { file, hash, reader: 1, text: JSON.stringify(answers) };
  return await saveOutcome(coreOf(store), { records, document });
}

export const saveOutcome = async (core, outcome) => (await saveOutcomes(core, [outcome]))[0].recordIds;

/** All that a store holds, as text: every file of a folder, every row of a database, or what memory gives back. */
export async function everythingIn(store, location) {
  if (location.startsWith("postgres")) {
    const { sql } = await import("./postgres.js");
    const tables = await sql(location, "select tablename from pg_tables where schemaname = 'gedanken'");
    return JSON.stringify(
      await Promise.all(tables.map(({ tablename }) => sql(location, `select * from gedanken.${tablename}`))),
    );
  }
  if (!location.startsWith(":memory:")) {
    const files = readdirSync(location, { recursive: true }).map((file) => join(location, file));
    return files.map((file) => (statSync(file).isFile() ? readFileSync(file, "utf8") : "")).join();
  }
  const { backend } = coreOf(store);
  const all = [await backend.readManifest(), await backend.readLog()];
  for (const name of ["records", "texts"])
    for await (const batch of (await backend.openJournal(name)).read()) all.push(batch);
  return JSON.stringify(all);
}

/** Appends a record to a folder's journal, unchecked. */
export function appendUnchecked(folder, name, version, data, rest?) {
  const id = randomUUID();
  const outcome = { kind: "outcome", id, createdAt: "", ...rest, records: [{ id, name, version, data }] };
  mkdirSync(join(folder, "records"), { recursive: true });
  appendFileSync(join(folder, "records/_journal.jsonl"), `${JSON.stringify(withKeys(outcome))}\n`);
}
