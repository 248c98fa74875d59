import { invalidOption } from "../base/index.js";

export const INPUT_FORMATS = [
  "text",
  "markdown",
  "html",
  "pdf",
  "json",
  "jsonl",
  "yaml",
  "csv",
  "tsv",
  "xml",
  "eml",
  "mbox",
  "msg",
  "docx",
  "xlsx",
  "xls",
  "doc",
  "ppt",
  "image",
] as const;

export type InputFormat = (typeof INPUT_FORMATS)[number];

export const VISION_MODES = ["auto", "always", "never"] as const;

export interface ReadOptions {
  /** Read every input in this format, whatever its name. */
  readonly format?: InputFormat | undefined;
  /** Of text files that declare none, such as `windows-1252` or `shift_jis`. Default UTF-8. */
  readonly encoding?: string | undefined;
  /** A JSON Pointer, such as `/data`, to the list whose items are the documents of a JSON or YAML file. For XML, the path of its elements. */
  readonly items?: string | undefined;
  /** `false`: tables have no header, so every row is data, and the columns are `column_1`, `column_2` and so on. */
  readonly header?: boolean | undefined;
  /** What a model is shown as it looks: pictures and scanned pages (`auto`, the default), every PDF too, or nothing. */
  readonly vision?: (typeof VISION_MODES)[number] | undefined;
}

export function checkReadOptions({ format, encoding, items, header, vision }: ReadOptions): void {
  if (format !== undefined && !INPUT_FORMATS.includes(format))
    throw invalidOption(`There is no format "${format}". Give one of ${INPUT_FORMATS.join(", ")}.`);
  if (encoding !== undefined && encodingNamed(encoding) === undefined)
    throw invalidOption(
      `There is no encoding "${encoding}". Give a name that browsers know, such as windows-1252, utf-16le or shift_jis.`,
    );
  if (items !== undefined && (typeof items !== "string" || !/^(?:\/(?:[^~/]|~[01])*)+$/.test(items)))
    throw invalidOption(`items is "${items}". Give a JSON Pointer to the list, such as /data.`);
  if (header !== undefined && typeof header !== "boolean")
    throw invalidOption(`header is ${JSON.stringify(header)}. Give false for tables that have none.`);
  if (vision !== undefined && !VISION_MODES.includes(vision))
    throw invalidOption(`vision is "${vision}". Give one of ${VISION_MODES.join(", ")}.`);
}

/** The standard name of the encoding that has this label. */
export function encodingNamed(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}
