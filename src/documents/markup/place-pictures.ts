import { PICTURE_MARK } from "../document.js";
import type { TextSpan } from "../locate/text-span.js";

/** A code that Unicode never assigns. A reader removes it from the text that it is given. */
export const HOLDER = "\ufdd0";

/** Holds the place of the picture with this index while the text is laid out. */
export function holderOf(index: number): string {
  return `${HOLDER}${index}${HOLDER}`;
}

/** The final text with a mark for each picture, and the first place of each, in order. `keyOf` tells equal pictures. */
export function placePictures<Picture>(
  held: string,
  pictures: readonly Picture[],
  keyOf: (picture: Picture) => string,
): { text: string; placed: (Picture & TextSpan)[] } {
  const placed = new Map<string, Picture & TextSpan>();
  let text = "";
  for (const [index, piece] of held.split(HOLDER).entries()) {
    const picture = index % 2 === 1 ? pictures[Number(piece)] : undefined;
    const start = text.length;
    text += picture ? PICTURE_MARK : piece;
    if (picture && !placed.has(keyOf(picture)))
      placed.set(keyOf(picture), { ...picture, start, end: text.length });
  }
  return { text, placed: [...placed.values()] };
}
