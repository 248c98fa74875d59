import type { DocumentFailure } from "./document.js";
import type { Input } from "./find-inputs.js";
import { formatOfExtension, FORMATS } from "./formats.js";
import { findDocuments } from "./read-input.js";
import type { ReadOptions } from "./read-options.js";

/** YAML, XML and workbooks are parsed in memory, so a larger one is not parsed a second time only to be counted. */
const MAX_UNSTREAMED_BYTES = 200_000;

/** How many documents and failures reading will give. Undefined if some input cannot be counted, or once aborted. */
export async function countDocuments(
  inputs: Iterable<Input | DocumentFailure>,
  { signal, format: given, encoding, items, header }: ReadOptions & { readonly signal: AbortSignal },
): Promise<number | undefined> {
  let total = 0;
  for (const input of inputs) {
    if (signal.aborted || ("open" in input && input.isStream)) return undefined;
    const format = "reason" in input ? undefined : (given ?? formatOfExtension(input.extension));
    const holdsMany =
      format === undefined ||
      FORMATS[format].isList ||
      format === "mbox" ||
      (format === "xml" && items !== undefined);
    if ("reason" in input || !holdsMany) {
      total++;
      continue;
    }
    // Counting the rows of an old workbook would take a conversion.
    if (format === "xls") return undefined;
    if (
      (format === "yaml" || format === "xml" || format === "xlsx") &&
      (input.size ?? 0) > MAX_UNSTREAMED_BYTES
    )
      return undefined;
    for await (const _ of findDocuments(input, { format, encoding, items, header })) {
      if (signal.aborted) return undefined;
      total++;
    }
  }
  return total;
}
