import type { JsonSchema, SchemaObject } from "./json-schema.js";
import { parsePointer } from "./pointer.js";

/** The NAME of `#/$defs/NAME`, unescaped; undefined for `#`. */
export function definitionName($ref: string): string | undefined {
  return parsePointer(decodeURIComponent($ref))[1];
}

/** What a reference names in a schema that `toDraft2020` gave. */
export function followRef(root: SchemaObject, $ref: string): JsonSchema | undefined {
  const name = definitionName($ref);
  if (name === undefined) return root;
  return root.$defs !== undefined && Object.hasOwn(root.$defs, name) ? root.$defs[name] : undefined;
}
