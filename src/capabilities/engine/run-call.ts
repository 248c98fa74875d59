import {
  formatIssues,
  GedankenError,
  type JsonValue,
  messageOf,
  spellOut,
  toMessageFile,
} from "../../base/index.js";
import { measureValue } from "../../schema/index.js";
import { LIMITS } from "../../schema/model/index.js";
import { InputRequired } from "../tools/input-required.js";
import { Refused } from "../tools/refusal.js";
import { currentCall } from "../tools/tool-context.js";
import type { Mend, Tool, ToolCallContext } from "../tools/tool-contract.js";
import { ToolRetry } from "../tools/tool-retry.js";
import {
  type CallOutcome,
  type CallResult,
  errorResult,
  refusedResult,
  ResultWithFiles,
  Suspension,
} from "./call-outcome.js";
import { traceCall } from "./trace-call.js";

/** A call whose arguments have passed. */
export interface ReadyCall {
  readonly kind: "ready";
  readonly tool: Tool;
  /** As they were sent. */
  readonly input: unknown;
  readonly parsed: unknown;
  readonly mends: readonly Mend[];
}

/** Checks the arguments and follows redirects. A call that cannot run gives the error for the model. */
export async function prepareCall(tool: Tool, input: unknown): Promise<ReadyCall | CallResult> {
  const fault = depthFault(input);
  if (fault !== undefined) return refusedResult(fault);
  try {
    let mends: readonly Mend[] = [];
    // The arguments belong to the history, which a tool must not be able to change.
    const verdict = await tool.parse(structuredClone(input), (made) => (mends = made));
    if (!verdict.ok) {
      return refusedResult(`The arguments do not fit ${tool.name}:\n${formatIssues(verdict.issues)}`);
    }
    const target = tool.redirect?.(verdict.value);
    if (target === undefined) return { kind: "ready", tool, input, parsed: verdict.value, mends };
    const redirected = await prepareCall(target.tool, target.input);
    return redirected.kind === "ready"
      ? { ...redirected, mends: [...mends, ...redirected.mends] }
      : redirected;
  } catch (error) {
    return retryOrThrow(error, tool);
  }
}

/** What the model is told of arguments that are nested too deeply to be copied or checked. */
export function depthFault(input: unknown): string | undefined {
  return measureValue(input).isTooDeep
    ? `The arguments are nested more than ${LIMITS.valueLevels} levels deep. Flatten them.`
    : undefined;
}

/** Runs the call, unless it needs a person. Any exception but a retry or a pause is thrown, as `tool_failed`. */
export function runCall(
  ready: ReadyCall,
  call: ToolCallContext,
  { approved = false } = {},
): Promise<CallOutcome> {
  const made = { id: call.callId, tool: ready.tool.name, input: ready.input };
  return traceCall(made, () => execute(ready, call, approved));
}

async function execute(
  { tool, input, parsed }: ReadyCall,
  call: ToolCallContext,
  approved: boolean,
): Promise<CallOutcome> {
  try {
    return await currentCall.run(call, async (): Promise<CallOutcome> => {
      if (!approved && tool.requiresApproval && (await tool.requiresApproval(parsed, call))) {
        return { kind: "tool_call", tool: tool.name, input };
      }
      if (tool.execute === undefined) return { kind: "input_required", tool: tool.name, input };
      call.signal.throwIfAborted();
      return resultOf(await tool.execute(parsed, call));
    });
  } catch (error) {
    if (error instanceof Suspension) return { kind: "suspended", state: error.state };
    if (error instanceof InputRequired) {
      return {
        kind: "input_required",
        tool: tool.name,
        input,
        ...(error.message && { question: error.message }),
      };
    }
    call.signal.throwIfAborted();
    return retryOrThrow(error, tool);
  }
}

function resultOf(returned: unknown): CallResult {
  if (!(returned instanceof ResultWithFiles))
    return { kind: "result", value: toJson(returned), isError: false };
  return { ...resultOf(returned.value), files: returned.files.map(toMessageFile) };
}

function retryOrThrow(error: unknown, tool: Tool): CallResult {
  if (error instanceof Refused) return { ...errorResult(error.message), refusal: error.refusal };
  if (error instanceof ToolRetry) return errorResult(error.message);
  if (error instanceof GedankenError) throw error;
  throw new GedankenError(
    "tool_failed",
    `The tool ${tool.name} failed: ${messageOf(error)}\nMend the tool, or throw ToolRetry to let the model try again.`,
    { cause: error },
  );
}

/** A copy, so that the history does not change with the object that a tool returned. */
function toJson(value: unknown): JsonValue {
  if (typeof value === "string") return value;
  return JSON.parse(JSON.stringify(value, spellOut) ?? "null") as JsonValue;
}
