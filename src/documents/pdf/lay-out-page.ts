import { PICTURE_MARK } from "../document.js";
import { MAX_TEXT_CHARACTERS, TEXT_TOO_LONG, unreadable } from "../entry.js";
import type { Box } from "./geometry.js";
import type { PagePiece } from "./page-pieces.js";
import { rightToLeftShare } from "./reading-order.js";
import { type PlacedPiece, writeSegment } from "./write-segment.js";

// Distances are in font sizes.
const SAME_BASELINE = 0.2;
const CELL_GAP = 0.8;
const PARAGRAPH_GAP = 1.8;
/** The text is this wide at most, unless the words need more. */
const MAX_COLUMNS = 200;

interface Line {
  readonly pieces: PagePiece[];
  /** Of its longest run of text on one baseline. */
  baseline: number;
  size: number;
}

/** Words that stand close together: a cell of a table, or a line of one column of prose. */
interface Segment {
  readonly text: string;
  readonly left: number;
  readonly right: number;
  column: number;
  readonly placed: PlacedPiece[];
}

/**
 * Text in which what stands side by side on the page shares a line, and what stands in one column starts in one. A page
 * in a script that runs from right to left starts at its right edge. `pictures` are in the frame of the pieces.
 */
export function layOutPage(
  pieces: readonly PagePiece[],
  pictures: readonly Box[],
): { text: string; placed: PlacedPiece[] } {
  const isRightToLeft = rightToLeftShare(pieces.map(({ text }) => text).join("")) >= 0.5;
  const found = findLines(pieces);
  for (const picture of pictures) markPicture(found, picture);
  const lines = found.map((line) => ({ ...line, segments: findSegments(line, isRightToLeft) }));
  assignColumns(lines.flatMap(({ segments }) => segments));
  const placed: PlacedPiece[] = [];
  let text = "";
  for (const [index, { baseline, size, segments }] of lines.entries()) {
    const above = lines[index - 1];
    if (above) text += baseline - above.baseline > PARAGRAPH_GAP * Math.max(size, above.size) ? "\n\n" : "\n";
    const lineStart = text.length;
    for (const segment of segments) {
      text += " ".repeat(Math.max(lineStart + segment.column - text.length, text.length > lineStart ? 2 : 0));
      for (const { piece, start, end } of segment.placed)
        placed.push({ piece, start: text.length + start, end: text.length + end });
      text += segment.text;
    }
    if (text.length > MAX_TEXT_CHARACTERS) throw unreadable(TEXT_TOO_LONG);
  }
  return { text, placed };
}

/** Runs on one baseline, joined with those a little higher or lower, such as superscripts, that they leave room for. */
function findLines(pieces: readonly PagePiece[]): Line[] {
  const runs: Line[] = [];
  for (const piece of pieces.toSorted((a, b) => a.baseline - b.baseline)) {
    const run = runs.at(-1);
    if (run && piece.baseline - run.baseline <= SAME_BASELINE * Math.min(piece.size, run.size)) {
      run.pieces.push(piece);
      run.size = Math.max(run.size, piece.size);
    } else runs.push({ pieces: [piece], baseline: piece.baseline, size: piece.size });
  }
  const lines: Line[] = [];
  for (let line of runs) {
    for (let above; (above = lines.at(-1)) && isOneLine(above, line); lines.pop()) {
      const main = lengthOf(above) >= lengthOf(line) ? above : line;
      line = { ...main, pieces: [...above.pieces, ...line.pieces] };
    }
    lines.push(line);
  }
  return lines;
}

function lengthOf({ pieces }: Line): number {
  return pieces.reduce((sum, { left, right }) => sum + right - left, 0);
}

function isOneLine(upper: Line, lower: Line): boolean {
  const top = Math.max(upper.baseline - 0.8 * upper.size, lower.baseline - 0.8 * lower.size);
  const bottom = Math.min(upper.baseline + 0.2 * upper.size, lower.baseline + 0.2 * lower.size);
  const size = Math.min(upper.size, lower.size);
  if (bottom - top < 0.45 * size || upper.pieces.length * lower.pieces.length > 100_000) return false;
  // A value may be typed over its blank, and an accent stands over its letter.
  const isSolid = ({ text }: PagePiece): boolean => text.length > 1 && !/[_.]{3}/.test(text);
  const others = lower.pieces.filter(isSolid);
  return !upper.pieces
    .filter(isSolid)
    .some((a) => others.some((b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > size));
}

/** A low picture stands in the line that is beside it, like a word. Any other gets a line at its top. */
function markPicture(lines: Line[], { left, top, right, bottom }: Box): void {
  const size = 10;
  const mark = {
    text: PICTURE_MARK,
    angle: 0,
    left,
    right: Math.min(right, left + 4 * size),
    size,
    isPicture: true,
  };
  const beside = lines.find(
    (line) =>
      line.baseline > top &&
      line.baseline - line.size < bottom &&
      bottom - top < 3 * line.size &&
      line.pieces.every((piece) => piece.right <= left + 1 || piece.left >= right - 1),
  );
  if (beside) return void beside.pieces.push({ ...mark, baseline: beside.baseline });
  const baseline = top + 1;
  const below = lines.findIndex((line) => line.baseline > baseline);
  lines.splice(below < 0 ? lines.length : below, 0, { pieces: [{ ...mark, baseline }], baseline, size });
}

function findSegments({ pieces }: Line, isRightToLeft: boolean): Segment[] {
  const groups: { pieces: PagePiece[]; left: number; right: number }[] = [];
  for (const piece of pieces.toSorted((a, b) => a.left - b.left)) {
    const group = groups.at(-1);
    const last = group?.pieces.at(-1);
    if (group && last && piece.left - group.right < CELL_GAP * Math.max(piece.size, last.size)) {
      group.pieces.push(piece);
      group.right = Math.max(group.right, piece.right);
    } else groups.push({ pieces: [piece], left: piece.left, right: piece.right });
  }
  return (isRightToLeft ? groups.toReversed() : groups).map(({ pieces: words, left, right }) => {
    const { text, placed } = writeSegment(words, isRightToLeft);
    return {
      text,
      placed,
      left: isRightToLeft ? -right : left,
      right: isRightToLeft ? -left : right,
      column: 0,
    };
  });
}

/**
 * Sweeps the page from the left. A segment starts after every one, on any line, that ends to its left, so that a value
 * stays under its heading however empty the cells before it are.
 */
function assignColumns(segments: readonly Segment[]): void {
  const starts = segments.toSorted((a, b) => a.left - b.left);
  const ends = segments.toSorted((a, b) => b.right - a.right);
  const margin = starts[0]?.left ?? 0;
  const widths = segments.map(({ left, right, text }) => (right - left) / text.length).sort((a, b) => a - b);
  const unit = Math.max(
    widths[widths.length >> 1] ?? 0,
    ((ends[0]?.right ?? 0) - margin) / MAX_COLUMNS,
    0.01,
  );
  let column = 0;
  for (const segment of starts) {
    for (let ended; (ended = ends.at(-1)) && ended.right < segment.left; ends.pop())
      column = Math.max(column, ended.column + ended.text.length + 2);
    segment.column = column = Math.max(column, Math.round((segment.left - margin) / unit));
  }
}
