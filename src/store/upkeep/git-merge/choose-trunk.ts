import { resolve } from "node:path";
import { readIfPresent } from "../../backends/files/read-file.js";
import type { Manifest, Version } from "../../versions/manifest.js";
import { counterpartIn } from "./unite-manifests.js";

const MAIN_NAMES = ["main", "master"];
/** Of a remote's other branches, only the newest are looked at. */
const MAX_BRANCHES = 30;

/** A side of a merge. One that is only in git's index has no revision. */
interface Candidate {
  readonly revision: string | undefined;
  readonly manifest: Manifest;
}

interface Repository {
  readonly folder: string;
  readonly git: (...args: string[]) => string | undefined;
  readonly manifestAt: (revision: string) => Manifest | undefined;
}

/**
 * Whether `theirs` is the trunk. Of two versions with one number, the one that is more widely shared keeps it, since
 * production and other checkouts may know it by that number. Which side git calls "ours" only breaks a tie.
 */
export function isTheirsTrunk(ours: Candidate, theirs: Candidate, repository: Repository): boolean {
  const hasContested = ours.manifest.versions.some((version) => isContested(version, theirs.manifest));
  const isIn = (revision: string, side: Candidate, other: Candidate): boolean => {
    // With no number at stake, the trunk only decides whose settings and active version prevail.
    if (!hasContested)
      return (
        !!side.revision &&
        repository.git("merge-base", "--is-ancestor", side.revision, revision) !== undefined
      );
    const known = repository.manifestAt(revision);
    return side.manifest.versions.some(
      (version) =>
        isContested(version, other.manifest) && known && counterpartIn(known, version)?.file === version.file,
    );
  };
  for (const revisions of sharedRevisions(repository)) {
    const hasTheirs = revisions.some((revision) => isIn(revision, theirs, ours));
    if (hasTheirs !== revisions.some((revision) => isIn(revision, ours, theirs))) return hasTheirs;
  }
  return false;
}

/** The other side gives its name and number to another version. */
function isContested(version: Version, other: Manifest): boolean {
  return (
    other.versions.some(({ file }) => file === version.file) &&
    counterpartIn(other, version)?.file !== version.file
  );
}

/** The tips of branches in groups, the most widely shared group first. */
function sharedRevisions({ folder, git }: Repository): string[][] {
  const tips = (...args: string[]): string[] =>
    git("for-each-ref", "--format=%(objectname)", ...args)?.match(/\w+/g) ?? [];
  const mainOf = (remote: string): string[] =>
    tips(...["HEAD", ...MAIN_NAMES].map((name) => `refs/remotes/${remote}/${name}`));
  // `git pull URL main` makes no ref. Only FETCH_HEAD says which branch it brought.
  const file = resolve(folder, git("rev-parse", "--git-path", "FETCH_HEAD")?.trim() ?? "FETCH_HEAD");
  const fetched = [...(readIfPresent(file) ?? "").matchAll(/^(\w+)\t.*?\t(?:branch '(.+?)' of )?/gm)];
  return [
    // In a fork, `origin` is one's own copy.
    mainOf("upstream"),
    mainOf("origin"),
    [
      ...mainOf("*"),
      ...fetched.flatMap(([, tip = "", name = ""]) => (MAIN_NAMES.includes(name) ? [tip] : [])),
    ],
    tips(...MAIN_NAMES.map((name) => `refs/heads/${name}`)),
    [
      ...tips("--sort=-committerdate", `--count=${MAX_BRANCHES}`, "refs/remotes"),
      ...(fetched[0]?.slice(1, 2) ?? []),
    ],
  ];
}
