import { invalidOption, isObject } from "../../base/index.js";
import { fieldAt } from "../../evolution/index.js";
import { openJournal } from "../backends/journals.js";
import type { StoreCore } from "../core.js";
import { loadOutputType } from "../modules/output-types.js";
import { unknownSchema, versionOfSchema } from "../modules/version-of-schema.js";
import { type Snapshot, takeSnapshot } from "../snapshot.js";
import type { RecordQuery, StoreRecord } from "../store.js";
import type { Version } from "../versions/manifest.js";
import { latestActivated, requireVersion } from "../versions/versions.js";
import { foldJournal } from "./fold.js";
import { isExcluded, recordsIn, typeKeyOf } from "./journal-records.js";
import { cursorAfter, resumeAfter } from "./record-cursor.js";
import { recordFilter } from "./record-filter.js";
import { RecordReader } from "./record-reader.js";
import { toStoreRecord, viewOf } from "./record-view.js";

/** `store.records()`. */
export async function* queryRecords(
  core: StoreCore,
  name: string,
  { as, where = {}, source, limit, after }: RecordQuery & { readonly as?: unknown },
): AsyncGenerator<StoreRecord> {
  if (!isObject(where))
    throw invalidOption('Give `where` as values by JSON Pointer, as in { "/status": "open" }.');
  if (limit !== undefined && !(limit >= 0 && (Number.isInteger(limit) || limit === Infinity)))
    throw invalidOption("Give `limit` as a whole number, 0 or more.");
  const isPaged = limit !== undefined || after !== undefined;
  const journal = await openJournal(core.backend, "records");
  try {
    // After the journal is opened, so that the manifest has the version of every record in it.
    const snapshot = await takeSnapshot(core);
    const { manifest } = snapshot;
    const target = await targetOf(snapshot, name, as);
    if (target === undefined) return;
    const { jsonSchema } = await loadOutputType(core, snapshot, target);
    const unknown = Object.keys(where).find((key) => !/^(\/|$)/.test(key) || !fieldAt(jsonSchema, key));
    if (unknown !== undefined) throw invalidOption(`${name} has no field at the JSON Pointer "${unknown}".`);
    const matches = recordFilter({ source, where: Object.entries(where) });
    const reader = await RecordReader.tolerant(snapshot, target, { isTyped: true });
    // A page cannot afford a fold of its own, which ends where this journal does, however long the caller takes.
    const fold = await (isPaged ? snapshot.fold("amendments") : foldJournal(journal, "amendments"));
    let { from, firstIn } = await resumeAfter(journal, name, after);
    let left = limit ?? Infinity;
    const position = { ...from };
    for await (const entries of journal.read(typeKeyOf(manifest, name), position)) {
      const batch = recordsIn(manifest, fold, entries, name);
      const first = firstIn(batch);
      for (let index = first; index !== -1 && index < batch.length && left > 0; index++) {
        const record = batch[index]!;
        const view = record.state === "live" && !isExcluded(record) && (await viewOf(record, reader));
        if (!view || !matches(view)) continue;
        left--;
        const cursor = isPaged && cursorAfter(name, { generation: journal.generation, from }, batch, index);
        yield cursor ? { ...toStoreRecord(view), cursor } : toStoreRecord(view);
      }
      if (left === 0) return;
      if (first !== -1) firstIn = () => 0;
      from = { ...position };
    }
  } finally {
    journal.close();
  }
}

async function targetOf(snapshot: Snapshot, name: string, as: unknown): Promise<Version | undefined> {
  if (as === undefined) return latestActivated(snapshot.manifest, name);
  const version = typeof as === "number" ? as : (await versionOfSchema(snapshot, name, as))?.version;
  if (version === undefined) throw unknownSchema(name);
  return requireVersion(snapshot.manifest, name, version);
}
