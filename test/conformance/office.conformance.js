// The Word and Excel files of the corpus's office/ folder, each against the reading that its README gives.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readDocuments } from "../../dist/documents/read-input.js";

/** The values of one column, and a note that matches. Without a pattern there must be no note. */
const column =
  (name, values, note = /^$/) =>
  ({ rows, notes }) =>
    isDeepStrictEqual(
      rows.map((row) => row[name]),
      values,
    ) && note.test(notes);
const lines =
  (...wanted) =>
  ({ texts }) =>
    isDeepStrictEqual(
      texts.flatMap((text) => text.split(/\n+ */)),
      wanted,
    );

const READINGS = {
  "formula-zero.xlsx": ({ texts, reasons }) =>
    texts.length === 0 && reasons.filter((reason) => reason.includes("never calculated")).length === 2,
  "superscript.xlsx": column("residents", ["1250^2", "10^3", "800"]),
  "two-tables.xlsx": ({ rows }) =>
    isDeepStrictEqual(rows.slice(1), [
      { item: "Desk", qty: 3, price: 150 },
      { depot: "Leeds", staff: 12, rent: 9000 },
      { depot: "York", staff: 7, rent: 4000 },
    ]),
  "subtotals.xlsx": column("shop", ["Leeds", "York", "Bath"], /subtotals.*line 4, line 6/),
  "error-cell.xlsx": column("margin", [0.4, "", 0.3], /#DIV\/0!/),
  "currencies.xlsx": column("cost", ["¥1200", "£1200", "$1200"]),
  "hidden-sheet.xlsx": column("price", [40, 150], /hidden/),
  "hidden-row.xlsx": column("price", [40, 35, 150], /hidden/),
  "links.xlsx": column("manual", ["Open [https://example.com/lamp.pdf]"]),
  "old-excel.xls": ({ rows }) =>
    rows.map((row) => Object.values(row).join(" ")).join() === "Ila 2026-03-04,Tom 2026-03-05",
  "fraction.docx": lines("The heir receives 1/4 of the estate."),
  "symbol-font.docx": lines(
    "Dose: 50 µg",
    "Store at −20 °C",
    "Lead ≤ 5 ppm",
    "Angle θ = 30",
    "Booster: 25 µg",
  ),
  "wingdings2-boxes.docx": lines("[x] Smoker   [ ] Non-smoker"),
  "checklist.docx": lines("[x] Smoke alarm tested", "[ ] Gas certificate seen"),
  "list-style.docx": lines("1. Fees", "1.1 Rent", "2. Notice"),
  "style-linked-levels.docx": lines("1 Fees", "1.1 Rent", "1.2 Water", "2 Notice"),
  "unused-header.docx": lines("Invoice 2026-0042", "Please pay 410.00."),
  "placeholder-cell.docx": lines("| Tenant | Ila Brandt |", "| Guarantor |  |"),
};

export default async function score(corpus) {
  const folder = join(corpus, "documents", "office");
  const files = new Set([
    ...Object.keys(READINGS),
    ...readdirSync(folder).filter((file) => /\.(?:xlsx?|docx)$/.test(file)),
  ]);
  const wrong = [];
  for (const file of files)
    if (!READINGS[file]?.(await read(join(folder, file)))) wrong.push(`, not ${file}`);
  return [
    {
      measure: "Word and Excel files that read as the corpus says",
      result: `${files.size - wrong.length} of ${files.size}${wrong.join("")}`,
      target: "all",
      met: wrong.length === 0,
    },
  ];
}

async function read(path) {
  const [notes, documents] = [[], []];
  for await (const document of readDocuments([path], { onNote: (_, note) => notes.push(note) }))
    documents.push(document);
  return {
    texts: documents.flatMap(({ text }) => text ?? []),
    rows: documents.flatMap(({ format, text }) => (format === "csv" ? JSON.parse(text) : [])),
    reasons: documents.flatMap(({ reason }) => reason ?? []),
    notes: notes.join("\n"),
  };
}
