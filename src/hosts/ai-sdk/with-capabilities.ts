import {
  gateway,
  isStepCount,
  type LanguageModel,
  type ModelMessage,
  type PrepareStepFunction,
  type StopCondition,
  type ToolSet,
  wrapLanguageModel,
} from "ai";
import { GedankenError, refuseUnknownOptions } from "../../base/index.js";
import type { Capability } from "../../capabilities/index.js";
import { bindsThinking, modelName } from "../../models/index.js";
import { briefed, latestPrompt } from "../briefed.js";
import type { HostOptions } from "../hosted-run.js";
import { MAX_STEPS, startHostedRun, throwIfFailed } from "../start-hosted-run.js";
import { RUN } from "./answer-of.js";
import { runMiddleware } from "./run-middleware.js";
import { toolsOf } from "./tools-of.js";

/** Enough for TypeScript to infer options that are not written inside the call which takes them. */
export interface AiSdkCallOptions {
  readonly model: LanguageModel;
  readonly prompt?: string | ModelMessage[];
  readonly messages?: ModelMessage[];
  readonly stopSequences?: string[];
  prepareStep?(step: Parameters<PrepareStepFunction<ToolSet>>[0]): unknown;
}

/** The options of a call that we read. The rest pass through. */
interface KnownOptions extends AiSdkCallOptions {
  readonly tools?: ToolSet;
  readonly activeTools?: readonly string[];
  readonly stopWhen?: StopCondition<ToolSet> | StopCondition<ToolSet>[];
  readonly prepareStep?: PrepareStepFunction<ToolSet>;
  readonly runtimeContext?: Record<string, unknown>;
  readonly abortSignal?: AbortSignal;
}

/**
 * Starts a run, and gives your options for one call of `generateText` or `streamText` with the capabilities added.
 * A `ToolLoopAgent` calls it from `prepareCall`. The loop then goes on until an answer is accepted or your `stopWhen` is met.
 */
export async function withCapabilities<const Options extends AiSdkCallOptions>(
  capabilities: readonly Capability[],
  options: Options,
  hostOptions: HostOptions = {},
): Promise<Options> {
  refuseUnknownOptions(hostOptions, ["context", "onEvent"], "The third argument of withCapabilities()");
  const { context, onEvent } = hostOptions;
  const call = options as KnownOptions;
  if (!call?.model) throw misuse("These options have no model.");
  const model = typeof call.model === "string" ? call.model : modelName(call.model);
  // Your prepareStep may change to any model.
  const fixedTools = bindsThinking(model) || call.prepareStep !== undefined;
  const given = call.messages ?? call.prompt;
  if (given === undefined) throw misuse("These options have no prompt.");
  const messages: ModelMessage[] = typeof given === "string" ? [{ role: "user", content: given }] : given;
  const run = await startHostedRun(capabilities, {
    prompt: latestPrompt(messages),
    context,
    onEvent,
    signal: call.abortSignal,
    fixedTools,
    model,
    // `stopWhen` bounds the loop.
    maxSteps: Infinity,
  });

  const tools = { ...call.tools, ...toolsOf(run, call.tools) };
  const tagged = (runtimeContext = {}) => ({ ...runtimeContext, [RUN]: run });
  const history = briefed(bindsThinking(model) ? withoutThinking(messages) : messages, run.briefings);
  const isOver = () => {
    // The SDK turns what a tool throws into a result, but lets what a stop condition throws end the call.
    throwIfFailed(run);
    return run.done;
  };

  let isStarted = false;
  const prepareStep: PrepareStepFunction<ToolSet> = async (step) => {
    if (isStarted && run.done) throw misuse("The run of these options is over.");
    isStarted = true;
    const yours = (await call.prepareStep?.(step)) ?? {};
    const ours = toolsOf(run, call.tools);
    // A step cannot be given other tools, but each step reads this object anew.
    for (const name of Object.keys(tools)) if (!Object.hasOwn(call.tools ?? {}, name)) delete tools[name];
    Object.assign(tools, ours);
    return {
      ...yours,
      model: wrapLanguageModel({ model: resolve(yours.model ?? step.model), middleware: runMiddleware(run) }),
      activeTools: (yours.activeTools ?? call.activeTools)?.concat(Object.keys(ours)),
      runtimeContext: tagged(yours.runtimeContext ?? step.runtimeContext),
    };
  };

  return {
    ...options,
    [call.messages === undefined ? "prompt" : "messages"]: history,
    tools,
    prepareStep,
    stopWhen: [isOver, call.stopWhen ?? isStepCount(MAX_STEPS)].flat(),
  };
}

function misuse(fault: string): GedankenError {
  return new GedankenError(
    "invalid_option",
    `${fault} Call withCapabilities once for each prompt; for a ToolLoopAgent, do so in prepareCall.`,
  );
}

/** Thinking from an earlier call is bound to that call's briefing, which is not in the history that you kept. */
function withoutThinking(messages: readonly ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message): ModelMessage[] => {
    if (message.role !== "assistant" || typeof message.content === "string") return [message];
    const content = message.content.filter(({ type }) => type !== "reasoning");
    return content.length > 0 ? [{ ...message, content }] : [];
  });
}

/** In your own loop, a string means what it means to the AI SDK. */
function resolve(model: LanguageModel): Exclude<LanguageModel, string> {
  return typeof model === "string"
    ? (globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway).languageModel(model)
    : model;
}
