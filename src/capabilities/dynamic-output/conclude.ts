// The way of a reply's answers: validate, verify, commit. They pass together or not at all.
import { codeOf, GedankenError, Mutex } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import {
  GATE_REFUSALS,
  saveLastError,
  type StoreCore,
  takeSnapshot,
  withoutValues,
} from "../../store/index.js";
import { findVersion, label } from "../../store/versions/index.js";
import type { VerifierFailure } from "../engine/capability.js";
import { type FinalResult, invalidAnswer, reportMends } from "../tools/final-result.js";
import { Refused, unfit } from "../tools/refusal.js";
import { AttemptsExhaustedError, formatFailures } from "./attempts-exhausted-error.js";
import { commit } from "./commit.js";
import { mayChange } from "./describe-types.js";
import { newFailures, newIssues } from "./fill.js";
import { judgeAnswer } from "./judge-answer.js";
import { showWinners } from "./lost-race.js";
import type { OutputRun, ValidAnswer } from "./output-run.js";
import { promoteDueFields } from "./promote-fields.js";
import { rebaseDrafts, refusalFor } from "./propose.js";
import { verify } from "./verifier.js";

export interface GivenAnswer extends FinalResult {
  readonly callId: string;
}

interface Attempt {
  readonly answers: readonly GivenAnswer[];
  readonly skipped?: string;
  /** False if a call that belongs with the answers could not be read. They are then only validated. */
  readonly isWhole?: boolean;
  /** The name of the run's last draft, where the run ends in text. */
  readonly draftInText?: string;
}

/** By call id. A refusal of the attempt as a whole goes to its first call. */
type Refusals = Map<string, Refused>;

const MEND_ANSWER = "Mend the answer, and send it again.";

/** One for each store. Without it, N runs that lose a race would rebase and verify about N * N / 2 times. */
const rebaseMutexes = new WeakMap<StoreCore, Mutex>();

/** Sets the run's answer, or gives the refusals that send the model back to work. */
export async function conclude(run: OutputRun, attempt: Attempt): Promise<Refusals> {
  const { offer, core } = run;
  const names = [
    ...new Set(
      attempt.draftInText
        ? [attempt.draftInText]
        : attempt.answers.flatMap(({ name }) => name ?? [...offer.types.keys()]),
    ),
  ];
  const outcome = await passOrLose(run, attempt, { reportsMends: true }).catch(async (lost: unknown) => {
    if (codeOf(lost) !== "version_conflict" || !names.some((name) => offer.authored.get(name)?.changes))
      return { lost };
    const mutex = rebaseMutexes.get(core) ?? new Mutex();
    rebaseMutexes.set(core, mutex);
    return mutex.run(() => rebaseAndPass(run, attempt, names, lost));
  });
  if (outcome instanceof Map) {
    const accepted = new Map(run.accepted?.answers.map((answer) => [answer.type.name, answer]));
    for (const answer of run.settings.record ? accepted.values() : []) await promoteDueFields(run, answer);
    return outcome;
  }
  const { lost } = outcome;
  // A lost race is no fault of the model's, and counts against none of its limits.
  if (codeOf(lost) === "version_conflict") run.authorings = Math.max(0, run.authorings - 1);
  const refused =
    lost instanceof GedankenError && (lost.code === "version_conflict" || lost.code === "change_conflict")
      ? await showWinners(run, names, lost)
      : await refusalFor(run, names[0] ?? "", lost);
  if (refused instanceof Refused) return new Map([[attempt.answers[0]?.callId ?? "", refused]]);
  throw refused;
}

/** A run that ends in text has its last draft verified and committed. Gives the feedback if it may not end. */
export async function concludeInText(run: OutputRun): Promise<string | undefined> {
  const [refused] = (
    await conclude(run, { answers: [], draftInText: [...run.offer.authored.keys()].at(-1) })
  ).values();
  return refused?.message;
}

/** Changes commute, so a draft that was overtaken is made again on what won, and judged again, with no request. */
async function rebaseAndPass(
  run: OutputRun,
  attempt: Attempt,
  names: readonly string[],
  firstLoss: unknown,
): Promise<Refusals | { lost: unknown }> {
  for (let lost = firstLoss; ;) {
    try {
      if (!(await rebaseDrafts(run, names))) return { lost };
    } catch (error) {
      return { lost: error };
    }
    try {
      return await passOrLose(run, attempt, { reportsMends: false });
    } catch (error) {
      if (codeOf(error) !== "version_conflict") return { lost: error };
      lost = error;
    }
  }
}

/** Throws `version_conflict` for a lost race. */
async function passOrLose(
  run: OutputRun,
  attempt: Attempt,
  { reportsMends }: { reportsMends: boolean },
): Promise<Refusals> {
  const snapshot = await takeSnapshot(run.core);
  const refusals: Refusals = new Map();
  const answers: (ValidAnswer & { callId: string })[] = [];
  for (const given of attempt.answers) {
    try {
      const { mends, ...answer } = await judgeAnswer(run, snapshot, given);
      if (reportsMends) reportMends(run.info, given.callId, mends);
      answers.push({ ...answer, callId: given.callId });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refusals.set(given.callId, error);
    }
  }
  if (refusals.size > 0 || attempt.isWhole === false) return refusals;

  const { fill } = run.settings.job ?? {};
  const records = fill?.complete(answers.map(({ data }) => data)) ?? [];
  for (const [index, { type, callId }] of answers.entries()) {
    const record = records[index];
    const issues = record ? newIssues(type, record) : [];
    if (issues.length > 0) refusals.set(callId, new Refused(invalidAnswer(label(type), issues), MEND_ANSWER));
  }
  if (refusals.size > 0) return refusals;

  const draft = run.offer.types.get(attempt.draftInText ?? "");
  const subjects = draft ? [{ type: draft, output: undefined, callId: "" }] : answers;
  let failed: Parameters<typeof countFailure>[1] | undefined;
  for (const [index, { type, output, callId }] of subjects.entries()) {
    const record = records[index];
    if (record === undefined && fill) continue;
    const failures = await (record ? newFailures(run, type, record) : verify(run, type, output));
    if (failures.length === 0) continue;
    failed ??= { outputType: type, lastAnswer: output, failures };
    const advice = mayChange(run.settings, snapshot.manifest, type.name)
      ? "Mend the answer. Only if the type is at fault, change it. Then answer again."
      : MEND_ANSWER;
    refusals.set(
      callId,
      new Refused({ cause: "check", reason: `These checks failed:\n${formatFailures(failures)}` }, advice),
    );
  }
  if (failed !== undefined) return countFailure(run, failed).then(() => refusals);

  run.info.signal.throwIfAborted();
  const types = [...new Map(subjects.map(({ type }) => [label(type), type])).values()];
  try {
    await commit(run, { types, answers, skipped: attempt.skipped });
  } catch (error) {
    return refusals.set(subjects[0]?.callId ?? "", await gateRefusal(run, error, subjects));
  }
  return refusals;
}

async function gateRefusal(
  run: OutputRun,
  error: unknown,
  subjects: readonly Pick<ValidAnswer, "type" | "output">[],
): Promise<Refused> {
  if (!(error instanceof GedankenError)) throw error;
  if (error.code === "invalid_record") return unfit(error.message);
  const { offer } = run;
  const subject = subjects.find(({ type }) => offer.authored.has(type.name)) ?? subjects[0];
  if (!GATE_REFUSALS.has(error.code) || subject === undefined) throw error;
  const { type, output } = subject;
  await countFailure(run, {
    outputType: type,
    lastAnswer: output,
    failures: [{ verifier: "gate", message: error.message }],
  });
  const refusal = {
    cause: "check",
    reason: `Nothing was stored. ${error.message}`,
    issues: error.issues,
  } as const;
  const snapshot = await takeSnapshot(run.core);
  if (
    offer.authored.get(type.name)?.changes === undefined &&
    mayChange(run.settings, snapshot.manifest, type.name)
  )
    return new Refused(
      refusal,
      type.version > 1 ? "To go back to the type as it was, call use_output_schema." : undefined,
    );
  // Further changes would pile on those that were refused.
  await offer.addHead(snapshot, type.name);
  return new Refused(refusal, `Your changes were not kept: ${type.name} is on offer without them.`);
}

async function countFailure(
  run: OutputRun,
  last: { outputType: OutputType; lastAnswer: unknown; failures: readonly VerifierFailure[] },
): Promise<void> {
  const { name, version } = last.outputType;
  const stored = findVersion((await takeSnapshot(run.core)).manifest, name, version);
  if (stored?.status === "draft" && stored.stage !== "pending") {
    await saveLastError(
      run.core,
      last.outputType,
      last.failures
        .map(
          ({ verifier, message }) =>
            `${verifier}: ${verifier === "gate" ? message : withoutValues(message, last.lastAnswer)}`,
        )
        .join("\n"),
    );
  }
  if (++run.failedAttempts > run.settings.maxRetries)
    throw new AttemptsExhaustedError(run.failedAttempts, last);
}
