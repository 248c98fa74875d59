import { canonicalJson, GedankenError, type JsonValue } from "../../base/index.js";
import { readContent, readPrompt } from "../../documents/content/index.js";
import type { ModelReply, ModelRequest } from "../client/model-client.js";
import { answerAndAuthor, answerFixedType, AUTHOR, type PlannedCall, USE } from "./plan-calls.js";
import { planMapping } from "./plan-mapping.js";

const MODEL_NAME = "offline";
const CHOOSE_A_MODEL =
  "choose a language model with --model, GEDANKEN_MODEL or the `model` option, such as anthropic:claude-sonnet-4-6 or ollama:llama3.2";

/**
 * The reply of a rule-based author, which uses the same tools as a language model and knows only the request.
 * Throws `needs_language_model` for prose, and `offline_model_stuck` when the only answer it has is refused.
 */
export function offlineReply(request: ModelRequest): ModelReply {
  const parts = planCalls(request).map(({ tool, input }, index) => ({
    kind: "tool_call" as const,
    id: `offline_${request.messages.length}_${index}`,
    tool,
    input: input as JsonValue,
  }));
  return {
    message: { role: "assistant", model: MODEL_NAME, parts },
    inputTokens: 0,
    outputTokens: 0,
    unfinished: false,
  };
}

function planCalls({ task: taskOf, tools, messages }: ModelRequest): PlannedCall[] {
  const task = taskOf?.();
  if (task === undefined) {
    throw new GedankenError(
      "needs_language_model",
      `The offline model only fills output types, and this agent has none. Give it DynamicOutput or an outputType, or ${CHOOSE_A_MODEL}.`,
    );
  }
  const { document, table } = task;
  const history = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
  const canAuthor = tools.some(({ name }) => name === AUTHOR);
  const last = history.findLast((message) => message.role === "assistant");
  const replies = history.flatMap((message) =>
    message.role === "assistant" ? [message.parts.filter((part) => part.kind === "tool_call")] : [],
  );
  if (table !== undefined) {
    const planFor = (sample = table.sample) =>
      planMapping(task, { ...table, sample }, canAuthor ? history : undefined);
    if (task.refusal === undefined || task.refusal.cause === "race") return planFor();
    // A change for all rows may be refused where one for the first row passes, or else the type as it is serves some.
    const next = planFor(table.somePassed ? table.sample : [table.first]);
    const mapping = next.at(-1)!;
    const isNew =
      (table.somePassed || replies.length === 1) &&
      replies.every((calls) => changeIn(calls) !== changeIn(next));
    if (next.length > 1 && (isNew || !task.types.has(String(mapping.input.name)))) return next;
    return [...(canAuthor ? [{ tool: USE, input: { name: mapping.input.name } }] : []), mapping];
  }
  const content = document
    ? readContent(document, task.background?.spellings)
    : readPrompt(task.prompt ?? "");
  if (content === undefined) {
    throw new GedankenError(
      "needs_language_model",
      `This is free text, and the offline model reads only JSON, YAML, CSV rows and "Label: value" lines. To read prose, ${CHOOSE_A_MODEL}.`,
    );
  }
  const plan = (isAlone: boolean): PlannedCall[] =>
    canAuthor
      ? answerAndAuthor({ task, content, source: document?.source, history }, { isAlone })
      : answerFixedType(content, task);
  if (task.refusal === undefined || task.refusal.cause === "race" || last?.model !== MODEL_NAME)
    return plan(false);

  // A change made for the whole kind may be refused for another document's sake, where this one's own would pass.
  const alone = plan(true);

  if (changeIn(alone) !== changeIn(replies.at(-1) ?? [])) return alone;
  throw new GedankenError(
    "offline_model_stuck",
    `The offline model copies what a document says, so it has no other answer than the one that was refused:\n${task.refusal.reason}\nChange the document or the rule, or ${CHOOSE_A_MODEL}.`,
  );
}

/** The change of type that a reply makes, whatever reason it gives. */
function changeIn(calls: readonly { readonly tool: string; readonly input: unknown }[]): string {
  const { input } = calls.find(({ tool }) => tool === AUTHOR) ?? {};
  return canonicalJson({ ...(input as object | undefined), reason: undefined });
}
