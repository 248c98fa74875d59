import type { JsonValue } from "../base/index.js";
import type { Answer, CapabilityEvent, Context, ToolDefinition } from "../capabilities/index.js";

/** What every host takes beside its capabilities. */
export interface HostOptions {
  /** Your own values, for verifiers and tools. */
  readonly context?: Context | undefined;
  /** Told of each version that is authored or activated, and of each verification. If it throws, the run ends. */
  readonly onEvent?: ((event: CapabilityEvent) => unknown) | undefined;
}

/** What a host takes if its run has a prompt. */
export interface PromptHostOptions extends HostOptions {
  /** Where the input came from. It is stored with the run's record. */
  readonly source?: string | undefined;
  /** An idempotency key: if a record was stored with it before, the run starts `done`, with that answer. */
  readonly key?: string | undefined;
}

export interface HostedRunOptions extends PromptHostOptions {
  /** The user's message. Verifiers see it, and it chooses the types to offer from a large store. */
  readonly prompt?: string | undefined;
  /** As `provider:id`. It is stored with records, and tool schemas are put in a form that this provider takes. */
  readonly model?: string | undefined;
  /** Set it to false if your loop asks `tools()` before each request. The tools may then change during the run. */
  readonly fixedTools?: boolean | undefined;
  /** After this many steps with no answer, the run fails. A step is a `finish`, or calls that run together. Default 50. */
  readonly maxSteps?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** One run of some capabilities, as plain data and functions for a loop of yours. The functions need no `this`. */
export interface HostedRun {
  /** For the system prompt; empty if there are none. */
  readonly instructions: string;
  /** What the model must read once, ahead of the user's message, such as the types that exist. */
  readonly briefings: readonly string[];
  /** The briefings and the user's message as one text. Send it in the place of that message, which a capability may have redacted. */
  readonly prompt: string;
  /** The tools to offer the model. */
  readonly tools: () => ToolDefinition[];
  /**
   * Runs one call. Start all the calls of a reply before you await any, so that an answer is judged after the rest.
   * A mistake of the model's is a result with `isError`. Only what ends the run is thrown.
   */
  readonly call: (call: HostedCall) => Promise<HostedResult>;
  /** The model replied in text alone. Gives the message that sends it back to work, or else ends the run. */
  readonly finish: (text: string) => Promise<string | undefined>;
  /** The run has its answer, was allowed to end in text, or has failed. Ask before each request, the first included. */
  readonly done: boolean;
  /** Throws what failed the run, even if your loop caught it first, or `no_answer` if the run is not done. */
  readonly answer: () => Answer;
}

export interface HostedCall {
  readonly tool: string;
  /** The arguments, or their JSON text. Only the text keeps every digit of a very long number. */
  readonly input: unknown;
  readonly id?: string | undefined;
  /** Why your loop has refused the call itself. Nothing runs, and a model that keeps repeating it is stopped. */
  readonly fault?: string | undefined;
  /** For a loop that gives its signal only to calls. It aborts the whole run. */
  readonly signal?: AbortSignal | null | undefined;
}

export interface HostedResult {
  /** What to send the model: `value` if that is a string, and otherwise its JSON. */
  readonly text: string;
  readonly value: JsonValue;
  readonly isError: boolean;
}
