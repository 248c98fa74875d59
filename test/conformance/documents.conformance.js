// The readers on real files: each reading that the corpus's README gives, and PDF text against poppler's.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readDocuments } from "../../dist/documents/read-input.js";

const has =
  (...wanted) =>
  ({ text }) =>
    wanted.every((one) => (typeof one === "string" ? text.includes(one) : one.test(text)));

const READINGS = [
  ["reported/statement.pdf", ({ text }) => standsUnder(text, "120.00", "Paid out")],
  ["reported/statement-swapped.pdf", ({ text }) => standsUnder(text, "120.00", "Paid in")],
  [
    "reported/drawn-out-of-order.pdf",
    has(/Deposit paid: +300\.00\n+Shipping: +15\.00\n+Balance due: +465\.00/),
  ],
  [
    "reported/value-first.pdf",
    has(/Invoice number: +880412/, /Customer number: +5531/, /Order number: +70219/),
  ],
  ["reported/filled-form.pdf", has(/Destination: +Tartu/, /Amount: +412\.80/, /attached: +\[x\]/)],
  ["reported/japanese.pdf", has("架空商事株式会社", "88,000円")],
  ["reported/base64.eml", has("Subject: Rechnung für März", "1.284,50 €")],
  [
    "reported/with-invoice.eml",
    has(/is attached\.\s+--- Attachment: invoice\.pdf ---[^]*HB-7731[^]*918\.40/),
  ],
  [
    "reported/shop.html",
    has("~~$24~~ $19^99", "10^4 hours", "| Shade | 1 | 310 |", "Quantity: 7", "wrap: Yes"),
  ],
  ["reported/declared-charset.html", has("Crêperie Noël", "64,20 €")],
  ["reported/latin1.csv", ({ reason }) => reason.includes("--encoding")],
  [
    "reported/latin1.csv",
    ({ text, count }) => count === 2 && text.includes("Bäckerei Größl"),
    { encoding: "windows-1252" },
  ],
  ["reported/envelope.json", ({ count, notes }) => count === 1 && notes.includes("--items /data")],
  ["reported/envelope.json", ({ count, notes }) => count === 3 && notes === "", { items: "/data" }],
  ["reported/contacts.jsonl", has("Zoë Größl", '"01067"', '"94001234567890123456"', '"+44 20 7946 0000"')],
  [
    "office/stamped-scan.pdf",
    (document) =>
      has("Signed electronically", "[picture]")(document) && document.attachments?.[0]?.name === "page-1.pdf",
  ],
  ["office/hebrew.pdf", has(/^חשבונית מספר 4471$/m, "סך הכל 1,250.50 שקלים", "טלפון 03-5550142 שלוחה 7")],
  ["office/struck.pdf", has(/~~480\.00~~ +430\.00$/)],
  [
    "office/covered.pdf",
    ({ text, notes }) => /Total +430\.00$/.test(text) && !text.includes("480") && notes.includes("covered"),
  ],
  ["office/embedded-xml.pdf", has(/attached data[^]*PO-55120/)],
  ["office/ubl-invoice.xml", has("ID: 7731", /612\.40.*EUR/)],
  [
    "office/two-mails.mbox",
    ({ texts }) => texts.map((text) => /Subject: (.*)/.exec(text)[1]).join() === "Order 11,Order 12",
  ],
  ["pdf-samples/multicolumn.pdf", has(/ filled {2,}molestie /, /Belgium +11\.5 +30,689 +Brussels +Dutch/)],
  ["pdf-samples/libreoffice-form.pdf", has(/First Name +Alice/, /\] Female +\[.\] Male/, "Bob")],
  ["pdf-samples/grayscale-image.pdf", ({ attachments }) => attachments?.[0]?.isOptional === false],
  ["pdf-samples/pdflatex-image.pdf", has("1 Your Chapter\nLorem ipsum")],
  [
    "pdf-samples/google-doc-document.pdf",
    has("Readability counts.", /Capital +Jakarta +Berlin +Vienna +Paris/),
  ],
  [
    "pdf-samples/habibi-rotated.pdf",
    ({ text }) => /^--- Page 1 ---\n(.*habibi.*)(\n\n.*\n\1){3}$/.test(text),
  ],
  ["pdf-samples/libreoffice-writer-password.pdf", ({ reason }) => reason.includes("password")],
];

export default async function score(corpus) {
  const folder = join(corpus, "documents");
  const wrong = [];
  for (const [file, isRight, options] of READINGS)
    if (!isRight(await read(join(folder, file), options))) wrong.push(`, not ${basename(file)}`);
  return [
    {
      measure: "readings that the corpus gives",
      result: `${READINGS.length - wrong.length} of ${READINGS.length}${wrong.join("")}`,
      target: "all",
      met: wrong.length === 0,
    },
    ...(await againstPoppler(folder)),
  ];
}

/** The first document of a file, with the file's notes, and the count and the texts of its documents. */
async function read(path, options) {
  const notes = [];
  const documents = [];
  for await (const document of readDocuments([path], { ...options, onNote: (_, note) => notes.push(note) }))
    documents.push(document);
  return {
    text: "",
    reason: "",
    ...documents[0],
    count: documents.length,
    texts: documents.map(({ text }) => text),
    notes: notes.join("\n"),
  };
}

function standsUnder(text, value, heading) {
  const [valueAt, headingAt] = [value, heading].map((wanted) =>
    text
      .split("\n")
      .find((line) => line.includes(wanted))
      ?.indexOf(wanted),
  );
  return valueAt < headingAt + heading.length && headingAt < valueAt + value.length;
}

async function againstPoppler(folder) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (file) => file.endsWith(".pdf") && !file.includes("password"),
  );
  const scores = [];
  for (const file of files) {
    const { text } = await read(join(folder, file));
    const poppler = execFileSync("pdftotext", ["-layout", join(folder, file), "-"], {
      encoding: "utf8",
      maxBuffer: 1e8,
    });
    const [ours, theirs] = [new Set(pairsIn(text)), pairsIn(poppler.normalize())];
    const found = theirs.filter((pair) => ours.has(pair)).length;
    scores.push({ file, found, pairs: theirs.length, size: text.length, popplerSize: poppler.length });
  }
  const sum = (key) => scores.reduce((total, one) => total + one[key], 0);
  const worst = (value) =>
    scores.filter(({ pairs }) => pairs >= 100).toSorted((a, b) => value(b) - value(a))[0];
  const lowest = worst(({ found, pairs }) => -found / pairs);
  const largest = worst(({ size, popplerSize }) => size / popplerSize);
  const percent = (share) => `${(share * 100).toFixed(1)}%`;
  return [
    {
      measure: `poppler's pairs of neighbouring words with a digit, in ${files.length} PDFs`,
      result: `${percent(sum("found") / sum("pairs"))} of ${sum("pairs")}; at least ${percent(lowest.found / lowest.pairs)} in a long one`,
      target: "98%",
      met: Math.min(sum("found") / sum("pairs"), lowest.found / lowest.pairs) >= 0.98,
    },
    {
      measure: "characters, against poppler's",
      result: `${(sum("size") / sum("popplerSize")).toFixed(2)} times; at most ${(largest.size / largest.popplerSize).toFixed(2)} in a long one`,
      target: "1.3 at most",
      met: Math.max(sum("size") / sum("popplerSize"), largest.size / largest.popplerSize) <= 1.3,
    },
  ];
}

/** Words that follow each other on one line, of which one has a digit. */
function pairsIn(text) {
  return text.split(/[\n\f]/).flatMap((line) => {
    const words = line.trim().split(/\s+/);
    return words
      .slice(1)
      .map((word, index) => `${words[index]} ${word}`)
      .filter((pair) => /\d/.test(pair));
  });
}
