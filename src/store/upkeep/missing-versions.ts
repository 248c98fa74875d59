import { canonicalJson, GedankenError } from "../../base/index.js";
import type { Migration } from "../../evolution/index.js";
import { describeVeto, vetoedVersions } from "../gate/vetoes.js";
import { schemaOf } from "../modules/migration-between.js";
import type { Snapshot } from "../snapshot.js";
import { namesOf, successorOf } from "../versions/former-ids.js";
import { ancestry, legsBetween } from "../versions/lineage.js";
import type { Version } from "../versions/manifest.js";
import { label, latestActivated, requireActive, requireVersion, versionsOf } from "../versions/versions.js";

/** A version of the source, with the steps from the one before it in the list, or from the target's. */
export interface MissingVersion {
  readonly version: Version;
  readonly migration: Migration;
}

interface Stores {
  readonly origin: Snapshot;
  readonly target: Snapshot;
  /** Of the target. */
  readonly location: string;
}

/** The versions that lead from the target's active version to the source's. Throws `promote_conflict` if none do. */
export async function missingVersions(name: string, stores: Stores): Promise<MissingVersion[]> {
  const { origin, target, location } = stores;
  const conflict = (cause: string) =>
    new GedankenError("promote_conflict", `Nothing was promoted to ${location}. ${cause}`);
  const goal = requireActive(origin.manifest, name);
  const head = latestActivated(target.manifest, name);
  if (head === undefined) {
    const successor = successorOf(target.manifest, name);
    if (successor !== undefined)
      throw conflict(`There, ${name} was merged into ${successor}. Do the same here, and promote that.`);
    const line = ancestry(origin.manifest, name, goal.version).reverse();
    const former = namesOf({ ...origin.manifest, versions: line }, name).find((other) =>
      latestActivated(target.manifest, other),
    );
    if (former === undefined) return line.map((version) => ({ version, migration: version.migration }));
    throw conflict(
      `There, ${name} is still called ${former}. Rename it first: gedanken merge ${former} --into ${name} --store STORE`,
    );
  }
  if (head.status !== "active")
    throw conflict(
      `There, ${name} is deactivated. To bring it back, first activate its v${head.version} there.`,
    );

  const counterpart = await counterpartOf(head, stores);
  if (counterpart === undefined) {
    throw conflict(
      `Its ${label(head)} (${JSON.stringify(head.reason)}) is not among the versions here, and would be lost. ` +
        "Author the same change here, or roll it back there. You can also author your change there.",
    );
  }
  const legs = legsBetween(origin.manifest, name, counterpart.version, goal.version);
  if (legs.some(({ isBack }) => isBack)) {
    throw conflict(
      `It is at ${label(head)}, and v${goal.version} here does not build on that. Bring this store up to date, or roll back there first.`,
    );
  }
  const missing = legs.map(({ to, migration }) => ({
    version: requireVersion(origin.manifest, name, to),
    migration,
  }));
  const vetoed = vetoedVersions(target.manifest, name).find((other) =>
    missing.some(({ version }) => isCopyOf(other, version)),
  );
  if (vetoed === undefined) return missing;
  throw conflict(`${describeVeto(vetoed)} Roll it back here too, or first activate it there again.`);
}

/** The source's version that the target's stands for: the one it was copied from, or else one that means the same. */
async function counterpartOf(head: Version, { origin, target }: Stores): Promise<Version | undefined> {
  const candidates = versionsOf(origin.manifest, head.name).filter(({ status }) => status !== "draft");
  const meaningOf = async (snapshot: Snapshot, version: Version) =>
    canonicalJson([await schemaOf(snapshot, version), head.base === null ? [] : version.migration]);
  const wanted = await meaningOf(target, head);
  const alike: Version[] = [];
  for (const version of candidates) if ((await meaningOf(origin, version)) === wanted) alike.push(version);
  const copies = candidates.filter((version) => isCopyOf(head, version));
  // Versions with one schema can differ in their units, so only a number may choose between them.
  const found = copies.length > 0 ? copies : alike;
  if (found.length < 2) return found[0];
  return found.find(({ version }) => version === head.version) ?? copies.find((copy) => alike.includes(copy));
}

function isCopyOf(copy: Version, original: Version): boolean {
  return (copy.promotedFrom ?? copy.createdAt) === (original.promotedFrom ?? original.createdAt);
}
