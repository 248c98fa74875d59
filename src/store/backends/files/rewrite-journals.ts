import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { EntryFilter, JournalName, Reader, Rewrite } from "../backend.js";
import type { Entry } from "../entries.js";
import { openSuccessor, OWNER_ONLY, renameFile, syncFolder } from "./durable.js";
import { format1Files } from "./format-1-files.js";
import { journalHeader } from "./journal-file.js";
import type { Layout } from "./layout.js";
import { listIfPresent } from "./read-file.js";

/**
 * Replaces both journals, and any files of format 1, in one atomic step. Both are staged, and one rename commits them:
 * while `ready` exists, readers take it and the staged texts, and the next writer finishes the job.
 */
export async function rewriteJournals(reader: Reader, layout: Layout, rewrite: Rewrite): Promise<void> {
  const stage = async (name: JournalName, append: readonly Entry[] = []) => {
    const journal = await reader.openJournal(name);
    await writeJournal(layout, name, filtered(journal.read(), rewrite[name], append)).finally(() =>
      journal.close(),
    );
  };
  try {
    await stage("records", rewrite.append);
    await stage("texts");
    await syncFolder(layout.records);
    await renameFile(layout.staged.records, layout.ready);
    await syncFolder(layout.records);
  } finally {
    await settleRewrite(layout);
  }
}

/** Finishes a rewrite that was committed, and clears away one that was not. Call it under the store's lock. */
export async function settleRewrite(layout: Layout): Promise<void> {
  const { records, staged, ready, journals } = layout;
  if (!existsSync(ready)) {
    // In this order, so that staged records always show that something is left to clear.
    for (const file of [staged.texts, staged.records]) rmSync(file, { force: true });
    return;
  }
  // A line that a crash cut short was never acknowledged, and may hold part of what is being erased.
  const torn = listIfPresent(records).filter((file) => file.endsWith(".torn"));
  for (const file of [...format1Files(layout), ...torn]) rmSync(join(records, file));
  if (existsSync(staged.texts)) await renameFile(staged.texts, journals.texts);
  await syncFolder(records);
  await renameFile(ready, journals.records);
  await syncFolder(records);
}

async function* filtered(
  batches: AsyncIterable<readonly Entry[]>,
  filter: EntryFilter,
  append: readonly Entry[],
): AsyncGenerator<readonly Entry[]> {
  for await (const batch of batches) yield batch.flatMap((entry) => filter(entry) ?? []);
  yield append;
}

async function writeJournal(
  { staged, journals }: Layout,
  name: JournalName,
  batches: AsyncIterable<readonly Entry[]>,
): Promise<void> {
  const handle = await openSuccessor(staged[name], journals[name], OWNER_ONLY);
  try {
    await handle.writeFile(journalHeader(randomUUID()));
    for await (const batch of batches)
      await handle.writeFile(batch.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    await handle.sync();
  } finally {
    await handle.close();
  }
}
