import type { LanguageModelV4Message, SharedV4ProviderOptions } from "@ai-sdk/provider";

/** Bedrock refuses a cache point for any other model. */
const CACHES_ON_BEDROCK = /bedrock:.*(nova|claude-(3-5-haiku|3-7|[a-z]+-[4-9]))/;
/** These mark the latest message by themselves. Earlier ones need no marker at all. */
const OPENAI_BREAKPOINTS = /^openai:gpt-(5\.[6-9]|[6-9])/;
const CLAUDE = /^anthropic:|claude/;
/** Writing to Claude's cache costs a quarter more, and reading saves nine tenths. */
const BREAK_EVEN = 0.25 / 0.9;
/** Until there are counts to go by, conversations are assumed to go on. */
const ASSUMED_CONVERSATIONS = 3;

/** Marks what one model's provider should cache. */
export class CacheMarkers {
  readonly #marker: SharedV4ProviderOptions | undefined;
  readonly #marksHistory: boolean;
  #begun = ASSUMED_CONVERSATIONS;
  #continued = ASSUMED_CONVERSATIONS;

  constructor(model: string) {
    this.#marker = markerFor(model);
    this.#marksHistory = CLAUDE.test(model);
  }

  /**
   * Marks the system prompt, which covers the tools, since providers put them before it. For Claude, also marks the end
   * of the history, so that a repair reads its document from the cache. That matters most on the models that cache
   * nothing under 4,096 tokens, which the system prompt alone seldom reaches.
   */
  addTo(prompt: readonly LanguageModelV4Message[]): void {
    const [first, last] = [prompt[0], prompt.at(-1)];
    if (first?.role === "system") this.#mark(first);
    if (!this.#marksHistory || last === undefined || last.role === "assistant") return;
    const replies = prompt.filter(({ role }) => role === "assistant").length;
    if (replies === 0) this.#begun++;
    if (replies === 1) this.#continued++;
    // In a batch where nearly every first answer passes, caching each document would cost more than it saves.
    if (replies > 0 || this.#continued / this.#begun > BREAK_EVEN) this.#mark(last);
  }

  #mark(message: LanguageModelV4Message): void {
    // The client for Chat Completions may make a message of one part, and then reads only that part's options.
    const part =
      this.#marker?.openaiCompatible && message.role !== "system" ? message.content.at(-1) : undefined;
    (part ?? message).providerOptions = this.#marker;
  }
}

function markerFor(model: string): SharedV4ProviderOptions | undefined {
  const ephemeral = { type: "ephemeral" };
  if (OPENAI_BREAKPOINTS.test(model)) return { openai: { promptCacheBreakpoint: { mode: "explicit" } } };
  // Bedrock has a client for Converse and one for Anthropic's API, and each reads its own options.
  const marker = {
    ...(CACHES_ON_BEDROCK.test(model) && { bedrock: { cachePoint: { type: "default" } } }),
    ...(CLAUDE.test(model) && { anthropic: { cacheControl: ephemeral } }),
    ...(/^openrouter:.*anthropic\//.test(model) && { openaiCompatible: { cache_control: ephemeral } }),
  };
  return Object.keys(marker).length > 0 ? marker : undefined;
}
