import { childElement, findElements, type MarkupElement } from "../parse-markup.js";
import { isOn, propertyOf } from "../run-text.js";

/**
 * A structure of an equation (ECMA-376, 22.1) on one line, as in `(a+b)/2`, `x^2` or `√(x+1)`. `textOf` gives the text
 * of its arguments. Undefined for an element that is no such structure.
 */
export function mathText(
  element: MarkupElement,
  textOf: (argument: MarkupElement) => string,
): string | undefined {
  const { name } = element;
  const setting = (key: string): string | undefined => propertyOf(element, `${name}Pr`, key);
  const each = (parent: MarkupElement, key: string): string[] =>
    findElements(parent, key).map((argument) => textOf(argument).trim());
  const part = (key: string): string => {
    const argument = childElement(element, key);
    return argument === undefined ? "" : textOf(argument).trim();
  };
  const script = (sign: string, key: string): string => {
    const text = part(key);
    return text && sign + grouped(text);
  };
  // The spaces keep neighbours out of a structure: 2¼ must not read as 21/4, nor x²y as x^2y.
  switch (name) {
    case "f":
      return ` ${grouped(part("num"))}${setting("type") === "noBar" ? "¦" : "/"}${grouped(part("den"))} `;
    case "sSup":
    case "sSub":
    case "sSubSup":
      return `${apart(grouped(part("e")))}${script("_", "sub")}${script("^", "sup")} `;
    case "sPre":
      return ` ${script("_", "sub")}${script("^", "sup")} ${part("e")}`;
    case "rad": {
      const degree = isOn(childElement(element, "radPr", "degHide")) ? "" : part("deg");
      return degree === ""
        ? `√${grouped(part("e"))} `
        : `${apart(grouped(part("e")))}^(1/${grouped(degree)}) `;
    }
    case "nary":
      return `${setting("chr") ?? "∫"}${script("_", "sub")}${script("^", "sup")} ${part("e")}`;
    case "d":
      return `${setting("begChr") ?? "("}${each(element, "e").join(setting("sepChr") ?? "|")}${setting("endChr") ?? ")"}`;
    case "func":
      return ` ${part("fName")} ${part("e")} `;
    case "limLow":
    case "limUpp":
      return `${part("e")}${script(name === "limLow" ? "_" : "^", "lim")} `;
    case "acc":
      return grouped(part("e")) + (setting("chr") ?? "\u0302");
    case "bar":
      return grouped(part("e")) + (setting("pos") === "top" ? "\u0305" : "\u0332");
    case "m": {
      const rows = findElements(element, "mr").map((row) => each(row, "e").join(", "));
      return `[${rows.join("; ")}]`;
    }
    case "eqArr":
      return each(element, "e").join("; ").replaceAll("&", "");
    case "phant":
      return /^(?:0|false|off)$/.test(setting("show") ?? "") ? "" : part("e");
    default:
      return undefined;
  }
}

/** In brackets, unless it is one number, one word, or in brackets already. */
function grouped(text: string): string {
  return /^(?:[\d.,]*|[\p{L}\p{M}]+|\S|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}

/** A base that is a number must not join a factor before it: 2∛8 is not ∛28. */
function apart(base: string): string {
  return /^\d/.test(base) ? ` ${base}` : base;
}
