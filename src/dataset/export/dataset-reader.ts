import type { SchemaObject } from "../../schema/model/index.js";
import {
  readRecords,
  type RecordView,
  type Snapshot,
  type StoreCore,
  type StoreRecord,
  takeSnapshot,
  toStoreRecord,
} from "../../store/index.js";
import { currentVersion, type Version } from "../../store/versions/index.js";
import type { Doubt } from "../doubts/doubt.js";
import { withDoubts } from "../doubts/survey-doubts.js";

/** How many records an export or a sync handed on, and how many it had to leave out. */
export interface RecordCounts {
  readonly records: number;
  /** Left out, because they do not fit the active version. */
  readonly misfits: number;
  readonly firstMisfit?: StoreRecord;
  /** Left out, because the store lacks the version that wrote them, as after a change of git branch. */
  readonly foreign: number;
}

/** A type's records as they leave the store: under one version, whatever is activated meanwhile. */
export class DatasetReader {
  readonly core: StoreCore;
  readonly snapshot: Snapshot;
  readonly version: Version;
  readonly schema: SchemaObject;
  /** Of the last pass. */
  counts: RecordCounts = { records: 0, misfits: 0, foreign: 0 };
  #doubts: Map<string, readonly Doubt[]> | undefined;

  private constructor(core: StoreCore, snapshot: Snapshot, version: Version, schema: SchemaObject) {
    [this.core, this.snapshot, this.version, this.schema] = [core, snapshot, version, schema];
  }

  static async open(core: StoreCore, name: string): Promise<DatasetReader> {
    const snapshot = await takeSnapshot(core);
    const version = currentVersion(snapshot.manifest, name);
    return new DatasetReader(core, snapshot, version, (await snapshot.load(version)).outputType.jsonSchema);
  }

  /** One pass over the records that fit the version, in flat memory. */
  async *records(only?: (record: RecordView) => boolean): AsyncGenerator<RecordView> {
    let [records, misfits, foreign] = [0, 0, 0];
    let firstMisfit: StoreRecord | undefined;
    const { name, version } = this.version;
    for await (const record of readRecords(this.core, name, { as: version, onForeign: () => foreign++ })) {
      if (record.issues !== undefined) {
        misfits++;
        firstMisfit ??= toStoreRecord(record);
      } else if (only?.(record) !== false) {
        records++;
        yield record;
      }
    }
    this.counts = { records, misfits, foreign, ...(firstMisfit && { firstMisfit }) };
  }

  /** Like `records`, and `reviewOf` knows each once it has come. The doubts are found only in the first pass. */
  async *reviewedRecords(only?: (record: RecordView) => boolean): AsyncGenerator<RecordView> {
    if (this.#doubts !== undefined) {
      yield* this.records(only);
      return;
    }
    this.#doubts = new Map();
    for await (const { record, doubts } of withDoubts(this.core, this.version.name, this.records(only))) {
      if (doubts.length > 0) this.#doubts.set(record.id, doubts);
      yield record;
    }
  }

  reviewOf({ id, confirmed, corrections = [] }: RecordView): Review {
    const doubts = this.#doubts?.get(id);
    return {
      confirmed: confirmed !== undefined,
      corrected: corrections.some(({ unplaced }) => !unplaced),
      doubted: doubts !== undefined,
      doubts: doubts?.map(({ kind, path, message }) => ({ kind, path, message })),
    };
  }
}

/** How far a record can be trusted. */
interface Review {
  readonly confirmed: boolean;
  readonly corrected: boolean;
  readonly doubted: boolean;
  readonly doubts: readonly Pick<Doubt, "kind" | "path" | "message">[] | undefined;
}
