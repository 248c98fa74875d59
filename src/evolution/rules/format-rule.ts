import { fullFormats } from "ajv-formats/dist/formats.js";
import { getField } from "../own-field.js";
import type { Rule } from "./rule.js";
import type { Rules } from "./rules.js";
import { STRING } from "./kinds.js";

export function formatRule(rules: Rules, name: string): Rule | undefined {
  const format = getField<unknown>(fullFormats, name) as { type?: string; validate?: unknown } | undefined;
  if (typeof format !== "object" && typeof format !== "function") return undefined;
  if (format.type === "number") return undefined;
  const check = (format.validate ?? format) as RegExp | ((text: string) => boolean);
  return rules.implies(
    rules.kind(STRING),
    rules.format(name, (text) => (check instanceof RegExp ? check.test(text) : check(text))),
  );
}
