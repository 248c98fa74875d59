import { limitOf, unreadable } from "../entry.js";
import type { SeenGlyphs } from "./seen-glyphs.js";
import type { PlacedText } from "./text-setter.js";

const MAX_PIECES = 100_000;
// Distances are in font sizes.
const WORD_GAP = 0.102;
/** A space glyph that leaves a smaller gap was only a way to move the pen. */
const MIN_SPACE = 0.03;
const MAX_GAP = 0.6;
const MAX_OVERLAP = 0.2;
const ACCENT = /^\p{Mn}/u;

/** A run of text on one baseline, or a mark that stands for something else. */
export interface PagePiece extends PlacedText {
  readonly isStruck?: boolean;
  /** The value of a form's field, which unlike drawn text is in the order in which it is read. */
  readonly isField?: boolean;
  readonly isPicture?: boolean;
}

type OpenPiece = { -readonly [Key in keyof PagePiece]: PagePiece[Key] };

/** Joins the glyphs that follow each other. The pieces are grouped by their angle, the commonest first. */
export function pagePieces({ glyphs, struck }: SeenGlyphs): PagePiece[][] {
  const byAngle = new Map<number, PagePiece[]>();
  let count = 0;
  let piece: OpenPiece | undefined;
  let last: PlacedText | undefined;
  let followsSpace = false;
  // A sign may be made of two glyphs, as TeX makes ©. What follows must not take the second away from the first.
  let isOverstrike = false;
  for (const glyph of glyphs) {
    const { text, angle, left, baseline, size } = glyph;
    if (text === " ") {
      followsSpace = true;
      continue;
    }
    // An accent is placed on its letter, and takes no room.
    const isAccent = text > "~" && ACCENT.test(text);
    const right = isAccent ? left : glyph.right;
    const isStruck = isAccent ? piece?.isStruck : struck.has(glyph);
    const gap = piece ? (left - piece.right) / size : 0;
    const slack = isAccent ? 1 : 0;
    if (
      piece &&
      last &&
      !isOverstrike &&
      angle === piece.angle &&
      isStruck === piece.isStruck &&
      gap <= MAX_GAP &&
      gap >= -MAX_OVERLAP - slack &&
      Math.abs(size - piece.size) < 0.02 * size &&
      // A skewed line drifts as it goes.
      Math.abs(baseline - last.baseline) < (0.03 + slack) * size + 0.13 * Math.abs(left - last.left)
    ) {
      piece.text += gap > (followsSpace ? MIN_SPACE : WORD_GAP) ? ` ${text}` : text;
      piece.right = Math.max(piece.right, right);
      if (!isAccent) last = glyph;
    } else {
      if (++count > MAX_PIECES)
        throw unreadable(
          `A page has more than ${limitOf(MAX_PIECES, "pieces of text")}. Print it to smaller pages.`,
        );
      isOverstrike =
        gap < -MAX_OVERLAP && gap > -1.5 && Math.abs(baseline - (piece?.baseline ?? 0)) < size / 2;
      piece = { text, angle, left, right, baseline, size, isStruck };
      last = glyph;
      if (!byAngle.get(angle)?.push(piece)) byAngle.set(angle, [piece]);
    }
    followsSpace = false;
  }
  return [...byAngle.values()].sort((a, b) => b.length - a.length);
}
