import { type Box, touch, union } from "./geometry.js";
import type { Shape } from "./paint-page.js";

/** In points. A smaller picture is a bullet, an icon or a rule. */
const MIN_SHORT_SIDE = 7;
const MIN_LONG_SIDE = 24;
/** About four letters' worth. */
const MIN_CURVES = 40;
/** A circle has four, and a bullet or a pie chart is no writing. */
const MIN_CURVES_IN_A_LETTER = 5;
const LETTER_GAP = 12;
/** Of more than this, the last takes in the rest. */
const MAX_PICTURES = 200;

export interface PagePicture {
  box: Box;
  /** False for a drawing, such as a logo whose letters were turned into outlines. */
  readonly isBitmap: boolean;
}

/** The pictures that may hold text. Neighbours count as one, since a scan is often stored in strips or layers. */
export function pagePictures(shapes: readonly Shape[]): PagePicture[] {
  const pictures: (PagePicture & { curves: number })[] = [];
  for (const { kind, box, curves = 0 } of shapes) {
    const isBitmap = kind === "picture";
    if (!isBitmap && curves < MIN_CURVES_IN_A_LETTER) continue;
    const alike = pictures.filter((picture) => picture.isBitmap === isBitmap);
    const joined =
      alike.findLast((picture) => touch(picture.box, box, isBitmap ? 1 : LETTER_GAP)) ??
      alike[MAX_PICTURES - 1];
    if (joined) Object.assign(joined, { box: union(joined.box, box), curves: joined.curves + curves });
    else pictures.push({ box, isBitmap, curves });
  }
  return pictures.filter(({ box: { left, top, right, bottom }, isBitmap, curves }) => {
    const sides = [right - left, bottom - top];
    const isLargeEnough =
      Math.min(...sides) >= (isBitmap ? MIN_SHORT_SIDE : 3) && Math.max(...sides) >= MIN_LONG_SIDE;
    return isLargeEnough && (isBitmap || curves >= MIN_CURVES);
  });
}
