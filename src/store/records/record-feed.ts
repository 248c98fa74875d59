import { groupBy } from "../../base/index.js";
import { type JournalCursor } from "../backends/backend.js";
import { withJournal } from "../backends/journals.js";
import { type Entry, movedPositions } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { type Snapshot, takeSnapshot } from "../snapshot.js";
import { settingsFor } from "../versions/settings.js";
import { latestActivated } from "../versions/versions.js";
import {
  currentAmong,
  findJournalRecords,
  findOutcomes,
  type JournalRecord,
  journalRecords,
} from "./journal-records.js";
import { readersOf, targetFor } from "./record-reader.js";
import { type RecordView, viewOf } from "./record-view.js";

/** What has happened to a type's records since a feed was last read. */
export interface RecordChanges {
  /** Any record may read differently now, or be gone, so `records` has them all. */
  readonly isWhole: boolean;
  /** Excluded ones too. Without `record`, the id is in the dataset no more. */
  readonly records: AsyncIterable<{ readonly id: string; readonly record?: RecordView }>;
}

/** Follows one type's records through the journal, for whatever is computed from them. Read each answer to its end. */
export class RecordFeed {
  readonly #core: StoreCore;
  readonly #name: string;
  readonly #states: readonly ("live" | "held")[];
  #last: { readonly reading: string; readonly cursor: JournalCursor } | undefined;

  constructor(core: StoreCore, name: string, { withHeld = false } = {}) {
    this.#core = core;
    this.#name = name;
    this.#states = withHeld ? ["live", "held"] : ["live"];
  }

  async changes(): Promise<RecordChanges> {
    const touched = new Set<string>();
    const [snapshot, next] = await withJournal(this.#core.backend, "records", async (journal) => {
      // After the journal is opened, so that the manifest has the version of every entry up to its end.
      const taken = await takeSnapshot(this.#core);
      const reading = `${journal.generation} ${await this.#readingIn(taken)}`;
      const cursor = this.#last?.reading === reading ? { ...this.#last.cursor } : undefined;
      if (cursor === undefined || cursor.position > journal.end)
        return [taken, { reading, cursor: await journal.tail(), isWhole: true }] as const;
      for await (const batch of journal.read(undefined, cursor))
        for (const id of batch.flatMap(idsIn)) touched.add(id);
      return [taken, { reading, cursor, isWhole: false }] as const;
    });
    // Until the records are read to their end, the caller's state is partial.
    this.#last = undefined;
    return {
      isWhole: next.isWhole,
      records: this.#records(snapshot, next.isWhole ? undefined : [...touched], next),
    };
  }

  async *#records(
    snapshot: Snapshot,
    ids: string[] | undefined,
    next: { reading: string; cursor: JournalCursor },
  ) {
    const readerOf = readersOf(snapshot);
    const view = async (record: JournalRecord) => viewOf(record, await readerOf(targetFor(snapshot, record)));
    if (ids === undefined) {
      const live = new Set<string>();
      for (const state of this.#states) {
        for await (const batch of journalRecords(snapshot, this.#name, state)) {
          for (const record of batch.filter(({ written }) => !live.has(written.id))) {
            if (this.#states.length > 1) live.add(record.written.id);
            yield { id: record.written.id, record: await view(record) };
          }
        }
      }
    } else {
      // By their documents, since a change to one record can show on its sibling.
      const documents = new Set((await findOutcomes(snapshot, ids)).map(({ id }) => id));
      const found = await findJournalRecords(snapshot, [...documents]);
      for (const [id, states] of groupBy(found, ({ written }) => written.id)) {
        if (!states.some(({ written }) => written.name === this.#name)) continue;
        const record = currentAmong(states, id);
        const isShown =
          record?.written.name === this.#name && this.#states.some((state) => state === record.state);
        yield isShown ? { id, record: await view(record) } : { id };
      }
    }
    this.#last = next;
  }

  /** All beside the journal that decides how the records read. A draft that is only authored decides nothing. */
  async #readingIn(snapshot: Snapshot): Promise<string> {
    const { manifest } = snapshot;
    const decided = manifest.versions.filter(({ stage }) => stage !== "open" && stage !== "resumable");
    const current = latestActivated(manifest, this.#name);
    const source = current && (await snapshot.backend.readModule(current).catch(() => undefined));
    const own = decided.filter(({ name, status }) => name === this.#name || status === "draft");
    return JSON.stringify([
      own.map(({ file, createdAt, stage }) => [file, createdAt, stage]),
      source,
      settingsFor(manifest, this.#name),
    ]);
  }
}

function idsIn(entry: Entry): string[] {
  if (entry.kind === "outcome" || entry.kind === "retirement") return [entry.id];
  if (entry.kind === "move") return Array.from(movedPositions(entry), ([id]) => id);
  return "record" in entry ? [entry.record] : [];
}
