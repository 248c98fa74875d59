import { type CallToolResult, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { codeOf, type JsonObject, messageOf, Mutex } from "../../base/index.js";
import type { Call } from "../../capabilities/index.js";
import type { RunDriver } from "../run-driver.js";
import { throwIfFailed } from "../start-hosted-run.js";
import { fullInstructions, READ_INSTRUCTIONS } from "./server-instructions.js";

interface CallTakerOptions {
  /** The server's own instructions were not all, and it offers the tool that gives them. */
  readonly owesInstructions: boolean;
  readonly start: (sessionState: JsonObject | undefined) => Promise<RunDriver>;
  readonly onError: ((error: unknown) => void) | undefined;
}

/** Takes the calls of one connection in turn. A run begins with its first call, so that it sees the store as it is by then. */
export function callTaker({
  owesInstructions,
  start,
  onError,
}: CallTakerOptions): (call: Call, signal: AbortSignal) => Promise<CallToolResult> {
  let run: RunDriver | undefined;
  let sessionState: JsonObject | undefined;
  const told = { instructions: !owesInstructions, briefing: "" };
  const mutex = new Mutex();

  async function runCall(call: Call, signal: AbortSignal): Promise<CallToolResult> {
    if (owesInstructions && call.tool === READ_INSTRUCTIONS.name) {
      // Of a new run, since the one under way may have begun long ago.
      const { engine } = await start(sessionState);
      Object.assign(told, {
        instructions: true,
        briefing: run?.briefings.join("\n\n") ?? engine.briefings.join("\n\n"),
      });
      return resultOf([fullInstructions(engine)], false);
    }
    const current = (run ??= await start(sessionState));
    const { text, isError } = await current.call({ ...call, signal });
    if (!current.done) return resultOf([text, ...untold(current)], isError);
    throwIfFailed(current);
    endRun();
    return resultOf([text], isError);
  }

  /** There is no prompt to put these ahead of. */
  function untold({ instructions, briefings }: RunDriver): string[] {
    const briefing = briefings.join("\n\n");
    const texts = [
      ...(told.instructions ? [] : [`How to use this server:\n${instructions}`]),
      ...(briefing === "" || briefing === told.briefing
        ? []
        : [`As things stood before this call:\n${briefing}`]),
    ];
    Object.assign(told, { instructions: true, briefing });
    return texts;
  }

  function endRun(): void {
    sessionState = run?.engine.state() ?? sessionState;
    run = undefined;
  }

  async function take(call: Call, signal: AbortSignal): Promise<CallToolResult> {
    signal.throwIfAborted();
    try {
      return await runCall(call, signal);
    } catch (error) {
      endRun();
      signal.throwIfAborted();
      onError?.(error);
      const code = codeOf(error);
      if (code !== "attempts_exhausted" && code !== "limit_exceeded") {
        throw new ProtocolError(ProtocolErrorCode.InternalError, messageOf(error), { code });
      }
      // It is also a refused answer, and the model must learn that its drafts are gone.
      const text = `${messageOf(error)} [${code}]\nThis run is over, and nothing was stored. Tell the user. Your next call begins a new run.`;
      return resultOf([text], true);
    }
  }

  return (call, signal) => mutex.run(() => take(call, signal));
}

function resultOf(texts: readonly string[], isError: boolean): CallToolResult {
  return { content: texts.map((text) => ({ type: "text", text })), isError };
}
