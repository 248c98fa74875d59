import type {
  LanguageModelV4Content,
  LanguageModelV4FinishReason,
  LanguageModelV4Message,
  LanguageModelV4StreamPart,
  LanguageModelV4ToolCall,
} from "@ai-sdk/provider";
import { generateId, type LanguageModelMiddleware, simulateReadableStream } from "ai";
import { type PartialOutput, partialReader } from "../../agent/index.js";
import { parseExactJson } from "../../base/index.js";
import { isPausedTurn } from "../../models/index.js";
import type { HostedRun } from "../hosted-run.js";
import type { RunDriver } from "../run-driver.js";

/**
 * The AI SDK's loop ends at a reply that calls no tool. To send the model back to work, we add a call of this tool to
 * such a reply. The model never sees it: in requests, the call and its result become a message from the user.
 */
export const REMINDER_TOOL = "gedanken_reminder";

export type ReminderInput = { readonly reminder: string };

/** The SDK's loop always takes one step. This ends that step, with no request, in a run that starts with its answer. */
const NO_REPLY = {
  finishReason: { unified: "stop", raw: undefined },
  usage: {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  },
} as const;

/** Adds the run's instructions to each request, reads an answer while it is written, and lets the run judge a reply in text. */
export function runMiddleware(
  run: RunDriver,
  onPartial?: (partial: PartialOutput) => void,
): LanguageModelMiddleware {
  return {
    transformParams: ({ params }) =>
      Promise.resolve({
        ...params,
        prompt: instructed(params.prompt.flatMap(spellOutReminder), run.instructions),
        tools: params.tools?.filter(({ name }) => name !== REMINDER_TOOL),
      }),

    async wrapGenerate({ doGenerate }) {
      if (run.done) return { ...NO_REPLY, content: [], warnings: [] };
      const result = await doGenerate();
      return {
        ...result,
        content: [
          ...result.content.map((part) => exact(run, part)),
          ...(await remind(run, result.content, result)),
        ],
      };
    },

    async wrapStream({ doStream }) {
      if (run.done) return { stream: simulateReadableStream({ chunks: [{ type: "finish", ...NO_REPLY }] }) };
      const result = await doStream();
      const content: LanguageModelV4Content[] = [];
      const readers = new Map<string, ReturnType<typeof partialReader>>();
      const reminding = new TransformStream<LanguageModelV4StreamPart, LanguageModelV4StreamPart>({
        async transform(part, controller) {
          if (part.type === "text-delta") content.push({ type: "text", text: part.delta });
          if (part.type === "tool-call") content.push(part);
          if (onPartial && part.type === "tool-input-start")
            readers.set(part.id, partialReader(run.engine, { id: part.id, tool: part.toolName }, onPartial));
          if (part.type === "tool-input-delta") readers.get(part.id)?.(part.delta);
          // Some providers send a call in one piece.
          if (onPartial && part.type === "tool-call" && !readers.has(part.toolCallId))
            partialReader(run.engine, { id: part.toolCallId, tool: part.toolName }, onPartial)?.(part.input);
          if (part.type === "finish") {
            for (const call of await remind(run, content, part)) controller.enqueue(call);
          }
          controller.enqueue(exact(run, part));
        },
      });
      return { ...result, stream: result.stream.pipeThrough(reminding) };
    },
  };
}

/** The SDK would round a long number as it parses a call. In calls of our tools it becomes text, as under `Agent`. */
function exact<Part extends LanguageModelV4Content | LanguageModelV4StreamPart>(
  run: HostedRun,
  part: Part,
): Part {
  if (part.type !== "tool-call" || !run.tools().some(({ name }) => name === part.toolName)) return part;
  try {
    return { ...part, input: JSON.stringify(parseExactJson(part.input)) };
  } catch {
    // The SDK reports a call that is no JSON.
    return part;
  }
}

async function remind(
  run: HostedRun,
  content: readonly LanguageModelV4Content[],
  { finishReason }: { readonly finishReason: LanguageModelV4FinishReason },
): Promise<LanguageModelV4ToolCall[]> {
  if (finishReason.unified !== "stop" || isPausedTurn(finishReason.raw)) return [];
  if (content.some((part) => part.type === "tool-call" && !part.providerExecuted)) return [];
  const reminder = await run.finish(content.map((part) => (part.type === "text" ? part.text : "")).join(""));
  if (reminder === undefined) return [];
  const input = JSON.stringify({ reminder } satisfies ReminderInput);
  return [{ type: "tool-call", toolCallId: generateId(), toolName: REMINDER_TOOL, input }];
}

function spellOutReminder(message: LanguageModelV4Message): LanguageModelV4Message[] {
  if (message.role === "assistant") {
    const content = message.content.filter((part) => !isReminder(part));
    return content.length > 0 ? [{ ...message, content }] : [];
  }
  const result = message.role === "tool" ? message.content.find(isReminder) : undefined;
  if (result?.type !== "tool-result" || result.output.type !== "text") return [message];
  return [{ role: "user", content: [{ type: "text", text: result.output.value }] }];
}

function isReminder(part: object): boolean {
  return "toolName" in part && part.toolName === REMINDER_TOOL;
}

function instructed(prompt: LanguageModelV4Message[], content: string): LanguageModelV4Message[] {
  if (content === "") return prompt;
  return prompt.toSpliced(
    prompt.findIndex(({ role }) => role !== "system"),
    0,
    { role: "system", content },
  );
}
