import { childPointer, type Issue } from "../../base/index.js";
import { lowerUnevaluated } from "../generate/lower-unevaluated.js";
import {
  acceptsAll,
  ANY_TYPE,
  compilePattern,
  full,
  type FullSchema,
  inPlaceSubschemas,
  invalidSchema,
  type JsonSchema,
  possibleTypesIn,
  referenced,
  type SchemaObject,
  TYPES,
  withinTime,
} from "../model/index.js";
import type { CheckedDocument } from "./check-document.js";
import { NO_KEYWORD } from "./root-issues.js";
import { wordGuesser } from "./word-guesser.js";

const MAX_LISTED = 50;
const FORBIDDEN = {
  code: "required_forbidden",
  fault: "but the object is closed and does not declare it, so nothing can pass",
};
const UNDECLARED = { code: "undeclared_required", fault: "but not declared" };
const MESSAGES = {
  untyped_root: 'The root accepts any type. Add "type": "object".',
  untyped_property: "This property accepts any type. Give it a type.",
  untyped_items: "This list accepts items of any type. Give it items.",
  open_object:
    'This object accepts any other key. Add "additionalProperties": false, or a schema for those keys.',
  no_description: "This property has no description. Say what belongs in it.",
};

/** What a module could honour, but no model could answer. */
export function objectErrors({ schema: root, used }: CheckedDocument): Issue[] {
  const possibleTypes = possibleTypesIn(root);
  const errors = acceptsAll(root) ? [NO_KEYWORD] : [];
  if ((possibleTypes(root) & TYPES.object) === 0) {
    const message =
      'The root must be an object. Use "type": "object", and put a list or a single value under a property.';
    errors.push({ code: "root_not_object", path: root.type === undefined ? "" : "/type", message });
  }
  for (const [subschema, path] of used) {
    const schema = lowerUnevaluated(subschema, root);
    if (schema.additionalProperties === false && possibleTypes(subschema) & TYPES.object)
      errors.push(...undeclaredNames(schema, path, FORBIDDEN));
  }
  return errors;
}

/** What a good output type would add. Missing descriptions come last, since they are often many. */
export function objectWarnings(document: CheckedDocument): Issue[] {
  const { schema: root, used } = document;
  const possibleTypes = possibleTypesIn(root);
  const parts = partsIn(document);
  const warnings: Issue[] = [];
  const warn = (code: keyof typeof MESSAGES, path: string): void =>
    void warnings.push({ code, path, message: MESSAGES[code] });

  if (possibleTypes(root) === ANY_TYPE) warn("untyped_root", "");
  if (!root.description)
    warnings.push({
      code: "no_description",
      path: "",
      message: "The type has no description. Say what kind of document it is for.",
    });
  for (const [schema, path] of used) {
    if (parts.has(schema)) continue;
    for (const [name, field] of possibleTypes(schema) & TYPES.object
      ? Object.entries(schema.properties ?? {})
      : []) {
      const at = childPointer(`${path}/properties`, name);
      if (possibleTypes(field) === ANY_TYPE) warn("untyped_property", at);
      if (field !== false && !isDescribed(field, root)) warn("no_description", at);
    }
    if (isComposed(schema)) continue;
    const types = [schema.type ?? (schema.properties ? "object" : [])].flat();
    if (types.includes("array") && !schema.prefixItems && acceptsAll(schema.items ?? true))
      warn("untyped_items", path);
    if (!types.includes("object")) continue;
    const others = schema.additionalProperties ?? schema.unevaluatedProperties ?? true;
    if (acceptsAll(others)) warn("open_object", path);
    if (others !== false) warnings.push(...undeclaredNames(schema, path, UNDECLARED));
  }
  return warnings.sort((a, b) => Number(a.code === "no_description") - Number(b.code === "no_description"));
}

/**
 * Subschemas that only add constraints to their parent, and so need no type, fields or `additionalProperties` of their
 * own: the members of `allOf`, conditions, and the branches of a schema that has properties itself.
 */
function partsIn({ schema: root, used }: CheckedDocument): Set<JsonSchema> {
  const parts = new Set<JsonSchema>();
  for (const schema of used.keys()) {
    const { $ref, allOf = [], anyOf = [], oneOf = [], properties } = schema;
    const alternatives = [
      ...anyOf,
      ...oneOf,
      ...(allOf.length === 1 ? allOf : []),
      ...($ref === undefined ? [] : [referenced(root, $ref)]),
    ];
    const wholes = new Set(properties === undefined && !parts.has(schema) ? alternatives : []);
    for (const child of inPlaceSubschemas(root, schema))
      if (child !== root && !wholes.has(child)) parts.add(child);
  }
  return parts;
}

function isComposed(schema: FullSchema): boolean {
  return (
    (schema.$ref ?? schema.allOf ?? schema.anyOf ?? schema.oneOf ?? schema.enum ?? schema.const) !== undefined
  );
}

function isDescribed(field: JsonSchema, root: SchemaObject): boolean {
  const { description, $ref } = full(field);
  return Boolean(description) || ($ref !== undefined && isDescribed(referenced(root, $ref), root));
}

/** An issue for each required name that no property or pattern declares. `fault` says what follows from that. */
function undeclaredNames(
  schema: FullSchema,
  path: string,
  { code, fault }: { code: string; fault: string },
): Issue[] {
  const { required = [], properties = {}, patternProperties = {} } = schema;
  const undeclared = [...required.entries()]
    .filter(([, name]) => !Object.hasOwn(properties, name))
    .slice(0, MAX_LISTED);
  if (undeclared.length === 0) return [];
  const patterns = Object.keys(patternProperties).map(compilePattern);
  const unmatched =
    patterns.length === 0
      ? undeclared
      : withinTime(() => undeclared.filter(([, name]) => !patterns.some((pattern) => pattern.test(name))));
  if (unmatched === undefined) {
    const message =
      "A pattern here is too slow even on the required names. Rewrite it without nested repetition.";
    throw invalidSchema([{ code: "too_slow", path: `${path}/patternProperties`, message }]);
  }
  const guess = wordGuesser(Object.keys(properties));
  return unmatched.map(([index, name]) => {
    const meant = guess(name);
    const remedy =
      meant === undefined
        ? "Add it to properties, or take it out of required."
        : `Did you mean ${JSON.stringify(meant)}?`;
    return {
      code,
      path: `${path}/required/${index}`,
      message: `${JSON.stringify(name)} is required, ${fault}. ${remedy}`,
    };
  });
}
