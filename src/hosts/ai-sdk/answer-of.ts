import type { StepResult, ToolSet } from "ai";
import type { Answer } from "../../capabilities/capability.js";
import { modelName } from "../../models/resolve-model.js";
import { readStopReason } from "../../models/stop-reason.js";
import { GedankenError } from "../../schema/gedanken-error.js";
import type { HostedRun } from "../hosted-run.js";

/** Each step's `runtimeContext` holds the run under this key, which is how a result leads back to it. */
export const RUN = Symbol("gedanken run");

type Step = Pick<
  StepResult<ToolSet>,
  "runtimeContext" | "finishReason" | "rawFinishReason" | "model" | "text" | "usage"
>;

/** The accepted answer of a call that was made `withCapabilities`. For a stream, it waits for the end. */
export async function answerOf(result: {
  readonly steps: readonly Step[] | PromiseLike<readonly Step[]>;
}): Promise<Answer> {
  const last = (await result.steps).at(-1);
  const { [RUN]: run }: { [RUN]?: HostedRun } = last?.runtimeContext ?? {};
  if (last === undefined || run === undefined) {
    throw new GedankenError(
      "invalid_option",
      "This result is of a call without capabilities. Pass the call's options through withCapabilities.",
    );
  }
  run.throwIfFailed();
  if (!run.done) refuseUnusable(last);
  return run.answer(
    last.finishReason === "error"
      ? "the model failed. See the error that onError was given."
      : "the loop stopped first, at a stop condition or at a call that waits for you. Allow more steps in stopWhen.",
  );
}

/** Throws what an Agent would, for a reply that was cut off or refused. */
function refuseUnusable({ finishReason: unified, rawFinishReason: raw, model, text, usage }: Step): void {
  if (unified !== "length" && unified !== "content-filter") return;
  readStopReason({ unified, raw }, { model: modelName(model), text, tokenLimit: usage.outputTokens });
}
