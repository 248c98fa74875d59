import {
  FORMAT_VERSION,
  type ListedVersion,
  type Manifest,
  type Version,
  type VersionFacts,
  type VersionState,
} from "./manifest.js";

export const SUPERSEDED: VersionState = { status: "inactive", stage: "superseded" };

export function withState(version: Version, state: VersionState): Version {
  return ordered(factsOf(version), state);
}

export function stateOf(version: Version): VersionState {
  return stateIn(toListed(version));
}

export function fromListed(listed: ListedVersion): Version {
  const { awaitingReview, resumable, retired, rolledBack, rejected, ...facts } = listed;
  return ordered(facts, stateIn(listed));
}

export function toListed(version: Version): ListedVersion {
  return {
    ...ordered(factsOf(version), { status: version.status }),
    ...(version.stage === "pending" && { awaitingReview: true }),
    ...(version.stage === "resumable" && { resumable: true }),
    ...(version.stage === "rejected" && { rejected: version.why }),
    ...(version.stage === "rolled_back" && { rolledBack: version.why }),
    ...(version.stage === "deactivated" && { retired: { by: version.by, reason: version.why } }),
  };
}

/** The manifest as it is written. */
export function storedManifest(manifest: Manifest): object {
  return { ...manifest, formatVersion: FORMAT_VERSION, versions: manifest.versions.map(toListed) };
}

function stateIn({
  status,
  awaitingReview,
  resumable,
  retired,
  rolledBack,
  rejected,
}: ListedVersion): VersionState {
  if (status === "active") return { status, stage: "live" };
  if (status === "draft") {
    if (rejected !== undefined) return { status, stage: "rejected", why: rejected };
    return { status, stage: awaitingReview ? "pending" : resumable ? "resumable" : "open" };
  }
  if (rolledBack !== undefined) return { status, stage: "rolled_back", why: rolledBack };
  return retired ? { status, stage: "deactivated", by: retired.by, why: retired.reason } : SUPERSEDED;
}

function factsOf(version: Version): VersionFacts {
  const { status, stage, why, by, ...facts } = { why: "", by: "", ...version };
  return facts;
}

/** The status stands third, as it always has, so that a rewritten manifest makes a small diff. */
function ordered<State extends object>(
  { name, version, ...facts }: VersionFacts,
  state: State,
): VersionFacts & State {
  return { name, version, ...state, ...facts, ...state };
}
