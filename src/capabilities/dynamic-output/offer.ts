import type { GedankenError, Issue, JsonValue } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import { indexTypes, type TypeIndex, type TypeQuery } from "../../search/index.js";
import {
  type ActiveSchema,
  activeSchemas,
  type DraftId,
  headVersion,
  headVersions,
  loadForShowing,
  loadOutputType,
  type Snapshot,
  type StoreCore,
  takeSnapshot,
} from "../../store/index.js";
import { findVersion, type Manifest, type Version } from "../../store/versions/index.js";

/** With more types than a run can be offered, it gets this many that match its input. */
const MAX_MATCHED = 5;

/** How a run came by one of its own drafts. Pauses store it. */
export type OwnDraft = {
  /** Of the draft's module as generated. It tells when the number has come to mean another draft. */
  readonly hash?: string;
  /** The head that it was built on. */
  readonly head?: number | null;
  /** Present if it was made by changes alone. */
  readonly changes?: readonly JsonValue[];
  readonly reason?: string;
};

/** A type that one run wrote for other inputs than its own. It is in no store until an answer is given under it. */
export interface ProposedType {
  readonly outputType: OutputType;
  readonly reason: string;
  readonly key?: readonly string[];
}

export type OfferState = {
  readonly types: readonly (readonly [name: string, version: number])[];
  readonly authored: readonly string[];
  readonly drafts: readonly OwnDraft[];
  readonly shown: readonly (readonly [name: string, version: number])[];
  readonly knownNames: readonly string[];
};

/**
 * What one run has been shown of the store, and so what it may answer with and build on. A type's "head" is the version
 * that agents build on: its draft that awaits review, if it has one, or else its active version.
 */
export class Offer {
  /** The version that each name stands for in this run: the run's own draft, or else the head. */
  readonly types = new Map<string, OutputType>();
  /** The names whose version on offer this run authored, the latest last. */
  readonly authored = new Map<string, OwnDraft>();
  /** The head of each name, as the model last saw it. */
  readonly shown = new Map<string, number>();
  /** The names that had a head when the model last saw the list. */
  readonly knownNames = new Set<string>();
  /** Why a name's module did not load. It stays on offer by its stored schema, so that it gets no duplicate. */
  readonly faults = new Map<string, GedankenError>();
  /** The head of each name on offer, which stays here while the run has a draft of its own in `types`. */
  readonly #shared = new Map<string, OutputType>();
  readonly #core: StoreCore;

  constructor(core: StoreCore) {
    this.#core = core;
  }

  /** Offers the types that the model has not heard of: all if there are at most `most`, or else a few that match. */
  async addUnknown(snapshot: Snapshot, query: TypeQuery, most = MAX_MATCHED): Promise<OutputType[]> {
    let unknown = headVersions(snapshot.manifest).filter(({ name }) => !this.knownNames.has(name));
    if (unknown.length > most) {
      const ranked = (await typeIndexOf(this.#core, snapshot)).match(
        query,
        this.knownNames.size + MAX_MATCHED,
      );
      // The index has only active types, and a type that awaits its first review must not get a rival.
      const unreviewed = unknown.filter(({ base, status }) => status === "draft" && base === null);
      const best = new Set([
        ...ranked.filter((name) => !this.knownNames.has(name)).slice(0, MAX_MATCHED),
        ...unreviewed.slice(0, MAX_MATCHED).map(({ name }) => name),
      ]);
      unknown = unknown.filter(({ name }) => best.has(name));
    }
    this.noteList(snapshot.manifest);
    const added: OutputType[] = [];
    for (const version of unknown) added.push(await this.addShared(snapshot, version));
    return added;
  }

  /** Offers the name's head in the place of whatever was on offer, which goes if there is none. */
  async addHead(snapshot: Snapshot, name: string): Promise<OutputType | undefined> {
    const head = headVersion(snapshot.manifest, name);
    this.remove(name);
    return head && this.addShared(snapshot, head);
  }

  /** Offers an active version or a pending draft. */
  async addShared(snapshot: Snapshot, version: Version): Promise<OutputType> {
    const { outputType, fault } = await loadForShowing(this.#core, snapshot, version);
    if (fault !== undefined) this.faults.set(version.name, fault);
    this.types.set(version.name, outputType);
    this.#shared.set(version.name, outputType);
    this.shown.set(version.name, version.version);
    this.knownNames.add(version.name);
    return outputType;
  }

  addProposed({ outputType }: ProposedType): OutputType {
    this.types.set(outputType.name, outputType);
    this.#shared.set(outputType.name, outputType);
    return outputType;
  }

  /** Whether the type on offer is a proposed one, which no store holds. */
  isProposed(name: string): boolean {
    return this.types.has(name) && !this.shown.has(name) && !this.authored.has(name);
  }

  /** The type as the model last saw it, without the run's own changes. */
  seen(name: string): OutputType | undefined {
    return this.#shared.get(name);
  }

  async addOwn(snapshot: Snapshot, version: Version, draft: OwnDraft): Promise<OutputType> {
    const { name, hash } = version;
    this.types.delete(name);
    this.authored.delete(name);
    this.authored.set(name, { ...draft, hash });
    const outputType = await loadOutputType(this.#core, snapshot, version);
    this.types.set(name, outputType);
    return outputType;
  }

  ownDraft(name: string): DraftId | undefined {
    const [hash, version] = [this.authored.get(name)?.hash, this.types.get(name)?.version];
    return hash === undefined || version === undefined ? undefined : { name, version, hash };
  }

  /** The types on offer, as they are without the run's own drafts. */
  sharedTypes(): OutputType[] {
    return [...this.#shared.values()];
  }

  remove(name: string): void {
    this.#shared.delete(name);
    this.types.delete(name);
    this.authored.delete(name);
  }

  noteList(manifest: Manifest): void {
    for (const { name } of headVersions(manifest)) this.knownNames.add(name);
  }

  save(): OfferState {
    return {
      types: [...this.types].map(([name, { version }]) => [name, version]),
      authored: [...this.authored.keys()],
      drafts: [...this.authored.values()],
      shown: [...this.shown],
      knownNames: [...this.knownNames],
    };
  }

  async restore({ types, authored, drafts, shown, knownNames }: OfferState): Promise<void> {
    const snapshot = await takeSnapshot(this.#core);
    for (const [name, number] of types) {
      // A draft may have been compacted away during the pause.
      const version = findVersion(snapshot.manifest, name, number);
      if (version !== undefined)
        this.types.set(name, (await loadForShowing(this.#core, snapshot, version)).outputType);
    }
    for (const [index, name] of authored.entries())
      if (this.types.has(name)) this.authored.set(name, drafts[index] ?? {});
    for (const [name, number] of shown) this.shown.set(name, number);
    for (const [name, type] of this.types)
      if (this.shown.get(name) === type.version) this.#shared.set(name, type);
    for (const name of knownNames) this.knownNames.add(name);
  }
}

const indexes = new WeakMap<StoreCore, { schemas: readonly ActiveSchema[]; index: TypeIndex }>();

/** An index of the active types, rebuilt when they change. */
export async function typeIndexOf(core: StoreCore, snapshot: Snapshot): Promise<TypeIndex> {
  const schemas = await activeSchemas(core, snapshot);
  const cached = indexes.get(core);
  if (cached?.schemas.length === schemas.length && schemas.every((each, at) => each === cached.schemas[at]))
    return cached.index;
  const index = indexTypes(schemas);
  indexes.set(core, { schemas, index });
  return index;
}

export async function duplicateWarnings(
  core: StoreCore,
  snapshot: Snapshot,
  { version, outputType }: { version: Version; outputType: OutputType },
): Promise<Issue[]> {
  const isNewType = version.base === null && !headVersion(snapshot.manifest, version.name);
  const other = isNewType ? (await typeIndexOf(core, snapshot)).nearDuplicate(outputType) : undefined;
  if (other === undefined) return [];
  const message = `This is much like the existing type ${other}. If the input is of that kind, use or extend ${other} instead.`;
  return [{ code: "near_duplicate", path: "", message }];
}
