import { expect, test } from "vitest";
import { at, docx, pdf, png, xlsx } from "./make-files.js";
import { read } from "./read-bytes.js";

const attach = (name: string, type: string, content: Buffer, disposition = "attachment") =>
  `Content-Type: ${type}\nContent-Disposition: ${disposition}; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${content.toString("base64")}`;
const mail = (type: string, ...parts: string[]) =>
  `Subject: Bill\nContent-Type: multipart/${type}; boundary=b\n\n${parts.map((part) => `--b\n${part}\n`).join("")}--b--\n`;

test("headers and the body are decoded by their charsets", async () => {
  const { text } = await read(
    "a.eml",
    "Received: by x\nFrom: =?utf-8?q?Zo=C3=AB?= <z@example.com>\nSubject: =?windows-1252?q?5_=80?=\nContent-Type: text/plain; charset=windows-1252\nContent-Transfer-Encoding: quoted-printable\n\nGr=F6=DFl: 1.2=\n84,50 =80",
  );

  expect(text).toBe("From: Zoë <z@example.com>\nSubject: 5 €\n\nGrößl: 1.284,50 €");
});

test.each([
  ["Total 5", "<p>Total 5", "Total 5"],
  ["Tea 5 and more words", "<table><tr><td>Tea<td>5</table>", "| Tea | 5 |"],
  ["See HTML", "<p>Your order 12 has shipped", "Your order 12 has shipped"],
])("of %j and %j, the body is read once, as %j", async (plain, html, body) => {
  const { text } = await read(
    "a.eml",
    mail("alternative", `\n${plain}`, `Content-Type: text/html\n\n${html}`),
  );

  expect(text).toBe(`Subject: Bill\n\n${body}`);
});

test("attachments follow under their names, and one that cannot be read is noted", async () => {
  const { text, notes } = await read(
    "a.eml",
    mail(
      "mixed",
      "\nSee these.",
      attach("bill", "application/pdf", pdf([at(50, 700, "HB-1")])),
      attach("a.csv", "text/csv; charset=iso-8859-1", Buffer.from("Grö,1", "latin1")),
      attach("a.xlsx", "application/octet-stream", xlsx({ A: [["n"], [1]] })),
      attach("a.zip", "application/zip", Buffer.from("PK")),
      attach("bad.pdf", "application/pdf", Buffer.from("no")),
      attach("fwd.eml", "message/rfc822", Buffer.from("Subject: Inner\n\nHi")),
    ),
  );

  expect(text.split(/\s*--- Attachment: | ---\n/).slice(1)).toEqual([
    "bill",
    "HB-1",
    "a.csv",
    "Grö,1",
    "a.xlsx",
    '{"n":1}',
    "a.zip",
    "[not read]",
    "bad.pdf",
    "[not read]",
    "fwd.eml",
    "Subject: Inner\n\nHi",
  ]);
  expect(notes).toEqual([
    expect.stringMatching(/a\.zip: .*damaged/),
    expect.stringMatching(/bad\.pdf: .*as a PDF/),
  ]);
});

test("an attached picture must be seen, and one in the body may be", async () => {
  const parts = [attach("logo.png", "image/png", png(), "inline"), attach("receipt.png", "image/png", png())];
  const [{ text, attachments }] = (await read("a.eml", mail("mixed", "\nHi", ...parts))).documents;

  expect(attachments).toMatchObject([
    { name: "logo.png", isOptional: true },
    { name: "receipt.png", isOptional: false, start: text.lastIndexOf("[picture]"), end: text.length },
  ]);
});

test("mail in mail is read ten deep, and no deeper", async () => {
  const { notes } = await read("a.eml", `${"Content-Type: message/rfc822\n\n".repeat(1000)}Subject: x\n\nHi`);

  expect(notes).toEqual([expect.stringContaining("limit of 10 mails")]);
});

test("a mail is known by its text, whatever its line ends", async () => {
  const hashOf = async (name: string) =>
    (await read(name, "\ufeffSubject: é \r\n\r\nHi\r\n")).documents[0].hash;

  expect(await hashOf("a.eml")).toBe(await hashOf("a.txt"));
});

test.each([
  ["a.jpg", png(), /"mediaType":"image\/png"/],
  ["a.png", png(50_000, 50_000), /limit of 100 megapixels/],
  ["a.png", Buffer.from("<html>".repeat(9)), /not a PNG/],
  ["picture", png(), /image\/png/],
  ["letter", docx("<w:p><w:r><w:t>Dear</w:t></w:r></w:p>"), /"text":"Dear"/],
  ["book", xlsx({ A: [["n"], [1]] }), /"format":"csv"/],
  ["message", Buffer.from("Subject: =?utf-8?q?=C3=AB?=\nMIME-Version: 1.0\n\nHi"), /Subject: ë/],
])("%s is known by its bytes (%#)", async (name, bytes, expected) => {
  expect(JSON.stringify((await read(name, bytes)).documents)).toMatch(expected);
});
