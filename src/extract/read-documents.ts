import type { Document, DocumentFailure } from "./document.js";
import { findInputs } from "./read/find-inputs.js";
import { readInput, type ReadOptions } from "./read/read-input.js";

/** The documents of files, folders and `-` (standard input), one at a time, with a failure for what cannot be read. */
export async function* readDocuments(
  paths: readonly string[],
  options: ReadOptions & { readonly storeFolder?: string } = {},
): AsyncGenerator<Document | DocumentFailure> {
  for (const input of findInputs(paths, options.storeFolder)) {
    if ("reason" in input) yield input;
    else yield* readInput(input, options);
  }
}
