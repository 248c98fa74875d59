import type { ValueSize } from "./measure-value.js";

/** Gives an upper bound on the steps that these patterns can take over all the text in a value. */
export function patternCost(patterns: Iterable<RegExp>): (size: ValueSize) => number {
  let degree = 0;
  let choices = 0;
  for (const { source, multiline } of patterns) {
    const skeleton = source
      .replace(/\\[^1-9k]|\[(?:\\.|[^\\\]])*\]/gs, "x")
      .replace(/\(\?(?:<?[=!]|:)/g, "(");
    // A repeated group or a back-reference can take exponential time.
    if (/\)[*+{]|\\/.test(skeleton)) return () => Infinity;
    const count = (token: RegExp): number => skeleton.match(token)?.length ?? 0;
    const isAnchored = skeleton.startsWith("^") && !skeleton.includes("|") && !multiline;
    degree = Math.max(degree, count(/[*+]|\{(?:\d+,|\d{3})/g) + (isAnchored ? 0 : 1));
    choices += source.length * 2 ** count(/[?|]/g);
  }
  return ({ characters, longestText }) => choices * characters * (longestText + 1) ** Math.max(degree - 1, 0);
}
