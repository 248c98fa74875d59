import { referenced } from "../../schema/definitions.js";
import type { JsonSchema } from "../../schema/json-schema.js";
import { type Keywords, readKeywords } from "../rules/read-keywords.js";
import type { Rule } from "../rules/rule.js";
import type { SchemaRules } from "../rules/schema-rules.js";

/** Unions that multiply past this are compared whole, and not branch by branch. */
const MAX_VARIANTS = 300;

/** One branch of each union, together with all that holds beside them. */
export interface Variant {
  readonly document: SchemaRules;
  readonly parts: readonly Keywords[];
  /** The unions that were not split. */
  readonly unions: readonly (readonly JsonSchema[])[];
  readonly rule: Rule;
}

/** What a schema says of one place in the data, with references followed and unions split. */
export interface Place {
  readonly rule: Rule;
  /** The subschemas that hold in every variant. */
  readonly parts: readonly Keywords[];
  readonly variants: readonly Variant[];
}

export function placeOf(document: SchemaRules, schemas: readonly JsonSchema[]): Place {
  const whole = narrow({ document, parts: [], unions: [], rule: document.rules.anything }, schemas);
  const variants: Variant[] = [];
  const waiting = [whole];
  for (let variant = waiting.pop(); variant !== undefined; variant = waiting.pop()) {
    const [union, ...unions] = variant.unions;
    const base = { ...variant, unions };
    if (variant.rule.some === 0) continue;
    if (
      union === undefined ||
      (variant !== whole && variants.length + waiting.length + union.length > MAX_VARIANTS)
    )
      variants.push(variant);
    else waiting.push(...union.map((branch) => narrow(base, [branch])).reverse());
  }
  return { rule: whole.rule, parts: whole.parts, variants };
}

function narrow(variant: Variant, schemas: readonly JsonSchema[]): Variant {
  const { document } = variant;
  const parts = new Set(variant.parts);
  const unions = [...variant.unions];
  const queue = [...schemas];
  document.rules.budget.spend(parts.size + 1);
  for (const schema of queue) {
    if (typeof schema === "boolean" || parts.has(schema)) continue;
    const part = readKeywords(schema);
    parts.add(part);
    if (part.$ref !== undefined) queue.push(referenced(document.root, part.$ref));
    queue.push(...(part.allOf ?? []));
    for (const union of [part.anyOf, part.oneOf]) if (union !== undefined) unions.push(union);
  }
  // A reference into a cycle is opaque as a rule, and its target is not.
  return {
    document,
    parts: [...parts],
    unions,
    rule: document.rules.and([variant.rule, ...queue.map(document.ruleFor)]),
  };
}
