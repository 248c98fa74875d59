import { generateModule } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { Reader, Writer } from "../backends/backend.js";
import type { StoreCore } from "../core.js";
import { loadVersion, type ModuleCache } from "../modules/load-version.js";
import { moduleHash } from "../modules/module-hash.js";
import { FoldCache } from "../records/fold.js";
import type { Snapshot } from "../snapshot.js";
import { moduleFile } from "../versions/former-ids.js";
import type { Manifest, Version } from "../versions/manifest.js";

export interface StagedVersion {
  readonly version: Version;
  readonly authored: SchemaObject;
  readonly source: string;
}

/** Versions that are not written yet, so that the gate can judge a change of several before any of it is made. */
export class Staging {
  readonly #staged = new Map<string, StagedVersion>();
  readonly #reader: Reader;
  readonly #folds: FoldCache;
  readonly #cache: ModuleCache;

  constructor(core: StoreCore, reader: Reader) {
    this.#cache = { backend: core.backend, loaded: new Map() };
    this.#reader = reader;
    this.#folds = core.folds;
  }

  get versions(): StagedVersion[] {
    return [...this.#staged.values()];
  }

  add(staged: StagedVersion): void {
    this.#staged.set(staged.version.file, staged);
    this.#cache.loaded.delete(staged.version.file);
  }

  /** The store as it would be with this manifest. */
  snapshot(manifest: Manifest): Snapshot {
    const reader = this.#reader;
    const keepsCode = this.#cache.backend.folder !== undefined;
    const backend: Reader = {
      readManifest: async () => manifest,
      readSchema: async (id) => this.#staged.get(moduleFile(id))?.authored ?? reader.readSchema(id),
      readModule: async (id) =>
        keepsCode ? (this.#staged.get(moduleFile(id))?.source ?? reader.readModule(id)) : undefined,
      readMappings: () => reader.readMappings(),
      openJournal: (name) => reader.openJournal(name),
    };
    return {
      manifest,
      backend,
      load: (version) => loadVersion(this.#cache, backend, version),
      fold: (scope) => this.#folds.read(backend, scope),
    };
  }

  /** They count once a saved manifest lists them. */
  async write(writer: Writer): Promise<void> {
    for (const { version, authored, source } of this.versions)
      await writer.addVersion(version, authored, source);
  }
}

/** A version whose type now has another name. A generated module exports the new one, and an edited one stays as it is. */
export function underNewName(
  version: Version,
  { authored, source }: { authored: SchemaObject; source: string | undefined },
): StagedVersion {
  const generated = generateModule(authored, version);
  const [oldHash, hash] = [version.hash, moduleHash(generated)];
  const isEdited = source !== undefined && moduleHash(source) !== oldHash;
  const { lostEdits } = version;
  return {
    version: {
      ...version,
      hash,
      lostEdits: lostEdits?.hash === oldHash ? { ...lostEdits, hash } : lostEdits,
    },
    authored,
    source: isEdited ? source : generated,
  };
}
