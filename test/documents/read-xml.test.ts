import { expect, test } from "vitest";
import { at, pdf } from "./make-files.js";
import { read } from "./read-bytes.js";

const orders = (count: number, gap = "") =>
  `<x:Orders xmlns:x="urn:x">${Array.from({ length: count }, (_, id) => `${gap}<x:Order id="${id}"><Sum>5</Sum></x:Order>`).join("")}</x:Orders>`;

test("XML is an outline, without namespaces, that keeps every value as it is written", async () => {
  const { text, notes } = await read(
    "a.xml",
    `\n<?xml version="1.0"?>
    <Invoice xmlns="urn:a" xmlns:b="urn:b" xsi:schemaLocation="urn:a a.xsd" version="2.1">
      <b:ID>007</b:ID> <!-- draft -->
      <Line no="1"><Price currency="EUR">1.50</Price><Free/></Line>
      <Note><![CDATA[a < b]]> &amp; &#8364;
        Second line</Note>
      <Terms>Was <del>30</del> 14 days</Terms>
    </Invoice>`,
  );

  expect(text).toBe(
    "Invoice\nversion: 2.1\nID: 007\nLine:\n  no: 1\n  Price: 1.50 (currency: EUR)\n  Free:\nNote: a < b & €\n  Second line\nTerms: Was <del>30</del> 14 days",
  );
  expect(notes).toEqual(["Its comments were left out."]);
});

test.each([
  ["windows-1252", (xml) => Buffer.from(xml.replace("€", "\x80"), "latin1")],
  ["UTF-16", (xml) => Buffer.from(`\ufeff${xml}`, "utf16le")],
  ["UTF-16BE", (xml) => Buffer.from(xml, "utf16le").swap16()],
  ["utf-16", (xml) => Buffer.from(xml)],
])("XML that declares %s is decoded", async (name, encode) => {
  const xml = `<?xml version="1.0" encoding="${name}"?><a>Größl €</a>`;

  expect((await read("a.xml", encode(xml), { encoding: "shift_jis" })).text).toBe("a: Größl €");
});

test("the file's own entities are written out, and no other is followed", async () => {
  const { text, notes } = await read(
    "a.xml",
    `<!DOCTYPE a [<!ENTITY co "Acme &amp; &s;"><!ENTITY s "Sons"><!ENTITY out SYSTEM "${import.meta.url}">]><a>&co; &out;</a>`,
  );

  expect([text, notes]).toEqual(["a: Acme & Sons &out;", [expect.stringMatching(/not read: &out;/)]]);
});

const laughs = Array.from(
  { length: 8 },
  (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(30)}">`,
).join("");

test.each([
  ["<a><b>1</b><c>2", /not well-formed XML.*line 1/],
  [`<!DOCTYPE a [<!ENTITY e0 "ha">${laughs}]><a>&e8;</a>`, /entities expand past/],
  ['<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>', /entities expand past/],
  ["<a>".repeat(300) + "</a>".repeat(300), /256 levels/],
  ["<a>".repeat(100_000) + "</a>".repeat(100_000), /256 levels/],
  [`<a>${"<b/>".repeat(1_000_000)}</a>`, /1,000,000 tags/],
])("XML that is cut short or past a limit fails (%#)", async (xml, reason) => {
  expect((await read("a.xml", xml)).documents[0].reason).toMatch(reason);
});

test("an embedded file is read, a signature is noted, and a long code stays", async () => {
  const [file, code] = [
    pdf([at(50, 700, "Inner")])
      .toString("base64")
      .replaceAll(/.{76}/g, "$&\n"),
    "A1".repeat(200),
  ];
  const { text, notes } = await read(
    "a.xml",
    `<a><Doc filename="bill.pdf">${file}</Doc><Sig>${"aB3+".repeat(90)}</Sig><Code>${code}</Code></a>`,
  );

  expect(text).toBe(
    `a\nDoc: [attachment bill.pdf] (filename: bill.pdf)\nSig: [not read]\nCode: ${code}\n\n--- Attachment: bill.pdf ---\nInner`,
  );
  expect(notes).toEqual([expect.stringContaining("Binary data")]);
});

test("a long list is noted, and --items gives a document for each element, whatever the layout", async () => {
  const items = "/Orders/Order";
  const [tight, loose] = [
    await read("a.xml", orders(2), { items }),
    await read("a.xml", orders(2, "\n  "), { items }),
  ];

  expect((await read("a.xml", orders(12))).notes).toEqual([
    expect.stringMatching(/list of 12.*--items \/Orders\/Order$/),
  ]);
  expect(tight.texts).toEqual(["Order\nid: 0\nSum: 5", "Order\nid: 1\nSum: 5"]);
  expect(loose.documents).toEqual(tight.documents);
  expect((await read("a.xml", orders(2), { items: "/data" })).text).toMatch(/no list at \/data/);
});

test("XML without an extension is known by its declaration", async () => {
  expect((await read("invoice", '<?xml version="1.0"?><a>1</a>')).text).toBe("a: 1");
});
