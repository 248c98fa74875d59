import type { ModelInfo, PriceCalculation, Usage } from "@pydantic/genai-prices";
import { once } from "../../base/index.js";
import type { ModelSettings } from "../client/model-client.js";
import type { TokenUsage } from "../client/token-usage.js";

/** Our prefixes, and the AI SDK's names of providers, where the price list has another id. */
const LISTED_AS: Readonly<Record<string, string>> = {
  bedrock: "aws",
  "amazon-bedrock": "aws",
  xai: "x-ai",
  vertex: "google",
};

/** These serve any model under any name, so a name says nothing of the price or the context. */
export const UNLISTED = /^(offline$|(ollama|openai-compatible|scripted):)/;

/** What Anthropic and OpenAI charge for a token that is written to the cache, as a multiple of the price of input. */
const CACHE_WRITE_FACTOR = 1.25;

const loadPriceList = once(() => import("@pydantic/genai-prices"));

/** The price list's entry for a `provider:id`. The list ships in its package: nothing is fetched. */
export async function listedModel(model: string): Promise<ModelInfo | undefined> {
  return (await calculate(model, {}))?.model;
}

/** What the tokens of one request cost in US dollars, by the settings or else the price list. Undefined if neither says. */
export async function priceOf(
  model: string,
  tokens: TokenUsage,
  { price }: ModelSettings = {},
): Promise<number | undefined> {
  if (model === "offline") return 0;
  const { inputTokens, outputTokens } = tokens;
  // The price list throws where parts exceed their whole, as a gateway's counts may.
  const cached = Math.min(tokens.cachedTokens ?? 0, inputTokens);
  const written = Math.min(tokens.cacheWriteTokens ?? 0, inputTokens - cached);
  if (price !== undefined) {
    const { input, output, cachedInput = input, cacheWrite = input * CACHE_WRITE_FACTOR } = price;
    const plain = inputTokens - cached - written;
    return (plain * input + cached * cachedInput + written * cacheWrite + outputTokens * output) / 1e6;
  }
  const usage = {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cache_read_tokens: cached,
    cache_write_tokens: written,
  };
  return (await calculate(model, usage))?.total_price;
}

/** What `requests` like requests would cost, given their tokens in all. Prices rise with the size of one request. */
export async function estimateCost(
  model: string,
  usage: TokenUsage & { readonly requests: number },
  settings?: ModelSettings,
): Promise<number | undefined> {
  const each = (tokens = 0): number => Math.ceil(tokens / Math.max(1, usage.requests));
  const average = {
    inputTokens: each(usage.inputTokens),
    outputTokens: each(usage.outputTokens),
    cachedTokens: each(usage.cachedTokens),
  };
  const price = await priceOf(model, average, settings);
  return price === undefined ? undefined : price * usage.requests;
}

async function calculate(model: string, usage: Usage): Promise<PriceCalculation | undefined> {
  if (UNLISTED.test(model)) return undefined;
  const { calcPrice } = await loadPriceList();
  const prefix = model.slice(0, model.indexOf(":"));
  return (
    calcPrice(usage, model.slice(prefix.length + 1), { providerId: LISTED_AS[prefix] ?? prefix }) ?? undefined
  );
}
