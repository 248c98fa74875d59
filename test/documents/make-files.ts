import { archive } from "./make-archives.js";

/** Draws text at a point, counted from the bottom left of a page of 600 by 800. */
export function at(x: number, y: number, text: string, size = 10) {
  return `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`;
}

/** Draws a picture over the whole page. */
export const SCAN = "q 600 0 0 800 0 0 cm /I Do Q\n";

const CJK_FONT =
  "<< /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /UniJIS-UCS2-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >>] >>";

/** A page is its content, or that with more entries for the dictionaries of the page and the content. */
export function pdf(pages: (string | { content: string; page?: string; stream?: string })[], comment = "") {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, page) => `${6 + 2 * page} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    CJK_FONT,
    "<< /Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8 /Length 4 >>\nstream\nabcd\nendstream",
    ...pages.flatMap((given, index) => {
      const { content, page = "", stream = "" } = typeof given === "string" ? { content: given } : given;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R /J 4 0 R >> /XObject << /I 5 0 R >> >> /Contents ${7 + 2 * index} 0 R ${page} >>`,
        `<< /Length ${content.length} ${stream} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = `%PDF-1.4\n%${comment}\n`;
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}

/** The header of a PNG, which is all that is read of one. */
export function png(width = 10, height = 10) {
  const bytes = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR".padEnd(40, "\0"), "latin1");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

/** `claimed` gives members a size that is not theirs. */
function zip(members: Record<string, string | Buffer>, claimed: Record<string, number> = {}) {
  return archive(Object.entries(members).map(([name, content]) => ({ name, content, size: claimed[name] })));
}

function relationships(targets: [type: string, target: string][]) {
  const list = targets.map(
    ([type, target], id) =>
      `<Relationship Id="r${id}" Type="http://x/${type}" Target="${target}"${/^(?:https|mailto):/.test(target) ? ' TargetMode="External"' : ""}/>`,
  );
  return `<Relationships>${list.join("")}</Relationships>`;
}

/**
 * `parts` are by their type, such as `numbering`, which a digit may follow. They have the ids r0, r1 and so on. Bytes are a
 * file of their own, and an address is a link.
 */
export function docx(body: string, parts: Record<string, string | Buffer> = {}) {
  const isLink = (part) => String(part).startsWith("https:");
  return zip({
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": relationships(
      Object.entries(parts).map(([type, part]) => [
        type.replace(/\d$/, ""),
        isLink(part) ? String(part) : `${type}.xml`,
      ]),
    ),
    ...Object.fromEntries(
      Object.entries(parts).map(([type, xml]) => [
        `word/${type}.xml`,
        typeof xml === "string" ? `<w:root>${xml}</w:root>` : xml,
      ]),
    ),
  });
}

/**
 * A cell is a shared text, its runs, a number, or its own XML. `s="1"` gives a cell the first of `formats`, and the
 * styles after those have `fonts`. `head`, `tail`, `merges`, `hiddenRows` and `parts` (by type, as r0, r1…) are each sheet's.
 */
export function xlsx(
  sheets: Record<string, (string | number | null)[][]>,
  {
    formats = [] as string[],
    fonts = [] as string[],
    merges = [] as string[],
    hiddenRows = [] as number[],
    hiddenSheets = [] as string[],
    parts = [] as [type: string, xmlOrAddress: string][],
    head = "",
    tail = "",
    properties = "",
    book = "",
    styles = "",
    claimed = {},
  } = {},
) {
  const texts: string[] = [];
  const cell = (value: string | number | null, column: number, row: number) => {
    const start = `<c r="${String.fromCharCode(65 + column)}${row + 1}"`;
    if (value === null) return "";
    if (typeof value === "number") return `${start}><v>${value}</v></c>`;
    return value.startsWith("<c")
      ? start + value.slice(2)
      : `${start} t="s"><v>${texts.push(value) - 1}</v></c>`;
  };
  const names = Object.keys(sheets);
  const rowOf = (cells, row) =>
    `<row r="${row + 1}"${hiddenRows.includes(row + 1) ? ' hidden="1"' : ""}>${cells.map((value, column) => cell(value, column, row)).join("")}</row>`;
  const sheetFiles = Object.values(sheets).flatMap((rows, index) => [
    [
      `xl/worksheets/${index}.xml`,
      `<worksheet>${head}<sheetData>${rows.map(rowOf).join("")}</sheetData>${merges.map((range) => `<mergeCell ref="${range}"/>`).join("")}${tail}</worksheet>`,
    ],
    [
      `xl/worksheets/_rels/${index}.xml.rels`,
      relationships(
        parts.map(([type, part], id) => [type, part.startsWith("<") ? `../part${id}.xml` : part]),
      ),
    ],
  ]);
  return zip(
    {
      "xl/workbook.xml": `<workbook><workbookPr ${properties}/><sheets>${names.map((name, id) => `<sheet name="${name}" r:id="r${id}"${hiddenSheets.includes(name) ? ' state="hidden"' : ""}/>`).join("")}</sheets>${book}</workbook>`,
      "xl/_rels/workbook.xml.rels": relationships([
        ...names.map((_, index): [string, string] => ["worksheet", `worksheets/${index}.xml`]),
        ["sharedStrings", "/xl/texts.xml"],
        ["styles", "styles.xml"],
      ]),
      ...Object.fromEntries(sheetFiles),
      ...Object.fromEntries(parts.map(([, part], id) => [`xl/part${id}.xml`, part])),
      "xl/texts.xml": `<sst>${texts.map((text) => `<si>${text.startsWith("<r>") ? text : `<t>${text}</t>`}<rPh><t>guide</t></rPh></si>`).join("")}</sst>`,
      "xl/styles.xml": `<styleSheet><numFmts>${formats.map((code, id) => `<numFmt numFmtId="${164 + id}" formatCode='${code.replace("<", "&lt;")}'/>`).join("")}</numFmts><fonts><font/>${fonts.map((font) => `<font>${font}</font>`).join("")}</fonts><cellXfs><xf numFmtId="0"/>${formats.map((_, id) => `<xf numFmtId="${164 + id}"/>`).join("")}${fonts.map((_, id) => `<xf numFmtId="0" fontId="${id + 1}"/>`).join("")}</cellXfs>${styles}</styleSheet>`,
    },
    claimed,
  );
}
