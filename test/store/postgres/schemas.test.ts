import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, openSessions, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { coreOf } from "../../../src/store/core.js";
import { describePostgres, sql, useCluster } from "../../support/postgres.js";
import { PERSON } from "../../support/schemas.js";
import { dataOf, publish, recordsOf, unpooled } from "../../support/store.js";

function open(url, schema) {
  const store = openStore(url, { schema });
  onTestFinished(() => store.close());
  return store;
}

async function withPerson(store, name) {
  await publish(store, "person", PERSON);
  await store.addRecord("person", { name });
  return dataOf(store, "person");
}

test("a schema that would be cut short, ignored or ambiguous is refused", () => {
  const url = "postgres://127.0.0.1/none";
  for (const opener of [openStore, openSessions]) {
    for (const schema of ["", "é".repeat(32), "a\0", "\ud800", "pg_x", 7, null])
      expect(() => opener(url, { schema })).toThrow(/1 to 63 bytes/);
    expect(() => opener(`${url}?gedanken_schema=a`, { schema: "b" })).toThrow(/Two schemas/);
    expect(() => opener("some_folder", { schema: "a" })).toThrow(/only for a postgres/);
  }
});

test("callers that queue behind a silent server fail with the first, and not one after another", async () => {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket)).listen(0, "127.0.0.1");
  await once(server, "listening");
  vi.useFakeTimers({ toFake: ["setTimeout", "performance"] });
  onTestFinished(() => void (vi.useRealTimers(), server.close()));
  const store = open(`postgres://127.0.0.1:${server.address().port}/none`);

  const failures = Array.from({ length: 50 }, () => store.list().catch(({ code }) => code));
  while (sockets.length < 9) await once(server, "connection");
  await vi.advanceTimersByTimeAsync(10_001);

  expect(new Set(await Promise.all(failures))).toEqual(new Set(["database_unreachable"]));
  expect(sockets).toHaveLength(9);
});

describePostgres("many stores in one database", () => {
  const cluster = useCluster();
  const connections = async (url) =>
    (
      await sql(
        url,
        "select from pg_stat_activity where application_name = 'gedanken' and datname = current_database()",
      )
    ).length;

  test("each schema is a store of its own, whatever its name holds", async () => {
    const url = await cluster.createDatabase();
    const names = [
      "acme",
      "Acme",
      'a"; drop schema acme; --',
      "$$ $1 $& \\ '",
      "gedanken.x 😀",
      "gedanken_queue",
    ];

    const data = await Promise.all(names.map((name) => withPerson(open(url, name), name)));

    expect(data).toEqual(names.map((name) => [{ name }]));
    const made = await sql(url, "select schemaname from pg_tables where tablename = 'journal'");
    expect(new Set(made.map(({ schemaname }) => schemaname))).toEqual(new Set(names));
    expect(await open(url).list()).toEqual([]);
    expect(await dataOf(open(`${url}?sslmode=disable&gedanken_schema=Acme`), "person")).toEqual([
      { name: "Acme" },
    ]);
  });

  test("Prisma's `schema` parameter does not move the store", async () => {
    const url = await cluster.createDatabase();
    await withPerson(open(url), "Ada");

    expect(await dataOf(open(`${url}?schema=public`), "person")).toEqual([{ name: "Ada" }]);
  });

  test("40 stores and their sessions share 10 connections, which close with the last", async () => {
    const url = await cluster.createDatabase();
    const schemas = Array.from({ length: 40 }, (_, index) => `tenant_${index}`);
    const stores = schemas.map((schema) => open(url, schema));
    const sessions = schemas.map((schema) => openSessions(url, { schema }));

    await Promise.all(
      schemas.map(async (schema, index) => {
        const model = scriptedModel(async () => JSON.stringify(await withPerson(stores[index], schema)));
        await new Agent({ model, sessions: sessions[index] }).run(schema, { session: "same id" });
        const [{ id }] = await recordsOf(stores[index], "person");
        await Promise.all([stores[index].correctRecord(id, { "/name": "x" }), stores[index].record(id)]);
      }),
    );

    expect(JSON.stringify((await sessions[7].read("same id")).messages).match(/tenant_\d+/g)).toEqual([
      "tenant_7",
      "tenant_7",
    ]);
    expect(await connections(url)).toBeLessThanOrEqual(10);
    await Promise.all([...sessions, ...stores.slice(1)].map((each) => each.close()));
    expect(await stores[0].list()).toHaveLength(1);
    await stores[0].close();
    await vi.waitFor(async () => expect(await connections(url)).toBe(0));
  });

  test("transactions that wait for plain queries leave connections for those", async () => {
    const url = await cluster.createDatabase();
    const backends = Array.from({ length: 12 }, (_, index) => coreOf(open(url, `t${index}`)).backend);
    await Promise.all(backends.map((backend) => backend.write(async () => {})));

    const logs = backends.map((backend) => backend.write(() => sleep(50).then(() => backend.readLog())));

    expect(await Promise.all(logs)).toEqual(backends.map(() => []));
  });

  test("the default schema waits for an earlier release's write lock, and holds up no other schema", async () => {
    const url = await cluster.createDatabase();
    const earlier = new pg.Client(url);
    await earlier.connect();
    await earlier.query("select pg_advisory_lock(x'676564616e6b656e'::bigint)");
    let written = 0;

    const waiting = Array.from({ length: 12 }, () =>
      open(url)
        .configure({ frozen: true })
        .then(() => written++),
    );

    expect(await withPerson(open(url, "acme"), "Ada")).toHaveLength(1);
    expect(written).toBe(0);
    await earlier.end();
    await Promise.all(waiting);
  });

  test("a named lock excludes its own schema, in this process and in others, and no other schema", async () => {
    const url = await cluster.createDatabase();
    const lock = (at, schema) => coreOf(open(at, schema)).backend.tryLock("file a.csv");

    const held = [await lock(url, "a"), await lock(url, "b"), await lock(unpooled(url), undefined)];
    const refused = [await lock(url, "a"), await lock(unpooled(url), "a")];

    for (const release of held) await release();
    expect(refused).toEqual([undefined, undefined]);
  });
});
