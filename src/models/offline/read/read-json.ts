import type { Value } from "./content.js";
import { isExactNumber } from "./written.js";

const MAY_ROUND = /[\d.]{16}|\de[+-]?\d{3}/i;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

/** `JSON.parse`, but a number that it would round is kept as text. */
export function readJson(text: string): Value {
  const value = JSON.parse(text) as Value;
  if (!MAY_ROUND.test(text)) return value;
  const quoted = text.replaceAll(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || isExactNumber(token) ? token : `"${token}"`,
  );
  return JSON.parse(quoted) as Value;
}
