import { GedankenError, messageOf } from "../../base/index.js";
import type { AnsweringRun } from "./answering-run.js";
import type { Capability, RunInfo } from "./capability.js";

/** Starts a capability so that whatever it throws, then or later, has a code and bears its name. */
export async function startGuarded(capability: Capability, info: RunInfo): Promise<AnsweringRun> {
  const blame = blaming(capability.name, info.signal);
  const guard = <Args extends unknown[], Result>(hook: ((...args: Args) => Result) | undefined) =>
    hook &&
    ((...args: Args): Result => {
      try {
        const result = hook(...args);
        return result instanceof Promise ? (result.catch(blame) as Result) : result;
      } catch (error) {
        return blame(error);
      }
    });
  try {
    const run: AnsweringRun = await capability.start(info);
    return {
      instructions: run.instructions,
      summary: run.summary,
      briefing: run.briefing,
      tools: guard(run.tools?.bind(run)),
      answer: guard(run.answer?.bind(run)),
      finish: guard(run.finish?.bind(run)),
      state: guard(run.state?.bind(run)),
      beginReply: run.beginReply?.bind(run),
      task: run.task?.bind(run),
    };
  } catch (error) {
    return blame(error);
  }
}

export function blaming(name: string, signal: AbortSignal): (cause: unknown) => never {
  return (cause) => {
    signal.throwIfAborted();
    if (cause instanceof GedankenError) throw cause;
    const message = `The capability ${name} failed: ${messageOf(cause)}\nMend it, or leave it out.`;
    throw new GedankenError("capability_failed", message, { cause });
  };
}
