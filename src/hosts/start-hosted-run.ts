import { GedankenError, invalidOption, refuseUnknownOptions } from "../base/index.js";
import type { Capability } from "../capabilities/index.js";
import type { HostedRun, HostedRunOptions } from "./hosted-run.js";
import { RunDriver } from "./run-driver.js";

/** Where a loop has no limit of its own. Reminders would otherwise keep a model that only talks going for ever. */
export const MAX_STEPS = 50;

export const PROMPT_HOST_OPTIONS = ["context", "onEvent", "source", "key"];
const OPTIONS = [...PROMPT_HOST_OPTIONS, "prompt", "model", "signal", "fixedTools", "maxSteps"];

/** Starts one run of the capabilities for any loop: you ask the model, and hand its calls to the run. */
export async function startHostedRun(
  capabilities: readonly Capability[],
  options: HostedRunOptions = {},
): Promise<HostedRun> {
  refuseUnknownOptions(options, OPTIONS, "startHostedRun()");
  const { fixedTools = true, maxSteps = MAX_STEPS } = options;
  if (!(maxSteps >= 1 && (Number.isInteger(maxSteps) || maxSteps === Infinity)))
    throw invalidOption("Give `maxSteps` as a whole number, 1 or more, or Infinity.");
  return RunDriver.start(capabilities, { ...options, fixedTools, maxSteps });
}

/** For a host whose loop catches what a tool throws. */
export function throwIfFailed(run: HostedRun): void {
  if (run.done) run.answer();
}

/** The answer, or `no_answer` with the host's own account of why its loop stopped. */
export function requireAnswer(run: HostedRun, why: string): ReturnType<HostedRun["answer"]> {
  if (run.done) return run.answer();
  throw new GedankenError("no_answer", `No answer has been accepted: ${why}`);
}

export function nameTaken(name: string): GedankenError {
  return new GedankenError("duplicate_tool", `A capability brings a tool named ${name}. Rename yours.`);
}
