import { setTimeout as sleep } from "node:timers/promises";
import { GedankenError } from "../../base/index.js";
import type { ResolvedModel } from "../providers/resolve-model.js";
import { SilentModel } from "./attempt.js";
import type { Message } from "./history.js";
import type { ModelReply, ModelRequest } from "./model-client.js";
import { traceAttempt } from "./trace-attempt.js";
import { TransientFault } from "./transient-fault.js";

const DEFAULT_RETRIES = 2;
const FIRST_WAIT_MS = 500;
/** A model that asks for a longer wait is given up at once. */
const MAX_WAIT_MS = 60_000;
/** Asking the same model again cannot help, but the next may have the credit or the room. */
const FOR_THE_NEXT_MODEL = new Set(["out_of_quota", "request_too_large"]);

const CAUSES = {
  rate_limit: "rate limited",
  overloaded: "overloaded",
  timeout: "timed out",
  unreachable: "unreachable",
};

/** Why one model was given up. */
interface ModelFailure {
  readonly fault: TransientFault | GedankenError;
  readonly description: string;
}

/** No model answered, and at least one might later. */
export class ModelsFailed extends GedankenError {
  /** Set if a model was given up at a rate limit: the shortest wait that was asked for, or 0. */
  readonly rateLimitWaitMs: number | undefined;
  /** A model was given up because its reply took too long. */
  readonly timedOut: boolean;

  constructor(failures: readonly ModelFailure[]) {
    super(
      "models_failed",
      `No model answered:\n${list(failures)}\nTry again later, or add another model to fall back on.`,
    );
    const waits = failures.flatMap(({ fault }) =>
      fault instanceof TransientFault && fault.kind === "rate_limit" ? [fault.retryAfterMs ?? 0] : [],
    );
    this.rateLimitWaitMs = waits.length > 0 ? Math.min(...waits) : undefined;
    this.timedOut = failures.some(({ fault }) => fault instanceof TransientFault && fault.kind === "timeout");
  }
}

/** Asks each model in turn, with retries, until one replies. */
export async function failOver(all: readonly ResolvedModel[], request: ModelRequest): Promise<ModelReply> {
  const models = inFallbackOrder(all, request.messages);
  const failures: ModelFailure[] = [];
  for (const model of models) {
    const outcome = await withRetries(model, request).catch((error: unknown) => {
      throw afterFailures(error, failures);
    });
    if ("message" in outcome) return outcome;
    failures.push(outcome);
    if (model === models.at(-1)) break;
    const cause = outcome.fault instanceof TransientFault ? outcome.fault.kind : "rate_limit";
    request.onEvent({ kind: "model_retry", model: model.name, cause, waitMs: 0 });
  }
  if (failures.some(({ fault }) => fault instanceof TransientFault)) throw new ModelsFailed(failures);
  // If a model with credit found the request too large, a smaller request may still succeed.
  const blamed =
    failures.find(({ fault }) => (fault as GedankenError).code === "request_too_large") ?? failures[0];
  throw afterFailures(
    blamed?.fault,
    failures.filter((failure) => failure !== blamed),
  );
}

/** A model that took over keeps the work until the next prompt, or each step would wait out the first model's retries. */
function inFallbackOrder(
  models: readonly ResolvedModel[],
  messages: readonly Message[],
): readonly ResolvedModel[] {
  const last =
    messages.at(-1)?.role === "user" ? undefined : messages.findLast((m) => m.role === "assistant");
  const start = models.findIndex(({ name }) => name === last?.model);
  return start <= 0 ? models : [...models.slice(start), ...models.slice(0, start)];
}

async function withRetries(model: ResolvedModel, request: ModelRequest): Promise<ModelReply | ModelFailure> {
  const { retries = DEFAULT_RETRIES, signal } = request;
  for (let tries = 1; ; tries++) {
    try {
      return await traceAttempt(model, request);
    } catch (fault) {
      if (fault instanceof GedankenError && FOR_THE_NEXT_MODEL.has(fault.code) && !signal.aborted)
        return { fault, description: fault.message };
      if (!(fault instanceof TransientFault)) throw fault;
      const waitMs = fault.retryAfterMs ?? backoffMs(tries);
      // Each silence takes minutes, and may be paid for.
      const allowed = fault instanceof SilentModel ? Math.min(retries, 1) : retries;
      if (tries > allowed || waitMs > MAX_WAIT_MS)
        return { fault, description: describe(model, fault, tries) };
      if (fault.kind === "rate_limit") request.onRateLimit?.(waitMs);
      request.onEvent({ kind: "model_retry", model: model.name, cause: fault.kind, waitMs });
      await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

/** Doubles each time, with jitter so that runs which failed together do not return together. */
function backoffMs(tries: number): number {
  return Math.round(Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), 8000) * (0.75 + Math.random() / 4));
}

function describe({ name }: ResolvedModel, fault: TransientFault, tries: number): string {
  const wait = fault.retryAfterMs ? `, and asks for a wait of ${Math.ceil(fault.retryAfterMs / 1000)} s` : "";
  return `${name}: ${CAUSES[fault.kind]} after ${tries} ${tries === 1 ? "try" : "tries"}${wait} (${fault.message})`;
}

/** The error of one model of a list also says what became of the others. */
function afterFailures(error: unknown, others: readonly ModelFailure[]): unknown {
  if (others.length === 0 || !(error instanceof GedankenError)) return error;
  const message = `${error.message}\nOther models were asked too:\n${list(others)}`;
  return new GedankenError(error.code, message, "cause" in error ? { cause: error.cause } : {});
}

function list(failures: readonly ModelFailure[]): string {
  return failures.map(({ description }) => `- ${description}`).join("\n");
}
