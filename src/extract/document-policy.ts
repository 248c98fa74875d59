// Extraction's `OutputPolicy`: any number of answers from a reply, stored as the outcome of a document.
import { bareKey } from "../base/index.js";
import {
  type Accepted,
  ADDS_ONLY,
  conclude,
  describeAccepted,
  FINAL_RESULT,
  type Judge,
  type OutputPolicy,
  OutputRun,
  type OutputTool,
  parseFinalResult,
  takeUnusedTypes,
  ToolRetry,
  unfit,
} from "../capabilities/index.js";
import type { Document } from "../documents/index.js";
import type { Background } from "../documents/profile/index.js";
import type { OutputType } from "../schema/index.js";
import type { SchemaObject } from "../schema/model/index.js";
import { coreOf, type StoredDoubt } from "../store/index.js";
import type { AcceptedDocument, DocumentWork, FailedDocument } from "./document-work.js";
import { fillPolicy, narrowed } from "./refresh/fill.js";

export const AGENT_NAME = "extract";
const SKIP_DOCUMENT = "skip_document";
const MAX_RETRIES = 3;

const ENDING = "Call final_result once per record: most documents are one, but three invoices are three.";

const SKIP_TOOL: OutputTool = {
  name: SKIP_DOCUMENT,
  description: "End with no record. Set failed if one is due but lacks a required value.",
  inputSchema: {
    type: "object",
    properties: { reason: { type: "string" }, failed: { type: "boolean" } },
    required: ["reason"],
  },
  annotations: ADDS_ONLY,
  final: true,
  async run(run, { reason = "", failed }) {
    refuseSkipWithAnswers(run);
    const skipped = reason.trim() || "No reason was given.";
    if (failed === true)
      return fail(run, { kind: "failed", code: "invalid_document", reason: `The model gave up: ${skipped}` });
    const [refused] = (await conclude(run, { answers: [], skipped })).values();
    if (refused !== undefined) throw refused;
    return "Skipped.";
  },
};

const CONTINUES_INPUT: SchemaObject = {
  type: "boolean",
  description: "True if this is more of the last record of the earlier parts, false if it is a new record.",
};

export interface Conversation {
  /** What the prompt shows. */
  readonly document: Document;
  /** It is a part of a longer one, so an answer may lack required fields. The caller merges and stores the answers. */
  readonly isPart?: boolean;
  readonly briefing?: string;
  readonly tools?: readonly OutputTool[];
  readonly sawPictures?: () => boolean;
  readonly maxRetries?: number;
  readonly policy?: Partial<OutputPolicy>;
}

/** The `OutputRun` for one conversation about a document. The output of its answer is a `DocumentOutcome`. */
export function documentRun(conversation: Conversation, work: DocumentWork): OutputRun {
  const { document, isPart, briefing, tools = [], sawPictures, maxRetries = MAX_RETRIES } = conversation;
  const { store, verifiers = [], goal, type, background, fill, redo, formerDocument } = work;
  const policy: OutputPolicy = {
    guidance: goal ? `${ENDING}\n\nThe user's goal, which decides what is worth recording: ${goal}` : ENDING,
    wayOut: "If the document has nothing to record, call skip_document.",
    briefing,
    tools: [SKIP_TOOL, ...tools],
    takeAnswer: answerTaker(),
    query: document,
    isBatch: true,
    expectsFit: !work.isScout,
    proposed: work.proposed,
    furtherTypes: work.isScout ? background?.excerpts?.length : 0,
    type,
    goal,
    keepsExtras: true,
    sightings: sightingsIn(background?.kind),
    task: () => ({ document, background }),
    outcome: ({ actor, model }, { answers, skipped }) => ({
      records: answers,
      skipped,
      source: actor.source,
      model,
      document: { ...document, ...(sawPictures?.() && { sawPictures: true }) },
      redo,
      formerDocument,
    }),
    async answer({ model }, accepted) {
      const { answers, skipped, erased, awaitingReview } = accepted;
      if (work.isScout) await reportScouting(run, accepted, work);
      const output: AcceptedDocument = {
        kind: "accepted",
        answers: answers.map(({ type: { name, version }, data, extras, doubts, continues }) => ({
          type: { name, version },
          data,
          extras,
          doubts,
          continues,
        })),
        skipped,
        model,
        sawPictures: sawPictures?.(),
        erased,
        held: awaitingReview.map(({ name, version }) => ({ name, version })),
      };
      return { output, outputType: answers[0]?.type, awaitingReview: awaitingReview.length > 0 };
    },
    ...(isPart && {
      outcome: undefined,
      beside: { continues: CONTINUES_INPUT },
      narrow: withNothingRequired,
    }),
    ...(fill && fillPolicy(fill, { isPart })),
    ...conversation.policy,
  };
  const run: OutputRun = new OutputRun(coreOf(store), { verifiers, maxRetries, allowText: false }, policy);
  run.source = document.source;
  return run;
}

async function reportScouting(
  run: OutputRun,
  { answers, activated, awaitingReview }: Accepted,
  { background, onScouted }: DocumentWork,
): Promise<void> {
  const proposed = background?.excerpts ? await takeUnusedTypes(run) : [];
  const hasNewType = [...activated, ...awaitingReview].some(({ base }) => base === null);
  if (answers.length + proposed.length > 0) onScouted?.({ hasNewType, proposed });
}

/** A run that makes no request, to verify or store answers that `model` gave earlier, as in parts or through a mapping. */
export function runWithoutModel(
  conversation: Conversation,
  work: DocumentWork,
  model: string | undefined,
): OutputRun {
  const run = documentRun({ ...conversation, maxRetries: Infinity }, work);
  run.info = { ...run.info, signal: work.signal ?? run.info.signal, emit: work.onEvent ?? run.info.emit };
  run.model = model;
  run.actor = { kind: "agent", name: `agent ${AGENT_NAME} (${model})`, source: run.source };
  return run;
}

function fail(run: OutputRun, output: FailedDocument): string {
  run.answer = { output, outputType: undefined, awaitingReview: false };
  return "Reported as failed.";
}

/** The first call of a reply judges all its answers, which are stored together or not at all. */
function answerTaker(): OutputPolicy["takeAnswer"] {
  let mostAnswers = 0;

  async function judgeReply(run: OutputRun): Promise<Map<string, string | ToolRetry>> {
    refuseSkipWithAnswers(run);
    const calls = run.reply.calls.filter(({ tool }) => tool === FINAL_RESULT);
    // A model that is told to send a refused reply again may send only the answers that it mended.
    const message = `The model first gave ${mostAnswers} records for this document, and only ${calls.length} after feedback. Some may be missing.`;
    const doubts: StoredDoubt[] = calls.length < mostAnswers ? [{ kind: "model", path: "", message }] : [];
    mostAnswers = Math.max(mostAnswers, calls.length);
    const answers = calls.flatMap(({ id, input, fault }, index) => {
      const parsed = fault === undefined ? parseFinalResult(input) : undefined;
      return parsed?.ok ? { ...parsed.value, callId: id, ...(index === 0 && { known: { doubts } }) } : [];
    });
    // A call whose arguments could not be read may have been an answer, whatever its tool's name.
    const isWhole =
      answers.length === calls.length && run.reply.calls.every(({ fault }) => fault === undefined);
    const refusals = await conclude(run, { answers, isWhole });
    const accepted = run.answer && describeAccepted(answers.length > 1 ? undefined : run.answer);
    const notStored = () =>
      new ToolRetry(
        "This answer was not stored, because another call of the reply was refused. The answers of a reply are stored together or not at all, so send all of them again.",
      );
    return new Map(answers.map(({ callId }) => [callId, accepted ?? refusals.get(callId) ?? notStored()]));
  }

  return async (run, { callId }) => {
    const result = (run.reply.results ??= await judgeReply(run)).get(callId) ?? "";
    if (typeof result === "string") return result;
    throw result;
  };
}

function refuseSkipWithAnswers({ reply }: OutputRun): void {
  if ([SKIP_DOCUMENT, FINAL_RESULT].every((name) => reply.calls.some(({ tool }) => tool === name)))
    throw unfit(
      "This reply both skips the document and answers it, so neither call was used.",
      "Do one or the other.",
    );
}

function withNothingRequired(type: OutputType): Judge {
  const { required, ...optional } = type.jsonSchema;
  return narrowed(type, optional, ({ code }) => code !== "missing_field");
}

function sightingsIn(kind: Background["kind"]): OutputPolicy["sightings"] {
  const fields = Object.entries(kind?.shape?.objects?.fields ?? {});
  return (
    kind && {
      inputs: kind.documents,
      having: (key) => fields.find(([other]) => bareKey(other) === bareKey(key))?.[1].count,
    }
  );
}
