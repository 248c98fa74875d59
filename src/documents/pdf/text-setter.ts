import { normalizeUnicode, OPS, Util } from "unpdf/pdfjs";
import { apply, type Matrix, rotate } from "./geometry.js";

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
export const RIGHT_TO_LEFT = /[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** What PDF.js tells of a font. */
export interface Font {
  readonly name?: string;
  readonly fontMatrix?: Matrix;
  readonly vertical?: boolean;
  readonly defaultVMetrics?: readonly number[];
  readonly isType3Font?: boolean;
  readonly bbox?: readonly number[];
}

interface FontGlyph {
  readonly unicode: string;
  readonly width: number;
  readonly vmetric?: readonly number[];
  readonly isSpace: boolean;
}

/** A glyph, or a move against the direction of writing, in thousandths of the font's size. */
export type ShownText = readonly (FontGlyph | number)[];

/** The part of the graphics state that concerns text. */
export interface TextState {
  font: Font;
  fontSize: number;
  charSpacing: number;
  wordSpacing: number;
  widthScale: number;
  leading: number;
  rise: number;
  /** Of the next glyph, and of the start of its line. */
  textMatrix: Matrix;
  lineMatrix: Matrix;
  /** To be cleared whenever the font or a matrix changes by more than a move. */
  frame: Frame | undefined;
}

export const INITIAL_TEXT_STATE: TextState = {
  font: {},
  fontSize: 0,
  charSpacing: 0,
  wordSpacing: 0,
  widthScale: 1,
  leading: 0,
  rise: 0,
  textMatrix: IDENTITY,
  lineMatrix: IDENTITY,
  frame: undefined,
};

/** Text on a page. Its place is in points, on the page as turned so that this text is upright. */
export interface PlacedText {
  /** From left to right, whichever way it is read. */
  readonly text: string;
  /** By how many degrees, clockwise, the text is turned on the page as it is shown. */
  readonly angle: number;
  readonly left: number;
  readonly right: number;
  readonly baseline: number;
  readonly size: number;
}

/** Follows an operator that spaces or moves text (ISO 32000-1, 9.3 and 9.4.2), and passes over any other. */
export function moveText(state: TextState, operator: number, args: unknown): void {
  const numbers = args as [number, number];
  if (operator === OPS.setLeadingMoveText) state.leading = -numbers[1];
  if (operator === OPS.moveText || operator === OPS.setLeadingMoveText)
    state.textMatrix = state.lineMatrix = moved(state.lineMatrix, numbers[0], numbers[1]);
  else if (operator === OPS.nextLine)
    state.textMatrix = state.lineMatrix = moved(state.lineMatrix, 0, -state.leading);
  else if (operator === OPS.setTextMatrix || operator === OPS.beginText) {
    state.textMatrix = state.lineMatrix =
      operator === OPS.beginText ? IDENTITY : moved((args as [Matrix])[0], 0, 0);
    state.frame = undefined;
  } else if (operator === OPS.setHScale)
    Object.assign(state, { widthScale: numbers[0] / 100, frame: undefined });
  else if (operator === OPS.setCharSpacing) state.charSpacing = numbers[0];
  else if (operator === OPS.setWordSpacing) state.wordSpacing = numbers[0];
  else if (operator === OPS.setLeading) state.leading = numbers[0];
  else if (operator === OPS.setTextRise) state.rise = numbers[0];
}

/** Places each glyph of a string, spaces too, and moves the text matrix past it (ISO 32000-1, 9.4.4). */
export function setText(state: TextState, shown: ShownText, toPage: Matrix): PlacedText[] {
  const { font, fontSize, charSpacing, wordSpacing, widthScale, textMatrix } = state;
  const { angle, size, dx, dy, vertical, unit } = frameOf(state, toPage);
  const onPage = apply(textMatrix, 0, state.rise);
  const shownAt = apply(toPage, onPage[0], onPage[1]);
  const start = rotate(shownAt[0], shownAt[1], angle);
  const x = start[0];
  const y = start[1];

  const glyphs: PlacedText[] = [];
  let advance = 0;
  for (const glyph of shown) {
    if (typeof glyph === "number") {
      advance += ((vertical ? glyph : -glyph) * fontSize) / 1000;
      continue;
    }
    const height = vertical ? (glyph.vmetric ?? font.defaultVMetrics)?.[0] : undefined;
    const width = (height === undefined ? glyph.width : -height) * unit * fontSize;
    const left = x + advance * dx;
    const text = textOf(glyph);
    if (text !== "")
      glyphs.push({
        text,
        angle,
        left,
        right: left + Math.abs(width * dx),
        baseline: y + advance * dy,
        size,
      });
    advance += width + (vertical ? -1 : 1) * (charSpacing + (glyph.isSpace ? wordSpacing : 0));
  }
  state.textMatrix = moved(state.textMatrix, vertical ? 0 : advance * widthScale, vertical ? -advance : 0);
  return Number.isFinite(x + y + dx + dy + size + advance) ? glyphs : [];
}

function moved(matrix: Matrix, x: number, y: number): Matrix {
  const origin = apply(matrix, x, y);
  return [matrix[0], matrix[1], matrix[2], matrix[3], origin[0], origin[1]];
}

/** How text is turned and scaled. One unit of advance moves a glyph by `dx` and `dy`, in the frame of its angle. */
interface Frame {
  readonly angle: number;
  readonly size: number;
  readonly dx: number;
  readonly dy: number;
  readonly vertical: boolean;
  /** Of a glyph's width, in font sizes. */
  readonly unit: number;
}

/** Many programs place each glyph by itself, so the frame is worked out only when it may have changed. */
function frameOf(state: TextState, toPage: Matrix): Frame {
  if (state.frame) return state.frame;
  const { font, fontSize, widthScale } = state;
  const { vertical = false, fontMatrix } = font;
  const [a, b, c, d] = Util.transform(toPage, state.textMatrix) as Matrix;
  const sign = Math.sign(fontSize * widthScale);
  const degrees = (Math.atan2(sign * b, sign * a) * 180) / Math.PI + (vertical ? 90 : 0);
  // The text layer of a scan is skewed by a degree or two.
  const angle = (Math.round(degrees / 15) * 15 + 360) % 360;
  const size = Math.max(Math.hypot(c, d) * emOf(font, Math.abs(fontSize)), 0.1);
  const [dx, dy] = vertical ? rotate(-c, -d, angle) : rotate(a * widthScale, b * widthScale, angle);
  return (state.frame = { angle, size, dx, dy, vertical, unit: fontMatrix?.[0] ?? 0.001 });
}

/** A Type 3 font has units of its own, so its size may say nothing of how tall its letters are. */
function emOf(
  { isType3Font, bbox: [, bottom = 0, , top = 0] = [], fontMatrix }: Font,
  fontSize: number,
): number {
  const height = Math.abs((top - bottom) * (fontMatrix?.[3] ?? 0));
  return isType3Font && height > 0 && (fontSize <= 1 || height > 3) ? fontSize * height : fontSize;
}

const texts = new Map<string, string>();

/** Ligatures and the joined forms of Arabic letters become plain letters. */
function textOf({ unicode }: FontGlyph): string {
  if (unicode.length === 1 && unicode >= " " && unicode <= "~") return unicode;
  let text = texts.get(unicode);
  if (text === undefined) {
    text = clean(
      RIGHT_TO_LEFT.test(unicode) ? unicode.normalize("NFKC") : (normalizeUnicode(unicode) as string),
    ).replaceAll(/\p{Cf}/gu, (mark) => (mark === "\u00ad" ? "-" : ""));
    text = text.trim() || text.slice(0, 1);
    text = text.replaceAll(new RegExp(`${RIGHT_TO_LEFT.source}+`, "g"), (word) =>
      Array.from(word).reverse().join(""),
    );
    if (unicode.length === 1) texts.set(unicode, text);
  }
  return text;
}

/** PDF.js gives a control character for a glyph that the font maps to no character. */
export function clean(text: string): string {
  return text.replaceAll(/\s/g, " ").replaceAll(/\p{Cc}/gu, "\ufffd");
}
