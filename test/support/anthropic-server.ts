import { createHash } from "node:crypto";
import type { ServerResponse } from "node:http";
import { onTestFinished, vi } from "vitest";
import { canonicalJson } from "../../src/base/json.js";
import { loopback, sendJson } from "./loopback.js";

export type AnthropicReply =
  | string
  | {
      text?: string;
      /** A string as `input` is streamed as it is, so that it can be broken JSON. */
      calls?: { tool: string; input: unknown; id?: string }[];
      stopReason?: string;
      /** How a stream goes wrong after its content: an error event, a dropped or closed connection, or silence. */
      breaks?: "overloaded" | "dropped" | "closed" | "hangs";
    }
  | { status: number; message?: string; headers?: Record<string, string> };

type Replier = (body: any) => AnthropicReply | Promise<AnthropicReply>;

/**
 * A scripted Messages API on loopback, which ANTHROPIC_BASE_URL and ANTHROPIC_API_KEY name until the test ends.
 * For the newest models (or with `thinking`), each reply starts with a thinking block signed over the system prompt,
 * the tools and the messages before it, and a request that replays one after any of these changed is refused.
 */
export async function anthropicServer(
  replies: (AnthropicReply | Replier)[] | Replier,
  { thinking }: { thinking?: boolean } = {},
) {
  /** The bodies of the requests that were not refused. */
  const requests: any[] = [];
  /** Why each of the others was. */
  const refusals: string[] = [];

  /** The conversation up to each reply, for a client that continues a thread and sends only what is new. */
  const threads = new Map<string, any>();

  const url = await loopback(async (sent, response, request) => {
    const held = threads.get(sent.thread?.previous_message_id);
    const body = held ? { ...held, ...sent, messages: [...held.messages, ...sent.messages] } : sent;
    if (!/^\/v1\/messages(\?|$)/.test(request.url ?? "")) return sendError(response, 404, "Not found");
    const refusal = faultIn(body);
    if (refusal !== undefined) {
      refusals.push(refusal);
      return sendError(response, 400, refusal);
    }
    const number = requests.push(body);
    const next = typeof replies === "function" ? replies : replies[number - 1];
    if (next === undefined) return sendError(response, 400, `The script has no reply ${number}.`);
    const scripted = typeof next === "function" ? await next(body) : next;
    const reply = typeof scripted === "string" ? { text: scripted } : scripted;
    if ("status" in reply) return sendError(response, reply.status, reply.message ?? "Failed", reply.headers);

    const { text, calls = [], stopReason = calls.length > 0 ? "tool_use" : "end_turn" } = reply;
    const thinks = thinking ?? /-5-\d\b/.test(body.model);
    const message = {
      id: `msg_${number}`,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [
        ...(thinks
          ? [{ type: "thinking", thinking: "Let me see.", signature: sign(body, body.messages) }]
          : []),
        ...(text === undefined ? [] : [{ type: "text", text }]),
        ...calls.map(({ tool, input, id }, index) => ({
          type: "tool_use",
          id: id ?? `toolu_${number}_${index}`,
          name: tool,
          input,
        })),
      ],
      stop_reason: stopReason,
      stop_sequence: null,
      usage: { input_tokens: 100, output_tokens: 20 },
    };
    const messages = [...body.messages, { role: "assistant", content: message.content }];
    threads.set(message.id, { system: body.system, tools: body.tools, messages });
    return body.stream ? sendStream(response, message, reply.breaks) : sendJson(response, 200, message);
  });

  vi.stubEnv("ANTHROPIC_BASE_URL", url);
  vi.stubEnv("ANTHROPIC_API_KEY", "loopback-anthropic-key");
  onTestFinished(() => void vi.unstubAllEnvs());
  return { url, requests, refusals };
}

/** What the real API would refuse. */
function faultIn(body: any): string | undefined {
  if (body.tool_choice && body.tool_choice.type !== "auto") return "tool_choice: this model cannot be forced";
  const names = (body.tools ?? []).map((tool: any) => tool.name);
  if (new Set(names).size < names.length) return "tools: Tool names must be unique.";
  for (const { name, input_schema: schema } of body.tools ?? []) {
    if (!/^[\w-]{1,64}$/.test(name)) return `tools: bad name ${name}`;
    if (schema.type !== "object" || schema.anyOf || schema.oneOf || schema.allOf) {
      return `tools: the input_schema of ${name} must be an object, with no union at the top level`;
    }
  }
  const ids = new Set<string>();
  for (const [index, message] of body.messages.entries()) {
    const at = `messages.${index}`;
    if (message.content.length === 0) return `${at}: content must not be empty`;
    for (const [place, block] of blocks(message).entries()) {
      // A turn that was paused and went on comes back as one message.
      const begun = place === 0 ? [] : [{ ...message, content: blocks(message).slice(0, place) }];
      if (block.type === "text" && block.text.trim() === "") return `${at}: text must not be blank`;
      if (
        block.type === "thinking" &&
        block.signature !== sign(body, [...body.messages.slice(0, index), ...begun])
      ) {
        return `${at}: Invalid signature in thinking block. The block is bound to a different conversation.`;
      }
      if (block.type === "tool_result" && !ids.has(block.tool_use_id)) return `${at}: unexpected tool_use_id`;
      if (block.type !== "tool_use") continue;
      if (!/^[\w-]+$/.test(block.id) || ids.has(block.id)) return `${at}: bad or repeated tool_use id`;
      if (block.input?.constructor !== Object) return `${at}: tool_use.input must be a dictionary`;
      if (!blocks(body.messages[index + 1]).some((result) => result.tool_use_id === block.id)) {
        return `${at}: tool_use ${block.id} has no tool_result immediately after`;
      }
      ids.add(block.id);
    }
  }
  return undefined;
}

function blocks(message: any): any[] {
  const content = message?.content ?? [];
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function sign({ system, tools }: any, before: any[]) {
  // Anthropic leaves cache markers out of the comparison.
  const turns = before.map((message) => [
    message.role,
    blocks(message).map(({ cache_control, ...block }) => block),
  ]);
  return createHash("sha256")
    .update(JSON.stringify({ system, tools }) + canonicalJson(turns))
    .digest("base64");
}

function sendError(response: ServerResponse, status: number, message: string, headers = {}) {
  const type = { 401: "authentication", 429: "rate_limit", 529: "overloaded" }[status] ?? "invalid_request";
  sendJson(response, status, { type: "error", error: { type: `${type}_error`, message } }, headers);
}

function sendStream(response: ServerResponse, message: any, breaks: string | undefined) {
  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", { message: { ...message, content: [], stop_reason: null } });
  for (const [index, block] of message.content.entries()) {
    const [start, deltas] = inPieces(block);
    send("content_block_start", { index, content_block: start });
    for (const delta of deltas) send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  }
  if (breaks === "hangs") return;
  if (breaks === "dropped") return void response.write("\n", () => response.destroy());
  if (breaks === "overloaded") send("error", { error: { type: "overloaded_error", message: "Overloaded" } });
  if (breaks === undefined) {
    const { stop_reason, usage } = message;
    send("message_delta", { delta: { stop_reason, stop_sequence: null }, usage });
    send("message_stop");
  }
  response.end();
}

function inPieces(block: any): [start: object, deltas: object[]] {
  const split = (text: string) => text.match(/.{1,24}/gsu) ?? [];
  if (block.type === "text") {
    return [{ ...block, text: "" }, split(block.text).map((text) => ({ type: "text_delta", text }))];
  }
  if (block.type === "thinking") {
    const { thinking, signature } = block;
    const deltas = [
      { type: "thinking_delta", thinking },
      { type: "signature_delta", signature },
    ];
    return [{ ...block, thinking: "", signature: "" }, deltas];
  }
  const text = typeof block.input === "string" ? block.input : JSON.stringify(block.input);
  return [
    { ...block, input: {} },
    split(text).map((partial_json) => ({ type: "input_json_delta", partial_json })),
  ];
}
