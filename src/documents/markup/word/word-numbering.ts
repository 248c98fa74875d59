import { childElement, findElements, type MarkupElement } from "../parse-markup.js";
import { inFont, isOn, propertyOf, withBoxes } from "../run-text.js";
import type { WordStyles } from "./word-styles.js";

const LEVELS = 9;
const LATIN = "abcdefghijklmnopqrstuvwxyz";
const CYRILLIC = "абвгдежзиклмнопрстуфхцчшщыэюя";
/** Formats that count in letters. Those that count in another script's numerals, or in words, are given in digits. */
const ALPHABETS = new Map(
  Object.entries({
    lowerLetter: LATIN,
    upperLetter: LATIN,
    russianLower: CYRILLIC,
    russianUpper: CYRILLIC,
    chicago: "*†‡§",
  }),
);
const ORDINALS = new Map(Object.entries({ one: "st", two: "nd", few: "rd" }));
const ROMAN = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
};

interface List {
  readonly levels: readonly (MarkupElement | undefined)[];
  /** By level, the number that this list starts anew with, until it has done so. */
  readonly restarts: (string | undefined)[];
  /** The number that each level has reached. Lists of one definition share it. */
  readonly counters: (number | undefined)[];
}

/** Counts the items of Word's lists (ECMA-376, 17.9). Their numbers, by which clauses cite each other, are not in the text. */
export class WordNumbering {
  readonly #lists = new Map<string | undefined, List>();

  constructor(numbering: MarkupElement | undefined, styles: WordStyles) {
    const all = (name: string, key: string): Map<string | undefined, MarkupElement> =>
      new Map((numbering ? findElements(numbering, name) : []).map((one) => [one.attributes[key], one]));
    const [lists, definitions] = [all("num", "numId"), all("abstractNum", "abstractNumId")];
    const definitionOf = (list: MarkupElement | undefined): MarkupElement | undefined =>
      definitions.get(propertyOf(list, "abstractNumId"));
    const ofStyle = new Map([...definitions.values()].map((one) => [propertyOf(one, "styleLink"), one]));
    const shared = new Map<MarkupElement | undefined, Omit<List, "restarts">>();
    for (const [id, list] of lists) {
      const style = propertyOf(definitionOf(list), "numStyleLink");
      const definition =
        style === undefined
          ? definitionOf(list)
          : (ofStyle.get(style) ??
            definitionOf(lists.get(propertyOf(styles.chain(style)[0], "pPr", "numPr", "numId"))));
      const base = shared.get(definition) ?? { levels: byLevel(definition, "lvl"), counters: [] };
      shared.set(definition, base);
      const overrides = byLevel(list, "lvlOverride");
      this.#lists.set(id, {
        levels: overrides.map((override, depth) => childElement(override, "lvl") ?? base.levels[depth]),
        restarts: overrides.map((override) => propertyOf(override, "startOverride")),
        counters: base.counters,
      });
    }
  }

  /** Counts the paragraph, and gives its label, such as `2.1`, `(b)`, `-` or `[x]`. Undefined if it is in no list. */
  next(
    paragraph: MarkupElement,
    styles: readonly MarkupElement[],
  ): { readonly label: string; readonly depth: number } | undefined {
    const holders = [paragraph, ...styles];
    const id = holders.map((holder) => propertyOf(holder, "pPr", "numPr", "numId")).find(Boolean);
    const list = id === undefined || id === "0" ? undefined : this.#lists.get(id);
    if (list === undefined) return undefined;
    const { levels, counters, restarts } = list;
    // A style's level is the one that names the style.
    const depthOf = (holder: MarkupElement): number => {
      const { styleId = "" } = holder.attributes;
      const linked = levels.findIndex((level) => propertyOf(level, "pStyle") === styleId);
      return linked >= 0 ? linked : Number(propertyOf(holder, "pPr", "numPr", "ilvl") ?? -1);
    };
    const depth = holders.map(depthOf).find((level) => level >= 0) ?? 0;
    const level = levels[depth];
    if (level === undefined) return undefined;

    const startOf = (at: number): number => Number(propertyOf(levels[at], "start") ?? 1);
    for (let at = 0; at < LEVELS; at++) {
      if (at > depth) {
        if (depth < Number(propertyOf(levels[at], "lvlRestart") ?? at)) counters[at] = undefined;
        continue;
      }
      // A higher level that has had no item yet counts as having had its first.
      const reached = counters[at];
      counters[at] = Number(
        restarts[at] ?? (reached === undefined ? startOf(at) : reached + (at === depth ? 1 : 0)),
      );
      restarts[at] = undefined;
    }

    const pattern = (propertyOf(level, "lvlText") ?? "").slice(0, 100);
    if (isOn(childElement(level, "rPr", "vanish"))) return { label: "", depth };
    if (formatOf(level) === "bullet") {
      const bullet = withBoxes(inFont(pattern, childElement(level, "rPr", "rFonts")?.attributes.ascii));
      const mark = bullet.replace("□", "[ ]");
      return { label: /^(?:\[.\]|[✓✔🗸✗✘🗴🗶])$/u.test(mark) ? mark : "-", depth };
    }
    const label = pattern.replaceAll(/%([1-9])/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const format = formatOf(levels[at]);
      const isLegal = isOn(childElement(level, "isLgl")) && !/^(?:decimalZero|none)$/.test(format);
      return spell(counters[at] ?? startOf(at), isLegal ? "decimal" : format);
    });
    return { label, depth };
  }
}

function byLevel(parent: MarkupElement | undefined, name: string): (MarkupElement | undefined)[] {
  const found = parent ? findElements(parent, name) : [];
  return Array.from({ length: LEVELS }, (_, depth) =>
    found.find(({ attributes }) => Number(attributes.ilvl) === depth),
  );
}

/** A format's name, or a custom one's examples, such as `001, 002, 003, ...`. */
function formatOf(level: MarkupElement | undefined): string {
  const { val = "decimal", format } = (level && findElements(level, "numFmt")[0]?.attributes) ?? {};
  return format ?? val;
}

function spell(number: number, format: string): string {
  if (format === "none" || format === "bullet") return "";
  if (format === "ordinal")
    return number + (ORDINALS.get(new Intl.PluralRules("en", { type: "ordinal" }).select(number)) ?? "th");
  const alphabet = ALPHABETS.get(format);
  if (!(number >= 1 && number < 4000) || (alphabet === undefined && !format.endsWith("Roman")))
    return String(number).padStart(
      format === "decimalZero" ? 2 : (/^0{1,8}1/.exec(format)?.[0].length ?? 0),
      "0",
    );
  let text =
    alphabet?.charAt((number - 1) % alphabet.length).repeat(Math.ceil(number / alphabet.length)) ?? "";
  if (alphabet === undefined)
    for (const [numeral, value] of Object.entries(ROMAN))
      for (; number >= value; number -= value) text += numeral;
  return /upper/i.test(format) ? text.toUpperCase() : text;
}
