import { apply, areaOf, type Box, boxAround, type Matrix, type Point, touch } from "./geometry.js";

/** In points. A filled shape that is no thicker is a line. */
const THIN = 4;
/** Of more subpaths than this, none is tested for being a hole in another. */
const MAX_COMPARED = 50;
/** How many points follow each of PDF.js's codes: move, line, cubic curve, quadratic curve and close. */
const POINTS = [1, 1, 3, 2, 0];

export interface Subpath {
  readonly box: Box;
  /** A curve counts with its control points. */
  readonly points: readonly Point[];
  readonly curves: number;
}

export function subpathsOf(path: ArrayLike<number>, toPage: Matrix): Subpath[] {
  const subpaths: { points: Point[]; curves: number }[] = [];
  for (let at = 0; at < path.length;) {
    const code = path[at++] ?? 0;
    if (code === 0 || subpaths.length === 0) subpaths.push({ points: [], curves: 0 });
    const subpath = subpaths.at(-1)!;
    const count = POINTS[code] ?? 0;
    if (count > 1) subpath.curves++;
    for (const end = at + 2 * count; at < end; at += 2)
      subpath.points.push(apply(toPage, path[at]!, path[at + 1]!));
  }
  return subpaths
    .filter(({ points }) => points.length > 1)
    .map(({ points, curves }) => ({ points, curves, box: boxAround(points) }));
}

/** Whether filling the path paints all of this subpath's box: it is a rectangle, even a rounded one, and no frame. */
export function fillsItsBox(subpath: Subpath, path: readonly Subpath[]): boolean {
  const { points, box } = subpath;
  if (path.length > MAX_COMPARED || path.some((other) => other !== subpath && touch(other.box, box)))
    return false;
  let twiceArea = 0;
  for (const [index, [x, y]] of points.entries()) {
    const [nextX, nextY] = points[(index + 1) % points.length]!;
    twiceArea += x * nextY - nextX * y;
  }
  return Math.abs(Math.abs(twiceArea) / 2 / areaOf(box) - 1) < 0.03;
}

/** The ends of a straight stroke, or of the middle of a thin shape. */
export function lineOf({ points, box }: Subpath): readonly Point[] | undefined {
  if (points.length === 2) return points;
  const { left, top, right, bottom } = box;
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  if (Math.min(right - left, bottom - top) > THIN) return undefined;
  return right - left > bottom - top
    ? [
        [left, y],
        [right, y],
      ]
    : [
        [x, top],
        [x, bottom],
      ];
}
