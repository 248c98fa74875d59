import { GedankenError, type JsonObject, messageOf } from "../base/index.js";
import {
  type CallScope,
  type Capability,
  type Context,
  type Engine,
  intercept,
  type Interceptors,
  messagesBefore,
  startCapabilities,
} from "../capabilities/index.js";
import { type ModelClient, renderPrompt, toMessageFile } from "../models/index.js";
import type { Conversation } from "./conversation.js";
import { Meter } from "./meter.js";
import type { AgentOptions, Limits, RunOptions, SharedRunOptions } from "./options.js";
import type { Pause } from "./pauses/pause.js";
import { type Prompt, readPrompt } from "./prompt.js";
import type { RunEvent } from "./run-event.js";

/** An agent's options, checked and ready for any number of runs. */
export interface AgentSetup extends SharedRunOptions {
  readonly name: string | undefined;
  readonly description: string;
  readonly instructions: NonNullable<AgentOptions["instructions"]>;
  readonly models: ModelClient;
  readonly capabilities: readonly Capability[];
}

/** What a run is given by whoever starts it: the user, or the run that it serves as a specialist. */
export interface Surroundings {
  readonly options: SharedRunOptions & Pick<RunOptions, "files" | "source" | "key">;
  readonly session: string | undefined;
  readonly context: Context;
  readonly signal: AbortSignal;
  /** Present when the run is streamed. It resolves once the reader has seen every event so far. */
  readonly caughtUp: (() => Promise<void>) | undefined;
  /** Absent when nobody listens. */
  readonly emit: ((event: RunEvent) => void) | undefined;
  readonly parent?: Meter;
  /** Given the run once it has started, so that an error can tell the usage so far. */
  readonly onStart?: (run: Run) => void;
}

interface Beginning {
  readonly conversation: Conversation;
  /** A new prompt, or the pause to go on from. */
  readonly from: Prompt | Pause;
  /** The prompt that comes with a resume. */
  readonly followUp?: string;
  readonly sessionState?: JsonObject;
}

/** All that one run knows. Runs share nothing else but their agent's setup, which never changes. */
export interface Run extends Surroundings {
  readonly agent: AgentSetup;
  readonly prompt: string;
  /** The prompt that this invocation brought, which for a resume is the follow-up. */
  readonly newPrompt: string | undefined;
  readonly interceptors: Interceptors;
  readonly system: string;
  readonly conversation: Conversation;
  readonly engine: Engine;
  readonly meter: Meter;
  /** Without the agent's. */
  readonly ownLimits: Limits;
  readonly scope: CallScope;
}

/** By the `agent` of a call's context, which each run makes anew, so that users see nothing of the run itself. */
const runs = new WeakMap<object, Run>();

/** The run that made a call. There is none inside another framework's loop. */
export function runOf({ agent }: CallScope): Run | undefined {
  return agent && runs.get(agent);
}

export async function openRun(
  agent: AgentSetup,
  surroundings: Surroundings,
  { conversation, from, followUp, sessionState }: Beginning,
): Promise<Run> {
  const { session, context, signal, emit, parent } = surroundings;
  const interceptors = await intercept(agent.capabilities, { context, signal, session });
  const pause = isPause(from) ? from : undefined;
  const { text: prompt, earlier } = isPause(from)
    ? { text: from.prompt, earlier: [] }
    : await readPrompt(from, interceptors.prompt);
  const ownLimits = overlay(pause?.limits, surroundings.options.limits);
  const options = mergeOptions(agent, { ...surroundings.options, limits: ownLimits });
  const engine = await startCapabilities(agent.capabilities, {
    prompt,
    context,
    signal,
    fixedTools: agent.models.fixedTools,
    modelIsCode: agent.models.code !== "none",
    emit: (event) => emit?.(event),
    tools: options.tools,
    source: surroundings.options.source,
    key: surroundings.options.key,
    state: pause?.capabilities,
    sessionState,
  });
  // A run that has its answer already, as for a repeated key, adds nothing to the conversation.
  if (pause === undefined && engine.answer() === undefined) {
    const files = surroundings.options.files?.map(toMessageFile) ?? [];
    const texts = [...engine.briefings, prompt];
    conversation.messages.push(...earlier, { role: "user", texts, ...(files.length > 0 && { files }) });
  }
  const meter = new Meter(options.limits ?? {}, { used: pause?.usage, parent });
  const caller = { name: agent.name, description: agent.description };
  const run: Run = {
    ...surroundings,
    options,
    agent,
    prompt,
    newPrompt: pause ? followUp && (await interceptors.prompt(followUp)) : prompt,
    interceptors,
    system: [await instructionsOf(agent, context), engine.instructions].filter(Boolean).join("\n\n"),
    conversation,
    engine,
    meter,
    ownLimits,
    scope: { agent: caller, session, context, signal, metadata: options.metadata },
  };
  runs.set(caller, run);
  messagesBefore.set(caller, () =>
    renderPrompt({ system: "", messages: conversation.messages.slice(0, -1) }, ""),
  );
  surroundings.onStart?.(run);
  return run;
}

function isPause(from: Prompt | Pause): from is Pause {
  return typeof from === "object" && "steps" in from;
}

async function instructionsOf({ instructions }: AgentSetup, context: Context): Promise<string> {
  if (typeof instructions === "string") return instructions;
  try {
    const text: unknown = await instructions(context);
    if (typeof text === "string") return text;
    throw new TypeError("it gave no string");
  } catch (cause) {
    const message = `The \`instructions\` function failed: ${messageOf(cause)}\nMend it.`;
    throw new GedankenError("handler_failed", message, { cause });
  }
}

function mergeOptions(agent: SharedRunOptions, run: SharedRunOptions): SharedRunOptions {
  return {
    tools: [...(agent.tools ?? []), ...(run.tools ?? [])],
    limits: overlay(agent.limits, run.limits),
    settings: overlay(agent.settings, run.settings),
    metadata: overlay(agent.metadata, run.metadata),
    historyTokens: run.historyTokens ?? agent.historyTokens,
    retries: run.retries ?? agent.retries,
  };
}

/** A key that is undefined is not given, and must not lift the agent's limit. */
function overlay<T extends object>(under: T | undefined, over: T | undefined): T {
  const given = Object.entries(over ?? {}).filter(([, value]) => value !== undefined);
  return { ...under, ...Object.fromEntries(given) } as T;
}
