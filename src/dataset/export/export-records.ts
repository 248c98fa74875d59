import {
  canonicalJson,
  comparableText,
  invalidOption,
  parsePointer,
  refuseUnknownOptions,
  valueAt,
} from "../../base/index.js";
import { digest } from "../../store/backends/index.js";
import { coreOf, keyOf, type Store } from "../../store/index.js";
import { DatasetReader, type RecordCounts } from "./dataset-reader.js";
import { exportChunks } from "./export-chunks.js";
import { chooseFormat, type ExportFormat } from "./export-formats.js";
import { writeOut } from "./write-out.js";

export interface ExportOptions {
  /** A file, which is replaced atomically, or a function that reads the file's pieces to their end. */
  readonly out: string | ((chunks: AsyncIterable<string | Uint8Array>) => Promise<unknown>);
  /** By default the file's ending decides. Without one it is `jsonl`. */
  readonly format?: ExportFormat | undefined;
  /** A JSON Pointer to a list, whose items are exported in place of the records. */
  readonly table?: string | undefined;
  /** Add each record's id and extras, where it came from, and whether it is confirmed, corrected or doubted. */
  readonly withSource?: boolean | undefined;
  /** Like `withSource`, and add where each value stands in the text of its document. */
  readonly spans?: boolean | undefined;
  /** Keep only the newest record of each key. Records without a key are the same only if all their values are equal. */
  readonly unique?: boolean | undefined;
}

export interface ExportResult extends RecordCounts {
  /** With `unique`: how many records gave way to a newer one. */
  readonly duplicates?: number;
  /** With `unique`: the type's key, if it has one. */
  readonly key?: readonly string[];
}

/** Writes a type's records, migrated to the active version and corrected, as `gedanken export` does. */
export async function exportRecords(
  store: Store,
  name: string,
  options: ExportOptions,
): Promise<ExportResult> {
  refuseUnknownOptions(
    options,
    ["out", "format", "table", "withSource", "spans", "unique"],
    "exportRecords()",
  );
  const { out, unique } = options;
  if (!out) throw invalidOption("Give `out`: the name of a file, or a function that takes its pieces.");
  const format = chooseFormat(options.format, typeof out === "string" ? out : undefined);
  const dataset = await DatasetReader.open(coreOf(store), name);
  const key = keyOf(dataset.snapshot.manifest, dataset.version);
  const newest = unique ? await newestOfEach(dataset, key) : undefined;
  const duplicates = newest && dataset.counts.records - newest.size;
  const chunks = exportChunks(dataset, { ...options, format, only: newest && (({ id }) => newest.has(id)) });
  await (typeof out === "string" ? writeOut(out, chunks, { store: dataset.core.folder }) : out(chunks));
  return { ...dataset.counts, ...(unique && { duplicates, key }) };
}

/** The ids of the last answers among records with the same key or, where a record has none, the same values. */
async function newestOfEach(dataset: DatasetReader, key: readonly string[] = []): Promise<Set<string>> {
  const paths = key.map(parsePointer);
  const newest = new Map<string, { id: string; createdAt: string; hash?: string; isReviewed: boolean }>();
  for await (const { id, data, createdAt, hash, confirmed, corrections } of dataset.records()) {
    const parts = paths.map((path) => comparableText(valueAt(data, path)).replaceAll(" ", ""));
    const sameness =
      parts.length > 0 && !parts.includes("") ? JSON.stringify(parts) : digest(canonicalJson(data));
    const own = { id, createdAt, hash, isReviewed: confirmed !== undefined || Boolean(corrections?.length) };
    const other = newest.get(sameness);
    // A copy of a document is no newer than the one that a person has reviewed.
    const isCopy = hash !== undefined && hash === other?.hash && own.isReviewed !== other.isReviewed;
    if (isCopy ? own.isReviewed : createdAt >= (other?.createdAt ?? "")) newest.set(sameness, own);
  }
  return new Set(Array.from(newest.values(), ({ id }) => id));
}
