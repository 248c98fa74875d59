import { spellOut } from "../base/index.js";
import type { Answer, Call, CallOutcome, CallResult } from "../capabilities/index.js";
import { type Message, textOf } from "../models/index.js";
import { type Pause, type Step, storableLimits } from "./pauses/pause.js";
import { requestReply } from "./request-reply.js";
import type { CompletedRun } from "./run-result.js";
import type { Run } from "./run.js";

export type Ending = CompletedRun | { readonly status: "paused"; readonly pause: Pause };

/** Asks the model and runs its calls, until there is an answer, a last word in text, or a call that needs a person. */
export async function loop(run: Run): Promise<Ending> {
  const { engine, meter, conversation } = run;
  let text = "";
  for (;;) {
    const answer = engine.answer();
    if (answer !== undefined) return complete(run, text, answer);

    const tools = engine.tools();
    const { message, unfinished } = await requestReply(run, tools);
    conversation.messages.push(message);
    text += textOf(message.parts);

    const calls = message.parts.filter((part) => part.kind === "tool_call");
    if (calls.length > 0) {
      meter.count({ toolCalls: calls.filter((call) => !tools.get(call.tool)?.final).length });
      const scope = { ...run.scope, model: message.model };
      const steps = await engine.runAll(calls, scope, (call, outcome) => reportOutcome(run, call, outcome));
      const paused = closeReply(run, steps);
      if (paused !== undefined) return paused;
    } else if (unfinished) {
      continue;
    } else {
      const objection = await engine.finish(text);
      if (objection === undefined) return complete(run, text, engine.answer());
      conversation.messages.push({ role: "user", texts: [objection] });
    }
    text = "";
  }
}

/** Adds the results of a reply's calls to the history, or gives the pause if one of them has none yet. */
export function closeReply(
  run: Run,
  steps: readonly Step[],
  followUps: readonly string[] = [],
): Ending | undefined {
  const { agent, prompt, meter, ownLimits, engine, conversation } = run;
  if (steps.every((step): step is Step<CallResult> => step.outcome.kind === "result")) {
    conversation.messages.push(...resultMessages(steps, followUps));
    return undefined;
  }
  const pause = {
    agent: agent.name,
    prompt,
    usage: meter.usage,
    limits: storableLimits(ownLimits),
    capabilities: engine.state(),
    steps,
    followUps,
  };
  return { status: "paused", pause };
}

export function resultMessages(steps: readonly Step<CallResult>[], followUps: readonly string[]): Message[] {
  const results = steps.map(({ call: { id, tool }, outcome: { value, isError, files } }) => ({
    id,
    tool,
    value,
    isError,
    ...(files && { files }),
  }));
  return [
    { role: "tool", results },
    ...(followUps.length > 0 ? [{ role: "user" as const, texts: followUps }] : []),
  ];
}

export function reportOutcome({ emit, engine }: Run, call: Call, outcome: CallOutcome): void {
  if (emit === undefined || outcome.kind !== "result") return;
  const tool = engine.tools().get(call.tool)?.name ?? call.tool;
  emit({ kind: "tool_result", id: call.id, tool, value: outcome.value, isError: outcome.isError });
}

function complete({ meter }: Run, text: string, answer: Answer | undefined): CompletedRun {
  return {
    status: "completed",
    output: undefined,
    outputType: undefined,
    awaitingReview: false,
    ...answer,
    text: resultTextOf(answer, text),
    usage: meter.usage,
  };
}

/** The result as the run's caller gets it. */
export async function intercepted({ interceptors }: Run, result: CompletedRun): Promise<CompletedRun> {
  const { status, text, usage, ...given } = result;
  const answer = await interceptors.answer(given);
  // The JSON of an output that an interceptor has taken away must not stay behind as the text.
  const reply = given.output === undefined ? await interceptors.text(text) : "";
  return { status, ...answer, text: resultTextOf(answer, reply), usage };
}

function resultTextOf(answer: Answer | undefined, reply: string): string {
  return answer?.output === undefined ? reply : JSON.stringify(answer.output, spellOut);
}
