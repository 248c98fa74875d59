import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lineAround, locateValues } from "../../src/documents/index.js";

const marked = (value, text) =>
  locateValues(value, text)[0].spans.map(({ start, end }) => text.slice(start, end));

/** The line of each value's best place, from 1. */
const linesOf = (data, text) =>
  Object.fromEntries(
    locateValues(data, text).map(({ path, spans }) => [path, spans[0] && lineAround(text, spans[0]).number]),
  );

const ADDRESS = "NO.53, 55 & 57, JALAN SAGU 18,\nTAMAN DAYA,\n81100 JOHOR BAHRU.";
const SIDE_BY_SIDE =
  "Bill to             Ship to\n12 High Street      4 Dock Road\nLeeds LS1 4AB       Hull HU1 2AA";

test("each scalar has one entry, in the order of the data", () => {
  const data = { "a/b": "Ada", list: [7, { no: null }], paid: true, empty: "", none: [], left: undefined };

  expect(locateValues(data, "😀 ADA has 7")).toEqual([
    { path: "/a~1b", spans: [{ start: 3, end: 6 }] },
    { path: "/list/0", spans: [{ start: 11, end: 12 }] },
    { path: "/list/1/no", spans: [] },
    { path: "/paid", spans: [] },
    { path: "/empty", spans: [] },
  ]);
});

describe("a value is found", () => {
  test.each([
    ["Jose Garcia", "by JOSÉ\n  GARCÍA.", "JOSÉ\n  GARCÍA"],
    ["café", "a cafe\u0301 here", "cafe\u0301"],
    ["Strasse 5", "Straße 5", "Straße 5"],
    ["official", "an o\ufb03cial", "o\ufb03cial"],
    ["international", "inter-\nnational", "inter-\nnational"],
    ["架空商事", "株式会社架空商事御中", "架空商事"],
    ["Citibank, N.A.", "and CITIBANK, N.A., as", "CITIBANK, N.A."],
    ["GB29NWBK6016", "IBAN GB29 NWBK 6016", "GB29 NWBK 6016"],
    ["0312345678", "TEL:03-1234 5678", "03-1234 5678"],
    ["20417", "INV20417", "20417"],
    ["81100", "JALAN 5,81100 JOHOR", "81100"],
    [2_000_000, "two million boxes", "two million"],
    ["2016-10-14", "DATE:14 OCT 2016", "14 OCT 2016"],
    ["18/03/18", "18/03/18,15:00", "18/03/18"],
    ["A+", "A- or A+", "A+"],
    ["€", "12 €", "€"],
    ["two été", String.raw`{"a": "one\ntwo \u00e9t\u00e9"}`, String.raw`two \u00e9t\u00e9`],
    [String.raw`C:\new`, String.raw`in C:\new`, String.raw`C:\new`],
    ["NO 53, 55 & 57, JALAN SAGU 18, TAMAN DAYA, 81100 JOHOR BAHRU.", `SHOP\n${ADDRESS}\nTEL 07`, ADDRESS],
    ["NO 53, 55 & 57, JALAN SAGO 18, TMN DAYA, 81100 JOHOR BAHRU.", `SHOP\n${ADDRESS}\nTEL 07`, ADDRESS],
    ["SEKSYEN U13, 40000 SHAH ALAM", "SEKSYEN U13, 4O000 SHAH ALAM", "SEKSYEN U13, 4O000 SHAH ALAM"],
    ["4 Dock Road, Hull HU1 2AA", SIDE_BY_SIDE, SIDE_BY_SIDE.slice(SIDE_BY_SIDE.indexOf("4 Dock"))],
    [1234.5, "Total $1,234.50.", "1,234.50"],
    [1234.5, "Summe 1.234,50 €", "1.234,50"],
    [1234.5, "CHF 1'234.50", "1'234.50"],
    [1234.5, "1 234,50 zł", "1 234,50"],
    [123456, "₹1,23,456", "1,23,456"],
    [60000, "1.00 x Rp 60.000", "60.000"],
    [88000, "８８，０００円", "８８，０００"],
    [9, "TOTAL:RM9.00SR", "9.00"],
    [12.5, "TOTAL 12. 50", "12. 50"],
    [0.5, "CHANGE .50", ".50"],
    [-12, "a refund of (12.00)", "12.00"],
    [200, '{"a":[1,200]}', "200"],
    [3e-7, "[-3e-7]", "3e-7"],
    [0.075, "at 7.5%", "7.5%"],
    [1_250_000_000, "$1.25 billion", "1.25 billion"],
    [6_965_000_000, "(In millions)\nCost of sales  6,965", "6,965"],
    [21, "twenty-one boxes", "twenty-one"],
    [2018, "on 25/12/2018", "2018"],
    ["RM 12.30", "TOTAL 12.30", "12.30"],
    ["6.00", "6 x GST 6% $6", "6"],
    ["9007199254740993", "no. 9,007,199,254,740,993", "9,007,199,254,740,993"],
    ["2018-12-25", "DATE:25/12/201808:13", "25/12/2018"],
    ["2018-03-04", "04-03-18 10:00", "04-03-18"],
    ["2018-03-04", "3/4/2018", "3/4/2018"],
    ["2018-03-04", "04 / 03 / 2018", "04 / 03 / 2018"],
    ["2018-03-04", "BILL 20180304", "20180304"],
    ["2018-03-04", "04MAR18 18:30", "04MAR18"],
    ["2018-03-04", "2018-Mar-04", "2018-Mar-04"],
    ["2018-03-04", "Table 7 March 4th,\n2018", "March 4th,\n2018"],
    ["2018-03-04", "this 4th day of March, 2018", "4th day of March, 2018"],
    ["2018-03-04", "am 4. März 2018", "4. März 2018"],
    ["2018-03-04", "2018年3月4日", "2018年3月4日"],
    ["2018-03-04", "due 4 Mar", "4 Mar"],
    ["2023-11-30", "NOVEMBER 30,\n  2024  2023", "NOVEMBER 30"],
    ["2018-03", "in March 2018", "March 2018"],
    ["04/03/2018", "4 March 2018", "4 March 2018"],
    ["2025-03-04T14:30:00Z", "on 4 March 2025 at 2:30 pm", "4 March 2025 at 2:30 pm"],
    ["2025-03-05T01:30:00Z", "2025-03-04T23:30:00-02:00", "2025-03-04T23:30:00-02:00"],
    ["09:00", "at 9am", "9am"],
    ["MYR", "FIRM total RM12.30", "RM"],
    ["PLN", "12 zł", "zł"],
    ["USD", "in dollars", "dollars"],
  ])("%j in %j", (value, text, place) => {
    expect(marked(value, text)).toEqual([place]);
  });

  test("across a page break", () => {
    const [first, second] = [
      "The Borrower shall repay each Advance",
      "on the Termination Date, with interest",
    ];
    const text = `${first}\n\n   17\n\n[page 21]\nCredit Agreement\n${second}`;

    expect(marked(`${first} ${second}`, text)).toEqual([text]);
  });
});

test.each([
  ["Ada", "Canada"],
  ["Christian Meyer", "Christian Meyerhofer"],
  ["Joan Reed", "John Reed"],
  ["anna.smith@example.org", "anne.smith@example.org"],
  ["A-", "A+"],
  ["234", "order 12345"],
  ["102", "10²"],
  ["1250", "Total 12.50"],
  ["12.50", "at 12:50, 1250"],
  ["6.00", "6 x GST 6%"],
  ["007", "7"],
  ["1/12/2018", "11/2/2018"],
  ["interest at 150 percent each year", "interest at 1.50 percent each year"],
  ["TAMAN DAYA, 8110 JOHOR BAHRU", ADDRESS],
  ["NO 3, 55 & 57, JALAN SAGU 18", ADDRESS],
  ["Heathrow Airport Terminals 5", "Heathrow Airport Terminals 3"],
  ["12 High Street, Hull HU1 2AA", SIDE_BY_SIDE],
  ["9007199254740993", "9007199254740992"],
  [1250, "1.250% notes"],
  [1e9, "$1.25 billion"],
  [234.5, "$1,234.50"],
  [1234, "$1,234.50"],
  [1.25, "1,250 at 3.50"],
  [12, "25/12/2018 12:30 B12"],
  ["2025-03-04", "14 March 2025"],
  ["2025-03-04", "4 March 2024"],
  ["2025-03-20", "March 2025"],
  ["2118-03-04", "04/03/18"],
  ["2025-03-04T02:30:00Z", "4 March 2025 at 2:30 pm"],
  ["14:30:15", "14:30:16"],
  ["USD", "HK$ 12"],
  ["ZAR", "R and D"],
])("%j is not in %j", (value, text) => {
  expect(marked(value, text)).toEqual([]);
});

test("no changed digit is accepted, wherever it is in a long text", () => {
  const word = fc.stringMatching(/^(?:[A-Z]{3,9}|[1-9][0-9]{0,4})$/);
  const phrase = fc.array(word, { minLength: 4, maxLength: 14 }).map((words) => words.join(" "));
  fc.assert(
    fc.property(phrase, fc.nat(), fc.integer({ min: 1, max: 9 }), (text, which, step) => {
      const digits = [...text.matchAll(/\d/g)];
      fc.pre(digits.length > 0);
      const { 0: digit, index } = digits[which % digits.length];
      const changed = text.slice(0, index) + ((Number(digit) + step) % 10) + text.slice(index + 1);

      expect(marked(text, `Before\n${text}\nAfter`)).toEqual([text]);
      expect(marked(changed, `Before\n${text}\nAfter`)).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("every span lies within the text, whatever the input", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.stringMatching(/^[ \n\d.,:/\\uMar-]{0,9}$/),
  );
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const text = pieces.join("");
      for (const { start, end } of locateValues([...pieces, text], text).flatMap(({ spans }) => spans))
        expect([start >= 0, start < end, end <= text.length]).toEqual([true, true, true]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

describe("of several places, the first is", () => {
  test("the one at the field's label", () => {
    const text = "Tea  9.00\nSub total  9.00\nTOTAL RM\n9.00\nCash  9.00";

    expect(linesOf({ total: 9, subTotal: 9, cash_paid: 9 }, text)).toEqual({
      "/total": 4,
      "/subTotal": 2,
      "/cash_paid": 5,
    });
    expect(locateValues({ total: 9 }, text)[0].spans).toHaveLength(4);
  });

  test("the one in the item's row, even against a label", () => {
    const text = "Tea  1  4.00\nCake  1  4.00\nTotal  4.00";
    const lines = [
      { name: "Cake", quantity: 1, total: 4 },
      { name: "Tea", quantity: 1, total: 4 },
    ];

    expect(Object.values(linesOf(lines, text))).toEqual([2, 2, 2, 1, 1, 1]);
  });

  test("another for each equal item, also in a long list", () => {
    const rows = Array.from({ length: 100 }, () => ({ name: "Tea", price: 4 }));

    expect(Object.values(linesOf(rows, "Tea  4.00\n".repeat(100)))).toEqual(
      rows.flatMap((_, row) => [row + 1, row + 1]),
    );
  });
});

test("wrong use is refused", () => {
  const circle: any = {};
  circle.self = circle;

  expect(() => locateValues("text", {} as any)).toThrow("then the text");
  expect(() => locateValues(circle, "")).toThrow("/self holds itself");
});

test("a boolean is found as a cell or a label's value, and not in a sentence", () => {
  for (const text of [
    "Paid: true",
    '{"paid":true}',
    '"paid": "TRUE",',
    "<paid>true</paid>",
    "A1\ttrue\t4",
    "| A1 | true |",
    "A1,true,4",
    "Paid    true",
  ])
    expect(marked(true, text), text).toHaveLength(1);
  for (const text of [
    "It is true that we wrote.",
    "That is true.",
    "True north is there",
    "Sad, true and old",
  ])
    expect(marked(true, text), text).toEqual([]);
});
