import { codeOf, formatIssues, GedankenError, getField } from "../../base/index.js";
import { CHANGES_SCHEMA, MIGRATION_SCHEMA } from "../../evolution/index.js";
import {
  describeDeactivation,
  discardDrafts,
  GATE_REFUSALS,
  headVersion,
  saveLastError,
  takeSnapshot,
  VersionConflict,
  withoutValues,
} from "../../store/index.js";
import { activeVersion, findVersion } from "../../store/versions/index.js";
import type { VerifierFailure } from "../engine/capability.js";
import { Refused, unfit } from "../tools/refusal.js";
import {
  AttemptsExhaustedError,
  formatFailures,
  type LastAttempt,
} from "../verifiers/attempts-exhausted-error.js";
import { describeType } from "./describe-types.js";
import type { OutputRun, Passed } from "./output-run.js";

// What the model is told when the store, the gate or a verifier refuses its work.

const AUTHORING_FAULTS = new Set([
  ...GATE_REFUSALS,
  "invalid_schema",
  "invalid_name",
  "invalid_key",
  "invalid_migration",
  "invalid_changes",
  "unknown_type",
  "edits_undone",
]);

const GRAMMARS = {
  invalid_changes: { changes: CHANGES_SCHEMA },
  invalid_migration: { migration: MIGRATION_SCHEMA },
  records_would_break: { migration: MIGRATION_SCHEMA },
};

export const MEND_ANSWER = "Mend the answer, and send it again.";

export function isLostRace(error: unknown): boolean {
  return codeOf(error) === "version_conflict";
}

/** For an error of authoring. Throws any other. */
export async function refusalFor(run: OutputRun, name: string, error: unknown): Promise<Refused> {
  if (error instanceof Refused) return error;
  if (!(error instanceof GedankenError)) throw error;
  if (AUTHORING_FAULTS.has(error.code)) return unfit(error.message, grammarFor(run, error));
  if (!isLostRace(error) && error.code !== "change_conflict") throw error;
  // The reply's answer may fit the version that won the race, but accepting it would end the run without the change.
  run.reply.refusedNames.set(name, "blocks_answer");
  const head = headVersion((await takeSnapshot(run.core)).manifest, name);
  return isLostRace(error) || head?.version !== run.offer.shown.get(name)
    ? showWinners(run, [name], error)
    : new Refused({ cause: "unfit", reason: error.message, issues: error.issues });
}

/** A batch's tools leave out the grammar of changes and migrations, so the refusal that calls for one gives it. */
function grammarFor({ policy }: OutputRun, { code }: GedankenError): string | undefined {
  const argument = policy.isBatch ? getField(GRAMMARS, code) : undefined;
  return argument && `The argument in full: ${JSON.stringify(argument)}`;
}

export function checksFailed(
  failures: readonly VerifierFailure[],
  { mayChange }: { mayChange: boolean },
): Refused {
  return new Refused(
    { cause: "check", reason: `These checks failed:\n${formatFailures(failures)}` },
    mayChange ? "Mend the answer. Only if the type is at fault, change it. Then answer again." : MEND_ANSWER,
  );
}

/** For a refusal by the gate. Throws any other error. */
export async function gateRefusal(
  run: OutputRun,
  error: unknown,
  { types, answers }: Passed,
): Promise<Refused> {
  if (!(error instanceof GedankenError) || run.answer !== undefined) throw error;
  if (error.code === "invalid_record") return unfit(error.message);
  const { offer } = run;
  const type = types.find(({ name }) => offer.authored.has(name)) ?? types[0];
  if (!GATE_REFUSALS.has(error.code) || type === undefined) throw error;
  await countFailure(run, {
    outputType: type,
    lastAnswer: answers.find((answer) => answer.type.name === type.name)?.output,
    failures: [{ verifier: "gate", message: error.message }],
  });
  const refusal = {
    cause: "check",
    reason: `Nothing was stored. ${error.message}`,
    issues: error.issues,
  } as const;
  const snapshot = await takeSnapshot(run.core);
  if (offer.authored.get(type.name)?.changes === undefined && run.mayChange(snapshot.manifest, type.name))
    return new Refused(
      refusal,
      [
        grammarFor(run, error),
        type.version > 1 && "To go back to the type as it was, call use_output_schema.",
      ]
        .filter(Boolean)
        .join("\n"),
    );
  // Further changes would pile on those that were refused.
  await offer.addHead(snapshot, type.name);
  return new Refused(refusal, `Your changes were not kept: ${type.name} is on offer without them.`);
}

/** Keeps the failures on the draft, for a person, and ends the run once its retries are spent. */
export async function countFailure(run: OutputRun, last: LastAttempt): Promise<void> {
  const { outputType, lastAnswer, failures } = last;
  const stored = findVersion((await takeSnapshot(run.core)).manifest, outputType.name, outputType.version);
  if (stored?.status === "draft" && stored.stage !== "pending") {
    const lines = failures.map(
      ({ verifier, message }) =>
        `${verifier}: ${verifier === "gate" ? message : withoutValues(message, lastAnswer)}`,
    );
    await saveLastError(run.core, outputType, lines.join("\n"));
  }
  if (++run.failedAttempts > run.settings.maxRetries)
    throw new AttemptsExhaustedError(run.failedAttempts, last);
}

/** After a lost race: offers the versions that won, and gives the refusal that shows them. The run worked on `names`. */
export async function showWinners(
  run: OutputRun,
  names: readonly string[],
  error: GedankenError,
): Promise<Refused> {
  const { core, offer, info, deactivations, policy } = run;
  run.hasLostRace = true;
  const snapshot = await takeSnapshot(core);
  const { manifest } = snapshot;
  const staleDeactivations = [...deactivations].flatMap(([name, version]) =>
    (activeVersion(manifest, name)?.version ?? version) === version ? [] : name,
  );
  // A draft for a name that is still free lost only to other names, and may yet be the answer.
  const stillFree = names.filter((name) => {
    const own = findVersion(manifest, name, offer.types.get(name)?.version ?? 0);
    return (
      own?.status === "draft" && own.base === null && own.stage !== "rejected" && !headVersion(manifest, name)
    );
  });
  const lost = names.filter((name) => !stillFree.includes(name));
  await discardDrafts(
    core,
    lost.flatMap((name) => offer.ownDraft(name) ?? []),
  );
  const winners = [];
  for (const name of new Set([...staleDeactivations, ...lost])) {
    deactivations.delete(name);
    const only = name === policy.type ? activeVersion(manifest, name) : undefined;
    winners.push(await (only ? offer.addShared(snapshot, only) : offer.addHead(snapshot, name)));
  }
  if (policy.type === undefined)
    winners.push(...(await offer.addUnknown(snapshot, policy.query ?? info.prompt ?? "")));

  const shown = winners.filter((type) => type !== undefined);
  const advice = [
    ...names.flatMap((name) => (run.mayChange(manifest) && describeDeactivation(manifest, name)) || []),
    ...(shown.length > 0 ? ["Now on offer:"] : []),
    ...shown.map((type) => `- ${describeType(run, manifest, type, { withSchema: true })}`),
    shown.some(({ name }) => run.mayChange(manifest, name))
      ? "Answer again with the type that is for your input. If it lacks a field that you need, add that with change_output_schema in the same reply."
      : offer.types.size > 0
        ? "Answer again, with a type that is on offer."
        : policy.wayOut && `No type is on offer now. ${policy.wayOut}`,
    ...stillFree.map(
      (name) => `Your draft of ${name} is still on offer, for input that is of none of these kinds.`,
    ),
  ];
  return new Refused({ cause: "race", reason: reasonForLoss(error) }, advice.filter(Boolean).join("\n"));
}

/** Without the error's own advice, which is for a person. */
function reasonForLoss(error: GedankenError): string {
  if (error instanceof VersionConflict) return error.reason;
  if (error.code !== "change_conflict") return error.message;
  return `The type was changed while you were working, and your changes contradict it. None was made:\n${formatIssues(error.issues)}`;
}

/** Runs with equal drafts share one, and the run that made it may drop it. The others then cannot load it. */
export async function refuseIfDraftGone({ core, offer }: OutputRun): Promise<void> {
  if (offer.authored.size === 0) return;
  const snapshot = await takeSnapshot(core);
  for (const [name, { hash }] of offer.authored) {
    if (
      hash === undefined ||
      snapshot.manifest.versions.some((each) => each.name === name && each.hash === hash)
    )
      continue;
    await offer.addHead(snapshot, name);
    throw new Refused(
      { cause: "race", reason: `Your draft of ${name} was dropped from the store while you were working.` },
      "Make it again, and answer.",
    );
  }
}
