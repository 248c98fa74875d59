import type { JsonSchema } from "../../schema/json-schema.js";
import { TYPE_KEYWORDS } from "../../schema/keywords.js";
import { childPointer } from "../../schema/pointer.js";
import { listedValues } from "../rules/child-schemas.js";
import { ARRAY, OBJECT } from "../rules/kinds.js";
import type { Keywords } from "../rules/read-keywords.js";
import type { SchemaRules } from "../rules/schema-rules.js";
import type { SchemaChange } from "../schema-change.js";
import { annotationChanges } from "./annotation-changes.js";
import { arrayChanges, objectChanges } from "./container-changes.js";
import type { Descend } from "./fields.js";
import { Judge } from "./judge.js";
import { matchVariants, nameVariant } from "./match-variants.js";
import { type Place, placeOf, type Variant } from "./place.js";
import { valueChanges } from "./value-changes.js";
import { contrast, termsOf } from "./wording.js";

/** A shared definition's changes are told at each place that uses it, up to this many a place. Such places can double at each level. */
const MAX_REPEATED = 50;
const CONTAINER_KEYWORDS = [...TYPE_KEYWORDS.object, ...TYPE_KEYWORDS.array, "not", "if"];
/** The changes that can be true of two schemas which accept the same values. */
const OF_DECLARATION: ReadonlySet<SchemaChange["kind"]> = new Set([
  "description_changed",
  "field_added",
  "field_removed",
  "field_renamed",
]);

/** Walks two schemas side by side, by places in the data. The solver says whether a place differs, and the keywords say how. */
export class Comparison {
  readonly #older: SchemaRules;
  readonly #newer: SchemaRules;
  readonly #judge: Judge;
  /** By pair of objects or lists. A pair that is still being compared has no changes, and counts as a cycle. */
  readonly #compared = new Map<string, { changes: SchemaChange[]; meetsCycle: boolean }>();
  readonly #enclosing: Keywords[] = [];
  #cyclesMet = 0;

  constructor(older: SchemaRules, newer: SchemaRules) {
    this.#older = older;
    this.#newer = newer;
    this.#judge = new Judge(older.rules);
  }

  /** Paths start at the place that these subschemas apply to. */
  compare(oldSchemas: readonly JsonSchema[], newSchemas: readonly JsonSchema[]): SchemaChange[] {
    const [older, newer] = [placeOf(this.#older, oldSchemas), placeOf(this.#newer, newSchemas)];
    const relation = this.#judge.relate(older.rule, newer.rule);
    const cyclesBefore = this.#cyclesMet;
    const inside = [OBJECT, ARRAY].flatMap((kind) => this.#compareVariants(older, newer, kind));
    const changes =
      relation === "same"
        ? inside.filter(({ kind }) => OF_DECLARATION.has(kind))
        : [...valueChanges(this.#judge, older, newer), ...inside];

    // Inside a cycle, a place also differs for what is told of the place that encloses it.
    const isExplained =
      changes.some(({ kind }) => kind !== "description_changed") ||
      (this.#cyclesMet > cyclesBefore && this.#enclosing.length > 0);
    if (relation !== "same" && (!isExplained || this.#changesOverlap(older, newer))) {
      const terms = ({ parts }: Place) =>
        termsOf(parts, ["anyOf", "oneOf", "enum", "const", ...CONTAINER_KEYWORDS]);
      changes.push({ kind: relation, path: "", ...contrast(terms(older), terms(newer)) });
    }
    // A variant that comes or goes takes its description with it.
    const keepsVariants = relation === "same" || older.variants.length === newer.variants.length;
    const notes = ({ parts, variants }: Place) =>
      [...parts, ...(keepsVariants ? variants.flatMap((variant) => variant.parts) : [])].filter(
        (part) => !this.#enclosing.includes(part),
      );
    const all = [...annotationChanges(this.#judge.rules, notes(older), notes(newer)), ...changes];
    return [...new Map(all.map((change) => [JSON.stringify(change), change])).values()];
  }

  /** `oneOf` differs from `anyOf` in refusing what two branches take, which no single variant shows. */
  #changesOverlap(older: Place, newer: Place): boolean {
    const { rules } = this.#judge;
    const [before, after] = [older, newer].map(({ variants }) =>
      variants.some(({ parts }) => parts.some((part) => part.oneOf)),
    );
    if (before === after) return false;
    const [{ parts }, document] = before ? [older, this.#older] : [newer, this.#newer];
    return parts.some(
      (part) =>
        part.oneOf &&
        !this.#judge.isEmpty(
          rules.and([rules.or(part.oneOf.map(document.ruleFor)), document.keywordRule(part, "oneOf").not]),
        ),
    );
  }

  #compareVariants(older: Place, newer: Place, kind: number): SchemaChange[] {
    const [before = [], after = []] = [older, newer].map(({ variants }) =>
      variants.filter(({ rule, parts }) => rule.some & kind && listedValues(parts).length === 0),
    );
    if (before.length === 0 || after.length === 0) return [];
    const { pairs, removed, added } = matchVariants(before, after, kind);
    const isCovered = ({ rule }: Variant, other: Place) =>
      this.#judge.isEmpty(this.#judge.rules.and([rule, this.#judge.rules.kind(kind), other.rule.not]));
    const lone = (
      change: "variant_added" | "variant_removed",
      variants: readonly Variant[],
      other: Place,
    ): SchemaChange[] =>
      variants
        .filter((variant) => !isCovered(variant, other))
        .map((variant) => ({ kind: change, path: "", variant: nameVariant(variant, kind) }));
    return [
      ...lone("variant_added", added, older),
      ...lone("variant_removed", removed, newer),
      ...pairs.flatMap(([a, b]) => this.#compareContainers(a, b, kind)),
    ];
  }

  #compareContainers(older: Variant, newer: Variant, kind: number): SchemaChange[] {
    const [oldIds, newIds] = [older, newer].map(({ document, parts }) =>
      parts
        .filter((part) => CONTAINER_KEYWORDS.some((keyword) => keyword in part))
        .map((part) => document.idOf(part))
        .join(),
    );
    if (oldIds === "" && newIds === "") return [];
    const key = `${kind} ${oldIds} ${newIds}`;
    const known = this.#compared.get(key);
    if (known !== undefined) {
      if (known.meetsCycle) this.#cyclesMet++;
      return known.changes.slice(0, MAX_REPEATED);
    }
    const [cyclesBefore, depth] = [this.#cyclesMet, this.#enclosing.length];
    this.#compared.set(key, { changes: [], meetsCycle: true });
    this.#enclosing.push(...older.parts, ...newer.parts);
    const changes = (kind === OBJECT ? objectChanges : arrayChanges)(
      this.#judge,
      older,
      newer,
      this.#descend,
    );
    this.#enclosing.length = depth;
    this.#compared.set(key, { changes, meetsCycle: this.#cyclesMet > cyclesBefore });
    return changes;
  }

  readonly #descend: Descend = (key, older, newer) => {
    if (older.length + newer.length === 0) return [];
    const prefix = childPointer("", key);
    return this.compare(older, newer).map((change) =>
      change.kind === "field_renamed"
        ? { ...change, path: prefix + change.path, from: prefix + change.from }
        : { ...change, path: prefix + change.path },
    );
  };
}
