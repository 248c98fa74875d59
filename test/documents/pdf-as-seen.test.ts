import { expect, test } from "vitest";
import { attachmentBytes, mapPdf, partOf } from "../../src/documents/index.js";
import { withPdf } from "../../src/documents/pdf/open-pdf.js";
import { readPages } from "../../src/documents/pdf/read-pages.js";
import { at, pdf, SCAN } from "./make-files.js";
import { read } from "./read-bytes.js";

const open = (...pages: Parameters<typeof pdf>[0]) => read("a.pdf", pdf(pages));
const textOf = async (...pages: Parameters<typeof pdf>[0]) =>
  (await open(...pages)).text.replaceAll(/ +/g, " ");
const resources = (entries: string) =>
  `/Resources << /Font << /F 3 0 R /J 4 0 R >> /XObject << /I 5 0 R >> ${entries} >>`;
const painted = (drawing: string) => `q ${drawing} Q\n`;
const box = (colour: string, place = "95 695 60 16") => painted(`${colour} ${place} re f`);
const picture = (x: number, y: number, width: number, height: number) =>
  painted(`${width} 0 0 ${height} ${x} ${y} cm /I Do`);
const annotation = (entries: string) => `/Annots [<< /Type /Annot /Rect [95 695 155 711] ${entries} >>]`;

// 480.00 runs from 100 to 130.6.
const LABEL = at(50, 700, "Total");
const PRICE = LABEL + at(100, 700, "480.00");
const PROSE = at(20, 400, "Order o1. ".repeat(12), 6);

/** Draws each digit by itself, once at each offset. */
const glyphs = (x: number, y: number, text: string, offsets = [0]) =>
  Array.from(text)
    .flatMap((digit, index) => offsets.map((offset) => at(x + 5.56 * index + offset, y, digit)))
    .join("");

test.each([
  ["glyph by glyph", glyphs(50, 700, "1100", [0, 0.3])],
  [
    "four times, in TJ",
    "BT /F 10 Tf 50 700 Td [(1) 540 (1) 540 (1) 540 (1) 48 (1) 540 (1) 16 (0) 540 (0) 16 (0) 540 (0)] TJ ET",
  ],
  ["whole, and then glyph by glyph", at(50, 700, "1100") + glyphs(50.4, 700.3, "1100")],
  ["after the rest of the page", at(50, 700, "1100") + box("0 g", "9 9 9 9") + at(50.3, 700, "1100")],
])("text that is drawn again %s is read once", async (_, content) => {
  expect(await textOf(content)).toBe("1100");
});

test("a sign that is made of two glyphs stays in its place", async () => {
  expect(await textOf("BT /F 10 Tf 50 700 Td [(Copyright) -700 (c) 700 (O) -300 (2026 Acme)] TJ ET")).toBe(
    "Copyright Oc 2026 Acme",
  );
});

test("narrow letters that really are double stay double", async () => {
  expect(await textOf("BT /F 10 Tf -0.3 Tc 50 700 Td (fill III) Tj ET")).toBe("fill III");
});

test.each([
  ["a stroke", "100 703 m 131 703 l S"],
  ["a thin rectangle", "100 702.5 31 0.6 re f"],
  ["a slanting stroke", "98 699 m 133 708 l S"],
  ["a stroke in other units", painted("0.1 0 0 0.1 0 0 cm 6 w 1000 7030 m 1310 7030 l S")],
])("a price under %s is struck", async (_, line) => {
  expect(await textOf(PRICE + line)).toBe("Total ~~480.00~~");
  expect(await textOf({ content: line + "\n" + PRICE, page: "/Rotate 90" })).toBe("Total ~~480.00~~");
});

test("a strike marks only the words that it crosses, and may be an annotation", async () => {
  const quads = "/Subtype /StrikeOut /C [1 0 0] /QuadPoints [100 709 131 709 100 698 131 698]";
  const file = pdf([`${at(100, 700, "480.00 430.00")}100 703 m 131 703 l S`]);
  const { text, boxes } = await mapPdf(file);

  expect([text, ...boxes.map(({ start, end }) => text.slice(start, end))]).toEqual([
    "~~480.00~~ 430.00",
    "480.00",
    "430.00",
  ]);
  expect(await textOf({ content: PRICE, page: annotation(quads) })).toBe("Total ~~480.00~~");
});

test.each([
  ["an underline", `${PRICE}100 698.5 m 131 698.5 l S`],
  ["a rule across the page", `${PRICE}10 703 m 590 703 l S`],
  ["a line behind the text's own box", `100 703 m 131 703 l S\n${box("1 g")}${PRICE}`],
  ["a box that is painted first", box("0.9 g") + PRICE],
  ["a frame", `${PRICE + painted("90 690 70 26 re 95 695 60 16 re f*")}`],
  ["a box that is clipped away", PRICE + painted(`0 0 9 9 re W n ${box("1 g")}`)],
  ["a translucent box", PRICE + box("/A gs 1 g")],
  ["a highlight", PRICE + box("/M gs 1 1 0 rg")],
  ["white on a dark box", LABEL + box("0 g") + painted(`1 g ${at(100, 700, "480.00")}`)],
  ["white on a round badge", `${LABEL}90 690 m 90 730 170 730 170 690 c f 1 g ${at(100, 700, "480.00")}`],
  [
    "a cell that cuts it short",
    LABEL + painted(`95 695 20 16 re W n ${glyphs(100, 700, "480")}${at(116.68, 700, ".00")}`),
  ],
])("%s neither strikes nor hides a price", async (_, content) => {
  const page = resources("/ExtGState << /A << /ca 0.5 >> /M << /BM /Multiply >> >>");
  const { text, notes } = await open({ content, page });

  expect([text.replaceAll(/ +/g, " "), notes]).toEqual(["Total 480.00", []]);
});

test.each([
  ["under a white box", PRICE + box("1 g")],
  ["under a black box", PRICE + box("0 g")],
  ["under a square that was added", { content: PRICE, page: annotation("/Subtype /Square /IC [1 1 1]") }],
  ["in white on white", LABEL + painted(`1 g ${at(100, 700, "480.00")}`)],
  ["in black on black", box("0 g") + PRICE],
  ["in no ink", LABEL + painted(`3 Tr ${at(100, 700, "480.00")}`)],
  ["outside its clip", LABEL + painted(`0 0 9 9 re W n ${at(100, 700, "480.00")}`)],
  ["off the page", LABEL + at(700, 700, "480.00")],
])("a price %s is left out, with a note", async (_, page) => {
  expect(await open(page)).toMatchObject({
    text: "Total",
    notes: [expect.stringMatching(/covered or hidden.*: 1\./)],
  });
});

test("what is typed over a covered price keeps the digits that the two share", async () => {
  expect(await textOf(PRICE + box("1 g") + at(100, 700, "430.00"))).toBe("Total 430.00");
});

/** Adds objects, from number 90, and entries to the catalog. PDF.js finds them without the table of offsets. */
function extended(file: Buffer, catalog: string, objects: string[]) {
  const added = objects.map((object, index) => `${90 + index} 0 obj\n${object}\nendobj\n`).join("");
  const text = file.toString("latin1").replace("/Pages 2 0 R", `$& ${catalog}`);
  return Buffer.from(
    text.replace(/xref\n[^]*trailer/, () => `${added}trailer`).replace(/startxref\n\d+/, ""),
    "latin1",
  );
}
const stream = (content: string) => `<< /Length ${content.length} >>\nstream\n${content}\nendstream`;

test("a layer that is switched off is left out", async () => {
  const content = `${LABEL}/OC /L BDC ${at(100, 700, "480.00")} EMC /OC /N BDC ${at(100, 700, "430.00")} EMC`;
  const file = extended(
    pdf([{ content, page: resources("/Properties << /L 90 0 R /N 91 0 R >>") }]),
    "/OCProperties << /OCGs [90 0 R 91 0 R] /D << /OFF [90 0 R] >> >>",
    ["<< /Type /OCG /Name (Old) >>", "<< /Type /OCG /Name (New) >>"],
  );

  expect((await read("a.pdf", file)).text).toMatch(/^Total +430\.00$/);
});

test("a stamp is read, a typed note is read once, and a comment is noted", async () => {
  const drawn = (text: string) =>
    stream(at(0, 4, text)).replace("<<", "<< /BBox [0 0 60 16] /Resources << /Font << /F 3 0 R >> >>");
  const pages = [
    "/Stamp /AP << /N 90 0 R >>",
    "/FreeText /Contents (Typed) /AP << /N 91 0 R >>",
    "/Text /Contents (Too dear)",
  ].map((entries) => ({ content: LABEL, page: annotation(`/Subtype ${entries}`) }));
  const { text, notes } = await read("a.pdf", extended(pdf(pages), "", [drawn("PAID"), drawn("Typed")]));

  expect(text.match(/Total.*/g)?.map((line) => line.replace(/ +/, " "))).toEqual([
    "Total PAID",
    "Total Typed",
    "Total",
  ]);
  expect(notes).toEqual(["Comments were left out of these pages: 3."]);
});

/** Draws each text as given, from left to right, in a font whose codes are Unicode's. */
async function unicodeText(...placed: [x: number, y: number, shown: string][]) {
  const font =
    "<< /Type /Font /Subtype /Type0 /BaseFont /U /Encoding /Identity-H /ToUnicode /Identity-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /U /DW 500 /FontDescriptor << /FontName /U /Flags 4 >> >>] >>";
  const content = placed.map(
    ([x, y, shown]) =>
      `BT /U 10 Tf ${x} ${y} Td <${Buffer.from(shown, "utf16le").swap16().toString("hex")}> Tj ET`,
  );
  return textOf({ content: content.join("\n"), page: `/Resources << /Font << /U ${font} >> >>` });
}
const reversed = (text: string) => Array.from(text).reverse().join("");

test.each([
  [`4471 ${reversed("חשבונית מספר")}`, "חשבונית מספר 4471"],
  [`${reversed("בתאריך")} ACME Ltd ${reversed("תשלום עבור")}`, "תשלום עבור ACME Ltd בתאריך"],
  [`(${reversed("מקור")}) 1,250.50 ${reversed("סכום")}`, "סכום 1,250.50 (מקור)"],
  [`)${reversed("מקור")}( ${reversed("סכום")}`, "סכום (מקור)"],
  [`١٢٣ \ufefb ${reversed("\ufee3\ufe92\ufee0\ufece")}`, "مبلغ لا ١٢٣"],
  [`Customer name: ${reversed("דנה לוי")}`, "Customer name: דנה לוי"],
])("%s is read in its own order", async (shown, expected) => {
  expect(await unicodeText([100, 700, shown])).toBe(expected);
});

test("on a page that runs from left to right, a Hebrew line may end in Latin", async () => {
  const text = await unicodeText(
    [50, 700, "Thank you for your order of last week"],
    [50, 650, `USD ${reversed("סך הכל לתשלום במטבע")}`],
  );

  expect(text).toContain("סך הכל לתשלום במטבע USD");
});

test("on a page that runs from right to left, a label comes before its value, and columns start at the right", async () => {
  const text = await unicodeText(
    [500, 700, reversed("סך הכל")],
    [100, 700, "75.50"],
    [500, 686, reversed("הנחה")],
    [100, 686, "5.00"],
  );

  expect(text.trim()).toMatch(/^סך הכל 75\.50\n ?הנחה 5\.00$/);
});

test.each([
  ["ABCDEF+SymbolMT", "f06d", 600, "µ"],
  ["SymbolMT", "006d", 600, "µ"],
  ["Symbola", "006d", 600, "m"],
  ["Wingdings-Regular", "f0fe", 600, "[x]"],
  ["Wingdings-Regular", "00fe", 600, "[x]"],
  ["BAAAAA+OpenSymbol", "006d", 580, "µ"],
  ["BAAAAA+OpenSymbol", "f071", 520, "θ"],
  ["BAAAAA+OpenSymbol", "f071", 900, "[ ]"],
  ["BAAAAA+OpenSymbol", "f0a3", 790, "≤"],
  ["BAAAAA+OpenSymbol", "f052", 930, "[x]"],
  ["BAAAAA+OpenSymbol", "002b", 790, "+"],
])("in %s, the code %s of width %d is read as %s", async (name, code, width, sign) => {
  const map = stream(
    `1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <41> <${code}> endbfchar`,
  );
  const font = `<< /Subtype /TrueType /BaseFont /${name} /ToUnicode 90 0 R /FirstChar 65 /Widths [${width}] /FontDescriptor << /FontName /${name} /Flags 4 >> >>`;
  const page = {
    content: `${LABEL}BT /S 10 Tf 100 700 Td (A) Tj ET`,
    page: `/Resources << /Font << /F 3 0 R /S ${font} >> >>`,
  };

  expect((await read("a.pdf", extended(pdf([page]), "", [map]))).text.split(/ {2,}/)).toEqual([
    "Total",
    sign,
  ]);
});

test.each(["BT /Gone 10 Tf 100 700 Td (5) Tj ET", `/Pattern cs /Gone scn ${at(100, 700, "5")}`])(
  "text that cannot be drawn is noted: %s",
  async (content) => {
    expect(await open(LABEL + content)).toMatchObject({
      text: "Total",
      notes: [expect.stringMatching(/missing.*font/)],
    });
  },
);

test("vertical text, and a Type 3 font with units of its own, keep their words and lines", async () => {
  const vertical =
    "<< /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /UniJIS-UCS2-V /DescendantFonts [<< /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> /FontDescriptor << /FontName /HeiseiMin-W3 /Flags 6 >> >>] >>";
  const type3 =
    "<< /Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FontBBox [0 0 50 80] /FirstChar 97 /LastChar 97 /Widths [50] /Encoding << /Differences [97 /a] >> /CharProcs << /a 90 0 R >> >>";
  const page = `/Resources << /Font << /V ${vertical} /T ${type3} >> >>`;
  const pages = [
    "BT /V 10 Tf 500 700 Td <54088A08> Tj -14 0 Td <91D1984D> Tj ET",
    "BT /T 0.12 Tf 50 700 Td [(a) -2000 (a) -30000 (a)] TJ ET",
  ];
  const file = extended(pdf(pages.map((content) => ({ content, page }))), "", [
    stream("50 0 0 0 50 80 d1 0 0 50 80 re f"),
  ]);

  expect((await read("a.pdf", file)).text).toBe("--- Page 1 ---\n合計\n金額\n\n--- Page 2 ---\naa a");
});

test("a picture is marked at its place, and its page is copied only when it is asked for", async () => {
  const file = pdf([
    PROSE + picture(50, 20, 200, 30) + picture(50, 740, 120, 40),
    PROSE,
    PROSE + picture(50, 20, 200, 30),
  ]);
  const [document] = JSON.parse(JSON.stringify((await read("a.pdf", file)).documents));

  expect(document.text).toMatch(
    /^--- Page 1 ---\n *\[picture\]\s+Order.*\s+\[picture\]\n\n--- Page 2 ---\nOrder.*\n\n--- Page 3/,
  );
  expect([document.attachments, Object.values(document.files)]).toEqual([
    undefined,
    [file.toString("base64")],
  ]);
  expect(document.onRequest.map(({ name }) => name)).toEqual(["page-1.pdf", "page-3.pdf"]);
  const last = partOf(document, { start: document.text.length - 20, end: document.text.length });
  const { data } = await attachmentBytes(last, "page-3.pdf");
  expect((await read("b.pdf", data)).text).toMatch(/^Order.*\s+\[picture\]$/);
});

const LETTER = (x: number) => `${x} 30 m ${`${x} 40 ${x + 8} 40 ${x + 8} 30 c `.repeat(10)}f\n`;

test.each([
  ["an icon", picture(50, 20, 12, 12), 0],
  ["a rule", picture(50, 20, 500, 2), 0],
  ["a drawing in large units", painted("72 0 0 72 0 0 cm 1 1 2 1 re f"), 0],
  ["an inline picture", painted("90 0 0 30 50 20 cm BI /W 2 /H 2 /CS /G /BPC 8 ID abcd EI"), 1],
  ["a picture in strips", [0, 3, 6, 9].map((y) => picture(50, 20 + y, 200, 3)).join(""), 1],
  ["a name in outlines", [50, 60, 70, 80, 90].map(LETTER).join(""), 1],
])("%s is marked only if it may hold text", async (_, drawing, count) => {
  const [{ text, onRequest = [] }] = (await open(PROSE + drawing)).documents;

  expect([text.split("[picture]").length - 1, onRequest.length]).toEqual([count, count]);
});

test.each([
  ["under a long stamp", SCAN + PROSE],
  ["in two halves", picture(0, 0, 600, 400) + picture(0, 400, 600, 400) + PROSE],
  [
    "with a layer of recognised text",
    `${SCAN}3 Tr ${PROSE + Array.from({ length: 20 }, (_, line) => at(20, 20 + 9 * line, "Order o1. ".repeat(9), 6)).join("")}`,
  ],
])("a scan %s keeps its text, and is shown at once", async (_, content) => {
  const { documents, notes } = await open(content);

  expect(documents).toMatchObject([
    { text: expect.stringMatching(/^Order o1[^]*\n\[picture\]$/), attachments: [{ isOptional: true }] },
  ]);
  expect(notes).toEqual([]);
});

test("under --vision never a picture is noted, and under always it is shown", async () => {
  const file = pdf([PROSE + picture(50, 20, 200, 30), PROSE]);
  const [never, always] = [
    await read("a.pdf", file, { vision: "never" }),
    await read("a.pdf", file, { vision: "always" }),
  ];

  expect(Object.keys(never.documents[0])).not.toEqual(
    expect.arrayContaining([expect.stringMatching(/onRequest|files|attachments/)]),
  );
  expect(never.notes).toEqual([expect.stringMatching(/not shown page-1\.pdf/)]);
  expect(always.documents[0].attachments).toMatchObject([{ name: "pages-1-2.pdf" }]);
});

test("a picture does not have a page parsed twice, a bad colour is read past, and damaged text fails", async () => {
  const opened = (content: string) =>
    withPdf(pdf([content]), async (session) => {
      let count = 1;
      const counted = { ...session, open: (options) => (count++, session.open(options)) };
      return [(await readPages(await session.open(), counted)).text.replace(/ +/, " "), count];
    });

  expect(await opened(SCAN + PRICE)).toEqual(["Total 480.00\n[picture]", 1]);
  expect(await opened(`/Missing sh ${SCAN}${PRICE}`)).toEqual(["Total 480.00\n[picture]", 2]);
  await expect(opened(`${SCAN}${LABEL} ) ${PRICE}`)).rejects.toThrow(/cannot be read as a PDF/);
});

test("a page with too many characters fails, and the next file is read", async () => {
  expect(await textOf(at(9, 9, "x".repeat(100), 1).repeat(13_000))).toMatch(/limit of 1,000,000 characters/);
  expect(await textOf(LABEL)).toBe("Total");
});

test("embedded files follow the pages, each once, and one that cannot be read is noted", async () => {
  const spec = (name: string, number: number) =>
    `<< /Type /Filespec /F (${name}) /EF << /F ${number} 0 R >> >>`;
  const file = extended(
    pdf([{ content: LABEL, page: annotation(`/Subtype /FileAttachment /FS ${spec("factur-x.xml", 90)}`) }]),
    `/Names << /EmbeddedFiles << /Names [(a) ${spec("factur-x.xml", 90)} (b) ${spec("plan.dwg", 91)} (c) ${spec("inner.pdf", 92)}] >> >>`,
    [
      stream("<rsm:Invoice><ram:ID>PO-1</ram:ID></rsm:Invoice>"),
      stream("AC10"),
      stream(pdf([at(9, 9, "Inner")]).toString("hex")).replace("<<", "<< /Filter /ASCIIHexDecode"),
    ],
  );
  const { text, notes } = await read("a.pdf", file);

  expect(text.split(/\s*--- Attachment: | ---\n/)).toEqual([
    "Total",
    "factur-x.xml",
    "Invoice\nID: PO-1",
    "plan.dwg",
    "[not read]",
    "inner.pdf",
    "Inner",
  ]);
  expect(notes).toEqual([expect.stringMatching(/plan\.dwg: .*not supported/)]);
});
