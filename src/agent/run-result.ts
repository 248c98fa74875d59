import type { Answer } from "../capabilities/index.js";
import type { TokenUsage } from "../models/index.js";

export type RunResult<Output = unknown> = CompletedRun<Output> | PausedRun;

export interface CompletedRun<Output = unknown> extends Answer {
  readonly status: "completed";
  /** Undefined when the run ended in text, and for a repeat whose record was erased. */
  readonly output: Output;
  /** The model's last reply, or the JSON of `output` where there is one. */
  readonly text: string;
  readonly usage: Usage;
}

export interface PausedRun {
  readonly status: "paused";
  readonly pending: readonly PendingCall[];
  /** The id to resume with. A run that had no session gets one when it pauses. */
  readonly session: string;
  readonly usage: Usage;
}

export interface PendingCall {
  readonly id: string;
  /** `tool_call` waits for approval, and `input_required` for a value. */
  readonly kind: "tool_call" | "input_required";
  readonly tool: string;
  /** The arguments, as the model sent them. */
  readonly input: unknown;
  /** What the tool asked with `InputRequired`. */
  readonly question?: string;
  /** The specialist whose call it is. Absent for the agent's own. */
  readonly agent?: string;
}

/** Since the run began: across its pauses, and with its specialists. */
export interface Usage extends TokenUsage {
  readonly requests: number;
  readonly toolCalls: number;
}
