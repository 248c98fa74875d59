import type { Capability, Context, GivenTools, OutputSchema, Tool, Verifier } from "../capabilities/index.js";
import type { Model, ModelSettings, PromptFile } from "../models/index.js";
import type { RunEvent } from "./run-event.js";
import type { Sessions } from "./sessions/sessions.js";

/** Options that an agent sets for all its runs, and that a run may set for itself. */
export interface SharedRunOptions<Output = unknown, Tools extends GivenTools = readonly Tool[]> {
  /** A run's tools are added to the agent's. */
  readonly tools?: Tools;
  /** A run's limits, settings and metadata replace the agent's key by key. */
  readonly limits?: Limits;
  readonly settings?: ModelSettings;
  /**
   * The most tokens of history to send. Beyond that the oldest messages are left out, though a session keeps them.
   * `"auto"` is what the model's context has room for. By default all is sent.
   */
  readonly historyTokens?: number | "auto";
  /** For tools to read. It is never saved, and never sent to a model. */
  readonly metadata?: Readonly<Record<string, unknown>>;
  /** How often each model is tried again after a passing fault. */
  readonly retries?: number;
  /** Gets every event, streamed or not; the agent's handler first. If it throws, the run ends. */
  readonly onEvent?: (event: RunEvent<Output>) => unknown;
  /** Where sessions are kept. By default, in the agent's own memory. */
  readonly sessions?: Sessions;
}

/** For the whole run, its specialists included. Passing one throws `limit_exceeded`. */
export interface Limits {
  /** Default 50. */
  readonly requests?: number;
  /** Input and output together. */
  readonly tokens?: number;
  /** Handing in the answer does not count. */
  readonly toolCalls?: number;
}

export interface AgentOptions<
  Output = unknown,
  Tools extends GivenTools = readonly Tool[],
> extends SharedRunOptions<NoInfer<Output>, Tools> {
  /** Needed to register the agent, or to make it another's tool. */
  readonly name?: string;
  /** By default the instructions, if they are a string, or else empty. */
  readonly description?: string;
  /** A list is in fallback order. Default `"offline"`. */
  readonly model?: Model | readonly Model[];
  /** A function is called at the start of each run, and of each resume. */
  readonly instructions?: string | ((context: Context) => string | Promise<string>);
  readonly capabilities?: readonly Capability[];
  readonly outputType?: OutputSchema<Output>;
  /** Checks of each answer that fits `outputType`. */
  readonly verifiers?: readonly Verifier<NoInfer<Output>>[];
  /** How often an answer that `verifiers` refused may be tried again. Default 3. */
  readonly maxRetries?: number;
}

export interface RunOptions<
  Output = unknown,
  Tools extends GivenTools = readonly Tool[],
> extends SharedRunOptions<Output, Tools> {
  /** Pictures and files that go with the prompt. A model that cannot see them throws `model_cannot_see`. */
  readonly files?: readonly PromptFile[];
  /** Where the input came from. It is stored with the run's record, and logged with any version that the run authors. */
  readonly source?: string;
  /** An idempotency key: if a record was stored with it before, the result is that answer, with `repeat`, and no model is asked. */
  readonly key?: string;
  /** Continues the session of this id, or starts it. */
  readonly session?: string;
  /** In a session it must be JSON, and a copy of it is laid over the saved context. Otherwise tools get this very object. */
  readonly context?: Context;
  readonly signal?: AbortSignal;
}

export interface ResumeOptions<Output = unknown, Tools extends GivenTools = readonly Tool[]> extends Omit<
  RunOptions<Output, Tools>,
  "files" | "source" | "key"
> {
  readonly session: string;
  /** One for each pending id. */
  readonly decisions: Decisions;
  /** Reaches the model after the results of the calls. */
  readonly prompt?: string;
}

export type Decisions = Readonly<Record<string, Decision>>;

export type Decision =
  /** `input` replaces the call's arguments. */
  | { readonly approved: true; readonly input?: Readonly<Record<string, unknown>> }
  | { readonly approved: false; readonly reason?: string }
  /** The call's result: any JSON value. */
  | { readonly value: unknown };
