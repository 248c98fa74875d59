import { type Box, type Point, touch, rotate, rotateBox } from "./geometry.js";
import type { PaintedString, Painting, Shape } from "./paint-page.js";
import type { PlacedText } from "./text-setter.js";

const PAPER = "#ffffff";
/** In points. Shapes are looked up by the strip of the page that a glyph is in. */
const STRIP = 8;
/** In a strip with more shapes, as in a map, all text counts as seen. */
const MAX_SHAPES_IN_A_STRIP = 500;
/** In points. Glyphs are looked up by the row of their baseline. */
const ROW = 4;
const MAX_IN_A_ROW = 500;

export interface SeenGlyphs {
  /** In the order in which they are drawn, with their spaces. */
  readonly glyphs: readonly PlacedText[];
  readonly struck: ReadonlySet<PlacedText>;
  readonly hasHiddenText: boolean;
}

/** A shape in the frame of some text. */
interface Neighbour extends Shape {
  readonly order: number;
}

/** The glyphs that a person sees, each once, and the text layer of a scan. */
export function seenGlyphs({ strings, shapes }: Painting): SeenGlyphs {
  const shapesNear = stripsOf(shapes);
  const isRepeat = repeatFinder();
  const crossed = new Map<Neighbour, PlacedText[]>();
  const glyphs: PlacedText[] = [];
  let hasHiddenText = false;
  // A page with nothing but invisible text is a scan, even if its picture was not found.
  const isTextLayer = strings.every(({ colour }) => colour === "none");
  for (const string of strings) {
    let near: readonly Neighbour[] | undefined;
    let first: PlacedText | undefined;
    for (const glyph of string.glyphs) {
      if (glyph.text === " ") {
        glyphs.push(glyph);
        continue;
      }
      if (glyph.baseline !== first?.baseline || glyph.size !== first.size || glyph.angle !== first.angle) {
        near = isTextLayer ? undefined : shapesNear((first = glyph));
        if (near && !mayAffect(near, glyph, string)) near = undefined;
      }
      const lines = string.isOff || string.isClipped ? "hidden" : near && examine(glyph, string, near);
      if (lines === "hidden") hasHiddenText = true;
      else if (!isRepeat(glyph)) {
        glyphs.push(glyph);
        if (lines) for (const line of lines) if (!crossed.get(line)?.push(glyph)) crossed.set(line, [glyph]);
      }
    }
  }
  const struck = [...crossed].flatMap(([line, under]) => (endsWithText(line, under) ? under : []));
  return { glyphs, struck: new Set(struck), hasHiddenText };
}

/** A quick test for a whole line of text, which spares nearly every glyph a closer look. */
function mayAffect(
  near: readonly Neighbour[],
  { baseline, size }: PlacedText,
  { colour, shapesBelow }: PaintedString,
): boolean {
  if (colour === "none" || colour === PAPER) return true;
  return near.some(
    ({ kind, box, order, colour: own }) =>
      box.top < baseline - 0.1 * size &&
      box.bottom > baseline - 0.55 * size &&
      (kind === "line" || order >= shapesBelow || own === colour),
  );
}

/** The lines that run through a glyph, if any, or whether it is covered or has the colour of its ground. */
function examine(
  glyph: PlacedText,
  { colour, shapesBelow }: PaintedString,
  near: readonly Neighbour[],
): Neighbour[] | "hidden" | undefined {
  const { baseline, size } = glyph;
  const quarter = (glyph.right - glyph.left) / 4;
  const core = {
    left: glyph.left + quarter,
    right: glyph.right - quarter,
    top: baseline - 0.55 * size,
    bottom: baseline - 0.1 * size,
  };
  let ground: string | undefined = PAPER;
  let isAmidArt = false;
  let lines: Neighbour[] | undefined;
  for (const shape of near) {
    if (!touch(shape.box, core, size)) continue;
    if (shape.kind === "solid" && holds(shape.box, core)) {
      if (shape.order >= shapesBelow) return "hidden";
      [ground, isAmidArt, lines] = [shape.colour, false, undefined];
    } else if (shape.kind === "picture" || shape.kind === "tint") isAmidArt = true;
    else if (shape.colour !== ground && touch(shape.box, core, 0.01)) {
      isAmidArt ||= shape.kind === "solid";
      if (colour !== "none" && runsThrough(shape, core, size)) (lines ??= []).push(shape);
    }
  }
  return !isAmidArt && (colour === "none" || colour === ground) ? "hidden" : lines;
}

function holds(outer: Box, inner: Box): boolean {
  return (
    outer.left <= inner.left &&
    outer.right >= inner.right &&
    outer.top <= inner.top &&
    outer.bottom >= inner.bottom
  );
}

/** Level or slanting, through the middle of the small letters. */
function runsThrough({ box, ends, thickness = 0 }: Shape, core: Box, size: number): boolean {
  if (ends === undefined || thickness > 0.25 * size || box.left > core.left || box.right < core.right)
    return false;
  const [[, y1], [, y2]] = ends as [Point, Point];
  const middle = (y1 + y2) / 2;
  return (
    Math.abs(y2 - y1) < 1.5 * size && middle > core.top + 0.03 * size && middle < core.bottom - 0.05 * size
  );
}

/** A rule of a form or a chart goes on past the text that it happens to cross. */
function endsWithText({ box }: Shape, glyphs: readonly PlacedText[]): boolean {
  const slack = Math.max(2 * (glyphs[0]?.size ?? 0), 0.15 * (box.right - box.left));
  return (
    glyphs.some(({ left }) => left < box.left + slack) &&
    glyphs.some(({ right }) => right > box.right - slack)
  );
}

/** Gives the shapes at about a glyph's height, in its frame. Undefined where they cannot be compared with it. */
function stripsOf(shapes: readonly Shape[]): (glyph: PlacedText) => readonly Neighbour[] | undefined {
  const frames = new Map<number, Neighbour[]>();
  const strips = new Map<number, Neighbour[]>();
  return ({ angle, baseline, size }) => {
    if (angle % 90 !== 0) return undefined;
    const strip = Math.floor((baseline - 0.3 * size) / STRIP);
    const key = strip * 360 + angle;
    let near = strips.get(key);
    if (near === undefined) {
      const turned =
        frames.get(angle) ??
        shapes.map(({ kind, colour, thickness, box, ends }, order) => ({
          kind,
          colour,
          thickness,
          order,
          box: rotateBox(box, angle),
          ends: ends?.map((end) => rotate(...end, angle)),
        }));
      frames.set(angle, turned);
      near = turned.filter(({ box }) => box.top < (strip + 2) * STRIP && box.bottom > (strip - 1) * STRIP);
      strips.set(key, near);
    }
    return near.length > MAX_SHAPES_IN_A_STRIP ? undefined : near;
  };
}

/** Text is drawn again, a hair apart, to look bold or to cast a shadow: by the glyph, the word or the page. */
function repeatFinder(): (glyph: PlacedText) => boolean {
  const rows = new Map<number, { readonly glyphs: PlacedText[]; rightmost: number }>();
  return (glyph) => {
    const { left, baseline, size } = glyph;
    const reach = Math.min(0.15 * size, (glyph.right - left) / 2, ROW / 2);
    for (let key = Math.floor((baseline - reach) / ROW), more = 1; more >= 0; more--, key++) {
      const row = key * ROW > baseline + reach ? undefined : rows.get(key);
      // Most text is drawn from left to right, and needs no search.
      if (row && left < row.rightmost + reach && row.glyphs.some((other) => isRedrawn(other, glyph, reach)))
        return true;
    }
    const row = rows.get(Math.floor(baseline / ROW));
    if (row === undefined) rows.set(Math.floor(baseline / ROW), { glyphs: [glyph], rightmost: left });
    else if (row.glyphs.length < MAX_IN_A_ROW) {
      row.glyphs.push(glyph);
      row.rightmost = Math.max(row.rightmost, left);
    }
    return false;
  };
}

function isRedrawn(a: PlacedText, b: PlacedText, reach: number): boolean {
  const isClose = Math.abs(a.left - b.left) < reach && Math.abs(a.baseline - b.baseline) < reach;
  return isClose && a.text === b.text && Math.abs(a.size - b.size) < 0.2 * a.size;
}
