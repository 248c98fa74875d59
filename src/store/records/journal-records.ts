import { randomBytes } from "node:crypto";
import type { JournalName } from "../backends/backend.js";
import {
  type Entry,
  type EntryBody,
  KEYS,
  type OutcomeEntry,
  sourceAt,
  withKeys,
  type WrittenRecord,
} from "../backends/entries.js";
import { openJournal, withJournal } from "../backends/journals.js";
import { pack } from "../backends/packs.js";
import type { Snapshot, Transaction } from "../snapshot.js";
import { namesOf } from "../versions/former-ids.js";
import type { Manifest } from "../versions/manifest.js";
import { isHeld, restamped, stampedName } from "../versions/stamps.js";
import { timeAfter } from "../versions/status-changes.js";
import { Fold, foldJournal } from "./fold.js";

/** A record as the journal has it, with what is needed to read it. */
export interface JournalRecord {
  /** With the name and number that its version has now. */
  readonly written: WrittenRecord;
  readonly outcome: OutcomeEntry;
  readonly fold: Fold;
  readonly state: ReturnType<Fold["stateOf"]>;
}

/** Those of a name's records that are in one of `states`, excluded ones too, oldest first and in batches. */
export async function* journalRecords(
  { manifest, backend }: Snapshot,
  name: string,
  ...states: JournalRecord["state"][]
): AsyncGenerator<JournalRecord[]> {
  const journal = await openJournal(backend, "records");
  try {
    // Its own fold, which ends where this journal does, however long the caller takes.
    const fold = await foldJournal(journal, "amendments");
    for await (const batch of journal.read(states.join() === "held" ? KEYS.held : typeKeyOf(manifest, name)))
      yield recordsIn(manifest, fold, batch, name).filter(({ state }) => states.includes(state));
  } finally {
    journal.close();
  }
}

/** None for a type that has had other names, whose records are under several keys. */
export function typeKeyOf(manifest: Manifest, name: string): string | undefined {
  return namesOf(manifest, name).length > 1 ? undefined : KEYS.type(name);
}

/** Every state of every record that these documents or records have had, oldest first. It reads no others. */
export async function findJournalRecords(
  snapshot: Snapshot,
  ids: readonly string[],
): Promise<JournalRecord[]> {
  const outcomes = await findOutcomes(snapshot, ids);
  return recordsIn(snapshot.manifest, await snapshot.fold("amendments"), outcomes);
}

export async function findOutcomes({ backend }: Snapshot, keys: readonly string[]): Promise<OutcomeEntry[]> {
  const entries =
    keys.length > 0 ? await withJournal(backend, "records", (journal) => journal.find(keys)) : [];
  return entries.filter((entry) => entry.kind === "outcome");
}

/** The live record with this id or, failing that, the held one. */
export async function findJournalRecord(snapshot: Snapshot, id: string): Promise<JournalRecord | undefined> {
  return currentAmong(await findJournalRecords(snapshot, [id]), id);
}

export function currentAmong(records: readonly JournalRecord[], id: string): JournalRecord | undefined {
  const inState = (wanted: string) =>
    records.findLast(({ written, state }) => written.id === id && state === wanted);
  return inState("live") ?? inState("held");
}

export function recordsIn(
  manifest: Manifest,
  fold: Fold,
  entries: readonly EntryBody[],
  name?: string,
): JournalRecord[] {
  const records: JournalRecord[] = [];
  for (const outcome of entries) {
    if (outcome.kind !== "outcome") continue;
    const state = fold.stateOf(manifest, outcome);
    for (const record of outcome.records)
      if (name === undefined || stampedName(manifest, record) === name)
        records.push({ written: restamped(manifest, record), outcome, fold, state });
  }
  return records;
}

export function isExcluded({ written, fold }: JournalRecord): boolean {
  return fold.wordsOf(written.id).exclusion !== undefined;
}

export function sourceOf({ outcome, fold }: Pick<JournalRecord, "outcome" | "fold">): string | undefined {
  const position = fold.positionOf(outcome);
  return position ? sourceAt(position) : outcome.source;
}

/** The entry that supersedes `outcome` with the same answer, at its document's present position. */
export function storedAgain(
  fold: Fold,
  outcome: OutcomeEntry,
  records: readonly WrittenRecord[],
): OutcomeEntry {
  const { id, createdAt, answeredAt = createdAt } = outcome;
  const time = timeAfter(fold.document(id)?.last?.createdAt ?? createdAt);
  return { ...settled(fold, outcome), createdAt: time, answeredAt, replaces: true, records };
}

/** The entry with its document's present position written into it. */
export function settled<Outcome extends OutcomeEntry>(fold: Fold, outcome: Outcome): Outcome {
  const { document } = outcome;
  const { file = "", row } = fold.positionOf(outcome) ?? {};
  if (document === undefined || (document.file === file && document.row === row)) return outcome;
  return { ...outcome, document: { ...document, file, row } };
}

/** Texts go first, so that no record is without its text after a kill. */
export async function appendEntries(
  { manifest, backend }: Transaction,
  bodies: readonly EntryBody[],
): Promise<void> {
  const entries: Record<JournalName, Entry[]> = { texts: [], records: [] };
  const hasDrafts = manifest.versions.some(({ status }) => status === "draft");
  for (const body of bodies) {
    const { kind } = body;
    const entry = withKeys(body, {
      isHeld: hasDrafts && kind === "outcome" && isHeld(manifest, body.records),
    });
    entries[kind === "text" || kind === "part" || kind === "cache" ? "texts" : "records"].push(entry);
  }
  for (const name of ["texts", "records"] as const)
    if (entries[name].length > 0) await backend.append(name, pack(entries[name]));
}

/** An id for an outcome, a record or a correction. */
export function newId(): string {
  return randomBytes(8).toString("hex");
}
