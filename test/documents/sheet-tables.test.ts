import { describe, expect, test } from "vitest";
import { xlsx } from "./make-files.js";
import { read } from "./read-bytes.js";

const BOLD = { fonts: ["<b/>"] };

/** A row a line, with `|` between cells. `*a` is bold, and `=F:5` is a formula with its result. */
function grid(text: string) {
  const cell = (written: string) => {
    const [, formula, result] = /^=(.*):(.*)$/.exec(written) ?? [];
    if (formula) return `<c><f>${formula}</f><v>${result}</v></c>`;
    if (written.startsWith("*")) return `<c s="1" t="inlineStr"><is><t>${written.slice(1)}</t></is></c>`;
    return written === "" ? null : /^[\d.]+$/.test(written) ? Number(written) : written;
  };
  return text.split("\n").map((line) => line.split("|").map((written) => cell(written.trim())));
}

/** Rows are given as `name=value name=value`. */
async function readSheets(sheets, options = {}, readOptions = {}) {
  const book = Object.entries<string>(typeof sheets === "string" ? { A: sheets } : sheets).map(
    ([name, text]) => [name, grid(text)],
  );
  const { documents, notes } = await read(
    "a.xlsx",
    xlsx(Object.fromEntries(book), { ...BOLD, ...options }),
    readOptions,
  );
  const show = ({ reason, format, text }) =>
    reason ??
    (format === "csv"
      ? Object.entries(JSON.parse(text))
          .map((field) => field.join("="))
          .join(" ")
      : text);
  return { rows: documents.map(show), notes: notes.join("\n"), documents };
}

const table = (ref, names, attributes = "") => [
  "table",
  `<table ref="${ref}" ${attributes}>${names.map((name) => `<tableColumn name="${name}"/>`).join("")}</table>`,
];
const GOODS = "item|qty\nLamp|2\nDesk|3";
const GOODS_ROWS = ["item=Lamp qty=2", "item=Desk qty=3"];

describe("tables below each other", () => {
  test.each([
    ["of the same width", "depot|staff\nLeeds|12", ["depot=Leeds staff=12"]],
    [
      "that is wider, under a title",
      "Depots\n\ndepot|staff|rent\nLeeds|12|900\nYork|7|400\nHull|1|50",
      ["depot=Leeds staff=12 rent=900", "depot=York staff=7 rent=400", "depot=Hull staff=1 rent=50"],
    ],
    ["of years", "region|2024|2025\nNorth|5|6", ["2024=5 2025=6 region=North"]],
    ["of words", "depot|boss\nLeeds|Ada", ["depot=Leeds boss=Ada"]],
    ["further right", "|||depot|staff\n|||Leeds|12", ["depot=Leeds staff=12"]],
    ["with the same header", "item|qty\nSofa|1", ["item=Sofa qty=1"]],
  ])("a second one %s has its own header", async (_, second, rows) => {
    expect(await readSheets(`${GOODS}\n\n${second}`)).toMatchObject({
      rows: [...GOODS_ROWS, ...rows],
      notes: expect.stringContaining("Another table"),
    });
  });

  test("a bold header tells tables of words apart, and needs no empty row above numbers", async () => {
    expect(
      (
        await readSheets(
          "*who|*where\nAda|Rome\nBo|Oslo\n\n*pet|*sort\nRex|Dog\n*depot|*staff|*rent\nLeeds|1|2",
        )
      ).rows,
    ).toEqual(["who=Ada where=Rome", "who=Bo where=Oslo", "pet=Rex sort=Dog", "depot=Leeds staff=1 rent=2"]);
  });

  test.each([
    [`${GOODS}\n\nSofa|1\nRug|4`, 4],
    [`${GOODS}\n\nSofa|n/a\nRug|4`, 4],
    [`${GOODS}\n\nSofa\nRug|4`, 4],
    ["item|qty|sku\nLamp|2|A-1\n\nSofa|sold out|A-2\nRug|4|A-3", 3],
  ])("an empty row within table %# ends nothing", async (text, count) => {
    const { rows, notes } = await readSheets(text);

    expect([rows.length, new Set(rows.map((row) => row.split("=")[0])).size, notes]).toEqual([count, 1, ""]);
  });

  test("among words alone, a second header is known by its case, and a row that may be one is noted", async () => {
    const people = "name|city\nAda|Rome\n\n";

    expect((await readSheets(`${people}pet|sort\nRex|Dog`)).rows).toEqual([
      "name=Ada city=Rome",
      "pet=Rex sort=Dog",
    ]);
    expect(await readSheets(`${people}Bo|Oslo\nCy|Bern`)).toMatchObject({
      rows: { length: 3 },
      notes: expect.stringMatching(/under the header above: line 4/),
    });
  });

  test("below a bold header, a plain row of words among numbers stays a row, with a note", async () => {
    expect(await readSheets("*item|*qty\nLamp|2\n\nSofa|sold out\nRug|4")).toMatchObject({
      rows: { length: 3 },
      notes: expect.stringMatching(/under the header above: line 4/),
    });
  });

  test("narrower rows of words after an empty row are noted", async () => {
    expect((await readSheets("Lager|Leiter|Fläche\nKiel|Ila|100\n\nFahrer|Wagen\nAda|Bus")).notes).toMatch(
      /under the header above: line 4/,
    );
  });

  test("a second table is found wherever the batches end, and a footnote is no row", async () => {
    for (const length of [195, 199, 200, 201, 1200]) {
      const { rows, notes } = await readSheets(
        `item|qty\n${"Lamp|2\n".repeat(length)}\ndepot|staff\nLeeds|12\n\nSource: our own count`,
      );

      expect([rows.length, rows.at(-1)]).toEqual([length + 1, "depot=Leeds staff=12"]);
      expect(notes).toContain(`no table were left out: line ${length + 6}.`);
    }
  });
});

describe("tables beside each other", () => {
  test.each([
    [
      "of one height",
      "item|qty||depot|staff\nLamp|2||Leeds|12\nDesk|3||York|7",
      ["depot=Leeds staff=12", "depot=York staff=7"],
    ],
    ["of two heights", "item|qty||depot|boss\nLamp|2||Leeds|Ada\nDesk|3", ["depot=Leeds boss=Ada"]],
    [
      "under titles",
      "Goods|||Depots\nitem|qty||depot|staff\nLamp|2||Leeds|12\nDesk|3",
      ["depot=Leeds staff=12"],
    ],
    [
      "that start on two lines",
      "item|qty\nLamp|2||depot|staff\nDesk|3||Leeds|12\n|||York|7",
      ["depot=Leeds staff=12", "depot=York staff=7"],
    ],
    [
      "in threes",
      "item|qty||item|qty||item|qty\nLamp|2||Rug|4||Mat|6\nDesk|3",
      ["item=Rug qty=4", "item=Mat qty=6"],
    ],
    [
      "above a wide one",
      "item|qty||depot|staff\nLamp|2||Leeds|12\nDesk|3\n\nwho|age|size|mass\nAda|1|2|3",
      ["depot=Leeds staff=12", "who=Ada age=1 size=2 mass=3"],
    ],
    ["with a panel of fields", "item|qty||Rate:|7\nLamp|2||Days:|30\nDesk|3", []],
  ])("%s are read apart", async (_, text, rows) => {
    expect((await readSheets(text)).rows).toEqual([...GOODS_ROWS, ...rows]);
  });

  test("a total on one side leaves the other side's row", async () => {
    expect(
      (
        await readSheets(
          "item|qty||depot|staff\nLamp|2||Leeds|12\nDesk|3||York|7\nAll|=SUM(B2:B3):5||Hull|1\n|||Bath|9",
        )
      ).rows,
    ).toHaveLength(6);
  });

  test.each([
    ["item|qty||net|gross\nLamp|2||10|12\nDesk|3", "item=Lamp qty=2 net=10 gross=12", /^$/],
    ["item|qty||note\nLamp|2||late\nDesk|3", "item=Lamp qty=2 note=late", /^$/],
    [
      "name|age||city|country\nAda|2||Rome|Italy\nBo|3||Oslo|Norway",
      "name=Ada age=2 city=Rome country=Italy",
      /read as one table.*column C/,
    ],
  ])("a spacer column does not cut table %#", async (text, first, notes) => {
    expect(await readSheets(text)).toMatchObject({
      rows: [first, expect.anything()],
      notes: expect.stringMatching(notes),
    });
  });
});

describe("headers", () => {
  test.each([
    [
      "merged groups",
      "id|Billing||Shipping\n|name|city|name|city\n7|Ada|Rome|Bo|Oslo",
      ["A1:A2", "B1:C1", "D1:E1"],
      "id=7 Billing name=Ada Billing city=Rome Shipping name=Bo Shipping city=Oslo",
    ],
    ["one group", "|Billing\nid|name|city\n7|Ada|Rome", ["B1:C1"], "id=7 Billing name=Ada Billing city=Rome"],
    [
      "groups that are not merged",
      "Billing||Shipping\nname|city|name|city\nAda|Rome|Bo|Oslo",
      [],
      "Billing name=Ada Billing city=Rome Shipping name=Bo Shipping city=Oslo",
    ],
    [
      "years under a group",
      "Report\n\nshop|Sales\n|2024|2025\nYork|5|6",
      ["A3:A4", "B3:C3"],
      "shop=York Sales 2024=5 Sales 2025=6",
    ],
    [
      "three rows",
      "|Sales\n|North||South\nday|net|tax|net|tax\nMon|1|2|3|4",
      ["B1:E1", "B2:C2", "D2:E2"],
      "day=Mon Sales North net=1 Sales North tax=2 Sales South net=3 Sales South tax=4",
    ],
    ["units", "part|mass\n|kg\nbolt|2", [], "part=bolt mass kg=2"],
    ["dashes for units", "part|count\n|-\nbolt|2", [], "part=bolt count=2"],
    ["a merged title", "Goods\nitem|qty|price\nLamp|2|40", ["A1:C1"], "item=Lamp qty=2 price=40"],
    [
      "a centred title and a margin",
      "||||Goods\n\n|||item|qty|price\n|||Lamp|2|40",
      [],
      "item=Lamp qty=2 price=40",
    ],
    ["one name over two columns", "who||town\nAda|King|Rome", ["A1:B1"], "who=Ada who_2=King town=Rome"],
    ["an unnamed first column", "|price\nLamp|40\nDesk|9", [], "column_1=Lamp price=40"],
    ["cells merged for their width", "item||qty\nLamp||2", ["A1:B1", "A2:B2"], "item=Lamp qty=2"],
    [
      "a value merged across columns",
      "shop|mon|tue\nYork|closed",
      ["B2:C2"],
      "shop=York mon=closed tue=closed",
    ],
    ["a first row with n/a", "item|qty\nLamp|n/a\nDesk|2\nRug|3", [], "item=Lamp qty=n/a"],
    [
      "a bank's preamble",
      "Account|Main\nOpening balance|100\nClosing balance|90\n\nDate|Text|Amount\n2026-03-04|Tea|10",
      [],
      "Date=2026-03-04 Text=Tea Amount=10",
    ],
    [
      "a report's preamble",
      "Report|Sales\nFrom|2026-01-01\nTo|2026-03-31\n\nshop|net|tax\nYork|5|1\nHull|6|2",
      [],
      "shop=York net=5 tax=1",
    ],
  ])("a table with %s is read as it is meant", async (_, text, merges, first) => {
    expect((await readSheets(text, { merges })).rows[0]).toBe(first);
  });

  test("a heading across the table is no row", async () => {
    expect(await readSheets("item|qty\nLiving room\nLamp|2\nDesk|3", { merges: ["A2:B2"] })).toMatchObject({
      rows: GOODS_ROWS,
      notes: expect.stringMatching(/^Headings.*line 2/),
    });
  });

  test("a bold heading is no row, unless the rows' first cells are bold too", async () => {
    expect((await readSheets("*item|*qty\n*Living room\nLamp|2\nDesk|3")).rows).toEqual(GOODS_ROWS);
    expect((await readSheets("*item|*qty\n*Rug\n*Lamp|2\n*Desk|3")).rows).toEqual([
      "item=Rug qty=",
      ...GOODS_ROWS,
    ]);
  });

  test("a filter shows the header, even one of numbers", async () => {
    expect(
      (await readSheets("Sizes|in|stock\n36|38|40\n1|2|3", { tail: '<autoFilter ref="A2:C3"/>' })).rows,
    ).toEqual(["36=1 38=2 40=3"]);
  });

  test("a first row that may be data is noted, unless the workbook sets it off, and the option keeps it", async () => {
    const text = "Ada|Rome\nBo|Oslo";

    expect((await readSheets(text)).notes).toMatch(/line 1 was taken as the header.*--no-header/);
    expect((await readSheets(text, { head: '<pane ySplit="1" state="frozen"/>' })).notes).toBe("");
    expect(await readSheets(text, {}, { header: false })).toMatchObject({
      rows: ["column_1=Ada column_2=Rome", "column_1=Bo column_2=Oslo"],
      notes: "",
    });
  });
});

describe("declared tables", () => {
  test("are told apart where they touch, and lose their totals row in any language", async () => {
    const parts = [
      table("A2:B5", ["item", "qty"], 'totalsRowCount="1"'),
      table("C2:D3", ["36", "38"]),
      table("A6:B7", ["who", "town"]),
    ];
    const text =
      "Stock|as of|March|2026\nitem|qty|36|38\nLamp|2|1|2\nDesk|3\nKokku|9\nwho|town\nAda|Rome\nPrices exclude VAT";

    expect(await readSheets(text, { parts })).toMatchObject({
      rows: [...GOODS_ROWS, "36=1 38=2", "who=Ada town=Rome"],
      notes: expect.stringMatching(/totals.*line 5\.\n.*no table.*line 1, line 8/),
    });
  });

  test("without a header row have their declared names", async () => {
    expect(
      (
        await readSheets("|Lamp|2\n|Desk|3", {
          parts: [table("B1:C2", ["item", "qty"], 'headerRowCount="0"')],
        })
      ).rows,
    ).toEqual(GOODS_ROWS);
  });

  test("take in a row and a column that a program added, and leave room for an undeclared table", async () => {
    expect(
      (await readSheets(`${GOODS}\n\ndepot|staff\nLeeds|12`, { parts: [table("A1:A2", ["item"])] })).rows,
    ).toEqual([...GOODS_ROWS, "depot=Leeds staff=12"]);
  });
});

describe("totals", () => {
  const SALES = "region|shop|sales\nNorth|Leeds|400\nNorth|York|280";

  test.each([
    ["Pohjoinen||=SUBTOTAL(9,C2:C3):680"],
    ["Alles|beide|=ROUND(SUM($C$2:$C$3),2):680"],
    ["||=C2+C3:680"],
    ["Mean||=AVERAGE(C2:C3):340"],
    ["North Total||680"],
    ["Kokku||680"],
    ["合計||680"],
  ])("%s is noted, and is no row", async (row) => {
    expect(await readSheets(`${SALES}\n${row}\nSouth|Bath|300`)).toMatchObject({
      rows: { length: 3 },
      notes: "Rows of totals and subtotals were left out: line 4.",
    });
  });

  test.each([
    ["South|Bath|680"],
    ["Total Energies||95"],
    ["South|Bath|=C3+1:281"],
    ["South|Bath|=SUM(D2:D4):5"],
    ["South|Bath|=SUM(Other!C2:C3):5"],
  ])("%s is a row", async (row) => {
    expect(await readSheets(`${SALES}\n${row}`)).toMatchObject({ rows: { length: 3 }, notes: "" });
  });

  test("subtotals that were typed are known by what they add up to", async () => {
    const { rows, notes } = await readSheets(
      "shop|sales\nLeeds|400\nYork|280\nSumme Nord|680\nBath|300\nSumme Süd|300\nGesamt|980",
    );

    expect([rows.length, notes]).toEqual([3, expect.stringMatching(/line 4, line 6, line 7/)]);
  });

  test("small subtotals under any label are known where two columns add up", async () => {
    const { rows, notes } = await readSheets("zone|item|qty|net\nN|a|1|12\nN|b|2|13\nGuztira||3|25\nS|c|4|7");

    expect([rows.length, notes]).toEqual([3, expect.stringMatching(/totals.*line 4/)]);
  });

  test("a row that is called a total, and is none, fails", async () => {
    expect((await readSheets(`${SALES}\nSumme||5`)).rows[2]).toMatch(/looks like a row of totals/);
  });
});

describe("sheets that are no table", () => {
  test("fields above a table of two columns with a total are a form", async () => {
    const text =
      "Spesen\n\nWer|Ila||Abteilung|Einkauf\nZiel|Tartu||Tag|2026-03-04\n\nBeleg|Betrag\nHotel|200\nBahn|80\nSumme|=SUM(B7:B8):280";

    expect((await readSheets(text)).rows).toEqual([expect.stringMatching(/Wer: Ila[^]*Summe/)]);
  });

  test("labels beside merged boxes are a form, unless the first pair is a header", async () => {
    const merges = ["B1:D1", "B2:D2", "B3:D3"];

    expect((await readSheets("Inspector|Ila\nSite|Dock\nWeather|Rain", { merges })).rows).toEqual([
      "Inspector: Ila\nSite: Dock\nWeather: Rain",
    ]);
    expect((await readSheets("Name|City\nAda|Rome\nBo|Oslo", { merges })).rows).toHaveLength(2);
  });

  test("printed headers and footers are part of a form, and noted for a table", async () => {
    const margins = (header, footer) => ({
      tail: `<headerFooter><oddHeader>${header}</oddHeader><oddFooter>${footer}</oddFooter><evenFooter>Off</evenFooter></headerFooter>`.replaceAll(
        "&",
        "&amp;",
      ),
    });
    const printed = margins('&C&"Arial,Bold"&14No. 17', "&L&KFF0000Berg && Son&RPage &P of &N");

    expect((await readSheets("Name:|Ada\nDays:|3", printed)).rows).toEqual([
      "No. 17\nName: Ada\nDays: 3\nBerg & Son",
    ]);
    expect((await readSheets(GOODS, printed)).notes).toBe("Its printed headers or footers were not read.");
    expect((await readSheets(GOODS, margins("&C&A", "&CPage &P"))).notes).toBe("");
  });

  test.each([
    ["colons", "Leave request\n\nEmployee:|Ada\nDays:|3", "Leave request\n\nEmployee: Ada\nDays: 3"],
    ["usual labels", "Name|Ada King\nCity|Rome", "Name: Ada King\nCity: Rome"],
    ["bold labels", "*Nimi|Ada\n*Linn|Tartu", "Nimi: Ada\nLinn: Tartu"],
    ["values of all kinds", "Nimi|Ada\nAlgus|2026-03-04\nPäevi|3", "Nimi: Ada\nAlgus: 2026-03-04\nPäevi: 3"],
    [
      "mostly words",
      "Kes|Ada\n\nKuhu|Tartu\n\nMiks|Töö\n\nÖid|3",
      "Kes: Ada\n\nKuhu: Tartu\n\nMiks: Töö\n\nÖid: 3",
    ],
    [
      "fields side by side",
      "Name:|Ada||Days:|3\nTeam:|Sales||Paid:|yes",
      "Name: Ada\nDays: 3\nTeam: Sales\nPaid: yes",
    ],
    [
      "lines and a total",
      "INVOICE\nNo.|7731\nTo|Acme\n\nitem|qty|net\nLamp|2|80\n|Total|80",
      "INVOICE\nNo.: 7731\nTo: Acme\n\n| item | qty | net |\n| Lamp | 2 | 80 |\n|  | Total | 80 |",
    ],
  ])("a form with %s is one document of text", async (_, text, shown) => {
    expect((await readSheets(text)).documents).toMatchObject([
      { source: "a.xlsx", format: "text", text: shown },
    ]);
  });

  test.each([
    ["Sheet1", "Quarterly report\nPrepared by Finance\nMarch 2026"],
    ["Sheet1", "Quarterly report"],
    [
      "Sheet1",
      "Read this first\nAll amounts are in pounds and exclude VAT.\nAsk the finance team before you change a row.",
    ],
    ["Summary", "Exported by|Ada\nDate|2026-03-04\nRows|2"],
    ["Notes", "Column|Meaning\nitem|What was sold\nqty|How many"],
  ])("cover %# is noted beside a table, and is a document alone", async (name, text) => {
    expect(await readSheets({ [name]: text, Data: GOODS })).toMatchObject({
      rows: GOODS_ROWS,
      notes: expect.stringMatching(/^Sheet ".*cover or notes/),
    });
    expect((await readSheets({ [name]: text })).documents).toMatchObject([{ format: "text" }]);
  });

  test.each([
    ["Feedback", "comment\nThe lamp arrived late and in two pieces.\nThe desk is all that I had hoped for."],
    ["Sizes", "Ware|Suurus\nCap|XL\nHat|M\nShoe|40\nBoot|42W"],
    ["March", "Holder:|Ada\nIBAN:|DE89\nPeriod:|March\n\nDate|Text|Amount\n2026-03-01|Total Energies|40"],
    ["Notes", "id|note\n1|Late\n2|Broken"],
    ["Prices", "Ware|Hind\nLamp|40\nDesk|on request\nSofa|30\nRug|9"],
  ])("the sheet %s is a table", async (name, text) => {
    expect((await readSheets({ [name]: text, Data: GOODS })).documents[0]).toMatchObject({
      sheet: name,
      format: "csv",
    });
  });
});
