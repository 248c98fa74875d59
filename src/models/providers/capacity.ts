import type { ModelCapacity } from "../client/model-client.js";
import { listedModel, UNLISTED } from "./prices.js";
import { providerLimits } from "./provider-limits.js";

const UNKNOWN_CONTEXT_TOKENS = 32_768;
const UNKNOWN_OUTPUT_TOKENS = 8192;

/** For a model whose context the price list lacks: that of its family's latest members. The first match counts. */
const FAMILY_CONTEXT_TOKENS: readonly (readonly [RegExp, number])[] = [
  [/claude-[a-z]+-([5-9]|\d\d)\b|gpt-([6-9]|\d\d)\b|gemini-(\d|pro|flash)|nova-[2-9]/, 1_000_000],
  [/gpt-5/, 400_000],
  [/grok-([4-9]|\d\d)\b/, 256_000],
  [/claude-(?!instant|v?[12]\b)|[:/]o[1-9]\b/, 200_000],
  [/command-[ar]|deepseek|glm|gpt-oss|kimi|llama-?(3[-.][1-9]\b|[4-9])|nova|qwen-?(2\.5|[3-9])|qwq/, 128_000],
  [/^mistral:|(magi|mini|code|dev)stral/, 128_000],
];

/** The first match counts. No price list has these, and a provider refuses a limit above its model's. */
const OUTPUT_TOKENS: readonly (readonly [RegExp, number])[] = [
  [/claude-(instant|v?[12]\b|3-(haiku|sonnet|opus))/, 4096],
  [/claude-3[-.]5/, 8192],
  [/claude|:gpt-(4\.1|[5-9])|:o[1-9]|gemini-(2\.5|[3-9])/, 32_000],
  [/gpt-4o|gpt-oss|kimi|qwen|grok|^groq:llama-3/, 16_384],
  [/nova-(micro|lite|pro|premier)/, 10_000],
  [/command-r|meta\.llama3-[12]/, 4000],
];

/** The capacity of a hosted model, by its `provider:id`. */
export async function listedCapacity(model: string): Promise<ModelCapacity> {
  const listed = await listedModel(model);
  const family = UNLISTED.test(model)
    ? undefined
    : FAMILY_CONTEXT_TOKENS.find(([pattern]) => pattern.test(model));
  return {
    contextTokens: listed?.context_window ?? family?.[1] ?? (listed ? 128_000 : UNKNOWN_CONTEXT_TOKENS),
    outputTokens: outputTokensOf(model),
    ...providerLimits(model),
  };
}

export function outputTokensOf(model: string): number {
  return OUTPUT_TOKENS.find(([pattern]) => pattern.test(model))?.[1] ?? UNKNOWN_OUTPUT_TOKENS;
}

/** On the high side for prose in English: a token for three ASCII characters, and one for each other character. */
export function estimateTokens(text: string): number {
  const others = Math.ceil((Buffer.byteLength(text) - text.length) / 2);
  return Math.ceil((text.length - others) / 3) + others;
}
