import { mkdirSync, rmSync } from "node:fs";
import { GedankenError } from "../../../base/index.js";
import type { Writer } from "../../backends/backend.js";
import { replaceFile } from "../../backends/files/durable.js";
import { keepBackup } from "../../backends/files/keep-backup.js";
import type { Layout } from "../../backends/files/layout.js";
import { readIfPresent } from "../../backends/files/read-file.js";
import type { StoreCore } from "../../core.js";
import { currentPerson, logEntry } from "../../versions/actor.js";
import type { Manifest, Version } from "../../versions/manifest.js";
import type { Change } from "../../versions/status-changes.js";
import { toListed } from "../../versions/version-state.js";
import {
  activeVersion,
  findVersion,
  isOvertaken,
  label,
  versionsOf,
  withVersions,
} from "../../versions/versions.js";
import { Staging } from "../staging.js";
import { stampRecords } from "../stamp-records.js";
import { readSides, type Sides } from "./read-sides.js";
import { type Rebased, rebaseVersion } from "./rebase-version.js";
import { filesFromSides, uniteLogs } from "./unite-files.js";
import { counterpartIn, uniteManifests } from "./unite-manifests.js";

export interface Resolved {
  readonly repairs: readonly string[];
  /** What a person must still decide. The store is sound as it is. */
  readonly conflicts: readonly string[];
}

/**
 * Resolves the store's part of a merge that git has stopped in, from the commits of both sides. Undefined if there is
 * none to resolve. `current` is the working tree's manifest, if that is sound. The manifest is written last, so a run
 * that is killed is simply done again.
 */
export async function resolveMerge(
  core: StoreCore,
  { writer, layout, current }: { writer: Writer; layout: Layout; current: Manifest | undefined },
): Promise<Resolved | undefined> {
  const found = readSides(layout.folder);
  if (found === undefined || (current !== undefined && hasBothSides(current, found))) return undefined;
  const sides = withStableTrunk(found);
  const [base, trunk, branch] = [sides.base.manifest, sides.trunk.manifest, sides.branch.manifest];
  const united = uniteManifests({ base, trunk, branch });
  const conflicts = [...united.conflicts];
  const staging = new Staging(core, writer);
  for (const version of united.manifest.versions) {
    const files = filesFromSides(version, { sides, layout, conflicts });
    if (files !== undefined) staging.add(files);
  }
  const manifest = withVersions(
    united.manifest,
    staging.versions.map(({ version }) => version),
  );

  const repairs = ["Merged the manifests of both branches."];
  for (const version of branch.versions.filter((each) => !counterpartIn(trunk, each))) {
    const now = counterpartIn(manifest, version) ?? version;
    if (now.file !== version.file)
      repairs.push(
        `One branch's ${label(version)}${version.reason && ` (${JSON.stringify(version.reason)})`} is now ${label(now)}.`,
      );
  }
  repairs.push(...(await stampRecords(staging.snapshot(manifest), { writer, layout, isMerging: true })));

  let change: Change = { manifest, log: [] };
  for (const { tip, fork } of united.divergences) {
    const isOpen = tip.status === "draft" && !isOvertaken(change.manifest, tip);
    if (isOpen || activeVersion(change.manifest, tip.name) === undefined) continue;
    const rebased = await rebaseVersion(change, { tip, fork }, staging).catch((error: unknown): Rebased => {
      if (!(error instanceof GedankenError)) throw error;
      return {
        change,
        isSettled: false,
        message: `${label(tip)} is kept, but could not be rebased. ${error.message}`,
      };
    });
    change = rebased.change;
    (rebased.isSettled ? repairs : conflicts).push(rebased.message);
  }

  await keepBackup(layout, layout.manifest);
  await writeVersions(layout, staging);
  for (const { name, version } of branch.versions) {
    if (findVersion(change.manifest, name, version) !== undefined) continue;
    for (const file of [layout.module({ name, version }), layout.schema({ name, version })]) {
      await keepBackup(layout, file);
      rmSync(file, { force: true });
    }
  }
  await replaceFile(
    layout.log,
    uniteLogs(sides, manifest)
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join(""),
  );
  const touched = new Set(
    branch.versions.flatMap((version) =>
      isAsIn(base, version) ? [] : (counterpartIn(manifest, version)?.name ?? []),
    ),
  );
  const versions = [...touched].flatMap((name) => versionsOf(change.manifest, name).map(toListed));
  const entry = logEntry(currentPerson(), {
    event: "repaired",
    reason: [...repairs, ...conflicts].join(" "),
    versions,
  });
  await writer.saveManifest(change.manifest, [...change.log, entry]);
  return { repairs, conflicts };
}

function isAsIn(manifest: Manifest, version: Version): boolean {
  return JSON.stringify(counterpartIn(manifest, version)) === JSON.stringify(version);
}

/** False after a person has taken one side's manifest, as `git checkout --ours` does. */
function hasBothSides(current: Manifest, { base, trunk, branch }: Sides): boolean {
  return [...trunk.manifest.versions, ...branch.manifest.versions].every(
    (version) => counterpartIn(current, version) ?? counterpartIn(base.manifest, version),
  );
}

/** A side that has renamed or renumbered versions is the trunk, so that the other side's new ones follow them. */
function withStableTrunk(sides: Sides): Sides {
  const { base, trunk, branch } = sides;
  const hasMoved = ({ manifest }: Sides["trunk"]) =>
    base.manifest.versions.some(
      (version) => (counterpartIn(manifest, version) ?? version).file !== version.file,
    );
  return hasMoved(branch) && !hasMoved(trunk) ? { base, trunk: branch, branch: trunk } : sides;
}

async function writeVersions(layout: Layout, staging: Staging): Promise<void> {
  mkdirSync(layout.schemas, { recursive: true });
  for (const { version, authored, source } of staging.versions) {
    const texts = [
      [layout.module(version), source],
      [layout.schema(version), `${JSON.stringify(authored, null, 2)}\n`],
    ] as const;
    for (const [file, text] of texts) {
      if (readIfPresent(file) === text) continue;
      await keepBackup(layout, file);
      await replaceFile(file, text);
    }
  }
}
