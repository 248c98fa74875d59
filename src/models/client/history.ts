import type { JsonObject, JsonValue, MessageFile } from "../../base/index.js";

/** A conversation is append-only, plain JSON and the same for every provider. Sessions store it as it is. */
export type Message = UserMessage | AssistantMessage | ToolMessage;

export interface UserMessage {
  readonly role: "user";
  /** Separate blocks of text. Briefings come first, and the prompt last. */
  readonly texts: readonly string[];
  /** Pictures and files that came with the prompt. */
  readonly files?: readonly MessageFile[];
}

export interface AssistantMessage {
  readonly role: "assistant";
  /** `provider:id` of the model that wrote it. */
  readonly model: string;
  readonly parts: readonly AssistantPart[];
}

/** `providerData` holds signatures and ids that only the provider which made them gets back. */
export type AssistantPart =
  | { readonly kind: "text" | "reasoning"; readonly text: string; readonly providerData?: JsonObject }
  | ToolCall;

export interface ToolCall {
  readonly kind: "tool_call";
  /** Unique in the conversation. */
  readonly id: string;
  readonly tool: string;
  readonly input: JsonValue;
  /** Why the call cannot run, such as arguments that are not JSON. It goes back to the model as an error. */
  readonly fault?: string;
  readonly providerData?: JsonObject;
}

/** A result for every call of the message before it. */
export interface ToolMessage {
  readonly role: "tool";
  readonly results: readonly ToolResult[];
}

export interface ToolResult {
  readonly id: string;
  readonly tool: string;
  readonly value: JsonValue;
  readonly isError: boolean;
  /** Pictures and files that the tool returned. */
  readonly files?: readonly MessageFile[];
}

export function textOf(parts: readonly AssistantPart[]): string {
  return parts.map((part) => (part.kind === "text" ? part.text : "")).join("");
}
