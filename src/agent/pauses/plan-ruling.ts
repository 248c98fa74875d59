import { isList, type JsonValue } from "../../base/index.js";
import {
  type CallOutcome,
  type CallResult,
  errorResult,
  prepareCall,
  type ReadyCall,
  resultText,
  runCall,
  type ToolCallContext,
} from "../../capabilities/index.js";
import type { ToolCall } from "../../models/index.js";
import type { Run } from "../run.js";
import { invalidDecision, type Ruling } from "./check-decisions.js";

/** What the interceptors make of a text that a person gave. */
export type Rewrite = Run["interceptors"]["prompt"];

/** The result of a call, or the work that gives its outcome. */
export type CallPlan = CallResult | (() => Promise<CallOutcome>);

/** What a person's ruling makes of one call. Arguments are checked here, and nothing runs. */
export async function planRuling(
  run: Run,
  {
    id,
    call,
    ruling,
    rewrite,
  }: { readonly id: string; readonly call: ToolCall; readonly ruling: Ruling; readonly rewrite: Rewrite },
  context: ToolCallContext,
): Promise<CallPlan> {
  if (ruling.kind === "value")
    return { kind: "result", value: await rewriteTexts(ruling.value, rewrite), isError: false };
  if (ruling.kind === "denied") {
    return errorResult(
      `A person denied this call.${ruling.reason ? ` Their reason: ${await rewrite(ruling.reason)}` : ""}`,
    );
  }
  const asked = await prepareAgain(run, id, call);
  const { input } = ruling;
  if (input === undefined) return () => runCall(asked, context, { approved: true });
  const replaced = await prepareCall(asked.tool, input);
  if (replaced.kind !== "ready") throw invalidDecision(id, resultText(replaced));
  const told = JSON.stringify(await rewriteTexts(input, rewrite));
  return async () => {
    const outcome = await runCall(replaced, context, { approved: true });
    if (outcome.kind !== "result") return outcome;
    // The history keeps the call as it was made, so the model would otherwise report what it asked for.
    const note = `A person changed the arguments to ${told} before the call ran.`;
    return { ...outcome, value: `${resultText(outcome)}\n\n${note}` };
  };
}

/** A call that was ready when the run paused. The program may have changed since. */
export async function prepareAgain({ engine }: Run, id: string, call: ToolCall): Promise<ReadyCall> {
  const ready = await engine.prepare(call);
  if (ready.kind === "ready") return ready;
  throw invalidDecision(
    id,
    `${resultText(ready)}\nResume with the tools that the run had, or deny the call.`,
  );
}

async function rewriteTexts(value: JsonValue, rewrite: Rewrite): Promise<JsonValue> {
  if (typeof value === "string") return rewrite(value);
  if (typeof value !== "object" || value === null) return value;
  const entries: [string, JsonValue][] = [];
  for (const [key, child] of Object.entries(value)) entries.push([key, await rewriteTexts(child, rewrite)]);
  return isList(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}
