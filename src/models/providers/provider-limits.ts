import type { FileLimits, ModelCapacity } from "../client/model-client.js";

export type ProviderLimits = Pick<ModelCapacity, "takesPdf" | "holdsCalls" | "files">;

const MB = 1e6;
/** The bytes that fit in a limit that counts base64. */
const decoded = (base64Bytes: number): number => base64Bytes * 0.75;

/** For every other model on Bedrock, Converse keeps only a PDF's text, so a scanned page arrives blank. */
export const CLAUDE_ON_BEDROCK = /bedrock:.*claude-(3-5-sonnet-20241022|3-7|[a-z]+-([4-9]|\d\d))/;
const NOVA = /bedrock:.*nova/;

/**
 * By `provider:id`. Every row that matches counts, so Claude on Bedrock has the limits of both. `requestBytes` is set
 * below the provider's limit on a whole request, to leave room for the text.
 */
const FILE_LIMITS: readonly (readonly [RegExp, Partial<FileLimits>])[] = [
  // Claude takes more than 20 pictures only at 2,000 pixels a side, and more than 5 MB only on some platforms.
  [
    /^anthropic:|claude/,
    { pictures: 20, pictureBytes: decoded(5 * MB), pictureSide: 8000, requestBytes: decoded(30 * MB) },
  ],
  [
    /bedrock:/,
    {
      pictures: 20,
      pictureBytes: 3.75 * MB,
      pictureSide: 8000,
      documents: 5,
      documentBytes: 4.5 * MB,
      requestBytes: decoded(19 * MB),
    },
  ],
  // A picture may have 30,000 patches of 32 by 32 pixels, and a part of a patch counts as one.
  [
    /^(openai|azure):/,
    { pictureBytes: decoded(20 * MB), picturePixels: 30e6, requestBytes: decoded(48 * MB) },
  ],
  [/^(google|vertex):|gemini/, { requestBytes: decoded(19 * MB) }],
  // A request may have 4 MB in all, so a picture gets a third of that.
  [
    /^groq:/,
    {
      pictures: 5,
      pictureBytes: decoded(1.25 * MB),
      picturePixels: 33_177_600,
      requestBytes: decoded(3.75 * MB),
    },
  ],
  [/^groq:qwen/, { pictures: 3 }],
  [/^mistral:/, { pictures: 8, pictureBytes: decoded(10 * MB) }],
  [/^cohere:/, { pictures: 20, requestBytes: decoded(19 * MB) }],
  [/^xai:/, { pictureBytes: decoded(20 * MB) }],
  // Cohere's client would even decode a PDF's bytes as text, and send that.
  [/^(groq|xai|cohere|ollama|openai-compatible):/, { documents: 0 }],
];

/** These send a call in one piece, once it is written. Bedrock can be told not to, but only for Claude. */
const HOLDS_CALLS = /bedrock:|^(google|vertex|xai):|^openrouter:(google|x-ai)\//;

/** What a model's provider takes in one request, by the model's `provider:id`. */
export function providerLimits(model: string): ProviderLimits {
  const files = strictest(FILE_LIMITS.flatMap(([pattern, limits]) => (pattern.test(model) ? [limits] : [])));
  const seesPages = !/bedrock:/.test(model) || CLAUDE_ON_BEDROCK.test(model) || NOVA.test(model);
  return { takesPdf: files.documents > 0 && seesPages, holdsCalls: HOLDS_CALLS.test(model), files };
}

/** The limits that satisfy all of these. */
export function strictest(all: readonly Partial<FileLimits>[]): FileLimits {
  const least = (key: keyof FileLimits): number => Math.min(...all.map((limits) => limits[key] ?? Infinity));
  const requestBytes = least("requestBytes");
  return {
    pictures: least("pictures"),
    pictureBytes: Math.min(least("pictureBytes"), requestBytes),
    pictureSide: least("pictureSide"),
    picturePixels: least("picturePixels"),
    documents: least("documents"),
    documentBytes: Math.min(least("documentBytes"), requestBytes),
    requestBytes,
  };
}
