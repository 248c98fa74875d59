import { canonicalJson } from "../../schema/json.js";
import { ANNOTATIONS } from "../../schema/keywords.js";
import { formatRule } from "../rules/format-rule.js";
import type { Keywords } from "../rules/read-keywords.js";
import type { Rules } from "../rules/rules.js";
import type { SchemaChange } from "../schema-change.js";
import { showAll } from "./wording.js";

export function annotationChanges(
  rules: Rules,
  older: readonly Keywords[],
  newer: readonly Keywords[],
): SchemaChange[] {
  // A format that nothing checks is only a note.
  const isNote = (part: Keywords, keyword: string) =>
    keyword in part && (keyword !== "format" || formatRule(rules, part.format ?? "") === undefined);
  return [...ANNOTATIONS, "format"].flatMap((keyword) => {
    const [before = [], after = []] = [older, newer].map((parts) =>
      [
        ...new Set(parts.filter((part) => isNote(part, keyword)).map((part) => canonicalJson(part[keyword]))),
      ].sort(),
    );
    if (before.join() === after.join()) return [];
    const show = (texts: string[], others: string[]) =>
      showAll(texts.filter((text) => !others.includes(text)).map((text): unknown => JSON.parse(text)));
    return [
      {
        kind: "description_changed",
        path: "",
        keyword,
        before: show(before, after),
        after: show(after, before),
      },
    ];
  });
}
