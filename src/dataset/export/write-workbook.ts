import { Zip, ZipDeflate } from "fflate";
import { EVERY_ITEM } from "../../base/index.js";
import type { ExportedRecord, RecordTable } from "./record-table.js";
import { escapeXml, SHEET_NAMESPACE, STYLES, Worksheet, XML_START } from "./worksheet.js";

const SCHEMAS = "http://schemas.openxmlformats.org";
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MAX_SHEET_NAME = 31;

/** The bytes of an Office Open XML workbook with a sheet for each table. The records' own sheet is called `name`. */
export async function* writeWorkbook(
  name: string,
  tables: readonly RecordTable[],
  records: AsyncIterable<ExportedRecord>,
): AsyncGenerator<Uint8Array> {
  const files = tables.map((_, index) => `worksheets/sheet${index + 1}.xml`);
  const names = sheetNames(
    tables.map(({ list }) => list?.filter((key) => key !== EVERY_ITEM).join(".") ?? name),
  );
  const listed = names.map(
    (sheet, index) => `<sheet name="${escapeXml(sheet)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  const parts = [...files.map((file) => [file, "worksheet"] as const), ["styles.xml", "styles"] as const];
  const types = [["workbook.xml", "sheet.main"], ...parts].map(
    ([file, kind]) =>
      `<Override PartName="/xl/${file}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`,
  );
  const fixedParts = {
    "[Content_Types].xml": `${XML_START}<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join("")}</Types>`,
    "_rels/.rels": relationships([["xl/workbook.xml", "officeDocument"]]),
    "xl/workbook.xml": `${XML_START}<workbook ${SHEET_NAMESPACE} xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships(parts),
    "xl/styles.xml": STYLES,
  };

  const zip = new Zip();
  const chunks: Uint8Array[] = [];
  const zipped = new Promise<void>((resolve, reject) => {
    zip.ondata = (error, chunk, isLast) => {
      if (error) return reject(error);
      chunks.push(chunk);
      if (isLast) resolve();
    };
  });
  const entryAt = (file: string): ZipDeflate => {
    // A fixed date, so that the same records give the same bytes.
    const entry = Object.assign(new ZipDeflate(file, { level: 1 }), { mtime: new Date(2000, 0) });
    zip.add(entry);
    return entry;
  };
  for (const [file, xml] of Object.entries(fixedParts)) entryAt(file).push(Buffer.from(xml), true);
  const sheets = tables.map((table, index) => new Worksheet(entryAt(`xl/${files[index]}`), table));
  for await (const record of records) for (const sheet of sheets) sheet.add(record);
  for (const sheet of sheets) sheet.finish();
  zip.end();
  await zipped;
  yield* chunks;
}

function relationships(targets: readonly (readonly [file: string, kind: string])[]): string {
  const listed = targets.map(
    ([file, kind], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${kind}" Target="${file}"/>`,
  );
  return `${XML_START}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${listed.join("")}</Relationships>`;
}

/** Excel refuses a workbook whose sheet names are long, alike but for case, `History`, or have some punctuation. */
function sheetNames(wanted: readonly string[]): string[] {
  const taken = new Set(["history"]);
  return wanted.map((text) => {
    const plain = text.replaceAll(/[\\/?*[\]:'\p{Cc}]/gu, "_") || "_";
    const fitted = (suffix: string): string =>
      plain.slice(0, MAX_SHEET_NAME - suffix.length).replace(/[\ud800-\udbff]$/, "") + suffix;
    let name = fitted("");
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = fitted(` (${number})`);
    taken.add(name.toLowerCase());
    return name;
  });
}
