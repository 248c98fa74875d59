import type { Verifier } from "gedanken";

export interface GroundedValuesOptions {
  /** The names of fields that the model may write in its own words or work out, such as `summary`. */
  readonly except?: readonly string[];
  readonly appliesTo?: readonly string[];
}

const MAX_LISTED = 10;

/**
 * Every text and number in the answer is in the prompt, in some honest spelling: case, accents, spaces, punctuation and
 * the form of a number, date or time may differ. Booleans and the type's `enum` values are judgements, and are not checked.
 */
export function groundedValues({ except = [], appliesTo }: GroundedValuesOptions = {}): Verifier {
  return {
    name: "grounded_values",
    appliesTo,
    check({ outputType, output, prompt }) {
      if (output === undefined) return { passed: true };
      if (prompt === undefined) {
        const message =
          "The values cannot be checked, because this host (such as MCP) gives verifiers no source text. No other answer would pass: tell the user to run without grounded_values here.";
        return { passed: false, message };
      }
      const source = new Source(prompt);
      const choices = new Set(choicesIn(outputType.jsonSchema));
      const invented = valuesIn(output, "", except).filter(
        ([, value]) => !choices.has(value) && !source.states(value),
      );
      if (invented.length === 0) return { passed: true };
      const listed = invented
        .slice(0, MAX_LISTED)
        .map(([path, value]) => `${path} (${JSON.stringify(value).slice(0, 80)})`);
      if (invented.length > MAX_LISTED) listed.push(`and ${invented.length - MAX_LISTED} more`);
      const message = `The input does not state these values: ${listed.join(", ")}. Use the input's own words, or leave them out.`;
      return { passed: false, message };
    },
  };
}

export default groundedValues();

function valuesIn(value: unknown, path: string, except: readonly string[]): [string, string | number][] {
  if (typeof value === "string" || typeof value === "number") return [[path, value]];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    except.includes(key) ? [] : valuesIn(child, `${path}/${key}`, except),
  );
}

function choicesIn(schema: unknown): unknown[] {
  if (typeof schema !== "object" || schema === null) return [];
  return Object.entries(schema).flatMap(([keyword, value]: [string, unknown]) =>
    keyword === "enum" || keyword === "const" ? [value].flat() : choicesIn(value),
  );
}

/** A run of digits, a decimal point, a run of letters, or one character of a script that has no spaces. */
const TOKEN =
  /\p{N}+|(?<=\d)\.(?=\d\d?(?!\.?\d))|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
const ISO_MOMENT =
  /^(?:(\d{4})-(\d\d)-(\d\d))?[T ]?(?:(\d\d):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/i;
const CURRENCY_SIGNS = new Map(Object.entries({ USD: "$", EUR: "€", GBP: "£", JPY: "¥", INR: "₹" }));

class Source {
  readonly #text: string;
  /** The tokens with nothing between them, and where each starts. */
  #joined = "";
  readonly #boundaries = new Set([0]);
  #numbers: Set<number> | undefined;

  constructor(prompt: string) {
    // A document in JSON or YAML has its line breaks and accents escaped, and other text means its backslashes.
    const unescaped = prompt.replaceAll(/\\(?:u([\da-f]{4})|(.))/gi, (_, code?: string, character = "") =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : String(character).replace(/[bfnrt]/, " "),
    );
    this.#text = fold(unescaped === prompt ? prompt : `${prompt}\n${unescaped}`);
    for (const token of tokensOf(this.#text)) this.#boundaries.add((this.#joined += token).length);
  }

  states(value: string | number): boolean {
    if (typeof value === "number")
      return (this.#numbers ??= numbersIn(this.#text)).has(rounded(Math.abs(value)));
    const sign = CURRENCY_SIGNS.get(value);
    return (
      value.split("\n").every((line) => this.#spells(line)) ||
      (sign !== undefined && this.#text.includes(sign)) ||
      (/^-?(?:0|[1-9]\d{0,11})(?:\.\d+)?$/.test(value) && this.states(Number(value))) ||
      statesMoment(this.#text, value)
    );
  }

  /** Whole tokens only: "Ada" is not in "Canada". */
  #spells(text: string): boolean {
    const wanted = tokensOf(fold(text)).join("");
    for (let at = this.#joined.indexOf(wanted); at !== -1; at = this.#joined.indexOf(wanted, at + 1))
      if (this.#boundaries.has(at) && this.#boundaries.has(at + wanted.length)) return true;
    return false;
  }
}

function fold(text: string): string {
  return text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
}

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

const NUMBER_WORDS = new Map([
  ..."zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
    .split(" ")
    .map((word, index) => [word, index] as const),
  ..."twenty thirty forty fifty sixty seventy eighty ninety hundred"
    .split(" ")
    .map((word, index) => [word, 20 + 10 * index] as const),
]);
const SCALES = new Map(
  Object.entries({
    "%": 0.01,
    percent: 0.01,
    k: 1e3,
    thousand: 1e3,
    m: 1e6,
    million: 1e6,
    bn: 1e9,
    billion: 1e9,
  }),
);
/** Each way to write a number, with the marks that only group its digits. */
const NUMBER_FORMS: readonly (readonly [form: RegExp, grouping: RegExp])[] = [
  [
    /(?<![\d.])(?:\d{1,3}(?:(?:,\d\d)*[,' ’]\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[+-]?\d+)?|(?<![\w.])\.\d+/g,
    /[,' ’]/g,
  ],
  [/(?<!\d)\d{1,3}(?:[. ]\d{3})+(?!\d)(?:,\d+)?|(?<![\d,.])\d+,\d+(?![.,]?\d)/g, /[. ]/g],
  // Numbers side by side, as in a table or a list.
  [/(?<!\d|\d[.,](?=\d{3}\b))\d+(?:\.\d+)?(?![.\d]\d|\d|,\d{3}\b)/g, / /g],
];

/** Without their signs, since a minus may be written as brackets or as the word "refund". */
function numbersIn(text: string): Set<number> {
  const numbers = new Set<number>();
  for (const [form, grouping] of NUMBER_FORMS) {
    for (const { 0: written, index } of text.matchAll(form)) {
      const number = Number(written.replaceAll(grouping, "").replace(",", "."));
      const unit = /^ ?(%|[a-z]+)/.exec(text.slice(index + written.length, index + written.length + 12))?.[1];
      numbers.add(rounded(number)).add(rounded(number * (SCALES.get(unit ?? "") ?? 1)));
    }
  }
  // In compact JSON, a comma is between numbers and never inside one.
  for (const [list] of text.matchAll(/\[[-\d.,\s]+\]/g))
    for (const item of list.slice(1, -1).split(",")) numbers.add(rounded(Math.abs(Number(item))));
  for (const [, word = "", second = ""] of text.matchAll(/([a-z]+)(?:-([a-z]+))?/g)) {
    const number = NUMBER_WORDS.get(word);
    if (number !== undefined) numbers.add(number + (NUMBER_WORDS.get(second) ?? 0));
  }
  return numbers;
}

function rounded(number: number): number {
  return Number.isInteger(number) ? number : Number(number.toPrecision(14));
}

/** Whether the text has, in any usual form, the date or time that the value gives in ISO 8601. */
function statesMoment(text: string, value: string): boolean {
  const [, year, month, day, hour, minute, second = "00"] = ISO_MOMENT.exec(value) ?? [];
  if (year === undefined && hour === undefined) return false;
  const stamps = text.match(/\d{4}-\d\d-\d\d[t ]\d\d:\d\d[\d:.]*(?:z|[+-]\d\d:?\d\d)/g) ?? [];
  if (stamps.some((stamp) => Date.parse(stamp.toUpperCase()) === Date.parse(value))) return true;
  // A day with no time is often given as its midnight.
  const needsTime = hour !== undefined && (year === undefined || `${hour}${minute}${second}` !== "000000");
  return (
    (year === undefined || datePattern(year, Number(month), Number(day)).test(text)) &&
    (!needsTime || timePattern(Number(hour), minute ?? "").test(text))
  );
}

const LANGUAGES = ["en", "de", "es", "fr", "it", "nl", "pt"];

function datePattern(fullYear: string, monthNumber: number, dayNumber: number): RegExp {
  const names = LANGUAGES.flatMap((language) => {
    const name = fold(new Date(2000, monthNumber - 1).toLocaleString(language, { month: "long" }));
    return language === "en" ? [name, name.slice(0, 3), name.slice(0, 4)] : name;
  });
  const [year, month, day] = [`(?:${fullYear}|'?${fullYear.slice(2)})`, `0?${monthNumber}`, `0?${dayNumber}`];
  const [named, ordinal, gap] = [
    `(?:${names.join("|")})`,
    `${day}(?:st|nd|rd|th|er)?`,
    "(?:[\\s.,/-]|of|de)*",
  ];
  const forms = [
    `(?:${day}[./-] ?${month}|${month}[./-]${day})[./-] ?${year}`,
    `${fullYear}\\D(?:${month}|${named})\\D${day}`,
    `${fullYear}${String(monthNumber).padStart(2, "0")}${String(dayNumber).padStart(2, "0")}`,
    // The year may go unsaid, but no other year may be said.
    `(?:${ordinal}${gap}${named}|(?<![a-z])${named}${gap}${ordinal})(?![a-z\\d])(?:${gap}${year}|(?!${gap}\\d{4}))`,
  ];
  return new RegExp(`(?<!\\d)(?:${forms.join("|")})(?!\\d)`);
}

function timePattern(hour: number, minute: string): RegExp {
  const minutes = `(?:[:.]${minute}(?::\\d\\d)?)${minute === "00" ? "?" : ""}`;
  const [half, otherHalf] = hour < 12 ? ["a", "p"] : ["p", "a"];
  const forms = [
    `0?${hour}[:.h]${minute}(?!\\d|(?::\\d\\d)? ?${otherHalf}\\.?m\\b)`,
    `0?${hour % 12 || 12}${minutes} ?${half}\\.?m\\b`,
  ];
  return new RegExp(`(?<!\\d|\\d:)(?:${forms.join("|")})`);
}
