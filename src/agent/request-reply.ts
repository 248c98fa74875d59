import type { Engine, Tool, ToolDefinition } from "../capabilities/index.js";
import {
  estimateTokens,
  type MendEvent,
  type ModelEvent,
  type ModelReply,
  sumTokens,
} from "../models/index.js";
import { historyUnder } from "./conversation.js";
import { fitHistory, type HistoryWindow, messagesIn, WHOLE_HISTORY } from "./fit-history.js";
import { partialReader } from "./partial-output.js";
import type { Run } from "./run.js";
import type { RunEvent } from "./run-event.js";

type Tools = ReadonlyMap<string, Tool>;

/** One model request, counted against the limits and told to the listeners. */
export async function requestReply(run: Run, tools: Tools): Promise<ModelReply> {
  const { agent, system, conversation, options, signal, caughtUp, meter, emit } = run;
  await caughtUp?.();
  signal.throwIfAborted();
  meter.count({ requests: 1 });
  const definitions = run.engine.definitions(tools);
  if (!agent.models.fixedTools) conversation.prefix = undefined;
  const window = options.historyTokens === undefined ? WHOLE_HISTORY : await windowFor(run, definitions);
  const history = agent.models.fixedTools
    ? historyUnder(conversation, { system, tools: definitions, window })
    : conversation.messages;
  const reply = await agent.models.request({
    system,
    messages: messagesIn(history, window),
    unsentMessages: history.slice(0, window.start),
    tools: definitions,
    task: () => run.engine.task(),
    settings: options.settings ?? {},
    retries: options.retries,
    signal,
    stream: caughtUp !== undefined,
    onUsage: (_, tokens) => meter.addTokens(tokens),
    onEvent: emit ? relayTo(emit, run.engine, tools) : () => {},
  });
  const { message } = reply;
  for (const part of message.parts) {
    if (part.kind !== "tool_call" || emit === undefined) continue;
    const tool = tools.get(part.tool)?.name ?? part.tool;
    emit({ kind: "tool_call_end", id: part.id, tool, input: structuredClone(part.input) });
  }
  emit?.({ kind: "usage", model: message.model, ...sumTokens(reply) });
  await caughtUp?.();
  signal.throwIfAborted();
  meter.checkTokens();
  return reply;
}

async function windowFor(run: Run, tools: readonly ToolDefinition[]): Promise<HistoryWindow> {
  const { agent, system, conversation, prompt, options } = run;
  if (typeof options.historyTokens === "number")
    return fitHistory(conversation.messages, prompt, options.historyTokens);
  const { contextTokens, outputTokens } = await agent.models.capacity(options.settings);
  if (contextTokens === Infinity) return WHOLE_HISTORY;
  const room = contextTokens - outputTokens - estimateTokens(system + JSON.stringify(tools));
  return fitHistory(conversation.messages, prompt, room);
}

/** Passes the model's events on under the tools' own names, and reads an answer while it is written. */
function relayTo(
  emit: (event: RunEvent) => void,
  engine: Engine,
  tools: Tools,
): (event: ModelEvent | MendEvent) => void {
  const readers = new Map<string, ReturnType<typeof partialReader>>();
  return (event) => {
    if (event.kind === "tool_call_start") {
      readers.set(event.id, partialReader(engine, event, emit));
      return emit({ ...event, tool: tools.get(event.tool)?.name ?? event.tool });
    }
    emit(event);
    if (event.kind === "tool_call_arguments") readers.get(event.id)?.(event.text);
  };
}
