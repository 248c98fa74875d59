// How an entry of the journal names its version, so that it survives a renumbering or a rename.
import { GedankenError } from "../../base/index.js";
import type { VersionStamp } from "../backends/entries.js";
import { formerHolders, hasMovedVersions, possibleVersions, successorOf } from "./former-ids.js";
import type { Manifest, Version } from "./manifest.js";
import { findVersion, isOvertaken, label, versionsOf } from "./versions.js";

export function stampOf({ name, version, createdAt }: Version): VersionStamp {
  return { name, version, authoredAt: createdAt };
}

/**
 * The version that a stamp stands for, under whichever name and number it has now. Undefined if the manifest lacks it,
 * as on another branch of git: a version that merely has its number may mean other units.
 */
export function stampedVersion(manifest: Manifest, stamp: VersionStamp): Version | undefined {
  const { name, version, authoredAt } = stamp;
  const numbered = findVersion(manifest, name, version);
  if (numbered !== undefined && (authoredAt ?? numbered.createdAt) === numbered.createdAt) return numbered;
  const former = formerHolders(manifest, stamp);
  if (authoredAt === undefined) return former[0];
  const named = versionsOf(manifest, successorOf(manifest, name) ?? name);
  return [...former, ...versionsOf(manifest, name), ...named].find(
    ({ createdAt }) => createdAt === authoredAt,
  );
}

/** The name that the stamp's type has now. */
export function stampedName(manifest: Manifest, stamp: VersionStamp): string {
  return stampedVersion(manifest, stamp)?.name ?? successorOf(manifest, stamp.name) ?? stamp.name;
}

/** The record with the name and number that its version has now. It throws rather than guess between two versions. */
export function restamped<Stamped extends VersionStamp>(manifest: Manifest, record: Stamped): Stamped {
  // A stamp from format 1 may have only a number, which a git merge can leave standing for several versions.
  if (
    record.authoredAt === undefined &&
    hasMovedVersions(manifest) &&
    possibleVersions(manifest, record).length > 1
  ) {
    throw new GedankenError(
      "merge_conflict",
      `There are records of ${label(record)}, and two merged branches each made such a version. Run \`gedanken check --repair\` to sort them out.`,
    );
  }
  const { name, version } = stampedVersion(manifest, record) ?? record;
  return name === record.name && version === record.version ? record : { ...record, name, version };
}

/** What becomes of an outcome with records of these versions, unless a later one replaces it. */
export function stageOfStamps(
  manifest: Manifest,
  stamps: readonly VersionStamp[],
): "live" | "held" | "rejected" | "foreign" {
  let stage: "live" | "held" | "rejected" = "live";
  for (const stamp of stamps) {
    const version = stampedVersion(manifest, stamp);
    if (version === undefined) return "foreign";
    if (version.status === "draft" && stage !== "rejected")
      stage = version.stage === "rejected" ? "rejected" : "held";
  }
  return stage;
}

/** Whether an outcome with records of these versions waits for a review. */
export function isHeld(manifest: Manifest, stamps: readonly VersionStamp[]): boolean {
  return stageOfStamps(manifest, stamps) === "held";
}

/** Whether an outcome with these versions is live or can still pass its review, so that its work need not be redone. */
export function stands(manifest: Manifest, stamps: readonly VersionStamp[]): boolean {
  return stamps.every((stamp) => {
    const version = stampedVersion(manifest, stamp);
    return version !== undefined && version.stage !== "rejected" && !isOvertaken(manifest, version);
  });
}
