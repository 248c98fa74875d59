import { GedankenError, invalidOption } from "../../base/index.js";
import {
  type ModelClient,
  type ModelReply,
  type ModelRequest,
  type ModelSettings,
  priceOf,
  sumTokens,
  type TokenUsage,
} from "../../models/index.js";
import type { ExtractUsage, StopReason } from "../extract-result.js";

/** What is set aside for a document that has begun: enough to answer, and to mend the answer once. */
const REQUESTS_A_DOCUMENT = 2;

export interface BudgetOptions {
  readonly maxRequests?: number;
  readonly maxTokens?: number;
  readonly maxCost?: number;
  readonly settings?: ModelSettings;
}

/** Thrown in place of a request, to end a document that the run will not pay for. */
export class Halted extends GedankenError {
  readonly reason: StopReason;

  constructor(reason: StopReason) {
    super("aborted", "The extraction was stopped. Run it again to carry on.");
    this.reason = reason;
  }
}

/** Counts what all the documents of an extraction spend, and stops it in good order at a limit. A run's `Meter` throws. */
export class Budget {
  readonly #options: BudgetOptions;
  #requests = 0;
  #replies = 0;
  #tokens = sumTokens();
  /** In US dollars. NaN once a reply had no price. */
  #cost = 0;

  constructor(options: BudgetOptions) {
    this.#options = options;
  }

  get usage(): ExtractUsage {
    return { requests: this.#requests, ...this.#tokens, ...(this.#cost > 0 && { cost: this.#cost }) };
  }

  /** The limit that has been reached, if any. */
  get spent(): StopReason | undefined {
    return this.#reachedAfter(0);
  }

  /** Whether another document can start beside `running` ones. Near a limit fewer run, so that few are left half done. */
  hasRoomBeside(running: number): boolean {
    const { maxTokens, maxCost } = this.#options;
    const isUnmeasured = this.#replies === 0 && (maxTokens ?? maxCost) !== undefined;
    return !isUnmeasured && this.#reachedAfter(running * REQUESTS_A_DOCUMENT) === undefined;
  }

  /** Throws if there is a limit on cost that could not be kept. */
  async checkPrices({ names }: ModelClient): Promise<void> {
    const { maxCost, settings } = this.#options;
    for (const name of maxCost === undefined ? [] : names) {
      if ((await priceOf(name, sumTokens(), settings)) !== undefined) continue;
      throw invalidOption(
        `The price of ${name} is not known, so --max-cost (maxCost) could not be kept. Give it as settings.price, or use --max-tokens.`,
      );
    }
  }

  /** Counts a request that `send` makes, or refuses it once a limit is reached. */
  async spend(request: ModelRequest, send: ModelClient["request"]): Promise<ModelReply> {
    if (this.spent !== undefined) throw new Halted(this.spent);
    this.#requests++;
    const counting: Promise<void>[] = [];
    const onUsage = (model: string, tokens: TokenUsage): void => {
      counting.push(this.#count(model, tokens));
      request.onUsage?.(model, tokens);
    };
    const reply = await send({ ...request, onUsage })
      .catch((error: unknown) => {
        if (error instanceof Halted && !request.signal.aborted) this.#requests--;
        throw error;
      })
      .finally(() => Promise.all(counting));
    this.#replies++;
    return reply;
  }

  async #count(model: string, tokens: TokenUsage): Promise<void> {
    this.#tokens = sumTokens(this.#tokens, tokens);
    const price = await priceOf(model, tokens, this.#options.settings);
    this.#cost += price ?? NaN;
  }

  /** The limit that `more` requests of the average size would reach. */
  #reachedAfter(more: number): StopReason | undefined {
    const { maxRequests = Infinity, maxTokens = Infinity, maxCost = Infinity } = this.#options;
    const growth = 1 + more / Math.max(1, this.#replies);
    if (this.#requests + more >= maxRequests) return "max_requests";
    if ((this.#tokens.inputTokens + this.#tokens.outputTokens) * growth >= maxTokens) return "max_tokens";
    return this.#cost * growth >= maxCost ? "max_cost" : undefined;
  }
}
