import { expect, test } from "vitest";
import { RowIndex } from "../../../src/dataset/views/table/row-index.js";

const text = { type: "string" };
const object = (properties) => ({ type: "object", properties });

function indexOf(properties, records, more = (_number) => ({})) {
  const index = new RowIndex(object(properties));
  for (const [number, data] of records.entries())
    index.put({ id: `id${number}`, revision: "1", data, ...more(number) });
  return index;
}
const select = (index, query) => index.select(query).map(({ id }) => Number(id.slice(2)));
const columnOf = (values, schema = text) =>
  indexOf(
    { a: schema },
    values.map((a) => ({ a })),
  );

test.each([
  ["money", ["($2,000.00)", "-$3.00", "$45.10", "$45.9", "$1,250", "$1,250.50", "n/a"]],
  ["a decimal comma", ["9,50 €", "999,00 €", "1.250 €", "1.250,50 €"]],
  ["both marks", ["$45.10", "999,50 €", "€1.250", "$1,300", "RM 2,000.00"]],
  ["numbers as text", ["-10", "-2", "0.25", "0.5", "007", "10", "1,000", "pending", "n/a"]],
  ["numbers with a unit", ["12.45 kg", "12.5 kg", "1,250 kg"]],
  ["percentages", ["7.25%", "7.5%", "19%"]],
  ["written dates", ["31 Dec 2025", "January 5, 2026", "2026-01-20", "Tue, 3 Feb 2026", "April 2026", ""]],
  ["days first", ["05/01/2026", "01/02/2026", "25/02/2026"]],
  ["months first", ["01/05/2026", "02/01/2026", "02/25/2026"]],
  [
    "instants",
    [
      "2026-03-05T01:00:00+09:00",
      "2026-03-04T17:00:00.5Z",
      "4 March 2026, 6:15 PM",
      "Wed, 4 Mar 2026 16:00:00 -0500",
    ],
  ],
  ["times of day", ["12:05 AM", "09:00:00+02:00", "9:30 am", "12:00 PM", "1:15 PM", "22:00"]],
  ["codes", ["A-2", "A-10", "b-1"]],
])("a column of %s sorts by value", (_kind, values) => {
  const index = columnOf(values.toReversed());

  expect(index.slice({ sort: "/a" }, 0, 99).rows.map(({ cells }) => cells[0])).toEqual(values);
});

test("a number's field that also takes text sorts by value, with the text last both ways", () => {
  const index = columnOf([1.125, "n/a", -3, 1.5, 1e21, "ask"], { type: ["number", "string"] });

  expect(select(index, { sort: "/a" })).toEqual([2, 0, 3, 4, 5, 1]);
  expect(select(index, { sort: "-/a" })).toEqual([4, 3, 0, 2, 5, 1]);
});

test("a late cell that shows the month to come first puts the rows in a new order", () => {
  const index = columnOf([...Array(300).fill("02/01/2026"), "01/05/2026"]);
  expect(select(index, { sort: "/a" })[0]).toBe(0);

  index.put({ id: "id301", revision: "1", data: { a: "02/25/2026" } });

  expect(select(index, { sort: "/a" })[0]).toBe(300);
});

const orders = () =>
  indexOf(
    {
      status: text,
      "Claim Date": text,
      Date: text,
      total: { type: "number" },
      price: text,
      tags: { type: "array", items: text },
      lines: { type: "array", items: object({ sku: text, note: text }) },
    },
    [
      { status: "paid", "Claim Date": "2026-03-04T23:30:00-05:00", total: 15776.7, tags: ["a", "b"] },
      {
        status: "unpaid",
        Date: "2026-01-01",
        total: 115776.7,
        lines: [{ sku: "A1", note: "Cafe\u0301\u00a0Noir" }],
      },
      {
        status: "partly paid",
        "Claim Date": "5 March 2025",
        price: "$15,776.70",
        lines: [{ sku: "B2", note: "A1" }],
      },
      { status: " ", total: 0, price: "15.776,70 €", tags: ["b"] },
    ],
    (number) => ({
      source: `archive/${number < 2 ? "one" : "two"}/o.csv#${number + 1}`,
      document: { file: "o.csv", row: number + 1 },
      extras: { seal: "secret" },
    }),
  );

test.each([
  ["Claim Date:2026", [0]],
  ['"claim date": 2026', [0]],
  ["claim_date:march", [2]],
  ["Date:2026", [1]],
  ["Claim Date:", [0, 1, 2, 3]],
  ["status:paid", [0, 2]],
  ["15776.70", [0, 2, 3]],
  ["$15,776.70", [0, 2, 3]],
  ["total:15776.70", [0]],
  ["lines.sku:A1", [1]],
  ["lines[].sku:a1", [1]],
  ["note:A1", [2]],
  ['"café noir"', [1]],
  ["cafe", [1]],
  ["source:two", [2, 3]],
  ["archive", []],
  ["secret", []],
  ["d1", []],
  ["id2", [2]],
])("the search %s finds %j", (search, found) => {
  expect(select(orders(), { search })).toEqual(found);
});

test("a cell that matches out of sight is shown from the match", () => {
  const [row] = columnOf([`${"word ".repeat(60)}needle`]).slice({ search: "needle" }, 0, 1).rows;

  expect(row.cells).toEqual(["…rd word needle"]);
});

test.each([
  [{ "/status": { values: ["paid"] } }, [0]],
  [{ "/status": { values: ["paid", ""] } }, [0, 3]],
  [{ "/total": { values: [""] } }, [2]],
  [{ "/total": { from: "0", to: "15776.7" } }, [0, 3]],
  [{ "/total": { to: "0" } }, [3]],
  [{ "/price": { from: "15776" } }, [2, 3]],
  [{ "/Claim Date": { from: "2026-01-01", to: "2026-03-04" } }, [0]],
  [{ "/tags": { values: ["b"] }, "/total": { from: "1" } }, [0]],
  [{ source: { values: ["archive/one/o.csv", "archive/two/o.csv#4"] } }, [0, 1, 3]],
  [{ "/total": { from: "much" } }, []],
  [{ "/renamed": { values: ["paid"] } }, []],
])("the column filters %j select %j", (where, found) => {
  expect(select(orders(), { where: JSON.stringify(where) })).toEqual(found);
});

test("a column offers its values under the other filters, and a damaged filter is refused", () => {
  const where = JSON.stringify({ "/tags": { values: ["a"] }, "/total": { to: "20000" } });

  expect(orders().values("/tags", { where }, "").values).toEqual([
    ["a", 1],
    ["b", 2],
  ]);
  expect(orders().values("/status", {}, "paid").total).toBe(3);
  expect(() => orders().select({ where: where.slice(0, -3) })).toThrow("cannot be read");
});
