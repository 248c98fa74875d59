import { expect, test } from "vitest";
import { convertScalar, wantedBy } from "../../../src/documents/content/convert-scalar.js";
import { readDate } from "../../../src/documents/spellings/read-date.js";
import { readNumber } from "../../../src/documents/spellings/read-number.js";

test.each([
  ["12", { undefined: "12" }],
  ["−12.00", { ".": "-12.00" }],
  ["1250,50", { ",": "1250.50" }],
  ["1.250,50", { ",": "1250.50" }],
  ["１，２５０．５０", { ".": "1250.50" }],
  ["1,250.50", { ".": "1250.50" }],
  ["1,250", { ".": "1250", ",": "1.250" }],
  ["0,250", { ",": "0.250" }],
  ["1.250.000", { ",": "1250000" }],
  ["1\u202f250,5", { ",": "1250.5" }],
  ["1'250", { undefined: "1250" }],
  ["12,34,567.80", { ".": "1234567.80" }],
  ["(1,250.50)", { ".": "-1250.50" }],
  ["12,50-", { ",": "-12.50" }],
  ["99999999999999.99", { ".": "99999999999999.99" }],
  ...["007", "$5", "(3)", "1,2,3", "1.250 000", "1.2.3", "", "-", "12e5"].map((text) => [text, {}]),
])("the number %j reads as %j", (text, expected) => {
  expect(Object.fromEntries(readNumber(text).map((one) => [one.decimalMark, one.decimal]))).toEqual(expected);
});

test.each([
  ...[
    "2026-03-04",
    "2026/3/4",
    "2026年3月4日",
    "4 March 2026",
    "March 4th, 2026",
    "04-Mar-26",
    "04MAR2026",
    "4. März 2026",
    "4 de marzo de 2026",
  ].map((text) => [text, { undefined: "2026-03-04" }]),
  ["04/03/2026", { dmy: "2026-03-04", mdy: "2026-04-03" }],
  ["25.03.26", { dmy: "2026-03-25" }],
  ["3-25-1999", { mdy: "1999-03-25" }],
  ...["31/02/2026", "2026-13-01", "4 Apples 2026", "March 2026", "1.2.3", "04/03-2026"].map((text) => [
    text,
    {},
  ]),
])("the date %j reads as %j", (text, expected) => {
  expect(Object.fromEntries(readDate(text).map((one) => [one.order, one.iso]))).toEqual(expected);
});

test("a spreadsheet's error in CSV is no value in a field of numbers", () => {
  const wanted = wantedBy([{ type: "number" }]);

  expect(["#DIV/0!", "#NAME?", "#12"].map((cell) => convertScalar(cell, wanted))).toEqual([
    undefined,
    undefined,
    "#12",
  ]);
});
