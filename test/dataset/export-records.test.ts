import { existsSync } from "node:fs";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import fc from "fast-check";
import { exportRecords, openStore } from "gedanken";
import { describe, expect, test } from "vitest";
import { coreOf } from "../../src/store/index.js";
import { duckdb, readParquet } from "../support/duckdb.js";
import { publish, recordsOf, saveOutcome } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const [text, integer, number] = [{ type: "string" }, { type: "integer" }, { type: "number" }];
const [date, dateTime] = ["date", "date-time"].map((format) => ({ type: "string", format }));
const object = (properties, rest?) => ({ type: "object", properties, ...rest });
const listOf = (items) => ({ type: "array", items });

async function storeWith(schema, records) {
  const store = openStore(":memory:");
  await publish(store, "item", schema);
  await Promise.all(records.map((data) => store.addRecord("item", data)));
  return store;
}

async function parquetOf(store, options?) {
  const out = join(temporaryFolder(), "items.parquet");
  await exportRecords(store, "item", { out, ...options });
  return { out, ...(await readParquet(out)) };
}

async function linesOf(store, options) {
  let lines;
  const result = await exportRecords(store, "item", {
    ...options,
    out: async (chunks) => (lines = (await readText(chunks)).split("\n").slice(0, -1)),
  });
  return { ...result, lines: lines.map((line) => JSON.parse(line)) };
}

describe("Parquet, as DuckDB reads it", () => {
  const INVOICE = object({
    number: text,
    due: date,
    lines: listOf(object({ sku: text, taxes: listOf(object({ rate: number })) })),
    tags: listOf(text),
  });
  const FULL = {
    number: "007",
    due: "1850-03-04",
    lines: [
      { sku: "a", taxes: [{ rate: 0.2 }] },
      { sku: "b", taxes: [] },
    ],
    tags: ["x", "Zoë 😀"],
  };

  test("has the schema's types, with lists and objects nested", async () => {
    const { types, rows } = await parquetOf(await storeWith(INVOICE, [FULL, { lines: [] }]));

    expect(types).toEqual({
      number: "VARCHAR",
      due: "DATE",
      lines: 'STRUCT("sku" VARCHAR, "taxes" STRUCT("rate" DOUBLE)[])[]',
      tags: "VARCHAR[]",
    });
    expect(rows).toEqual([FULL, { number: null, due: null, lines: [], tags: null }]);
  });

  test.each([
    [{ type: ["integer", "null"] }, "BIGINT", 2 ** 60],
    [{ anyOf: [date, { type: "null" }] }, "DATE", "2024-02-29"],
    [{ anyOf: [integer, number] }, "DOUBLE", 0.1],
    [{ type: "boolean" }, "BOOLEAN", false],
    [{ enum: ["open", "paid", null] }, "VARCHAR", "paid"],
    [{ anyOf: [date, text] }, "VARCHAR", "soon"],
    [{ anyOf: [date, dateTime] }, "VARCHAR", "2026-03-04"],
    [listOf(listOf({ type: ["integer", "null"] })), "BIGINT[][]", [[1, null], []]],
    [{ type: ["string", "number"] }, "JSON", "7"],
    [{}, "JSON", [{ a: 1 }, null]],
    [{ type: "object" }, "JSON", JSON.parse('{"__proto__":{"a":"\\u0000"},"b\\\\ud800":1}')],
  ])("%j is %s", async (schema, type, value) => {
    expect(await parquetOf(await storeWith(object({ a: schema }), [{ a: value }, {}]))).toMatchObject({
      types: { a: type },
      rows: [{ a: value }, { a: null }],
    });
  });

  test("a date-time is its instant, to the microsecond", async () => {
    const times = ["2026-03-04t09:30:00.123456+01:00", "1969-12-31T23:59:59.000001000z"];
    const store = await storeWith(
      object({ at: dateTime }),
      times.map((at) => ({ at })),
    );
    const { out, types } = await parquetOf(store);

    expect(types).toEqual({ at: "TIMESTAMP WITH TIME ZONE" });
    expect((await duckdb('select epoch_us("at") as us from read_parquet($1)', [out])).rows).toEqual([
      { us: Date.parse("2026-03-04T08:30:00.123Z") * 1000 + 456 },
      { us: -999_999 },
    ]);
  });

  test("what no column holds exactly is in _other, which is there only then", async () => {
    const schema = object({ n: integer, at: dateTime, lines: listOf(object({ sku: text })), _other: text });
    const odd = { n: 1e20, at: "2016-12-31T23:59:60Z", lines: [{}, { sku: "b", size: 4 }], colour: "red" };
    const { rows } = await parquetOf(await storeWith(schema, [{ _other: "mine" }, odd]));

    expect(rows).toEqual([
      { n: null, at: null, lines: null, _other: "mine", __other: null },
      {
        n: null,
        at: new Date("2017-01-01"),
        lines: [{ sku: null }, { sku: "b" }],
        _other: null,
        __other: { n: 1e20, at: odd.at, lines: { 1: { size: 4 } }, colour: "red" },
      },
    ]);
  });

  test("a lone surrogate does not make the file unreadable", async () => {
    const store = await storeWith(object({ a: text, b: {} }), [{ a: "\ud800\0", b: { "\udc00": "\ud800" } }]);

    expect((await parquetOf(store)).rows).toEqual([{ a: "\ufffd\0", b: { "\ufffd": "\ufffd" } }]);
  });

  test("a recursive type ends in JSON, and a type that declares no field is one column", async () => {
    const tree = { name: "a", kids: [{ name: "b", kids: [{ name: "c" }] }] };

    expect(
      (await parquetOf(await storeWith(object({ name: text, kids: listOf({ $ref: "#" }) }), [tree]))).rows,
    ).toEqual([tree]);
    expect((await parquetOf(await storeWith({ type: "object" }, [{ a: 1 }]))).rows).toEqual([
      { value: { a: 1 } },
    ]);
  });

  test("no records give a file with columns and no rows", async () => {
    expect(await parquetOf(await storeWith(INVOICE, []))).toMatchObject({ types: { due: "DATE" }, rows: [] });
  });

  test("a list's table joins the records' by _id", async () => {
    const store = await storeWith(INVOICE, [FULL]);
    const [{ id, createdAt }] = await recordsOf(store, "item");

    expect((await parquetOf(store, { table: "/lines/*/taxes" })).rows).toEqual([
      { _id: id, _path: "/lines/0/taxes/0", rate: 0.2 },
    ]);
    expect((await parquetOf(store, { table: "/tags", withSource: true })).rows[1]).toMatchObject({
      _id: id,
      _path: "/tags/1",
      value: "Zoë 😀",
      _version: 1,
    });
    expect((await parquetOf(store, { spans: true })).rows).toMatchObject([
      { ...FULL, _id: id, _createdAt: new Date(createdAt), _neverAsked: [], _confirmed: false, _spans: null },
    ]);
  });

  test("large records are written in several row groups, before the last is read", async () => {
    const records = Array.from({ length: 300 }, (_, n) => ({ n, body: `${n}`.repeat(20_000) }));
    const store = await storeWith(object({ n: integer, body: text }), records);
    const { out, rows } = await parquetOf(store);
    const groups = await duckdb("select num_row_groups as count from parquet_file_metadata($1)", [out]);
    let pieces = 0;
    await exportRecords(store, "item", {
      format: "parquet",
      out: async (chunks) => {
        for await (const _ of chunks) pieces++;
      },
    });

    expect(rows).toEqual(records);
    expect(groups.rows[0].count).toBeGreaterThan(2);
    expect(pieces).toBeGreaterThan(groups.rows[0].count);
  });

  test("any nesting of nulls, lists and objects comes back", async () => {
    const orNull = (schema) => ({ anyOf: [schema, { type: "null" }] });
    const item = orNull(object({ s: orNull(text), list: orNull(listOf(orNull(number))) }));
    const schema = object({ a: orNull(listOf(orNull(listOf(item)))), b: item });
    const some = (arbitrary) => fc.option(arbitrary, { freq: 3 });
    const few = (arbitrary) => some(fc.array(arbitrary, { maxLength: 3 }));
    const double = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
    const value = some(fc.record({ s: some(fc.string({ unit: "grapheme" })), list: few(some(double)) }));
    const records = JSON.parse(
      JSON.stringify(fc.sample(fc.record({ a: few(few(value)), b: value }), { seed: 1, numRuns: 500 })),
    );

    expect((await parquetOf(await storeWith(schema, records))).rows).toEqual(records);
  });
});

test("withSource says whether a record is confirmed, corrected or doubted, and of which value", async () => {
  const store = await storeWith(object({ total: number }), []);
  const type = await store.activeOutputType("item");
  const misread = async (file) => {
    const document = { file, hash: file, reader: 1 };
    const doubts = [{ kind: "model", path: "/total", message: "Smudged." }];
    return (
      await saveOutcome(coreOf(store), {
        records: [{ type, data: { total: file.length }, doubts }],
        document,
      })
    )[0];
  };
  const [, confirmed, corrected] = [await misread("a"), await misread("bb"), await misread("ccc")];
  await store.confirmRecord(confirmed);
  await store.correctRecord(corrected, { "/total": 4 });
  const marks = [
    { confirmed: false, corrected: false, doubted: true, doubts: [{ kind: "model", path: "/total" }] },
    { confirmed: true, corrected: false, doubted: false },
    { confirmed: false, corrected: true, doubted: false },
  ];

  expect((await linesOf(store, { withSource: true })).lines).toMatchObject(marks);
  expect((await parquetOf(store, { withSource: true })).rows).toMatchObject(
    marks.map((mark) => Object.fromEntries(Object.entries(mark).map(([key, value]) => [`_${key}`, value]))),
  );
});

describe("unique", () => {
  const schema = object({ vendor: text, number: text, total: number });
  const records = [
    { vendor: "Acme", number: "1", total: 10 },
    { vendor: "Nord", number: "1", total: 10 },
    { vendor: "ACME", number: "1", total: 12 },
    { vendor: "Acme", total: 5 },
    { vendor: "Acme", total: 6 },
    { total: 6, vendor: "Acme" },
  ];

  test("keeps the newest of each key, and tells records that lack it apart by their values", async () => {
    const store = await storeWith(schema, records);
    await store.configure({ key: ["/vendor", "/number"] }, "item");

    expect(await linesOf(store, { unique: true })).toMatchObject({
      lines: [1, 2, 3, 5].map((index) => records[index]),
      records: 4,
      duplicates: 2,
      key: ["/vendor", "/number"],
    });
  });

  test("does not let an excluded record stand for its key", async () => {
    const store = await storeWith(schema, records.slice(0, 3));
    await store.configure({ key: ["/vendor"] }, "item");
    await store.excludeRecord((await recordsOf(store, "item"))[2].id);

    expect((await linesOf(store, { unique: true })).lines).toEqual(records.slice(0, 2));
  });

  test("without a key, leaves out only equal records", async () => {
    const { lines, key } = await linesOf(await storeWith(schema, records), { unique: true });

    expect({ lines, key }).toEqual({ lines: records.slice(0, 5) });
  });
});

test.each([[{}], [{ format: "xml" }], [{ withSources: true }]])("%j is refused", async (options) => {
  const out = Object.keys(options).length > 0 ? join(temporaryFolder(), "x.csv") : undefined;

  await expect(
    exportRecords(await storeWith(object({ a: text }), []), "item", { out, ...options }),
  ).rejects.toMatchObject({
    code: "invalid_option",
  });
  expect(existsSync(out ?? "")).toBe(false);
});
