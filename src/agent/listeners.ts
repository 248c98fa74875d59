import { GedankenError, messageOf } from "../schema/gedanken-error.js";
import type { SharedOptions } from "./options.js";
import type { RunEvent } from "./run-event.js";

/**
 * Tells each handler of an event, until `signal` aborts. Undefined if there is no handler.
 * A handler's exception goes to `fail`: thrown in place, it would pass for a fault of the model or a tool.
 */
export function joinListeners(
  given: readonly SharedOptions["onEvent"][],
  { signal, fail }: { readonly signal: AbortSignal; readonly fail: (error: GedankenError) => void },
): ((event: RunEvent) => void) | undefined {
  const handlers = given.filter((handler) => handler !== undefined);
  if (handlers.length === 0) return undefined;
  const blame = (cause: unknown) =>
    fail(
      new GedankenError("handler_failed", `onEvent failed: ${messageOf(cause)}\nMend the handler.`, {
        cause,
      }),
    );
  return (event) => {
    for (const handler of handlers) {
      if (signal.aborted) return;
      try {
        const returned = handler(event);
        if (returned instanceof Promise) returned.catch(blame);
      } catch (error) {
        blame(error);
      }
    }
  };
}
