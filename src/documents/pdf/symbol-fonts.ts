import type { PlacedText } from "./text-setter.js";

const FAMILY = /(?:^|\+)(OpenSymbol|Symbol(?![a-z])|Webdings|Wingdings) ?([23]?)/;
/** In font sizes. In OpenSymbol, Greek letters and signs of comparison are narrower, and boxes and ticks are wider. */
const MIN_BOX_WIDTH = 0.8;

/** Such as `Wingdings 2`, by a font's name. Undefined for a font of letters. */
export function symbolFamilyOf(fontName = ""): string | undefined {
  return FAMILY.exec(fontName)?.slice(1).join(" ").trim();
}

/**
 * The font whose table explains a glyph that is named by its code, as `m` or U+F06D for µ. Undefined for one that has its
 * true name. None of these families has Latin letters.
 */
export function tableOfGlyph({ text, left, right, size }: PlacedText, family: string): string | undefined {
  const isPrivate = /^[\uf020-\uf0ff]$/.test(text);
  if (family !== "OpenSymbol")
    return isPrivate || (family === "Symbol" ? /^[a-z]$/i : /^[a-z¨ü-þ]$/i).test(text) ? family : undefined;
  // LibreOffice draws every symbol font in its own, and keeps the codes but not the name of the font that was meant.
  const code = isPrivate ? String.fromCharCode(text.charCodeAt(0) & 0xff) : text;
  const width = (right - left) / size;
  if (width >= MIN_BOX_WIDTH)
    return /^[o-r¨ü-þ]$/.test(code) ? "Wingdings" : /^[P-T£]$/.test(code) ? "Wingdings 2" : undefined;
  // Wingdings has narrow signs for these two.
  if (/^[nx]$/.test(code)) return width < 0.6 ? "Symbol" : "Wingdings";
  return /^[a-z£³]$/i.test(code) || (isPrivate && /^[°±´·]$/.test(code)) ? "Symbol" : undefined;
}
