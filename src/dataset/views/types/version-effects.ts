import { toPointer } from "../../../base/index.js";
import { declares, listFields, type Migration, Outline, pathAfter } from "../../../evolution/index.js";
import {
  foreseeActivation,
  type Foresight,
  migrationBetween,
  schemaOf,
  type Snapshot,
} from "../../../store/index.js";
import { isOvertaken, latestActivated, requireVersion, type Version } from "../../../store/versions/index.js";

const MAX_FIELDS = 2000;

/** What activating a version would do. */
export interface VersionEffects extends Foresight {
  /** The fields that the table and the exports would no longer have. */
  readonly lostFields: readonly string[];
  /** It goes forward and moves no value, so a draft that it overtakes can be rebased on it. */
  readonly isAdditive: boolean;
}

export async function versionEffects(snapshot: Snapshot, target: Version): Promise<VersionEffects> {
  const { manifest } = snapshot;
  // An overtaken draft takes away only what it took from its own base.
  const from =
    isOvertaken(manifest, target) && target.base !== null
      ? requireVersion(manifest, target.name, target.base)
      : (latestActivated(manifest, target.name) ?? target);
  const steps = await migrationBetween(snapshot, target.name, from.version, target.version);
  return {
    ...(await foreseeActivation(snapshot, target)),
    lostFields: await fieldsLost(snapshot, [from, target], steps),
    isAdditive: steps.length === 0 && target.version >= from.version,
  };
}

async function fieldsLost(
  snapshot: Snapshot,
  [from, to]: [Version, Version],
  steps: Migration,
): Promise<string[]> {
  const kept = new Outline(await schemaOf(snapshot, to));
  const lost: string[] = [];
  for (const { path } of listFields(new Outline(await schemaOf(snapshot, from)), MAX_FIELDS).fields) {
    const [pointer, after] = [toPointer(path), pathAfter(path, steps)];
    if (after && declares(kept, after)) continue;
    if (!lost.some((parent) => pointer.startsWith(`${parent}/`))) lost.push(pointer);
  }
  return lost;
}
