import { createHash } from "node:crypto";
import type { LanguageModelV4CallOptions, SharedV4ProviderOptions } from "@ai-sdk/provider";
import { isList, isObject, type JsonObject } from "../../base/index.js";
import type { ModelRequest } from "../client/model-client.js";
import { renderPrompt } from "../client/render-prompt.js";
import { bindsThinking } from "./binds-thinking.js";

/** The models that Bedrock lets stream a call as it is written. Otherwise a long call is minutes of silence. */
const STREAMS_ON_BEDROCK = /claude-[a-z]+-([4-9]|\d\d)/;
const STREAMING_BETA = "fine-grained-tool-streaming-2025-05-14";

/** A request as the AI SDK's clients take it. `api` is the client's `provider`, such as `azure.responses`. */
export function callOptions(api: string, model: string, request: ModelRequest): LanguageModelV4CallOptions {
  const { temperature, topP, seed, headers, providerOptions, contextTokens } = request.settings;
  // Anthropic's client adds this to a tool only when it streams, so a session that mixed both would change its tools.
  const eagerInputStreaming = providerOptions?.anthropic?.toolStreaming !== false;
  const toolOptions = bindsThinking(model) ? { anthropic: { eagerInputStreaming } } : undefined;
  const options = withDefaults(
    api,
    request,
    api === "ollama" && contextTokens ? { num_ctx: contextTokens } : {},
  );
  const needsBeta = api === "amazon-bedrock" && eagerInputStreaming && STREAMS_ON_BEDROCK.test(model);
  return {
    prompt: renderPrompt(request, model),
    ...(request.tools.length > 0 && {
      tools: request.tools.map((tool) => ({
        type: "function",
        name: tool.name,
        description: tool.description,
        inputSchema: tool.inputSchema as object,
        providerOptions: toolOptions,
      })),
      toolChoice: { type: "auto" },
    }),
    temperature,
    topP,
    seed,
    headers,
    providerOptions: needsBeta ? withStreamingBeta(options) : options,
    // A raw chunk is a sign of life, and some clients drop the fields that `refusedCall` and `withStatus` read.
    includeRawChunks: true,
    abortSignal: request.signal,
  };
}

/** Adds the beta to the user's own, wherever those are: the client reads one name only, and overwrites the raw field. */
function withStreamingBeta(given: SharedV4ProviderOptions = {}): SharedV4ProviderOptions {
  const name = given.amazonBedrock ? "amazonBedrock" : "bedrock";
  const { anthropicBeta, additionalModelRequestFields: fields } = given[name] ?? {};
  const own = [anthropicBeta, isObject(fields) && fields.anthropic_beta].filter(isList).flat();
  return {
    ...given,
    [name]: { ...given[name], anthropicBeta: [...new Set([...own.map(String), STREAMING_BETA])] },
  };
}

/** The user's options for the provider, over ours. */
function withDefaults(
  api: string,
  { system, tools, settings }: ModelRequest,
  ours: JsonObject,
): SharedV4ProviderOptions | undefined {
  const provider = api.replace(/\..*/, "");
  // These APIs keep a conversation unless told not to, and the history would hold only references to their copy.
  const stores = /\.(responses|interactions)$/.test(api);
  const defaults = {
    ...ours,
    ...(stores && { store: false }),
    ...(/^(openai\.responses|xai\.responses|mistral\.)/.test(api) && {
      promptCacheKey: cacheKey(system, tools),
    }),
  };
  const given = settings.providerOptions;
  if (Object.keys(defaults).length === 0) return given;
  // OpenAI's client serves Azure and others. It reads the options of one name only, and `azure` first.
  const isOpenAiClient = api.endsWith(".responses") && provider !== "xai";
  const name = isOpenAiClient && !(provider === "azure" && given?.azure) ? "openai" : provider;
  return { ...given, [name]: { ...defaults, ...given?.[name] } };
}

/** Sends requests that start alike to the same cache. */
function cacheKey(...prefix: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(prefix)).digest("hex").slice(0, 32);
}
