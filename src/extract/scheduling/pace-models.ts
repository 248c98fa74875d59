import { setTimeout as sleep } from "node:timers/promises";
import { GedankenError, messageOf } from "../../base/index.js";
import { type ModelClient, type ModelReply, type ModelRequest, ModelsFailed } from "../../models/index.js";

/** Longer than a limit per minute can last. A provider that refuses for this long is out of quota. */
const PATIENCE_MS = 90_000;

export interface ScheduledModels extends ModelClient {
  /**
   * Waits until a request could be sent at once, so that a conversation opens with the types as they are by then. Gives
   * the function to call when it has ended.
   */
  readonly admit?: (signal?: AbortSignal) => Promise<() => void>;
}

/**
 * Shares a provider's rate limit among the documents of a run. A refusal pauses them all and halves how many ask at
 * once; each reply wins a little of that back. A refused request is made again, so no document fails for it.
 */
export function paceModels(
  send: ModelClient["request"],
  { concurrency, onSlowed }: { concurrency: number; onSlowed?: (concurrency: number) => void },
): Required<Pick<ScheduledModels, "request" | "admit">> {
  let allowed = concurrency;
  let asking = 0;
  let pausedUntil = 0;
  let refusedSince: number | undefined;
  const waiting: (() => void)[] = [];
  /** One mark for each conversation that is preparing its first request. */
  const admitted: object[] = [];

  /** Calls `enter` as soon as there is room beside `others`. */
  async function whenFree(others: readonly object[], enter: () => void, signal?: AbortSignal): Promise<void> {
    for (;;) {
      signal?.throwIfAborted();
      const pauseMs = pausedUntil - Date.now();
      if (pauseMs > 0) await sleep(pauseMs, undefined, { signal });
      else if (asking + others.length < Math.floor(allowed)) return enter();
      else await new Promise<void>((wake) => waiting.push(wake));
    }
  }

  function wakeAll(): void {
    for (const wake of waiting.splice(0)) wake();
  }

  async function admit(signal?: AbortSignal): Promise<() => void> {
    const mark = {};
    await whenFree(admitted, () => admitted.push(mark), signal);
    return () => {
      if (admitted.includes(mark)) admitted.splice(admitted.indexOf(mark), 1);
      wakeAll();
    };
  }

  function slowDown(waitMs: number): void {
    const now = Date.now();
    // Requests that were sent together are refused together, and count as one refusal.
    if (now >= pausedUntil && allowed > 1) {
      allowed = Math.max(1, Math.floor(allowed / 2));
      onSlowed?.(allowed);
    }
    pausedUntil = Math.max(pausedUntil, now + waitMs);
    refusedSince ??= now;
  }

  async function request(given: ModelRequest): Promise<ModelReply> {
    if (given.messages.length === 1) admitted.shift();
    for (;;) {
      await whenFree([], () => asking++, given.signal);
      try {
        const reply = await send({ ...given, onRateLimit: slowDown });
        refusedSince = undefined;
        allowed = Math.min(concurrency, allowed + 1 / allowed);
        return reply;
      } catch (error) {
        if (!(error instanceof ModelsFailed) || error.rateLimitWaitMs === undefined) throw error;
        if (Date.now() - (refusedSince ?? Infinity) > PATIENCE_MS) throw outOfQuota(error);
        slowDown(Math.max(1000, error.rateLimitWaitMs));
      } finally {
        asking--;
        wakeAll();
      }
    }
  }

  return { request, admit };
}

function outOfQuota(error: unknown): GedankenError {
  return new GedankenError(
    "rate_limited",
    `Every request for ${PATIENCE_MS / 1000} seconds met a rate limit. Check the account's quota.\n${messageOf(error)}`,
  );
}
