import type { Verdict } from "../../base/index.js";
import type { SchemaObject } from "../../schema/model/index.js";

/** The user's own values for a run. Tools may change them; a session saves them as JSON. */
export type Context = Record<string, unknown>;

/** What a model is told of a tool. */
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: SchemaObject;
}

/** Make one with `tool()`. */
export interface Tool<Input = unknown> extends ToolDefinition {
  /** The fields of the result. Only tool search reads it. */
  readonly outputSchema?: SchemaObject | undefined;
  readonly annotations?: ToolAnnotations | undefined;
  /** Checks the arguments as the model sent them, and gives what `execute` receives. `onMends` is told of values that it changed. */
  parse(input: unknown, onMends?: (mends: readonly Mend[]) => void): Verdict<Input> | Promise<Verdict<Input>>;
  /** A string reaches the model as text, anything else as JSON. Without `execute`, a call waits for a value. */
  execute?(input: Input, call: ToolCallContext): unknown;
  requiresApproval?(input: Input, call: ToolCallContext): boolean | Promise<boolean>;
  /** The tool hands in the run's answer, so it runs after every other call of its reply. */
  readonly final?: boolean | undefined;
  /** Turns a call into a call of another tool, which is then parsed, approved and run as if the model had made it. */
  redirect?(input: Input): { readonly tool: Tool; readonly input: unknown };
}

/** What an MCP client is told of a tool, to decide whether to ask its user first. No model sees it. */
export interface ToolAnnotations {
  readonly title?: string | undefined;
  /** It changes nothing. Default false. */
  readonly readOnlyHint?: boolean | undefined;
  /** It may overwrite or remove, and not only add. Default true. */
  readonly destructiveHint?: boolean | undefined;
  /** A second call with the same arguments has no further effect. Default false. */
  readonly idempotentHint?: boolean | undefined;
  /** It reaches outside a closed set of things, as a web search does. Default true. */
  readonly openWorldHint?: boolean | undefined;
}

/** Of a tool that only reads the store. */
export const READS_ONLY: ToolAnnotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

/** Of a tool that adds to the store, and removes nothing from it. */
export const ADDS_ONLY: ToolAnnotations = { ...READS_ONLY, readOnlyHint: false, idempotentHint: false };

/** One value that was changed before validation, because the schema left it one reading. */
export interface Mend {
  readonly habit: "json_as_text" | "null_for_absent" | "number_as_text" | "boolean_as_text";
  readonly path: string;
}

export interface ToolCallContext {
  readonly callId: string;
  readonly context: Context;
  readonly signal: AbortSignal;
  /** Absent inside another framework's loop. */
  readonly agent?: { readonly name: string | undefined; readonly description: string };
  readonly session?: string;
  /** The model that made the call, as `provider:id`, where the host knows it. */
  readonly model?: string;
  readonly metadata?: Readonly<Record<string, unknown>>;
}
