import { OPS, type PDFPageProxy, Util } from "unpdf/pdfjs";
import { limitOf, unreadable } from "../entry.js";
import {
  areaOf,
  type Box,
  intersection,
  type Matrix,
  placeRectangle,
  type Point,
  touch,
  rotateBox,
  union,
} from "./geometry.js";
import { type Operators, pageOperators } from "./page-operators.js";
import { fillsItsBox, lineOf, type Subpath, subpathsOf } from "./path-shapes.js";
import { symbolFamilyOf, tableOfGlyph } from "./symbol-fonts.js";
import {
  type Font,
  IDENTITY,
  INITIAL_TEXT_STATE,
  moveText,
  type PlacedText,
  setText,
  type ShownText,
  type TextState,
} from "./text-setter.js";

const MAX_GLYPHS = 1_000_000;
/** A page with more, such as a map, counts as one drawing from there on. */
const MAX_SHAPES = 20_000;
const UNIT_SQUARE = [0, 0, 1, 1];
/** In points. Text and shapes are seldom drawn in units this large. */
const MIN_PICTURE_SCALE = 8;
const UNREADABLE_FONT: Font = {};
const FILLS = new Set([OPS.fill, OPS.eoFill]);
const STROKES = new Set([OPS.stroke, OPS.closeStroke]);

/** What is drawn on a page, seen or not. */
export interface Painting {
  readonly strings: PaintedString[];
  /** In the order in which they are painted. */
  readonly shapes: Shape[];
  /** Some of its text could not be read, such as that in a missing font. */
  hasLostText: boolean;
}

/** Glyphs that follow each other on a line, and are painted alike. */
export interface PaintedString {
  readonly glyphs: PlacedText[];
  /** How many shapes were painted before it. */
  readonly shapesBelow: number;
  /** As `#rrggbb`, or `none` for text that paints nothing. Undefined if it has no one colour. */
  readonly colour: string | undefined;
  /** It is on a layer that is switched off. */
  readonly isOff: boolean;
  /** All of it is outside the page or the clip. Text that is only cut short is kept: half of a number is a wrong one. */
  isClipped: boolean;
}

export interface Shape {
  readonly box: Box;
  /** A `solid` paints its whole box in one opaque colour. Of a `tint`, we know only that it may paint some of it. */
  readonly kind: "solid" | "tint" | "line" | "picture";
  readonly colour?: string | undefined;
  /** Of a line. */
  readonly ends?: readonly Point[];
  readonly thickness?: number;
  /** Of a filled shape. Letters that were turned into outlines have many. */
  readonly curves?: number;
}

interface GraphicsState extends TextState {
  toPage: Matrix;
  clip: Box;
  /** The clip has another shape than its box, or a group around is translucent. */
  isVeiled: boolean;
  isBlended: boolean;
  isMasked: boolean;
  alpha: number;
  /** Undefined for a pattern. */
  fill: string | undefined;
  stroke: string | undefined;
  isFilledByPicture: boolean;
  lineWidth: number;
  /** Of the font, such as `Wingdings 2`. */
  symbolFamily: string | undefined;
  textMode: number;
}

export interface PageLayers {
  /** Whether optional content is shown when the file is opened. */
  readonly isShown: (group: unknown) => Promise<boolean>;
  /** What to take of the appearance of each annotation, by the corners of its rectangle. Default: everything. */
  readonly annotations: ReadonlyMap<string, "shapes" | "nothing">;
}

/** Follows a page's operators as a viewer does, but lists what it would paint. Throws at damage, unless opened leniently. */
export async function paintPage(page: PDFPageProxy, layers: PageLayers): Promise<Painting> {
  const painter = new Painter(page, layers);
  for await (const operators of pageOperators(page)) await painter.follow(operators);
  return painter.finish();
}

class Painter {
  readonly #painting: Painting = { strings: [], shapes: [], hasLostText: false };
  readonly #page: PDFPageProxy;
  readonly #layers: PageLayers;
  readonly #initial: GraphicsState;
  readonly #fonts = new Map<string, Font>();
  readonly #saved: GraphicsState[] = [];
  /** Whether each open stretch of marked content is switched off. */
  readonly #marked: boolean[] = [];
  /** Glyphs that are named by their code, which only their font explains. */
  readonly #symbols: [glyph: PlacedText, family: string][] = [];
  #state: GraphicsState;
  #taken: "everything" | "shapes" | "nothing" = "everything";
  #isClipping = false;
  #glyphs = 0;
  /**
   * PDF.js is told to drop pictures, since decoding them would take most of the time. A picture fills the unit square,
   * so one is known by what it leaves: that square is scaled up, and then nothing is drawn in it.
   */
  #emptySquare: Box | undefined;

  constructor(page: PDFPageProxy, layers: PageLayers) {
    const { transform, width, height } = page.getViewport({ scale: 1 });
    this.#page = page;
    this.#layers = layers;
    this.#initial = {
      ...INITIAL_TEXT_STATE,
      toPage: transform as Matrix,
      clip: { left: 0, top: 0, right: width, bottom: height },
      isVeiled: false,
      isBlended: false,
      isMasked: false,
      alpha: 1,
      fill: "#000000",
      stroke: "#000000",
      isFilledByPicture: false,
      lineWidth: 1,
      symbolFamily: undefined,
      textMode: 0,
    };
    this.#state = { ...this.#initial };
  }

  async follow({ fnArray, argsArray }: Operators): Promise<void> {
    for (let index = 0; index < fnArray.length; index++) {
      const operator = fnArray[index]!;
      const args = argsArray[index] as unknown[];
      if (operator === OPS.beginMarkedContentProps || operator === OPS.beginMarkedContent)
        this.#marked.push(this.#isOff || (args[0] === "OC" && !(await this.#layers.isShown(args[1]))));
      else this.#follow(operator, args);
    }
  }

  async finish(): Promise<Painting> {
    this.#endPicture();
    if (this.#symbols.length > 0) {
      const { inFont } = await import("../markup/run-text.js");
      for (const [glyph, family] of this.#symbols) Object.assign(glyph, { text: inFont(glyph.text, family) });
    }
    return this.#painting;
  }

  get #isOff(): boolean {
    return this.#marked.at(-1) === true;
  }

  #follow(operator: number, args: unknown[]): void {
    const state = this.#state;
    switch (operator) {
      case OPS.showText:
        return this.#showText(args[0] as ShownText);
      case OPS.moveText:
        return moveText(state, operator, args);
      case OPS.constructPath:
        return this.#paintPath(args[0] as number, (args[1] as [Float32Array | null])[0] ?? []);
      case OPS.save:
        return void this.#saved.push({ ...state });
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
      case OPS.endGroup:
        this.#endPicture();
        return void (this.#state = this.#saved.pop() ?? state);
      case OPS.transform:
        return this.#transform(args as Matrix);
      case OPS.paintFormXObjectBegin:
        this.#saved.push({ ...state });
        if (args[0]) this.#transform(args[0] as Matrix);
        if (args[1]) state.clip = intersection(state.clip, placeRectangle(state.toPage, args[1] as number[]));
        return;
      case OPS.beginGroup:
        this.#saved.push({ ...state });
        return void (state.isVeiled ||= !isOpaque(state) || Boolean((args[0] as { smask?: object }).smask));
      case OPS.beginAnnotation:
        return this.#beginAnnotation(...(args.slice(1) as [number[], Matrix, Matrix]));
      case OPS.endMarkedContent:
        return void this.#marked.pop();
      case OPS.clip:
      case OPS.eoClip:
        return void (this.#isClipping = true);
      case OPS.shadingFill:
        return this.#add({ kind: "tint", box: state.clip });
      // Only a picture of one pixel is not dropped.
      case OPS.paintImageXObject:
      case OPS.paintInlineImageXObject:
      case OPS.paintImageMaskXObject:
      case OPS.paintSolidColorImageMask:
        return this.#add({ kind: "tint", box: placeRectangle(state.toPage, UNIT_SQUARE) });
      case OPS.setFillRGBColor:
        state.isFilledByPicture = false;
        return void (state.fill = args[0] as string);
      case OPS.setFillColorN:
        state.isFilledByPicture =
          args[0] === "TilingPattern" && !(args[2] as Operators).fnArray.includes(OPS.constructPath);
        return void (state.fill = undefined);
      case OPS.setFillTransparent:
        return void (state.fill = undefined);
      case OPS.setStrokeRGBColor:
        return void (state.stroke = args[0] as string);
      case OPS.setLineWidth:
        return this.#set("LW", args[0]);
      case OPS.setFont:
        return this.#set("Font", args);
      case OPS.setTextRenderingMode:
        return void (state.textMode = args[0] as number);
      case OPS.setGState:
        return (args[0] as [string, unknown][]).forEach(([key, value]) => this.#set(key, value));
      default:
        return moveText(state, operator, args);
    }
  }

  /** An entry of a graphics state dictionary. */
  #set(key: string, value: unknown): void {
    const state = this.#state;
    if (key === "LW") state.lineWidth = value as number;
    else if (key === "ca") state.alpha = value as number;
    else if (key === "BM") state.isBlended = value !== "source-over";
    else if (key === "SMask") state.isMasked = value as boolean;
    else if (key === "Font") {
      const [id, size] = value as [string, number];
      state.font = this.#fonts.get(id) ?? this.#loadFont(id);
      state.symbolFamily = symbolFamilyOf(state.font.name);
      state.fontSize = size;
      state.frame = undefined;
    }
  }

  /** PDF.js decodes a font's properties each time that they are read. */
  #loadFont(id: string): Font {
    const loaded: unknown = this.#page.commonObjs.has(id) && this.#page.commonObjs.get(id);
    // Of a font that could not be loaded, PDF.js has only the reason, and gives no glyphs.
    if (typeof loaded !== "object") return UNREADABLE_FONT;
    const { name, fontMatrix, vertical, defaultVMetrics, isType3Font, bbox } = loaded as Font;
    const font = { name, fontMatrix, vertical, defaultVMetrics, isType3Font, bbox };
    this.#fonts.set(id, font);
    return font;
  }

  #transform(matrix: Matrix): void {
    const state = this.#state;
    const [a, b, c, d] = (state.toPage = Util.transform(state.toPage, matrix) as Matrix);
    state.frame = undefined;
    if (Math.max(Math.hypot(a, b), Math.hypot(c, d)) < MIN_PICTURE_SCALE) this.#endPicture();
    else this.#emptySquare = placeRectangle(state.toPage, UNIT_SQUARE);
  }

  #endPicture(): void {
    if (this.#emptySquare) this.#add({ kind: "picture", box: this.#emptySquare });
  }

  #beginAnnotation(rectangle: number[], placement: Matrix, matrix: Matrix): void {
    this.#endPicture();
    this.#taken = this.#layers.annotations.get(rectangle.join()) ?? "everything";
    this.#saved.length = this.#marked.length = 0;
    const { toPage, clip } = this.#initial;
    this.#state = {
      ...this.#initial,
      clip: intersection(clip, placeRectangle(toPage, rectangle)),
      toPage: Util.transform(Util.transform(toPage, placement ?? IDENTITY), matrix ?? IDENTITY) as Matrix,
    };
  }

  #showText(shown: ShownText): void {
    const state = this.#state;
    const { strings, shapes } = this.#painting;
    const glyphs = setText(state, shown, state.toPage);
    this.#emptySquare = undefined;
    if (state.font === UNREADABLE_FONT) this.#painting.hasLostText = true;
    if (glyphs[0] === undefined || this.#taken !== "everything") return;
    if ((this.#glyphs += glyphs.length) > MAX_GLYPHS)
      throw unreadable(
        `A page has more than ${limitOf(MAX_GLYPHS, "characters")}. Print it to smaller pages.`,
      );
    if (state.symbolFamily !== undefined)
      for (const glyph of glyphs) {
        const table = tableOfGlyph(glyph, state.symbolFamily);
        if (table !== undefined) this.#symbols.push([glyph, table]);
      }
    const isInvisible = state.textMode === 3 || (state.textMode === 0 && state.alpha === 0);
    const hasOneColour =
      state.textMode === 0 && !state.isBlended && !state.isVeiled && !state.font.isType3Font;
    const colour = isInvisible ? "none" : hasOneColour ? state.fill : undefined;
    const isOff = this.#isOff;
    let string = strings.at(-1);
    if (
      string?.shapesBelow !== shapes.length ||
      string.colour !== colour ||
      string.isOff !== isOff ||
      !continues(string, glyphs[0])
    )
      strings.push((string = { glyphs, colour, shapesBelow: shapes.length, isOff, isClipped: true }));
    else for (const glyph of glyphs) string.glyphs.push(glyph);
    string.isClipped &&= !isAnyWithin(state.clip, glyphs);
  }

  #paintPath(operator: number, data: ArrayLike<number>): void {
    const state = this.#state;
    const path = subpathsOf(data, state.toPage);
    if (operator !== OPS.endPath)
      for (const subpath of path) this.#add(this.#shapeOf(operator, subpath, path));
    if (this.#isClipping && path[0]) {
      state.clip = intersection(state.clip, path.map(({ box }) => box).reduce(union));
      state.isVeiled ||= path.length > 1 || !fillsItsBox(path[0], path);
    }
    this.#isClipping = false;
  }

  #shapeOf(operator: number, subpath: Subpath, path: readonly Subpath[]): Shape | undefined {
    const state = this.#state;
    const { box, curves } = subpath;
    const [a, b, c, d] = state.toPage;
    const width = FILLS.has(operator) ? 0 : state.lineWidth * Math.sqrt(Math.abs(a * d - b * c));
    const isStroke = STROKES.has(operator);
    const ends = lineOf(subpath);
    const inked = {
      left: box.left - width / 2,
      top: box.top - width / 2,
      right: box.right + width / 2,
      bottom: box.bottom + width / 2,
    };
    if (isStroke && width > 4) return { kind: "tint", box: inked };
    if (ends === undefined && isStroke) return undefined;
    if (ends !== undefined && (isStroke || curves === 0)) {
      const thickness = isStroke ? width : width + Math.min(box.right - box.left, box.bottom - box.top);
      return { kind: "line", box: inked, ends, thickness, colour: isStroke ? state.stroke : state.fill };
    }
    if (state.isFilledByPicture) return { kind: "picture", box };
    const isSolid = state.fill !== undefined && isOpaque(state) && fillsItsBox(subpath, path);
    return isSolid ? { kind: "solid", box, colour: state.fill } : { kind: "tint", box, curves };
  }

  #add(shape: Shape | undefined): void {
    const { shapes } = this.#painting;
    this.#emptySquare = undefined;
    if (shape === undefined || this.#isOff || this.#taken === "nothing" || shapes.length > MAX_SHAPES) return;
    const { kind, colour, ends, thickness, curves } = shape;
    const box = intersection(shape.box, this.#state.clip);
    if (shapes.length === MAX_SHAPES)
      shapes.push({ kind: "tint", box: this.#initial.clip, curves: Infinity });
    else if (areaOf(box) > 0 || (kind === "line" && touch(shape.box, this.#state.clip)))
      shapes.push({ kind, box, colour, ends, thickness, curves });
  }
}

function continues({ glyphs }: PaintedString, next: PlacedText): boolean {
  const last = glyphs.at(-1)!;
  return Math.abs(next.baseline - last.baseline) < 0.01 && Math.abs(next.left - last.right) < next.size;
}

function isAnyWithin(clip: Box, glyphs: readonly PlacedText[]): boolean {
  for (const { angle, left, right, baseline, size } of glyphs) {
    if (angle % 90 !== 0) return true;
    const box = rotateBox(clip, angle);
    if (right >= box.left && left <= box.right && baseline >= box.top && baseline - size <= box.bottom)
      return true;
  }
  return false;
}

function isOpaque({ alpha, isBlended, isMasked, isVeiled }: GraphicsState): boolean {
  return alpha === 1 && !isBlended && !isMasked && !isVeiled;
}
