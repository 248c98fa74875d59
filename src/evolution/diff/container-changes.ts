import type { JsonSchema } from "../../schema/json-schema.js";
import { EVERY_ITEM } from "../data-path.js";
import { getField } from "../own-field.js";
import { itemSchemas, prefixLength } from "../rules/child-schemas.js";
import { ARRAY, OBJECT } from "../rules/kinds.js";
import type { Rule } from "../rules/rule.js";
import type { SchemaChange } from "../schema-change.js";
import { type Descend, fieldChanges } from "./fields.js";
import type { Judge } from "./judge.js";
import type { Variant } from "./place.js";
import { contrast, termsOf } from "./wording.js";

/** The keywords that are compared whole, in groups that only have a meaning together. */
const CONDITIONS = [["not"], ["if", "then", "else"]];
const OBJECT_RULES = [
  ["minProperties"],
  ["maxProperties"],
  ["propertyNames"],
  ["dependentRequired", "dependentSchemas"],
  ...CONDITIONS,
];
const ARRAY_RULES = [
  ["minItems"],
  ["maxItems"],
  ["uniqueItems"],
  ["contains", "minContains", "maxContains"],
  ...CONDITIONS,
];

export function objectChanges(
  judge: Judge,
  older: Variant,
  newer: Variant,
  descend: Descend,
): SchemaChange[] {
  const changes = fieldChanges(judge, older, newer, descend);
  const others = ({ parts }: Variant) =>
    parts.flatMap<JsonSchema>((part) => part.additionalProperties ?? part.unevaluatedProperties ?? []);
  const isClosed = (variant: Variant) =>
    others(variant).some((schema) => variant.document.ruleFor(schema).some === 0);
  const [closed, open] = ["no other fields", "other fields allowed"];
  if (isClosed(older) === isClosed(newer)) changes.push(...descend(EVERY_ITEM, others(older), others(newer)));
  else if (isClosed(older)) changes.push({ kind: "widened", path: "", before: closed, after: open });
  else changes.push({ kind: "narrowed", path: "", before: open, after: closed });

  for (const source of new Set(
    [...older.parts, ...newer.parts].flatMap((part) => Object.keys(part.patternProperties ?? {})),
  )) {
    const matched = ({ parts }: Variant) =>
      parts.flatMap<JsonSchema>(
        (part) => getField(part.patternProperties ?? {}, source) ?? part.additionalProperties ?? [],
      );
    changes.push(...descend(EVERY_ITEM, matched(older), matched(newer)));
  }
  return [
    ...changes,
    ...OBJECT_RULES.flatMap((keywords) => ruleChanges(judge, [older, newer], keywords, OBJECT)),
  ];
}

export function arrayChanges(judge: Judge, older: Variant, newer: Variant, descend: Descend): SchemaChange[] {
  const length = prefixLength([...older.parts, ...newer.parts]);
  const at = ({ parts }: Variant, index: number) => {
    const schemas = itemSchemas(parts, index);
    return schemas.length > 0 ? schemas : parts.flatMap<JsonSchema>((part) => part.unevaluatedItems ?? []);
  };
  const items = Array.from({ length: length + 1 }, (_, index) =>
    descend(index < length ? String(index) : EVERY_ITEM, at(older, index), at(newer, index)),
  );
  return [
    ...ARRAY_RULES.flatMap((keywords) => ruleChanges(judge, [older, newer], keywords, ARRAY)),
    ...items.flat(),
  ];
}

function ruleChanges(
  judge: Judge,
  [older, newer]: [Variant, Variant],
  keywords: readonly string[],
  kinds: number,
): SchemaChange[] {
  const { rules } = judge;
  const ruleOf = ({ document, parts }: Variant): Rule =>
    rules.and([
      rules.kind(kinds),
      ...parts.flatMap((part) =>
        keywords.filter((keyword) => keyword in part).map((keyword) => document.keywordRule(part, keyword)),
      ),
    ]);
  const kind = judge.relate(ruleOf(older), ruleOf(newer));
  return kind === "same"
    ? []
    : [{ kind, path: "", ...contrast(termsOf(older.parts, keywords), termsOf(newer.parts, keywords)) }];
}
