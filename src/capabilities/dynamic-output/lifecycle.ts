// The life of an output type in one run:
//
//   1. author    the store lints the model's schema, and keeps it as a draft with a generated module
//   2. activate  the draft is the run's output type at once
//   3. verify    an answer must fit the module, and pass the user's verifiers
//   4. persist   the draft passes the gate and goes live for everyone, and the answer is stored with it
//
// `author` does steps 1 and 2, and `conclude` steps 3 and 4. A refusal at any step goes back to the model.
// Step 2 concerns this run alone. The store calls a version active, and emits `schema_activated`, only at step 4.
import { GedankenError, isList, type Issue, type JsonValue } from "../../base/index.js";
import { addedFieldsRemover } from "../../evolution/index.js";
import type { OutputType } from "../../schema/index.js";
import {
  authorDraft,
  type Authored,
  commitRun,
  discardDrafts,
  headVersion,
  oneAtATime,
  outputTypeOf,
  type Proposal,
  type RunType,
  takeSnapshot,
} from "../../store/index.js";
import { findVersion, isOvertaken, label, type Version } from "../../store/versions/index.js";
import type { VerifierDoubt } from "../engine/capability.js";
import { promoteDueFields } from "../extras/promote-fields.js";
import { reportMends } from "../tools/final-result.js";
import { Refused, unfit } from "../tools/refusal.js";
import type { LastAttempt } from "../verifiers/attempts-exhausted-error.js";
import { runChecks } from "../verifiers/verifier.js";
import { judgeAnswer } from "./judge-answer.js";
import { refuseLookalikeFields } from "./lookalike-fields.js";
import { maskQuotes } from "./mask-quotes.js";
import { duplicateWarnings, type ProposedType } from "./offer.js";
import { type GivenAnswer, OutputRun, type Passed, type ValidAnswer } from "./output-run.js";
import { checksFailed, countFailure, gateRefusal, isLostRace, refusalFor, showWinners } from "./refusals.js";

export type DraftRequest = Omit<Proposal, "actor" | "goal" | "resumable" | "source">;

export interface Activated {
  readonly version: Version;
  readonly outputType: OutputType;
  readonly warnings: readonly Issue[];
  /** It is the active version or the pending draft, and no draft of the run's. */
  readonly isShared: boolean;
}

export interface Attempt {
  readonly answers: readonly GivenAnswer[];
  readonly skipped?: string;
  /** False if a call that belongs with the answers could not be read. They are then only validated. */
  readonly isWhole?: boolean;
  /** The name of a type that is verified and committed with no answer, as where the run ends in text. */
  readonly withoutAnswer?: string;
}

/** By call id. A refusal of the attempt as a whole goes to its first call. */
export type Refusals = Map<string, Refused>;

/** Steps 1 and 2. Throws the store's refusal. */
export async function author(run: OutputRun, given: DraftRequest): Promise<Activated> {
  const { core, actor, offer, policy, info } = run;
  info.signal.throwIfAborted();
  const { name } = given;
  const request = maskQuotes(given, {
    input: info.prompt,
    known: [offer.seen(name)?.jsonSchema, actor.source],
  });
  const proposed = policy.proposed?.get(name);
  const authored = await authorDraft(core, {
    seenHead: offer.shown.get(name) ?? null,
    ...(proposed && { first: { schema: proposed.outputType.jsonSchema, key: proposed.key } }),
    ...request,
    actor,
    goal: policy.goal,
    ...(info.sessionless && { resumable: true }),
  });
  if (!authored.isExisting) run.drafts.push(authored.version);
  const activated = await activate(run, authored, request);
  const seen = offer.seen(name);
  if (seen && authored.head && authored.head.version !== offer.shown.get(name)) {
    const head = await outputTypeOf(core, name, authored.head.version);
    refuseLookalikeFields({ seen, head, draft: activated.outputType });
  }
  return activated;
}

/** Step 2. */
async function activate(
  run: OutputRun,
  { version, head, warnings: ofSchema }: Authored,
  { reason, changes }: DraftRequest,
): Promise<Activated> {
  const { core, offer, info } = run;
  const snapshot = await takeSnapshot(core);
  const outputType = await offer.addOwn(snapshot, version, {
    head: head?.version ?? null,
    reason,
    ...(isList(changes) && { changes: changes as JsonValue[] }),
  });
  if (version.status === "active" || version.version === head?.version) {
    await offer.addShared(snapshot, version);
    return { version, outputType, warnings: [], isShared: true };
  }
  const warnings = [...ofSchema, ...(await duplicateWarnings(core, snapshot, { version, outputType }))];
  info.emit({ kind: "schema_authored", outputType, reason: version.reason, warnings });
  if (version.lostEdits !== undefined)
    throw unfit(`${label(version)} was authored. ${version.lostEdits.message}`);
  return { version, outputType, warnings, isShared: false };
}

/** Step 3, for a reply's answers. They pass together or not at all. */
async function verify(run: OutputRun, attempt: Attempt, isFirstTry: boolean): Promise<Passed | Refusals> {
  const snapshot = await takeSnapshot(run.core);
  const refusals: Refusals = new Map();
  const refuse = (callId: string) => (error: unknown) => {
    if (!(error instanceof Refused)) throw error;
    refusals.set(callId, error);
  };
  const answers: ValidAnswer[] = [];
  for (const given of attempt.answers) {
    await judgeAnswer(run, snapshot, given).then(({ mends, ...answer }) => {
      if (isFirstTry) reportMends(run.info, given.callId, mends);
      answers.push(answer);
    }, refuse(given.callId));
  }
  if (refusals.size > 0 || attempt.isWhole === false) return refusals;

  const draft = run.offer.types.get(attempt.withoutAnswer ?? "");
  const subjects = draft ? [{ type: draft, data: undefined, output: undefined, callId: "" }] : answers;
  const raised: VerifierDoubt[] = [];
  const check = run.policy.checker?.(run, answers) ?? ((answer) => runChecks(run, { ...answer, raised }));
  let failed: LastAttempt | undefined;
  for (const subject of subjects) {
    const { type, output, callId } = subject;
    const failures = (await check(subject).catch(refuse(callId))) ?? [];
    if (failures.length === 0) continue;
    failed ??= { outputType: type, lastAnswer: output, failures };
    refusals.set(callId, checksFailed(failures, { mayChange: run.mayChange(snapshot.manifest, type.name) }));
  }
  if (failed !== undefined) await countFailure(run, failed);
  if (refusals.size > 0) return refusals;
  const types = [...new Map(subjects.map(({ type }) => [label(type), type])).values()];
  return { types, answers, raised, skipped: attempt.skipped };
}

/** Step 4. Sets the run's answer, or throws the store's refusal. */
async function persist(run: OutputRun, passed: Passed): Promise<void> {
  const { core, policy, offer, actor, info } = run;
  const { types, answers, skipped } = passed;
  info.signal.throwIfAborted();
  const committed = await commitRun(core, {
    actor,
    types: await Promise.all(types.map((type) => runTypeOf(run, type, answers))),
    deactivations: [...run.deactivations].flatMap(([name, version]) =>
      types.some((type) => type.name === name) ? [] : { name, version },
    ),
    hasSeen: (name) => offer.knownNames.has(name) || offer.types.has(name),
    outcome: answers.length > 0 || skipped !== undefined ? policy.outcome?.(run, passed) : undefined,
  });
  run.answer = await policy.answer(run, { ...passed, ...committed });
  for (const { name, reason, unjudged } of committed.activated) {
    const outputType = types.find((each) => each.name === name)!;
    info.emit({ kind: "schema_activated", outputType, reason, ...(unjudged && { unjudged }) });
  }
  if (run.hasLostRace || committed.isRepeat) await discardDrafts(core, run.drafts);
  if (policy.outcome === undefined || committed.isRepeat) return;
  for (const answer of new Map(answers.map((each) => [each.type.name, each])).values())
    await promoteDueFields(run, answer);
}

/** Steps 3 and 4. Sets the run's answer, or gives the refusals that send the model back to work. */
export async function conclude(run: OutputRun, attempt: Attempt): Promise<Refusals> {
  const { offer, core } = run;
  const { answers, withoutAnswer } = attempt;
  const names = withoutAnswer
    ? [withoutAnswer]
    : [...new Set(answers.flatMap(({ name }) => name ?? [...offer.types.keys()]))];
  const callId = answers[0]?.callId ?? "";

  async function pass(isFirstTry: boolean): Promise<Refusals> {
    const passed = await verify(run, attempt, isFirstTry);
    if (passed instanceof Map) return passed;
    return persist(run, passed).then(
      () => new Map(),
      async (error: unknown) => new Map([[callId, await gateRefusal(run, error, passed)]]),
    );
  }

  // Another run's version went live first. The draft is rebased onto it and verified again, with no model request.
  async function passRebased(lost: unknown): Promise<Refusals> {
    if (!(await rebaseDrafts(run, names))) throw lost;
    return pass(false).catch((error: unknown) =>
      isLostRace(error) ? passRebased(error) : Promise.reject(error),
    );
  }

  try {
    for (const [name, { reason }] of run.policy.proposed ?? []) {
      const isNamed = offer.types.size === 1 ? answers.length > 0 : answers.some((one) => one.name === name);
      if (isNamed && offer.isProposed(name)) await author(run, { name, reason, changes: [] });
    }
    return await pass(true).catch((error: unknown) => {
      const own = names.find((name) => offer.authored.has(name));
      if (!isLostRace(error) || own === undefined) throw error;
      return oneAtATime(core, own, () => passRebased(error));
    });
  } catch (error) {
    // A lost race is no fault of the model's, and counts against none of its limits.
    if (isLostRace(error)) run.authorings = Math.max(0, run.authorings - 1);
    const isRace = error instanceof GedankenError && (isLostRace(error) || error.code === "change_conflict");
    return new Map([
      [callId, await (isRace ? showWinners(run, names, error) : refusalFor(run, names[0] ?? "", error))],
    ]);
  }
}

/** Takes the new types that the run wrote and gave no answer under out of the store, for other runs to use. */
export async function takeUnusedTypes({ core, offer }: OutputRun): Promise<ProposedType[]> {
  const { manifest } = await takeSnapshot(core);
  const unused = [...offer.types.values()].flatMap((outputType) => {
    const draft = findVersion(manifest, outputType.name, outputType.version);
    const isUnused =
      draft?.stage === "open" && draft.lastError === null && !headVersion(manifest, draft.name);
    return isUnused ? { ...draft, outputType } : [];
  });
  await discardDrafts(core, unused);
  return unused;
}

/** Makes the run's drafts of these types again on their types' newest versions. False if none could be rebased. */
async function rebaseDrafts(run: OutputRun, names: readonly string[]): Promise<boolean> {
  const { manifest } = await takeSnapshot(run.core);
  let hasRebased = false;
  for (const name of names) {
    const { changes, head, hash = "", reason = "" } = run.offer.authored.get(name) ?? {};
    const { version = 0, jsonSchema: schema } = run.offer.types.get(name) ?? {};
    const draft = findVersion(manifest, name, version);
    const newest = headVersion(manifest, name)?.version;
    if (newest === undefined || (newest === head && draft?.hash === hash && !isOvertaken(manifest, draft)))
      continue;
    // A list of changes applies to any version. A whole schema is merged, which needs the version that it was built on.
    const canMerge = draft?.hash === hash && typeof head === "number" && draft.base === head;
    const request = changes
      ? { changes }
      : canMerge && { schema, migration: draft.migration, seenHead: head };
    if (!request) continue;
    await author(run, { name, reason, ...request, replaces: { version, hash } });
    hasRebased = true;
  }
  return hasRebased;
}

/** The type as `commitRun` takes it. It is `loosened` if an answer failed in this run, and passes by a weaker rule. */
async function runTypeOf(
  run: OutputRun,
  type: OutputType,
  answers: readonly ValidAnswer[],
): Promise<RunType> {
  const { name, version } = type;
  const own = run.offer.authored.get(name);
  if (own === undefined) return { name, version };
  const { hash, head } = own;
  const failedPaths = run.failedPaths.get(name);
  if (failedPaths === undefined || !head || head === version) return { name, version, own: { hash, head } };
  const older = await outputTypeOf(run.core, name, head);
  const withoutNewFields = addedFieldsRemover({ older: older.jsonSchema, newer: type.jsonSchema });
  const loosened = answers.some((answer) => {
    const verdict =
      answer.type.name === name && older.validate(withoutNewFields(structuredClone(answer.data)));
    return verdict && !verdict.ok && verdict.issues.some(({ path }) => failedPaths.has(path));
  });
  return { name, version, own: { hash, head, loosened } };
}
