import type { Capability, Context, GivenTools, OutputSchema, Tool, Verifier } from "../capabilities/index.js";
import type { Model, ModelSettings, PromptFile } from "../models/index.js";
import type { RunEvent } from "./run-event.js";
import type { Sessions } from "./sessions/sessions.js";

/** Options that an agent sets for all its runs, and that a run may set for itself. */
export interface SharedRunOptions<Output = unknown, Tools extends GivenTools = readonly Tool[]> {
  /** A run's tools are added to the agent's. */
  readonly tools?: Tools | undefined;
  /** A run's limits, settings and metadata replace the agent's key by key. */
  readonly limits?: Limits | undefined;
  readonly settings?: ModelSettings | undefined;
  /**
   * The most tokens of history to send. Beyond that the oldest messages are left out, though a session keeps them.
   * `"auto"` is what the model's context has room for. By default all is sent.
   */
  readonly historyTokens?: number | "auto" | undefined;
  /** For tools to read. It is never saved, and never sent to a model. */
  readonly metadata?: Readonly<Record<string, unknown>> | undefined;
  /** How often each model is tried again after a passing fault. */
  readonly retries?: number | undefined;
  /** Gets every event, streamed or not; the agent's handler first. If it throws, the run ends. */
  readonly onEvent?: ((event: RunEvent<Output>) => unknown) | undefined;
  /** Where sessions are kept. By default, in the agent's own memory. */
  readonly sessions?: Sessions | undefined;
}

/** For the whole run, its specialists included. Passing one throws `limit_exceeded`. */
export interface Limits {
  /** Default 50. */
  readonly requests?: number | undefined;
  /** Input and output together. */
  readonly tokens?: number | undefined;
  /** Handing in the answer does not count. */
  readonly toolCalls?: number | undefined;
}

export interface AgentOptions<
  Output = unknown,
  Tools extends GivenTools = readonly Tool[],
> extends SharedRunOptions<NoInfer<Output>, Tools> {
  /** Needed to register the agent, or to make it another's tool. */
  readonly name?: string | undefined;
  /** By default the instructions, if they are a string, or else empty. */
  readonly description?: string | undefined;
  /** A list is in fallback order. Default `"offline"`. */
  readonly model?: Model | readonly Model[] | undefined;
  /** A function is called at the start of each run, and of each resume. */
  readonly instructions?: string | ((context: Context) => string | Promise<string>) | undefined;
  readonly capabilities?: readonly Capability[] | undefined;
  readonly outputType?: OutputSchema<Output> | undefined;
  /** Checks of each answer that fits `outputType`. */
  readonly verifiers?: readonly Verifier<NoInfer<Output>>[] | undefined;
  /** How often an answer that `verifiers` refused may be tried again. Default 3. */
  readonly maxRetries?: number | undefined;
}

export interface RunOptions<
  Output = unknown,
  Tools extends GivenTools = readonly Tool[],
> extends SharedRunOptions<Output, Tools> {
  /** Pictures and files that go with the prompt. A model that cannot see them throws `model_cannot_see`. */
  readonly files?: readonly PromptFile[] | undefined;
  /** Where the input came from. It is stored with the run's record, and logged with any version that the run authors. */
  readonly source?: string | undefined;
  /** An idempotency key: if a record was stored with it before, the result is that answer, with `repeat`, and no model is asked. */
  readonly key?: string | undefined;
  /** Continues the session of this id, or starts it. */
  readonly session?: string | undefined;
  /** In a session it must be JSON, and a copy of it is laid over the saved context. Otherwise tools get this very object. */
  readonly context?: Context | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface ResumeOptions<Output = unknown, Tools extends GivenTools = readonly Tool[]> extends Omit<
  RunOptions<Output, Tools>,
  "files" | "source" | "key"
> {
  readonly session: string;
  /** One for each pending id. */
  readonly decisions: Decisions;
  /** Reaches the model after the results of the calls. */
  readonly prompt?: string | undefined;
}

export type Decisions = Readonly<Record<string, Decision>>;

export type Decision =
  /** `input` replaces the call's arguments. */
  | { readonly approved: true; readonly input?: Readonly<Record<string, unknown>> | undefined }
  | { readonly approved: false; readonly reason?: string | undefined }
  /** The call's result: any JSON value. */
  | { readonly value: unknown };
