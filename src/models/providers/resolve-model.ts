import type { LanguageModelV4 } from "@ai-sdk/provider";
import { GedankenError, invalidOption, isObject, once } from "../../base/index.js";
import { cannotSee, filesIn } from "../client/files.js";
import { type ModelConnection, modelAsker } from "../client/model-asker.js";
import type {
  AttemptRequest,
  Model,
  ModelCapacity,
  ModelReply,
  ModelRequest,
} from "../client/model-client.js";
import { announce } from "../client/reply-builder.js";
import { listedCapacity } from "./capacity.js";
import { eventFetcher, type Fetch } from "./guarded-fetch.js";
import { providerLimits } from "./provider-limits.js";
import {
  baseUrl,
  createClient,
  type ProviderPrefix,
  type Provider,
  PROVIDERS,
  readVariable,
} from "./providers.js";

/** Those before v4 are adapted by the AI SDK. */
const SPECIFICATIONS = new Set(["v2", "v3", "v4"]);

const UNLIMITED: ModelCapacity = {
  contextTokens: Infinity,
  outputTokens: Infinity,
  ...providerLimits("offline"),
};

/** One model of a fallback list. */
export interface ResolvedModel {
  /** `provider:id`, as the history and records name it. */
  readonly name: string;
  /** It is code that reads a request's `task`, and no language model. It costs nothing, and sees no pictures. */
  readonly isCode?: true;
  /** Where its key came from, if we know. */
  readonly keyVariable?: () => string;
  /** Set for a server that may work on one request at a time: when it last sent something, for any request. */
  readonly server?: { heardAt: number };
  /** Loads the package and reads the key, and asks the model nothing. */
  check(): Promise<void>;
  capacity(): Promise<ModelCapacity>;
  /** One attempt. */
  ask(request: AttemptRequest): Promise<ModelReply>;
}

/** Checks a model at once, and loads its package when it is first asked. */
export function resolveModel(model: Model): ResolvedModel {
  if (model === "offline")
    return {
      name: model,
      isCode: true,
      check: async () => {},
      capacity: async () => UNLIMITED,
      ask: askOffline,
    };
  if (typeof model === "string") return fromString(model);
  if (!isObject(model) || typeof model.doGenerate !== "function")
    throw invalidOption(
      'A model is a string such as "anthropic:claude-sonnet-4-6", or an AI SDK language model.',
    );
  if (!SPECIFICATIONS.has(model.specificationVersion)) {
    throw invalidOption(
      `This model follows the AI SDK's specification ${model.specificationVersion}, and gedanken takes ${[...SPECIFICATIONS].join(", ")}. Use a provider package for AI SDK 5, 6 or 7.`,
    );
  }
  return onDemand(modelName(model), async () =>
    model.specificationVersion === "v4"
      ? adopt(model)
      : { model: (await import("ai")).wrapLanguageModel({ model, middleware: [] }), alwaysStreams: false },
  );
}

/**
 * A client from one of the AI SDK's own packages is copied with our `fetch`, and then works as if it were named by a string.
 * Any other model, such as a mock or one under middleware, may do its work in `doGenerate` alone.
 */
function adopt(model: LanguageModelV4 & { readonly config?: { readonly fetch?: Fetch } }): ModelConnection {
  const { config } = model;
  // Those clients can be serialized, so their fields are all of their state.
  if (config === undefined || !(Symbol.for("workflow-serialize") in Object(model.constructor)))
    return { model, alwaysStreams: false };
  const copyWith = (fetch: Fetch) =>
    Object.create(model, { config: { value: { ...config, fetch } } }) as LanguageModelV4;
  return {
    model: copyWith(eventFetcher(config.fetch)),
    withFetch: async (fetch) => copyWith(fetch),
    alwaysStreams: true,
  };
}

/** `provider:id` of an AI SDK model, whose `provider` also names an API, as in `openai.responses`. */
export function modelName({ provider, modelId }: { provider: string; modelId: string }): string {
  return `${provider.replace(/\..*/, "")}:${modelId}`;
}

function fromString(name: string): ResolvedModel {
  const [, prefix = "", id = ""] = /^([^:]*):(\S+)$/.exec(name) ?? [];
  const provider = PROVIDERS.get(prefix);
  if (provider === undefined) {
    throw new GedankenError(
      "unknown_model",
      `${JSON.stringify(name)} does not name a model. Write "offline", or provider:id as in "anthropic:claude-sonnet-4-6". The providers are ${[...PROVIDERS.keys()].join(", ")}.`,
    );
  }
  return {
    ...onDemand(name, () => connect(prefix as ProviderPrefix, id, provider)),
    keyVariable: () => keyVariable(provider),
    ...(provider.isSelfHosted && { server: { heardAt: 0 } }),
  };
}

function onDemand(name: string, open: () => Promise<ModelConnection>): ResolvedModel {
  let opened: Promise<readonly [ModelConnection, ResolvedModel["ask"]]> | undefined;
  const connected = () =>
    (opened ??= open().then(
      (connection) => {
        if (connection.isProvisional) opened = undefined;
        return [connection, modelAsker(connection, name)] as const;
      },
      (error: unknown) => {
        opened = undefined;
        throw error;
      },
    ));
  const listed = once(() => listedCapacity(name));
  return {
    name,
    async check() {
      const [{ isProvisional }] = await connected();
      if (isProvisional)
        throw new GedankenError(
          "models_failed",
          `No server answers for ${name}. Start Ollama, or check OLLAMA_BASE_URL.`,
        );
    },
    async capacity() {
      // Only Ollama tells its own. If it cannot be asked, the first request will say why.
      const [connection] = name.startsWith("ollama:") ? await connected().catch(() => []) : [];
      return connection?.capacity ?? listed();
    },
    ask: async (request) => (await connected())[1](request),
  };
}

async function connect(prefix: ProviderPrefix, id: string, provider: Provider): Promise<ModelConnection> {
  const variable = keyVariable(provider);
  const settings = { apiKey: readVariable(variable), baseURL: baseUrl(provider) };
  const withFetch = (fetch: Fetch): Promise<LanguageModelV4> =>
    createClient(prefix, id, { ...settings, fetch });
  const model = await withFetch(eventFetcher());
  if (settings.apiKey === undefined && !provider.isSelfHosted) {
    throw new GedankenError(
      "missing_key",
      `${prefix}:${id} needs a key. Set ${provider.keys.join(" or ")} in the environment.`,
    );
  }
  if (
    prefix === "bedrock" &&
    !["AWS_REGION", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"].some(readVariable)
  )
    throw new GedankenError(
      "missing_key",
      `bedrock:${id} needs a region. Set AWS_REGION in the environment.`,
    );
  // No header can carry it, and the error from `fetch` would quote it.
  if (/[^!-~]/.test(settings.apiKey ?? "")) {
    throw new GedankenError(
      "missing_key",
      `${variable} holds a space, a line break or a character that no key has. Copy the key again.`,
    );
  }
  const connection = { model, withFetch, alwaysStreams: true };
  if (prefix !== "ollama") return connection;
  return (await import("./ollama/connect-ollama.js")).connectOllama(id, settings, connection);
}

function keyVariable({ keys }: Provider): string {
  return keys.find(readVariable) ?? keys[0];
}

const loadOfflineModel = once(() => import("../offline/offline-model.js"));

async function askOffline(request: ModelRequest): Promise<ModelReply> {
  const files = filesIn(request.messages);
  if (files.length > 0) throw cannotSee("The offline model", files, "it reads only text");
  const { offlineReply } = await loadOfflineModel();
  const reply = offlineReply(request);
  for (const part of reply.message.parts) announce(part, request.onEvent);
  return reply;
}
