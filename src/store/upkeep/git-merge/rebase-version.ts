import { canonicalJson, formatIssues, GedankenError } from "../../../base/index.js";
import { mergeBranches, type MergedBranches } from "../../../evolution/index.js";
import { passGate } from "../../gate/gate.js";
import { checkSchema } from "../../gate/proposal.js";
import { inheritEdits } from "../../modules/hand-edits.js";
import type { LoadedVersion } from "../../modules/load-version.js";
import { migrationBetween, schemaOf } from "../../modules/migration-between.js";
import { moduleHash } from "../../modules/module-hash.js";
import { currentPerson } from "../../versions/actor.js";
import type { Version } from "../../versions/manifest.js";
import { type Change, withActivation, withDraft, withReviewHold } from "../../versions/status-changes.js";
import {
  highestVersion,
  label,
  requireActive,
  requireVersion,
  withVersions,
} from "../../versions/versions.js";
import type { Staging } from "../staging.js";
import type { Divergence } from "./unite-manifests.js";

export interface Rebased {
  readonly change: Change;
  /** What was done or, unless `isSettled`, what is left to a person. */
  readonly message: string;
  readonly isSettled: boolean;
}

/**
 * Makes the version that has the changes of both `tip` and the active one. `tip` stays as it is, since it wrote
 * records: they are read through the steps that the new version has for them.
 */
export async function rebaseVersion(
  before: Change,
  { tip, fork }: Divergence,
  staging: Staging,
): Promise<Rebased> {
  const { name } = tip;
  const snapshot = staging.snapshot(before.manifest);
  const head = requireActive(before.manifest, name);
  const branchOf = async (version: Version) => ({
    schema: await schemaOf(snapshot, version),
    migration: fork ? await migrationBetween(snapshot, name, fork.version, version.version) : [],
  });
  const [ours, theirs] = [await branchOf(head), await branchOf(tip)];
  const merged = mergeBranches(fork && (await schemaOf(snapshot, fork)), ours, theirs);
  if (!merged.ok) {
    const message =
      `The changes of ${label(head)} and v${tip.version} do not commute:\n${formatIssues(merged.issues)}\n` +
      `Both versions and all records are kept, and v${head.version} is active. Author the version that you want on top of it.`;
    return { change: before, message, isSettled: false };
  }

  const { afterOurs, afterTheirs } = merged.value;
  const merges = [{ version: tip.version, migration: afterTheirs }];
  const loaded = {
    fork: fork && (await snapshot.load(fork).catch(() => undefined)),
    ours: await snapshot.load(head),
    theirs: await snapshot.load(tip),
  };
  const isContained =
    afterOurs.length === 0 &&
    canonicalJson(merged.value.schema) === canonicalJson(ours.schema) &&
    !(await changesRules(loaded.fork, loaded.theirs));
  if (isContained) {
    const manifest = withVersions(before.manifest, [
      { ...head, merges: [...(head.merges ?? []), ...merges] },
    ]);
    const message = `${label(head)} already has the changes of v${tip.version}.`;
    return { change: { ...before, manifest }, message, isSettled: true };
  }

  const actor = currentPerson();
  const { schema, generated } = checkSchema(name, merged.value.schema);
  const { source, lostEdits } = await mergedModule(loaded, { ...merged.value, name, generated });
  const number = highestVersion(before.manifest, name) + 1;
  const reason = `Rebased v${tip.version} on v${head.version}${tip.reason && `: ${tip.reason}`}`;
  const lineage = { base: head.version, baseHash: loaded.ours.editedHash, migration: afterOurs, merges };
  const fields = {
    reason,
    goal: tip.goal,
    hash: moduleHash(generated),
    lostEdits,
    loosened: tip.status === "draft" ? tip.loosened : undefined,
  };
  const change = withDraft(before, { name, version: number, ...lineage, ...fields }, actor);
  const draft = requireVersion(change.manifest, name, number);
  staging.add({ version: draft, authored: schema, source });
  const made = `Rebased ${label(tip)} on v${head.version}, as v${number}`;
  if (tip.status === "draft") {
    const held = tip.stage === "pending" ? withReviewHold(change, draft, actor) : change;
    return { change: held, message: `${made}, which is a draft.`, isSettled: true };
  }
  try {
    await passGate(staging.snapshot(change.manifest), draft, { actor });
  } catch (error) {
    if (!(error instanceof GedankenError)) throw error;
    const manifest = withVersions(change.manifest, [{ ...draft, lastError: error.message }]);
    const message = `${made}, but the gate refuses it, so v${head.version} is active. ${error.message}`;
    return { change: { ...change, manifest }, message, isSettled: false };
  }
  const message = `${made}, which has the changes of both branches and is active.`;
  return { change: withActivation(change, draft, { actor, reason }), message, isSettled: true };
}

/** Carries forward the module of the side that has changed the hand-written rules. If both have, a person must join them. */
async function mergedModule(
  { fork, ours, theirs }: { fork: LoadedVersion | undefined; ours: LoadedVersion; theirs: LoadedVersion },
  { name, schema, generated, afterOurs, afterTheirs }: MergedBranches & { name: string; generated: string },
): Promise<{ source: string; lostEdits?: Version["lostEdits"] }> {
  const successor = { name, schema, generated, actor: currentPerson() };
  const [isOursChanged, isTheirsChanged] = [await changesRules(fork, ours), await changesRules(fork, theirs)];
  if (!isOursChanged && (isTheirsChanged || ours.editedHash === undefined))
    return inheritEdits(theirs, { ...successor, migration: afterTheirs });
  const carried = await inheritEdits(ours, { ...successor, migration: afterOurs });
  if (carried.lostEdits || !isTheirsChanged) return carried;
  return inheritEdits(theirs, { ...successor, source: carried.source, migration: afterTheirs });
}

async function changesRules(older: LoadedVersion | undefined, newer: LoadedVersion): Promise<boolean> {
  if (older === undefined || (older.editedHash ?? newer.editedHash) === undefined)
    return newer.editedHash !== undefined;
  const { rulesLeftOut } = await import("../../../schema/edits/index.js");
  return (
    [...rulesLeftOut(older.module, newer.module.source), ...rulesLeftOut(newer.module, older.module.source)]
      .length > 0
  );
}
