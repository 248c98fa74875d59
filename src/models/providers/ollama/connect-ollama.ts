import { GedankenError, isList, isObject } from "../../../base/index.js";
import type { ModelConnection } from "../../client/model-asker.js";
import { TransientFault } from "../../client/transient-fault.js";
import { guardedFetch } from "../guarded-fetch.js";
import { providerLimits } from "../provider-limits.js";
import { ollamaModel, type OllamaModelInfo, REPLY_TOKENS } from "./ollama-model.js";

const PROBE_TIMEOUT_MS = 30_000;
/** Long documents are cut to this size even for a model that takes more, since the context is held in the user's memory. */
const USUAL_CONTEXT_TOKENS = 32_768;

/**
 * Asks the server what it is. Ollama itself is spoken to in its own API, because its Chat Completions endpoint cuts a long
 * prompt in silence. Any other server gets `chatCompletions`.
 */
export async function connectOllama(
  id: string,
  { baseURL = "", apiKey }: { baseURL: string | undefined; apiKey: string | undefined },
  chatCompletions: ModelConnection,
): Promise<ModelConnection> {
  const root = baseURL.replace(/\/v1$/, "");
  const headers = {
    "content-type": "application/json",
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  };
  const version = await probe(`${root}/api/version`, { headers });
  if (version === undefined) return { ...chatCompletions, isProvisional: true };
  if (typeof version.version !== "string") return chatCompletions;

  const shown = await probe(`${root}/api/show`, {
    method: "POST",
    headers,
    body: JSON.stringify({ model: id }),
  });
  if (shown === undefined)
    throw new TransientFault("unreachable", `Ollama at ${root} did not describe the model`);
  if (typeof shown.error === "string" && shown.error.includes(id))
    throw new GedankenError("unknown_model", `Ollama at ${root} does not have ${id}. Run: ollama pull ${id}`);
  const info = readInfo(shown);
  if (info === undefined) return chatCompletions;
  const contextTokens = Math.min(
    info.maxContextTokens,
    Math.max(USUAL_CONTEXT_TOKENS, info.presetContextTokens),
  );
  return {
    model: ollamaModel(id, { url: `${root}/api/chat`, headers }, info),
    alwaysStreams: true,
    // It loads the model and reads the whole prompt before it sends a byte.
    isSlowToStart: true,
    constrainsCalls: true,
    capacity: { contextTokens, outputTokens: REPLY_TOKENS, ...providerLimits(`ollama:${id}`) },
  };
}

/** The JSON object at `url`, or `{}` if there is none. Undefined if the server did not say, which may pass. */
async function probe(url: string, init: RequestInit): Promise<Record<string, unknown> | undefined> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const response = await guardedFetch(url, { ...init, signal }).catch(() => signal.throwIfAborted());
  if (!response) return undefined;
  const body: unknown = await response.json().catch(() => undefined);
  return response.status >= 500 && response.status !== 501 ? undefined : isObject(body) ? body : {};
}

function readInfo({
  model_info,
  capabilities,
  parameters,
}: Record<string, unknown>): OllamaModelInfo | undefined {
  if (!isObject(model_info) || !isList(capabilities)) return undefined;
  const context = model_info[`${String(model_info["general.architecture"])}.context_length`];
  return {
    maxContextTokens: typeof context === "number" && context > 0 ? context : USUAL_CONTEXT_TOKENS,
    presetContextTokens: Number(/^num_ctx\s+(\d+)/m.exec(String(parameters))?.[1] ?? 0),
    hasTools: capabilities.includes("tools"),
    hasVision: capabilities.includes("vision"),
  };
}
