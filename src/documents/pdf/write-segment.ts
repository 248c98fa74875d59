import type { PagePiece } from "./page-pieces.js";
import { readingOrder, rightToLeftShare } from "./reading-order.js";
import { RIGHT_TO_LEFT } from "./text-setter.js";

/** In font sizes. */
const WORD_GAP = 0.12;
const STRUCK = "~~";

/** The stretch of the text that a piece is written in. */
export interface PlacedPiece {
  readonly piece: PagePiece;
  readonly start: number;
  readonly end: number;
}

/** All or some of a piece's text, or what stands between two pieces. */
interface Fragment {
  text: string;
  readonly piece?: PagePiece | undefined;
}

/** The text of pieces that stand close together, given from left to right. It is in the order in which it is read. */
export function writeSegment(
  pieces: readonly PagePiece[],
  isPageRightToLeft: boolean,
): { text: string; placed: PlacedPiece[] } {
  const shown = pieces.flatMap((piece, index): Fragment[] => {
    const fragment = { text: piece.text, piece };
    return index === 0 ? [fragment] : [{ text: separator(pieces[index - 1]!, piece) }, fragment];
  });
  const isMixed = pieces.some(({ text }) => RIGHT_TO_LEFT.test(text));
  const fragments = isMixed ? reorder(shown, isPageRightToLeft) : shown;
  const placed: PlacedPiece[] = [];
  let [text, between, isStruck] = ["", "", false];
  for (const { text: written, piece } of fragments) {
    if (piece === undefined) {
      between += written;
      continue;
    }
    const wasStruck = isStruck;
    isStruck = piece.isStruck === true;
    text += (wasStruck && !isStruck ? STRUCK : "") + between + (isStruck && !wasStruck ? STRUCK : "");
    between = "";
    const start = text.length;
    text += written.normalize();
    if (!piece.isPicture) placed.push({ piece, start, end: text.length });
  }
  return { text: isStruck ? text + STRUCK : text, placed };
}

function reorder(shown: readonly Fragment[], isPageRightToLeft: boolean): Fragment[] {
  // A field or a mark is in order already, and moves as a whole.
  const characters = shown.flatMap(({ text, piece }) =>
    piece?.isField || piece?.isPicture
      ? { text, piece }
      : Array.from(text, (character) => ({ text: character, piece })),
  );
  const isRightToLeft = isPageRightToLeft || runsRightToLeft(shown.map(({ text }) => text).join(""));
  const fragments: Fragment[] = [];
  for (const { text, piece } of readingOrder(characters, isRightToLeft)) {
    const last = fragments.at(-1);
    if (last && last.piece === piece) last.text += text;
    else fragments.push({ text, piece });
  }
  return fragments;
}

/** Of a line on a page that runs from left to right. Latin at its left is its label, or else its end, as a currency is. */
function runsRightToLeft(shown: string): boolean {
  const left = shown.slice(0, shown.search(RIGHT_TO_LEFT));
  if (!/\p{L}/u.test(left)) return rightToLeftShare(shown) >= 0.5;
  return !left.includes(":") && rightToLeftShare(shown) > 0.8;
}

function separator(left: PagePiece, right: PagePiece): string {
  const gap = (right.left - left.right) / Math.min(left.size, right.size);
  if (gap > WORD_GAP || gap < -1 || left.isField || right.isField || left.isPicture || right.isPicture)
    return " ";
  if (!/\d$/.test(left.text) || !/^[-−]?\d/.test(right.text)) return "";
  // Cents, an exponent or the mark of a footnote must not become more digits of the number beside it.
  const rise = (left.baseline - right.baseline) / Math.max(left.size, right.size);
  if (rise > 0.15 && right.size < left.size) return "^";
  return Math.abs(rise) > 0.15 || Math.abs(left.size - right.size) > 0.15 * left.size ? " " : "";
}
