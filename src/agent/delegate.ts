import { GedankenError, isObject, type JsonValue, refuseUnknownOptions } from "../base/index.js";
import { type CallOutcome, Suspension, type Tool, type ToolCallContext } from "../capabilities/index.js";
import type { Conversation } from "./conversation.js";
import { joinListeners } from "./listeners.js";
import { type Ending, intercepted, loop } from "./loop.js";
import type { Pause, SpecialistPause } from "./pauses/pause.js";
import { type AgentSetup, type Run, runOf, openRun } from "./run.js";
import type { RunEvent } from "./run-event.js";
import { traceRun } from "./trace-run.js";

export interface DelegateOptions {
  /** By default, the agent's. */
  readonly name?: string | undefined;
  readonly description?: string | undefined;
  readonly requiresApproval?: boolean | undefined;
}

/** By `execute`, which stays the same when a tool is copied under another name. */
const specialists = new WeakMap<object, AgentSetup>();

export function specialistOf({ execute }: { readonly execute?: object }): AgentSetup | undefined {
  return execute && specialists.get(execute);
}

/** A tool whose every call is a new run of `agent`, with a history of its own. */
export function delegateTo(agent: AgentSetup, options: DelegateOptions): Tool<{ prompt: string }> {
  refuseUnknownOptions(options, ["name", "description", "requiresApproval"], "asTool()");
  const { name = agent.name, description = agent.description, requiresApproval } = options;
  if (!name) {
    throw new GedankenError(
      "invalid_option",
      "An agent needs a name to be a tool. Give one to it, or to asTool().",
    );
  }
  const execute = async ({ prompt }: { prompt: string }, call: ToolCallContext) => {
    const run = await startSpecialist(agent, call, { conversation: { messages: [] }, from: prompt });
    const outcome = await serve(run, () => loop(run));
    if (outcome.kind === "result") return outcome.value;
    if (runOf(call) !== undefined) throw new Suspension(outcome.state);
    throw new GedankenError(
      "cannot_pause",
      `${name} needs a person, and the loop that called it cannot pause. Call it from an Agent, or give it no tool that waits.`,
    );
  };
  specialists.set(execute, agent);
  const prompt = {
    type: "string",
    description: "The task, with all that is needed for it: nothing else is passed on.",
  };
  return {
    name,
    description,
    inputSchema: { type: "object", properties: { prompt }, required: ["prompt"] },
    parse: (input) =>
      isObject(input) && typeof input.prompt === "string" && /\S/.test(input.prompt)
        ? { ok: true, value: { prompt: input.prompt } }
        : {
            ok: false,
            issues: [{ code: "missing_field", path: "/prompt", message: "Give the task, as a string." }],
          },
    execute,
    requiresApproval: requiresApproval ? () => true : undefined,
  };
}

/** The specialist shares its caller's context, signal, metadata and limits. */
export function startSpecialist(
  agent: AgentSetup,
  call: ToolCallContext,
  beginning: { readonly conversation: Conversation; readonly from: string | Pause },
): Promise<Run> {
  const { callId, session, context, metadata } = call;
  const caller = runOf(call);
  const own = new AbortController();
  const signal = AbortSignal.any([call.signal, own.signal]);
  const tellCaller =
    caller?.emit &&
    ((event: RunEvent) =>
      caller.emit?.(
        event.kind === "usage" ? event : { kind: "delegated", id: callId, agent: agent.name ?? "", event },
      ));
  const emit = joinListeners([agent.onEvent, tellCaller], { signal, fail: (error) => own.abort(error) });
  const caughtUp = caller?.caughtUp;
  return openRun(
    agent,
    { options: { metadata }, session, context, signal, caughtUp, emit, parent: caller?.meter },
    beginning,
  );
}

/** Takes a specialist's run to its end, and gives what that is to the call that it serves. */
export async function serve(
  run: Run,
  work: () => Promise<Ending>,
): Promise<CallOutcome & { kind: "result" | "suspended" }> {
  const { agent, session, conversation, signal } = run;
  const ending = await traceRun({ agent, session, run: () => run }, work);
  signal.throwIfAborted();
  if (ending.status === "paused") {
    const state: SpecialistPause = { conversation, pause: ending.pause };
    return { kind: "suspended", state: state as unknown as JsonValue };
  }
  const { output, text } = await intercepted(run, ending);
  const value = output === undefined ? text : (JSON.parse(text) as JsonValue);
  return { kind: "result", value, isError: false };
}
