import type { Issue, JsonValue } from "../../base/index.js";
import type { OutputType } from "../../schema/index.js";
import type { StoredDoubt } from "../../store/index.js";
import type { Context, Tool } from "../tools/tool-contract.js";

/** Adds instructions and tools to an agent. All per-run state lives in what `start` returns, so runs can share one. */
export interface Capability {
  /** Unique among an agent's capabilities; its saved state is kept under this name. */
  readonly name: string;
  start(run: RunInfo): CapabilityRun | Promise<CapabilityRun>;
  /** Called for each run and each resume, before any capability starts. */
  intercept?(run: InterceptedRun): Interceptor | Promise<Interceptor>;
}

export interface InterceptedRun extends Pick<RunInfo, "context" | "signal"> {
  readonly session?: string;
}

/** Changes what goes into one run and what comes out of it, as for redaction. */
export interface Interceptor {
  /** Gets each text that the caller gives. The model, capabilities, verifiers and the session see only what it returns. */
  prompt?(text: string): string | Promise<string>;
  /** Changes the answer for the caller alone, after it has been verified and stored. */
  answer?(answer: Answer): Answer | Promise<Answer>;
  /** The same for the last reply of an `Agent` that ends in text. */
  text?(text: string): string | Promise<string>;
}

export interface RunInfo {
  /** Absent where the host has none, as over MCP. */
  readonly prompt: string | undefined;
  readonly context: Context;
  readonly signal: AbortSignal;
  /** When true, `instructions` and `tools()` must stay byte-identical through the whole conversation. */
  readonly fixedTools: boolean;
  /** The model may be code, such as the offline model, which reads no description and plans by the tools that it is given. */
  readonly modelIsCode?: boolean;
  /** The tools that the agent has apart from its capabilities. */
  readonly tools?: readonly Tool[];
  /** No program receives the answer in this host, as over MCP, so it should be stored. */
  readonly record?: boolean;
  /** The host may lose the run between two calls, as when an MCP client reconnects. A call must not depend on earlier ones. */
  readonly sessionless?: boolean;
  /** The run's options of these names. A resume has neither, so keep them in `state`. */
  readonly source?: string;
  readonly key?: string;
  /** What `state()` gave when this run paused. Present only on a resume. */
  readonly state?: JsonValue;
  /** What `state()` gave when the session's last run completed. */
  readonly sessionState?: JsonValue;
  readonly emit: (event: CapabilityEvent) => void;
}

export interface CapabilityRun {
  /** Joins the system prompt. Keep it the same from run to run, and put what varies in `briefing`. */
  readonly instructions?: string | undefined;
  /** A few lines in the place of `instructions`, where a host has little room for those and sends them later. */
  readonly summary?: string | undefined;
  /** Sent once, ahead of the prompt. A resume does not send it again. */
  readonly briefing?: string | undefined;
  /** Asked before each request. */
  tools?(): readonly Tool[];
  /** Asked before the first request, and once the calls of a reply have run. An answer completes the run. */
  answer?(): Answer | undefined;
  /** The model replied in text alone, which ends the run. Return a message to send it back to work instead. */
  finish?(text: string): string | undefined | Promise<string | undefined>;
  /** Asked when the run pauses or completes. */
  state?(): JsonValue;
}

export interface Answer {
  /** Undefined when the run ended in text, and for a repeat whose record was erased. */
  readonly output: unknown;
  /** Undefined for a type that is not from a store. */
  readonly outputType: OutputType | undefined;
  /** The version passed, but stays a draft until a person activates it. */
  readonly awaitingReview: boolean;
  /** The id of the record, where the answer was stored. */
  readonly recordId?: string;
  /** An earlier run with the same `key` gave this answer. */
  readonly repeat?: true;
  /** The values that the model or a verifier was not sure of. */
  readonly doubts?: readonly (StoredDoubt | VerifierDoubt)[];
  /** A tombstone stopped the record, or the record of the repeated `key` has been erased. */
  readonly erased?: true;
}

export type CapabilityEvent =
  | {
      readonly kind: "schema_authored";
      readonly outputType: OutputType;
      readonly reason: string;
      readonly warnings: readonly Issue[];
    }
  | {
      readonly kind: "schema_activated";
      readonly outputType: OutputType;
      readonly reason: string;
      /** It may refuse what the version before accepts, and the gate had no records to judge it by. */
      readonly unjudged?: true;
    }
  | {
      readonly kind: "verification";
      readonly outputType: OutputType;
      readonly passed: boolean;
      readonly failures: readonly VerifierFailure[];
    }
  /** A habit of the model's was undone before validation. `path` points into the arguments of the call `id`. */
  | { readonly kind: "mend"; readonly habit: string; readonly id: string; readonly path?: string };

export interface VerifierDoubt {
  readonly path: string;
  readonly kind: "verifier";
  readonly message: string;
}

export interface VerifierFailure {
  readonly verifier: string;
  readonly message: string;
}
