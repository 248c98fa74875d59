import { toPointer } from "../../../base/index.js";
import { declares, listFields, Outline, pathAfter } from "../../../evolution/index.js";
import { foreseeActivation, migrationBetween, schemaOf, type Snapshot } from "../../../store/index.js";
import { isOvertaken, latestActivated, requireVersion, type Version } from "../../../store/versions/index.js";

const MAX_FIELDS = 2000;

/** What activating a version would do. */
export interface VersionEffects {
  /** The fields that the table and the exports would no longer have. */
  readonly lostFields: readonly string[];
  /** The records that it does not accept. For a draft this is left to the gate. */
  readonly misfits: number;
  /** The held answers that would join the dataset. Unknown for a draft that must be rebased first. */
  readonly released?: number;
}

export async function versionEffects(snapshot: Snapshot, target: Version): Promise<VersionEffects> {
  const { manifest } = snapshot;
  const isRebased = isOvertaken(manifest, target);
  // An overtaken draft takes away only what it took from its own base.
  const from =
    isRebased && target.base !== null
      ? requireVersion(manifest, target.name, target.base)
      : latestActivated(manifest, target.name);
  const lostFields = from ? await fieldsLost(snapshot, from, target) : [];
  return { lostFields, ...(isRebased ? { misfits: 0 } : await foreseeActivation(snapshot, target)) };
}

async function fieldsLost(snapshot: Snapshot, from: Version, to: Version): Promise<string[]> {
  const steps = await migrationBetween(snapshot, from.name, from.version, to.version);
  const kept = new Outline(await schemaOf(snapshot, to));
  const lost: string[] = [];
  for (const { path } of listFields(new Outline(await schemaOf(snapshot, from)), MAX_FIELDS).fields) {
    const [pointer, after] = [toPointer(path), pathAfter(path, steps)];
    if (after && declares(kept, after)) continue;
    if (!lost.some((parent) => pointer.startsWith(`${parent}/`))) lost.push(pointer);
  }
  return lost;
}
