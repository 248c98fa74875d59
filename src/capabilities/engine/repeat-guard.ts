import { canonicalJson, GedankenError } from "../../base/index.js";
import type { Refusal } from "../tools/refusal.js";
import type { Call } from "./call-outcome.js";

/** With the first try, a model that keeps sending one refused reply gets 4 requests. */
const MAX_REPEATS = 3;

/** Ends a run whose model sends replies that it has already been told are wrong. */
export class RepeatGuard {
  readonly #refused = new Set<string>();
  #repeats = 0;

  /** A lost race is not the model's fault, and `maxRetries` already bounds the refusals of verifiers and the gate. */
  noteCalls(calls: readonly Call[], refusal: Refusal | undefined): void {
    if (refusal?.cause !== "unfit") return;
    this.#note(canonicalJson(calls.map(({ tool, input }) => [tool, input])), refusal.reason);
  }

  /** Text where an answer is required is the same mistake, whatever its words. */
  noteText(): void {
    this.#note("text", "It replied in text, where an answer through final_result is required.");
  }

  #note(reply: string, reason: string): void {
    if (this.#refused.has(reply) && ++this.#repeats >= MAX_REPEATS) {
      throw new GedankenError(
        "limit_exceeded",
        `The model repeated a refused reply ${MAX_REPEATS} times, so the run was ended. Try a stronger model. ${reason}`,
      );
    }
    this.#refused.add(reply);
  }
}
