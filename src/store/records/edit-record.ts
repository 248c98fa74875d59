import { GedankenError } from "../../base/index.js";
import type { EntryBody } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { transact } from "../snapshot.js";
import { currentPerson } from "../versions/actor.js";
import { stampOf } from "../versions/stamps.js";
import { timeAfter } from "../versions/status-changes.js";
import { appendEntries, findJournalRecord, type JournalRecord } from "./journal-records.js";
import { findRecord, unknownRecord } from "./read-records.js";
import { RecordReader, targetFor } from "./record-reader.js";
import { type RecordView, viewOf } from "./record-view.js";

export interface RecordEdit {
  /** By default, the current person. */
  readonly author?: string;
  readonly reason?: string;
  /** The record's `revision` as the person saw it. The edit is refused if the record has changed since. */
  readonly revision?: string;
}

type Undoable = RecordEdit & { readonly undo?: boolean };

/** Notes that a person has checked the record's values. That holds for as long as the record reads the same. */
export function confirmRecord(core: StoreCore, id: string, edit: Undoable = {}): Promise<RecordView> {
  return editRecord(core, id, edit, async (record, reader) => {
    const { data, extras } = await reader.fit(record);
    const word = edit.undo
      ? { isUndone: true as const }
      : { values: { ...stampOf(reader.target), data, extras } };
    return [{ kind: "confirmation", ...signed(record, edit), ...word }];
  });
}

/** Takes the record out of the dataset, and keeps it. It stays out when its document is extracted again. */
export function excludeRecord(core: StoreCore, id: string, edit: Undoable = {}): Promise<RecordView> {
  return editRecord(core, id, edit, async (record) => [
    {
      kind: "exclusion",
      ...signed(record, edit),
      reason: edit.reason ?? "",
      ...(edit.undo && { isUndone: true }),
    },
  ]);
}

/** Finds the record under the store's lock, refuses a stale edit, appends what `work` gives, and gives the record. */
export async function editRecord(
  core: StoreCore,
  id: string,
  { revision }: RecordEdit,
  work: (record: JournalRecord, reader: RecordReader) => Promise<readonly EntryBody[]>,
): Promise<RecordView> {
  await transact(core, async (transaction) => {
    const record = await findJournalRecord(transaction, id);
    if (record === undefined) throw unknownRecord(id);
    const reader = await RecordReader.for(transaction, targetFor(transaction, record));
    await refuseIfStale(record, reader, revision);
    await appendEntries(transaction, await work(record, reader));
  });
  const view = await findRecord(core, id);
  if (view === undefined) throw unknownRecord(id);
  return view;
}

export async function refuseIfStale(
  record: JournalRecord,
  reader: RecordReader,
  revision: string | undefined,
): Promise<void> {
  if (revision === undefined || revision === (await viewOf(record, reader)).revision) return;
  throw new GedankenError(
    "record_changed",
    "The record has changed since you opened it. Look at it again, and then repeat your change.",
  );
}

function signed({ written, outcome, fold }: JournalRecord, { author = currentPerson().name }: RecordEdit) {
  const last = fold.wordsOf(written.id).corrections.at(-1) ?? outcome;
  return { record: written.id, author, createdAt: timeAfter(last.createdAt) };
}
