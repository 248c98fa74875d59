import { formatIssues, GedankenError, getField, invalidOption } from "../../base/index.js";
import { checkMigration, type Migration } from "../../evolution/index.js";
import { nameIssue } from "../../schema/model/index.js";
import type { StoreCore } from "../core.js";
import { highestNumberTaken, refuseClashingName } from "../gate/author.js";
import { countHeldAnswers } from "../gate/held-answers.js";
import { replay } from "../gate/replay.js";
import { journalRecords } from "../records/journal-records.js";
import { type Snapshot, transact } from "../snapshot.js";
import { currentPerson, logEntry } from "../versions/actor.js";
import { movedTo, namesOf } from "../versions/former-ids.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { timeAfter } from "../versions/status-changes.js";
import { SUPERSEDED, toListed, withState } from "../versions/version-state.js";
import {
  isOvertaken,
  label,
  latestActivated,
  requireActive,
  requireName,
  requireVersion,
  versionsOf,
  withoutVersions,
  withVersions,
} from "../versions/versions.js";
import { Staging, underNewName } from "./staging.js";

export interface TypeMerge {
  readonly name: string;
  /** A type with an active version or, to rename, a name that is free. */
  readonly into: string;
  /** From the last active version of `name` to the active one of `into`. */
  readonly migration?: unknown;
  readonly reason?: string;
}

export interface MergedTypes {
  readonly name: string;
  readonly into: string;
  readonly renamed: boolean;
  readonly records: number;
  /** The number of each version under the old name and the new. */
  readonly versions: readonly { readonly from: number; readonly to: number }[];
}

/**
 * Makes one type's versions, and so its records, those of another. Only the manifest and the modules change, in one
 * atomic step. So the records in every other checkout follow too, once git has brought the change there.
 */
export async function mergeTypes(core: StoreCore, merge: TypeMerge): Promise<MergedTypes> {
  const { name, into, migration, reason = "" } = merge;
  const badName = nameIssue(into);
  if (badName !== undefined) throw new GedankenError("invalid_name", badName.message, { issues: [badName] });
  if (name === into) throw invalidOption(`${name} cannot be merged into itself. Name another type.`);
  // Before the lock, which would create a mistyped folder.
  requireName(await core.backend.readManifest(), name);

  return transact(core, async (transaction) => {
    const { manifest: before, backend } = transaction;
    const versions = requireName(before, name);
    const renamed = versionsOf(before, into).length === 0;
    let manifest = withoutVersions(before, versions);
    refuseClashingName(manifest, into);
    if (renamed && migration !== undefined) {
      throw invalidOption(
        `There is no type ${into} to migrate to. Check the name, or leave --migration out to rename ${name}.`,
      );
    }

    const isNameTakenBack = renamed && namesOf(before, name).includes(into);
    const offset = isNameTakenBack ? 0 : await highestNumberTaken(transaction, into);
    const staging = new Staging(core, backend);
    for (const version of versions) {
      const moved = movedTo(version, { name: into, version: version.version + offset }, (n) => n + offset);
      const files = {
        authored: await backend.readSchema(version),
        source: await backend.readModule(version),
      };
      staging.add(underNewName(moved, files));
    }
    manifest = withVersions(
      withSettingsMoved(manifest, name, renamed ? into : undefined),
      staging.versions.map(({ version }) => version),
    );
    if (!renamed) manifest = await joinLines(transaction, manifest, { ...merge, offset, staging });

    let records = 0;
    for await (const batch of journalRecords(transaction, name, "live")) records += batch.length;
    const entry = logEntry(currentPerson(), {
      event: renamed ? "renamed" : "merged",
      name,
      version: latestActivated(before, name)?.version,
      reason,
      mergedInto: into,
      versions: versionsOf(manifest, into).map(toListed),
    });
    await staging.write(backend);
    await backend.saveManifest(manifest, [entry], versions);
    const numbers = versions.map(({ version }) => ({ from: version, to: version + offset }));
    return { name, into, renamed, records, versions: numbers };
  });
}

/** Leads the moved versions into the other type's active one, unless a record would not fit there. */
async function joinLines(
  before: Snapshot,
  moved: Manifest,
  { name, into, migration, offset, staging }: TypeMerge & { offset: number; staging: Staging },
): Promise<Manifest> {
  const head = requireActive(before.manifest, into);
  const last = latestActivated(before.manifest, name) ?? requireActive(before.manifest, name);
  await refuseHeldAnswers(before, name);
  const steps = await checkedSteps(before, migration, { last, head });
  const tip = withState(requireVersion(moved, into, last.version + offset), SUPERSEDED);
  const target: Version = {
    ...head,
    merges: [...(head.merges ?? []), { version: tip.version, migration: steps }],
    // If the type is deactivated later, this time decides which version reads its records.
    activatedAt: timeAfter(tip.activatedAt, head.activatedAt ?? undefined),
  };
  const manifest = withVersions(moved, [tip, target]);
  const { misfits, issues, recordIds } = await replay(staging.snapshot(manifest), target, { current: tip });
  if (misfits === 0) return manifest;
  throw new GedankenError(
    "records_would_break",
    `Nothing was merged, because ${label(head)} does not fit ${misfits} stored record${misfits === 1 ? "" : "s"}:\n${formatIssues(issues)}\n` +
      `Give a --migration that makes the records of ${name} fit, or first add what they need to ${into}.`,
    { issues, recordIds },
  );
}

async function refuseHeldAnswers(snapshot: Snapshot, name: string): Promise<void> {
  for (const number of (await countHeldAnswers(snapshot, name)).keys()) {
    const draft = requireVersion(snapshot.manifest, name, number);
    if (isOvertaken(snapshot.manifest, draft)) continue;
    throw new GedankenError(
      "review_required",
      `Nothing was merged, because ${label(draft)} holds answers that await your review. Activate or reject it first.`,
    );
  }
}

async function checkedSteps(
  snapshot: Snapshot,
  migration: unknown,
  { last, head }: { last: Version; head: Version },
): Promise<Migration> {
  const verdict = checkMigration(migration ?? [], {
    older: (await snapshot.load(last)).outputType.jsonSchema,
    newer: (await snapshot.load(head)).outputType.jsonSchema,
  });
  if (verdict.ok) return verdict.value;
  throw new GedankenError(
    "invalid_migration",
    `Nothing was merged. Mend the migration from ${label(last)} to ${label(head)}:\n${formatIssues(verdict.issues)}`,
    { issues: verdict.issues },
  );
}

/** A renamed type keeps its settings. One that is merged into another takes that one's. */
function withSettingsMoved(manifest: Manifest, name: string, to: string | undefined): Manifest {
  const { byName } = manifest.settings;
  const own = getField(byName, name);
  const others = Object.fromEntries(Object.entries(byName).filter(([key]) => key !== name));
  const moved = own && to !== undefined ? { [to]: { ...getField(byName, to), ...own } } : {};
  return { ...manifest, settings: { ...manifest.settings, byName: { ...others, ...moved } } };
}
