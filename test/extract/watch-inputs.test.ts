import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { watchInputs } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, onTestFinished, test } from "vitest";
import { coreOf, openFailures } from "../../src/store/index.js";
import { CLI, gedanken } from "../support/cli.js";
import { readDocument } from "../support/read-document.js";
import { documentIn, echo, ORDER, orders, project } from "./support.js";

const STILL_MS = 100;

/** Watches a project's whole folder, with the store in it. The model fails the order "bad". */
async function watching(files, { onRequest = async () => {}, ...options } = {} as any) {
  const made = project(files);
  await made.activate("order", ORDER);
  const asked: string[] = [];
  const model = scriptedModel(async (request) => {
    const isBad = documentIn(request.prompt).id === "bad";
    if (request.results.length === 0) asked.push(basename(readDocument(request.prompt).source));
    await onRequest();
    return isBad ? { calls: [{ tool: "final_result", input: { name: "order", data: {} } }] } : echo(request);
  });
  const stop = new AbortController();
  const settings = { store: made.store, model, stillMs: STILL_MS, signal: stop.signal, ...options };
  const runs = watchInputs(made.folder, settings);
  onTestFinished(async () => {
    stop.abort();
    await runs.return(undefined);
  });
  return {
    ...made,
    asked,
    stop,
    path: (name) => join(made.folder, name),
    next: async () => (await runs.next()).value,
    sources: async () => (await made.records()).map(({ source }) => source),
  };
}

test("it extracts what is there, and then only what is added or changed", async () => {
  const { next, write, asked, records, path, stop } = await watching({ "a.jsonl": orders(1) });
  const outside = project({ "secret.jsonl": orders(["secret"]) }).folder;

  expect(await next()).toMatchObject({ recorded: 1 });
  write(".hidden/c.jsonl", orders(["hidden"]));
  symlinkSync(join(outside, "secret.jsonl"), path("link.jsonl"));
  write("new/folder/b.jsonl", orders(["b"]));
  expect(await next()).toMatchObject({ recorded: 1, skipped: 0, failed: [] });
  write("a.jsonl", orders(2));
  expect(await next()).toMatchObject({ recorded: 1, skipped: 1, failed: [] });
  expect(asked).toEqual(["a.jsonl#1", "b.jsonl#1", "a.jsonl#2"]);
  expect(await records()).toHaveLength(3);
  const last = next();
  stop.abort();
  expect(await last).toBeUndefined();
});

test("a file that is still being written waits, from the start too, and holds up no other", async () => {
  const files = { "done.jsonl": orders(1), "slow.json": '{"id":"', "load.jsonl.part": orders(["l"]) };
  const { next, path, asked } = await watching(files, { stillMs: 400 });
  const writing = setInterval(() => appendFileSync(path("slow.json"), "x"), 20);
  const first = await next().finally(() => clearInterval(writing));

  expect(first).toMatchObject({ recorded: 1, failed: [] });
  appendFileSync(path("slow.json"), '"}');
  expect(await next()).toMatchObject({ recorded: 1, failed: [] });
  renameSync(path("load.jsonl.part"), path("load.jsonl"));
  expect(await next()).toMatchObject({ recorded: 1, failed: [] });
  expect(asked).toEqual(["done.jsonl#1", "slow.json", "load.jsonl#1"]);
});

test("a failed file is not paid for again until its bytes change", async () => {
  const { next, write, asked, sources } = await watching({ "a.jsonl": orders(["bad"]) });

  expect((await next()).failed).toHaveLength(1);
  write("a.jsonl", orders(["bad"]));
  write("b.jsonl", orders(["b"]));
  expect(await next()).toMatchObject({ recorded: 1, failed: [] });
  expect(asked).toEqual(["a.jsonl#1", "b.jsonl#1"]);
  write("a.jsonl", orders(["good"]));
  await next();
  expect(await sources()).toEqual(["a.jsonl#1", "b.jsonl#1"]);
});

test.each(["good", "bad"])(
  "renames are followed at no cost, and prune retires, beside a %s file",
  async (id) => {
    const files = { "in/a.jsonl": orders(2), "z.jsonl": orders([id]) };
    const { next, path, asked, records, store } = await watching(files, { prune: true });
    await next();
    const before = (await records()).slice(0, 2);
    renameSync(path("in"), path("done"));

    expect(await next()).toMatchObject({ moved: 2, failed: [] });
    expect((await records()).slice(0, 2)).toMatchObject(
      before.map(({ id }, row) => ({ id, source: `done/a.jsonl#${row + 1}` })),
    );
    rmSync(path("done"), { recursive: true });
    while ((await next()).retired !== 2);
    expect(asked).toHaveLength(3);
    expect(await openFailures(coreOf(store))).toHaveLength(id === "bad" ? 1 : 0);
  },
);

test("what changes during a run is not lost", async () => {
  let during;
  const onRequest = async () => {
    during?.();
    during = undefined;
    await setTimeout(3 * STILL_MS);
  };
  const { next, write, records } = await watching({ "a.json": '{"id":"old"}' }, { onRequest });
  during = () => ["a", "b"].forEach((name) => write(`${name}.json`, `{"id":"${name}"}`));
  await next();

  expect(await next()).toMatchObject({ recorded: 2 });
  expect((await records()).map(({ data }) => data.id)).toEqual(["a", "b"]);
});

test("a limit is for the whole watch, and ends it", async () => {
  const { next, write, asked } = await watching({ "a.jsonl": orders(2) }, { maxRequests: 3 });

  expect((await next()).stopped).toBeUndefined();
  write("b.jsonl", orders(["x", "y"]));
  expect(await next()).toMatchObject({ recorded: 1, stopped: "max_requests" });
  expect([await next(), asked.length]).toEqual([undefined, 3]);
});

test.each([
  ["maxTokens", "max_tokens", ({ inputTokens, outputTokens }) => inputTokens + outputTokens],
  ["maxCost", "max_cost", ({ cost }) => cost],
])("so is %s", async (limit, stopped, spentIn) => {
  const settings = { price: { input: 1, output: 1 } };
  const { usage } = await (await watching({ "a.jsonl": orders(1) }, { settings })).next();
  const { next, write } = await watching(
    { "a.jsonl": orders(1) },
    { settings, [limit]: Number((1.5 * spentIn(usage)).toFixed(limit === "maxCost" ? 9 : 0)) },
  );

  expect((await next()).stopped).toBeUndefined();
  write("b.jsonl", orders(["x"]));
  expect(await next()).toMatchObject({ recorded: 1, stopped });
  expect(await next()).toBeUndefined();
});

test("the command prints a line of JSON for each run, and ends with 130 on Ctrl-C", async () => {
  const { folder: cwd, write } = project({ "inbox/.keep": "" });
  const child = spawn(process.execPath, [CLI, "extract", "inbox", "--watch", "--json"], { cwd });
  onTestFinished(() => void child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  expect(JSON.parse((await lines.next()).value)).toEqual({ recorded: 0, skipped: 0, failed: [] });
  write("inbox/orders.jsonl", orders(2));
  expect(JSON.parse((await lines.next()).value)).toEqual({ recorded: 2, mapped: 2, skipped: 0, failed: [] });
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
});

test.each([["-"], ["missing"], [".", "--dry-run"], []])("--watch is refused with %j", async (...args) => {
  expect((await gedanken(["extract", "--watch", ...args], { cwd: project().folder })).status).toBe(2);
});
