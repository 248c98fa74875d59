import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { DatasetReader } from "../../src/dataset/export/dataset-reader.js";
import { exportChunks } from "../../src/dataset/export/export-chunks.js";
import { coreOf } from "../../src/store/index.js";
import { ORDER, orders, project } from "../extract/support.js";
import { gedanken } from "../support/cli.js";
import { appendUnchecked, saveDocument, saveOutcome } from "../support/store.js";

test("--with-source tells a field that was never asked for from one that was lacking", async () => {
  const { folder: cwd, run, write, activate } = project({ "orders.jsonl": orders(1) });
  await activate("order", ORDER);
  await run();
  await activate("order", { ...ORDER, properties: { ...ORDER.properties, note: { type: "string" } } });
  write("o2.json", '{"id":"o2"}');
  await run();
  const lines = await gedanken(["export", "order", "--with-source"], { cwd });
  const table = await gedanken(["export", "order", "--with-source", "--format", "csv"], { cwd });

  expect(
    lines.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    {
      data: { id: "o1" },
      source: "orders.jsonl#1",
      version: 1,
      model: "mappings/order.1.json",
      neverAsked: ["/note"],
    },
    { data: { id: "o2" }, source: "o2.json", version: 2, model: "offline", neverAsked: [] },
  ]);
  expect(parse(table.stdout, { columns: true })[0]).toMatchObject({
    id: "o1",
    note: "",
    _source: "orders.jsonl#1",
    _neverAsked: '["/note"]',
  });
});

test("a record that does not fit is left out, and counted on standard error", async () => {
  const { folder: cwd, store, activate } = project();
  await activate("order", ORDER);
  await store.addRecord("order", { id: "o1" });
  appendUnchecked(join(cwd, "output_models"), "order", 1, { id: 2 });

  expect(await gedanken(["export", "order"], { cwd })).toEqual({
    status: 0,
    stdout: orders(1),
    stderr: expect.stringMatching(/Left out 1 record .*\/id/),
  });
});

test("an unknown name is an error, not an empty export", async () => {
  expect(await gedanken(["export", "order"], { cwd: project().folder })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no type named"),
  });
});

test("--spans gives each value's places in the kept text, beside the id and the extras", async () => {
  const { folder: cwd, store, activate } = project();
  await activate("order", ORDER);
  const type = await store.activeOutputType("order");
  const [id] = await saveOutcome(coreOf(store), {
    records: [{ type, data: { id: "A-17" }, extras: { colour: "red" } }],
    document: { file: "a.txt", hash: "h", reader: 1, text: "Order a-17, red" },
  });
  await store.addRecord("order", { id: "without a document" });
  const lines = (await gedanken(["export", "order", "--spans"], { cwd })).stdout.trim().split("\n");
  const table = await gedanken(["export", "order", "--with-source", "--format", "csv"], { cwd });

  expect(JSON.parse(lines[0])).toMatchObject({
    id,
    extras: { colour: "red" },
    spans: { "/id": [{ start: 6, end: 10 }] },
  });
  expect(Object.keys(JSON.parse(lines[1]))).toEqual([
    "id",
    "version",
    "createdAt",
    "neverAsked",
    "confirmed",
    "corrected",
    "doubted",
    "data",
  ]);
  expect(parse(table.stdout, { columns: true })[0]).toMatchObject({ _id: id, _extras: '{"colour":"red"}' });
});

test("the ending of --out chooses the format, and a failed export leaves the file", async () => {
  const { folder: cwd, store, activate } = project();
  await activate("order", ORDER);
  await store.addRecord("order", { id: "o1" });
  await gedanken(["export", "order", "--out", "orders.xlsx"], { cwd });
  const workbook = readFileSync(join(cwd, "orders.xlsx"));

  expect(workbook.includes("xl/worksheets/sheet1.xml")).toBe(true);
  expect(
    await gedanken(["export", "order", "--table", "/id", "--out", "orders.xlsx"], { cwd }),
  ).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no list at /id"),
  });
  expect(readFileSync(join(cwd, "orders.xlsx"))).toEqual(workbook);
});

test("`only` chooses the records", async () => {
  const { store, activate } = project();
  await activate("order", ORDER);
  const [, second] = await saveDocument(store, "a.txt", "h", "order", [{ id: "o1" }, { id: "o2" }]);
  let text = "";
  for await (const piece of exportChunks(await DatasetReader.open(coreOf(store), "order"), {
    format: "csv",
    only: ({ id }) => id === second,
  }))
    text += piece as string;

  expect(text).toBe("id\no2\n");
});

test("an ending of a format that is not written is refused, unless --format says what to write", async () => {
  const { folder: cwd, store, activate } = project();
  await activate("order", ORDER);
  await store.addRecord("order", { id: "o1" });
  const written = async (file, ...options) => {
    const { status, stderr } = await gedanken(["export", "order", "--out", file, ...options], { cwd });
    return status === 0 ? readFileSync(join(cwd, file), "latin1") : { status, stderr };
  };

  for (const file of ["x.json", "x.xls", "x.csv.gz"])
    expect(await written(file)).toEqual({ status: 2, stderr: expect.stringContaining(".parquet") });
  expect(readdirSync(cwd)).toEqual(["output_models"]);
  expect(await written("x.txt", "--format", "csv")).toBe("id\no1\n");
  expect(await written("x.ndjson")).toBe(orders(1));
  expect(await written("plain")).toBe(orders(1));
  expect(await written("X.TSV", "--with-source")).toMatch(/^id\t_source\t/);
  expect(await written("x.parquet")).toMatch(/^PAR1.*PAR1$/s);
});

test("--unique says by what it told records apart", async () => {
  const { folder: cwd, store, activate } = project();
  await activate("order", ORDER);
  for (const id of ["o1", "o2", "o1"]) await store.addRecord("order", { id });

  expect(await gedanken(["export", "order", "--unique"], { cwd })).toMatchObject({
    stdout: orders(["o2", "o1"]),
    stderr: expect.stringMatching(/Left out 1 older record with the same values. order has no key/),
  });
  await store.configure({ key: ["/id"] }, "order");
  expect((await gedanken(["export", "order", "--unique"], { cwd })).stderr).toBe(
    "Left out 1 older record with the same /id.\n",
  );
});
