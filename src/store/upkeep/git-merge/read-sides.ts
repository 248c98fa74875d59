import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { gitIn } from "../../backends/files/git.js";
import { EMPTY_MANIFEST, type Manifest } from "../../versions/manifest.js";
import { parseManifest } from "../../versions/parse-manifest.js";
import { isTheirsTrunk } from "./choose-trunk.js";

const MANIFEST = "manifest.json";

/** A store's folder as one commit has it. */
export interface Side {
  /** Undefined for a side that is only in git's index. */
  readonly revision: string | undefined;
  readonly manifest: Manifest;
  /** By its path in the folder. */
  readonly read: (path: string) => string | undefined;
}

export interface Sides {
  readonly base: Side;
  /** The side that is more widely shared, whose versions keep their numbers. */
  readonly trunk: Side;
  readonly branch: Side;
}

export function hasConflictMarkers(text: string | undefined): boolean {
  return text !== undefined && /^<{7}[^]*^>{7}/m.test(text);
}

/** The sides of the merge, rebase or cherry-pick that git has stopped in, if any. */
export function readSides(folder: string): Sides | undefined {
  const git = gitIn(folder);
  const commit = (revision: string) => git("rev-parse", "--quiet", "--verify", `${revision}^{commit}`);
  const at = (revision: string | undefined): Side =>
    sideOf((path) => revision && git("cat-file", "blob", `${revision}:./${path}`), revision);
  // A merge may have been committed with its markers, and then its first parent stands for it.
  const manifestAt = (revision: string) =>
    soundManifest(folder, revision) ?? soundManifest(folder, `${revision}^`);
  const ordered = (base: Side, ours: Side, theirs: Side): Sides =>
    isTheirsTrunk(ours, theirs, { folder, git, manifestAt })
      ? { base, trunk: theirs, branch: ours }
      : { base, trunk: ours, branch: theirs };
  const merging = (ours: string, theirs: string): Sides =>
    ordered(at(git("merge-base", ours, theirs)?.trim()), at(ours), at(theirs));

  if (commit("HEAD") === undefined) return undefined;
  if (commit("MERGE_HEAD")) return merging("HEAD", "MERGE_HEAD");
  // REBASE_HEAD can outlive its rebase.
  const isRebasing = ["rebase-merge", "rebase-apply"].some((name) =>
    existsSync(resolve(folder, git("rev-parse", "--git-path", name)?.trim() ?? name)),
  );
  const picked = [...(isRebasing ? ["REBASE_HEAD"] : []), "CHERRY_PICK_HEAD"].find(commit);
  if (picked) return ordered(at(`${picked}^`), at("HEAD"), at(picked));
  // `git stash pop` and `git merge --squash` name no commit, and leave their side only in the index.
  if (git("ls-files", "--unmerged", MANIFEST)) {
    const staged = (stage: number, path: string) => git("cat-file", "blob", `:${stage}:./${path}`);
    const theirs = sideOf((path) => staged(3, path) ?? staged(0, path));
    return ordered(
      sideOf((path) => staged(1, path)),
      at("HEAD"),
      theirs,
    );
  }
  const isCommitted = commit("HEAD^2") && hasConflictMarkers(git("cat-file", "blob", `HEAD:./${MANIFEST}`));
  return isCommitted ? merging("HEAD^1", "HEAD^2") : undefined;
}

/** The manifest that this checkout had before its last merge, rebase or pull. */
export function manifestBeforeMerge(folder: string): Manifest | undefined {
  const text = gitIn(folder)("cat-file", "blob", `ORIG_HEAD:./${MANIFEST}`);
  return text === undefined || hasConflictMarkers(text) ? undefined : manifestOf(text, "ORIG_HEAD");
}

/** Undefined if the commit has none, or one that this release cannot read. */
function soundManifest(folder: string, revision: string): Manifest | undefined {
  try {
    return manifestOf(gitIn(folder)("cat-file", "blob", `${revision}:./${MANIFEST}`) ?? "", revision);
  } catch {
    return undefined;
  }
}

function sideOf(read: Side["read"], revision?: string): Side {
  const text = read(MANIFEST);
  return { manifest: text ? manifestOf(text, revision ?? "the index") : EMPTY_MANIFEST, read, revision };
}

function manifestOf(text: string, revision: string): Manifest {
  return parseManifest(text, `${MANIFEST} in ${revision}`, "Abort the merge, and repair that branch first.");
}
