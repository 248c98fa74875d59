import { codePoint } from "dingbat-to-unicode";
import { childElement, type MarkupElement } from "./parse-markup.js";
import { TextWriter } from "./text-writer.js";

const SYMBOL_FONT = /^(?:Symbol|Webdings|Wingdings(?: [23])?)$/i;
/** The characters that Windows types for the codes 0x80 to 0x9F. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
/** Office keeps a symbol font's character at U+F000 plus its code. */
const PRIVATE_CODES = 0xf000;
/** In half points. */
const MIN_SCRIPT_RISE = 4;
const TICKED_BOX = /[☑☒⌧⮽🗵🗷🗹]/gu;
const EMPTY_BOX = /[☐❏❐❑❒🞎🞏🞐🞑🞒🞓🗆]/gu;

/** A stretch of text in Word or Excel that is set in one way. */
export interface Run {
  readonly text: string;
  readonly isStruck?: boolean;
  readonly script?: "raised" | "lowered" | undefined;
  /** How far it is moved above the line, in half points. */
  readonly rise?: number;
}

/** Office cuts text into runs at any point, so neighbours that are set alike are joined before they are marked. */
export function runText(runs: readonly Run[]): string {
  const out = new TextWriter();
  for (const stretch of neighbours(withMovedScripts(runs), ({ isStruck = false }) => isStruck)) {
    const inner = stretch[0].isStruck ? new TextWriter() : out;
    for (const alike of neighbours(stretch, ({ script }) => script)) {
      const text = alike.map((run) => run.text).join("");
      if (alike[0].script === undefined) inner.write(text);
      else inner.writeMarked(text, alike[0].script);
    }
    if (inner !== out) out.writeMarked(inner.text, "struck");
  }
  return out.text;
}

/** An exponent is sometimes only moved up. Converted PDFs move whole lines and phrases, which are no scripts. */
function withMovedScripts(runs: readonly Run[]): readonly Run[] {
  if (!runs.some(({ rise }) => rise)) return runs;
  let line: number | undefined;
  return neighbours(runs, ({ rise = 0 }) => rise).flatMap((alike, index, all) => {
    const { rise = 0 } = alike[0];
    const isAttached = /\S$/.test(all[index - 1]?.at(-1)?.text ?? "");
    const isShort = /^\S{1,4}\s*$/.test(alike.map(({ text }) => text).join(""));
    if (
      line === undefined ||
      Math.abs(rise - line) < MIN_SCRIPT_RISE ||
      rise === 0 ||
      !isAttached ||
      !isShort
    ) {
      line = rise;
      return alike;
    }
    const script = rise > line ? "raised" : "lowered";
    return alike.map((run): Run => ({ ...run, script: run.script ?? script }));
  });
}

function neighbours(runs: readonly Run[], keyOf: (run: Run) => unknown): [Run, ...Run[]][] {
  const groups: [Run, ...Run[]][] = [];
  for (const run of runs) {
    const last = groups.at(-1);
    if (last !== undefined && keyOf(last[0]) === keyOf(run)) last.push(run);
    else if (run.text !== "") groups.push([run]);
  }
  return groups;
}

/** By the `vertAlign` among a run's or a font's properties. */
export function scriptOf(vertAlign: MarkupElement | undefined): Run["script"] {
  const position = vertAlign?.attributes.val;
  return position === "superscript" ? "raised" : position === "subscript" ? "lowered" : undefined;
}

export function isSymbolFont(font: string | undefined): font is string {
  return font !== undefined && SYMBOL_FONT.test(font);
}

/** What the text shows in this font: an `m` in Symbol is µ, and a `þ` in Wingdings is a ticked box. */
export function inFont(text: string, font: string | undefined): string {
  if (!isSymbolFont(font)) return text;
  const shown = text.replaceAll(/\S/gu, (character) => {
    const typed = WINDOWS_1252.indexOf(character);
    const code = typed < 0 ? character.charCodeAt(0) : 0x80 + typed;
    return codePoint(font, code >= PRIVATE_CODES ? code - PRIVATE_CODES : code)?.string ?? character;
  });
  // Symbol has one mu, and nearly every use of it is the micro sign of a unit.
  return withBoxes(shown.replaceAll("\u03bc", "\u00b5").replaceAll(/[□⬜]/g, "☐"));
}

/** Writes every kind of box as `[x]` or `[ ]`. */
export function withBoxes(text: string): string {
  return text.replaceAll(TICKED_BOX, "[x]").replaceAll(EMPTY_BOX, "[ ]");
}

/** A link as `text [address]`, unless its text is its address. */
export function addressAfter(text: string, target: string): string {
  const address = target.replace(/^mailto:/i, "");
  const bare = (link: string): string =>
    link
      .trim()
      .toLowerCase()
      .replaceAll(/^(?:https?:\/\/|tel:)?(?:www\.)?|\/$/g, "");
  return address === "" || bare(address) === bare(text) ? "" : ` [${address}]`;
}

/** The value of a property, such as `<w:numId w:val="3"/>`. */
export function propertyOf(element: MarkupElement | undefined, ...path: string[]): string | undefined {
  return childElement(element, ...path)?.attributes.val;
}

/** Whether a property such as `<w:strike/>` is there, and not switched off. */
export function isOn(property: MarkupElement | undefined): boolean {
  return property !== undefined && !/^(?:0|false|off)$/.test(property.attributes.val ?? "");
}
