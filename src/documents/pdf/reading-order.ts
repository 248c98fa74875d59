import bidiJs, { type Bidi } from "bidi-js";
import { RIGHT_TO_LEFT } from "./text-setter.js";

let bidi: Bidi | undefined;

/** The share of the letters that are of a script that runs from right to left. */
export function rightToLeftShare(text: string): number {
  if (!RIGHT_TO_LEFT.test(text)) return 0;
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length / (letters.length || 1);
}

/**
 * The characters of a line, given from left to right, in the order in which they are read. Unicode's bidirectional
 * algorithm leads from that order to the page's, and applied again it leads back.
 */
export function readingOrder<Character extends { readonly text: string }>(
  shown: readonly Character[],
  isRightToLeft: boolean,
): Character[] {
  // Its types are of an ES module, but Node loads its CommonJS build.
  bidi ??= (bidiJs as unknown as () => Bidi)();
  // bidi-js counts in UTF-16 units.
  const line = shown.map(({ text }) => (text.length > 1 ? "a" : text)).join("");
  const levels = bidi.getEmbeddingLevels(line, isRightToLeft ? "rtl" : "ltr");
  const order = bidi.getReorderedIndices(line, levels);
  const mirrored = bidi.getMirroredCharactersMap(line, levels.levels);
  // Some writers name a mirrored bracket by its shape, and others by its meaning.
  const firstBracket = order.find((index) => mirrored.has(index) && /[()[\]{}]/.test(line[index]!));
  const isNamedByShape = firstBracket !== undefined && ")]}".includes(line[firstBracket]!);
  return order.map((index) => {
    const character = shown[index]!;
    return isNamedByShape ? { ...character, text: mirrored.get(index) ?? character.text } : character;
  });
}
