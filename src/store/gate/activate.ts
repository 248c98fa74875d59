import { codeOf, GedankenError, messageOf } from "../../base/index.js";
import type { StoreCore } from "../core.js";
import { inheritEdits } from "../modules/hand-edits.js";
import { schemaOf } from "../modules/migration-between.js";
import { moduleHash } from "../modules/module-hash.js";
import { outputTypeOf, saveLastError } from "../modules/output-types.js";
import { type Snapshot, takeSnapshot, transact, type Transaction } from "../snapshot.js";
import type { ActivateOptions, Activation } from "../store.js";
import { currentPerson } from "../versions/actor.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { awaitsReview } from "../versions/settings.js";
import { withActivation, withDeactivation } from "../versions/status-changes.js";
import { withState } from "../versions/version-state.js";
import {
  activeVersion,
  isOvertaken,
  label,
  requireActive,
  requireName,
  requireVersion,
  withVersions,
} from "../versions/versions.js";
import { authorDraft } from "./author.js";
import { GATE_REFUSALS, passGate } from "./gate.js";
import { countReleased, releaseHeldAnswers } from "./held-answers.js";
import { type CheckedSchema, checkSchema, type Proposal, rebaseWhole } from "./proposal.js";
import { replay } from "./replay.js";

export async function activate(
  core: StoreCore,
  name: string,
  given: number,
  options: ActivateOptions,
): Promise<Activation> {
  // Loading first keeps a broken edit as the version's `lastError`.
  await outputTypeOf(core, name, given);
  const version = await rebasedForReview(core, name, given);
  try {
    return await transact(core, (transaction) =>
      makeActive(transaction, requireVersion(transaction.manifest, name, version), options),
    );
  } catch (error) {
    if (GATE_REFUSALS.has(codeOf(error) ?? ""))
      await saveLastError(core, { name, version }, messageOf(error));
    throw error;
  }
}

/** What activating a version would do to the records, short of the gate's verdict. */
export interface Foresight {
  /** The records that it does not accept. Always 0 for a draft, whose misfits the gate reports. */
  readonly misfits: number;
  /** The held answers that would join the dataset. */
  readonly released: number;
  /** Of an overtaken draft: whether its changes can go on top of the active version. The counts are then unknown. */
  readonly canRebase?: boolean;
}

export async function foreseeActivation(snapshot: Snapshot, target: Version): Promise<Foresight> {
  const none = { misfits: 0, released: 0 };
  if (target.status !== "draft") return { ...none, misfits: (await replay(snapshot, target)).misfits };
  if (!isOvertaken(snapshot.manifest, target))
    return { ...none, released: await countReleased(snapshot, target) };
  const [proposal, head] = [await rebaseOf(snapshot, target), activeVersion(snapshot.manifest, target.name)];
  const rebased = proposal && head && (await rebaseWhole(snapshot, head, proposal));
  return { ...none, canRebase: rebased !== undefined };
}

/** A draft that was overtaken while it awaited review, as a proposal to make again. */
async function rebaseOf(snapshot: Snapshot, draft: Version): Promise<(Proposal & CheckedSchema) | undefined> {
  const { manifest } = snapshot;
  if (!awaitsReview(manifest, draft) || !isOvertaken(manifest, draft)) return undefined;
  const { authored, module } = await snapshot.load(draft);
  const { name, version, base, migration, reason } = draft;
  const proposal = { name, migration, reason, actor: currentPerson(), ...checkSchema(name, authored) };
  const { source } = await inheritEdits(
    await snapshot.load(requireVersion(manifest, name, base ?? version)),
    proposal,
  );
  // A reviewer's own edits would be left behind, so the gate refuses such a draft.
  if (moduleHash(source) !== moduleHash(module.source)) return undefined;
  return { ...proposal, schema: await schemaOf(snapshot, draft), seenHead: base };
}

/** The number of the draft or, if it was overtaken while it awaited review, of a new one with its changes. */
async function rebasedForReview(core: StoreCore, name: string, number: number): Promise<number> {
  const snapshot = await takeSnapshot(core);
  const proposal = await rebaseOf(snapshot, requireVersion(snapshot.manifest, name, number));
  if (proposal === undefined) return number;
  const { version } = await authorDraft(core, proposal);
  await transact(core, ({ manifest: now, backend }) =>
    backend.saveManifest(
      withVersions(now, [withState(requireVersion(now, name, number), { status: "draft", stage: "open" })]),
      [],
    ),
  );
  return version.version;
}

export function rollback(
  core: StoreCore,
  name: string,
  { to, reason }: { to?: number; reason?: string },
): Promise<Activation> {
  return transact(core, (transaction) =>
    makeActive(transaction, rollbackTarget(transaction.manifest, name, to), { reason }),
  );
}

export function deactivate(core: StoreCore, name: string, reason: string): Promise<void> {
  return transact(core, async ({ manifest, backend }) => {
    requireName(manifest, name);
    const active = activeVersion(manifest, name);
    if (active === undefined) return;
    const change = withDeactivation({ manifest, log: [] }, active, { actor: currentPerson(), reason });
    await backend.saveManifest(change.manifest, change.log);
  });
}

async function makeActive(
  transaction: Transaction,
  target: Version,
  { reason, dropEdits }: ActivateOptions,
): Promise<Activation> {
  const { name, version, status } = target;
  if (status === "active") return { name, version, changed: false, misfits: 0 };
  const actor = currentPerson();
  await transaction.load(target);
  const isUnjudged =
    status === "draft" && (await passGate(transaction, target, { actor, dropEdits })).unjudged;
  // Going back is never refused, or a bad version could not be left. What no longer fits is counted and kept.
  const misfits = status === "draft" ? 0 : (await replay(transaction, target)).misfits;
  const cause = { actor, reason: reason ?? (status === "draft" ? target.reason : "") };
  const change = withActivation(
    { manifest: transaction.manifest, log: [] },
    status === "draft" ? { ...target, unjudged: isUnjudged || undefined } : target,
    cause,
  );
  if (status === "draft") await releaseHeldAnswers(transaction, target);
  await transaction.backend.saveManifest(change.manifest, change.log);
  return { name, version, changed: true, misfits, ...(isUnjudged && { unjudged: true }) };
}

function rollbackTarget(manifest: Manifest, name: string, to: number | undefined): Version {
  const number = to ?? requireActive(manifest, name).base;
  if (number === null) {
    throw new GedankenError(
      "nothing_to_roll_back",
      `The active version of ${name} is its first. To stop using the type, deactivate it.`,
    );
  }
  const target = requireVersion(manifest, name, number);
  if (target.status !== "draft") return target;
  throw new GedankenError(
    "nothing_to_roll_back",
    `${label(target)} has never been active. Activate it instead, or roll back to another version.`,
  );
}
