import { expect, test } from "vitest";
import { hashOf } from "../../src/documents/entry.js";
import { xlsx } from "./make-files.js";
import { read } from "./read-bytes.js";

const rowsOf = async (...book: Parameters<typeof xlsx>) =>
  (await read("a.xlsx", xlsx(...book))).documents.map(({ text, reason }) => reason ?? JSON.parse(text));

test.each([
  ["dd.mm.yyyy", "45720", "2025-03-04"],
  ["[$-409]mmm-yy;@", "45720", "2025-03-04"],
  ["yyyy-mm-dd hh:mm", "45720.395833333336", "2025-03-04T09:30:00"],
  ["h:mm AM/PM", "0.75", "18:00:00"],
  ["[h]:mm", "1.5", "36:00:00"],
  ["00000", "1067", "01067"],
  ['"K-"0000', "123456", "K-123456"],
  ["000\\-00", "42", "000-42"],
  ["[<=9999999]###-####;(###) ###-####", "5551234567", "(555) 123-4567"],
  ["0.0%", "0.075", "7.5%"],
  ['#,##0.00 "days";[Red]-0', "1234.567", 1234.567],
  ["#,##0", "1234", 1234],
  ["# ##0", "1234", 1234],
  ["General", "1.1000000000000001", 1.1],
  ["General", "1E-3", 0.001],
  ["General", "99999999999999.99", "99999999999999.99"],
  ["General", "9007199254740993.0", "9007199254740993.0"],
  ["0", "12345678901234567890", "12345678901234567890"],
])("a cell of the format %s that holds %s is %j", async (format, stored, value) => {
  expect(await rowsOf({ A: [["x"], [`<c s="1"><v>${stored}</v></c>`]] }, { formats: [format] })).toEqual([
    { x: value },
  ]);
});

test("a workbook that counts days from 1904 gives the same dates", async () => {
  const options = { formats: ["d/m/yy"], properties: 'date1904="1"' };

  expect(await rowsOf({ A: [["x"], ['<c s="1"><v>44258</v></c>']] }, options)).toEqual([{ x: "2025-03-04" }]);
});

test("every cell keeps its column, a merged one stands in each of its rows, and a formula gives its result", async () => {
  const rows = [
    ["Sales"],
    [],
    ["region", "zip", "sum", "paid"],
    ["North", "007", "<c><f>A</f><v>0.30000000000000004</v></c>", '<c t="b"><v>1</v></c>'],
    [null, null, 2, null, '<c t="inlineStr"><is><t>late</t></is></c>'],
    ["South", "1", "<c><f>A</f><v/></c>"],
  ];

  expect(await rowsOf({ A: rows }, { merges: ["A4:A5"] })).toEqual([
    { region: "North", zip: "007", sum: 0.3, paid: true },
    { region: "North", zip: "", sum: 2, paid: "", column_5: "late" },
    expect.stringMatching(/formula in C6 that was never calculated/),
  ]);
});

test("the rows of every sheet are numbered through, and a bad sheet fails alone", async () => {
  const { documents } = await read(
    "a.xlsx",
    xlsx({ March: [["n"], [1]], Empty: [], Bare: [[1], [2]], April: [["m"], [2]] }),
  );

  expect(documents).toMatchObject([
    { source: "a.xlsx#1", sheet: "March", text: '{"n":1}' },
    { source: "a.xlsx#2", reason: expect.stringMatching(/^Sheet "Bare": .*no header/) },
    { source: "a.xlsx#3", sheet: "April", text: '{"m":2}' },
  ]);
});

test.each([
  [3e9, /unpacks to more than the limit of 250 MB/],
  [10, /larger than it claims/],
])("a sheet that claims %d bytes is not unpacked", async (size, reason) => {
  expect(await rowsOf({ A: [["n"], [1]] }, { claimed: { "xl/worksheets/0.xml": size } })).toEqual([
    expect.stringMatching(reason),
  ]);
});

const readBook = async (...book: Parameters<typeof xlsx>) => {
  const { documents, notes } = await read("a.xlsx", xlsx(...book));
  return {
    rows: documents.map(({ text, reason }) => reason ?? JSON.parse(text)),
    notes: notes.join("\n"),
    documents,
  };
};
const column = (...cells) => ({ A: [["name"], ...cells.map((cell) => [cell])] });
const valuesOf = async (...book: Parameters<typeof xlsx>) =>
  (await rowsOf(...book)).map((row) => row.name ?? row);
const formula = (result, type = "n") => `<c t="${type}"><f>Z9*2</f><v>${result}</v></c>`;
const styled = (style, number) => `<c s="${style}"><v>${number}</v></c>`;
const piece = (text, properties = "") => `<r>${properties && `<rPr>${properties}</rPr>`}<t>${text}</t></r>`;
const NEVER = expect.stringMatching(/never calculated/);

test("in a workbook that asks to be calculated, a 0 counts only beside a real result", async () => {
  const book = '<calcPr fullCalcOnLoad="1"/>';
  const array = '<c><f t="array" ref="A2:A3">Z1:Z2</f><v>0</v></c>';

  expect(await valuesOf(column(formula(0), formula("", "str"), 0), { book })).toEqual([NEVER, NEVER, 0]);
  expect(await valuesOf(column(array, 0, 0), { book })).toEqual([NEVER, NEVER, 0]);
  expect(await valuesOf(column(formula(0), formula(80)), { book })).toEqual([0, 80]);
  expect(await valuesOf(column(formula(0), formula("late", "str")), { book })).toEqual([0, "late"]);
  expect(await valuesOf(column(formula(0)))).toEqual([0]);
});

test.each([
  ["10^3", piece("10") + piece("3", '<vertAlign val="superscript"/>')],
  ["H_2O", piece("H") + piece("2", '<vertAlign val="subscript"/>') + piece("O", "<b/>")],
  ["~~480~~ 430", piece("480", "<strike/>") + piece(" 430", '<strike val="0"/>')],
  ["25 µg", piece("25 ") + piece("m", '<rFont val="Symbol"/>') + piece("g")],
  ["a  b", piece(" a ", "<b/>") + piece(" b", "<i/>")],
  ["~~480~~", styled(1, 480)],
  ["~~old~~ new", `<c s="1" t="inlineStr"><is>${piece("old")}${piece(" new", "<b/>")}</is></c>`],
  ["✓", '<c s="2" t="inlineStr"><is><t>ü</t></is></c>'],
  ["R&D <1>", '<c t="inlineStr"><is><t>R&amp;D &#60;1></t></is></c>'],
  ["a<b", '<c t="str">\n <v><![CDATA[a<b]]></v>\n</c><!-- <c><v>9</v></c> -->'],
])("a cell that shows %s reads so", async (value, cell) => {
  expect(await rowsOf(column(cell), { fonts: ["<strike/>", '<name val="Wingdings"/>'] })).toEqual([
    { name: value },
  ]);
});

test("a column keeps its currencies or units only if it mixes them, however far apart", async () => {
  const formats = [
    "[$£-809]#,##0.00",
    '_("$"* #,##0_);_("$"* \\(#,##0\\)',
    "#,##0.00\\ [$€-407]",
    '"CHF" 0',
    '0.0 "kg"',
    '#,##0,"K"',
    '"£"0',
  ];
  const mixed = await valuesOf(
    column(...Array(5000).fill(styled(1, 5)), styled(2, -6), styled(3, 7.5), styled(4, 8), styled(5, 9), 10),
    { formats },
  );

  expect([mixed[0], ...mixed.slice(-5)]).toEqual(["£5", "-$6", "7.5 €", "CHF 8", "9 kg", 10]);
  expect(await valuesOf(column(styled(1, 5), styled(7, 6), styled(6, 7000), 8), { formats })).toEqual([
    5, 6, 7000, 8,
  ]);
});

test("a link has its address, unless it is a header, shows that address, or leads within the workbook", async () => {
  const cells = [
    "Open",
    "ada@example.com",
    "example.com/a",
    "Top",
    '<c t="str"><f>HYPERLINK(&quot;https://example.com/b&quot;,"B")</f><v>B</v></c>',
  ];
  const tail =
    '<hyperlink ref="A1:A2" r:id="r0" location="p2"/><hyperlink ref="A3" r:id="r1"/><hyperlink ref="A4" r:id="r0"/><hyperlink ref="A5" location="A!A1"/>';
  const parts = [
    ["hyperlink", "https://example.com/a"],
    ["hyperlink", "mailto:ada@example.com"],
  ];

  expect(await valuesOf(column(...cells), { tail, parts })).toEqual([
    "Open [https://example.com/a#p2]",
    "ada@example.com",
    "example.com/a",
    "Top",
    "B [https://example.com/b]",
  ]);
});

test("a hidden sheet, a hidden column and an error are left out, a hidden row stays, and each is noted", async () => {
  const rows = [
    ["item", "cost", "price"],
    ["Lamp", 9, formula("#N/A", "e")],
    ["Desk", 8, 150],
    ["Rug", 7, styled(1, 5)],
  ];
  const options = {
    hiddenSheets: ["Old"],
    hiddenRows: [3],
    head: '<cols><col min="2" max="2" hidden="1"/></cols>',
    formats: [";;;"],
  };
  const { notes, ...found } = await readBook({ Old: rows, A: rows }, options);

  expect(found.rows).toEqual([
    { item: "Lamp", price: "" },
    { item: "Desk", price: 150 },
    { item: "Rug", price: "" },
  ]);
  expect(notes.split("\n")).toEqual([
    'Sheet "Old": It is hidden, and was left out.',
    'Sheet "A": Columns that are hidden were left out: B.',
    'Sheet "A": Cells with an error were read as empty: C2 (#N/A).',
    'Sheet "A": Rows that are hidden or filtered out were read like any other: line 3.',
    'Sheet "A": Cells that are hidden by their format were left out: C4.',
  ]);
});

test("a form shows its currencies, text boxes and check boxes, which a table only notes", async () => {
  const parts = [
    ["drawing", "<xdr:wsDr><xdr:sp><a:p><a:r><a:t>Acme Ltd</a:t></a:r></a:p></xdr:sp><xdr:pic/></xdr:wsDr>"],
    [
      "vmlDrawing",
      '<xml><v:shape><v:textbox><div>Paid</div></v:textbox><x:ClientData ObjectType="Checkbox"><x:Checked>1</x:Checked></x:ClientData></v:shape></xml>',
    ],
  ];
  const form = await read(
    "a.xlsx",
    xlsx(
      {
        A: [
          ["Name:", "Ada"],
          ["Fee:", styled(1, 40)],
        ],
      },
      { parts, formats: ['"£"0'] },
    ),
  );

  expect(form.text).toBe("Name: Ada\nFee: £40\nAcme Ltd\n[x] Paid");
  expect(form.notes.at(-1)).toBe("Its pictures were not read.");
  expect((await readBook(column(1), { parts })).notes).toBe(
    "Its pictures and text boxes or controls were not read.",
  );
});

test("a row has the hash of its values, as in every release, and the reader's revision", async () => {
  const { documents } = await readBook({
    A: [
      ["item", "qty", "note"],
      ["Lamp", 2],
    ],
  });

  expect(documents).toMatchObject([{ hash: hashOf('{"item":"Lamp","note":"","qty":2}'), reader: 3 }]);
});

const styledNumber = (style: number, value: number) => `<c s="${style}"><v>${value}</v></c>`;

test("a format that shows a word or a code in place of the number is read as shown", async () => {
  const rows = [
    ["paid", "ref"],
    [styledNumber(1, 1), styledNumber(2, 42)],
    [styledNumber(1, 0), styledNumber(2, 7)],
  ];

  expect((await readBook({ A: rows }, { formats: ['"Yes";;"No"', '"INV-"0'] })).rows).toEqual([
    { paid: "Yes", ref: "INV-42" },
    { paid: "No", ref: "INV-7" },
  ]);
});

test("columns in different currencies stay numbers, with a note", async () => {
  const rows = [
    ["home", "away"],
    [styledNumber(1, 10), styledNumber(2, 9)],
  ];

  expect(await readBook({ A: rows }, { formats: ['"$"0.00', "[$€-407]0.00"] })).toMatchObject({
    rows: [{ home: 10, away: 9 }],
    notes: expect.stringContaining("A ($), B (€)"),
  });
});

test("a link whose address is worked out is noted", async () => {
  const link = '<c t="str"><f>HYPERLINK("https://example.com/"&amp;A2,"Open")</f><v>Open</v></c>';

  expect(
    (
      await readBook({
        A: [
          ["id", "page"],
          [7, link],
        ],
      })
    ).notes,
  ).toMatch(/^Links.*: B2/);
});

test.each([
  ["A2*B2", true],
  ["(A2+$B$2)/1.2", true],
  ["A2*C2", false],
  ["A2-4", false],
  ["A2*A3", false],
  ["INT(B2/A2)", false],
  ["Other!A2*B2", false],
])("a saved 0 for %s fails its row only if it cannot be the result", async (formula, fails) => {
  const { rows } = await readBook({
    A: [
      ["qty", "each", "tax", "net"],
      [4, 2.5, 0, `<c><f>${formula}</f><v>0</v></c>`],
    ],
  });

  expect(rows).toEqual([
    fails ? expect.stringMatching(/D2 that was never calculated/) : { qty: 4, each: 2.5, tax: 0, net: 0 },
  ]);
});
