import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type Model, type ModelClient, openModels } from "../../models/index.js";
import type { ExtractEvent } from "../extract-result.js";
import { Budget, type BudgetOptions, Halted } from "./budget.js";
import { paceModels, type ScheduledModels } from "./pace-models.js";
import { Pool } from "./pool.js";

export type ScheduleEvent = Extract<ExtractEvent, { kind: "slowed" | "note" }>;

interface ScheduleOptions extends BudgetOptions {
  readonly model?: Model | readonly Model[];
  readonly concurrency: number;
}

/** What the documents of one extraction or worker share: a budget, a pool, and a client that is paced and has the settings. */
export function schedule(
  options: ScheduleOptions,
  onEvent: (event: ScheduleEvent) => void,
): { budget: Budget; pool: Pool; models: ScheduledModels } {
  const { model = "offline", concurrency, settings } = options;
  const opened = openModels(model);
  const budget = new Budget(options);
  const pool = new Pool(concurrency, budget);
  const send: ModelClient["request"] = async (request) => {
    // A document that was only waiting for its turn is not begun after Ctrl-C.
    if (pool.stopped === "aborted" && request.messages.length === 1) throw new Halted("aborted");
    return opened.request({
      ...request,
      settings: { ...settings, ...request.settings },
      onEvent(event) {
        if (event.kind === "model_retry" && event.cause === "timeout")
          onEvent({ kind: "note", source: event.model, message: "No reply came in time. Asking again." });
        request.onEvent(event);
      },
    });
  };
  const paced = paceModels(send, {
    concurrency,
    onSlowed: (allowed) => onEvent({ kind: "slowed", concurrency: allowed }),
  });
  const models: ScheduledModels = {
    ...opened,
    capacity: (own) => opened.capacity({ ...settings, ...own }),
    admit: paced.admit,
    // The request that takes this one's place goes out before the reply is checked and stored.
    request: (request) => budget.spend(request, paced.request).finally(() => yieldToEventLoop()),
  };
  return { budget, pool, models };
}
