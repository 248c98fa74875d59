import { type FoundDocument, isFailure } from "../document.js";
import type { Input } from "../find-inputs.js";
import { formatOfExtension, FORMATS } from "../formats.js";
import type { ReadOptions } from "../read-options.js";
import { findRows } from "../tables/table-rows.js";
import type { ProfiledDocument } from "./input-profile.js";

interface Selection extends ReadOptions {
  readonly isRecorded: (document: FoundDocument) => boolean;
  /** How many of the files that are slow to parse, such as PDFs, are read at most. */
  readonly maxSlowFiles: number;
}

/** A file with this many rows is not read on for the sake of other documents. */
const MAX_ROWS_PASSED = 1000;
/** The slow files that are read stop at this much text, so that a few long ones do not delay the first request. */
const MAX_SLOW_CHARACTERS = 1_000_000;

/**
 * The documents that a profile is made of: all structured ones and plain text, and the first few of the rest that are not
 * recorded. A table has a profile of its own.
 */
export async function* profiledDocuments(
  inputs: Iterable<Input>,
  { isRecorded: ask, maxSlowFiles, ...options }: Selection,
): AsyncGenerator<ProfiledDocument> {
  const slow = { files: 0, characters: 0 };
  for (const input of inputs) {
    const format = options.format ?? formatOfExtension(input.extension);
    const isSlow =
      format !== undefined && format !== "text" && format !== "markdown" && !FORMATS[format].isList;
    if (
      format === "image" ||
      (isSlow && (slow.files >= maxSlowFiles || slow.characters > MAX_SLOW_CHARACTERS))
    )
      continue;
    let rowsPassed = 0;
    file: for await (const { documents, rows } of findRows(input, options)) {
      for (const [index, found] of documents.entries()) {
        if (isFailure(found)) continue;
        if (rows[index]) {
          if (++rowsPassed > MAX_ROWS_PASSED) break file;
          continue;
        }
        const isRecorded = ask(found);
        if (isSlow && isRecorded) continue;
        if (isSlow && (slow.files++ >= maxSlowFiles || slow.characters > MAX_SLOW_CHARACTERS)) break file;
        const read = await found.read();
        if (isFailure(read)) continue;
        if (isSlow) slow.characters += read.text.length;
        const { attachments, onRequest, files, ...document } = read;
        yield { document, isRecorded };
      }
    }
  }
}
