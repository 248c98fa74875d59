import { GedankenError } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import type { VerifierFailure } from "../engine/capability.js";

export interface LastAttempt {
  readonly lastAnswer: unknown;
  readonly outputType: OutputType;
  readonly failures: readonly VerifierFailure[];
}

/** No answer got past the verifiers and the gate within `maxRetries`. Nothing of the run went live. */
export class AttemptsExhaustedError extends GedankenError {
  override readonly name = "AttemptsExhaustedError";
  /** The message without its advice. */
  readonly reason: string;
  /** Valid under `outputType`. Undefined if the run ended in text. */
  readonly lastAnswer: unknown;
  readonly outputType: OutputType;
  /** A refusal by the store's gate has the verifier name `gate`. */
  readonly failures: readonly VerifierFailure[];

  constructor(attempts: number, { lastAnswer, outputType, failures }: LastAttempt) {
    const reason = `No answer passed in ${attempts} attempt${attempts === 1 ? "" : "s"}. The last failures:\n${formatFailures(failures)}`;
    super("attempts_exhausted", `${reason}\nCheck that an answer can meet these, or raise maxRetries.`, {
      issues: failures.map(({ message }) => ({ code: "rule_failed", path: "", message })),
    });
    this.reason = reason;
    this.lastAnswer = lastAnswer;
    this.outputType = outputType;
    this.failures = failures;
  }
}

export function formatFailures(failures: readonly VerifierFailure[]): string {
  return failures.map(({ verifier, message }) => `- ${verifier}: ${message}`).join("\n");
}
