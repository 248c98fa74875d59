import { type DataPath, EVERY_ITEM, getField, isList, isObject, parsePointer } from "../../base/index.js";
import { type FullSchema, type SchemaObject, walkSchema } from "../../schema/model/index.js";

/** `if` and `not` only test a value, and declare nothing. */
export const DECLARING = ["$ref", "allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas"];

/** All that a 2020-12 schema declares at one place in the data, in any branch of any union. */
export class Outline {
  /** The subschemas that lead to this place. None means that anything can be here. */
  readonly schemas: readonly unknown[];
  readonly #root: SchemaObject;
  readonly #parts: ReadonlySet<FullSchema>;

  constructor(root: SchemaObject, schemas: readonly unknown[] = [root]) {
    this.#root = root;
    this.schemas = schemas;
    this.#parts = walkSchema(root, schemas, DECLARING);
  }

  get fields(): string[] {
    return [
      ...new Set(this.#all((part) => [...Object.keys(part.properties ?? {}), ...(part.required ?? [])])),
    ];
  }

  /** The fields that some branch requires. */
  get required(): string[] {
    return this.#all((part) => part.required ?? []);
  }

  get description(): string {
    return this.#all((part) => (part.description ? [part.description] : [])).join(" ");
  }

  /** The values that `enum` and `const` list. */
  get values(): unknown[] {
    return this.#all((part) => ("const" in part ? [part.const] : (part.enum ?? [])));
  }

  get types(): string[] {
    const listed = this.values.map((value) =>
      value === null ? "null" : isList(value) ? "array" : typeof value,
    );
    const stated = this.#all((part) => [part.type ?? []].flat());
    return [
      ...new Set([...stated, ...listed.filter((type) => type !== "number" || !stated.includes("integer"))]),
    ];
  }

  get isClosed(): boolean {
    return [...this.#parts].some(
      (part) => part.additionalProperties === false || part.unevaluatedProperties === false,
    );
  }

  child(key: string): Outline | undefined {
    const schemas = this.#all((part) => childrenOf(part, key));
    if (schemas.length > 0) return new Outline(this.#root, schemas);
    const { types } = this;
    const isUntyped = types.length === 0 && this.fields.length === 0;
    const isFreeList = types.includes("array") && key === EVERY_ITEM;
    const isFreeObject =
      types.includes("object") && this.fields.length === 0 && !this.isClosed && key !== EVERY_ITEM;
    return isUntyped || isFreeList || isFreeObject ? new Outline(this.#root, []) : undefined;
  }

  at(path: DataPath): Outline | undefined {
    return path.reduce<Outline | undefined>((outline, key) => outline?.child(key), this);
  }

  #all<T>(read: (part: FullSchema) => readonly T[]): T[] {
    return [...this.#parts].flatMap(read);
  }
}

export function fieldAt(schema: SchemaObject, pointer: string): Outline | undefined {
  return parsePointer(pointer).reduce<Outline | undefined>(
    (outline, key) => outline?.child(key === "-" && outline.types.includes("array") ? EVERY_ITEM : key),
    new Outline(schema),
  );
}

function childrenOf(part: FullSchema, key: string): unknown[] {
  const named = getField(part.properties ?? {}, key) ?? (part.required?.includes(key) ? true : undefined);
  if (named !== undefined) return named === false ? [] : [named];
  if (key === EVERY_ITEM) return [...(part.prefixItems ?? []), part.items].filter(Boolean);
  const item = /^\d+$/.test(key) && (part.prefixItems?.[Number(key)] ?? part.items);
  const others = [item, part.additionalProperties, ...Object.values(part.patternProperties ?? {})];
  // `additionalProperties: {}` is one more way to leave an object open, and declares nothing.
  return others.filter((schema) => isObject(schema) && Object.keys(schema).length > 0);
}
