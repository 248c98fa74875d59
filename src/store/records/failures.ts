import { withJournal } from "../backends/journals.js";
import { type FailureEntry, KEYS } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { takeSnapshot, transact } from "../snapshot.js";
import { appendEntries } from "./journal-records.js";

/** Why a document, or a whole file, gave no outcome. */
export interface OpenFailure {
  readonly source: string;
  readonly file: string;
  readonly row?: number;
  readonly reason: string;
  readonly time: string;
}

type Failed = Pick<FailureEntry, "source" | "file" | "row">;

/** Keeps a failure's reason for the report. `null` closes the earlier failure, as for a file that now reads. */
export function noteFailures(
  core: StoreCore,
  failures: readonly (Failed & { readonly reason: string | null })[],
): Promise<void> {
  const createdAt = new Date().toISOString();
  const entries = failures.map(
    ({ source, file, row, reason }) => ({ kind: "failure", source, file, row, reason, createdAt }) as const,
  );
  return transact(core, (transaction) => appendEntries(transaction, entries));
}

/** The latest failure of each source that has not had an outcome, or been closed, since. */
export async function openFailures(core: StoreCore): Promise<OpenFailure[]> {
  const latest = new Map<string, FailureEntry>();
  await withJournal(core.backend, "records", async (journal) => {
    for await (const batch of journal.read(KEYS.failures))
      for (const entry of batch)
        if (entry.kind === "failure") latest.set(`${entry.row} ${entry.source}`, entry);
  });
  const unclosed = [...latest.values()].flatMap(({ source, file = source, row, reason, createdAt: time }) =>
    reason === null ? [] : { source, file, row, reason, time },
  );
  if (unclosed.length === 0) return [];
  const fold = await (await takeSnapshot(core)).fold("all");
  return unclosed.filter((failure) => (fold.at(failure)?.last?.createdAt ?? "") < failure.time);
}
