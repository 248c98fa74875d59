import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4Message,
  LanguageModelV4StreamPart,
  LanguageModelV4Text,
  LanguageModelV4ToolCall,
} from "@ai-sdk/provider";
import { GedankenError, refuseUnknownOptions } from "../base/index.js";
import type { ToolDefinition } from "../capabilities/index.js";
import type { SchemaObject } from "../schema/model/index.js";

/** Text alone, or tool calls with or without text. */
export type ScriptedReply =
  | string
  | {
      readonly text?: string | undefined;
      readonly calls?: readonly { readonly tool: string; readonly input: unknown }[] | undefined;
    };

export type ScriptedReplier = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;

/** What the model was sent. */
export interface ScriptedRequest {
  readonly system: string;
  /** The text of the latest message from the user. */
  readonly prompt: string;
  /** The results of the calls in the model's last reply. */
  readonly results: readonly { readonly tool: string; readonly value: unknown; readonly isError: boolean }[];
  readonly tools: readonly ToolDefinition[];
  /** The whole conversation without the system prompt, in the AI SDK's form. */
  readonly messages: readonly LanguageModelV4Message[];
  readonly signal: AbortSignal | undefined;
  /** The request as the AI SDK passes it to a provider, with the settings. */
  readonly options: LanguageModelV4CallOptions;
}

export interface ScriptedModel extends LanguageModelV4 {
  /** Every request so far, in order. */
  readonly requests: readonly ScriptedRequest[];
}

type ScriptedPart = LanguageModelV4Text | LanguageModelV4ToolCall;

/**
 * An AI SDK model that gives the replies of a list in turn, or asks one function for each.
 * Past the end of a list it throws `script_ended`. It counts a token for every four characters.
 */
export function scriptedModel(
  replies: readonly (ScriptedReply | ScriptedReplier)[] | ScriptedReplier,
  modelOptions: { readonly id?: string | undefined } = {},
): ScriptedModel {
  refuseUnknownOptions(modelOptions, ["id"], "scriptedModel()");
  const { id = "model" } = modelOptions;
  const requests: ScriptedRequest[] = [];
  let callCount = 0;

  async function doGenerate(options: LanguageModelV4CallOptions) {
    const request = toRequest(options);
    const index = requests.push(request) - 1;
    const next = typeof replies === "function" ? replies : replies[index];
    if (next === undefined) throw scriptEnded(index, request);
    const reply = typeof next === "function" ? await next(request) : next;
    const { text, calls = [] } = typeof reply === "string" ? { text: reply } : reply;
    const content: ScriptedPart[] = calls.map(({ tool, input }) => ({
      type: "tool-call",
      toolCallId: `call_${++callCount}`,
      toolName: tool,
      input: JSON.stringify(input ?? {}),
    }));
    if (text !== undefined) content.unshift({ type: "text", text });
    const [sent, written] = [tokensIn(options.prompt), tokensIn(reply)];
    return {
      content,
      finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop", raw: undefined } as const,
      usage: {
        inputTokens: { total: sent, noCache: sent, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: written, text: written, reasoning: 0 },
      },
      warnings: [],
    };
  }

  return {
    specificationVersion: "v4",
    provider: "scripted",
    modelId: id,
    supportedUrls: {},
    requests,
    doGenerate,
    async doStream(options) {
      const { content, finishReason, usage } = await doGenerate(options);
      const stream = new ReadableStream<LanguageModelV4StreamPart>({
        start(controller) {
          for (const part of content.flatMap(inPieces)) controller.enqueue(part);
          controller.enqueue({ type: "finish", finishReason, usage });
          controller.close();
        },
      });
      return { stream };
    },
  };
}

function toRequest(options: LanguageModelV4CallOptions): ScriptedRequest {
  const { prompt, tools = [] } = options;
  const sinceReply = prompt.slice(prompt.findLastIndex(({ role }) => role === "assistant") + 1);
  const latest = prompt.findLast((message) => message.role === "user")?.content ?? [];
  return {
    system: prompt.flatMap((message) => (message.role === "system" ? [message.content] : [])).join("\n\n"),
    prompt: latest.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n"),
    results: sinceReply
      .flatMap((message) => (message.role === "tool" ? message.content : []))
      .filter((part) => part.type === "tool-result")
      .map(({ toolName, output }) => ({
        tool: toolName,
        value: "value" in output ? output.value : output.reason,
        isError: !("value" in output) || output.type.startsWith("error"),
      })),
    tools: tools
      .filter((tool) => tool.type === "function")
      .map(({ name, description = "", inputSchema }) => ({
        name,
        description,
        inputSchema: inputSchema as SchemaObject,
      })),
    messages: prompt.filter(({ role }) => role !== "system"),
    signal: options.abortSignal,
    options,
  };
}

function inPieces(part: ScriptedPart): LanguageModelV4StreamPart[] {
  const id = part.type === "text" ? "text" : part.toolCallId;
  const pieces = (part.type === "text" ? part.text : part.input).match(/.{1,16}/gsu) ?? [];
  if (part.type === "text") {
    const deltas = pieces.map((delta) => ({ type: "text-delta", id, delta }) as const);
    return [{ type: "text-start", id }, ...deltas, { type: "text-end", id }];
  }
  const deltas = pieces.map((delta) => ({ type: "tool-input-delta", id, delta }) as const);
  const { toolName } = part;
  return [{ type: "tool-input-start", id, toolName }, ...deltas, { type: "tool-input-end", id }, part];
}

function tokensIn(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}

function scriptEnded(count: number, { results, prompt }: ScriptedRequest): GedankenError {
  const sent = results.length > 0 ? JSON.stringify(results) : prompt;
  return new GedankenError(
    "script_ended",
    `The scripted model has no reply for request ${count + 1}. Add one to its list. It was last sent: ${sent.slice(0, 1000)}`,
  );
}
