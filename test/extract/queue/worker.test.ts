import { readFileSync, writeFileSync } from "node:fs";
import { scriptedModel } from "gedanken/testing";
import { expect, test, vi } from "vitest";
import { enqueueDocuments } from "../../../src/extract/queue/enqueue.js";
import { runWorker } from "../../../src/extract/queue/run-worker.js";
import { readDocument } from "../../support/read-document.js";
import { coreOf } from "../../../src/store/core.js";
import { openFailures } from "../../../src/store/records/failures.js";
import { anthropicServer } from "../../support/anthropic-server.js";
import { PASSWORD, sql, useCluster } from "../../support/postgres.js";
import { dataOf, publish, storeAt } from "../../support/store.js";
import { describeQueue, hasNewNode, setUp } from "./queue-support.js";

const NOTE = { type: "object", properties: { number: { type: "integer" }, title: { type: "string" } } };

/** Answers with the document itself, once `before` is done. */
function copyingModel(before = async (_note) => {}) {
  return scriptedModel(async ({ messages }) => {
    const [document] = messages[0].content.flatMap(({ text }) => readDocument(text) ?? []);
    const data = JSON.parse(document.text);
    await before(data);
    return { calls: [{ tool: "final_result", input: { name: "note", data } }] };
  });
}

const drain = (url, options) => runWorker(url, { untilEmpty: true, model: copyingModel(), ...options });

describeQueue("the queue", () => {
  const cluster = useCluster();

  async function queued(size, options = {}) {
    const setting = await setUp(cluster, size);
    await setting.store.activate("note", (await setting.store.author("note", NOTE)).version);
    const enqueue = () => enqueueDocuments(setting.url, [setting.file], { rowByRow: true, ...options });
    await enqueue();
    return { ...setting, enqueue };
  }

  test("a worker takes only the jobs of its own schema", async () => {
    const { url, file, jobs, records } = await queued(2);
    const tenant = `${url}?gedanken_schema=Acme%20Ltd`;
    await publish(storeAt(tenant), "note", NOTE);
    writeFileSync(file, '{ "number": 7 }\n');
    await enqueueDocuments(tenant, [file], {});

    expect(await drain(tenant)).toMatchObject({ recorded: 1 });

    expect(await dataOf(storeAt(tenant), "note")).toEqual([{ number: 7 }]);
    expect([await jobs(), await records()]).toEqual([["created", "created"], []]);
  });

  test("a long document's parts outlast their worker, and its job ends with its records", async () => {
    const { url, file, jobs, records, store } = await setUp(cluster, 0);
    await store.activate("note", (await store.author("note", NOTE)).version);
    const numbers = Array.from({ length: 300 }, (_, number) => number);
    writeFileSync(file, numbers.map((number) => `Note ${number}: ${"word ".repeat(50)}`).join("\n\n"));
    await enqueueDocuments(url, [file], { format: "text" });
    const model = scriptedModel(({ prompt }) => ({
      calls: [...prompt.matchAll(/Note (\d+):/g)].map(([, number]) => ({
        tool: "final_result",
        input: { name: "note", data: { number: Number(number) } },
      })),
    }));

    expect(await drain(url, { model, maxRequests: 2 })).toMatchObject({
      recorded: 0,
      stopped: "max_requests",
    });
    expect(await drain(url, { model })).toMatchObject({ recorded: 1, failed: [] });

    expect((await records()).map(({ number }) => number)).toEqual(numbers);
    expect(model.requests).toHaveLength(5);
    expect(await jobs()).toEqual([]);
  });

  test("a role is told of the queue's schema, and works with the rights that the docs give", async () => {
    const { url, file, records } = await queued(3);
    await sql(
      url,
      `create role worker login password '${PASSWORD}'; grant usage on schema gedanken to worker;
       grant select, insert on all tables in schema gedanken to worker; grant update on gedanken.manifest to worker`,
    );
    const asWorker = url.replace("tester", "worker");

    await expect(drain(asWorker)).rejects.toThrow(/Grant the role.*gedanken_queue/);
    await sql(
      url,
      /grant usage on schema gedanken_queue[^`]*/.exec(readFileSync("docs/guides/postgres.md", "utf8"))[0],
    );

    expect(await drain(asWorker)).toMatchObject({ recorded: 3, failed: [] });
    expect(await enqueueDocuments(asWorker, [file], { redo: true })).toMatchObject({ queued: 3 });
    expect(await drain(asWorker)).toMatchObject({ recorded: 3, failed: [] });
    expect(await records()).toHaveLength(3);
  });

  test("a document is queued once, carries its goal, and is skipped once it is recorded", async () => {
    const { url, enqueue, jobs } = await queued(3, { goal: "Find the titles" });
    const model = copyingModel();

    expect(await enqueue()).toMatchObject({ queued: 3, skipped: 0 });
    expect(await drain(url, { model })).toMatchObject({ recorded: 3, skipped: 0, failed: [] });
    expect(await enqueue()).toMatchObject({ queued: 0, skipped: 3 });
    expect(await jobs()).toEqual([]);
    expect(model.requests.map(({ system }) => system.includes("Find the titles"))).toEqual([
      true,
      true,
      true,
    ]);
  });

  test("a document that changes while a worker has it ends with its new content", async () => {
    const { url, write, enqueue, records } = await queued(1);
    const changed = { number: 0, title: "Changed \u0000 \ud800" };
    const model = copyingModel(async ({ title }) => {
      if (title !== "Note 0") return;
      write([changed]);
      await enqueue();
      await vi.waitFor(async () => expect(await records()).toEqual([changed]), 30_000);
    });

    expect(await drain(url, { model })).toMatchObject({ recorded: 1, skipped: 1 });
    expect(await records()).toEqual([changed]);
  });

  test("a change that is undone before a worker comes leaves no job", async () => {
    const { url, write, enqueue, jobs } = await queued(1);
    await drain(url);

    write([{ number: 0, title: "A slip" }]);
    await enqueue();
    write([{ number: 0, title: "Note 0" }]);
    await enqueue();

    expect(await jobs()).toEqual([]);
  });

  test("a row that is removed from its file leaves the dataset, and the rest need no worker", async () => {
    const { url, write, enqueue, records } = await queued(3);
    await drain(url);
    const rest = (await records()).slice(1);
    write(rest);

    expect(await enqueue()).toMatchObject({ queued: 0, moved: 2, retired: 1 });
    expect(await records()).toEqual(rest);
  });

  test("a record is not stored unless its job is deleted with it", async () => {
    const { url, records, jobs } = await queued(1);
    await sql(
      url,
      `create function refuse() returns trigger language plpgsql as 'begin raise ''not now''; end';
       create trigger refuse before delete on gedanken_queue.job for each row execute function refuse()`,
    );

    await expect(drain(url)).rejects.toThrow("not now");
    expect(await records()).toEqual([]);
    expect(await jobs()).toHaveLength(1);
  });

  test("an answer that arrives while the database is down is kept, not paid for again", async () => {
    const { url, records } = await queued(1);
    let stopping;
    const model = copyingModel(() => (stopping = cluster.stop()));
    const events = [];
    const onEvent = ({ kind }) => {
      if (kind === "database_lost") void stopping.then(() => cluster.start());
      events.push(kind);
    };

    expect(await drain(url, { model, onEvent })).toMatchObject({ recorded: 1 });
    expect(await records()).toHaveLength(1);
    expect(model.requests).toHaveLength(1);
    expect(events.filter((kind) => kind.startsWith("database"))).toEqual(["database_lost", "database_back"]);
  });

  test.each([
    [401, "invalid x-api-key", "key_refused"],
    [400, "Your credit balance is too low to access the Anthropic API.", "out_of_quota"],
    [404, "model: claude-sonnet-4-6", "unknown_model"],
  ])(
    "status %i (%s) stops the worker, fails no document, and gives the jobs back",
    async (status, message, code) => {
      const { url, store, jobs } = await queued(5);
      await anthropicServer(() => ({ status, message }));

      await expect(drain(url, { model: "anthropic:claude-sonnet-4-6" })).rejects.toMatchObject({
        code,
      });
      expect(await openFailures(coreOf(store))).toEqual([]);
      expect(await jobs()).toEqual(Array(5).fill("created"));
    },
  );

  test("a worker takes the model's settings, and stops at a cost", async () => {
    const { url, jobs } = await queued(5);
    const model = copyingModel();
    const settings = { temperature: 0.25, price: { input: 1e6, output: 1e6 } };

    expect(await drain(url, { model, settings, maxCost: 1 })).toMatchObject({
      recorded: 1,
      stopped: "max_cost",
    });
    expect(model.requests[0].options.temperature).toBe(0.25);
    expect(await jobs()).toHaveLength(4);
  });

  test("a stop stores the answers on their way, and leaves the rest queued", async () => {
    const { url, jobs } = await queued(5);
    const stop = new AbortController();
    const model = copyingModel(async () => stop.abort());

    const result = await runWorker(url, { model, concurrency: 1, signal: stop.signal });

    expect(result).toMatchObject({ recorded: 1, stopped: "aborted" });
    expect(await jobs()).toEqual(Array(4).fill("created"));
  });

  test("a document that fails is kept for the report, and can be queued again", async () => {
    const { url, store, file, enqueue } = await queued(3);
    const check = ({ output }) => ({ passed: output.number !== 1, message: "Not that one." });

    expect(await drain(url, { verifiers: [{ name: "picky", check }] })).toMatchObject({ recorded: 2 });
    expect(await openFailures(coreOf(store))).toMatchObject([
      { source: expect.stringMatching(/notes.jsonl#2$/), reason: expect.stringContaining("Not that one.") },
    ]);
    expect(await enqueueDocuments(url, [file], {})).toMatchObject({ queued: 1, skipped: 2 });
    await drain(url);
    expect(await openFailures(coreOf(store))).toEqual([]);
    expect(await enqueue()).toMatchObject({ queued: 0 });
  });

  test("a document that has outlived five workers fails, and no sixth tries it", async () => {
    const { url } = await queued(1);
    await sql(url, "update gedanken_queue.job set retry_count = 5");

    expect(await drain(url)).toMatchObject({
      failed: [{ reason: expect.stringContaining("5 workers died") }],
      usage: { requests: 0 },
    });
  });

  test("a database that never answered is not waited for", async () => {
    const url = await cluster.createDatabase();
    await cluster.stop();

    await expect(drain(url)).rejects.toMatchObject({ code: "database_unreachable" });
    await cluster.start();
  });
});

test("the queue needs a database", async () => {
  await expect(drain("output_models")).rejects.toMatchObject({ code: "invalid_option" });
});

test.skipIf(hasNewNode)("an older Node is told so before anything is tried", async () => {
  await expect(drain("postgres://127.0.0.1/unused")).rejects.toThrow(/needs Node 22.12 or later/);
});
