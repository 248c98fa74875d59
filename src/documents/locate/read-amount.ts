import { type NumberReading, readNumber } from "../spellings/read-number.js";
import { isCurrencyCode } from "../spellings/split-unit.js";

const AMOUNT =
  /^\s*(?<open>[-−(+])?(?:[A-Z]{0,3}\p{Sc}|R[MPps]\.?|(?<before>[A-Z]{3}))?\s?(?<digits>[-−(]?\d[\d.,'’\s]{0,30}(?<=\d)[-)]?)\s?(?:[%\p{Sc}]|(?<after>[A-Z]{3}))?(?<close>\))?\s*$/u;

/** Like `readNumber`, for a number that may have a currency or a percent sign. */
export function readAmount(text: string): NumberReading[] {
  const { open = "", before, digits, after, close = "" } = AMOUNT.exec(text)?.groups ?? {};
  const code = before ?? after;
  if (digits === undefined || (code !== undefined && !isCurrencyCode(code))) return [];
  return readNumber(open.replace("+", "") + digits + close);
}
