// The GenAI conventions' span for one request to a model.
import { type SpanAttributes, type SpanFacts, traced } from "../../base/index.js";
import type { ResolvedModel } from "../providers/resolve-model.js";
import { attempt } from "./attempt.js";
import { filesIn } from "./files.js";
import type { AssistantPart, Message } from "./history.js";
import type { ModelReply, ModelRequest } from "./model-client.js";
import { sumTokens, type TokenUsage } from "./token-usage.js";
import { TransientFault } from "./transient-fault.js";

/** The conventions' names for the providers whose prefix, or whose AI SDK client's, differs. */
const PROVIDER_NAMES = new Map([
  ["google", "gcp.gemini"],
  ["bedrock", "aws.bedrock"],
  ["amazon-bedrock", "aws.bedrock"],
  ["azure", "azure.ai.openai"],
  ["mistral", "mistral_ai"],
  ["xai", "x_ai"],
]);

/** One attempt, in a span of its own, so that a retry or a failover shows as what it is. */
export function traceAttempt(model: ResolvedModel, request: ModelRequest): Promise<ModelReply> {
  // A reply that is thrown away is paid for too.
  const paid: TokenUsage[] = [];
  const onUsage = (name: string, tokens: TokenUsage) => {
    paid.push(tokens);
    request.onUsage?.(name, tokens);
  };
  let fault: string | undefined;
  return traced(
    () =>
      attempt(model, { ...request, onUsage }).catch((error: unknown) => {
        if (error instanceof TransientFault) fault = error.kind;
        throw error;
      }),
    () => {
      const { system, messages, tools, settings, stream } = request;
      const named = modelAttributes(model.name);
      return {
        name: `chat ${named["gen_ai.request.model"]}`,
        isClient: true,
        attributes: {
          "gen_ai.operation.name": "chat",
          ...named,
          "gen_ai.request.max_tokens": settings.maxOutputTokens,
          "gen_ai.request.temperature": settings.temperature,
          "gen_ai.request.top_p": settings.topP,
          "gen_ai.request.seed": settings.seed,
          "gen_ai.request.stream": stream || undefined,
        },
        content: () => ({
          "gen_ai.system_instructions": system === "" ? undefined : [{ type: "text", content: system }],
          "gen_ai.input.messages": messages.map((each) => ({ role: each.role, parts: partsOf(each) })),
          "gen_ai.tool.definitions": tools.map(({ inputSchema, ...tool }) => ({
            type: "function",
            ...tool,
            parameters: inputSchema,
          })),
        }),
        onResult: describeReply,
        onEnd: () => ({
          attributes: { ...(paid.length > 0 && usageAttributes(sumTokens(...paid))), "error.type": fault },
        }),
      };
    },
  );
}

export function modelAttributes(name: string): Record<`gen_ai.${"provider.name" | "request.model"}`, string> {
  const [prefix = name] = name.split(":");
  return {
    "gen_ai.provider.name": PROVIDER_NAMES.get(prefix) ?? prefix,
    "gen_ai.request.model": name.slice(name.indexOf(":") + 1),
  };
}

export function usageAttributes(usage: TokenUsage): SpanAttributes {
  return {
    "gen_ai.usage.input_tokens": usage.inputTokens,
    "gen_ai.usage.output_tokens": usage.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage.cachedTokens,
    "gen_ai.usage.cache_write.input_tokens": usage.cacheWriteTokens,
    "gen_ai.usage.reasoning.output_tokens": usage.reasoningTokens,
  };
}

function describeReply({ message, unfinished }: ModelReply): SpanFacts {
  const hasCalls = message.parts.some(({ kind }) => kind === "tool_call");
  const reason = hasCalls ? "tool_call" : unfinished ? "pause_turn" : "stop";
  return {
    attributes: { "gen_ai.response.finish_reasons": [reason] },
    content: () => ({
      "gen_ai.output.messages": [{ role: "assistant", parts: partsOf(message), finish_reason: reason }],
    }),
  };
}

function partsOf(message: Message): object[] {
  // Their bytes would pass any exporter's limit.
  const attachments = filesIn([message]).map(({ mediaType, name }) => ({
    type: "attachment",
    mime_type: mediaType,
    name,
  }));
  switch (message.role) {
    case "user":
      return [...attachments, ...message.texts.map((content) => ({ type: "text", content }))];
    case "assistant":
      return message.parts.map(assistantPart);
    case "tool":
      return [
        ...message.results.map(({ id, value }) => ({ type: "tool_call_response", id, response: value })),
        ...attachments,
      ];
  }
}

function assistantPart(part: AssistantPart): object {
  return part.kind === "tool_call"
    ? { type: "tool_call", id: part.id, name: part.tool, arguments: part.input }
    : { type: part.kind, content: part.text };
}
