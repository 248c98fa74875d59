import { groupBy } from "../../base/index.js";
import { type JournalCursor } from "../backends/backend.js";
import { withJournal } from "../backends/journals.js";
import { type Entry, movedPositions } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { type Snapshot, takeSnapshot } from "../snapshot.js";
import { settingsFor } from "../versions/settings.js";
import { latestActivated } from "../versions/versions.js";
import { findJournalRecords, findOutcomes, type JournalRecord, journalRecords } from "./journal-records.js";
import { readersOf, targetFor } from "./record-reader.js";
import { type RecordView, viewOf } from "./record-view.js";

/** How many changed records are read at once. */
const BATCH_IDS = 500;
/** Where more have changed, and they are much of the journal, reading all is faster than looking each up. */
const MAX_LOOKED_UP = 5000;

/** Without `record`, the id has no live record or, if `held`, no held answer any more. */
export interface RecordChange {
  readonly id: string;
  readonly held?: true;
  readonly record?: RecordView;
}

/** What has happened to a type's records since a feed was last read. */
export interface RecordChanges {
  /** Any record may read differently now, or be gone, so `records` has them all. */
  readonly isWhole: boolean;
  /** With `isWhole`, ids that are sure to be gone, for a caller that cannot wait to the end. */
  readonly erased: readonly string[];
  /** Excluded ones too. */
  readonly records: AsyncIterable<RecordChange>;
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
      const isMuch = cursor.position < 0.7 * journal.end;
      for await (const batch of journal.read(undefined, cursor, { needsValues: false }))
        for (const id of batch.flatMap(idsIn)) touched.add(id);
      return [taken, { reading, cursor, isWhole: isMuch && touched.size > MAX_LOOKED_UP }] as const;
    });
    // Until the records are read to their end, the caller's state is partial.
    const wasRead = this.#last !== undefined;
    this.#last = undefined;
    return {
      isWhole: next.isWhole,
      erased: next.isWhole && wasRead ? [...(await snapshot.fold("amendments")).tombstones.keys()] : [],
      records: this.#records(snapshot, next.isWhole ? undefined : [...touched], next),
    };
  }

  async *#records(
    snapshot: Snapshot,
    ids: string[] | undefined,
    next: { reading: string; cursor: JournalCursor },
  ): AsyncGenerator<RecordChange> {
    const readerOf = readersOf(snapshot);
    const changeOf = async (id: string, state: string, record?: JournalRecord): Promise<RecordChange> => ({
      id,
      held: state === "held" || undefined,
      record: record && (await viewOf(record, await readerOf(targetFor(snapshot, record)))),
    });
    for (const state of ids === undefined ? this.#states : [])
      for await (const batch of journalRecords(snapshot, this.#name, state))
        for (const record of batch) yield await changeOf(record.written.id, state, record);
    while (ids?.length) {
      // By their documents, since a change to one record can show on its sibling.
      const documents = new Set((await findOutcomes(snapshot, ids.splice(0, BATCH_IDS))).map(({ id }) => id));
      const found = await findJournalRecords(snapshot, [...documents]);
      const own = found.filter(({ written }) => written.name === this.#name);
      for (const [id, states] of groupBy(own, ({ written }) => written.id))
        for (const state of this.#states)
          yield await changeOf(
            id,
            state,
            states.findLast((each) => each.state === state),
          );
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
