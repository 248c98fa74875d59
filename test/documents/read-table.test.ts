import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { extract } from "../../src/extract/extract.js";
import { project, readFile } from "../extract/support.js";
import { read } from "./read-bytes.js";

const CLEAN = 'id,name,total\n007,"Café, Luna",12.5\n12345678901234567890,Ash,-3\n';
const rowsOf = async (content: string) =>
  (await readFile("a.csv", content)).map((found) => found.reason ?? JSON.parse(found.text));

test("each row is a document of strings, numbered from 1", async () => {
  expect(await readFile("a.csv", CLEAN)).toMatchObject([
    { source: "a.csv#1", format: "csv", text: '{"id":"007","name":"Café, Luna","total":"12.5"}' },
    { source: "a.csv#2", text: '{"id":"12345678901234567890","name":"Ash","total":"-3"}' },
  ]);
});

test.each(
  Object.entries({
    "a byte order mark": `\ufeff${CLEAN}`,
    "Windows line ends": CLEAN.replaceAll("\n", "\r\n"),
    "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
    "decomposed accents": CLEAN.normalize("NFD"),
    semicolons: "id;name;total\n007;Café, Luna;12.5\n12345678901234567890;Ash;-3",
    tabs: "id\tname\ttotal\n007\tCafé, Luna\t12.5\n12345678901234567890\tAsh\t-3",
    "Excel's separator line": "sep=|\nid|name|total\n007|Café, Luna|12.5\n12345678901234567890|Ash|-3",
    "spaces around cells": 'id , name,total\n007, "Café, Luna" , 12.5\n12345678901234567890,Ash ,-3\n',
    "empty rows": `\n${CLEAN.replace("\n1", "\n,,\n  \n1")},,\n\n`,
    "a title": `Orders in March\n${CLEAN}`,
    "a padded title": `Orders,,\n,,\n${CLEAN}`,
    "export details": `Exported by,Ada\nDate,2026-03-01\n\n${CLEAN}`,
    "an empty last column": CLEAN.replaceAll("\n", ",\n"),
    "columns in another order": 'total,id,name\n12.5,007,"Café, Luna"\n-3,12345678901234567890,Ash\n',
  }),
)("a table with %s gives the same sources and hashes as a clean one", async (_, content) => {
  const identities = async (text: string) =>
    (await readFile("a.CSV", text)).map(({ source, hash }) => [source, hash]);

  expect(await identities(content)).toEqual(await identities(CLEAN));
});

test("a title that is passed over is mentioned", async () => {
  const { folder, store } = project({ "a.csv": `Orders in March\n${CLEAN}` });
  const notes: unknown[] = [];
  await extract(folder, { store, onEvent: (event) => event.kind === "note" && notes.push(event) });

  expect(notes).toEqual([{ kind: "note", source: "a.csv", message: expect.stringContaining("line 2") }]);
});

test("unnamed and repeated columns keep their values under names of their own", async () => {
  expect(await rowsOf(",tag,tag,tag_2,__proto__\n1,a,b,c,d\n")).toEqual([
    JSON.parse('{"column_1":"1","tag":"a","tag_3":"b","tag_2":"c","__proto__":"d"}'),
  ]);
});

test.each([
  ["one column", "name\nAda\nGrace\n", { name: "Ada" }],
  ["years as names", "country,2024,2025\nIE,1,2\n", { country: "IE", 2024: "1", 2025: "2" }],
  ["decimal commas", "net;gross\n1,5;2,5\n3,5;4,5\n", { net: "1,5", gross: "2,5" }],
  ["an inch mark", 'item,qty\n5" pipe,2\n', { item: '5" pipe', qty: "2" }],
  ["an empty cell between tabs", "a\tb\tc\n\t\tx\n", { a: "", b: "", c: "x" }],
  ["a line break in a cell", 'a,b\r\n"x\r\ny",1\r\n', { a: "x\ny", b: "1" }],
])("a table with %s is read as it is meant", async (_, content, first) => {
  expect((await rowsOf(content))[0]).toEqual(first);
});

test.each([
  ["too many cells", "2,Smith, Jo,5", /line 3 has 4 cells, but the header on line 1 has 3/],
  ["too few cells", "2,Jo", /line 3 has 2 cells/],
  ["the header again", "id,name,total", /repeats the header/],
  ["totals", "Total,,9", /row of totals/],
  ["a quote that the next row closes", '2,"Jo,5\n4,"Al",6', /quote that is never closed/],
  ["too much text", `2,${"x".repeat(500_001)},5`, /limit of 500,000 characters/],
])("a row with %s fails alone", async (_, row, reason) => {
  expect(await rowsOf(`id,name,total\n1,Ada,4\n${row}\n3,Bo,5\n`)).toEqual([
    { id: "1", name: "Ada", total: "4" },
    expect.stringMatching(reason),
    { id: "3", name: "Bo", total: "5" },
  ]);
});

test("a quote that is never closed keeps the rows before it, and says that the rest was not read", async () => {
  expect(await readFile("a.csv", 'id,name\n1,Ada\n2,"Jo\n3,Bo\n')).toMatchObject([
    { source: "a.csv#1" },
    { source: "a.csv", reason: expect.stringMatching(/line 3 is never closed.*\n.*number 1 was read/) },
  ]);
});

test.each([
  ["no header", "1,Ada,2026-03-01\n2,Bo,2026-03-02\n", /has no header/],
  ["a row of units", "part,mass\n,kg\nbolt,2\nnut,1\n", /both look like headers/],
  ["a row of groups", "Who,,Values,\nid,name,net,gross\n1,Ada,2,3\n", /both look like headers/],
  ["one column of unquoted commas", "name\nSmith, Jo\nDoe, Al\n", /may be a title/],
  ["only a header", "id,name\n", /no documents/],
])("a table with %s is refused with the cause", async (_, content, reason) => {
  expect(await rowsOf(content)).toEqual([expect.stringMatching(reason)]);
});

test("any cells come back from a table written with any delimiter", async () => {
  const { write, read: readAll } = project();
  const cell = fc
    .string({ unit: fc.constantFrom(..."ab é,;|\t\"'\n=".split("")) })
    .map((text) => text.trim());
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 });

  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (cells, delimiter) => {
      const records = cells.map(([left, right], index) => ({ id: String(index), left, right }));
      write("a.csv", stringify(records, { header: true, delimiter }));

      expect((await readAll()).map(({ text, reason }) => reason ?? JSON.parse(text))).toEqual(records);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test.each([
  ["labels and values", "Label:;1,50\n", ""],
  ["padded labels and values", "Label;Value;\n", ""],
  ["lines with another delimiter", "Balance: 1,234.00\n", "\n"],
  ["lines as wide as the table", "Balance:;1,50;EUR\n", "\n"],
])("a short table is found below a dozen %s", async (_, line, gap) => {
  expect(
    await rowsOf(`${line.repeat(12)}${gap}Date;Text;Amount\n03.03.2025;A;-1,50\n04.03.2025;B;2,00\n`),
  ).toEqual([
    { Date: "03.03.2025", Text: "A", Amount: "-1,50" },
    { Date: "04.03.2025", Text: "B", Amount: "2,00" },
  ]);
});

test("rows of two cells are not taken for a preamble because wider ones follow", async () => {
  const rows = await rowsOf("name,city\nAda,Rome\nBo,Oslo\nCy,Bern\nDoe,Al,Graz\nPoe,Ed,Linz\n");

  expect(rows.slice(2, 4)).toEqual([{ name: "Cy", city: "Bern" }, expect.stringMatching(/has 3 cells/)]);
});

test("without a header, every row is data and the columns are numbered, in extract() too", async () => {
  const content = "sep=;\n1;Ada;;x\n2;;;y\n3;Cy;;z;w\n";
  const { folder, store } = project({ "a.csv": "Ada,4\nBo,5\n" });

  expect((await read("a.csv", content, { header: false })).texts).toEqual([
    '{"column_1":"1","column_2":"Ada","column_4":"x"}',
    '{"column_1":"2","column_2":"","column_4":"y"}',
    expect.stringMatching(/line 4 has 5 cells, but most rows have 4/),
  ]);
  expect(await extract(folder, { store, header: false })).toMatchObject({ recorded: 2, failed: [] });
});

test.each([
  "Ada,Rome\nBo,Oslo\n",
  "Ada,ada@example.com\nBo,bo@example.com\n",
  "A-17,Lamp,$4.50\nA-18,Desk,$9.00\n",
  "Ada,1990\nBo,1985\n",
  "Lamp,2000\nDesk,150\n",
  "1,Ada,\n2,Bo,2026-03-04\n",
  "Lamp,n/a\nDesk,3\nRug,4\n",
  "Ada\nBo\n",
])("the first row of %j is not taken for a header without a word", async (content) => {
  const { texts, notes } = await read("a.csv", content);

  expect([...texts, ...notes].join()).toContain("--no-header");
});

test.each([
  "Name,City\nAda,Rome\n",
  "pet,sort\nRex,Dog\n",
  "Ware,Q1\nLamp,4\n",
  "Maa,2024,2025\nIE,1,2\n",
  "Kes,Post\nAda,a@example.com\n",
])("the header of %j needs no note", async (content) => {
  expect(await read("a.csv", content)).toMatchObject({ documents: [{ format: "csv" }], notes: [] });
});

test("a second table below an empty line has its own header", async () => {
  expect(await rowsOf("item,qty\nLamp,2\nDesk,3\n\ndepot,staff,rent\nLeeds,12,900\n")).toEqual([
    { item: "Lamp", qty: "2" },
    { item: "Desk", qty: "3" },
    { depot: "Leeds", staff: "12", rent: "900" },
  ]);
});
