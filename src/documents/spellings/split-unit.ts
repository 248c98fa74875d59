/** A number as it stands beside its unit. */
export interface Amount {
  /** With its sign, for `readNumber`. */
  readonly digits: string;
  /** `%`, or a currency as it is written, such as `$` or `EUR`. */
  readonly unit: string;
}

const CURRENCY = String.raw`[A-Z]{0,3}\p{Sc}|[A-Z]{3}\s|zł|Kč`;
const AMOUNT = new RegExp(
  String.raw`^(?<open>[-−(])?\s?(?<before>${CURRENCY})?\s?(?<inner>[-−(])?(?<digits>\d(?:[\d.,'’\s]*\d)?)(?<close>[-)])?\s?(?<after>%|[A-Z]{0,3}\p{Sc}|(?<=\s)[A-Z]{3}|zł|Kč)?(?<end>\))?$`,
  "u",
);
const MAX_LENGTH = 40;
/** Others, such as TOP and ALL, are words too, and count only beside a fraction. */
const COMMON_CODES = new Set(
  "USD EUR GBP JPY CHF CAD AUD CNY INR SEK NOK DKK PLN CZK BRL MXN KRW".split(" "),
);

let codes: ReadonlySet<string> | undefined;

/** Takes `$1,250.50`, `($45.10)`, `-12,50 €`, `CHF 80` or `7.5%` apart. Undefined for text with no unit. */
export function splitUnit(text: string): Amount | undefined {
  const parts = text.length > MAX_LENGTH ? undefined : AMOUNT.exec(text)?.groups;
  const { open, before, inner, digits = "", close, after, end } = parts ?? {};
  const signs = [open, inner, close, end].join("").replace("−", "-");
  if ((before === undefined) === (after === undefined) || !["", "-", "()"].includes(signs)) return undefined;
  const unit = (before ?? after ?? "").trim();
  const isUnknown =
    /^[A-Z]{3}$/.test(unit) && !COMMON_CODES.has(unit) && !(/[.,]\d\d$/.test(digits) && isCurrencyCode(unit));
  return isUnknown ? undefined : { digits: signs === "" ? digits : `-${digits}`, unit };
}

/** Of ISO 4217. */
export function isCurrencyCode(text: string): boolean {
  return /^[A-Z]{3}$/.test(text) && (codes ??= new Set(Intl.supportedValuesOf("currency"))).has(text);
}

/** The key under which a column's currency stands beside it. */
export function currencyKey(column: string): string {
  return `${column}_currency`;
}
