import {
  type Compatibility,
  diffSchemas,
  type Migration,
  type SchemaChange,
} from "../../../evolution/index.js";
import type { OutputType } from "../../../schema/index.js";
import { inspectModule, type LogEntry, type Snapshot, verdictsBetween } from "../../../store/index.js";
import {
  awaitsReview,
  isOvertaken,
  type Manifest,
  type Version,
  versionsOf,
} from "../../../store/versions/index.js";

/** A `pending` draft waits for a person. An `overtaken` one can no longer be activated: another went live first. */
export type VersionState =
  | "active"
  | "pending"
  | "draft"
  | "overtaken"
  | "rejected"
  | "rolled_back"
  | "inactive";

export interface VersionView extends Pick<Version, "version" | "base" | "file" | "reason" | "goal"> {
  readonly state: VersionState;
  readonly migration: Migration;
  readonly isEdited: boolean;
  readonly isLoosened: boolean;
  readonly isBroken: boolean;
  /** Why the module does not load, or why the gate refused the draft. */
  readonly problem?: string;
  /** Against its base, if both modules load. */
  readonly evolution?: Evolution;
  readonly events: readonly LogEntry[];
}

interface Evolution {
  readonly changes: readonly SchemaChange[];
  readonly verdicts: Compatibility;
}

/** A compatibility proof is dear, and the app asks again whenever the store changes. */
const evolutions = new WeakMap<OutputType, { readonly base: OutputType; readonly evolution: Evolution }>();

/** A type's versions, newest first. */
export async function versionViews(
  snapshot: Snapshot,
  name: string,
  log: readonly LogEntry[],
): Promise<VersionView[]> {
  const earlier = new Map<number | null, [Version, OutputType]>();
  const views: VersionView[] = [];
  for (const each of versionsOf(snapshot.manifest, name)) {
    const { version, base, file, reason, goal, migration, status } = each;
    const { outputType, isEdited, error } = await inspectModule(snapshot, each);
    const older = earlier.get(base);
    if (outputType) earlier.set(version, [each, outputType]);
    views.unshift({
      version,
      base,
      file,
      reason,
      goal,
      migration,
      state: versionState(snapshot.manifest, each),
      isEdited,
      isLoosened: each.loosened === true,
      isBroken: error !== undefined,
      // A live version's last error is that of its module, which has just been loaded afresh.
      problem: error ?? (status === "draft" ? (each.lastError ?? undefined) : undefined),
      evolution: older && outputType && (await evolutionBetween(snapshot, older, [each, outputType])),
      events: log.filter((entry) => entry.name === name && entry.version === version),
    });
  }
  return views;
}

export function versionState(manifest: Manifest, version: Version): VersionState {
  if (version.stage === "rejected" || version.stage === "rolled_back") return version.stage;
  if (version.status !== "draft") return version.status;
  if (awaitsReview(manifest, version)) return "pending";
  return isOvertaken(manifest, version) ? "overtaken" : "draft";
}

async function evolutionBetween(
  snapshot: Snapshot,
  [older, base]: [Version, OutputType],
  [newer, outputType]: [Version, OutputType],
): Promise<Evolution> {
  const known = evolutions.get(outputType);
  if (known?.base === base) return known.evolution;
  const changes = diffSchemas(base.jsonSchema, outputType.jsonSchema);
  const evolution = { changes, verdicts: await verdictsBetween(snapshot, { older, newer }) };
  evolutions.set(outputType, { base, evolution });
  return evolution;
}
