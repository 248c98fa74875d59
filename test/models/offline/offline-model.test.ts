import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Agent } from "gedanken";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { fixedOutput } from "../../../src/capabilities/fixed-output.js";
import { offlineAgent } from "./run-offline.js";

const FIRST = "INVOICE\nInvoice No: A-1\nDate: 2025-03-04\nTotal: 100\nPO: 7\nContact: ada@example.com";
const SECOND =
  "INVOICE\nInvoice No: A-2\nDate: 5 March\nTotal: 12.50\nDue: 2025-04-01\nContact: bob@example.com";

describe.each([false, true])("with fixedTools %s", (fixedTools) => {
  test("a type is written, widened with a reason, and then reused in one request", async () => {
    const { read, store } = offlineAgent({ fixedTools });
    await read("inbox/1.txt", "text", FIRST);
    await read("inbox/2.txt", "text", SECOND);
    const third = await read("inbox/3.txt", "text", FIRST);

    expect(third).toMatchObject({ usage: { requests: 1 }, outputType: { name: "invoice", version: 2 } });
    expect((await store.list()).map(({ reason }) => reason)).toEqual([
      "inbox/1.txt is the first of its kind, with invoice_no, date, total, po and 2 more.",
      "inbox/2.txt adds due; lacks po; gives date in another format than date; gives total as a decimal number.",
    ]);
    expect(third.outputType.source).toMatchSnapshot();
  });

  test("runs that race agree on one type for each kind", async () => {
    const { run, activeNames } = offlineAgent({ fixedTools });
    const documents = [0, 1, 2].flatMap((n) => [
      { order_id: n, buyer: "Ada", total: 1, [`extra${n}`]: n },
      { ticket_id: n, priority: "low", assignee: n === 1 ? null : "Bob" },
    ]);
    const results = await Promise.all(documents.map(run));

    expect(results.map(({ output }) => output)).toEqual(documents);
    expect(await activeNames()).toEqual(["order", "ticket"]);
  });

  test("with many types, each kind finds its own", async () => {
    const { run, activeNames } = offlineAgent({ fixedTools });
    const kinds = ["apple", "bridge", "comet", "dune", "engine", "fjord", "glacier", "harbor"];
    const documentOf = (kind) => ({ [`${kind}_id`]: 1, [`${kind}_size`]: 2, [`${kind}_age`]: 3 });
    for (const kind of kinds) await run(documentOf(kind));
    for (const kind of kinds) await run({ ...documentOf(kind), more: true });

    expect(await activeNames()).toEqual(kinds);
  });

  test("a type that is not on offer is searched for before a new one is made", async () => {
    const { store, read, activeNames } = offlineAgent({ fixedTools });
    const add = async (name, properties, description) =>
      store.activate(
        name,
        (await store.author(name, { type: "object", description, properties }, { reason: "" })).version,
      );
    const words = "Glacier harbor comet bridge engine";
    for (const name of ["a", "b", "c", "d", "e", "f"])
      await add(name, { [`${name}_x`]: { type: "string" } }, words);
    await add("wanted", { payload: { type: "string" } }, "");
    const result = await read("x.json", "json", { payload: words });

    expect(result.outputType.name).toBe("wanted");
    expect(await activeNames()).toHaveLength(7);
  });

  test("a fixed type gets the fields that it asks for, in its own spelling", async () => {
    const type = fixedOutput(
      z.strictObject({ invoiceNo: z.string(), total: z.string(), po: z.array(z.number()) }),
    );
    const capability = { name: type.name, start: (run) => type.start({ ...run, fixedTools }) };
    const agent = new Agent({ model: "offline", capabilities: [capability] });

    expect((await agent.run(FIRST)).output).toEqual({ invoiceNo: "A-1", total: "100", po: [7] });
    await expect(agent.run(SECOND)).rejects.toMatchObject({
      code: "offline_model_stuck",
      message: expect.stringContaining("/po"),
    });
  });

  test("a refusal ends the run with its cause", async () => {
    const verifiers = [{ name: "never", check: () => ({ passed: false, message: "needs a signature" }) }];
    const { run, activeNames } = offlineAgent({ fixedTools, verifiers });

    await expect(run(FIRST)).rejects.toMatchObject({
      code: "offline_model_stuck",
      message: expect.stringContaining("never: needs a signature"),
    });
    expect(await activeNames()).toEqual([]);
  });

  test("a frozen type is used but not changed", async () => {
    const { run, store } = offlineAgent({ fixedTools });
    await run(FIRST);
    await store.configure({ frozen: true });

    await expect(run(SECOND)).rejects.toMatchObject({
      code: "offline_model_stuck",
      message: expect.stringContaining("frozen"),
    });
    expect((await run(FIRST)).outputType.version).toBe(1);
  });
});

test("a person's constraints, descriptions and rules are kept through widening, and are never loosened", async () => {
  const { run, directory } = offlineAgent();
  await run(FIRST);
  const file = join(directory, "invoice.v1.ts");
  const rule = 'invoice_no: z.string().min(3).refine((no) => no.startsWith("A"), "starts with A")';
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace("invoice_no: z.string()", rule).replace("One invoice.", "Ours."),
  );
  const { outputType } = await run(SECOND);

  expect(outputType.source).toContain(rule);
  expect(outputType).toMatchObject({ version: 2, jsonSchema: { description: "Ours." } });
  await expect(run(FIRST.replace("A-1", "B-1"))).rejects.toThrow("starts with A");
  await expect(run(FIRST.replace("A-1", "A"))).rejects.toMatchObject({ code: "offline_model_stuck" });
});

test("a definition of a person's type is widened where it is defined", async () => {
  const { run, store } = offlineAgent();
  const place = {
    type: "object",
    properties: { city: { type: "string" }, within: { $ref: "#/$defs/place" } },
    additionalProperties: false,
  };
  await store.author(
    "trip",
    { type: "object", properties: { origin: { $ref: "#/$defs/place" } }, $defs: { place } },
    { reason: "" },
  );
  await store.activate("trip", 1);
  const { outputType } = await run({ origin: { city: "Bath", floor: 1, within: { city: "Avon", size: 2 } } });

  expect(Object.keys(outputType.jsonSchema.$defs.place.properties)).toEqual([
    "city",
    "within",
    "floor",
    "size",
  ]);
});

test("unlike kinds stay apart, even in one file and with their common fields alike", async () => {
  const { read, activeNames } = offlineAgent();
  await read("events.jsonl#1", "json", { id: 1, name: "a", date: "x", browser: "b", page: "/" });
  await read("events.jsonl#2", "json", { id: 2, name: "b", date: "x", amount: 1, currency: "EUR" });
  await read("a.txt", "text", "INVOICE\nVendor: A\nDate: x\nTotal: 1\nCurrency: EUR\nDue: y");
  await read("b.txt", "text", "RECEIPT\nVendor: A\nDate: x\nTotal: 1\nCurrency: EUR\nCard: z");

  expect(await activeNames()).toEqual(["event", "event_with_amount", "invoice", "receipt"]);
});

test("dictionaries take new keys with no new version", async () => {
  const { run } = offlineAgent();
  await run({ site: "a", labels: { team: "x" }, hits: { "/a": 1 }, stock: { pen: 1 } });
  await run({ site: "b", labels: { tier: "y" }, hits: { "/b": 2 }, stock: { ink: 1, pad: 2 } });
  const { outputType } = await run({
    site: "c",
    labels: { zone: "z" },
    hits: { "/c": 3 },
    stock: { nib: 4 },
  });

  expect(outputType.version).toBe(2);
  expect(outputType.jsonSchema.properties.hits).toMatchObject({ additionalProperties: { type: "integer" } });
});

test("an agent with no output type is told what it lacks", async () => {
  await expect(new Agent({ model: "offline" }).run("a: 1")).rejects.toMatchObject({
    code: "needs_language_model",
  });
});

test("any series of JSON documents is recorded unchanged, and stays valid", async () => {
  const key = fc.constantFrom("a", "b", "items", "x/y", "", "__proto__", "constructor");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, 1.5, 1e21, "", "007", "[1]", "2025-03-04", "a@example.com"),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie("value")), { maxLength: 3 }).map(Object.fromEntries),
    ),
  }));
  const property = fc.asyncProperty(fc.array(value, { minLength: 4, maxLength: 4 }), async (values) => {
    const { read, store } = offlineAgent();
    const documents = values.map((payload) => ({ payload }));
    for (const document of documents) await read("order.json", "json", document);
    const records = [];
    for await (const { data, issues } of store.records("order")) records.push(issues ?? data);

    expect(JSON.stringify(records)).toBe(JSON.stringify(documents));
  });
  await fc.assert(property, { seed: 5, numRuns: 12 });
});
