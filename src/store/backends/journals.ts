// The journals as the store's rules see them: entry by entry.
import type { Journal, JournalName, Reader, Rewrite, Writer } from "./backend.js";
import { throughPacks, unpacking } from "./packs.js";

/** The caller closes it. */
export async function openJournal(reader: Reader, name: JournalName): Promise<Journal> {
  return unpacking(await reader.openJournal(name));
}

export async function withJournal<T>(
  reader: Reader,
  name: JournalName,
  work: (journal: Journal) => Promise<T>,
): Promise<T> {
  const journal = await openJournal(reader, name);
  try {
    return await work(journal);
  } finally {
    journal.close();
  }
}

export function rewriteEntries(writer: Writer, { records, texts, append }: Rewrite): Promise<void> {
  return writer.rewrite({ records: throughPacks(records), texts: throughPacks(texts), append });
}
