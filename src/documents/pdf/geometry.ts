export type Matrix = [number, number, number, number, number, number];
export type Point = [x: number, y: number];

/** In points, from the top left of the page. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export function apply(m: Matrix, x: number, y: number): Point {
  return [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];
}

/** A point of the page as shown, in the frame in which text at this angle is upright. The negative angle turns it back. */
export function rotate(x: number, y: number, angle: number): Point {
  if (angle === 0) return [x, y];
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return [x * cos + y * sin, y * cos - x * sin];
}

export function rotateBox(box: Box, angle: number): Box {
  return angle === 0
    ? box
    : boxAround([rotate(box.left, box.top, angle), rotate(box.right, box.bottom, angle)]);
}

export function boxAround(points: readonly Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
  }
  return { left, top, right, bottom };
}

/** Where a PDF's rectangle, given by two corners, stands under a matrix. */
export function placeRectangle(matrix: Matrix, [x1 = 0, y1 = 0, x2 = 0, y2 = 0]: Iterable<number>): Box {
  return boxAround([
    apply(matrix, x1, y1),
    apply(matrix, x1, y2),
    apply(matrix, x2, y1),
    apply(matrix, x2, y2),
  ]);
}

export function intersection(a: Box, b: Box): Box {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

export function union(a: Box, b: Box): Box {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return { left, top, right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom) };
}

/** Whether they overlap, or are less than `gap` apart. */
export function touch(a: Box, b: Box, gap = 0): boolean {
  return a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom + gap && b.top < a.bottom + gap;
}

export function areaOf({ left, top, right, bottom }: Box): number {
  return Math.max(right - left, 0) * Math.max(bottom - top, 0);
}
