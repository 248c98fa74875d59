import type { Reader, Writer } from "./backends/backend.js";
import type { StoreCore } from "./core.js";
import { type LoadedVersion, loadVersion } from "./modules/load-version.js";
import { Fold, type FoldScope } from "./records/fold.js";
import type { Manifest, Version } from "./versions/manifest.js";

/** The manifest at one moment, with the means to load its versions. */
export interface Snapshot<Access extends Reader = Reader> {
  readonly manifest: Manifest;
  readonly backend: Access;
  load(version: Version): Promise<LoadedVersion>;
  /** The fold over the journal as it is now. A transaction must ask for it before it appends. */
  fold(scope: FoldScope): Promise<Fold>;
}

/** A snapshot that stays true, because no other writer runs. */
export type Transaction = Snapshot<Writer>;

export function takeSnapshot(core: StoreCore): Promise<Snapshot> {
  return snapshotThrough(core, core.backend);
}

export function transact<T>(core: StoreCore, work: (transaction: Transaction) => Promise<T>): Promise<T> {
  return core.backend.write(async (writer) => work(await snapshotThrough(core, writer)));
}

async function snapshotThrough<Access extends Reader>(
  core: StoreCore,
  backend: Access,
): Promise<Snapshot<Access>> {
  return {
    manifest: await backend.readManifest(),
    backend,
    load: (version) => loadVersion(core, backend, version),
    fold: (scope) => core.folds.read(backend, scope),
  };
}
