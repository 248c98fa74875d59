import { type FailureEntry, KEYS } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { takeSnapshot, transact } from "../snapshot.js";
import { timeAfter } from "../versions/status-changes.js";
import { JournalFollower } from "./journal-follower.js";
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
  const now = new Date().toISOString();
  return transact(core, async (transaction) => {
    const fold = await transaction.fold("all");
    const entries = failures.map(({ source, file, row, reason }) => {
      // An outcome of the same millisecond would pass for the later one.
      const createdAt = timeAfter(fold.at({ file: file ?? source, row })?.last?.createdAt, now);
      return { kind: "failure", source, file, row, reason, createdAt } as const;
    });
    await appendEntries(transaction, entries);
  });
}

/** The latest failure of each source that has not had an outcome, or been closed, since. */
export function openFailures(core: StoreCore): Promise<OpenFailure[]> {
  return new FailureFeed(core).open();
}

/** Gives `openFailures` again and again, and reads only what the journal has gained. */
export class FailureFeed {
  readonly #core: StoreCore;
  readonly #follower = new JournalFollower<Map<string, FailureEntry>>();

  constructor(core: StoreCore) {
    this.#core = core;
  }

  async open(): Promise<OpenFailure[]> {
    const latest = await this.#follower.read(this.#core.backend, {
      start: () => new Map(),
      async add(journal, bySource, cursor) {
        for await (const batch of journal.read(KEYS.failures, cursor))
          for (const entry of batch)
            if (entry.kind === "failure") bySource.set(`${entry.row} ${entry.source}`, entry);
      },
    });
    const unclosed = [...latest.values()].flatMap(({ source, file = source, row, reason, createdAt: time }) =>
      reason === null ? [] : { source, file, row, reason, time },
    );
    if (unclosed.length === 0) return [];
    const fold = await (await takeSnapshot(this.#core)).fold("all");
    return unclosed.filter((failure) => (fold.at(failure)?.last?.createdAt ?? "") < failure.time);
  }
}
