import type { JsonValue } from "../base/index.js";
import type { CapabilityEvent } from "../capabilities/index.js";
import type { ModelEvent, TokenUsage } from "../models/index.js";
import type { PartialOutput } from "./partial-output.js";
import type { RunResult } from "./run-result.js";

export type RunEvent<Output = unknown> =
  | ModelEvent
  | CapabilityEvent
  /** The arguments are complete. They have not been checked yet. */
  | { readonly kind: "tool_call_end"; readonly id: string; readonly tool: string; readonly input: JsonValue }
  | {
      readonly kind: "tool_result";
      readonly id: string;
      readonly tool: string;
      readonly value: JsonValue;
      readonly isError: boolean;
    }
  | PartialOutput
  /** One for each request, a specialist's too. */
  | ({ readonly kind: "usage"; readonly model: string } & TokenUsage)
  /** What a specialist does while it serves the call `id`. */
  | { readonly kind: "delegated"; readonly id: string; readonly agent: string; readonly event: RunEvent }
  /** Always the last, once the session is saved. */
  | { readonly kind: "result"; readonly result: RunResult<Output> };
