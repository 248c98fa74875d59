import { expect, test } from "vitest";
import { RowIndex } from "../../../src/dataset/views/table/row-index.js";

const text = { type: "string" };
const object = (properties) => ({ type: "object", properties });
const SCHEMA = object({
  total: { type: ["number", "null"] },
  seller: object({ name: text }),
  lines: { type: "array", items: object({ sku: text }) },
});
const doubt = (weight) => ({ kind: "model", path: "/total", message: "Faint.", weight });

function indexOf(...records) {
  const index = new RowIndex(SCHEMA);
  for (const [number, data] of records.entries()) index.put({ id: `#${number}`, revision: "1", data });
  return index;
}
const select = (index, query) => index.select(query).map(({ id }) => Number(id.slice(1)));

test("an object is spread over columns, and a list is one cell", () => {
  const { columns, rows } = indexOf({
    total: 5,
    seller: { name: "a\u001fb" },
    lines: [{ sku: "x" }, { sku: "y" }],
  }).slice({}, 0, 10);

  expect(columns.map(({ path, kind }) => [path, kind])).toEqual([
    ["/total", "number"],
    ["/seller/name", "text"],
    ["/lines", "text"],
  ]);
  expect(rows[0].cells).toEqual(["5", "a␟b", "x; y"]);
});

test("numbers sort by value and text as people read it, with empty cells last both ways", () => {
  const index = indexOf(
    { total: 10, seller: { name: "b10" } },
    { total: null },
    { total: -2.5, seller: { name: "B9" } },
    { total: 9, seller: { name: "Ä" } },
  );

  expect(select(index, { sort: "/total" })).toEqual([2, 3, 0, 1]);
  expect(select(index, { sort: "-/total" })).toEqual([0, 3, 2, 1]);
  expect(select(index, { sort: "/seller/name" })).toEqual([3, 2, 0, 1]);
  expect(select(index, { sort: "/nothing", filter: "constructor" })).toEqual([0, 1, 2, 3]);
});

test.each([
  ["MÜLLER", [0]],
  ["tape müller", [0]],
  ['"paper tape"', [0]],
  ["seller.name:tape", [1]],
  ["10:30", [1]],
  ["hidden", []],
  ["(a+", [2]],
  [".*", []],
])("the search %s finds %j", (search, found) => {
  const index = indexOf(
    { seller: { name: "Müller" }, lines: [{ sku: "paper tape" }] },
    { seller: { name: "Tape and paper, at 10:30" }, undeclared: "hidden" },
    { seller: { name: "(a+b)" } },
  );

  expect(select(index, { search })).toEqual(found);
});

test("a changed record moves within the latest sort and search", () => {
  const index = indexOf({ total: 10 }, { total: 11 }, { total: 3 });
  const query = { sort: "/total", search: "total:1" };
  expect(select(index, query)).toEqual([0, 1]);

  index.put({ id: "#2", revision: "2", data: { total: 1 } });
  index.remove(["#0"]);

  expect(select(index, query)).toEqual([2, 1]);
});

test("doubts are ranked, and a record keeps its neighbours once its own are resolved", () => {
  const index = indexOf({}, {}, {}, {});
  for (const [number, weight] of [0.2, 0.9, 0.5].entries()) index.setDoubts(`#${number}`, [doubt(weight)]);
  const query = { filter: "doubts" };
  expect(select(index, query)).toEqual([1, 2, 0]);

  index.setDoubts("#2", []);

  expect(index.neighbours("#2", query)).toEqual({ total: 2, previous: "#1", next: "#0", nextDoubt: "#0" });
  expect(index.neighbours("#0", query)).toEqual({ position: 2, total: 2, previous: "#1", nextDoubt: "#1" });
});
