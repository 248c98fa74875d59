import type { JsonValue, MessageFile, PromptFile } from "../../base/index.js";
import type { Refusal } from "../tools/refusal.js";

/** A call as a model made it, with the tool's name as the model sees it. */
export interface Call {
  readonly id: string;
  readonly tool: string;
  readonly input: unknown;
  /** Why the call cannot run. It goes back to the model as an error. */
  readonly fault?: string;
}

/** What became of one tool call. A paused session stores these as they are. */
export type CallOutcome =
  | CallResult
  | PersonNeeded
  /** The tool stopped part way, and `state` is what it needs to go on. */
  | { readonly kind: "suspended"; readonly state: JsonValue }
  /** A `final` call that has not run, since another call of its reply has no result yet. */
  | { readonly kind: "deferred" };

export interface CallResult {
  readonly kind: "result";
  readonly value: JsonValue;
  readonly isError: boolean;
  /** Absent where the error is a tool's own or a person's. */
  readonly refusal?: Refusal;
  readonly files?: readonly MessageFile[];
}

/** Returned by a tool to show the model pictures or pages with its result. In another library's loop, only `value` is sent. */
export class ResultWithFiles {
  readonly value: unknown;
  readonly files: readonly PromptFile[];

  constructor(value: unknown, files: readonly PromptFile[]) {
    this.value = value;
    this.files = files;
  }
}

/** The call waits for approval (`tool_call`) or for a value. `tool` and `input` are those after any redirect. */
interface PersonNeeded {
  readonly kind: "tool_call" | "input_required";
  readonly tool: string;
  readonly input: unknown;
  /** What a running tool asked with `InputRequired`. */
  readonly question?: string;
}

/** Thrown by a tool to give a `suspended` outcome. */
export class Suspension extends Error {
  readonly state: JsonValue;

  constructor(state: JsonValue) {
    super("The call is suspended.");
    this.state = state;
  }
}

export function errorResult(message: string): CallResult {
  return { kind: "result", value: message, isError: true };
}

export function refusedResult(reason: string): CallResult {
  return { ...errorResult(reason), refusal: { cause: "unfit", reason } };
}

/** Whether the call, or one that it made, waits for a person. */
export function isWaiting({ kind }: CallOutcome): boolean {
  return kind !== "result" && kind !== "deferred";
}

/** A result as the text that a model or a person reads. */
export function resultText({ value }: { readonly value: JsonValue }): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
