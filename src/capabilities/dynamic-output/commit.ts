import { addedFieldsRemover } from "../../evolution/index.js";
import type { OutputType } from "../../schema/index.js";
import { commitRun, lend, type NewOutcome, outputTypeOf, type RunType } from "../../store/index.js";
import type { AcceptedReply, OutputRun, ValidAnswer } from "./output-run.js";

interface Passed {
  readonly types: readonly OutputType[];
  readonly answers: readonly ValidAnswer[];
  readonly skipped?: string;
}

/** Gives the store all that a run has passed with, and sets the run's answer. Throws the store's refusal. */
export async function commit(run: OutputRun, passed: Passed): Promise<AcceptedReply> {
  const { core, settings, offer, actor, info } = run;
  const { types, skipped } = passed;
  const answers = withDoubtOfLoss(run, passed.answers);
  const { activated, awaitingReview, recordIds, erased } = await commitRun(core, {
    actor,
    types: await Promise.all(types.map((type) => runTypeOf(run, type, answers))),
    deactivations: [...run.deactivations].flatMap(([name, version]) =>
      types.some((type) => type.name === name) ? [] : { name, version },
    ),
    hasSeen: (name) => offer.knownNames.has(name),
    outcome:
      settings.record && (answers.length > 0 || skipped !== undefined)
        ? outcomeOf(run, answers, skipped)
        : undefined,
  });
  const [type] = types;
  if (type !== undefined || skipped !== undefined)
    run.answer = {
      output: answers[0]?.output,
      outputType: type && lend(type),
      awaitingReview: awaitingReview.length > 0,
      ...(recordIds[0] !== undefined && { recordId: recordIds[0] }),
    };
  const held = new Set(awaitingReview.map(({ name }) => name));
  run.accepted = { answers, skipped, model: run.model, recordIds, held, erased };
  settings.job?.onAccepted(run.accepted);
  for (const { name, reason, unjudged } of activated) {
    const outputType = types.find((each) => each.name === name)!;
    info.emit({ kind: "schema_activated", outputType, reason, ...(unjudged && { unjudged }) });
  }
  return run.accepted;
}

function outcomeOf(
  { settings: { job }, actor, model, key }: OutputRun,
  records: readonly ValidAnswer[],
  skipped?: string,
): NewOutcome {
  return {
    records,
    skipped,
    source: actor.source,
    model,
    document: job?.document,
    redo: job?.redo,
    formerDocument: job?.formerDocument,
    key: key === undefined ? undefined : { value: key },
  };
}

/** A model that is told to send a refused reply again may send only the answers that it mended. */
function withDoubtOfLoss(
  { mostAnswers }: OutputRun,
  answers: readonly ValidAnswer[],
): readonly ValidAnswer[] {
  const [first, ...rest] = answers;
  if (first === undefined || answers.length >= mostAnswers) return answers;
  const message = `The model first gave ${mostAnswers} records for this document, and only ${answers.length} after feedback. Some may be missing.`;
  return [{ ...first, doubts: [...(first.doubts ?? []), { kind: "model", path: "", message }] }, ...rest];
}

async function runTypeOf(
  run: OutputRun,
  type: OutputType,
  answers: readonly ValidAnswer[],
): Promise<RunType> {
  const { name, version } = type;
  const own = run.offer.authored.get(name);
  if (own === undefined) return { name, version };
  const failedPaths = run.failedPaths.get(name);
  const older =
    failedPaths && own.head && own.head !== version
      ? await outputTypeOf(run.core, name, own.head)
      : undefined;
  const loosened =
    older &&
    answers.some(
      ({ type: under, data }) =>
        under.name === name && failsOldRule(data, { older, newer: type, failedPaths }),
    );
  return { name, version, own: { hash: own.hash, head: own.head, loosened } };
}

/** Whether, its new fields aside, the answer is still refused by the older version where one of this run's was before. */
function failsOldRule(
  data: unknown,
  {
    older,
    newer,
    failedPaths,
  }: { older: OutputType; newer: OutputType; failedPaths: ReadonlySet<string> | undefined },
): boolean {
  const withoutNewFields = addedFieldsRemover({ older: older.jsonSchema, newer: newer.jsonSchema });
  const verdict = older.validate(withoutNewFields(structuredClone(data)));
  return !verdict.ok && verdict.issues.some(({ path }) => failedPaths?.has(path));
}
