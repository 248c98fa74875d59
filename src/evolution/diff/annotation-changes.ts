import type { FullSchema } from "../../schema/full-schema.js";
import { FORMATS } from "../../schema/generate/formats.js";
import { canonicalJson } from "../../schema/json.js";
import { ANNOTATIONS } from "../../schema/keywords.js";
import type { SchemaChange } from "../schema-change.js";
import { showAll } from "./wording.js";

export function annotationChanges(
  older: readonly FullSchema[],
  newer: readonly FullSchema[],
): SchemaChange[] {
  // A format that nothing checks is only a note.
  const isNote = (part: FullSchema, keyword: string) =>
    keyword in part && (keyword !== "format" || !FORMATS.has(part.format ?? ""));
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
