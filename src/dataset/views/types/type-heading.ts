import { createHash } from "node:crypto";
import {
  type FieldCandidate,
  inspectModule,
  listCandidates,
  listMappings,
  type Snapshot,
  type StoreCore,
} from "../../../store/index.js";
import { currentVersion, type Manifest, versionsOf } from "../../../store/versions/index.js";
import { versionState, type VersionState } from "./version-views.js";

const MAX_CANDIDATES = 200;

/** What stands at the top of a type's page. */
export interface TypeHeading {
  readonly name: string;
  readonly description?: string;
  /** The active version, the one that was active last or, of a type that never was, the newest draft. */
  readonly version: number;
  readonly state: VersionState;
  /** The draft that waits for a person. */
  readonly pending?: number;
  /** Why that version's module, or the records, cannot be read. */
  readonly problem?: string;
}

export async function typeHeading(snapshot: Snapshot, name: string): Promise<TypeHeading> {
  const { manifest } = snapshot;
  const current = currentVersion(manifest, name);
  const { schema, error } = await inspectModule(snapshot, current);
  return {
    name,
    description: schema.description,
    version: current.version,
    state: versionState(manifest, current),
    pending: versionsOf(manifest, name).findLast((each) => versionState(manifest, each) === "pending")
      ?.version,
    problem: error,
  };
}

/** The commonest facts that the type's records keep in their `extras`. None while its module does not load. */
export async function candidatesOf(
  core: StoreCore,
  { name, problem }: TypeHeading,
): Promise<FieldCandidate[]> {
  return problem === undefined ? (await listCandidates(core, name)).slice(0, MAX_CANDIDATES) : [];
}

/** Changes when a version of the type is added, or changes its state. A note of a refusal does not change it. */
function typeRevision(manifest: Manifest, name: string): string {
  const states = versionsOf(manifest, name).map((each) => [
    each.version,
    each.hash,
    each.activatedAt,
    versionState(manifest, each),
  ]);
  return createHash("sha256").update(JSON.stringify(states)).digest("base64url").slice(0, 16);
}

/** Like `typeRevision`, and also changes with a hand edit of a module or a mapping: all that a person decides on. */
export async function reviewedRevision(snapshot: Snapshot, name: string): Promise<string> {
  const hash = createHash("sha256").update(typeRevision(snapshot.manifest, name));
  for (const version of versionsOf(snapshot.manifest, name))
    hash.update((await inspectModule(snapshot, version)).source ?? "");
  for (const { version, mapping } of (await listMappings(snapshot)).mappings)
    if (version?.name === name) hash.update(JSON.stringify(mapping));
  return hash.digest("base64url").slice(0, 16);
}
