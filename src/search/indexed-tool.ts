import type { Document, Field } from "./inverted-index.js";
import { schemaText } from "./schema-text.js";
import type { ToolPart } from "./search-result.js";
import type { Tuning } from "./tuning.js";

/** What the index knows of a tool. The schemas are JSON Schema, of any draft. */
export interface IndexedTool {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema?: object;
  readonly outputSchema?: object;
}

const SENTENCE_END = /[.!?]\s|[。\n]/;

/** The fields of `documentOf`, in its order. */
export function fieldsOf(tuning: Tuning): (Field & { readonly part: ToolPart })[] {
  return [
    { part: "name", weight: tuning.nameWeight, numbers: true },
    { part: "description", weight: tuning.summaryWeight, numbers: false },
    { part: "description", weight: tuning.detailWeight, numbers: false },
    { part: "input", weight: tuning.schemaWeight, numbers: false },
    { part: "output", weight: tuning.summaryWeight, numbers: false },
    { part: "output", weight: tuning.schemaWeight, numbers: false },
  ];
}

export function documentOf({ name, description, inputSchema, outputSchema }: IndexedTool): Document {
  const text = description?.trim() ?? "";
  const cut = SENTENCE_END.exec(text)?.index ?? text.length;
  const [input, output] = [schemaText(inputSchema), schemaText(outputSchema)];
  return [
    [name],
    [text.slice(0, cut)],
    [text.slice(cut)],
    [...input.fields, ...input.prose],
    output.fields,
    output.prose,
  ];
}
