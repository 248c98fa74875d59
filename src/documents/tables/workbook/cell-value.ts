import { exactNumber } from "../../../base/index.js";

const DAY_MS = 86_400_000;
/** Excel's day 25,569, counted from 1900, is the first of Unix time. */
const UNIX_EPOCH_DAY = 25_569;
const DAYS_FROM_1900_TO_1904 = 1462;
/** What a number format shows as it stands: quoted and escaped text, spacing, and colours, conditions and locales. */
const LITERALS = /"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]/gi;
const TOKENS = /"[^"]*"|\\.|[_*].|\[[^\]]*\]|./g;
/** Such as 00000, 000-00-0000, (###) ###-#### or INV-0, but not an amount. */
const CODE = /00|[0#][-)/] ?[0#]|^\p{L}+[-/]0$/u;
const WORDS_ONLY = /^(?:\[[a-z]+\d*\])?"([^"]*\p{L}[^"]*)"$/iu;
/** A double keeps all the digits of such a number. */
const SHORT_NUMBER = /^(?=.{1,13}$)-?(?:[1-9]\d*|0(?=\.))(?:\.\d+)?$/;

/** The code of a format that Excel knows by number, as far as it bears on a cell's meaning. */
export function builtInFormat(id: number): string {
  if ((id >= 5 && id <= 8) || id === 42 || id === 44) return '"$"#,##0';
  if (id === 9 || id === 10) return "0%";
  if (id === 46) return "[h]:mm:ss";
  if ((id >= 18 && id <= 21) || id === 32 || id === 33 || id === 45 || id === 47) return "h:mm:ss";
  if (id === 22) return "yyyy-mm-dd h:mm";
  return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
    ? "yyyy-mm-dd"
    : "General";
}

/**
 * Gives the reader of numbers that have this format: a date or a time becomes ISO 8601, a percentage, a word and a code such as
 * `00123` become the text that is shown, and any other stays a number, with all its digits.
 */
export function numberReader(
  format: string,
  { is1904 }: { is1904: boolean },
): (number: number | string) => number | string {
  const sections = format.slice(0, 255).split(";");
  const code = (sections[0] ?? "").replaceAll(LITERALS, "").replace(/General/i, "");
  if (/\[[hms]+\]/i.test(code)) return ifNumber(duration);
  if (/[dmyhs]/i.test(code)) {
    const hasTime = /[hs]/i.test(code);
    const hasDate = /[dy]/i.test(code) || !hasTime;
    return ifNumber((days) => (!hasDate && days < 1 ? duration(days) : dateOf(days, { is1904, hasTime })));
  }
  if (code.includes("%")) return ifNumber((share) => `${Number((share * 100).toPrecision(15))}%`);
  // Such as "Yes";;"No", whose words are all that is shown.
  if (WORDS_ONLY.test(sections[0] ?? ""))
    return ifNumber((number) => {
      const section = sections[number < 0 ? 1 : number === 0 ? 2 : 0] ?? sections[0] ?? "";
      return WORDS_ONLY.exec(section)?.[1] ?? number;
    });
  if (/^[^.,?Ee]*$/.test(code) && CODE.test((sections[0] ?? "").replaceAll(/["\\]/g, "")))
    return (number) => (/^\d+$/.test(String(number)) ? showCode(String(number), sections) : number);
  return (number) => number;
}

/** A currency or a unit that a format writes beside its number. */
export interface Unit {
  readonly sign: string;
  readonly isFirst: boolean;
}

export function unitOf(format: string): Unit | undefined {
  const [section = ""] = format
    .slice(0, 255)
    .replace(/General/i, "0")
    .split(";");
  const tokens: string[] = section.match(TOKENS) ?? [];
  const firstDigit = tokens.findIndex((token) => /^[0#?]$/.test(token));
  const code = section.replaceAll(LITERALS, "");
  if (firstDigit < 0 || /[%dmyhs]|E[-+]/i.test(code)) return undefined;
  // After a comma that divides by a thousand, a K or an M is no unit.
  const unwanted = /[0#],+(?![0#?,])/.test(code) ? /\P{Sc}/gu : /[^\p{L}\p{Sc}°²³/]|^\/$/gu;
  const signs = tokens.map((token) =>
    (/^[[_*]/.test(token) ? (/^\[\$([^\]-]*)/.exec(token)?.[1] ?? "") : token).replaceAll(unwanted, ""),
  );
  const sign = signs.join("");
  return sign === "" ? undefined : { sign, isFirst: signs.findIndex(Boolean) < firstDigit };
}

/** Gives `£1200`, `-$5`, `CHF 12` or `12 €`. */
export function withUnit(number: number, { sign, isFirst }: Unit): string {
  if (!isFirst) return `${number} ${sign}`;
  return `${number < 0 ? "-" : ""}${sign}${/\p{L}$/u.test(sign) ? " " : ""}${Math.abs(number)}`;
}

/** The number that a cell's XML spells. */
export function storedNumber(written: string, { isComputed }: { isComputed: boolean }): number | string {
  const number = Number(written);
  if (SHORT_NUMBER.test(written)) return number;
  if (!Number.isFinite(number)) return written;
  // Excel shows 15 digits, which hide the error of binary arithmetic, as in 0.1 + 0.2.
  if (isComputed && Math.abs(number) < 1e12) return Number(number.toPrecision(15));
  // It writes a double with 17 digits, so 1.1 is saved as 1.1000000000000001.
  const digits = written.replace(/e.*/i, "").replaceAll(/\D/g, "").replace(/^0+/, "");
  const isDouble = digits.length === 17 && !digits.endsWith("0") && /[.e]/i.test(written);
  const exact = exactNumber(written);
  if (typeof exact === "string" && !isDouble) return exact;
  return Number.isInteger(number) && !Number.isSafeInteger(number) && Math.abs(number) < 1e21
    ? String(number)
    : number;
}

function ifNumber(read: (number: number) => number | string): (number: number | string) => number | string {
  return (number) => (typeof number === "number" ? read(number) : number);
}

function dateOf(days: number, { is1904, hasTime }: { is1904: boolean; hasTime: boolean }): number | string {
  // Excel counts a 29 February 1900, which there never was.
  const day = is1904 ? days + DAYS_FROM_1900_TO_1904 : days < 60 ? days + 1 : days;
  if (days < 0 || day >= 2_958_466) return days;
  const iso = new Date(Math.round(((day - UNIX_EPOCH_DAY) * DAY_MS) / 1000) * 1000).toISOString();
  return iso.slice(0, hasTime || !iso.includes("T00:00:00") ? 19 : 10);
}

function duration(days: number): string {
  const seconds = Math.round((Math.abs(days) * DAY_MS) / 1000);
  const fields = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return (days < 0 ? "-" : "") + fields.map((field) => String(Math.floor(field)).padStart(2, "0")).join(":");
}

/** Fills the format's places with the digits, from the right. */
function showCode(digits: string, sections: readonly string[]): string {
  const isMet = (section: string): boolean =>
    Number(digits) <= Number(/\[<=?(\d+)\]/.exec(section)?.[1] ?? Infinity);
  const tokens: string[] = (sections.find(isMet) ?? "0").match(TOKENS) ?? [];
  const first = tokens.findIndex((token) => token === "0" || token === "#");
  let end = digits.length;
  let text = "";
  for (const [index, token] of [...tokens.entries()].reverse()) {
    if (token === "0" || token === "#") {
      const start = index === first ? 0 : Math.max(end - 1, 0);
      text = (digits.slice(start, end) || token.replace("#", "")) + text;
      end = start;
    } else if (!/^[[_*]/.test(token)) text = token.replaceAll(/^["\\]|"$/g, "") + text;
  }
  return first < 0 ? digits : text;
}
