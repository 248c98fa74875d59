import { codeOf, GedankenError, messageOf } from "../../base/index.js";
import type { StoreCore } from "../core.js";
import { outputTypeOf, saveLastError } from "../modules/output-types.js";
import { transact, type Transaction } from "../snapshot.js";
import type { ActivateOptions, Activation } from "../store.js";
import { currentPerson } from "../versions/actor.js";
import type { Manifest, Version } from "../versions/manifest.js";
import { withActivation, withDeactivation } from "../versions/status-changes.js";
import { activeVersion, label, requireActive, requireName, requireVersion } from "../versions/versions.js";
import { GATE_REFUSALS, passGate } from "./gate.js";
import { releaseHeldAnswers } from "./held-answers.js";
import { replay } from "./replay.js";

export async function activate(
  core: StoreCore,
  name: string,
  version: number,
  options: ActivateOptions,
): Promise<Activation> {
  // Loading first keeps a broken edit as the version's `lastError`.
  await outputTypeOf(core, name, version);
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
      `The active version of ${name} is its first. To retire the type, deactivate it.`,
    );
  }
  const target = requireVersion(manifest, name, number);
  if (target.status !== "draft") return target;
  throw new GedankenError(
    "nothing_to_roll_back",
    `${label(target)} has never been active. Activate it instead, or roll back to another version.`,
  );
}
