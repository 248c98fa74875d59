import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { CacheMarkers } from "../providers/cache-markers.js";
import { callOptions } from "../providers/call-options.js";
import { type Fetch, UnstreamedReply } from "../providers/guarded-fetch.js";
import { OutputLimit } from "../providers/output-limit.js";
import { providerLimits } from "../providers/provider-limits.js";
import { refusedCall } from "../providers/refused-call.js";
import { schemaFitter } from "../providers/schema-fitter.js";
import { cannotSee, filesIn, isPicture } from "./files.js";
import type { AttemptRequest, ModelCapacity, ModelReply } from "./model-client.js";
import { readStream } from "./read-stream.js";
import { ReplyBuilder } from "./reply-builder.js";
import { withStatus } from "./stop-reason.js";

const SILENCE_MS = 180_000;
/** For a model that shows no sign of life until much of its work is done. */
const LONG_SILENCE_MS = 600_000;

/** A provider's client for one model, and what we know of how to use it. */
export interface ModelConnection {
  readonly model: LanguageModelV4;
  /** Otherwise it streams only for a run that is streamed. */
  readonly alwaysStreams: boolean;
  /** The same client over another `fetch`. */
  readonly withFetch?: (fetch: Fetch) => Promise<LanguageModelV4>;
  readonly isSlowToStart?: boolean;
  /** The client holds a model to its tools' schemas when it is told that a call is required. */
  readonly constrainsCalls?: boolean;
  readonly capacity?: ModelCapacity;
  /** Good for one attempt, since the server did not say what it is. */
  readonly isProvisional?: boolean;
}

/**
 * Gives a function that makes one attempt on the model. It calls the provider's client itself, since `generateText`
 * would add only what we must undo: retries, parsing of arguments, and warnings printed to the console.
 */
export function modelAsker(
  connection: ModelConnection,
  name: string,
): (request: AttemptRequest) => Promise<ModelReply> {
  const fit = schemaFitter(name);
  const outputLimit = new OutputLimit(name);
  const cacheMarkers = new CacheMarkers(name);
  const { files, holdsCalls } = providerLimits(name);
  const isSlowToStart = connection.isSlowToStart === true || holdsCalls;
  return async (request) => {
    const documents = filesIn(request.messages).filter((file) => !isPicture(file));
    if (documents.length > 0 && files.documents === 0)
      throw cannotSee(name, documents, "it takes pictures at most");
    const tools = request.tools.map((tool) => ({ ...tool, inputSchema: fit(tool.inputSchema) }));
    const options = callOptions(connection.model.provider, name, { ...request, tools });
    cacheMarkers.addTo(options.prompt);
    if (connection.constrainsCalls && request.task?.()?.allowText === false)
      options.toolChoice = { type: "required" };
    return outputLimit.apply(request.settings.maxOutputTokens, (maxOutputTokens) => {
      const reply = new ReplyBuilder(name, {
        ...request,
        settings: { ...request.settings, maxOutputTokens },
      });
      return send({ ...connection, isSlowToStart }, { ...options, maxOutputTokens }, request, reply);
    });
  };
}

async function send(
  { model, alwaysStreams, isSlowToStart, withFetch }: ModelConnection,
  options: LanguageModelV4CallOptions,
  { stream, silence }: AttemptRequest,
  reply: ReplyBuilder,
): Promise<ModelReply> {
  const streams = alwaysStreams || stream;
  silence.start(streams && !isSlowToStart ? SILENCE_MS : LONG_SILENCE_MS);
  try {
    if (!streams) return await generate(model, options, reply);
    return await readStream((await model.doStream(options)).stream, reply, silence.reset);
  } catch (error) {
    if (error instanceof UnstreamedReply && withFetch)
      return generate(await withFetch(error.replay), options, reply);
    const refused = refusedCall(error);
    if (refused === undefined) throw error;
    return reply.finishRefused(refused);
  }
}

async function generate(
  model: LanguageModelV4,
  options: LanguageModelV4CallOptions,
  reply: ReplyBuilder,
): Promise<ModelReply> {
  const { content, finishReason, response, usage, providerMetadata } = await model.doGenerate(options);
  for (const part of content) reply.add(part);
  return reply.finish(withStatus(finishReason, response?.body), usage, providerMetadata);
}
