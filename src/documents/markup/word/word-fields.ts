import { childElement, findElements, type MarkupElement } from "../parse-markup.js";
import { addressAfter, inFont, isOn, propertyOf } from "../run-text.js";

/** Word works these out as it draws the page, and saves no result. */
const UNSAVED_NUMBER = /^\s*(?:AUTONUM|LISTNUM)/i;

/** A field (ECMA-376, 17.16) that has begun and not yet ended. */
export interface Field {
  code: string;
  /** Undefined while its code is being read. */
  result: string | undefined;
  /** The `ffData` of a form's field. */
  readonly form?: MarkupElement | undefined;
}

/** What a field shows beyond its saved result. Undefined if that cannot be told. */
export function fieldText({ code, result = "", form }: Field): string | undefined {
  const [box, menu] = [childElement(form, "checkBox"), childElement(form, "ddList")];
  if (box) return isOn(childElement(box, "checked") ?? childElement(box, "default")) ? "[x]" : "[ ]";
  const address = /^\s*HYPERLINK\s+(?:"([^"]*)"|([^\s\\]\S*))/i.exec(code);
  if (address) return result && addressAfter(result, address[1] ?? address[2] ?? "");
  if (result.trim() !== "") return "";
  if (menu) {
    const chosen = Number(propertyOf(menu, "result") ?? propertyOf(menu, "default") ?? 0);
    return findElements(menu, "listEntry")[chosen]?.attributes.val ?? "";
  }
  const symbol = Number(/^\s*SYMBOL\s+(0x[\da-f]{1,4}|\d{1,5})/i.exec(code)?.[1]);
  if (symbol >= 32) return inFont(String.fromCharCode(symbol), /\\f\s*"([^"]*)"/.exec(code)?.[1]);
  // A button that runs no macro is a template's prompt.
  const button = /^\s*(?:MACRO|GOTO)BUTTON\s+(?!NoMacro|DoFieldClick)\S+\s(.*)/is.exec(code);
  if (button) return button[1]?.trim() ?? "";
  const fraction = /^\s*EQ\s+\\f\s*\((\w+)[,;]\s*(\w+)\)\s*$/i.exec(code);
  if (fraction) return ` ${fraction[1]}/${fraction[2]}`;
  return /^\s*EQ\s/i.test(code) || UNSAVED_NUMBER.test(code) ? undefined : "";
}
