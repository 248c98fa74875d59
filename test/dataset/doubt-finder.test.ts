import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DoubtFinder } from "../../src/dataset/doubts/doubt-finder.js";
import { scoreOf } from "../../src/dataset/doubts/doubt.js";

const object = (properties = {}) => ({ type: "object", properties }) as any;
const times = (length: number, make: (index: number) => object) =>
  Array.from({ length }, (_, index) => make(index));

/** Each doubt as `id path kind`, for records given as `{ data, text, ... }`. */
function doubtsIn(records: any[], schema = object()) {
  const finder = new DoubtFinder(schema);
  for (const [index, { text, ...record }] of records.entries())
    finder.put({ id: `r${index}`, source: "a.txt", ...record }, text);
  return records
    .map((_, index) => ({ id: `r${index}`, doubts: finder.doubtsOf(`r${index}`) }))
    .sort((a, b) => scoreOf(b.doubts) - scoreOf(a.doubts))
    .flatMap(({ id, doubts }) => doubts.map(({ path, kind }) => `${id} ${path} ${kind}`));
}

describe("a value that is not in its document", () => {
  test("is a doubt, in any spelling that the locator knows", () => {
    const data = { to: "Ada", total: 1250.5, lines: [{ sku: "A-17" }, { sku: "A-18" }], due: "2026-03-04" };

    expect(doubtsIn([{ data, text: "ADA owes 1.250,50 for A-17 by 4 March 2026" }])).toEqual([
      "r0 /lines/1/sku not_found",
    ]);
  });

  test("is none without a text, or when it is derived", () => {
    const schema = object({ mood: { enum: ["calm", "angry"] }, gist: { description: "In your own words." } });
    const prose =
      "The customer says that the parcel came late and asks us to pay the postage back to her soon.";
    const data = {
      mood: "calm",
      gist: "Late",
      shortSummary: "Late",
      tags: ["post"],
      paid: true,
      note: prose,
      summary: { total: 7 },
    };

    expect(doubtsIn([{ data, text: "Hello" }], schema)).toEqual(["r0 /summary/total not_found"]);
    expect(doubtsIn([{ data }], schema)).toEqual([]);
  });

  test.each([
    ["Total 8", { reader: 3, sawPictures: true }, 0],
    ["[picture] Total 8", { reader: 3 }, 1],
    ["[picture] Total 8", { reader: 2 }, 0],
    ["Total 8", { reader: 2 }, 1],
  ])("in %j, read as %j, gives %i doubts", (text, document, count) => {
    expect(doubtsIn([{ data: { total: 7 }, text, document }])).toHaveLength(count);
  });

  test("is none in a field whose namesakes are seldom in the document", () => {
    const names = ["cash", "debt", "stock", "sales", "tax"];
    const data = Object.fromEntries(
      names.map((name, index) => [name, { period: "FY25", value: 101 + index }]),
    );

    expect(doubtsIn([{ data, text: "101 102 103 104" }])).toEqual(["r0 /tax/value not_found"]);
  });

  test("is none in a field whose values are seldom in their documents", () => {
    const records = times(6, (index) => ({
      data: { city: "Tartu", region: "Baltics" },
      text: index === 5 ? "Riga" : "Tartu",
    }));

    expect(doubtsIn(records)).toEqual(["r5 /city not_found"]);
  });
});

describe("a number's sign", () => {
  test.each([
    ["Balance -45.10", -1],
    ["Balance −$45.10", -1],
    ["Balance EUR -45,10", -1],
    ["Balance RM-45.10", -1],
    ["Balance (45.10)", -1],
    ["Balance $ (45.10)", -1],
    ["Balance (€45.10)", -1],
    ["Balance 45.10-\n", -1],
    ['{"balance":-45.1}', -1],
    ["Balance 45.10", 1],
    ["Range 40.00-45.10", 0],
    ["Balance-----45.10", 0],
    ["Balance - 45.10", 0],
    ["Rate (45.1%)", 0],
    ["Balance 45.10 CR", 0],
    ["Paid 45.10, balance -45.10", 0],
    ["Balance\n45.10", 0],
  ])("in %j is %i, where 0 is either", (text, sign) => {
    for (const [balance, own] of [
      [45.1, 1],
      [-45.1, -1],
      ["45.10", 1],
      ["-45.10", -1],
    ])
      expect(doubtsIn([{ data: { balance }, text }]), String(balance)).toEqual(
        sign === -Number(own) ? ["r0 /balance other_sign"] : [],
      );
  });

  test("may differ in a field that always drops it", () => {
    const fees = (count) =>
      times(count, (index) => ({ data: { fee: 11 + index }, text: `Fee -${11 + index}.00` }));

    expect(doubtsIn(fees(2))).toHaveLength(2);
    expect(doubtsIn(fees(5))).toEqual([]);
  });
});

describe("an outlier", () => {
  const withOdd = (count: number, usual: (index: number) => unknown, ...odd: unknown[]) =>
    doubtsIn(
      [...odd, ...Array.from({ length: count }, (_, index) => usual(index))].map((value) => ({
        data: { value },
      })),
    );

  test.each([
    ["an amount that lost its decimal point", 30, (index) => 100 + 7 * index, 21_450],
    ["an amount that gained one", 30, (index) => 100 + 7 * index, 1.25],
    ["a lone negative", 30, (index) => 100 + index, -110],
    ["a date in another decade", 30, (index) => `2026-03-${10 + (index % 18)}`, "2062-03-12"],
    ["a code of another form", 60, (index) => `INV-${1000 + index}`, "70219"],
    ["a misspelt choice", 60, (index) => (index % 3 ? "EUR" : "USD"), "EUT"],
    ["one among very many", 20_000, (index) => 1 + (index % 97), 1e7],
  ])("is %s", (_, count, usual, odd) => {
    expect(withOdd(count, usual, odd)).toEqual(["r0 /value outlier"]);
    expect(withOdd(count, usual)).toEqual([]);
  });

  test("must be rare, among enough values", () => {
    expect(withOdd(30, (index) => 100 + index, 9e4, 9e4, 9e4, 9e4)).toEqual([]);
    expect(withOdd(5, (index) => 100 + index, 9e4)).toEqual([]);
  });
});

test("stored doubts and corrections without a place rank first, and a person's word settles a doubt", () => {
  const doubts = [{ path: "/due", kind: "model", message: "The day is smudged." }];
  const record = { data: { total: 7, due: "2026-03-04" }, text: "4 March 2026", doubts };

  expect(
    doubtsIn([
      { ...record, confirmed: { author: "ada" } },
      { ...record, corrections: [{ path: "/total", value: 7 }] },
      { ...record, corrections: [{ path: "/due" }, { path: "/old", value: 1, unplaced: true }] },
    ]),
  ).toEqual(["r2 /old unplaced_correction", "r2 /total not_found", "r1 /due model"]);
});

test("after any puts and removals, the doubts are those of a finder that had only the last records", () => {
  const record = fc.record({
    net: fc.nat(6),
    isWrong: fc.nat(9),
    source: fc.constantFrom("a", "b"),
    isConfirmed: fc.nat(9),
  });
  const steps = fc.array(fc.tuple(fc.nat(15), fc.option(record, { freq: 6 })), {
    maxLength: 50,
    size: "max",
  });
  const put = (finder, id, { net, isWrong, source, isConfirmed }) => {
    const data = {
      number: `N-${net + 7 * (id % 5)}`,
      net: 101.37 * (net + 1) + id,
      tax: 7.13 * id + 1.01,
      region: "North",
    };
    const text = `${data.number} ${data.net} ${data.tax}${isWrong === 1 ? " North" : ""}`;
    const total = data.net + data.tax + (isWrong === 0 ? 90 : 0);
    finder.put(
      { id: `r${id}`, source, data: { ...data, total }, confirmed: isConfirmed === 0 ? {} : undefined },
      text,
    );
  };
  const kindsOf = (finder, id) => finder.doubtsOf(id).map(({ kind, path }) => `${kind} ${path}`);
  const seen = new Set();
  fc.assert(
    fc.property(steps, (actions) => {
      const [followed, fresh] = [0, 1].map(() => new DoubtFinder(object(), ["/number"]));
      const [last, shown] = [new Map(), new Map()];
      for (const [id, each] of actions) {
        if (each) put(followed, id, each);
        else followed.remove(`r${id}`);
        if (each) last.set(id, each);
        else last.delete(id);
        for (const changed of followed.takeChanged()) shown.set(changed, kindsOf(followed, changed));
      }
      for (const [id, each] of last) put(fresh, id, each);
      for (const id of last.keys()) expect(shown.get(`r${id}`)).toEqual(kindsOf(fresh, `r${id}`));
      for (const id of last.keys()) for (const doubt of shown.get(`r${id}`)) seen.add(doubt.split(" ")[0]);
    }),
    { seed: 1, numRuns: 40 },
  );
  expect([...seen]).toEqual(expect.arrayContaining(["duplicate", "does_not_add_up", "not_found"]));
});

test("in a large type, a change names only the record and its twins as changed", () => {
  const finder = new DoubtFinder(object(), ["/number"]);
  for (let number = 0; number < 200; number++) finder.put({ id: `r${number}`, data: { number } });
  expect([...finder.takeChanged()]).toHaveLength(200);

  finder.put({ id: "r1", data: { number: 2 } });
  expect([...finder.takeChanged()]).toEqual(["r1", "r2"]);
  expect(finder.doubtsOf("r2")).toMatchObject([
    { kind: "duplicate", path: "/number", twin: { id: "r1", by: "key" } },
  ]);
  finder.remove("r1");
  expect([...finder.takeChanged()]).toContain("r2");
  expect(finder.doubtsOf("r2")).toEqual([]);
});
