import { createHash } from "node:crypto";
import type { DocumentFailure } from "./document.js";
import type { Input } from "./find-inputs.js";
import { formatOfExtension, FORMATS } from "./formats.js";
import { findBatches } from "./read-input.js";
import type { ReadOptions } from "./read-options.js";

/** A larger file is parsed a second time, only to be counted, if the count `isThorough` and the file can be streamed. */
const MAX_QUICK_BYTES = 200_000;

/** A long table, or a workbook that LibreOffice must first convert. */
export function isSlowToRead({ size = 0, extension, isStream }: Input): boolean {
  const format = formatOfExtension(extension);
  return (
    !isStream &&
    (format === "xls" || (size > 100_000 && (format === undefined || FORMATS[format].isList === true)))
  );
}

/** Of a file's bytes. Undefined if it cannot be read, which its reader reports. */
export async function digestOf(input: Input): Promise<string | undefined> {
  const hash = createHash("sha256");
  try {
    for await (const chunk of input.open()) hash.update(chunk);
  } catch {
    return undefined;
  }
  return hash.digest("hex");
}

/** How many documents and failures reading will give. Undefined if some input cannot be counted, or once aborted. */
export async function countDocuments(
  inputs: Iterable<Input | DocumentFailure>,
  {
    signal,
    format: given,
    encoding,
    items,
    header,
    isThorough,
  }: ReadOptions & { readonly signal: AbortSignal; readonly isThorough?: boolean },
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
    const isStreamed = format !== "yaml" && format !== "xml" && format !== "xlsx";
    if ((input.size ?? 0) > MAX_QUICK_BYTES && !(isStreamed && isThorough)) return undefined;
    for await (const batch of findBatches(input, { format, encoding, items, header })) {
      if (signal.aborted) return undefined;
      total += batch.length;
    }
  }
  return total;
}
