import type { TextSpan } from "./text-span.js";

const CURRENCY = String.raw`(?:(?:[A-Z]{0,3}\p{Sc}|[A-Z]{2,3}) ?)?`;
/** A dash that follows a letter, a digit or another dash is part of a code, a range or a rule. */
const MINUS = new RegExp(
  String.raw`(?:(?<![\p{L}\p{N}%)–-])|(?<=\b(?:RM|EUR|USD|GBP|CHF)))[-−–]${CURRENCY}$`,
  "u",
);
const DASH = new RegExp(String.raw`[-−–]\s*${CURRENCY}\s*$`, "u");
const OPENS = new RegExp(String.raw`(?<cell>[|\t\p{Sc}]\s*|  )?\( ?${CURRENCY}$`, "u");
const CLOSES = /^ ?(?<unit>%|\p{Sc}|[A-Z]{3})? ?\)/u;

/**
 * Whether the number at a place may have this sign, 1 or -1. Marks that say nothing for sure allow both: a dash that
 * stands apart, `(3)` or `(19%)` in a sentence, `CR`, and a line with nothing else on it.
 */
export function allowsSign(text: string, { start, end }: TextSpan, sign: number): boolean {
  if (sign > 0 && !hasMarkNear(text, start, end)) return true;
  const written = text.slice(start, end);
  const before = text.slice(Math.max(0, start - 12), start) + /^\D*/.exec(written)?.[0];
  const after = /\D*$/.exec(written)?.[0] + text.slice(end, end + 8);
  const [opens, closes] = [OPENS.exec(before), CLOSES.exec(after)];
  const isAmount = /\d[.,]\d/.test(written);
  const isBracketed =
    opens && closes && (opens.groups?.cell !== undefined || (isAmount && closes.groups?.unit !== "%"));
  if (MINUS.test(before) || isBracketed || (isAmount && /^-(?![\p{L}\p{N}-])/u.test(after))) return sign < 0;
  const isAlone = /(?:^|\n)$/.test(before) && /^(?:\n|$)/.test(after);
  return sign > 0 || isAlone || opens !== null || DASH.test(before) || /^ ?(?:[-−]|[CD]R?\b)/i.test(after);
}

/** Spares nearly all numbers the patterns. */
function hasMarkNear(text: string, start: number, end: number): boolean {
  for (let at = Math.max(0, start - 6); at <= end; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x2d || code === 0x28 || code === 0x2212 || code === 0x2013) return true;
  }
  return false;
}
