import { createHash, randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { Mutex } from "../../base/index.js";
import {
  coreOf,
  FailureFeed,
  type FieldCandidate,
  inspectModule,
  keyOf,
  readRuns,
  recordsRevision,
  type RunProgress,
  type Snapshot,
  type Store,
  type StoreCore,
  takeSnapshot,
} from "../../store/index.js";
import { currentVersion, type Manifest, versionsByName } from "../../store/versions/index.js";
import { LiveType, PATIENCE_MS, type ScanProgress } from "./live-type.js";
import type { RowCounts } from "./table/row-index.js";
import type { RecordSurvey } from "./types/record-surveyor.js";
import { candidatesOf, reviewedRevision, type TypeHeading, typeHeading } from "./types/type-heading.js";
import { type TypeFacts, typeFacts } from "./types/type-facts.js";
import { type VersionView, versionViews } from "./types/version-views.js";
import { type UnrecordedDocuments, unrecordedDocuments } from "./unrecorded-documents.js";

export interface TypeSummary extends TypeHeading {
  readonly counts: RowCounts;
  readonly progress?: ScanProgress;
}

export interface DatasetOverview {
  /** Changes whenever any view would, and with each start of the server. */
  readonly revision: string;
  readonly location: string;
  readonly types: readonly TypeSummary[];
  readonly failed: number;
  readonly skipped: number;
  /** The extractions and workers that are going now. They are no part of `revision`. */
  readonly runs: readonly RunProgress[];
}

export interface TypeView extends TypeFacts {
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
  readonly #start = randomUUID();
  readonly #failures: FailureFeed;
  readonly #readingUnrecorded = new Mutex();
  #unrecorded: { readonly revision: string; readonly documents: UnrecordedDocuments } | undefined;
  #manifest: { readonly seen?: Manifest; readonly changes: number } = { changes: 0 };

  constructor(store: Store) {
    this.#store = store;
    this.#core = coreOf(store);
    this.#failures = new FailureFeed(this.#core);
  }

  async overview(): Promise<DatasetOverview> {
    const { snapshot, revision: stored } = await this.#look();
    const names = [...versionsByName(snapshot.manifest).keys()];
    for (const name of this.#types.keys()) if (!names.includes(name)) this.#drop(name);
    const lives = await Promise.all(names.map((name) => this.#follow(snapshot, name, stored)));
    // Finding them first takes a pass over the journal, which must not hold up a large store's rows.
    if (this.#readingUnrecorded.isIdle)
      await Promise.race([this.unrecorded(), setTimeout(PATIENCE_MS, undefined, { ref: false })]);
    const { failed = [], skipped = [] } = this.#unrecorded?.documents ?? {};
    const types = await Promise.all(
      lives.map((live, index) => summaryOf(snapshot, names[index] ?? "", live)),
    );
    const passes = lives.map((live) => [live.passes, live.rows.changes]);
    const state = [this.#start, stored, this.#unrecorded?.revision, types, passes];
    return {
      revision: createHash("sha256").update(JSON.stringify(state)).digest("base64url"),
      location: this.#core.location,
      types,
      failed: failed.length,
      skipped: skipped.length,
      runs: await readRuns(this.#core),
    };
  }

  async type(name: string): Promise<LiveType> {
    const { snapshot, revision } = await this.#look();
    return this.#follow(snapshot, name, revision);
  }

  async typeView(name: string): Promise<TypeView> {
    const live = await this.type(name);
    const snapshot = await takeSnapshot(this.#core);
    const summary = await summaryOf(snapshot, name, live);
    return {
      summary,
      candidates: await candidatesOf(this.#core, summary),
      revision: await reviewedRevision(snapshot, name),
      ...(await typeFacts(snapshot, name, this.#core.folder)),
      versions: await versionViews(snapshot, name, await this.#store.log(name)),
      survey: live.survey,
    };
  }

  unrecorded(): Promise<UnrecordedDocuments> {
    return this.#readingUnrecorded.run(async () => {
      const { revision } = await this.#look();
      if (this.#unrecorded?.revision !== revision)
        this.#unrecorded = { revision, documents: await unrecordedDocuments(this.#core, this.#failures) };
      return this.#unrecorded.documents;
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#types.values()].map(({ live }) => live.close()));
    await this.#readingUnrecorded.drained();
  }

  /** `revision` changes with the manifest and with the journal. */
  async #look(): Promise<{ snapshot: Snapshot; revision: string }> {
    const records = await recordsRevision(this.#core);
    const snapshot = await takeSnapshot(this.#core);
    if (snapshot.manifest !== this.#manifest.seen)
      this.#manifest = { seen: snapshot.manifest, changes: this.#manifest.changes + 1 };
    return { snapshot, revision: `${records} ${this.#manifest.changes}` };
  }

  async #follow(snapshot: Snapshot, name: string, revision: string): Promise<LiveType> {
    const current = currentVersion(snapshot.manifest, name);
    const { schema, source, error } = await inspectModule(snapshot, current);
    // Another version, or a hand edit, changes the columns and how every record reads.
    const key = keyOf(snapshot.manifest, current);
    const shape = JSON.stringify([current.version, current.createdAt, source, error, key]);
    let known = this.#types.get(name);
    if (known?.shape !== shape) {
      this.#drop(name);
      known = { shape, live: new LiveType(this.#core, { snapshot, name, schema, key }, known?.live) };
      this.#types.set(name, known);
    }
    await known.live.follow(revision);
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
