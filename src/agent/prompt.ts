import { invalidOption, isList, isObject } from "../base/index.js";
import type { Message } from "../models/index.js";

/** Text, or a conversation that ends with the user's message. */
export type Prompt = string | readonly PromptMessage[];

export interface PromptMessage {
  readonly role: "user" | "assistant";
  readonly content: string | readonly { readonly type: "text"; readonly text: string }[];
}

/** A list may come from a browser, so it cannot hold a system message or a tool's result. */
export function checkPrompt(prompt: Prompt): void {
  const messages = typeof prompt === "string" ? asMessages(prompt) : prompt;
  if (!isList(messages))
    throw invalidOption("Give `prompt` as a string that is not empty, or a list of messages.");
  const wrong = messages.findIndex((message) => !isMessage(message));
  if (wrong !== -1) {
    throw invalidOption(
      `Give \`prompt[${wrong}]\` as { role: "user" | "assistant", content }, with text as its content. A system prompt goes in \`instructions\`, and pictures in \`files\`.`,
    );
  }
  const last = messages.at(-1);
  if (last?.role !== "user" || textIn(last).trim() === "")
    throw invalidOption(
      "Give `prompt` as a string that is not empty, or end it with such a message from the user.",
    );
}

/** The user's last message, and those before it as a history holds them. Each text goes through `rewrite`, in order. */
export async function readPrompt(
  prompt: Prompt,
  rewrite: (text: string) => Promise<string>,
): Promise<{ text: string; earlier: Message[] }> {
  const messages = asMessages(prompt);
  const earlier: Message[] = [];
  for (const message of messages.slice(0, -1)) {
    const text = await rewrite(textIn(message));
    earlier.push(
      message.role === "user"
        ? { role: "user", texts: [text] }
        : { role: "assistant", model: "unknown", parts: [{ kind: "text", text }] },
    );
  }
  // Several providers refuse a conversation that the assistant opens.
  if (earlier[0]?.role === "assistant") earlier.unshift({ role: "user", texts: [] });
  return { text: await rewrite(textIn(messages.at(-1)!)), earlier };
}

function asMessages(prompt: Prompt): readonly PromptMessage[] {
  return typeof prompt === "string" ? [{ role: "user", content: prompt }] : prompt;
}

function textIn({ content }: PromptMessage): string {
  return typeof content === "string" ? content : content.map(({ text }) => text).join("\n\n");
}

function isMessage(value: unknown): boolean {
  if (!isObject(value) || (value.role !== "user" && value.role !== "assistant")) return false;
  const isText = (part: unknown) => isObject(part) && part.type === "text" && typeof part.text === "string";
  return typeof value.content === "string" || (isList(value.content) && value.content.every(isText));
}
