import type { JsonValue } from "../../base/index.js";

/**
 * One difference between two schemas. `path` points into the data that it concerns, with `*` for every item of a list
 * or value of a dictionary. `before`, `after`, `type`, `variant` and `within` are text for people, whose wording may change.
 */
export type SchemaChange = {
  readonly path: string;
  /** The variant or condition that the change is confined to. */
  readonly within?: string;
} & (
  | { readonly kind: "field_added" | "field_removed"; readonly required: boolean; readonly type: string }
  /** A guess, from a field that went and a like one that came. `from` is the old path. */
  | { readonly kind: "field_renamed"; readonly from: string }
  | { readonly kind: "field_made_required" | "field_made_optional" }
  | { readonly kind: "enum_value_added" | "enum_value_removed"; readonly value: JsonValue }
  | { readonly kind: "variant_added" | "variant_removed"; readonly variant: string }
  /** `changed` is neither of the others, or is not proved to be. */
  | { readonly kind: "widened" | "narrowed" | "changed"; readonly before: string; readonly after: string }
  /** An annotation, such as `description`, `title` or `examples`, which no verdict depends on. */
  | {
      readonly kind: "description_changed";
      readonly keyword: string;
      readonly before: string;
      readonly after: string;
    }
);
