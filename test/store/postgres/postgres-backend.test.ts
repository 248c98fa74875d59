import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { EMPTY_MANIFEST } from "../../../src/store/versions/manifest.js";
import { MIGRATIONS } from "../../../src/store/backends/postgres/migrations.js";
import { Database, openBackend } from "../../../src/store/backends/index.js";
import { describePostgres, PASSWORD, sql, useCluster } from "../../support/postgres.js";
import { unpooled } from "../../support/store.js";

function open(url) {
  const backend = openBackend(unpooled(url));
  onTestFinished(() => backend.close());
  return backend;
}

function append(backend, ...values) {
  return backend.write(async (writer) => {
    for (const data of values) await writer.append("records", [{ keys: ["note"], kind: "part", data }]);
  });
}

async function batchesOf(backend) {
  const batches = [];
  for await (const batch of (await backend.openJournal("records")).read("note")) batches.push(batch);
  return batches;
}

const dataOf = async (backend) => (await batchesOf(backend)).flat().map(({ data }) => data);

describePostgres("the Postgres back end", () => {
  const cluster = useCluster();

  test("a damaged manifest gets advice that fits a database", async () => {
    const url = await cluster.createDatabase();
    await open(url).write((writer) => writer.saveManifest(EMPTY_MANIFEST, []));
    await sql(url, "update gedanken.manifest set manifest = '{}'");

    await expect(open(url).readManifest()).rejects.toMatchObject({
      code: "manifest_damaged",
      message: expect.stringMatching(/formatVersion\. Restore it from a backup\.$/),
    });
  });

  test("a new database reads as empty, and reading creates nothing", async () => {
    const url = await cluster.createDatabase();
    const backend = open(url);

    expect(await backend.readManifest()).toBe(EMPTY_MANIFEST);
    expect(await backend.readLog()).toEqual([]);
    expect(await dataOf(backend)).toEqual([]);
    expect(await sql(url, "select from pg_namespace where nspname = 'gedanken'")).toEqual([]);

    await append(open(url), "from another process");
    expect(await dataOf(backend)).toEqual(["from another process"]);
  });

  test("writers that start together migrate once", async () => {
    const url = await cluster.createDatabase();

    await Promise.all(Array.from({ length: 8 }, (_, index) => append(open(url), index)));

    expect(await dataOf(open(url))).toHaveLength(8);
    expect(await sql(url, "select from gedanken.migrations")).toHaveLength(MIGRATIONS.length);
  });

  test("a newer format is refused, even by a writer that was already running", async () => {
    const url = await cluster.createDatabase();
    const running = open(url);
    await append(running, 1);
    await sql(url, "insert into gedanken.migrations (version) values (99)");

    await expect(append(running, 2)).rejects.toMatchObject({ code: "newer_format" });
    await expect(open(url).readManifest()).rejects.toThrow(/format version 99.*Upgrade gedanken/);
  });

  test("values come back exactly as they were written", async () => {
    const backend = open(await cluster.createDatabase());
    const text = String.raw`{"zebra":1,"a":"\u0000","__proto__":{"\ud800":"\udfff x 😀"},"big":1e+300,"sql":"'; --$1"}`;

    await append(backend, JSON.parse(text), null, "text", [1]);

    expect(JSON.stringify(await dataOf(backend))).toBe(`[${text},null,"text",[1]]`);
  });

  test("batches are bounded in records and in bytes, and keep their order", async () => {
    const backend = open(await cluster.createDatabase());
    const values = [
      ...Array(1200).keys(),
      ...["a", "b", "c", "d", "e"].map((letter) => letter.repeat(600_000)),
    ];
    await append(backend, ...values);

    expect((await batchesOf(backend)).map((batch) => batch.length)).toEqual([1000, 202, 2, 1]);
    expect(await dataOf(backend)).toEqual(values);
  });

  test("a write that fails leaves nothing behind", async () => {
    const backend = open(await cluster.createDatabase());
    const failing = backend.write(async (writer) => {
      await writer.saveManifest({ ...EMPTY_MANIFEST, settings: { all: { frozen: true }, byName: {} } }, []);
      await writer.readManifest();
      throw new Error("second thoughts");
    });

    await expect(failing).rejects.toThrow("second thoughts");
    expect(await backend.readManifest()).toBe(EMPTY_MANIFEST);
  });

  test("the manifest is the same object until it changes", async () => {
    const url = await cluster.createDatabase();
    const [reader, writer] = [open(url), open(url)];
    const freeze = (frozen) =>
      writer.write((w) =>
        w.saveManifest({ ...EMPTY_MANIFEST, settings: { all: { frozen }, byName: {} } }, []),
      );
    await freeze(true);

    const [first, second] = await Promise.all([reader.readManifest(), reader.readManifest()]);
    expect(second).toBe(first);
    expect(await reader.readManifest()).toBe(first);
    await freeze(false);
    expect((await reader.readManifest()).settings.all).toEqual({ frozen: false });
  });

  test("a role that may only select can read, and is told why it cannot write", async () => {
    const url = await cluster.createDatabase();
    await append(open(url), "kept");
    await sql(
      url,
      `create role viewer login password '${PASSWORD}'; grant usage on schema gedanken to viewer;
       grant select on all tables in schema gedanken to viewer`,
    );
    const viewer = open(url.replace("tester", "viewer"));

    expect(await dataOf(viewer)).toEqual(["kept"]);
    await expect(append(viewer, "more")).rejects.toThrow(/permission denied.*Grant the role/);
  });

  test("a role needs no right on the database where the schema was made for it", async () => {
    const url = await cluster.createDatabase();
    await sql(
      url,
      `create role tenant login password '${PASSWORD}'; create schema gedanken authorization tenant`,
    );

    await append(open(url.replace("tester", "tenant")), "mine");

    expect(await dataOf(open(url))).toEqual(["mine"]);
  });

  test.each(["statement_timeout", "lock_timeout"])(
    "the wait for another writer does not count against %s",
    async (name) => {
      const url = await cluster.createDatabase();
      const backend = open(`${url}?options=-c%20${name}%3D500`);
      await append(backend, "first");
      const waiting = [];

      await open(url).write(async () => {
        waiting.push(append(backend, "waited"), append(open(`${url}?${name}=500`), "waited"));
        await sleep(1200);
      });
      await Promise.all(waiting);

      expect(await dataOf(backend)).toEqual(["first", "waited", "waited"]);
    },
  );

  test("a time-out still ends a writer's slow query, as a fault that may pass", async () => {
    const database = new Database(`${await cluster.createDatabase()}?statement_timeout=200`);
    onTestFinished(() => database.close());

    await expect(
      database.transaction((query) => query("select").then(() => query("select pg_sleep(20)"))),
    ).rejects.toMatchObject({
      code: "database_unreachable",
      message: expect.stringMatching(/statement timeout.*raise that time-out/),
    });
  });

  test("a restart fails only the write that it cuts off", async () => {
    const backend = open(await cluster.createDatabase());
    await Promise.all([append(backend, "before"), backend.readLog(), backend.readLog()]);

    const cutOff = backend.write(async (writer) => {
      await writer.append("records", [{ keys: ["note"], kind: "part", data: "during" }]);
      await cluster.stop();
    });
    await expect(cutOff).rejects.toMatchObject({ code: "database_unreachable" });
    await expect(backend.readManifest()).rejects.toMatchObject({ code: "database_unreachable" });
    await cluster.start();
    await append(backend, "after");

    expect(await dataOf(backend)).toEqual(["before", "after"]);
  });

  test.for([
    ["a wrong password", (url) => url.replace(PASSWORD, `${PASSWORD}x`), /user, password/],
    [
      "one in a parameter",
      (url) => `${url.replace(`:${PASSWORD}`, "")}?password=${PASSWORD}x`,
      /user, password/,
    ],
    ["one with an @", (url) => url.replace(PASSWORD, `x@${PASSWORD}`), /user, password/],
    ["a missing database", (url) => `${url}_missing`, /Create the database/],
    ["a missing certificate", (url) => `${url}?sslrootcert=missing.pem`, /certificates/],
    ["a server without TLS", (url) => `${url}?sslmode=verify-full`, /sslmode/],
  ])("%s gets advice, and no password is shown", async ([, spoil, advice]) => {
    const error = await open(spoil(await cluster.createDatabase()))
      .readManifest()
      .catch((thrown) => thrown);

    expect(error).toMatchObject({ code: "store_unavailable", message: expect.stringMatching(advice) });
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain(PASSWORD);
  });
});
