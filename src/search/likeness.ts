import type { SchemaObject } from "../schema/model/index.js";
import { schemaText } from "./schema-text.js";
import { isGeneric, isNumber, nameKey, splitIntoChunks, termOf, termsOf, wordsOfChunk } from "./terms.js";

export interface IndexedType {
  readonly name: string;
  readonly jsonSchema: SchemaObject;
}

/** The fields count for the rest, since a second author seldom picks the same name. */
const NAME_SHARE = 0.3;

/** How alike two types are, from 0 to 1. */
export function typeLikeness(a: IndexedType, b: IndexedType): number {
  const names = dice(nameTerms(a), nameTerms(b));
  if (names === 1 || nameKey(a.name) === nameKey(b.name)) return 1;
  return NAME_SHARE * names + (1 - NAME_SHARE) * dice(fieldTerms(a), fieldTerms(b));
}

export interface DescribedField {
  readonly path: readonly string[];
  readonly description: string;
}

/** Whether one field's name says nothing that the other's name and description do not, as `iban` and `account` may. */
export function mayBeOneFact(a: DescribedField, b: DescribedField): boolean {
  // Letters and stop words count in a name: `side_a` is not `side_b`, nor `valid_from` `valid_to`.
  const nameOf = ({ path }: DescribedField): string[] =>
    splitIntoChunks(path.join(" ")).flatMap((chunk) =>
      wordsOfChunk(chunk).map((word) => termOf(word) ?? word),
    );
  const isCovered = (field: DescribedField, other: DescribedField): boolean => {
    const said = new Set([...nameOf(other), ...termsOf(other.description)]);
    return nameOf(field).every((term) => said.has(term));
  };
  return isCovered(a, b) || isCovered(b, a);
}

/** `invoices` and `invoice_data` are `invoice`, but `form_1040` is not `form_1099`. */
function nameTerms({ name }: IndexedType): Set<string> {
  return new Set(termsOf(name).filter((term) => isNumber(term) || !isGeneric(term)));
}

function fieldTerms({ jsonSchema }: IndexedType): Set<string> {
  return new Set(schemaText(jsonSchema).fields.flatMap(termsOf));
}

function dice(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * [...a].filter((term) => b.has(term)).length) / (a.size + b.size || 1);
}
