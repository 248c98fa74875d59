import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV4, SharedV4ProviderMetadata } from "@ai-sdk/provider";
import { isList, isObject, type JsonObject } from "../../base/index.js";
import type { Fetch } from "./guarded-fetch.js";

/** A client for any server that speaks OpenAI's Chat Completions. */
export function chatCompletions(
  name: string,
  id: string,
  { baseURL = "", ...settings }: { baseURL: string | undefined; apiKey: string | undefined; fetch: Fetch },
): LanguageModelV4 {
  return createOpenAICompatible({
    ...settings,
    name,
    baseURL,
    includeUsage: true,
    transformRequestBody: name === "openrouter" ? withMarkersOnParts : undefined,
    metadataExtractor: {
      async extractMetadata({ parsedBody }) {
        const details = new ReasoningDetails();
        details.processChunk(parsedBody);
        return details.buildMetadata();
      },
      createStreamExtractor: () => new ReasoningDetails(),
    },
  })(id);
}

/** OpenRouter passes a cache marker on to Anthropic, but reads it only from a part of a message, so it is moved there. */
function withMarkersOnParts(body: Record<string, unknown>): Record<string, unknown> {
  const messages = (body.messages as Record<string, unknown>[]).map(({ cache_control, ...message }) => {
    if (cache_control === undefined) return message;
    const parts = isList(message.content) ? message.content : [{ type: "text", text: message.content }];
    return { ...message, content: parts.with(-1, { ...(parts.at(-1) as object), cache_control }) };
  });
  return { ...body, messages };
}

/** Gathers OpenRouter's `reasoning_details`, which hold signatures that Claude and Gemini must get back with their calls. */
class ReasoningDetails {
  readonly #details: Record<string, unknown>[] = [];

  processChunk(chunk: unknown): void {
    const choice = isObject(chunk) && isList(chunk.choices) ? chunk.choices[0] : undefined;
    const message = isObject(choice) ? (choice.delta ?? choice.message) : undefined;
    if (!isObject(message) || !isList(message.reasoning_details)) return;
    for (const detail of message.reasoning_details) if (isObject(detail)) this.#add(detail);
  }

  buildMetadata(): SharedV4ProviderMetadata | undefined {
    if (this.#details.length === 0) return undefined;
    return { openaiCompatible: { reasoning_details: this.#details as JsonObject[] } };
  }

  /** Text arrives in pieces, and its signature last. The signature is of the whole text, so the pieces are joined. */
  #add(piece: Record<string, unknown>): void {
    const key = { "reasoning.text": "text", "reasoning.summary": "summary" }[String(piece.type)];
    const last = this.#details.at(-1);
    if (
      key === undefined ||
      !last ||
      last.type !== piece.type ||
      last.index !== piece.index ||
      last.signature
    ) {
      this.#details.push({ ...piece });
      return;
    }
    const given = Object.entries(piece).filter(([, value]) => value !== null && value !== "");
    Object.assign(last, Object.fromEntries(given), { [key]: [last[key], piece[key]].join("") });
  }
}
