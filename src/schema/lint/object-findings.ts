import { inPlaceSubschemas, referenced } from "../definitions.js";
import { full, type FullSchema } from "../full-schema.js";
import { lowerUnevaluated } from "../generate/lower-unevaluated.js";
import type { Issue } from "../issue.js";
import type { JsonSchema, SchemaObject } from "../json-schema.js";
import { acceptsAll } from "../keywords.js";
import { compilePattern } from "../pattern.js";
import { childPointer } from "../pointer.js";
import { withinTime } from "../within-time.js";
import { ANY_TYPE, possibleTypesIn, TYPES } from "../value-types.js";
import { closestWord } from "./closest-word.js";

/** What is wrong with the objects of a draft, and what a good one would add. */
export function objectFindings(
  root: SchemaObject,
  used: ReadonlyMap<FullSchema, string>,
): { errors: Issue[]; warnings: Issue[] } {
  const possibleTypes = possibleTypesIn(root);
  const parts = partsIn(root, used);
  const errors: Issue[] = [];
  const warnings: Issue[] = [];
  const warn = (code: string, path: string, message: string): void =>
    void warnings.push({ code, path, message });

  if ((possibleTypes(root) & TYPES.object) === 0) {
    const message =
      'The root must be an object. Use "type": "object", and put a list or a single value under a property.';
    errors.push({ code: "root_not_object", path: root.type === undefined ? "" : "/type", message });
  } else if (possibleTypes(root) === ANY_TYPE)
    warn("untyped_root", "", 'The root accepts any type. Add "type": "object".');
  if (!root.description)
    warn("no_description", "", "The type has no description. Say what kind of document it is for.");

  for (const [schema, path] of used) {
    if ((possibleTypes(schema) & TYPES.object) === 0) continue;
    errors.push(...forbiddenNames(lowerUnevaluated(schema, root), path));
    // A part of a larger schema may rightly leave types, names and closing to the rest.
    if (parts.has(schema)) continue;
    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      const at = childPointer(`${path}/properties`, name);
      if (possibleTypes(field) === ANY_TYPE)
        warn("untyped_property", at, "This property accepts any type. Give it a type.");
      if (field !== false && !isDescribed(field, root))
        warn("no_description", at, "This property has no description. Say what belongs in it.");
    }
    if (inPlaceSubschemas(root, schema).length > 0) continue;
    const isAnObject = schema.properties !== undefined || [schema.type].flat().includes("object");
    if (isAnObject && acceptsAll(schema.additionalProperties ?? schema.unevaluatedProperties ?? true))
      warn(
        "open_object",
        path,
        'This object accepts any other key. Add "additionalProperties": false, or a schema for those keys.',
      );
    if (schema.additionalProperties === false || schema.patternProperties) continue;
    for (const [name, at] of undeclaredNames(schema, path))
      warn(
        "undeclared_required",
        at,
        `${JSON.stringify(name)} is required but not declared. ${declareIt(name, schema)}`,
      );
  }
  return { errors, warnings };
}

/** The members of `allOf` and the conditions, and the branches of a schema that has properties of its own. */
function partsIn(root: SchemaObject, used: ReadonlyMap<FullSchema, string>): Set<JsonSchema> {
  const parts = new Set<JsonSchema>();
  for (const schema of used.keys()) {
    const isWhole = schema.properties === undefined && !parts.has(schema);
    const wholes = new Set(isWhole ? [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])] : []);
    if (isWhole && schema.$ref !== undefined) wholes.add(referenced(root, schema.$ref));
    for (const child of inPlaceSubschemas(root, schema))
      if (child !== root && !wholes.has(child)) parts.add(child);
  }
  return parts;
}

function forbiddenNames(schema: FullSchema, path: string): Issue[] {
  if (schema.additionalProperties !== false) return [];
  const undeclared = undeclaredNames(schema, path);
  if (undeclared.length === 0) return [];
  const patterns = Object.keys(schema.patternProperties ?? {}).map(compilePattern);
  const unmatched = withinTime(() =>
    undeclared.filter(([name]) => !patterns.some((pattern) => pattern.test(name))),
  );
  return (unmatched ?? []).map(([name, at]) => ({
    code: "required_forbidden",
    path: at,
    message: `${JSON.stringify(name)} is required, but the object is closed and does not declare it, so no object can pass. ${declareIt(name, schema)}`,
  }));
}

function undeclaredNames({ required = [], properties = {} }: FullSchema, path: string): [string, string][] {
  return required.flatMap((name, index) =>
    Object.hasOwn(properties, name) ? [] : [[name, `${path}/required/${index}`]],
  );
}

function declareIt(name: string, { properties = {} }: FullSchema): string {
  const closest = closestWord(name, Object.keys(properties));
  return closest === undefined
    ? "Add it to properties, or take it out of required."
    : `Did you mean ${JSON.stringify(closest)}?`;
}

function isDescribed(field: JsonSchema, root: SchemaObject): boolean {
  const { description, $ref } = full(field);
  return Boolean(description) || ($ref !== undefined && isDescribed(referenced(root, $ref), root));
}
