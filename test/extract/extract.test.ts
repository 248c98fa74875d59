import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { extract } from "../../src/extract/extract.js";
import type { ExtractEvent } from "../../src/extract/extract-result.js";
import { findInputs } from "../../src/documents/find-inputs.js";
import { readInput } from "../../src/documents/read-input.js";
import { coreOf } from "../../src/store/core.js";
import { openFailures } from "../../src/store/records/failures.js";
import { scriptedModel } from "../../src/testing.js";
import { anthropicServer } from "../support/anthropic-server.js";
import { documentIn, echo, ORDER, orders, project } from "./support.js";

const CLAUDE = "anthropic:claude-sonnet-4-6";
const WITH_NOTE = { ...ORDER, properties: { ...ORDER.properties, note: { type: "string" } } };
const promptOf = (body: any) => ({ prompt: body.messages[0].content.at(-1).text });

/** A project whose store has the type already, so that a document costs one request. */
async function shop(ids: number | string[]) {
  const made = project({ "orders.jsonl": orders(ids) });
  await made.activate("order", ORDER);
  const recordedIds = async () => (await made.records()).map(({ data }) => data.id);
  return { ...made, model: scriptedModel(echo), ids: recordedIds };
}

describe("records", () => {
  test("each keeps its source, hash, version, model and time, and a finished run makes no request", async () => {
    const { run, model, records } = await shop(3);

    expect(await run({ model })).toMatchObject({
      recorded: 3,
      skipped: 0,
      failed: [],
      usage: { requests: 3 },
    });
    expect((await records())[1]).toEqual({
      id: expect.stringMatching(/^[0-9a-f]{16}$/),
      data: { id: "o2" },
      source: "orders.jsonl#2",
      hash: expect.stringMatching(/^[0-9a-f]{32}$/),
      version: 1,
      model: "scripted:model",
      createdAt: expect.stringMatching(/^\d{4}-/),
    });
    expect(await run({ model })).toMatchObject({ recorded: 0, skipped: 3 });
    expect(model.requests).toHaveLength(3);
  });

  test("the model is told the goal, sees the document as data, and cannot deactivate", async () => {
    const { run, model } = await shop(1);
    await run({ model, goal: "who ordered what" });
    const [{ system, prompt, tools }] = model.requests;

    expect(system).toContain("who ordered what");
    expect(prompt).toContain('<document source="orders.jsonl#1" format="json">\n{"id":"o1"}\n</document>');
    expect(tools.map(({ name }) => name)).not.toContain("deactivate_output_schema");
  });

  test.each([
    ["changed", ["a", "x", "c"], 1],
    ["inserted", ["x", "a", "b", "c"], 1],
    ["sorted", ["c", "b", "a"], 0],
    ["removed", ["b", "c"], 0],
    ["removed at the end", ["a"], 0],
    ["repeated", ["a", "b", "c", "a"], 0],
  ])("with rows %s, the records follow the file and only new content is paid for", async (_, after, paid) => {
    const { run, model, write, ids } = await shop(["a", "b", "c"]);
    await run({ model });
    write("orders.jsonl", orders(after));

    expect((await run({ model })).usage.requests).toBe(paid);
    expect(await ids()).toEqual(after);

    write("orders.jsonl", orders(["a", "b", "c"]));
    expect((await run({ model })).usage.requests).toBe(0);
    expect(await ids()).toEqual(["a", "b", "c"]);
  });

  test("a row that moves away from a line that fails is not in the dataset twice", async () => {
    const { run, model, write, ids } = await shop(["a", "b"]);
    await run({ model });
    write("orders.jsonl", `{oops\n${orders(["a", "b"])}`);

    expect(await run({ model })).toMatchObject({
      moved: 2,
      retired: 0,
      failed: [{ source: "orders.jsonl#1" }],
    });
    expect(await ids()).toEqual(["a", "b"]);
  });

  test("a file that cannot be read to its end loses no record", async () => {
    const { run, model, write, ids } = await shop(["a", "b"]);
    await run({ model });
    write("orders.jsonl", `[${orders(["a"])}`);

    expect(await run({ model })).toMatchObject({ retired: 0, failed: [{ source: "orders.jsonl" }] });
    expect(await ids()).toEqual(["a", "b"]);
  });

  test("a file can turn from one document into a list and back", async () => {
    const { run, write, records, activate } = project();
    await activate("order", ORDER);
    const model = scriptedModel(echo);
    const sources = [];
    for (const content of ['{"id":"a"}', '[{"id":"a"},{"id":"b"}]', '{"id":"b"}']) {
      write("a.json", content);
      await run({ model });
      sources.push((await records()).map(({ source }) => source));
    }

    expect(sources).toEqual([["a.json"], ["a.json#1", "a.json#2"], ["a.json"]]);
    expect(model.requests).toHaveLength(2);
  });

  test("a failed document is listed, the rest go on, and its failure closes once it is mended", async () => {
    const { run, store, write } = await shop(["a", "bad", "c"]);
    const model = scriptedModel((request) => echo({ prompt: request.messages[0].content.at(-1).text }));
    const verifiers = [
      { name: "no_bad", check: ({ output }: any) => ({ passed: output.id !== "bad", message: "a bad id" }) },
    ];

    expect(await run({ model, verifiers })).toMatchObject({
      recorded: 2,
      failed: [{ source: "orders.jsonl#2", reason: expect.stringContaining("no_bad: a bad id") }],
    });
    expect(await openFailures(coreOf(store))).toHaveLength(1);
    write("orders.jsonl", orders(["a"]));
    await run({ model, verifiers });
    expect(await openFailures(coreOf(store))).toEqual([]);
  });
});

describe("types", () => {
  test("workers on an empty store agree on one type for each kind", async () => {
    const { run } = project({
      "mixed.jsonl": Array.from({ length: 24 }, (_, n) => `{"${n % 2 ? "sku" : "id"}":"${n}"}\n`).join(""),
    });
    // Left alone, it would give each document's type a name of its own.
    const model = scriptedModel(async ({ messages, tools }) => {
      const data = documentIn((messages[0].content as any).at(-1).text);
      const [key] = Object.keys(data);
      const own = `by_${key}_${data[key]}`;
      const names = JSON.stringify(tools).match(new RegExp(`by_${key}_\\d+`, "g")) ?? [];
      const offered = names.find((other) => other !== own) ?? names[0];
      const name = offered ?? own;
      const json_schema = { ...ORDER, properties: { [key]: { type: "string" } }, required: [key] };
      const author = offered
        ? []
        : [{ tool: "author_output_schema", input: { name, json_schema, reason: "new" } }];
      return {
        calls: [...author, { tool: "final_result", input: { name, data } }],
      };
    });
    const { types, failed } = await run({ model, concurrency: 12 });

    expect(failed).toEqual([]);
    expect(types.map(({ documents }) => documents)).toEqual([12, 12]);
  });

  test("documents that all need a change take turns, instead of racing round after round", async () => {
    const lines = Array.from(
      { length: 10 },
      (_, n) => `{"order_id":"${n}","qty":1,"sku":"a","extra_${n}":1}\n`,
    );
    const { run } = project({ "orders.jsonl": lines.join("") });
    const { types, usage } = await run({ concurrency: 10 });

    expect(types).toMatchObject([{ name: "order", documents: 10 }]);
    // Racing alone takes 10 + 9 + … + 1.
    expect(usage.requests).toBeLessThanOrEqual(30);
  });

  test("each new version is announced once, with its reason and its document", async () => {
    const { run, write } = project({ "orders.jsonl": orders(["a", "b"]) });
    const events: ExtractEvent[] = [];
    await run({ onEvent: (event) => events.push(event) });
    write("orders.jsonl", `${orders(["a", "b"])}{"id":"c","note":"x"}\n{"id":"d","note":"y"}\n`);
    await run({ onEvent: (event) => events.push(event) });

    expect(events.filter(({ kind }) => kind === "version")).toMatchObject([
      { name: "order", version: 1, source: "orders.jsonl" },
      { name: "order", version: 2, source: "orders.jsonl#3", reason: expect.stringContaining("note") },
    ]);
    expect(events.at(-1)).toMatchObject({ kind: "progress", recorded: 2, skipped: 2, total: 4 });
  });

  test("a document that awaits review is kept, and becomes a record on activation", async () => {
    const { run, store, records } = project({ "orders.jsonl": orders(2) });
    await store.configure({ review: "always" });

    expect((await run()).types).toMatchObject([{ name: "order", awaitingReview: 2, drafts: [1] }]);
    expect(await records()).toEqual([]);
    expect((await run()).usage.requests).toBe(0);
    await store.activate("order", 1);
    expect(await records()).toHaveLength(2);
  });

  test("a document whose draft was overtaken by a version that it does not fit is extracted again", async () => {
    const { run, store, records, activate } = project({ "orders.jsonl": orders(1) });
    await store.configure({ review: "always" });
    await run();
    await activate("order", { ...WITH_NOTE, required: ["id", "note"] });
    const answer = { tool: "final_result", input: { name: "order", data: { id: "o1", note: "" } } };

    expect(await run({ model: scriptedModel([{ calls: [answer] }]) })).toMatchObject({
      recorded: 1,
      moved: 0,
    });
    expect(await records()).toMatchObject([{ version: 2 }]);
  });

  test("refresh asks again only where a field was never asked for", async () => {
    const { run, model, write, activate, records } = await shop(["a"]);
    await run({ model });
    await activate("order", WITH_NOTE);
    write("orders.jsonl", orders(["a", "b"]));

    expect((await run({ model })).types).toMatchObject([{ documents: 2, outdated: 1 }]);
    expect(await run({ model, refresh: true })).toMatchObject({
      recorded: 1,
      skipped: 1,
      usage: { requests: 1 },
    });
    expect(await records()).toMatchObject([{ version: 2 }, { version: 2 }]);
    expect(await run({ model, refresh: true })).toMatchObject({ recorded: 0 });
  });

  test("a renamed field was asked for, under its old name", async () => {
    const { run, model, activate } = await shop(1);
    await run({ model });
    const renamed = { ...ORDER, properties: { key: { type: "string" } }, required: ["key"] };
    await activate("order", renamed, { migration: [{ op: "move", from: "/id", to: "/key" }] });

    expect(await run({ model, refresh: true })).toMatchObject({ skipped: 1 });
  });
});

describe("limits", () => {
  test("as many documents run at once as concurrency allows, and no more", async () => {
    const { run } = await shop(12);
    let [asking, most] = [0, 0];
    let open = () => {};
    const full = new Promise<void>((resolve) => (open = resolve));
    const model = scriptedModel(async (request) => {
      most = Math.max(most, ++asking);
      if (asking === 4) open();
      // The first row goes ahead alone, with the offer to map its table.
      if (model.requests.length > 1) await full.then(() => sleep(5));
      asking--;
      return echo(request);
    });
    await run({ model, concurrency: 4 });

    expect(most).toBe(4);
  });

  test("maxRequests is never passed, and the next run carries on", async () => {
    const { run, model, ids } = await shop(10);

    expect(await run({ model, maxRequests: 4 })).toMatchObject({
      recorded: 4,
      failed: [],
      stopped: "max_requests",
    });
    expect(await run({ model, maxRequests: 6 })).not.toHaveProperty("stopped");
    expect(model.requests).toHaveLength(10);
    expect(await ids()).toHaveLength(10);
  });

  test("maxTokens is passed by one request at most, whose answer is kept", async () => {
    const { run } = await shop(40);
    await anthropicServer((body) => echo(promptOf(body)));

    expect(await run({ model: CLAUDE, maxTokens: 1000 })).toMatchObject({
      recorded: 9,
      stopped: "max_tokens",
      usage: { requests: 9, inputTokens: 900, outputTokens: 180 },
    });
  });

  test("an abort starts nothing new, and keeps the answer that is on its way", async () => {
    const { run, ids } = await shop(5);
    const controller = new AbortController();
    const model = scriptedModel((request) => (controller.abort(), echo(request)));

    expect(await run({ model, concurrency: 1, signal: controller.signal })).toMatchObject({
      recorded: 1,
      stopped: "aborted",
    });
    expect(await ids()).toEqual(["o1"]);
  });

  test("a rate limit slows the run, and fails no document even when retries run out", async () => {
    const { run } = await shop(8);
    let refusals = 0;
    await anthropicServer((body) =>
      documentIn(promptOf(body).prompt).id === "o1" && refusals++ < 4
        ? { status: 429, headers: { "retry-after-ms": "10" } }
        : echo(promptOf(body)),
    );
    const slowed: number[] = [];
    const onEvent = (event: ExtractEvent) => event.kind === "slowed" && slowed.push(event.concurrency);

    expect(await run({ model: CLAUDE, onEvent })).toMatchObject({ recorded: 8, failed: [] });
    expect(slowed[0]).toBe(4);
  });

  test.each([{ concurrency: 0 }, { maxRequests: 1.5 }, { format: "wk1" }, { verifiers: [{}] }])(
    "%j is wrong use",
    async (options: any) => {
      await expect(extract(project().folder, options)).rejects.toMatchObject({ code: "invalid_option" });
    },
  );
});

describe("what would fail every document stops the run", () => {
  test("a wrong key", async () => {
    const { run, store } = await shop(50);
    const { requests } = await anthropicServer(() => ({ status: 401 }));

    await expect(run({ model: CLAUDE, concurrency: 2 })).rejects.toMatchObject({ code: "key_refused" });
    expect(requests.length).toBeLessThanOrEqual(2);
    expect(await openFailures(coreOf(store))).toEqual([]);
  });

  test("a store that cannot be written, before any request is paid for", async () => {
    const { run, model, store } = await shop(3);
    vi.spyOn(coreOf(store).backend, "write").mockRejectedValue(new Error("read-only"));

    await expect(run({ model })).rejects.toThrow("read-only");
    expect(model.requests).toEqual([]);
  });

  test("a missing key", async () => {
    await expect((await shop(3)).run({ model: CLAUDE })).rejects.toMatchObject({ code: "missing_key" });
  });

  test("a provider that refuses ten in a row, though those ten do not bar the next run", async () => {
    const { run } = await shop(12);
    await anthropicServer((body) =>
      /o1[12]/.test(promptOf(body).prompt) ? echo(promptOf(body)) : { status: 400 },
    );

    await expect(run({ model: CLAUDE, concurrency: 1 })).rejects.toMatchObject({ code: "request_refused" });
    expect(await run({ model: CLAUDE, concurrency: 1 })).toMatchObject({ recorded: 2 });
  });

  test("a verifier that throws", async () => {
    const { run, model } = await shop(50);
    const verifiers = [{ name: "buggy", check: ({ output }: any) => output.no.such }];

    await expect(run({ model, verifiers, concurrency: 2 })).rejects.toMatchObject({ code: "verifier_threw" });
    expect(model.requests.length).toBeLessThanOrEqual(2);
  });

  test.each([
    ["module_broken", (store: string) => appendFileSync(join(store, "order.v1.ts"), "export const (")],
    ["damaged", (store: string) => writeFileSync(join(store, "manifest.json"), "{")],
  ])("%s", async (code, damage) => {
    const { run, model, folder } = await shop(3);
    damage(join(folder, "output_models"));

    await expect(run({ model })).rejects.toMatchObject({ code: expect.stringContaining(code) });
    expect(model.requests).toEqual([]);
  });
});

test.each(["a.json", "a.csv", "a.txt", "a.pdf", "a"])(
  "%s, which cannot be opened, fails alone",
  async (name) => {
    const { folder } = project({ [name]: "x" });
    const [input]: any = findInputs([folder], undefined);
    rmSync(join(folder, name));
    const read = [];
    for await (const found of readInput(input)) read.push(found);

    expect(read).toMatchObject([{ reason: expect.stringContaining("It is gone") }]);
  },
);

test.each([
  ["It replied in text", "Here you are!"],
  ["/id", { calls: [{ tool: "final_result", input: { name: "order", data: { id: 5 } } }] }],
])("a hopeless document costs 4 requests, and its reason has %s", async (cause, reply) => {
  const { run } = await shop(1);

  expect(await run({ model: scriptedModel(() => reply) })).toMatchObject({
    failed: [{ reason: expect.stringContaining(cause) }],
    usage: { requests: 4 },
  });
});

test("the offline model leaves no overtaken drafts when several kinds arrive at once", async () => {
  const { run, store } = project({
    "contacts.csv": "name,email,city\nAda,a@example.org,\nBob,,Cork\nCy,c@example.org,Oslo\n",
    "readings.csv": "sensor,celsius,battery\na,1,\nb,,5\nc,2.5,6\n",
    "trips.csv": "origin,destination,km\nA,B,\nB,,4\n",
  });
  await run();

  expect((await store.list()).filter(({ status }) => status === "draft")).toEqual([]);
});

test("YAML tags that are passed over are noted", async () => {
  const { run } = project({ "stack.yaml": "name: !Ref Bucket\nurl: !Join [a, b]\nzip: !!str 1\n" });
  const events: ExtractEvent[] = [];
  await run({ onEvent: (event) => events.push(event) });

  expect(events.filter(({ kind }) => kind === "note")).toMatchObject([
    { message: expect.stringMatching(/: !Ref, !Join\.$/) },
  ]);
});
