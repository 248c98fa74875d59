import { childElement, findElements, type MarkupElement } from "../../markup/parse-markup.js";
import {
  inFont,
  isOn,
  isSymbolFont,
  propertyOf,
  type Run,
  runText,
  scriptOf,
} from "../../markup/run-text.js";
import { builtInFormat, numberReader, type Unit, unitOf } from "./cell-value.js";
import { textOfRun, type XmlCell } from "./scan-cells.js";

/** What a font does to the meaning of its text. */
interface Font extends Omit<Run, "text"> {
  readonly symbols: string | undefined;
}

export interface CellStyle {
  readonly read: ReturnType<typeof numberReader>;
  readonly unit: Unit | undefined;
  /** Its format is `;;;`, which shows nothing. */
  readonly isBlank: boolean;
  readonly isBold: boolean;
  /** Undefined for a font that changes nothing. */
  readonly font: Font | undefined;
}

/** A cell's text. A run with no font of its own has the cell's. */
export type CellText =
  | string
  | readonly { readonly text: string; readonly font: Font | "plain" | undefined }[];

/** By the number that cells refer to them by (ECMA-376, 18.8). */
export function readStyles(tree: MarkupElement, { is1904 }: { is1904: boolean }): CellStyle[] {
  const within = (list: string, name: string): MarkupElement[] =>
    findElements(tree, list).flatMap((parent) => findElements(parent, name));
  const codes = new Map(
    within("numFmts", "numFmt").map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const fonts = within("fonts", "font");
  return within("cellXfs", "xf").map(({ attributes: { numFmtId, fontId = "0" } }) => {
    const format = codes.get(numFmtId) ?? builtInFormat(Number(numFmtId));
    const font = fonts[Number(fontId)];
    return {
      read: numberReader(format, { is1904 }),
      unit: unitOf(format),
      isBlank: /^(?:(?:"")?;){3}(?:"")?$/.test(format),
      isBold: isOn(childElement(font, "b")),
      font: fontOf(font),
    };
  });
}

/** The numbers of the formats by which a condition strikes a cell out. */
export function strikingFormats(tree: MarkupElement): Set<string> {
  const formats = [...findElements(tree, "dxf").entries()];
  return new Set(
    formats.flatMap(([id, format]) => (isOn(childElement(format, "font", "strike")) ? String(id) : [])),
  );
}

export function cellText({ text = "", runs = [] }: XmlCell): CellText {
  if (runs.every((run) => childElement(run, "rPr") === undefined)) return cleanText(text);
  return runs.map((run) => {
    const properties = childElement(run, "rPr");
    return { text: textOfRun(run), font: properties && (fontOf(properties) ?? "plain") };
  });
}

/** The text as it is shown in a cell of this font: `10^3`, `~~480~~`, or a tick for Wingdings' ü. */
export function shownText(text: CellText, cellFont: Font | undefined): string {
  if (typeof text === "string" && cellFont === undefined) return text;
  const runs = (typeof text === "string" ? [{ text, font: undefined }] : text).map(
    ({ text: written, font = cellFont }) =>
      font === undefined || font === "plain"
        ? { text: written }
        : { ...font, text: inFont(written, font.symbols) },
  );
  return typeof text === "string" ? runText(runs) : cleanText(runText(runs));
}

function fontOf(font: MarkupElement | undefined): Font | undefined {
  const name = propertyOf(font, "name") ?? propertyOf(font, "rFont");
  const symbols = isSymbolFont(name) ? name : undefined;
  const [isStruck, script] = [isOn(childElement(font, "strike")), scriptOf(childElement(font, "vertAlign"))];
  return isStruck || script || symbols ? { isStruck, script, symbols } : undefined;
}

/** Excel writes a character that XML cannot hold as `_x000D_`. */
function cleanText(text: string): string {
  if (!/_x|[^ -~]/.test(text)) return text.trim();
  return text
    .replaceAll(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replaceAll(/\r\n?/g, "\n")
    .trim()
    .normalize();
}
