import type { SchemaObject } from "../schema/json-schema.js";
import { schemaText } from "./schema-text.js";
import { termsOf } from "./terms.js";
import { ToolIndex } from "./tool-index.js";

interface IndexedType {
  readonly name: string;
  readonly jsonSchema: SchemaObject;
}

interface TypeIndex {
  /** The names of the types that best match `text`, which may be a whole document. */
  match(text: string, limit: number): string[];
  /** The name of another type that is much like this one. */
  nearDuplicate(type: IndexedType): string | undefined;
}

export function indexTypes(types: readonly IndexedType[]): TypeIndex {
  const index = new ToolIndex(
    types.map(({ name, jsonSchema }) => ({
      name,
      description: jsonSchema.description,
      outputSchema: jsonSchema,
    })),
    { gate: "off" },
  );
  const wordsOf = ({ name, jsonSchema }: IndexedType) =>
    new Set(termsOf([name, ...schemaText(jsonSchema).fields].join(" ")));
  return {
    match: (text, limit) => index.search(text, { limit }).hits.map(({ name }) => name),
    nearDuplicate(type) {
      const words = wordsOf(type);
      return types.find((other) => {
        const others = wordsOf(other);
        const shared = [...words].filter((word) => others.has(word)).length;
        return other.name !== type.name && (2 * shared) / (words.size + others.size) >= 0.7;
      })?.name;
    },
  };
}
