import { copyJson, GedankenError, getField, messageOf, parseExactJson, setField } from "../../base/index.js";
import type { Reading, Row } from "../document.js";
import {
  type Content,
  type Fields,
  fieldsOf,
  isFields,
  isItems,
  MAX_TYPED_DEPTH,
  type Value,
  withCurrencies,
} from "./content.js";
import { readLabelled } from "./read-labelled.js";
import { readYaml } from "./read-yaml.js";
import { readScalar, readWrittenDate, type Spelling } from "./written.js";

/** A line such as "Extract this:" ahead of JSON. */
const LEAD_IN = /^[^\n{[:]{1,200}[:\n]\s*(?=\{|```)/;
const FENCED = /^```\w*\n([^]*)\n```$/;
/** Labelled text is often valid YAML too, but YAML would take the `#12` of `order: #12` for a comment. */
const YAML_TEXT = /^(?:---\n)?[a-z_][\w-]*:\s[^#]*$/;

/** By the name of a column, or of a top-level key. */
export type Spellings = Readonly<Record<string, Spelling>>;

/**
 * What a document says; undefined for prose. `spellings` are those of the table that the document is a row of.
 * Throws `invalid_document` if the document is not in the format that it claims.
 */
export function readContent({ format, text }: Reading, spellings?: Spellings): Content | undefined {
  // A table's row is read by a mapping.
  if (format === "csv") return undefined;
  if (format !== "json" && format !== "yaml") return readStructured(text.trim()) ?? readLabelled(text);
  try {
    return keyed(format === "json" ? parseExactJson(text) : readYaml(text), spellings);
  } catch (error) {
    throw new GedankenError(
      "invalid_document",
      `The document is not valid ${format.toUpperCase()}: ${messageOf(error)}. Mend it and run again.`,
      { cause: error },
    );
  }
}

/** What a prompt that is not a presented document says; undefined for prose. */
export function readPrompt(prompt: string): Content | undefined {
  const text = prompt.trim();
  return readStructured(text.replace(LEAD_IN, "").replace(FENCED, "$1")) ?? readLabelled(text);
}

function readStructured(text: string): Content | undefined {
  const isYaml = YAML_TEXT.test(text) && /\n[^\n]*:\s/.test(text);
  const read = /^[{[]/.test(text) ? parseExactJson : isYaml ? readYaml : undefined;
  try {
    return read && keyed(read(text));
  } catch {
    // It only looked like it.
    return undefined;
  }
}

function keyed(whole: Value, spellings: Spellings = {}): Content {
  // JSON and YAML have numbers of their own, but no dates. The value is freshly parsed, so it is changed in place.
  const markDates = (value: Value, depth: number, spelling?: Spelling): Value => {
    if (typeof value === "string") return readWrittenDate(value, spelling, { prefersText: true });
    if (depth > MAX_TYPED_DEPTH || !(isFields(value) || isItems(value))) return value;
    for (const [key, part] of Object.entries(value)) {
      const marked = markDates(part, depth + 1, depth === 0 ? getField(spellings, key) : undefined);
      if (marked !== part) setField(value as Record<string, Value>, key, marked);
    }
    return value;
  };
  return { value: markDates(whole, 0), namedBy: "key" };
}

/** A row's values that are filled, each read by its column's spelling. A currency stands beside its amount. */
export function rowFields({ value, columns }: Pick<Row, "value" | "columns">, spellings: Spellings): Fields {
  const fields: Record<string, Value> = {};
  const marked = columns ? value : fieldsOf(keyed(copyJson(value) as Value, spellings));
  for (const [key, cell] of Object.entries(value)) {
    if (cell === "" && columns) continue;
    const read = typeof cell === "string" ? readScalar(cell, key, getField(spellings, key) ?? {}) : undefined;
    setField(fields, key, read ?? (getField(marked, key) as Value));
  }
  return withCurrencies(fields);
}
