import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import {
  coreOf,
  type FieldCandidate,
  inspectModule,
  keyOf,
  recordsRevision,
  type Snapshot,
  type Store,
  type StoreCore,
  takeSnapshot,
} from "../../store/index.js";
import { currentVersion, versionsByName } from "../../store/versions/index.js";
import { LiveType, PATIENCE_MS, type ScanProgress } from "./live-type.js";
import type { RowFilter } from "./table/row-query.js";
import { type RecordSurvey, RecordSurveyor } from "./types/record-surveyor.js";
import {
  candidatesOf,
  reviewedRevision,
  type TypeHeading,
  typeHeading,
  typeRevision,
} from "./types/type-heading.js";
import { type VersionView, versionViews } from "./types/version-views.js";
import { type UnrecordedDocuments, unrecordedDocuments } from "./unrecorded-documents.js";

export interface TypeSummary extends TypeHeading {
  readonly counts: Readonly<Record<RowFilter, number>>;
  readonly progress?: ScanProgress;
}

export interface DatasetOverview {
  /** Changes whenever any view would. */
  readonly revision: string;
  readonly location: string;
  readonly types: readonly TypeSummary[];
  readonly failed: number;
  readonly skipped: number;
}

export interface TypeView {
  readonly summary: TypeSummary;
  /** Of its versions, to refuse a change from a page that shows them otherwise. */
  readonly revision: string;
  readonly versions: readonly VersionView[];
  readonly survey: RecordSurvey;
  readonly candidates: readonly FieldCandidate[];
}

/** The views of a store that others are writing to. It looks for changes only when it is asked for a view. */
export class LiveDataset {
  readonly #store: Store;
  readonly #core: StoreCore;
  readonly #types = new Map<string, { readonly shape: string; readonly live: LiveType }>();
  #unrecorded: { readonly revision: string; readonly documents: UnrecordedDocuments } | undefined;
  #readingUnrecorded: Promise<UnrecordedDocuments> | undefined;

  constructor(store: Store) {
    this.#store = store;
    this.#core = coreOf(store);
  }

  async overview(): Promise<DatasetOverview> {
    const [snapshot, records] = [await takeSnapshot(this.#core), await recordsRevision(this.#core)];
    const names = [...versionsByName(snapshot.manifest).keys()];
    for (const name of this.#types.keys()) if (!names.includes(name)) this.#drop(name);
    const lives = await Promise.all(names.map((name) => this.#follow(snapshot, name, records)));
    const types = await Promise.all(
      lives.map((live, index) => summaryOf(snapshot, names[index] ?? "", live)),
    );
    // Finding them takes a pass over the journal, which must not hold up a large store's first rows.
    await Promise.race([this.unrecorded(), setTimeout(PATIENCE_MS, undefined, { ref: false })]);
    const { failed = [], skipped = [] } = this.#unrecorded?.documents ?? {};
    const state = [
      records,
      this.#unrecorded?.revision,
      snapshot.manifest.versions,
      types,
      lives.map(({ scans, rows }) => [scans, rows.changes]),
    ];
    const revision = createHash("sha256").update(JSON.stringify(state)).digest("base64url");
    return { revision, location: this.#core.location, types, failed: failed.length, skipped: skipped.length };
  }

  async type(name: string): Promise<LiveType> {
    return this.#follow(await takeSnapshot(this.#core), name, await recordsRevision(this.#core));
  }

  async typeView(name: string): Promise<TypeView> {
    const live = await this.type(name);
    const snapshot = await takeSnapshot(this.#core);
    const summary = await summaryOf(snapshot, name, live);
    return {
      summary,
      candidates: await candidatesOf(this.#core, summary),
      revision: await reviewedRevision(snapshot, name),
      versions: await versionViews(snapshot, name, await this.#store.log(name)),
      survey: live.survey ?? new RecordSurveyor(snapshot, name, {}).survey,
    };
  }

  async unrecorded(): Promise<UnrecordedDocuments> {
    const revision = await recordsRevision(this.#core);
    if (this.#unrecorded?.revision === revision) return this.#unrecorded.documents;
    return (this.#readingUnrecorded ??= unrecordedDocuments(this.#core)
      .then((documents) => (this.#unrecorded = { revision, documents }).documents)
      .finally(() => (this.#readingUnrecorded = undefined)));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#types.values()].map(({ live }) => live.close()));
    await this.#readingUnrecorded?.catch(() => {});
  }

  async #follow(snapshot: Snapshot, name: string, records: string): Promise<LiveType> {
    const current = currentVersion(snapshot.manifest, name);
    const { schema, source, error } = await inspectModule(snapshot, current);
    // Another version, or a hand edit, changes the columns and how every record reads.
    const key = keyOf(snapshot.manifest, current);
    const shape = JSON.stringify([current.version, source, error, key]);
    let known = this.#types.get(name);
    if (known?.shape !== shape) {
      this.#drop(name);
      known = { shape, live: new LiveType(this.#core, name, schema, key) };
      this.#types.set(name, known);
    }
    await known.live.follow(`${records} ${typeRevision(snapshot.manifest, name)}`);
    return known.live;
  }

  #drop(name: string): void {
    void this.#types.get(name)?.live.close();
    this.#types.delete(name);
  }
}

async function summaryOf(
  snapshot: Snapshot,
  name: string,
  { rows, progress, problem }: LiveType,
): Promise<TypeSummary> {
  const heading = await typeHeading(snapshot, name);
  return { ...heading, problem: heading.problem ?? problem, counts: rows.counts(), progress };
}
