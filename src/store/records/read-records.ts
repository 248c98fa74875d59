import { GedankenError, groupBy } from "../../base/index.js";
import { withJournal } from "../backends/journals.js";
import { KEYS, type VersionStamp } from "../backends/entries.js";
import type { StoreCore } from "../core.js";
import { loadOutputType } from "../modules/output-types.js";
import { type Snapshot, takeSnapshot } from "../snapshot.js";
import { latestActivated, requireVersion } from "../versions/versions.js";
import {
  findJournalRecord,
  findJournalRecords,
  findOutcomes,
  isExcluded,
  journalRecords,
  sourceOf,
} from "./journal-records.js";
import { inForce } from "./locate-correction.js";
import { readersOf, RecordReader, targetFor } from "./record-reader.js";
import { type RecordView, viewOf } from "./record-view.js";

interface ReadRecordsOptions {
  readonly as?: number;
  /** Yield the records unvalidated if the module is broken, instead of throwing. Nothing is written then. */
  readonly tolerateBroken?: boolean;
  /** `data` is what the model gave: migrated, but with no correction applied. */
  readonly uncorrected?: boolean;
  /** Also the records that a person has excluded. */
  readonly withExcluded?: boolean;
  /** Told of each record that is left out because the manifest lacks its version. */
  readonly onForeign?: (stamp: VersionStamp) => void;
}

/** A name's records, in the order last stored, as the active version or as version `as` reads them. In flat memory. */
export async function* readRecords(
  core: StoreCore,
  name: string,
  { as, tolerateBroken, uncorrected, withExcluded, onForeign }: ReadRecordsOptions = {},
): AsyncGenerator<RecordView> {
  const snapshot = await takeSnapshot(core);
  const { manifest } = snapshot;
  const target = as === undefined ? latestActivated(manifest, name) : requireVersion(manifest, name, as);
  if (target === undefined) return;
  if (!tolerateBroken) await loadOutputType(core, snapshot, target);
  const reader = await RecordReader.tolerant(snapshot, target);
  for await (const batch of journalRecords(snapshot, name, "live", "foreign")) {
    for (const record of batch) {
      if (record.state === "foreign") onForeign?.(record.written);
      else if (withExcluded || !isExcluded(record)) {
        const view = await viewOf(record, reader);
        yield uncorrected && view.corrections ? { ...view, data: (await reader.fit(record, [])).data } : view;
      }
    }
  }
}

/** The answers of a name that wait for a review, each as its own draft reads it. */
export async function* readHeldRecords(core: StoreCore, name: string): AsyncGenerator<RecordView> {
  const snapshot = await takeSnapshot(core);
  const readerOf = readersOf(snapshot);
  for await (const batch of journalRecords(snapshot, name, "held"))
    for (const record of batch) yield viewOf(record, await readerOf(targetFor(snapshot, record)));
}

/** A live or held record. It does not read the others. */
export async function findRecord(
  core: StoreCore,
  id: string,
  options?: { readonly isTyped?: boolean },
): Promise<RecordView | undefined> {
  const snapshot = await takeSnapshot(core);
  const record = await findJournalRecord(snapshot, id);
  return record && viewOf(record, await RecordReader.for(snapshot, targetFor(snapshot, record), options));
}

export function unknownRecord(id: string): GedankenError {
  return new GedankenError(
    "unknown_record",
    `There is no record with the id ${JSON.stringify(id)}. It may have been erased or retired; \`gedanken records list NAME\` shows the ids.`,
  );
}

/** The documents that the model found irrelevant, with its reasons. */
export async function readSkips(core: StoreCore): Promise<{ source: string; reason: string }[]> {
  const snapshot = await takeSnapshot(core);
  const [outcomes, fold] = [await findOutcomes(snapshot, [KEYS.skips]), await snapshot.fold("amendments")];
  return outcomes
    .filter((outcome) => fold.stateOf(snapshot.manifest, outcome) === "live")
    .map((outcome) => ({ source: sourceOf({ outcome, fold }) ?? "", reason: outcome.skipped ?? "" }));
}

/** The corrected records that have left the dataset, each with the time at which its document last changed. */
export async function lostCorrections(
  snapshot: Snapshot,
): Promise<{ id: string; source: string; since: string }[]> {
  const fold = await snapshot.fold("amendments");
  const ids = [...fold.words].flatMap(([id, { corrections }]) => (inForce(corrections).length > 0 ? id : []));
  const states = groupBy(await findJournalRecords(snapshot, ids), ({ written }) => written.id);
  return ids.flatMap((id) => {
    const last = states.get(id)?.at(-1);
    if (last === undefined || states.get(id)?.some(({ state }) => state !== "gone")) return [];
    return { id, source: sourceOf(last) ?? "", since: fold.document(last.outcome.id)?.last?.createdAt ?? "" };
  });
}

/** Changes whenever a record, skip or failure is written. It reads none, so it can be polled. */
export function recordsRevision({ backend }: StoreCore): Promise<string> {
  return withJournal(backend, "records", async ({ generation, end }) => `${generation} ${end}`);
}
