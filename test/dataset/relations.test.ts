import { describe, expect, test } from "vitest";
import { DoubtFinder } from "../../src/dataset/doubts/doubt-finder.js";
import { seededRandom } from "../conformance/generate-receipts.js";

const cents = (amount) => Math.round(amount * 100) / 100;
const sum = (values) => cents(values.reduce((a, b) => a + b, 0));

/** A finder of `count` records from `make`, which is given a source of amounts, one of whole numbers, and the record's index. */
function finderOf(count, make, properties = {}) {
  const random = seededRandom(3);
  const finder = new DoubtFinder({ type: "object", properties });
  for (let index = 0; index < count; index++) {
    const data = make(() => (500 + random(90_000)) / 100, random, index);
    finder.put({ id: String(index), source: "a.txt", data: JSON.parse(JSON.stringify(data)) });
  }
  const doubts = Array.from({ length: count }, (_, index) =>
    finder.doubtsOf(String(index)).filter(({ kind }) => kind === "does_not_add_up"),
  );
  return {
    finder,
    doubts,
    formulas: finder.relations().map(({ formula }) => formula),
    doubted: doubts.flatMap((each, index) => each.map(({ path }) => `${index} ${path}`)),
  };
}

describe.each([8, 150])("among %i records, one of them wrong", (count) => {
  test.each([
    ["/c = /a + /b", (a, b) => ({ a, b, c: cents(a + b) })],
    ["/total = /a - /b", (a, b) => ({ a, b, total: cents(a - b) })],
    ["/x/c = /x/a + /y/b", (a, b) => ({ x: { a, c: cents(a + b) }, y: { b } })],
    ["/c = sum(/l/*)", (a, b) => ({ l: [a, b, 1.5], c: cents(a + b + 1.5) })],
    ["/c = /a × /n", (a, _, n) => ({ a, n, c: cents(a * n) })],
    ["/c = /a × /r%", (a) => ({ a, r: 19, c: cents(a * 0.19) })],
    ["/c = /a × (1 + /r)", (a, _, n) => ({ a, r: n / 100, c: cents(a * (1 + n / 100)) })],
    [
      "/c = /a × /n × (1 - /r%)",
      (a, b, n) => ({ a, n, r: b > 400 ? 15 : 5, c: cents(a * n * (b > 400 ? 0.85 : 0.95)) }),
    ],
    [
      "/c = sum(/l/*/n × /l/*/p)",
      (a, b, n) => ({
        l: [
          { p: a, n },
          { p: b, n: 3 },
        ],
        c: cents(a * n + 3 * b),
      }),
    ],
    ["/a = /b × /r%", (a, b) => ({ a, b: a + b, r: Number(((100 * a) / (a + b)).toFixed(1)) })],
    [
      "/c = /a + /b",
      (a, b) => ({
        a: `$${(a * 9).toFixed(2)}`,
        b: String(b),
        c: `USD ${cents(a * 9 + b).toLocaleString("en")}`,
      }),
    ],
    [
      "/c = /a + /b",
      (a, b) => ({
        a: (Math.round(a) * 20).toLocaleString("de"),
        b: `${b.toFixed(2).replace(".", ",")} €`,
        c: cents(Math.round(a) * 20 + b),
      }),
    ],
  ])("%s is learned, and the wrong one alone is doubted", (formula, make: any) => {
    const { formulas, doubted } = finderOf(count, (amount, random, index) => {
      const [a, b, n] = [amount(), amount(), 2 + random(9)];
      const [right, other] = [make(a, b, n), make(cents(a * 2 + 7), b, n)];
      const [key] = Object.keys(right);
      return index === 5 ? { ...right, [key]: key === "x" ? { ...right.x, a: 1 } : other[key] } : right;
    });

    expect(
      formulas.map((each) => each.replace(/(\S+\/[pn]) × (\S+n)\b/, "$2 × $1").replace("/n × /a", "/a × /n")),
    ).toEqual([formula]);
    expect(doubted).toEqual([expect.stringMatching(/^5 /)]);
  });
});

const invoice = (amount, random) => {
  const lines = Array.from({ length: 2 + random(3) }, () => ({ amount: amount() }));
  const subtotal = sum(lines.map((line) => line.amount));
  const tax = cents(subtotal * 0.19);
  return { lines, subtotal, tax, total: cents(subtotal + tax) };
};

test("a doubt says it in figures, and carries them as data", () => {
  const { doubts } = finderOf(8, (amount, random, index) => {
    const { lines, subtotal } = invoice(amount, random);
    return index === 0
      ? { lines: [{ amount: 100 }, { amount: 4.5 }], total: 904.5 }
      : { lines, total: subtotal };
  });

  expect(doubts.flat()).toEqual([
    {
      kind: "does_not_add_up",
      path: "/total",
      message: "lines sum to 104.50, and total is 904.50.",
      weight: 0.95,
      relation: {
        formula: "/total = sum(/lines/*/amount)",
        stated: { path: "/total", value: 904.5 },
        computed: 104.5,
        operands: [
          { path: "/lines/0/amount", value: 100, role: "added" },
          { path: "/lines/1/amount", value: 4.5, role: "added" },
        ],
      },
    },
  ]);
});

test("the value that breaks two relations is the one in question", () => {
  const { doubted } = finderOf(12, (amount, random, index) => ({
    ...invoice(amount, random),
    ...(index === 1 && { subtotal: 950 }),
    ...(index === 2 && { total: 950 }),
  }));

  expect(doubted).toEqual(["1 /subtotal", "2 /total"]);
});

test.each([8, 3000])(
  "terms that one record in %i has are learned, and a missing subtotal is no doubt",
  (count) => {
    const { doubted, formulas } = finderOf(count, (amount, random, index) => {
      const right = invoice(amount, random);
      if (index === 1) return { ...right, discount: 12.5, total: cents(right.total - 12.5) };
      if (index === 2) return { ...right, shipping: 4.95, total: cents(right.total + 4.95) };
      return index === 3 ? { ...right, subtotal: undefined } : right;
    });

    expect(formulas).toContain("/total = /subtotal + /tax + /shipping - /discount");
    expect(doubted).toEqual([]);
  },
);

test("rounding is allowed for, and a count that is one off is not", () => {
  const off = {
    1: (total) => cents(total + 0.01),
    2: (total) => Math.round(total * 20) / 20,
    3: Math.round,
    4: (total) => cents(total + 0.3),
  };
  const money = finderOf(40, (amount, random, index) => {
    const right = invoice(amount, random);
    return { ...right, total: off[index]?.(right.total) ?? right.total };
  });
  const counts = finderOf(40, (_, random, index) => {
    const [adults, children] = [1 + random(40), 1 + random(40)];
    return { adults, children, guests: adults + children + Number(index === 4) };
  });

  expect([money.doubted, counts.doubted]).toEqual([["4 /total"], ["4 /guests"]]);
});

test("where many documents' lines include the tax, either way is right", () => {
  const { doubted } = finderOf(60, (amount, random, index) => {
    const right = invoice(amount, random);
    const tax = cents(right.subtotal / 6);
    const gross = { ...right, subtotal: cents(right.subtotal - tax), tax, total: right.subtotal };
    return index === 1 ? { ...right, lines: right.lines.slice(1) } : index % 3 === 0 ? gross : right;
  });

  expect(doubted).toEqual([expect.stringMatching(/^1 /)]);
});

test("a net amount and its tax that changed places are an outlier", () => {
  const { finder } = finderOf(10, (amount, random, index) => {
    const { subtotal: net, tax, total } = invoice(amount, random);
    return index === 4 ? { net: tax, tax: net, total } : { net, tax, total };
  });

  expect(finder.doubtsOf("4")).toMatchObject([{ kind: "outlier", path: "/net" }]);
});

test.each([
  [
    "copies and zeros",
    (amount) => ((a, b) => ({ a, again: a, zero: 0, b, more: b, one: 1 }))(amount(), amount()),
  ],
  ["constants", (amount) => ((a) => ({ a, seven: 7, later: a + 7, nine: 9 }))(amount())],
  ["a constant factor", (amount) => ((a) => ({ a, two: 2, twice: 2 * a }))(amount())],
  [
    "counters",
    (_, __, index) => ({
      id: 1001 + index * 13,
      next: 1002 + index * 13,
      row: 7 + index * 31,
      line: 8 + index * 31,
    }),
  ],
  [
    "ratings",
    (_, random) => Object.fromEntries(Array.from({ length: 40 }, (_each, at) => [`q${at}`, 1 + random(5)])),
  ],
])("nothing is learned from %s", (_, make) => {
  for (const count of [8, 60]) expect(finderOf(count, make).formulas).toEqual([]);
});

test("a sum is found among 300 fields, and one of twelve terms", () => {
  const { formulas, doubted } = finderOf(
    10,
    (amount, _, index) => {
      const values = Array.from({ length: 300 }, amount);
      values[290] = cents(values[3] + values[150] + (index === 6 ? 50 : 0));
      values[112] = sum(values.slice(100, 112));
      return Object.fromEntries(values.map((value, at) => [`f${at}`, value]));
    },
    Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`f${at}`, { type: "number" }])),
  );

  expect(formulas).toEqual([
    "/f290 = /f3 + /f150",
    expect.stringMatching(/^\/f112 = \/f100( \+ \/f1\d\d){11}$/),
  ]);
  expect(doubted).toEqual(["6 /f290"]);
});

test("a low price beside a whole quantity is no swap", () => {
  const { finder } = finderOf(40, (amount, random, index) => {
    const [n, price] = index === 4 ? [9, 0.07] : [1 + random(9), amount()];
    return { n, price, total: cents(n * price) };
  });

  expect(finder.doubtsOf("4")).toEqual([]);
});
