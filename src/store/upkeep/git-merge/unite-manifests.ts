import { canonicalJson, getField } from "../../../base/index.js";
import { identityOf, movedTo } from "../../versions/former-ids.js";
import { descendsFrom } from "../../versions/lineage.js";
import type { Manifest, Version } from "../../versions/manifest.js";
import { timeAfter } from "../../versions/status-changes.js";
import { fromListed, stateOf, SUPERSEDED, toListed, withState } from "../../versions/version-state.js";
import {
  allVersions,
  findVersion,
  highestVersion,
  isOvertaken,
  label,
  latestActivated,
  versionsByName,
  versionsOf,
  withVersions,
} from "../../versions/versions.js";

type Manifests = Readonly<Record<"base" | "trunk" | "branch", Manifest>>;

/** A version that the other side's has overtaken, and the last one that the two have in common. */
export interface Divergence {
  readonly tip: Version;
  readonly fork: Version | undefined;
}

export interface United {
  /** Every version of both sides. Where both have moved a type on, the trunk's version is the active one. */
  readonly manifest: Manifest;
  /** The versions that were active on their side, and then the drafts that were open there. */
  readonly divergences: readonly Divergence[];
  /** What the two sides decided differently, for a person to settle. */
  readonly conflicts: readonly string[];
}

/** The version as another manifest has it, under whichever name and number. */
export function counterpartIn(manifest: Manifest, version: Version | undefined): Version | undefined {
  return (
    version &&
    manifest.versions.find(
      (other) => other.createdAt === version.createdAt && identityOf(other) === identityOf(version),
    )
  );
}

/** A three-way merge of manifests. The branch's new versions are numbered after the trunk's. */
export function uniteManifests(sides: Manifests): United {
  const { base, trunk, branch } = sides;
  const conflicts: string[] = [];
  const divergences: Divergence[] = [];
  let manifest: Manifest = { ...trunk, settings: uniteSettings(sides, conflicts) };
  for (const version of allVersions(branch))
    manifest = withVersions(manifest, [placed(manifest, version, sides)]);
  for (const [name, number] of Object.entries(branch.dropped ?? {})) {
    const highest = Math.max(number, getField(manifest.dropped ?? {}, name) ?? 0);
    manifest = { ...manifest, dropped: { ...manifest.dropped, [name]: highest } };
  }

  const standingOf = (version: Version | undefined) => version && `${identityOf(version)} ${version.status}`;
  for (const name of versionsByName(branch).keys()) {
    const [before, theirs] = [latestActivated(base, name), latestActivated(branch, name)];
    const [fork, tip] = [counterpartIn(manifest, before), counterpartIn(manifest, theirs)];
    if (theirs === undefined || tip === undefined || standingOf(theirs) === standingOf(before)) continue;
    const ours = latestActivated(trunk, tip.name);
    let head = ours ?? theirs;
    const grew = (version: Version) => fork === undefined || descendsFrom(manifest, version, fork);
    if (
      ours === undefined ||
      standingOf(ours) === standingOf(before) ||
      standingOf(ours) === standingOf(theirs)
    ) {
      head = theirs;
    } else if (ours.status !== "active" || theirs.status !== "active" || !grew(ours) || !grew(tip)) {
      conflicts.push(
        `One branch left ${label(ours)} ${ours.status}, and the other ${label(tip)} ${theirs.status}; neither builds on what the other did. The first holds. If you want the second, use \`gedanken activate\` or \`gedanken deactivate\`.`,
      );
    } else if (descendsFrom(manifest, tip, ours)) head = theirs;
    else if (!descendsFrom(manifest, ours, tip)) divergences.push({ tip, fork });
    manifest = withHead(manifest, counterpartIn(manifest, head) ?? tip, head);
  }
  return { manifest, divergences: [...divergences, ...openDrafts(manifest, sides)], conflicts };
}

/** A version of the branch, as the united manifest is to have it. */
function placed(manifest: Manifest, version: Version, { base, branch }: Manifests): Version {
  const here = (number: number) => counterpartIn(manifest, findVersion(branch, version.name, number));
  const shared = counterpartIn(manifest, version);
  if (shared === undefined) {
    // The trunk may have renamed the type that it builds on.
    const { name } = (version.base === null ? undefined : here(version.base)) ?? version;
    const number = Math.max(name === version.name ? version.version : 0, highestVersion(manifest, name) + 1);
    // A type that the branch merged into this version comes later in the list, at the same distance.
    return movedTo(version, { name, version: number }, (other) =>
      other > version.version ? other + number - version.version : here(other)?.version,
    );
  }
  const theirs = movedTo(version, shared, (other) => here(other)?.version ?? other);
  const { name, version: number, file, base: from, hash } = shared;
  const once = <T>(items: readonly T[], keyOf: (item: T) => unknown) =>
    items.length > 0
      ? items.filter((item, index) => items.findIndex((other) => keyOf(other) === keyOf(item)) === index)
      : undefined;
  return {
    ...fromListed(
      uniteFields(
        toListed(counterpartIn(base, version) ?? shared),
        toListed(shared),
        toListed(counterpartIn(base, version) ? theirs : shared),
      ),
    ),
    name,
    version: number,
    file,
    base: from,
    hash,
    formerly: once([...(shared.formerly ?? []), ...(theirs.formerly ?? [])], label),
    merges: once([...(shared.merges ?? []), ...(theirs.merges ?? [])], (merged) => merged.version),
  };
}

/** Makes `head` the version that reads the type's records, with the status that its side gave it. */
function withHead(manifest: Manifest, head: Version, onItsSide: Version): Manifest {
  const others = versionsOf(manifest, head.name).filter(
    (other) => other !== head && other.status !== "draft",
  );
  const latest = others
    .map(({ activatedAt }) => activatedAt ?? "")
    .sort()
    .at(-1);
  return withVersions(manifest, [
    ...others.map((other) => (other.status === "active" ? withState(other, SUPERSEDED) : other)),
    withState({ ...head, activatedAt: timeAfter(latest, head.activatedAt ?? undefined) }, stateOf(onItsSide)),
  ]);
}

/** Each side's newest draft of a type, if it is new there and could still be activated. */
function openDrafts(manifest: Manifest, { base, trunk, branch }: Manifests): Divergence[] {
  return [trunk, branch].flatMap((side) =>
    [...versionsByName(side).values()].flatMap((versions) => {
      const draft = versions.findLast(
        (version) =>
          version.status === "draft" && version.stage !== "rejected" && !isOvertaken(side, version),
      );
      const tip = counterpartIn(base, draft) ? undefined : counterpartIn(manifest, draft);
      return tip ? { tip, fork: findVersion(manifest, tip.name, tip.base ?? 0) } : [];
    }),
  );
}

function uniteSettings({ base, trunk, branch }: Manifests, conflicts: string[]): Manifest["settings"] {
  const unite = (name?: string) => {
    const [old = {}, ours = {}, theirs = {}] = [base, trunk, branch].map(({ settings }) =>
      name === undefined ? settings.all : getField(settings.byName, name),
    );
    return uniteFields(old, ours, theirs, (key, kept, other) =>
      conflicts.push(
        `For ${name ?? "all types"}, one branch set ${key} to ${String(kept)} and the other to ${String(other)}. The first holds. Change it with \`gedanken config\`.`,
      ),
    );
  };
  const names = new Set([trunk, branch].flatMap(({ settings }) => Object.keys(settings.byName)));
  return { all: unite(), byName: Object.fromEntries([...names].map((name) => [name, unite(name)])) };
}

/** Takes each field from the side that changed it, and from ours if both did. */
function uniteFields<Fields extends object>(
  base: Fields,
  ours: Fields,
  theirs: Fields,
  onConflict?: (key: string, ours: unknown, theirs: unknown) => void,
): Fields {
  const isSame = (a: unknown, b: unknown) => canonicalJson([a]) === canonicalJson([b]);
  const united = { ...ours };
  for (const key of Object.keys({ ...ours, ...theirs }) as (keyof Fields & string)[]) {
    if (isSame(base[key], ours[key])) united[key] = theirs[key];
    else if (!isSame(base[key], theirs[key]) && !isSame(ours[key], theirs[key]))
      onConflict?.(key, ours[key], theirs[key]);
  }
  return Object.fromEntries(Object.entries(united).filter(([, value]) => value !== undefined)) as Fields;
}
