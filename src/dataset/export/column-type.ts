import { type DataPath, EVERY_ITEM } from "../../base/index.js";
import { Outline } from "../../evolution/index.js";
import { type SchemaObject, walkSchema } from "../../schema/model/index.js";

/** Definitions that refer to each other can declare millions of fields. Past either limit, a container stays JSON. */
const [MAX_NODES, MAX_DEPTH] = [5000, 24];

export type ScalarKind = "text" | "integer" | "number" | "boolean" | "date" | "date-time" | "json";

/** The type of a column in Parquet or Postgres. Every column may hold null. */
export type ColumnType =
  | { readonly kind: ScalarKind }
  | { readonly kind: "list"; readonly item: ColumnType }
  | ObjectType;

export interface ObjectType {
  readonly kind: "object";
  readonly fields: ReadonlyMap<string, ColumnType>;
}

/** The type of the values at `path`. A union of several types, an object with free keys and a recursion are JSON. */
export function columnTypeAt(schema: SchemaObject, path: DataPath = []): ColumnType {
  let nodes = 0;
  function typeOf(outline: Outline | undefined, above: readonly Outline[]): ColumnType {
    nodes++;
    if (outline === undefined) return { kind: "json" };
    const types = outline.types.filter((type, _, all) => type !== (all.includes("number") && "integer"));
    const [type = "object", rival] = types.filter((each) => each !== "null");
    if (rival !== undefined) return { kind: "json" };
    if (type === "integer" || type === "number" || type === "boolean") return { kind: type };
    if (type === "string") return { kind: momentFormatOf(schema, outline) ?? "text" };

    const isRecursion = outline.schemas.some(
      (own) => typeof own === "object" && above.some(({ schemas }) => schemas.includes(own)),
    );
    if (isRecursion || nodes > MAX_NODES || above.length >= MAX_DEPTH) return { kind: "json" };
    const below = (key: string): ColumnType => typeOf(outline.child(key), [...above, outline]);
    if (type === "array") return { kind: "list", item: below(EVERY_ITEM) };
    const fields = new Map(outline.fields.map((key) => [key, below(key)]));
    return fields.size > 0 ? { kind: "object", fields } : { kind: "json" };
  }
  return typeOf(new Outline(schema).at(path), []);
}

/** The format of the text at this place, if every branch of the schema makes it a date, or every one a date-time. */
export function momentFormatOf(schema: SchemaObject, outline?: Outline): "date" | "date-time" | undefined {
  const parts = [...walkSchema(schema, outline?.schemas ?? [], ["$ref", "allOf", "anyOf", "oneOf"])];
  const [format, ...others] = parts
    .filter((part) => part.format !== undefined || [part.type].flat().includes("string"))
    .map((part) => part.format);
  const isMoment = format === "date" || format === "date-time";
  return isMoment && others.every((other) => other === format) ? format : undefined;
}
