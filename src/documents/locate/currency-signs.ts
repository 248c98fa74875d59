import { memoized } from "../../base/index.js";
import { isCurrencyCode } from "../spellings/split-unit.js";
import type { TextSpan } from "./text-span.js";

/** Signs in daily use that the Unicode locale data does not give. */
const OTHER_SIGNS: Readonly<Record<string, readonly string[]>> = {
  CHF: ["Fr", "SFr"],
  CNY: ["元", "RMB"],
  INR: ["Rs"],
  JPY: ["円"],
  KRW: ["원"],
  SGD: ["S$"],
  TRY: ["TL"],
  USD: ["US$"],
};

const patterns = new Map<string, RegExp>();

/** Where the text names the currency with this ISO 4217 code by a sign or a word: `RM` or `ringgit` for `MYR`. */
export function findCurrency(code: string, text: string): TextSpan[] {
  if (!isCurrencyCode(code)) return [];
  const pattern = memoized(patterns, code, () => patternFor(code));
  return Array.from(text.matchAll(pattern), ({ 0: sign, index }) => ({
    start: index,
    end: index + sign.length,
  }));
}

function patternFor(currency: string): RegExp {
  // A code starts with its country's.
  const home = new Intl.Locale(`und-${currency.slice(0, 2)}`).maximize().toString();
  const symbols = ["en", home].flatMap((locale) =>
    (["symbol", "narrowSymbol"] as const).flatMap((currencyDisplay) =>
      new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay })
        .formatToParts(1)
        .flatMap(({ type, value }) => (type === "currency" ? value.replace(/\.$/, "") : [])),
    ),
  );
  const signs = [...new Set([...symbols, ...(OTHER_SIGNS[currency] ?? [])])].sort(
    (a, b) => b.length - a.length,
  );
  const name = new Intl.DisplayNames("en", { type: "currency" }).of(currency)?.match(/\p{L}{3,}$/u)?.[0];
  const forms = signs.map((sign) => {
    const literal = sign.replaceAll(/[$./]/g, String.raw`\$&`);
    // One letter, as in `R 120`, is a sign only beside an amount.
    if (/^[a-z]$/i.test(sign)) return String.raw`${literal}(?= ?\d)|(?<=\d ?)${literal}(?![a-z])`;
    return /[a-z]$/i.test(sign) ? `${literal}(?![a-z])` : literal;
  });
  // The `$` of `HK$` is no sign of another dollar.
  return new RegExp(`(?<![a-z])(?:${[...forms, `${name ?? currency}s?(?![a-z])`].join("|")})`, "giu");
}
