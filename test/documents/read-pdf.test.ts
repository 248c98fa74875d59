import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { attachmentBytes, mapPdf } from "../../src/documents/index.js";
import { at, pdf, SCAN } from "./make-files.js";
import { find, read } from "./read-bytes.js";

const textOf = async (...pages: Parameters<typeof pdf>[0]) => (await read("a.pdf", pdf(pages))).text;
const statement = (x: number) =>
  at(50, 700, "Details") +
  at(300, 700, "Paid out") +
  at(380, 700, "Paid in") +
  at(50, 686, "Transfer") +
  at(x, 686, "120.00");
const field = (y: number, entries: string) =>
  `<< /Type /Annot /Subtype /Widget /T (f${y}) /Rect [150 ${y - 6} 300 ${y + 12}] ${entries} >>`;

test.each([
  [305, "Paid out"],
  [385, "Paid in"],
])("an amount at %i stands under %s, whatever is empty before it", async (x, heading) => {
  const [header = "", row = ""] = (await textOf(statement(x))).split("\n");

  expect(row.indexOf("120.00") - header.indexOf(heading)).toBe(1);
});

test("a value stays right of a column whose text is denser than the page's", async () => {
  const dense =
    at(50, 700, "i".repeat(60), 4) + at(120, 700, "Due") + at(120, 686, "5.00") + at(50, 672, "WIDE");
  const [header = "", row = ""] = (await textOf(dense)).split("\n");

  expect(row.indexOf("5.00")).toBe(header.indexOf("Due"));
});

test("text is read by its place, not in the order in which it was drawn", async () => {
  const text = await textOf(
    at(200, 686, "5531") + at(200, 701, "880412") + at(50, 686, "Customer") + at(50, 700, "Invoice"),
  );

  expect(text).toMatch(/^Invoice +880412\nCustomer +5531$/);
});

test("raised cents are not more digits, and text that is drawn twice for bold is read once", async () => {
  const text = await textOf(
    at(50, 700, "$19", 20) + at(83.5, 707, "99") + at(50, 680, "Total") + at(50.3, 680, "Total"),
  );

  expect(text).toBe("$19^99\nTotal");
});

test.each([0, 90, 180, 270])("a page turned by %i degrees reads the same", async (degrees) => {
  expect(await textOf({ content: statement(305), page: `/Rotate ${degrees}` })).toBe(
    await textOf(statement(305)),
  );
});

test("a stamp across the page is kept out of the lines that it crosses", async () => {
  const stamp = "BT /F 30 Tf 0.7 0.7 -0.7 0.7 200 686 Tm (DRAFT) Tj ET";

  expect(await textOf(statement(305) + stamp)).toBe(`${await textOf(statement(305))}\n\nDRAFT`);
});

test("a form's values stand beside their labels", async () => {
  const box = "/FT /Btn /AP << /N << /Yes 5 0 R /Off 5 0 R >> >>";
  const fields = [
    field(700, "/FT /Tx /V (Tartu)"),
    field(680, `${box} /V /Yes /AS /Yes`),
    field(660, `${box} /V /Off /AS /Off`),
    field(640, "/FT /Ch /Opt [[(ee) (Estonia)]] /V (ee)"),
    field(620, "/FT /Tx /V (hidden) /F 2"),
  ];
  const content = ["To", "Receipts", "Urgent", "Country"]
    .map((label, line) => at(50, 700 - 20 * line, label))
    .join("");
  const text = await textOf({ content, page: `/Annots [${fields.join(" ")}]` });

  expect(text.replaceAll(/ +/g, " ").split(/\n+/)).toEqual([
    "To Tartu",
    "Receipts [x]",
    "Urgent [ ]",
    "Country Estonia",
  ]);
});

test("Japanese in a font that is not embedded is read", async () => {
  expect(await textOf("BT /J 10 Tf 50 700 Td <54088A08> Tj ET")).toBe("合計");
});

test("pages are marked, and only the scanned ones are attached", async () => {
  const file = pdf([at(50, 700, "Invoice"), SCAN, "", SCAN + at(9, 9, "4")]);
  const [document] = (await read("a.pdf", file)).documents;
  const { text, attachments } = document;

  expect(text).toBe(
    "--- Page 1 ---\nInvoice\n\n--- Page 2 ---\n[picture]\n\n--- Page 3 ---\n\n--- Page 4 ---\n4\n[picture]",
  );
  expect(attachments).toMatchObject([
    { name: "page-2.pdf", isOptional: false },
    { name: "page-4.pdf", isOptional: true },
  ]);
  expect((await read("b.pdf", (await attachmentBytes(document, "page-4.pdf")).data)).text).toBe(
    "4\n[picture]",
  );
});

test("--vision always attaches any PDF, and never attaches none", async () => {
  const file = pdf([at(50, 700, "Invoice"), SCAN]);
  const never = await read("a.pdf", file, { vision: "never" });

  expect((await read("a.pdf", file, { vision: "always" })).documents[0].attachments).toMatchObject([
    { mediaType: "application/pdf", base64: file.toString("base64"), pages: 2 },
  ]);
  expect([never.documents[0].attachments, never.notes]).toEqual([
    undefined,
    [expect.stringMatching(/not read: 2/)],
  ]);
  expect((await read("a.pdf", pdf([SCAN]), { vision: "never" })).text).toMatch(/no text.*OCR/);
});

test("each piece of the text has its box on the page", async () => {
  const file = pdf([at(50, 700, "One"), { content: at(60, 400, "Two"), page: "/Rotate 90" }]);
  const { text, boxes } = await mapPdf(file);

  expect(text).toBe((await read("a.pdf", file)).text);
  expect(boxes.map(({ start, end, page }) => [text.slice(start, end), page])).toEqual([
    ["One", 1],
    ["Two", 2],
  ]);
  expect(boxes[1]).toMatchObject({ left: expect.closeTo(0.5), top: expect.closeTo(0.1) });
});

test("a PDF is the same as one with its text, but not as one with swapped columns", async () => {
  const [[original], [swapped], [resaved]] = await Promise.all(
    [pdf([statement(305)]), pdf([statement(385)]), pdf([statement(305)], "again")].map((file) =>
      find("a.pdf", file),
    ),
  );
  const stored = await original.read();

  expect(await resaved.isSameAs(stored)).toBe(true);
  expect(await swapped.isSameAs(stored)).toBe(false);
  expect(await swapped.isSameAs({ hash: original.hash, reader: 1 })).toBe(false);
  // The file is older than the record, as one is that was copied with its dates.
  expect(await swapped.isSameAs({ ...stored, reader: 2, createdAt: "2027-01-01" })).toBe(false);
  expect(await resaved.isSameAs({ ...stored, reader: 2 })).toBe(true);
});

test("too many pages, or a page that unpacks to a gigabyte, fails that file alone", async () => {
  const bomb = deflateSync(deflateSync(Buffer.alloc(2e8, " "), { level: 1 })).toString("latin1");
  const fiveTimes = {
    content: bomb,
    stream: "/Filter [/FlateDecode /FlateDecode]",
    page: `/Contents [${"7 0 R ".repeat(5)}]`,
  };

  expect(await textOf(...Array.from({ length: 2001 }, () => ""))).toMatch(/limit of 2,000 pages/);
  expect(await textOf(fiveTimes)).toMatch(/One of its pages takes more than the limit/);
  expect(await textOf(at(50, 700, "Next"))).toBe("Next");
}, 60_000);
