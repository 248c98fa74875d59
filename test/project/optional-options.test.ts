import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@babel/parser";
import { VISITOR_KEYS } from "@babel/types";
import { generateText } from "ai";
import {
  Agent,
  checkCompatibility,
  DynamicOutput,
  extract,
  openStore,
  startHostedRun,
  tool,
  ToolIndex,
  ToolSearch,
  toolset,
} from "gedanken";
import { answerOf, withCapabilities } from "gedanken/ai-sdk";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { collect } from "../agent/script.js";
import { node, ROOT } from "../support/cli.js";
import { objectOf, text } from "../support/schemas.js";
import { answerCall, reply } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

/** Not options: JSON, and what gedanken gives out, which must go on fitting a user's own exact types. */
const DATA = new Set(
  `SchemaObject MigrationStep GateSettings OutputType Store Sessions Agent Answer CapabilityEvent InterceptedRun RunInfo
  StoredDoubt ToolCallContext`.split(/\s+/),
);

/** The optional properties of every type that a user hands to a function, a constructor or a method of an API report. */
function optionalInputs(report) {
  const source = /```ts\n(.*)```/s.exec(report)[1];
  const { body } = parse(source, {
    sourceType: "module",
    plugins: [["typescript", { dts: true }]],
    errorRecovery: true,
  }).program;
  const declarations = body.flatMap((statement) => statement.declaration ?? (statement.id ? statement : []));
  const visited = new Set();
  const found = [];

  function visit(at, owner, isInput) {
    if (at.type === "Identifier" && !at.typeAnnotation) return follow(at.name, isInput);
    if (at.type === "TSPropertySignature" && at.optional && isInput) {
      const type = at.typeAnnotation.typeAnnotation;
      const takesUndefined = (type.types ?? [type]).some((each) => /Undefined|Unknown/.test(each.type));
      found.push({ name: `${owner}.${at.key.name}`, takesUndefined });
    }
    if (at.typeName?.name === "Partial" && isInput) found.push({ name: `${owner}: Partial` });
    for (const key of VISITOR_KEYS[at.type].filter((each) => !["id", "key"].includes(each))) {
      // What we pass to a user's callback is our output.
      const isFlipped = key === "parameters" || (key === "params" && !at.type.startsWith("TSTypeParameter"));
      for (const child of [at[key] ?? []].flat()) visit(child, owner, isInput !== isFlipped);
    }
  }

  function follow(name, isInput) {
    if ((isInput && DATA.has(name)) || visited.has(`${name} ${isInput}`)) return;
    visited.add(`${name} ${isInput}`);
    for (const declaration of declarations.filter(({ id }) => id?.name === name))
      visit(declaration, name, isInput);
  }

  for (const { type, id } of declarations) if (/Function|Class/.test(type)) follow(id.name, false);
  return found;
}

const OPTIONS = readdirSync(`${ROOT}api`).flatMap((file) =>
  optionalInputs(readFileSync(`${ROOT}api/${file}`, "utf8")),
);

/** Every option of these types, as undefined. */
function blank(...types) {
  const names = OPTIONS.map(({ name }) => name.split(".")).filter(([type]) => types.includes(type));
  expect(new Set(names.map(([type]) => type))).toEqual(new Set(types));
  return Object.fromEntries(names.map(([, key]) => [key, undefined]));
}

test("the type of every optional option in the public surface takes undefined", () => {
  const names = OPTIONS.filter((each) => !each.takesUndefined).map(({ name }) => name);

  expect(OPTIONS.map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      "RunOptions.key",
      "Limits.requests",
      "Store.reason",
      "HostedCall.id",
      "McpOptions.name",
    ]),
  );
  expect(names).toEqual([]);
});

test("the hosts and the examples compile under exactOptionalPropertyTypes", async () => {
  const config = join(temporaryFolder(), "tsconfig.json");
  const compilerOptions = {
    exactOptionalPropertyTypes: true,
    typeRoots: [`${ROOT}node_modules/@types`],
    paths: { gedanken: [`${ROOT}dist/index.d.ts`], "gedanken/*": [`${ROOT}dist/*.d.ts`] },
  };
  const include = [`${ROOT}test/hosts/usage.ts`, `${ROOT}test/agent/types.test-d.ts`, `${ROOT}examples/*.ts`];
  writeFileSync(config, JSON.stringify({ extends: `${ROOT}tsconfig.json`, compilerOptions, include }));

  expect(await node([`${ROOT}node_modules/typescript/bin/tsc`, "-p", config])).toMatchObject({
    stdout: "",
    status: 0,
  });
});

test("an option that is undefined has its default", async () => {
  const store = openStore(":memory:", blank("OpenStoreOptions"));
  await store.author("note", objectOf({ title: text }), blank("AuthorOptions"));
  await store.activate("note", 1, blank("ActivateOptions"));
  await store.addRecord("note", { title: "a" }, blank("RecordOptions"));
  const tools = [
    tool({ ...blank("ToolOptions"), name: "weather_today" }),
    ...toolset({ b: {} }, blank("ToolsetOptions")),
  ];
  const capabilities = [
    new DynamicOutput({ ...blank("DynamicOutputOptions"), store }),
    new ToolSearch({ ...blank("ToolSearchOptions"), tools }),
  ];
  const model = scriptedModel(() => reply(answerCall("note", { title: "b" })), blank("scriptedModel"));
  const shared = {
    ...blank("SharedRunOptions"),
    limits: blank("Limits"),
    settings: { ...blank("ModelSettings") },
  };
  // These two are inside `price`.
  for (const key of ["cachedInput", "cacheWrite"]) delete shared.settings[key];
  const agent = new Agent({ ...blank("AgentOptions"), ...shared, name: "a", model, capabilities });
  const hosted = blank("HostOptions", "PromptHostOptions");
  const run = await startHostedRun(capabilities, { ...hosted, ...blank("HostedRunOptions") });
  await run.call({ ...blank("HostedCall"), ...answerCall("note", { title: "b" }) });
  const options = await withCapabilities(
    capabilities,
    { model, prompt: "Go." },
    { ...hosted, ...blank("AiSdkHostOptions") },
  );

  const answers = [
    await agent.run("Go.", { ...blank("RunOptions"), ...shared }),
    run.answer(),
    await answerOf(await generateText(options)),
  ];

  expect(answers).toMatchObject(Array(3).fill({ output: { title: "b" } }));
  expect(agent.card("https://example.com", blank("CardOptions"))).toEqual(agent.card("https://example.com"));
  expect(agent.asTool(blank("DelegateOptions")).name).toBe("a");
  expect(await collect(store.records("note", blank("RecordQuery")))).toHaveLength(1);
  expect(checkCompatibility({}, {}, blank("CompatibilityOptions"))).toEqual(checkCompatibility({}, {}));
  expect(new ToolIndex(tools, blank("ToolIndexOptions")).search("weather", blank("SearchOptions"))).toEqual(
    new ToolIndex(tools).search("weather"),
  );
  const extraction = { ...blank("ExtractOptions", "ReadOptions"), store: temporaryFolder() };
  expect(await extract(`${ROOT}examples/inbox/invoices`, extraction)).toMatchObject({ recorded: 3 });
});
