import type { SchemaObject } from "../../../schema/model/index.js";
import { inspectModule, migrationBetween, type RecordView, type Snapshot } from "../../../store/index.js";
import { currentVersion, findVersion } from "../../../store/versions/index.js";
import { type FieldCount, FieldTally, type Uncount } from "./field-tally.js";

const MAX_SAMPLES = { newest: 2, misfits: 2, held: 50 };

export type RecordSample = Pick<RecordView, "id" | "source" | "version" | "model" | "data" | "issues">;

/** A type's records in figures, with a few of each kind to look at. */
export interface RecordSurvey {
  /** `all` includes `misfits`, and leaves out `held`. */
  readonly counts: { all: number; misfits: number; held: number };
  /** How many records were written under each version. */
  readonly byVersion: Record<number, number>;
  readonly fields: readonly FieldCount[];
  readonly hasMoreFields: boolean;
  readonly newest: RecordSample[];
  readonly misfits: RecordSample[];
  readonly held: RecordSample[];
}

/** How a record was counted. */
export interface Surveyed {
  readonly version: number;
  /** None for an excluded record. */
  readonly among?: "held" | "misfits" | "newest";
  readonly uncount?: Uncount;
}

/** Surveys records one at a time, in flat memory. */
export class RecordSurveyor {
  readonly survey: RecordSurvey;
  readonly #snapshot: Snapshot;
  readonly #name: string;
  readonly #schema: SchemaObject;
  readonly #tally: FieldTally;
  readonly #counters = new Map<number, (data: unknown) => Uncount>();
  readonly #samples = new WeakMap<RecordSample, Surveyed>();

  /** `schema` is that of the type's current version. */
  constructor(snapshot: Snapshot, name: string, schema: SchemaObject) {
    this.#snapshot = snapshot;
    this.#name = name;
    this.#schema = schema;
    this.#tally = new FieldTally(schema);
    this.survey = {
      counts: { all: 0, misfits: 0, held: 0 },
      byVersion: {},
      fields: this.#tally.counts,
      hasMoreFields: !this.#tally.isComplete,
      newest: [],
      misfits: [],
      held: [],
    };
  }

  async add(record: RecordView): Promise<Surveyed> {
    const { id, source, version, askedUnder, model, data, issues, held, excluded } = record;
    const among = held ? "held" : excluded ? undefined : issues ? "misfits" : "newest";
    const counter =
      among === "newest"
        ? (this.#counters.get(askedUnder) ?? (await this.#counterFor(askedUnder)))
        : undefined;
    const surveyed: Surveyed = { version, among, uncount: counter?.(data) };
    this.#count(surveyed, 1);
    if (among === undefined) return surveyed;
    const [samples, sample] = [this.survey[among], { id, source, version, model, data, issues }];
    this.#samples.set(sample, surveyed);
    if (among === "newest") samples.unshift(sample);
    else samples.push(sample);
    samples.splice(MAX_SAMPLES[among]);
    return surveyed;
  }

  /** Takes back an `add`. */
  remove(surveyed: Surveyed | undefined): void {
    if (surveyed?.among === undefined) return;
    this.#count(surveyed, -1);
    surveyed.uncount?.();
    const samples = this.survey[surveyed.among];
    const index = samples.findIndex((sample) => this.#samples.get(sample) === surveyed);
    if (index !== -1) samples.splice(index, 1);
  }

  #count({ version, among }: Surveyed, by: number): void {
    const { counts, byVersion } = this.survey;
    if (among === "held" || among === "misfits") counts[among] += by;
    if (among === "held" || among === undefined) return;
    counts.all += by;
    byVersion[version] = (byVersion[version] ?? 0) + by;
  }

  async #counterFor(version: number): Promise<(data: unknown) => Uncount> {
    const { manifest } = this.#snapshot;
    const written = findVersion(manifest, this.#name, version);
    // A version that is newer than the snapshot declares at least what the current one does.
    const counter = written
      ? this.#tally.counterFor(
          (await inspectModule(this.#snapshot, written)).schema,
          await migrationBetween(
            this.#snapshot,
            this.#name,
            version,
            currentVersion(manifest, this.#name).version,
          ),
        )
      : this.#tally.counterFor(this.#schema, []);
    this.#counters.set(version, counter);
    return counter;
  }
}
