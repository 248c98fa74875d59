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
import type { PartialOutput } from "../../agent/index.js";
import { GedankenError, messageOf, refuseUnknownOptions } from "../../base/index.js";
import type { Capability } from "../../capabilities/index.js";
import { bindsThinking, modelName } from "../../models/index.js";
import type { PromptHostOptions } from "../hosted-run.js";
import { RunDriver } from "../run-driver.js";
import { MAX_STEPS, PROMPT_HOST_OPTIONS, throwIfFailed } from "../start-hosted-run.js";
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

export interface AiSdkHostOptions extends PromptHostOptions {
  /** Under `streamText`, gets the answer while the model writes it. If it throws, the run ends. */
  readonly onPartialOutput?: ((partial: PartialOutput) => unknown) | undefined;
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
  hostOptions: AiSdkHostOptions = {},
): Promise<Options> {
  refuseUnknownOptions(
    hostOptions,
    [...PROMPT_HOST_OPTIONS, "onPartialOutput"],
    "The third argument of withCapabilities()",
  );
  const { onPartialOutput, ...shared } = hostOptions;
  const call = options as KnownOptions;
  if (!call?.model) throw misuse("These options have no model.");
  const model = typeof call.model === "string" ? call.model : modelName(call.model);
  // Your prepareStep may change to any model.
  const fixedTools = bindsThinking(model) || call.prepareStep !== undefined;
  const given = call.messages ?? call.prompt;
  if (given === undefined) throw misuse("These options have no prompt.");
  const messages: ModelMessage[] = typeof given === "string" ? [{ role: "user", content: given }] : given;
  const run = await RunDriver.start(capabilities, {
    ...shared,
    messages: bindsThinking(model) ? withoutThinking(messages) : messages,
    signal: call.abortSignal,
    fixedTools,
    model,
  });

  const tools = { ...call.tools, ...toolsOf(run, call.tools) };
  const tagged = (runtimeContext = {}) => ({ ...runtimeContext, [RUN]: run });
  const middleware = runMiddleware(run, run.listener(onPartialOutput));
  const isOver: StopCondition<ToolSet> = async ({ steps }) => {
    const invalid = run.done ? [] : (steps.at(-1)?.toolCalls.filter((each) => each.invalid) ?? []);
    await Promise.all(
      invalid.map(({ toolName: tool, input, error }) => run.call({ tool, input, fault: messageOf(error) })),
    );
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
      model: wrapLanguageModel({ model: resolve(yours.model ?? step.model), middleware }),
      activeTools: (yours.activeTools ?? call.activeTools)?.concat(Object.keys(ours)),
      runtimeContext: tagged(yours.runtimeContext ?? step.runtimeContext),
    };
  };

  return {
    ...options,
    [call.messages === undefined ? "prompt" : "messages"]: run.messages,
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
