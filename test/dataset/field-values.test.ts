import { expect, test } from "vitest";
import { parseFieldValue } from "../../src/dataset/field-values.js";

const parse = (field, text) => parseFieldValue(text, { type: "object", properties: { x: field } }, "/x");

test.each([
  ["string", "007", "007"],
  ["string", "12", "12"],
  ["string", "null", "null"],
  ["string", '"quoted"', '"quoted"'],
  [["string", "null"], "null", null],
  [["string", "number"], "12", 12],
  [["string", "number"], '"12"', "12"],
  ["number", " 1.125 ", 1.125],
  ["number", "0.250", 0.25],
  ["number", "1e3", 1000],
  ["number", "1.250,50", 1250.5],
  ["number", "9007199254740993", "9007199254740993"],
  ["number", "1.284,50 €", 1284.5],
  ["boolean", "No", false],
  ["array", '["a"]', ["a"]],
])("a field of type %j reads %j as %j", (type, text, value) => {
  expect(parse({ type }, text)).toEqual(value);
});

test("a number that has two readings is refused with both", () => {
  expect(() => parse({ type: "number" }, "1,250")).toThrow("1250 or 1.25");
  expect(() => parse({ type: "number" }, "1.250")).toThrow("1.25 or 1250");
});

test("a date field reads a date as documents write it, unless that has two readings", () => {
  const date = { anyOf: [{ type: "string", format: "date" }, { type: "null" }] };

  expect(["4. März 2026", "25/03/2026", "04.04.2026", "2026-02-30"].map((text) => parse(date, text))).toEqual(
    ["2026-03-04", "2026-03-25", "2026-04-04", "2026-02-30"],
  );
  expect(() => parse(date, "04/03/2026")).toThrow("2026-03-04 or 2026-04-03");
});
