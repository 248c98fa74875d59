import type { JsonObject } from "../base/index.js";
import {
  type CallScope,
  type Capability,
  type Context,
  type Engine,
  messagesBefore,
  startCapabilities,
} from "../capabilities/index.js";
import { type ModelClient, renderPrompt, toMessageFile } from "../models/index.js";
import type { Conversation } from "./conversation.js";
import { Meter } from "./meter.js";
import type { Limits, RunOptions, SharedRunOptions } from "./options.js";
import type { Pause } from "./pauses/pause.js";
import type { RunEvent } from "./run-event.js";

/** An agent's options, checked and ready for any number of runs. */
export interface AgentSetup extends SharedRunOptions {
  readonly name: string | undefined;
  readonly description: string;
  readonly instructions: string;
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
  /** Given the run's meter once there is one, so that an error can tell the usage so far. */
  readonly onMeter?: (meter: Meter) => void;
}

interface Beginning {
  readonly conversation: Conversation;
  /** A new prompt, or the pause to go on from. */
  readonly from: string | Pause;
  readonly sessionState?: JsonObject;
}

/** All that one run knows. Runs share nothing else but their agent's setup, which never changes. */
export interface Run extends Surroundings {
  readonly agent: AgentSetup;
  readonly prompt: string;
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
  { conversation, from, sessionState }: Beginning,
): Promise<Run> {
  const { session, context, signal, emit, parent } = surroundings;
  const [prompt, pause] = typeof from === "string" ? [from] : [from.prompt, from];
  const ownLimits = overlay(pause?.limits, surroundings.options.limits);
  const options = mergeOptions(agent, { ...surroundings.options, limits: ownLimits });
  const engine = await startCapabilities(agent.capabilities, {
    prompt,
    context,
    signal,
    fixedTools: agent.models.fixedTools,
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
    conversation.messages.push({ role: "user", texts, ...(files.length > 0 && { files }) });
  }
  const meter = new Meter(options.limits ?? {}, { used: pause?.usage, parent });
  surroundings.onMeter?.(meter);
  const caller = { name: agent.name, description: agent.description };
  const run: Run = {
    ...surroundings,
    options,
    agent,
    prompt,
    system: [agent.instructions, engine.instructions].filter(Boolean).join("\n\n"),
    conversation,
    engine,
    meter: meter,
    ownLimits,
    scope: { agent: caller, session, context, signal, metadata: options.metadata },
  };
  runs.set(caller, run);
  messagesBefore.set(caller, () =>
    renderPrompt({ system: "", messages: conversation.messages.slice(0, -1) }, ""),
  );
  return run;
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
