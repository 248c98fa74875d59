import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { extract } from "../../../src/extract/extract.js";
import { openStore } from "../../../src/store/index.js";
import { project } from "../support.js";

const lines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const versionsOf = async (store) => (await store.list()).map(({ name, version }) => `${name} v${version}`);
const schemaOf = async (store, name) => (await store.activeOutputType(name)).jsonSchema;

const PACKAGES = [
  ...Array.from({ length: 14 }, (_, at) => ({
    name: `p${at}`,
    version: `1.${at}.0`,
    license: at % 2 ? "MIT" : "ISC",
    author: at % 3 ? "Ada" : { name: "Bob" },
    dependencies: { [`left${at}`]: "^1.0.0", [`right${at}`]: "2" },
    ...(at % 4 === 0 && { type: "module" }),
    [`tool${at}`]: true,
  })),
  { type: "commonjs" },
  { sideEffects: false },
];

test("irregular documents give one version, the same in any order and as files or lines", async () => {
  const asLines = project({ "packages.jsonl": lines(PACKAGES) });
  const asFiles = project(
    Object.fromEntries(PACKAGES.toReversed().map((one, at) => [`${at}/package.json`, JSON.stringify(one)])),
  );
  for (const { run, store } of [asLines, asFiles]) {
    await run();
    expect(await versionsOf(store)).toEqual(["package v1"]);
  }
  const schema = await schemaOf(asLines.store, "package");

  expect(JSON.stringify(await schemaOf(asFiles.store, "package"))).toBe(JSON.stringify(schema));
  expect(schema.properties.dependencies).toMatchObject({ additionalProperties: { type: "string" } });
  expect(JSON.stringify(schema)).not.toContain("enum");
  expect((await asLines.records("package")).map(({ data }) => data)).toEqual(PACKAGES);
});

test("a second batch makes one version for all that it brings", async () => {
  const { run, write, store } = project({
    "orders.jsonl": lines([{ order_id: "a", total: 1, buyer: "Ada" }]),
  });
  await run();
  write(
    "orders-2.jsonl",
    lines([
      { order_id: "b", total: 2, buyer: "Bob", coupon: "X" },
      { order_id: "c", total: 2.5, buyer: "Cy" },
      { order_id: "d", total: 3, gift: true },
    ]),
  );

  expect(await run()).toMatchObject({ recorded: 3, failed: [] });
  expect(await versionsOf(store)).toEqual(["order v1", "order v2"]);
});

const MARCH = { "march/orders.csv": "order_id,total\nA,1\nB,2\n" };
const APRIL = "order_id,total,coupon\nC,3,\nD,4,SPRING\n";

test("a batch's first document adds the field that only a later one fills, so that it too was asked for it", async () => {
  const { run, write, records } = project(MARCH);
  await run();
  write("april/orders.csv", APRIL);
  const reasons: string[] = [];
  await run({ onEvent: (event) => event.kind === "version" && reasons.push(event.reason) });

  expect((await records()).map(({ version }) => version)).toEqual([2, 2, 1, 1]);
  expect(reasons).toEqual(["april/orders.csv adds coupon."]);
});

test.each([
  ["is forbidden", { frozen: true }, [], { recorded: 2 }],
  [
    "is refused",
    {},
    [
      {
        name: "no_coupons",
        check: ({ outputType }) => ({ passed: outputType.version === 1, message: "no" }),
      },
    ],
    { recorded: 2 },
  ],
])(
  "a document that fits is recorded although the change for its batch %s",
  async (_, settings, verifiers, expected) => {
    const { run, write, store, records } = project(MARCH);
    await run();
    await store.configure(settings);
    write("april/orders.csv", APRIL);

    expect(await run({ verifiers })).toMatchObject(expected);
    expect((await records())[0]).toMatchObject({ source: "april/orders.csv#1", version: 1 });
  },
);

test("two kinds in one file stay apart", async () => {
  const mixed = [0, 1, 2].flatMap((id) => [
    { order_id: id, customer: "Ada", total: 1 },
    { ticket_id: id, customer: "Bob", priority: "low" },
  ]);
  const { run, store } = project({ "all.jsonl": lines(mixed) });
  await run();

  expect((await versionsOf(store)).sort()).toEqual(["order v1", "ticket v1"]);
});

test("any batch of JSON documents is recorded unchanged, under one version", async () => {
  const key = fc.constantFrom("a", "b", "items", "x/y", "", "__proto__", "constructor");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, 1.5, "", "007", "n/a", "2025-03-04", "a@example.com"),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie("value")), { maxLength: 3 }).map(Object.fromEntries),
    ),
  }));
  const property = fc.asyncProperty(fc.array(value, { minLength: 5, maxLength: 5 }), async (values) => {
    const documents = values.map((payload) => ({ payload }));
    const { folder } = project({ "orders.jsonl": lines(documents) });
    const store = openStore(":memory:");
    await extract(folder, { store, concurrency: 1 });
    const records: unknown[] = [];
    for await (const { data } of store.records("order")) records.push(data);

    expect(JSON.stringify(records)).toBe(JSON.stringify(documents));
    expect(await versionsOf(store)).toEqual(["order v1"]);
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

test("a change for the batch that is refused does not fail a document whose own change passes", async () => {
  const { run, write, store } = project({
    "orders.jsonl": lines([{ order_id: "a", total: 1, buyer: "Ada" }]),
  });
  await run();
  write(
    "orders-2.jsonl",
    lines([
      { order_id: "b", total: 2, buyer: "Bob", coupon: "X" },
      { order_id: "c", total: "free", buyer: "Cy" },
    ]),
  );
  const check = ({ outputType }) => ({
    passed: outputType.jsonSchema.properties.total.type === "integer",
    message: "no",
  });
  const result = await run({ verifiers: [{ name: "whole_totals", check }] });

  expect(result).toMatchObject({ recorded: 1, failed: [{ source: "orders-2.jsonl#2" }] });
  expect((await schemaOf(store, "order")).properties).toHaveProperty("coupon");
});

test("with promoteAfter, a rare key of the first batch is kept but is no field", async () => {
  const orders = [0, 1, 2, 3, 4].map((id) => ({
    id,
    total: 1,
    ...(id < 3 && { tax: 2 }),
    ...(id === 4 && { gift: true }),
  }));
  const { run, store, records } = project({ "orders.jsonl": lines(orders) });
  await store.configure({ promoteAfter: 3 });
  await run();

  expect(Object.keys((await schemaOf(store, "order")).properties)).toEqual(["id", "total", "tax"]);
  expect((await records()).at(-1)).toMatchObject({ extras: { gift: true } });
  expect(await versionsOf(store)).toEqual(["order v1"]);
});

async function extractTables(tables, options = {}) {
  const { folder, write, store, records } = project();
  const notes: string[] = [];
  const onEvent = (event) => event.kind === "note" && notes.push(event.message);
  let result;
  for (const [at, table] of tables.entries()) {
    write(`orders-${at}.csv`, table);
    result = await extract(join(folder, `orders-${at}.csv`), { store, onEvent, ...options });
  }
  const column = async (name) => (await records()).map(({ data }) => data[name]);
  return { notes, result, column, store };
}

test.each([
  [
    ["1250,50", "1.250,50", "3,14", "1.250", "7"],
    [1250.5, 1250.5, 3.14, 1250, 7],
  ],
  [
    ["1,250", "1,250.50"],
    [1250, 1250.5],
  ],
  [
    ["10115", "04109"],
    ["10115", "04109"],
  ],
  [
    ["12,5", "n/a"],
    [12.5, undefined],
  ],
  [
    ["192.168.100.200", "10.100.200.100"],
    ["192.168.100.200", "10.100.200.100"],
  ],
  [
    ["04/03/2026", "25/03/2026"],
    ["2026-03-04", "2026-03-25"],
  ],
  [
    ["04/03/2026", "03/25/2026"],
    ["2026-04-03", "2026-03-25"],
  ],
  [
    ["4 March 2026", "2026-03-05"],
    ["2026-03-04", "2026-03-05"],
  ],
])("the column %j is read as %j", async (cells, expected) => {
  const { column, notes } = await extractTables([
    `order;value\n${cells.map((cell, at) => `A${at};${cell}\n`).join("")}`,
  ]);

  expect(await column("value")).toEqual(expected);
  expect(notes).toEqual([]);
});

const ISO = "order;placed;total\nA;2026-01-02;1.5\n";

test("a second export in another spelling is converted to the type that exists", async () => {
  const { column, store, notes } = await extractTables([ISO, "order;placed;total\nB;04.03.2026;1250,50\n"]);

  expect([await column("placed"), await column("total")]).toEqual([
    ["2026-01-02", "2026-03-04"],
    [1.5, 1250.5],
  ]);
  expect(await versionsOf(store)).toEqual(["order v1"]);
  expect(notes).toEqual([expect.stringContaining("The day is taken to come first")]);
});

const UNCLEAR = "order;placed;total\nB;04/03/2026;1\nC;05/05/2026;2\n";

test("where day and month cannot be told apart, nothing is guessed and the type stays", async () => {
  const { result, notes, store } = await extractTables([ISO, UNCLEAR]);

  expect(notes).toEqual([
    expect.stringMatching(/"placed", day and month cannot be told apart.*--date-order/),
  ]);
  expect(result).toMatchObject({ recorded: 1, failed: [{ reason: expect.stringContaining("04/03/2026") }] });
  expect(await versionsOf(store)).toEqual(["order v1"]);
});

test("such dates are text in a new type, and dates once their order is given", async () => {
  expect(await (await extractTables([UNCLEAR])).column("placed")).toEqual(["04/03/2026", "05/05/2026"]);
  const told = await extractTables([UNCLEAR], { dateOrder: "mdy" });

  expect(await told.column("placed")).toEqual(["2026-04-03", "2026-05-05"]);
  expect(told.notes).toEqual([]);
});

test("a column that is open in itself follows the table's other columns", async () => {
  const { column } = await extractTables([
    "order;placed;due;net;total\nA;04/03/2026;25/03/2026;1.250;12,50\n",
  ]);

  expect([await column("placed"), await column("net")]).toEqual([["2026-03-04"], [1250]]);
});

test.each([
  [
    "amounts",
    'a,b,c,d,e\n"1,250.50","1.250,50",−12.00,"1,250","3,14"\n',
    { a: 1250.5, b: 1250.5, c: -12, d: "1,250", e: 3.14 },
  ],
  ["codes and blanks", "Order ID,Qty,Note,Code\n12,3,,007\n", { "Order ID": "12", Qty: 3, Code: "007" }],
])("a table of one row reads %s as far as the row settles them", async (_, content, expected) => {
  const { run, records } = project({ "orders.csv": content });
  await run();

  expect((await records()).map(({ data }) => data)).toEqual([expected]);
});
