import type { JsonValue } from "../../base/index.js";
import { type Reader } from "../backends/backend.js";
import { withJournal } from "../backends/journals.js";
import type { Position } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { transact } from "../snapshot.js";
import { appendEntries } from "./journal-records.js";

/** The kept texts of documents, by hash. None where `keepText` was off, or the record is from format 1. */
export async function readTexts(
  { backend }: { readonly backend: Reader },
  documents: readonly { readonly id: string; readonly hash: string }[],
): Promise<Map<string, string>> {
  const [hashes, ids] = [documents.map(({ hash }) => hash), documents.map(({ id }) => id)];
  const entries =
    hashes.length > 0 ? await withJournal(backend, "texts", (journal) => journal.find(hashes, ids)) : [];
  return new Map(entries.flatMap((entry) => (entry.kind === "text" ? [[entry.hash, entry.text]] : [])));
}

export async function readText(
  core: StoreCore,
  document: { readonly id: string; readonly hash: string } | undefined,
): Promise<string | undefined> {
  return document && (await readTexts(core, [document])).get(document.hash);
}

/** Keeps the result of one part of a long document, until the document's record is erased or the store compacted. */
export function savePart(
  core: StoreCore,
  document: Position & { hash: string; source: string },
  part: string,
  value: JsonValue,
): Promise<void> {
  const { hash, source } = document;
  return transact(core, async (transaction) => {
    // The part may hold a record that was erased, even during its request.
    const fold = await transaction.fold("all");
    if (fold.erased.has(hash) || fold.at(document)?.last?.traits.hasErased) return;
    await appendEntries(transaction, [
      { kind: "part", hash, part, source, createdAt: new Date().toISOString(), value },
    ]);
  });
}

/** The latest value of each part that `savePart` was given for the hash. */
export async function readParts({ backend }: StoreCore, hash: string): Promise<Map<string, JsonValue>> {
  const entries = await withJournal(backend, "texts", (journal) => journal.find([hash]));
  return new Map(entries.flatMap((entry) => (entry.kind === "part" ? [[entry.part, entry.value]] : [])));
}

/** Keeps a value that only saves work, until the next erasure or compaction. */
export function saveCached(core: StoreCore, hash: string, value: JsonValue): Promise<void> {
  return transact(core, (transaction) => appendEntries(transaction, [{ kind: "cache", hash, value }]));
}

/** Oldest first. */
export async function readCached({ backend }: StoreCore, hash: string): Promise<JsonValue[]> {
  const entries = await withJournal(backend, "texts", (journal) => journal.find([hash]));
  return entries.flatMap((entry) => (entry.kind === "cache" ? [entry.value] : []));
}
