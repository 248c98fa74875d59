import { referenced } from "../definitions.js";
import { canonicalJson, isObject } from "../json.js";
import type { JsonSchema, SchemaObject } from "../json-schema.js";

/** What a schema says of one place in the data, with references followed and `allOf` and `null` folded in. */
export interface View {
  /** The subschema that it was made from. */
  readonly schema: JsonSchema;
  /** Every keyword that says something of the value itself. */
  readonly keywords: ReadonlyMap<string, unknown>;
  readonly required: ReadonlySet<string>;
  /** Fields by name, `*` for a list's items or a dictionary's values, and a tuple's slots by number. */
  readonly children: ReadonlyMap<string, JsonSchema>;
  readonly branches: readonly JsonSchema[];
}

const STRUCTURE = new Set([
  "$ref",
  "$defs",
  "$schema",
  "allOf",
  "anyOf",
  "oneOf",
  "properties",
  "required",
  "prefixItems",
]);
const MAX_EXPANSIONS = 4;

export function viewOf(root: SchemaObject, schema: JsonSchema): View {
  const view = {
    schema,
    keywords: new Map<string, unknown>(),
    required: new Set<string>(),
    children: new Map<string, JsonSchema>(),
    branches: [] as JsonSchema[],
  };
  const add = (part: JsonSchema): void => {
    if (typeof part === "boolean") return void (part || view.keywords.set("not", {}));
    const union = part.anyOf ?? part.oneOf ?? [];
    const branches = union.filter((branch) => canonicalJson(branch) !== '{"type":"null"}');
    if (part.$ref !== undefined) add(referenced(root, part.$ref));
    [...(part.allOf ?? []), ...(branches.length === 1 ? branches : [])].forEach(add);
    if (branches.length > 1) view.branches.push(...branches);
    for (const [key, child] of [
      ...Object.entries(part.properties ?? {}),
      ...(part.prefixItems?.entries() ?? []),
    ]) {
      const known = view.children.get(String(key));
      view.children.set(String(key), known === undefined ? child : { allOf: [known, child] });
    }
    for (const key of part.required ?? []) view.required.add(key);
    for (const [keyword, value] of Object.entries(part)) {
      const isChild = (keyword === "items" || keyword === "additionalProperties") && isObject(value);
      if (isChild) view.children.set("*", value);
      else if (keyword === "type") view.keywords.set(keyword, [value].flat());
      else if (!STRUCTURE.has(keyword)) view.keywords.set(keyword, expand(root, value, MAX_EXPANSIONS));
    }
    if (branches.length < union.length)
      view.keywords.set("type", [view.keywords.get("type") ?? [], "null"].flat());
  };
  add(schema);
  return view;
}

/** Two versions may name a definition differently. */
function expand(root: SchemaObject, value: unknown, depth: number): unknown {
  if (Array.isArray(value)) return value.map((item) => expand(root, item, depth));
  if (!isObject(value)) return value;
  const { $ref, $defs, ...rest } = value;
  const target =
    typeof $ref === "string" && depth > 0 ? expand(root, referenced(root, $ref), depth - 1) : undefined;
  const entries = Object.entries(rest).map(([key, item]) => [key, expand(root, item, depth)] as const);
  return { ...(isObject(target) && target), ...Object.fromEntries(entries) };
}
