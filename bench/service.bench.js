// What a service asks of its stores. They are folders or, with BENCH_POSTGRES_URL, schemas of that empty database.
// - tenants: each store gets a type of 20 fields, and then five agent runs with a key, all stores at once. The heap is
//   measured after a collection, with every store still open. Connections are the most that the server saw at once.
// - pages: a page of 100 records from the middle of 100,000, against one from the middle of 2,000; medians of 41.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, DynamicOutput, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import pg from "pg";
import { median, round, timeAsync } from "./measure.js";

const url = process.env.BENCH_POSTGRES_URL;
const range = (length) => Array.from({ length }, (_, index) => index);
const ticket = Object.fromEntries(range(20).map((index) => [`field_${index}`, "value"]));
const properties = Object.fromEntries(Object.keys(ticket).map((key) => [key, { type: "string" }]));

export default async function measure() {
  const root = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
  const stores = [];
  async function open() {
    const name = `tenant_${stores.length}`;
    const store = url ? openStore(url, { schema: name }) : openStore(join(root, name));
    stores.push(store);
    await store.author("ticket", { type: "object", properties });
    await store.activate("ticket", 1);
    return store;
  }
  try {
    return { tenants: await measureTenants(open), pages: await measurePages(open) };
  } finally {
    await Promise.all(stores.map((store) => store.close()));
    rmSync(root, { recursive: true, force: true });
  }
}

async function measureTenants(open) {
  async function serve() {
    const capabilities = [new DynamicOutput({ store: await open(), record: true })];
    for (const key of range(5).map(String)) {
      const model = scriptedModel([
        { calls: [{ tool: "final_result", input: { name: "ticket", data: ticket } }] },
      ]);
      await new Agent({ model, capabilities }).run("A ticket.", { key });
    }
  }
  async function heapMbAfter(count) {
    await Promise.all(range(count).map(serve));
    await sleep(10);
    gc();
    return round(process.memoryUsage().heapUsed / 2 ** 20);
  }
  const stop = await watchConnections();
  const heapMb = { at1: await heapMbAfter(1), at100: await heapMbAfter(99), at1000: await heapMbAfter(900) };
  return { heapMb, connections: await stop() };
}

async function watchConnections() {
  if (!url) return async () => undefined;
  const client = new pg.Client(url);
  await client.connect();
  const watch = { most: 0, isOver: false };
  const watching = (async () => {
    for (; !watch.isOver; await sleep(100)) {
      const { rowCount } = await client.query(
        "select from pg_stat_activity where application_name = 'gedanken'",
      );
      watch.most = Math.max(watch.most, rowCount);
    }
    await client.end();
    return watch.most;
  })();
  return () => ((watch.isOver = true), watching);
}

async function measurePages(open) {
  async function lastCursor(store, query) {
    let last;
    for await (const { cursor } of store.records("ticket", query)) last = cursor;
    return last;
  }
  async function middlePage(count) {
    const store = await open();
    for (const _ of range(count / 1000))
      await Promise.all(range(1000).map(() => store.addRecord("ticket", { field_0: "value" })));
    const after = await lastCursor(store, { limit: count / 2 });
    return () => timeAsync(() => lastCursor(store, { limit: 100, after }));
  }
  const [small, large] = [await middlePage(2000), await middlePage(100_000)];
  const times = [];
  for (const _ of range(41)) times.push([await small(), await large()]);
  const [smallMs, largeMs] = [0, 1].map((side) => median(times.map((pair) => pair[side])));
  return { smallMs: round(smallMs), largeMs: round(largeMs), ratio: round(largeMs / smallMs) };
}
