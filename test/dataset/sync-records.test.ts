import { cpSync } from "node:fs";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { openStore, syncRecords } from "gedanken";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { coreOf, mergeTypes } from "../../src/store/index.js";
import { CLI, gedanken } from "../support/cli.js";
import { describePostgres, PASSWORD, sql, useCluster } from "../support/postgres.js";
import { publish, recordsOf, saveOutcome } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const [text, integer, number] = [{ type: "string" }, { type: "integer" }, { type: "number" }];
const object = (properties) => ({ type: "object", properties });
const listOf = (items) => ({ type: "array", items });
const move = (from, to) => ({ op: "move", from, to });
const remove = (path) => ({ op: "remove", path });

const LINES = listOf(object({ sku: text, qty: integer }));
const INVOICE = object({ a: text, b: text, lines: LINES });
const FIRST = { a: "A", b: "B", lines: [{ sku: "x", qty: 2 }] };

describePostgres("sync", () => {
  const cluster = useCluster();

  async function setUp(schema = INVOICE, records: unknown[] = [FIRST], location = ":memory:") {
    const to = await cluster.createDatabase();
    const store = openStore(location === "same" ? to : location);
    onTestFinished(() => store.close());
    await publish(store, "invoice", schema);
    await Promise.all(records.map((data) => store.addRecord("invoice", data)));
    const query = (text) => sql(to, text);
    return {
      to,
      store,
      query,
      ids: (await recordsOf(store, "invoice")).map(({ id }) => id),
      sync: (options?, name = "invoice") => syncRecords(store, name, { to, ...options }),
      evolve: (properties, ...migration) => publish(store, "invoice", object(properties), { migration }),
      /** Without our own columns. */
      rows: async (table = "invoice") =>
        (await query(`select to_json(t) as row from ${table} t order by to_json(t)::text`)).map(({ row }) =>
          Object.fromEntries(Object.entries(row).filter(([name]) => !name.startsWith("_"))),
        ),
      types: async (table = "invoice") =>
        Object.fromEntries(
          (
            await query(`select attname, format_type(atttypid, null) as type from pg_attribute
              where attrelid = '${table}'::regclass and attnum > 0 and not attisdropped`)
          ).map(({ attname, type }) => [attname, type]),
        ),
      tables: async () =>
        (await query("select tablename from pg_tables where schemaname = 'public' order by 1")).map(
          ({ tablename }) => tablename,
        ),
    };
  }

  /** A session that holds a lock on the table until the function that it gives is called. */
  async function lock(to, table) {
    const client = new pg.Client(to);
    await client.connect();
    await client.query(`begin; lock ${table} in share mode`);
    return () => client.end();
  }
  const untilWaiting = (to, count) =>
    vi.waitFor(
      async () => expect(await sql(to, "select from pg_locks where not granted")).toHaveLength(count),
      { timeout: 20_000 },
    );

  test.each(["a folder", "same"])("makes typed tables, from a store in %s", async (kind) => {
    const schema = object({
      number: text,
      due: { type: ["string", "null"], format: "date" },
      at: { type: "string", format: "date-time" },
      total: number,
      paid: { type: "boolean" },
      seller: object({ name: text, sites: listOf(object({ city: text })) }),
      tags: listOf(text),
      grid: listOf(listOf(object({ a: text, b: text }))),
      free: {},
      lines: listOf(object({ qty: integer, taxes: listOf(object({ rate: number })) })),
    });
    const flat = {
      number: "007",
      due: "2026-03-04",
      total: 0.1,
      paid: false,
      tags: ["a,{b}"],
      grid: [[{ a: "" }]],
      free: "x",
    };
    const lines = [{ qty: 1e20 }, { qty: 2, taxes: [{ rate: 1e-7 }, { rate: 0.2 }] }];
    const data = {
      ...flat,
      at: "2026-03-04t23:30:00.123456-20:00",
      seller: { name: "Zoë" },
      lines,
      colour: "red",
    };
    const { sync, rows, types, query, ids } = await setUp(
      schema,
      [data],
      kind === "same" ? kind : temporaryFolder(),
    );

    expect(await sync()).toMatchObject({
      records: 1,
      written: 5,
      tables: ["invoice", "invoice_seller_sites", "invoice_lines", "invoice_lines_taxes"],
    });
    expect(await types()).toMatchObject({
      _id: "text",
      number: "text",
      due: "date",
      at: "timestamp with time zone",
      total: "numeric",
      paid: "boolean",
      tags: "text[]",
      grid: "jsonb",
      _created_at: "timestamp with time zone",
    });
    expect(await rows()).toEqual([{ ...flat, at: expect.any(String), seller_name: "Zoë" }]);
    expect(await query(`select _other, "at" = '2026-03-05 19:30:00.123456Z' as same from invoice`)).toEqual([
      { _other: { colour: "red", lines: { 0: { qty: 1e20 } } }, same: true },
    ]);
    expect(
      await query(
        `select _id, qty, _index_2, rate from invoice_lines join invoice_lines_taxes using (_id, _index) order by 3`,
      ),
    ).toEqual([
      { _id: ids[0], qty: "2", _index_2: 0, rate: "0.0000001" },
      { _id: ids[0], qty: "2", _index_2: 1, rate: "0.2" },
    ]);
    expect(await sync()).toMatchObject({ written: 0, deleted: 0, changes: [] });
  });

  test("ten changes write ten rows, and a session's time zone changes none", async () => {
    const schema = object({ ...INVOICE.properties, at: { type: "string", format: "date-time" } });
    const records = Array.from({ length: 200 }, (_, n) => ({
      ...FIRST,
      a: `${n}`,
      at: "2026-03-04T09:30:00Z",
    }));
    const { sync, store, ids, query } = await setUp(schema, records);
    await sync();
    await query("alter role tester set timezone = 'Asia/Tokyo'");
    onTestFinished(() => query("alter role tester reset all").then(() => {}));
    const [{ xmin }] = await query("select xmin from invoice limit 1");
    for (const id of ids.slice(0, 10)) await store.correctRecord(id, { "/b": "C" });

    expect(await sync()).toMatchObject({ written: 10, deleted: 0 });
    expect(await query(`select from invoice where not xmin = '${xmin}'`)).toHaveLength(10);
    expect(await query(`select from invoice_lines where not (xmin = '${xmin}' and xmax = 0)`)).toHaveLength(
      0,
    );
  });

  test("erased and excluded records leave, and so does a removed item, in an order that a user's constraints allow", async () => {
    const { sync, store, ids, rows, query } = await setUp(
      INVOICE,
      ["1", "2", "3"].map((a) => ({ ...FIRST, a })),
    );
    await sync();
    await query(
      "create unique index on invoice (a); alter table invoice_lines add foreign key (_id) references invoice",
    );
    await store.eraseRecord(ids[0]);
    await store.excludeRecord(ids[1]);
    await store.correctRecord(ids[2], { "/lines/0": undefined });
    await store.addRecord("invoice", { a: "2", lines: [{ sku: "new" }] });

    expect(await sync()).toMatchObject({ records: 2, written: 3, deleted: 5 });
    expect(await query("select a, b from invoice order by a")).toEqual([
      { a: "2", b: null },
      { a: "3", b: "B" },
    ]);
    expect(await rows("invoice_lines")).toEqual([{ sku: "new", qty: null }]);
  });

  test("a column that a user made not null can be widened", async () => {
    const { sync, evolve, query, rows } = await setUp(object({ qty: integer }), [{ qty: 2 }]);
    await sync();
    await query("alter table invoice alter qty set not null");

    await evolve({ qty: number }, { op: "scale", path: "/qty", by: 0.25 });
    await sync();
    await evolve({ qty: text }, { op: "convert", path: "/qty", to: "string" });
    await sync();

    expect(await rows()).toEqual([{ qty: "0.5" }]);
  });

  test("a row says whether its record is confirmed, corrected or doubted", async () => {
    const { sync, store, query } = await setUp(INVOICE, []);
    const records = [
      {
        type: await store.activeOutputType("invoice"),
        data: FIRST,
        doubts: [{ kind: "model", path: "/a", message: "?" }],
      },
    ];
    const [id] = await saveOutcome(coreOf(store), {
      records,
      document: { file: "a.txt", hash: "h", reader: 1 },
    });
    const marks = async () => (
      await sync(),
      (await query("select _source, _confirmed, _corrected, _doubted, _doubts from invoice"))[0]
    );

    expect(await marks()).toEqual({
      _source: "a.txt",
      _confirmed: false,
      _corrected: false,
      _doubted: true,
      _doubts: [{ kind: "model", path: "/a" }],
    });
    await store.correctRecord(id, { "/a": "Z" });
    expect(await marks()).toMatchObject({
      _confirmed: false,
      _corrected: true,
      _doubted: false,
      _doubts: null,
    });
    await store.confirmRecord(id);
    expect(await marks()).toMatchObject({ _confirmed: true, _corrected: true });
  });

  test("a user's index, grant, view, comment and column outlive renames and a rollback, which write no row", async () => {
    const { sync, store, evolve, query, rows, tables } = await setUp();
    await sync();
    await query(`create index by_a on invoice (a); create role reader; grant select (sku) on invoice_lines to reader;
      create view mine as select a, sku from invoice join invoice_lines using (_id);
      comment on table invoice is 'Ours'; alter table invoice add note text; update invoice set note = 'kept'`);
    const items = listOf(object({ code: text, qty: integer }));
    await evolve(
      { to: object({ name: text }), b: text, lines: items },
      move("/a", "/to/name"),
      move("/lines/*/sku", "/lines/*/code"),
    );
    await evolve({ to: object({ name: text }), b: text, note: text, items }, move("/lines", "/items"));

    expect(await sync()).toMatchObject({ written: 0, deleted: 0, unused: [] });
    expect(await tables()).toEqual(["invoice", "invoice_items"]);
    expect(await rows()).toEqual([{ to_name: "A", b: "B", note: "kept", note_2: null }]);
    expect(await rows("mine")).toEqual([{ a: "A", sku: "x" }]);
    expect(
      await query(`select pg_get_indexdef('by_a'::regclass, 1, true) as indexed, obj_description('invoice'::regclass) as comment,
        has_column_privilege('reader', 'invoice_items', 'code', 'select') as granted`),
    ).toEqual([{ indexed: "to_name", comment: "Ours", granted: true }]);

    await store.rollback("invoice", { to: 1 });
    expect(await sync()).toMatchObject({ written: 0, unused: ["invoice.note_2"] });
    expect(await rows("invoice_lines")).toEqual(FIRST.lines);
    expect(await query("select a from invoice")).toEqual([{ a: "A" }]);
  });

  test("fields and lists that swap their names swap their columns and tables, and swap back", async () => {
    const properties = { ...INVOICE.properties, fees: LINES };
    const { sync, store, evolve, query, rows } = await setUp(object(properties), [{ ...FIRST, fees: [] }]);
    await sync();
    await query("create view mine as select a, sku from invoice, invoice_lines");
    const swap = (a, b) => [move(a, "/spare"), move(b, a), move("/spare", b)];
    await evolve(properties, ...swap("/a", "/b"), ...swap("/lines", "/fees"));

    expect(await sync()).toMatchObject({ written: 0, deleted: 0 });
    expect([await rows(), await rows("invoice_fees")]).toEqual([[{ a: "B", b: "A" }], FIRST.lines]);
    expect(await rows("mine")).toEqual([{ a: "A", sku: "x" }]);
    await store.rollback("invoice");
    expect(await sync()).toMatchObject({ written: 0, deleted: 0 });
    expect([await rows(), await rows("invoice_lines")]).toEqual([[{ a: "A", b: "B" }], FIRST.lines]);
  });

  test("a removed field and list are emptied, come back with a rollback, and go only with drop", async () => {
    const { sync, store, evolve, rows, tables, query } = await setUp();
    await sync();
    await query("create view mine as select a from invoice");
    await evolve({ a: text }, remove("/a"), move("/b", "/a"), remove("/lines"));

    expect(await sync()).toMatchObject({ unused: ["invoice.a_2", "invoice_lines"], deleted: 1 });
    expect([await rows(), await rows("invoice_lines")]).toEqual([[{ a: "B", a_2: null }], []]);
    await store.rollback("invoice");
    expect(await sync()).toMatchObject({ unused: [] });
    expect([await rows(), await rows("mine"), await rows("invoice_lines")]).toEqual([
      [{ a: "A", b: "B" }],
      [{ a: "A" }],
      FIRST.lines,
    ]);

    await store.activate("invoice", 2);
    await sync();
    await expect(sync({ drop: true })).rejects.toMatchObject({
      code: "sync_refused",
      message: expect.stringContaining("view mine"),
    });
    await query("drop view mine");
    expect(await sync({ drop: true })).toMatchObject({ unused: [], written: 0 });
    expect([await rows(), await tables()]).toEqual([[{ a: "B" }], ["invoice"]]);
  });

  test.each([
    [{ a: integer }, { op: "convert", path: "/a", to: "integer" }, { a: 12 }, "bigint"],
    [{ a: listOf(text) }, { op: "wrap", path: "/a" }, { a: ["12"] }, "text[]"],
    [{ a: text }, { op: "scale", path: "/a", by: 0.01 }, { a: "0.12" }, "text"],
    [{ a: { type: "boolean" } }, { op: "map", path: "/a", values: { 12: true } }, { a: true }, "boolean"],
    [{ a: text, c: text }, { op: "default", path: "/c", value: "EUR" }, { a: "12", c: "EUR" }, "text"],
    [{ a: object({ x: text }) }, move("/a", "/a/x"), { a_x: "12" }, undefined],
    [
      { x: text, y: text },
      { op: "split", path: "/a", separator: "2", fields: ["/x", "/y"] },
      { a: null, x: "1", y: "" },
      "text",
    ],
  ])("%j, by %j, and back", async (properties, step, row, type) => {
    const { sync, store, evolve, rows, types, query } = await setUp(object({ a: text }), [{ a: "12" }]);
    await sync();
    await query("create index by_a on invoice (a)");
    await evolve(properties, step);
    await sync();

    expect([await rows(), (await types()).a]).toEqual([[row], type]);
    await store.rollback("invoice");
    await sync({ drop: true });
    expect([await rows(), (await types()).a]).toEqual([[{ a: "12" }], "text"]);
    expect(await query("select from pg_indexes where indexname = 'by_a'")).toHaveLength(1);
  });

  test("an object that becomes a list gets a table", async () => {
    const { sync, evolve, rows } = await setUp(object({ a: text, to: object({ city: text }) }), [
      { to: { city: "Ulm" } },
    ]);
    await sync();
    await evolve({ a: text, to: listOf(object({ city: text })) }, { op: "wrap", path: "/to" });

    expect(await sync()).toMatchObject({ unused: ["invoice.to_city"] });
    expect([await rows(), await rows("invoice_to")]).toEqual([
      [{ a: null, to_city: null }],
      [{ city: "Ulm" }],
    ]);
  });

  test("a view on a column whose type changes is named, and nothing is changed", async () => {
    const { sync, evolve, rows, query } = await setUp(object({ a: text, n: integer }), [{ a: "A", n: 1 }]);
    await sync();
    await query("create view mine as select n from invoice");
    await evolve({ b: text, n: number }, move("/a", "/b"));

    await expect(sync()).rejects.toMatchObject({
      code: "sync_refused",
      message: expect.stringContaining("view mine"),
    });
    expect(await rows()).toEqual([{ a: "A", n: 1 }]);
  });

  test("a renamed type renames its tables, and a new type of the old name gets its own", async () => {
    const { sync, store, tables, rows } = await setUp();
    await sync();
    await mergeTypes(coreOf(store), { name: "invoice", into: "bill" });

    expect(await sync({}, "bill")).toMatchObject({ written: 0, tables: ["bill", "bill_lines"] });
    await publish(store, "invoice", object({ c: text }));
    await sync();
    expect(await tables()).toEqual(["bill", "bill_lines", "invoice"]);
    expect(await rows("bill")).toEqual([{ a: "A", b: "B" }]);
  });

  test.each([true, false])(
    "a merged type's rows move to the other's tables, synced before or not: %s",
    async (isSynced) => {
      const { sync, store, tables, rows, query } = await setUp();
      await publish(store, "bill", object({ c: text, b: text, lines: LINES }));
      await store.addRecord("bill", { c: "C" });
      await sync();
      await query("create view mine as select a from invoice");
      if (isSynced) await sync({}, "bill");
      await mergeTypes(coreOf(store), { name: "invoice", into: "bill", migration: [move("/a", "/c")] });

      for (const _ of [1, 2])
        expect((await sync({}, "bill")).unused).toEqual(isSynced ? ["invoice", "invoice_lines"] : []);
      expect(await query("select c from bill order by 1")).toEqual([{ c: "A" }, { c: "C" }]);
      expect(await rows("bill_lines")).toEqual(FIRST.lines);
      expect(await rows("mine")).toEqual(isSynced ? [] : [{ a: "A" }, { a: "C" }]);
      await query("drop view mine");
      await sync({ drop: true }, "bill");
      expect(await tables()).toEqual(["bill", "bill_lines"]);
    },
  );

  test("a table that sync did not make is never touched, not even a copy of one that it did", async () => {
    const { sync, query, rows, tables, store, ids } = await setUp();
    await query("create table invoice_lines as select 1 as mine");

    await expect(sync({ drop: true, takeOver: true })).rejects.toMatchObject({
      code: "sync_refused",
      message: expect.stringContaining('"invoice_lines"'),
    });
    expect([await tables(), await rows("invoice_lines")]).toEqual([["invoice_lines"], [{ mine: 1 }]]);
    await sync({ schema: 'My "data"' });
    await query(
      `set search_path = "My ""data"""; create table copy (like invoice including all); insert into copy table invoice`,
    );
    await store.excludeRecord(ids[0]);
    await sync({ schema: 'My "data"', drop: true });
    expect([await rows('"My ""data""".invoice'), await rows('"My ""data""".copy')]).toEqual([
      [],
      [{ a: "A", b: "B" }],
    ]);
  });

  test("another store's tables are taken over only on request", async () => {
    const { sync, to, rows } = await setUp();
    await sync();
    const other = openStore(":memory:");
    await publish(other, "invoice", INVOICE);
    await other.addRecord("invoice", { a: "other" });

    await expect(syncRecords(other, "invoice", { to })).rejects.toThrow("--take-over");
    await syncRecords(other, "invoice", { to, takeOver: true });
    expect(await rows()).toEqual([{ a: "other", b: null }]);
  });

  test("a clone that has the types and not the records does not empty the tables", async () => {
    const [folder, clone] = [join(temporaryFolder(), "store"), join(temporaryFolder(), "store")];
    const { sync, to, rows, store, ids } = await setUp(INVOICE, [FIRST], folder);
    await sync();
    cpSync(folder, clone, {
      recursive: true,
      filter: (path) => !/records|texts/.test(path.slice(folder.length)),
    });

    await expect(syncRecords(openStore(clone), "invoice", { to })).rejects.toThrow("none of the records");
    expect(await rows()).toHaveLength(1);
    await store.eraseRecord(ids[0]);
    await sync();
    expect(await rows()).toEqual([]);
  });

  test("what someone else did to our rows, columns and tables is put right", async () => {
    const { sync, query, rows } = await setUp();
    await sync();
    for (const damage of [
      "update invoice set a = b, b = a",
      "delete from invoice; insert into invoice (_id) values ('a\"b')",
      "alter table invoice drop b",
      "drop table invoice_lines",
    ]) {
      await query(damage);
      expect((await sync()).written, damage).toBe(1);
      expect([await rows(), await rows("invoice_lines")]).toEqual([[{ a: "A", b: "B" }], FIRST.lines]);
    }
  });

  test("names and values stay data, and every field has its own column for good", async () => {
    const long = "ü".repeat(40);
    const names = [
      'a"; drop table x; --',
      "$1 $& \\'",
      "select",
      "xmin",
      "_id",
      "_source",
      "_digest",
      "Total",
      "total",
      "",
      "a\0",
      "a\ud800",
      "*",
      "p_q",
      `${long}1`,
      `${long}2`,
    ];
    const fields = Object.fromEntries(names.map((name) => [name, text]));
    const values = Object.fromEntries(
      names.map((name, n) => [name, `${n}'); drop table x; -- \\ $1 \\u0000`]),
    );
    const lists = { pkey: listOf(object(fields)), [`${long}3`]: LINES, [`${long}4`]: LINES };
    const { sync, evolve, query, types } = await setUp(object({ ...fields, ...lists }), [
      { ...values, pkey: [values] },
    ]);
    const { tables } = await sync();
    const before = await types();

    expect(new Set(tables).size).toBe(4);
    for (const table of ["invoice", "invoice_pkey"])
      expect(Object.values((await query(`table ${table}`))[0])).toEqual(
        expect.arrayContaining(Object.values(values)),
      );
    await evolve({ p: object({ q: text }), ...fields, ...lists });
    expect(await sync()).toMatchObject({ written: 0, tables });
    expect(await types()).toEqual({ ...before, p_q_2: "text" });
  });

  test("U+FFFD stands for U+0000 and for a lone surrogate, and that is counted", async () => {
    const data = { a: "x\0y\ud800", tags: ["\udc00"], free: { "k\0": "\ud800" }, extra: "\0" };
    const { sync, rows, query } = await setUp(object({ a: text, tags: listOf(text), free: {} }), [data]);

    expect(await sync()).toMatchObject({ written: 1, replaced: 1 });
    expect(await rows()).toEqual([{ a: "x\ufffdy\ufffd", tags: ["\ufffd"], free: { "k\ufffd": "\ufffd" } }]);
    expect(await query("select _other ->> 'extra' as extra from invoice")).toEqual([{ extra: "\ufffd" }]);
    expect((await sync()).written).toBe(0);
  });

  test("1,700 full fields are spread over tables that join by _id", async () => {
    const names = Array.from({ length: 1700 }, (_, n) => `f${n}`);
    const fields = Object.fromEntries(names.map((name) => [name, text]));
    const data = Object.fromEntries(names.map((name) => [name, name.padEnd(23, "x")]));
    const { sync, evolve, rows } = await setUp(object(fields), [data]);
    const { tables } = await sync();
    const { f1000: _, ...others } = fields;
    await evolve({ first: text, moved: text, ...others }, move("/f1000", "/moved"));
    const { f1000: moved, ...unmoved } = data;

    expect(await sync()).toMatchObject({ written: 0, tables });
    expect(Object.assign({}, ...(await Promise.all(tables.map(rows))).flat())).toEqual({
      ...unmoved,
      moved,
      first: null,
    });
  });

  test("of two syncs at once, the one that waited reads the store afterwards", async () => {
    const { sync, store, ids, to, rows } = await setUp();
    expect((await Promise.all([sync(), sync()])).map(({ written }) => written).sort((a, b) => a - b)).toEqual(
      [0, 2],
    );
    const release = await lock(to, "invoice");
    await store.correctRecord(ids[0], { "/a": "older" });
    const first = sync();
    await untilWaiting(to, 1);
    const second = sync();
    await untilWaiting(to, 2);
    await store.correctRecord(ids[0], { "/a": "newer" });
    await release();
    await Promise.all([first, second]);

    expect(await rows()).toEqual([{ a: "newer", b: "B" }]);
  });

  test("a tenant's store in the same database can be written while its sync waits", async () => {
    const to = `${await cluster.createDatabase()}?gedanken_schema=tenant`;
    const [store, plain] = [openStore(to), to.split("?")[0]];
    onTestFinished(() => store.close());
    await publish(store, "invoice", object({ "gedanken.x": text }));
    await syncRecords(store, "invoice", { to });
    await store.addRecord("invoice", { "gedanken.x": "1" });
    const release = await lock(plain, "invoice");
    const syncing = syncRecords(store, "invoice", { to });
    await untilWaiting(plain, 1);
    await store.addRecord("invoice", { "gedanken.x": "2" });
    await release();
    await syncing;

    expect(await sql(plain, 'select "gedanken.x" as x from invoice')).toEqual([{ x: "1" }]);
  });

  test("a sync that is killed halfway changes nothing", async () => {
    const folder = temporaryFolder();
    const { sync, store, evolve, to, rows } = await setUp(INVOICE, [FIRST], folder);
    await sync();
    await evolve({ c: text, b: text, lines: LINES }, move("/a", "/c"));
    await store.addRecord("invoice", { c: "C", lines: [{}] });
    // It has altered and written the records' table when it comes to wait for this one.
    const release = await lock(to, "invoice_lines");
    const child = spawn(process.execPath, [CLI, "sync", "invoice", "--to", to, "--store", folder], {
      stdio: "ignore",
    });
    await untilWaiting(to, 1);
    child.kill("SIGKILL");
    await once(child, "exit");
    await release();

    expect(await rows()).toEqual([{ a: "A", b: "B" }]);
    expect((await sync()).written).toBe(2);
  });

  test("--dry-run changes nothing, and prints SQL that does all that the sync would", async () => {
    const cwd = temporaryFolder();
    const { store, evolve, to, rows, tables, query, ids } = await setUp(
      INVOICE,
      [FIRST, {}],
      join(cwd, "output_models"),
    );
    const run = (...options) => gedanken(["sync", "invoice", "--to", to, ...options], { cwd });
    const first = await run("--dry-run");

    expect(first.stderr).toBe("Nothing was changed. A sync would have 3 rows written, 0 deleted.\n");
    expect(await tables()).toEqual([]);
    await query(first.stdout);
    await evolve({ "$1'": text, lines: LINES }, move("/a", "/$1'"), remove("/b"));
    await store.correctRecord(ids[0], { "/$1'": "it's $& \\" });
    await store.excludeRecord(ids[1]);
    await query((await run("--dry-run")).stdout);
    expect(await rows()).toEqual([{ "$1'": "it's $& \\", b: null }]);
    expect(await run()).toEqual({
      status: 0,
      stdout: "Synced 1 record to public.invoice, public.invoice_lines: 0 rows written, 0 deleted.\n",
      stderr: "Unused, and kept empty: invoice.b. To drop them, add --drop.\n",
    });
    expect(JSON.parse((await run("--drop", "--json")).stdout).changes).toEqual([
      'alter table "public"."invoice" drop column "b"',
    ]);
  });

  test("a role that may only write rows can sync until the type changes, and no error shows a password", async () => {
    const { sync, store, evolve, to, query } = await setUp();
    await sync();
    await query(
      `create role loader login password '${PASSWORD}'; grant all on invoice, invoice_lines to loader`,
    );
    const asLoader = { to: to.replace("tester", "loader") };
    await store.addRecord("invoice", { a: "new" });

    expect((await sync(asLoader)).written).toBe(1);
    await evolve({ ...INVOICE.properties, c: text });
    const errors = await Promise.all(
      [asLoader, { to: `${to}_missing` }, { to: to.replace("postgres", "mysql") }].map((options) =>
        sync(options).catch((error) => error),
      ),
    );
    expect(errors.map(({ code }) => code)).toEqual(["sync_refused", "store_unavailable", "invalid_option"]);
    expect(errors.join()).not.toContain(PASSWORD);
  });
});
