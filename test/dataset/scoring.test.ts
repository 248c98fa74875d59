import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { matchSources } from "../../src/dataset/scoring/match-sources.js";
import { scoreDocuments } from "../../src/dataset/scoring/score-documents.js";

const document = (expected: unknown[], actual: unknown[]) => ({
  source: "a.txt",
  expected,
  actual: actual.map((data, index) => ({ id: `r${index}`, data })),
});
const score = (...pairs: [unknown, unknown][]) =>
  scoreDocuments(pairs.map(([gold, data]) => document([gold], [data])));

test.each([
  ["Harbour  Paper", "HARBOURPAPER", 1],
  ["Harbour Paper", "Harbour Papers", 0],
  ["1,250.50", 1250.5, 1],
  ["$12.50", "12.5", 1],
  [-12, 12, 0],
  ["007", 7, 0],
  ["9007199254740993", "9007199254740992", 0],
  ["4 March 2026", "2026-03-04", 1],
  ["04.03.2026", "04/03/2026", 1],
  ["04/03/2026", "03/04/2026", 0],
  ["2026-03-04", "2026-03-04T00:00:00Z", 1],
  ["2026-03-04T10:00:00+01:00", "2026-03-04T09:00:00Z", 1],
  ["TRUE", true, 1],
  [false, 0, 0],
  ["a", ["a"], 1],
])("gold %j against %j scores %i", (gold, value, f1) => {
  expect(score([{ a: gold }, { a: value }]).fields["/a"].f1).toBe(f1);
});

test("a field's other dates tell day from month", () => {
  const pairs = (iso): any => [
    [{ a: "04/03/2026" }, { a: iso }],
    [{ a: "25/03/2026" }, { a: "2026-03-25" }],
  ];

  expect([score(...pairs("2026-03-04")).f1, score(...pairs("2026-04-03")).f1]).toEqual([1, 0.5]);
});

test("a wrong value costs precision and recall, a missing one recall, and an extra one precision", () => {
  const scores = score(
    [
      { to: "Ada", total: 1, po: null },
      { to: "Ada", total: 2, po: "X", note: "unlabelled" },
    ],
    [
      { to: "Bo", total: 3, po: "" },
      { to: "Bo", total: null },
    ],
  );

  expect(scores).toMatchObject({
    precision: 2 / 4,
    recall: 2 / 4,
    correct: 2,
    wrong: 1,
    missing: 1,
    extra: 1,
    unscored: ["/note"],
  });
  expect(Object.keys(scores.fields)).toEqual(["/total", "/po", "/to"]);
  expect(scores.fields["/total"].examples[0]).toEqual({
    source: "a.txt",
    id: "r0",
    path: "/total",
    expected: 1,
    actual: 2,
  });
});

test("lists are aligned for the most agreement, where taking the best pair first would fall short", () => {
  const gold = [
    { a: 1, b: 1, c: 1, d: 1, e: 1 },
    { a: 1, b: 1, c: 2, d: 2, e: 2 },
  ];
  const data = [
    { a: 1, b: 1, c: 1, d: 0, e: 0 },
    { a: 0, b: 0, c: 0, d: 1, e: 1 },
  ];

  expect(score([{ lines: gold }, { lines: data }]).correct).toBe(4);
  expect(score([{ tags: ["x", "y", "y"] }, { tags: ["Y", "z", "x"] }]).fields["/tags"]).toMatchObject({
    correct: 2,
    wrong: 1,
  });
  expect(score([{ lines: [] }, { lines: [{ sku: "a" }] }]).fields["/lines/*/sku"].extra).toBe(1);
});

test("a document's records are aligned like a list", () => {
  const [gold, records] = [
    [{ n: 1 }, { n: 2 }],
    [{ n: 2 }, { n: 2 }, { n: 1 }],
  ];

  expect(scoreDocuments([document(gold, records)])).toMatchObject({ correct: 2, extra: 1 });
  expect(scoreDocuments([document(gold, records)], { reviewed: new Map() }).f1).toBe(1);
  expect(scoreDocuments([document(gold, [])])).toMatchObject({ missing: 2, f1: 0 });
});

test("the pairing of items is as good as the best of all permutations", () => {
  const matrix = fc
    .nat(5)
    .chain((width) =>
      fc.array(fc.array(fc.nat(4), { minLength: width, maxLength: width }), { maxLength: 5 }),
    );
  const best = ([row, ...rest]: number[][], used: number[] = []): number =>
    row === undefined
      ? 0
      : Math.max(
          best(rest, used),
          ...row.map((gain, column) => (used.includes(column) ? 0 : gain + best(rest, [...used, column]))),
        );
  fc.assert(
    fc.property(matrix, (gains) => {
      // A gold item and an extracted one share as many values as their gain.
      const fields = (row, column) =>
        Array.from({ length: gains[row][column] }, (_, at) => [`${row} ${column} ${at}`, 1]);
      const gold = gains.map((each, row) =>
        Object.fromEntries(each.flatMap((_, column) => fields(row, column))),
      );
      const items = (gains[0] ?? []).map((_, column) =>
        Object.fromEntries(gains.flatMap((_, row) => fields(row, column))),
      );

      expect(score([{ items: gold }, { items }]).correct).toBe(best(gains));
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe("a typed source", () => {
  const stored = ["inbox/März.pdf", "inbox/orders.csv#1", "inbox/orders.csv#2", "2025/a.txt", "2026/a.txt"];

  test.each([
    ["./inbox/März.pdf ", ["inbox/März.pdf"]],
    ["Ma\u0308rz.pdf", ["inbox/März.pdf"]],
    [String.raw`C:\work\inbox\märz.PDF`, ["inbox/März.pdf"]],
    ["März", ["inbox/März.pdf"]],
    ["orders.csv#2", ["inbox/orders.csv#2"]],
    ["orders.csv", ["inbox/orders.csv#1", "inbox/orders.csv#2"]],
    ["2026/a.txt", ["2026/a.txt"]],
  ])("%j matches %j", (typed, sources) => {
    expect(matchSources([typed], stored).get(typed)).toEqual({ sources });
  });

  test.each([
    ["a.txt", ["2025/a.txt", "2026/a.txt"]],
    ["2024/a.txt", []],
    ["März.txt", []],
    ["orders.csv#3", []],
  ])("%j matches nothing, and has the candidates %j", (typed, candidates) => {
    expect(matchSources([typed], stored).get(typed)).toEqual({ candidates });
  });

  test("does not take a document that another names exactly", () => {
    expect(matchSources(["a.txt", "sub/a.txt"], ["sub/a.txt"]).get("a.txt")).toEqual({ candidates: [] });
  });
});
