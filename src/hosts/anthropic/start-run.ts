import type Anthropic from "@anthropic-ai/sdk";
import type { BetaToolRunner } from "@anthropic-ai/sdk/lib/tools/BetaToolRunner";
import { refuseUnknownOptions } from "../../base/index.js";
import type { Answer, Capability } from "../../capabilities/index.js";
import type { PromptHostOptions } from "../hosted-run.js";
import { RunDriver } from "../run-driver.js";
import { MAX_STEPS, PROMPT_HOST_OPTIONS, requireAnswer } from "../start-hosted-run.js";
import { type AnthropicParams, paramsFor, type AnthropicRunParams } from "./params-for.js";
import { endsTurn, type AnthropicReply, replyReader } from "./reply-reader.js";

export interface AnthropicRunOptions extends PromptHostOptions {
  /** Reaches verifiers and tools. Give it to your requests too. */
  readonly signal?: AbortSignal | undefined;
  /** After this many replies with no accepted answer, the run throws. By default `max_iterations`, or else 50. */
  readonly maxRequests?: number | undefined;
}

export type AnthropicToolUse = Pick<Anthropic.ToolUseBlock, "id" | "name" | "input">;
export type AnthropicToolOutcome = Omit<Anthropic.ToolResultBlockParam, "type" | "tool_use_id">;
/** A message or, with `stream: true`, a stream. */
export type RunnerItem<Runner> = Runner extends AsyncIterable<infer Item> ? Item : never;

export interface AnthropicRun<Given> {
  /** Your parameters, with the capabilities' instructions, briefings and tools. */
  readonly params: AnthropicRunParams<Given>;
  /** An answer was accepted, the run was allowed to end in text, or it has failed. */
  readonly done: boolean;
  /** Throws if the run is not done. */
  answer(): Answer;
  /** Takes a tool runner that was made from `params` to the end of the run. `onReply` gets each message or stream. */
  drive<Runner extends BetaToolRunner<boolean>>(
    runner: Runner,
    onReply?: (reply: RunnerItem<Runner>) => unknown,
  ): Promise<Answer>;
  /** For your own loop: runs a reply's calls, yours through `runTool`, and adds it all to `params.messages`. */
  advance(
    reply: AnthropicReply,
    runTool?: (
      call: AnthropicToolUse,
    ) => string | AnthropicToolOutcome | Promise<string | AnthropicToolOutcome>,
  ): Promise<void>;
}

/** Starts one run of the capabilities for Anthropic's SDK. Its system prompt and tools stay the same throughout. */
export async function startRun<const Given extends AnthropicParams>(
  capabilities: readonly Capability[],
  given: Given,
  runOptions: AnthropicRunOptions = {},
): Promise<AnthropicRun<Given>> {
  refuseUnknownOptions(
    runOptions,
    [...PROMPT_HOST_OPTIONS, "signal", "maxRequests"],
    "The third argument of startRun()",
  );
  const { maxRequests = given.max_iterations ?? MAX_STEPS, ...options } = runOptions;
  const model = `anthropic:${given.model}`;
  const run = await RunDriver.start(capabilities, {
    ...options,
    messages: given.messages,
    model,
    fixedTools: true,
  });
  const ours = new Set(run.tools().map(({ name }) => name));
  const params = paramsFor(run, given);
  const read = replyReader(run, { model, maxRequests, tokenLimit: given.max_tokens });

  return {
    params,
    get done() {
      return run.done;
    },
    answer: () => requireAnswer(run, "the run is not done. Go on while `done` is false."),

    async drive(runner, onReply) {
      if (run.done) return run.answer();
      for await (const item of runner) {
        if ("finalMessage" in item) {
          // With `runToolsEagerly`, an answer would otherwise go live from a reply that is then cut off.
          item.on("contentBlock", (block) => {
            if (block.type === "tool_use" && ours.has(block.name)) runner.deferToolCall(block);
          });
        }
        await onReply?.(item as RunnerItem<typeof runner>);
        const reply = "finalMessage" in item ? await item.finalMessage() : item;
        const turns = await read(reply, async () => {
          const results = (await runner.generateToolResponse())?.content ?? [];
          const strays = unknownCalls(reply, results, runner.params.tools);
          await Promise.all(
            strays.map(({ name: tool, input }) =>
              run.call({ tool, input, fault: `There is no tool named ${tool}.` }),
            ),
          );
          return results;
        });
        // The runner goes on by itself after calls or a pause. Only where we overrule it do we write its history.
        if (run.done || endsTurn(reply)) runner.pushMessages(...turns);
        if (run.done) break;
      }
      return requireAnswer(run, "the tool runner stopped first. Raise max_iterations.");
    },

    async advance(reply, runTool) {
      const resultOf = async (call: AnthropicToolUse): Promise<Anthropic.ToolResultBlockParam> => {
        const block = { type: "tool_result", tool_use_id: call.id } as const;
        if (runTool !== undefined && !ours.has(call.name)) {
          const outcome = await runTool(call);
          return { ...block, ...(typeof outcome === "string" ? { content: outcome } : outcome) };
        }
        const result = await run.call({ id: call.id, tool: call.name, input: call.input });
        return { ...block, content: result.text, is_error: result.isError };
      };
      const turns = await read(reply, () => Promise.all(callsIn(reply).map(resultOf)));
      params.messages.push(...(turns as Anthropic.MessageParam[]));
    },
  };
}

function callsIn({ content }: AnthropicReply): AnthropicToolUse[] {
  return content.flatMap((block): AnthropicToolUse[] => (block.type === "tool_use" ? [block] : []));
}

/** The calls that the runner has refused itself. A tool that was added during the run is not among `tools`. */
function unknownCalls(
  reply: AnthropicReply,
  results: Anthropic.Beta.BetaUserMessageParam["content"],
  tools: readonly object[],
): AnthropicToolUse[] {
  const failed =
    typeof results === "string"
      ? []
      : results.flatMap((block) => (block.type === "tool_result" && block.is_error ? block.tool_use_id : []));
  return callsIn(reply).filter(
    ({ id, name }) => failed.includes(id) && !tools.some((tool) => "name" in tool && tool.name === name),
  );
}
