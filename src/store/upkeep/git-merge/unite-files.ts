import { GedankenError } from "../../../base/index.js";
import { normalizeSource, type SchemaObject } from "../../../schema/model/index.js";
import { logEntriesIn, parseLine } from "../../backends/files/json-lines.js";
import type { Layout } from "../../backends/files/layout.js";
import { readIfPresent } from "../../backends/files/read-file.js";
import { moduleHash } from "../../modules/module-hash.js";
import type { LogEntry, Manifest, Version } from "../../versions/manifest.js";
import { findVersion, label } from "../../versions/versions.js";
import { type StagedVersion, underNewName } from "../staging.js";
import { hasConflictMarkers, type Side, type Sides } from "./read-sides.js";
import { counterpartIn } from "./unite-manifests.js";

/**
 * The files of a version whose place both sides use, or that has changed its place. Git merges by file name, so it
 * has mixed these up. Undefined where the working tree has them right.
 */
export function filesFromSides(
  version: Version,
  { sides, layout, conflicts }: { sides: Sides; layout: Layout; conflicts: string[] },
): StagedVersion | undefined {
  const isUncontested = [sides.trunk, sides.branch].every(
    ({ manifest }) =>
      counterpartIn(manifest, version) === findVersion(manifest, version.name, version.version),
  );
  const inTree = [layout.module(version), layout.schema(version)].map((file) => ({
    file,
    text: readIfPresent(file),
  }));
  if (isUncontested && inTree.every(({ text }) => text !== undefined)) {
    const conflicted = inTree.find(({ text }) => hasConflictMarkers(text));
    if (conflicted === undefined) return undefined;
    throw new GedankenError(
      "merge_conflict",
      `Both branches edited ${conflicted.file} by hand. Resolve git's conflict in that file, and then run \`gedanken check --repair\` again.`,
    );
  }

  const [base, ours, theirs] = [sides.base, sides.trunk, sides.branch].map((side) => filesIn(side, version));
  const hasEdit = (files: StagedVersion | undefined): files is StagedVersion =>
    files !== undefined && moduleHash(files.source) !== files.version.hash && files.source !== base?.source;
  if (hasEdit(ours) && hasEdit(theirs) && ours.source !== theirs.source) {
    conflicts.push(
      `Both branches edited the module of ${label(version)}, and ${version.file} has the edits of one. Copy in those of the other from its ${theirs.version.file}, which is in git.`,
    );
  }
  const files = [ours, theirs].find(hasEdit) ?? ours ?? theirs;
  if (files === undefined) {
    throw new GedankenError(
      "store_damaged",
      `The module or the schema of ${label(version)} was never committed. Abort the merge, and commit it on its branch.`,
    );
  }
  return files.version.name === version.name
    ? { ...files, version }
    : underNewName({ ...version, hash: files.version.hash }, files);
}

function filesIn({ manifest, read }: Side, wanted: Version): StagedVersion | undefined {
  const version = counterpartIn(manifest, wanted);
  if (version === undefined) return undefined;
  const source = read(version.file);
  const authored = parseLine(read(`schemas/${version.name}.v${version.version}.json`) ?? "");
  if (source === undefined || authored === undefined) return undefined;
  return { version, authored: authored as SchemaObject, source: normalizeSource(source) };
}

/** The trunk's log, and then the branch's new lines with the numbers that its versions have now. */
export function uniteLogs({ base, trunk, branch }: Sides, united: Manifest): LogEntry[] {
  const entriesOf = (side: Side) => logEntriesIn(side.read("log.jsonl"));
  const kept = entriesOf(trunk);
  const known = new Set([...kept, ...entriesOf(base)].map((entry) => JSON.stringify(entry)));
  const added = entriesOf(branch).filter((entry) => !known.has(JSON.stringify(entry)));
  const renumbered = added.map((entry) => {
    const now = (number: number | undefined) =>
      counterpartIn(united, findVersion(branch.manifest, entry.name ?? "", number ?? 0));
    const { name, version } = now(entry.version) ?? entry;
    const [from, previous] = [
      now(entry.base)?.version ?? entry.base,
      now(entry.previous)?.version ?? entry.previous,
    ];
    return { ...entry, name, version, base: from, previous };
  });
  return [...kept, ...renumbered];
}
