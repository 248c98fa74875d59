import type { TermsByField, Field } from "./inverted-index.js";
import { schemaText } from "./schema-text.js";
import type { MatchedPart } from "./search-result.js";
import type { Tuning } from "./tuning.js";

/** What the index knows of a tool. The schemas are JSON Schema, of any draft. */
export interface IndexedTool {
  readonly name: string;
  readonly description?: string | undefined;
  readonly inputSchema?: object | undefined;
  readonly outputSchema?: object | undefined;
}

/** The fields of the index, in the order of `documentOf`. An output field says what a tool is for, as a summary does. */
const FIELDS = [
  { part: "name", weight: "nameWeight" },
  { part: "description", weight: "summaryWeight" },
  { part: "description", weight: "detailWeight" },
  { part: "input", weight: "detailWeight" },
  { part: "output", weight: "summaryWeight" },
  { part: "output", weight: "detailWeight" },
] as const;

const SENTENCE_END = /[.!?]\s|[。\n]/;

/** Each part of a tool, with a bit set for each of its fields. */
export const PARTS = new Map<MatchedPart, number>();
FIELDS.forEach(({ part }, field) => PARTS.set(part, (PARTS.get(part) ?? 0) | (1 << field)));

export function weightedFields(tuning: Tuning): Field[] {
  // A number in a name tells tools apart. Elsewhere it is an example, which a query's numbers match only by chance.
  return FIELDS.map(({ part, weight }) => ({ weight: tuning[weight], numbers: part === "name" }));
}

export function documentOf({ name, description, inputSchema, outputSchema }: IndexedTool): TermsByField {
  const text = description?.trim() ?? "";
  const cut = SENTENCE_END.exec(text)?.index ?? text.length;
  const input = schemaText(inputSchema);
  const output = schemaText(outputSchema);
  return [
    [name],
    [text.slice(0, cut)],
    [text.slice(cut)],
    input.fields.concat(input.prose),
    output.fields,
    output.prose,
  ];
}
