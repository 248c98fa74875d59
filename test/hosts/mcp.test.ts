import { appendFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { DynamicOutput, openStore } from "gedanken";
import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../support/temporary-folder.js";
import {
  ADA,
  answer,
  author,
  BORN,
  call,
  connectMcp,
  dynamic,
  NAME_AND_BORN,
  requiresName,
} from "./hosts.js";

const CLI = resolve("dist/cli/main.js");

const send = (client, { calls: [{ tool, input }] }, options = {}) =>
  client.callTool({ name: tool, arguments: input }, options);
const textOf = ({ content }) => content.map(({ text }) => text).join("\n");

async function recordsIn(store) {
  const records = [];
  for await (const { data } of store.records("person")) records.push(data);
  return records;
}

test("runs follow one another on one connection, and the tools never change", async () => {
  const output = dynamic({ verifiers: [requiresName], maxRetries: 1 });
  const client = await connectMcp([output]);
  const before = await client.listTools();

  await send(client, author(BORN));
  const refused = await send(client, answer({ born: 1815 }));
  const spent = await send(client, answer({ born: 1815 }));
  const forgotten = await send(client, answer({ born: 1815 }));
  await send(client, author(NAME_AND_BORN));
  const accepted = await Promise.all([send(client, answer(ADA)), send(client, answer({ ...ADA, born: 1 }))]);

  expect([refused, spent, forgotten].map(({ isError }) => isError)).toEqual([true, true, true]);
  expect(textOf(spent)).toMatch(/declare a 'name' field.*attempts_exhausted/s);
  expect(textOf(forgotten)).toContain("There is no output type");
  expect(accepted.map(textOf)).toEqual(["Accepted as person v2.", "Accepted as person v2."]);
  expect(await recordsIn(output.store)).toEqual([ADA, { ...ADA, born: 1 }]);
  expect(await client.listTools()).toEqual(before);
  expect(client.getInstructions()).toContain("author_output_schema");
});

test("a run sees what went live since the server started, and says so once", async () => {
  const output = dynamic();
  const client = await connectMcp([output]);
  await output.store.author("person", { type: "object", properties: BORN });
  await output.store.activate("person", 1);

  const [first, second] = [
    await send(client, answer({ born: "?" })),
    await send(client, answer({ born: "?" })),
  ];

  expect(textOf(first)).toMatch(/\/born.*on offer.*person v1/s);
  expect(textOf(second)).not.toContain("on offer");
});

test("each module is a resource, hand edits included", async () => {
  const directory = temporaryFolder();
  const client = await connectMcp([new DynamicOutput({ directory })]);
  expect((await client.listResources()).resources).toEqual([]);
  await send(client, author(BORN));
  appendFileSync(join(directory, "person.v1.ts"), "// Edited.\n");

  const { resources } = await client.listResources();
  const { contents } = await client.readResource({ uri: resources[0].uri });

  expect(resources).toMatchObject([{ uri: "gedanken://modules/person.v1.ts", mimeType: "text/typescript" }]);
  expect(contents[0].text).toMatch(/export const Person.*Edited/s);
  await expect(client.readResource({ uri: "gedanken://modules/manifest.json" })).rejects.toThrow(
    /not found/i,
  );
});

test("a verifier that throws fails the request, and the server goes on", async () => {
  const client = await connectMcp([
    dynamic({ verifiers: [{ name: "buggy", check: () => JSON.parse("{") }] }),
  ]);
  await send(client, author(BORN));

  await expect(send(client, answer({ born: 1 }))).rejects.toMatchObject({ data: { code: "verifier_threw" } });
  expect((await send(client, call("list_output_schemas", {}))).isError).toBe(false);
});

test("a call that is cancelled stops its verifier and stores nothing", async () => {
  const cancel = new AbortController();
  const check = ({ signal }) =>
    new Promise((resolve) => {
      signal.addEventListener("abort", () => resolve({ passed: true }));
      cancel.abort();
    });
  const output = dynamic({ verifiers: [{ name: "slow", check }] });
  const client = await connectMcp([output]);
  await send(client, author(BORN));

  await expect(send(client, answer({ born: 1 }), { signal: cancel.signal })).rejects.toThrow();

  expect((await send(client, call("list_output_schemas", {}))).isError).toBe(false);
  expect(await output.store.list()).toMatchObject([{ status: "draft" }]);
});

test.each(["legacy", "auto"])("gedanken mcp serves a client whose negotiation is %s", async (mode) => {
  const folder = temporaryFolder();
  writeFileSync(
    join(folder, "chatty.mjs"),
    `export default { name: "chatty", check: ({ prompt }) => (console.log("prompt:", prompt), { passed: true }) };`,
  );
  const args = [CLI, "mcp", "--verifier", "chatty.mjs"];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: folder,
    stderr: "pipe",
  });
  let logged = "";
  transport.stderr.on("data", (chunk) => (logged += chunk));
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());

  await send(client, author(NAME_AND_BORN));
  const [invalid, valid] = [await send(client, answer({})), await send(client, answer(ADA))];

  expect([invalid.isError, valid.isError]).toEqual([true, false]);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("final_result");
  expect((await client.listResources()).resources).toHaveLength(1);
  expect(await recordsIn(openStore(join(folder, "output_models")))).toEqual([ADA]);
  expect(logged).toBe("prompt: undefined\n");
});

test("gedanken mcp ends with its input, and does not start on a damaged store", () => {
  const folder = temporaryFolder();
  const serve = () =>
    spawnSync(process.execPath, [CLI, "mcp", "--store", folder], { input: "", encoding: "utf8" });

  expect(serve()).toMatchObject({ status: 0, stdout: "", stderr: "" });
  writeFileSync(join(folder, "manifest.json"), "{");
  expect(serve()).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("manifest.json") });
});
