import type { LanguageModel } from "ai";
import type { JsonObject } from "../../base/index.js";
import type { AnswerTask, CapabilityEvent, ToolDefinition } from "../../capabilities/index.js";
import type { AssistantMessage, Message } from "./history.js";
import type { TokenUsage } from "./token-usage.js";

/** `offline`, `provider:id`, or an AI SDK model. */
export type Model = string | Exclude<LanguageModel, string>;

/** One or more models in fallback order, as the loop sees them. */
export interface ModelClient {
  /** The `provider:id` of each. */
  readonly names: readonly string[];
  /** Some model in the list binds its thinking to the system prompt and the tools. */
  readonly fixedTools: boolean;
  /** How many of them are code that reads a request's `task`, as the offline model does. */
  readonly code: "none" | "some" | "all";
  /** What every model in the list can take, under these settings. */
  readonly capacity: (settings?: ModelSettings) => Promise<ModelCapacity>;
  /** One model request, with its retries and failover. A refusal or a reply cut off at the token limit throws. */
  request(request: ModelRequest): Promise<ModelReply>;
}

/** How much a model takes and writes in one request. For a model that we do not know, these are cautious guesses. */
export interface ModelCapacity {
  /** The prompt and the reply together. */
  readonly contextTokens: number;
  /** The reply, with its reasoning. */
  readonly outputTokens: number;
  /** False where the model would not see a PDF's pages, so that they must be rendered as pictures. */
  readonly takesPdf: boolean;
  /** The provider may send nothing until a call is complete, so a long answer looks like silence. */
  readonly holdsCalls: boolean;
  readonly files: FileLimits;
}

/** What one request may carry. Sizes are of the files themselves, before base64. Infinity where no limit is known. */
export interface FileLimits {
  readonly pictures: number;
  readonly pictureBytes: number;
  /** In pixels, of the longer side. */
  readonly pictureSide: number;
  /** Width times height. */
  readonly picturePixels: number;
  /** Files that are not pictures, such as PDFs. */
  readonly documents: number;
  readonly documentBytes: number;
  /** Of all files together. */
  readonly requestBytes: number;
}

export interface ModelRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  /** Earlier messages that did not fit. A new call must not take the id of one of theirs. */
  readonly unsentMessages?: readonly Message[];
  readonly tools: readonly ToolDefinition[];
  /** What the messages and tools ask for, as data. It gives undefined where the run has no output type. */
  readonly task?: () => AnswerTask | undefined;
  readonly settings: ModelSettings;
  /** How often each model is tried again after a transient fault. */
  readonly retries?: number;
  readonly signal: AbortSignal;
  /** Give the reply's events as it arrives. Otherwise they all come when it is complete. */
  readonly stream: boolean;
  readonly onEvent: (event: ModelEvent | MendEvent) => void;
  /** Told of every reply that is paid for, also of one that is then thrown away. */
  readonly onUsage?: (model: string, tokens: TokenUsage) => void;
  /** A model is about to be asked again after a rate limit, with this wait. */
  readonly onRateLimit?: (waitMs: number) => void;
}

export type MendEvent = Extract<CapabilityEvent, { kind: "mend" }>;

/** A request as one model gets it, for one attempt. */
export interface AttemptRequest extends ModelRequest {
  /** The timer that gives up on a silent model. Start it when the request is sent, and reset it at each sign of life. */
  readonly silence: { start(defaultMs: number): void; readonly reset: () => void };
}

export interface ModelSettings {
  readonly maxOutputTokens?: number | undefined;
  /** The model's context window, where gedanken does not know it or you want less of it used. */
  readonly contextTokens?: number | undefined;
  readonly temperature?: number | undefined;
  readonly topP?: number | undefined;
  readonly seed?: number | undefined;
  /** A request that takes longer counts as a transient fault. */
  readonly timeoutMs?: number | undefined;
  /** So does a model that sends nothing for this long. Default 3 minutes, and 10 for one that is slow to start. */
  readonly silenceMs?: number | undefined;
  /** US dollars per million tokens, in place of the price list's. */
  readonly price?:
    | {
        readonly input: number;
        readonly output: number;
        /** Input that is read from the provider's cache. Default `input`. */
        readonly cachedInput?: number | undefined;
        /** Input that is written to the cache, where the provider counts that apart. Default 1.25 times `input`. */
        readonly cacheWrite?: number | undefined;
      }
    | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** By provider, as the AI SDK takes them. */
  readonly providerOptions?: Readonly<Record<string, JsonObject>> | undefined;
}

export interface ModelReply extends TokenUsage {
  readonly message: AssistantMessage;
  /** The provider paused the turn: send the history again for the rest. */
  readonly unfinished: boolean;
}

export type ModelEvent =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "tool_call_start"; readonly id: string; readonly tool: string }
  | { readonly kind: "tool_call_arguments"; readonly id: string; readonly text: string }
  /** The attempt failed and what it streamed is void. Another follows, on this model or the next. */
  | {
      readonly kind: "model_retry";
      readonly model: string;
      readonly cause: "rate_limit" | "overloaded" | "timeout" | "unreachable";
      readonly waitMs: number;
    };
