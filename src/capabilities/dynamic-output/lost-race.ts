import { formatIssues, type GedankenError } from "../../base/index.js";
import { describeRetirement, headVersion, takeSnapshot, VersionConflict } from "../../store/index.js";
import { activeVersion, findVersion } from "../../store/versions/index.js";
import { Refused } from "../tools/refusal.js";
import { describeType, mayChange } from "./describe-types.js";
import type { OutputRun } from "./output-run.js";

/** Puts what won on offer, and gives the refusal that shows it. `names` are the types that the run was working on. */
export async function showWinners(
  run: OutputRun,
  names: readonly string[],
  error: GedankenError,
): Promise<Refused> {
  const { core, offer, info, deactivations, settings } = run;
  await settings.job?.turn?.noteLoss(names[0]);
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
  const winners = [];
  for (const name of new Set([...staleDeactivations, ...names.filter((each) => !stillFree.includes(each))])) {
    deactivations.delete(name);
    const only = name === settings.job?.type ? activeVersion(manifest, name) : undefined;
    winners.push(await (only ? offer.addShared(snapshot, only) : offer.addHead(snapshot, name)));
  }
  if (settings.job?.type === undefined)
    winners.push(...(await offer.addUnknown(snapshot, settings.job?.document ?? info.prompt ?? "")));
  const shown = winners.filter((type) => type !== undefined);
  const advice = [
    ...names.flatMap((name) => describeRetirement(manifest, name) ?? []),
    ...(shown.length > 0 ? ["Now on offer:"] : []),
    ...shown.map((type) => `- ${describeType(run, manifest, type, { withSchema: true })}`),
    shown.some(({ name }) => mayChange(settings, manifest, name))
      ? "Answer again with the type that is for your input. If it lacks a field that you need, add that with change_output_schema in the same reply."
      : offer.types.size > 0
        ? "Answer again, with a type that is on offer."
        : settings.job &&
          "No type is on offer now. Call skip_document, unless the document is of another kind.",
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
