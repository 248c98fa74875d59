import type Anthropic from "@anthropic-ai/sdk";
import type { BetaToolRunContext } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import type { RunDriver } from "../run-driver.js";
import { nameTaken } from "../start-hosted-run.js";

/** The parameters of `messages.create` or of `toolRunner` that we read. The rest pass through. */
export interface AnthropicParams {
  readonly model: string;
  readonly max_tokens: number;
  readonly messages: readonly (Anthropic.MessageParam | Anthropic.Beta.BetaMessageParam)[];
  readonly system?: string | readonly Anthropic.TextBlockParam[];
  readonly tools?: readonly object[];
  readonly max_iterations?: number;
}

/** It serves `messages.create` too, since JSON leaves the functions out. */
export interface AnthropicTool {
  name: string;
  description: string;
  input_schema: { type: "object" };
  parse(input: unknown): unknown;
  run(input: unknown, context?: BetaToolRunContext): Promise<string>;
}

/** Literals are inferred as read-only, and the SDK's parameters are not. */
export type DeepWritable<T> = T extends (...args: never) => unknown
  ? T
  : { -readonly [Key in keyof T]: DeepWritable<T[Key]> };

export type AnthropicRunParams<Given> = DeepWritable<Omit<Given, "system" | "messages" | "tools">> & {
  system?: string | Anthropic.TextBlockParam[];
  messages: Anthropic.MessageParam[];
  tools: (
    | AnthropicTool
    | (Given extends { tools?: readonly (infer Yours)[] } ? DeepWritable<Yours> : never)
  )[];
};

export function paramsFor<Given extends AnthropicParams>(
  run: RunDriver,
  given: Given,
): AnthropicRunParams<Given> {
  const { instructions, messages } = run;
  const yours = given.tools ?? [];
  const ours = run.tools().map(({ name, description, inputSchema }): AnthropicTool => {
    if (yours.some((tool) => "name" in tool && tool.name === name)) throw nameTaken(name);
    return {
      name,
      description,
      input_schema: { ...inputSchema, type: "object" },
      parse: (input) => input,
      async run(input, context) {
        const result = await run.call({
          id: context?.toolUse.id,
          tool: name,
          input,
          signal: context?.signal,
        });
        // Not the SDK's ToolError, so that this file loads where the SDK is not installed.
        if (result.isError) throw new Error(result.text);
        return result.text;
      },
    };
  });
  return {
    ...given,
    system: joinSystem(given.system, instructions),
    messages,
    tools: [...yours, ...ours],
  } as unknown as AnthropicRunParams<Given>;
}

function joinSystem(yours: AnthropicParams["system"], ours: string): AnthropicParams["system"] {
  if (ours === "") return yours;
  return typeof yours === "object"
    ? [...yours, { type: "text", text: ours }]
    : [yours, ours].filter(Boolean).join("\n\n");
}
