import { traced } from "../base/index.js";
import { DEFAULT_LOCATION } from "../store/backends/index.js";
import { openStore } from "../store/index.js";
import { checkExtractOptions, type ExtractOptions } from "./extract-options.js";
import type { ExtractResult } from "./extract-result.js";
import type { runExtraction } from "./extraction.js";

/**
 * Turns files and folders, or `-` for standard input, into records. What is recorded already is skipped, so the same call
 * carries on after a stop or a crash. A document that fails is listed in the result, and the rest go on. What would fail
 * them all, such as a wrong key or a broken module, is thrown.
 */
export async function extract(
  inputs: string | readonly string[],
  options: ExtractOptions = {},
): Promise<ExtractResult> {
  const paths = [inputs].flat();
  checkExtractOptions(paths, options);
  const { store: given = DEFAULT_LOCATION } = options;
  const store = typeof given === "string" ? openStore(given) : given;
  try {
    return await tracedExtraction(paths, { ...options, store });
  } finally {
    if (store !== given) await store.close();
  }
}

/** Loads the extraction on first use: it is a fifth of the library, and an agent needs none of it. */
export async function tracedExtraction(...run: Parameters<typeof runExtraction>): Promise<ExtractResult> {
  const extraction = await import("./extraction.js");
  return traced(
    () => extraction.runExtraction(...run),
    () => ({
      name: "invoke_workflow extract",
      attributes: { "gen_ai.operation.name": "invoke_workflow", "gen_ai.workflow.name": "extract" },
      onResult: ({ recorded, failed }) => ({
        attributes: { "gedanken.documents.recorded": recorded, "gedanken.documents.failed": failed.length },
      }),
    }),
  );
}
