export interface HostMessage {
  readonly role: string;
  readonly content?: string | readonly HostBlock[];
}

interface HostBlock {
  readonly type: string;
  readonly text?: unknown;
}

/** The text of the user's latest prompt, in the AI SDK's messages or in Anthropic's. */
export function latestPrompt(messages: readonly HostMessage[]): string | undefined {
  const message = messages.findLast(isPrompt);
  return (
    message &&
    blocksOf(message)
      .flatMap(({ type, text }) => (type === "text" ? [text] : []))
      .join("\n\n")
  );
}

/** A copy of the messages in which the user's and the assistant's texts have gone through `rewrite`, in order. */
export async function rewritten(
  messages: readonly HostMessage[],
  rewrite: (text: string) => Promise<string>,
): Promise<HostMessage[]> {
  const copies: HostMessage[] = [];
  for (const message of messages) {
    const blocks: HostBlock[] = [];
    for (const block of blocksOf(message)) {
      const isText = block.type === "text" && message.role !== "system";
      blocks.push(isText ? { ...block, text: await rewrite(String(block.text)) } : block);
    }
    copies.push({
      ...message,
      content: typeof message.content === "string" ? String(blocks[0]?.text) : blocks,
    });
  }
  return copies;
}

/** A copy of the messages, with the briefings ahead of the latest prompt. */
export function briefed(messages: readonly HostMessage[], briefings: readonly string[]): HostMessage[] {
  const at = messages.findLastIndex(isPrompt);
  return messages.map((message, index) => {
    if (index !== at || briefings.length === 0) return message;
    const blocks = blocksOf(message);
    // Anthropic wants the results of tools first in their message.
    const first = blocks.findIndex(({ type }) => type !== "tool_result");
    const added = briefings.map((text) => ({ type: "text", text }));
    return { ...message, content: blocks.toSpliced(first, 0, ...added) };
  });
}

function isPrompt(message: HostMessage): boolean {
  return message.role === "user" && blocksOf(message).some(({ type }) => type !== "tool_result");
}

function blocksOf({ content = [] }: HostMessage): readonly HostBlock[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
