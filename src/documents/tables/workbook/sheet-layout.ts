import { markedEncoding } from "../../decode.js";
import { limitOf, unreadable } from "../../entry.js";
import { drawingText } from "../../markup/drawing-text.js";
import type { OfficeFile } from "../../markup/office-file.js";
import {
  childElement,
  findElements,
  type MarkupElement,
  parseMarkup,
  textWithin,
} from "../../markup/parse-markup.js";
import type { Area, DeclaredTable } from "../declared-tables.js";
import { areaOf, LAST_COLUMN } from "./cell-places.js";

const MAX_MEGABYTES = 50;
const MAX_LINKED_CELLS = 1_000_000;
/** Such as "Page # of #". */
const PAGE_NUMBER = /^\D{0,12}#\D{0,8}$/;

/** What a worksheet says around its cells (ECMA-376, 18.3). Maps of cells are by `cellKey`. */
export interface SheetLayout {
  /** The XML of its rows. */
  readonly rows: Buffer;
  readonly hiddenColumns: Uint8Array;
  /** By the first cell of each. */
  readonly merges: ReadonlyMap<number, Area>;
  readonly links: ReadonlyMap<number, string>;
  readonly tables: readonly DeclaredTable[];
  readonly filter: Area | undefined;
  /** The last line that stays in view as the sheet scrolls, or 0. */
  readonly frozenLine: number;
  /** The numbers of the formats that its conditions give. */
  readonly conditionalFormats: readonly string[];
  /** The text of its text boxes, and its check boxes, which lie over the cells. */
  readonly overlay: readonly string[];
  /** What is printed at the top and the foot of its pages, but for their numbers. */
  readonly margins: Readonly<Record<"header" | "footer", readonly string[]>>;
  /** What else it has that is in no cell, such as `pictures`. */
  readonly unread: readonly string[];
}

export function cellKey(line: number, column: number): number {
  return line * (LAST_COLUMN + 1) + column;
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === "1" || attribute === "true";
}

export function readLayout(file: OfficeFile, path: string): SheetLayout {
  const saved = file.bytes(path);
  const encoding = markedEncoding(saved) ?? "utf-8";
  const xml = encoding === "utf-8" ? saved : Buffer.from(new TextDecoder(encoding).decode(saved));
  const start = xml.indexOf(">", xml.indexOf("sheetData")) + 1;
  const end = xml.includes("sheetData")
    ? Math.max(xml.lastIndexOf("<", xml.lastIndexOf("sheetData")), start)
    : start;
  if (xml.length - (end - start) > MAX_MEGABYTES * 1e6)
    throw unreadable(
      `Its merges, links and formats are larger than ${limitOf(MAX_MEGABYTES, "MB")}. Split it.`,
    );
  const around = parseMarkup(xml.toString("utf8", 0, start) + xml.toString("utf8", end), "xml");
  // A custom view has a filter and panes of its own.
  const all = (name: string): MarkupElement["attributes"][] =>
    findElements(around, name, "customSheetViews").flatMap((found) =>
      found.name === name ? [found.attributes] : [],
    );
  const related = file.relationships(path);
  const treesOf = (...types: string[]): MarkupElement[] => {
    const paths = related.flatMap(({ type, target }) =>
      types.includes(type) && file.sizeOf(target) > 0 ? target : [],
    );
    file.checkSize(paths, MAX_MEGABYTES);
    return [...new Set(paths)].map((target) => file.tree(target));
  };

  const hiddenColumns = new Uint8Array(LAST_COLUMN + 1);
  for (const { min, max, hidden, width } of all("col"))
    if (isTrue(hidden) || Number(width) === 0)
      hiddenColumns.fill(1, Math.max(Number(min) - 1, 0), Number(max));
  const targets = new Map(
    related.flatMap(({ id, target, isExternal }) =>
      isExternal && !target.startsWith("#") ? [[id, target]] : [],
    ),
  );
  const links = new Map<number, string>();
  let linked = 0;
  for (const { ref, id = "", location } of all("hyperlink")) {
    const [area, target] = [areaOf(ref), targets.get(id)];
    if (area === undefined || target === undefined) continue;
    for (let line = area.top; line <= area.bottom && linked < MAX_LINKED_CELLS; line++)
      for (let column = area.left; column <= area.right; column++, linked++)
        links.set(cellKey(line, column), location ? `${target}#${location}` : target);
  }
  const merges = all("mergeCell").flatMap(({ ref }) => areaOf(ref) ?? []);
  let drawings: MarkupElement[] | undefined;
  try {
    drawings = treesOf("drawing", "vmlDrawing");
  } catch {
    // A drawing is no reason to lose the cells.
  }
  const has = (name: string): boolean =>
    drawings?.some((tree) => findElements(tree, name).length > 0) ?? true;
  return {
    rows: xml.subarray(start, end),
    hiddenColumns,
    merges: new Map(merges.map((area) => [cellKey(area.top, area.left), area])),
    links,
    tables: treesOf("table").flatMap((tree) => findElements(tree, "table").flatMap(declaredTable)),
    filter: areaOf(all("autoFilter")[0]?.ref),
    frozenLine: Number(all("pane").find(({ state }) => state?.startsWith("frozen"))?.ySplit ?? 0),
    conditionalFormats: all("cfRule").flatMap(({ dxfId }) => dxfId ?? []),
    overlay: (drawings ?? []).flatMap(overlayOf),
    margins: { header: marginText(around, "Header"), footer: marginText(around, "Footer") },
    unread: [
      ...(has("pic") ? ["pictures"] : []),
      ...(has("graphicFrame") ? ["charts"] : []),
      ...(related.some(({ type }) => type === "comments") ? ["comments"] : []),
    ],
  };
}

/** Each of the left, centre and right sections, without the codes that set it (ECMA-376, 18.3.1.39). */
function marginText(sheet: MarkupElement, kind: "Header" | "Footer"): string[] {
  const settings = childElement(sheet, "worksheet", "headerFooter");
  const { differentFirst, differentOddEven } = settings?.attributes ?? {};
  const pages = [isTrue(differentFirst) && "first", "odd", isTrue(differentOddEven) && "even"];
  const sections = pages.flatMap((page) => {
    const written = textWithin((page && childElement(settings, page + kind)) || "");
    const marked = written.replaceAll(/&(?:"[^"]*"|K[\w+-]{6}|\d+|.)/g, (code) =>
      /^&[LCR]$/.test(code) ? "\0" : /^&[PN]$/.test(code) ? "#" : code === "&&" ? "&" : "",
    );
    return marked.split("\0").map((section) => section.trim());
  });
  return [...new Set(sections)].filter((text) => /[\p{L}\p{N}]/u.test(text) && !PAGE_NUMBER.test(text));
}

function declaredTable(table: MarkupElement): DeclaredTable[] {
  const { ref, headerRowCount = "1", totalsRowCount = "0" } = table.attributes;
  const area = areaOf(ref);
  if (area === undefined) return [];
  const names = findElements(table, "tableColumn").map(({ attributes }) => attributes.name ?? "");
  return [
    { ...area, headerRows: Number(headerRowCount) || 0, totalsRows: Number(totalsRowCount) || 0, names },
  ];
}

/** Text boxes are DrawingML. Check boxes and option buttons are VML, which alone has both their labels and their state. */
function overlayOf(drawing: MarkupElement): string[] {
  return findElements(drawing, "sp", "shape").flatMap((shape) => {
    if (shape.name === "sp")
      return findElements(shape, "cNvPr")[0]?.attributes.hidden === "1" ? [] : drawingText(shape) || [];
    if (!/^(?:Checkbox|Radio)$/.test(findElements(shape, "ClientData")[0]?.attributes.ObjectType ?? ""))
      return [];
    const textOf = (name: string): string =>
      findElements(shape, name).map(textWithin).join("").replaceAll(/\s+/g, " ").trim();
    return `${textOf("Checked") === "1" ? "[x]" : "[ ]"} ${textOf("textbox")}`;
  });
}
