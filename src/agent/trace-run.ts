import { traced } from "../base/index.js";
import { modelAttributes, usageAttributes } from "../models/index.js";
import type { Ending } from "./loop.js";
import type { AgentSetup, Run } from "./run.js";
import type { RunResult } from "./run-result.js";

interface Subject {
  readonly agent: AgentSetup;
  readonly session: string | undefined;
  /** Undefined if it could not start. Its prompt is known only then, since an interceptor may redact it. */
  readonly run: () => Run | undefined;
}

/** The GenAI conventions' span for a run, a resume or a specialist's run. */
export function traceRun<Result extends RunResult | Ending>(
  { agent, session, run }: Subject,
  work: () => Promise<Result>,
): Promise<Result> {
  return traced(work, () => ({
    name: agent.name ? `invoke_agent ${agent.name}` : "invoke_agent",
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      ...modelAttributes(agent.models.names[0] ?? ""),
      "gen_ai.agent.name": agent.name,
      "gen_ai.conversation.id": session,
    },
    content: () => ({
      // By default it is the agent's instructions.
      "gen_ai.agent.description": agent.description || undefined,
    }),
    onResult(result: RunResult | Ending) {
      if (result.status === "paused") return { attributes: { "gedanken.paused": true } };
      return {
        attributes: {
          "gen_ai.output.type": result.output === undefined ? "text" : "json",
          "gedanken.type.name": result.outputType?.name,
          "gedanken.type.version": result.outputType?.version,
          "gedanken.record.id": result.recordId,
        },
        content: () => ({
          "gen_ai.output.messages": [{ ...textMessage("assistant", result.text), finish_reason: "stop" }],
        }),
      };
    },
    onEnd() {
      const { meter, newPrompt } = run() ?? {};
      return {
        attributes: meter && usageAttributes(meter.usage),
        content: () => ({ "gen_ai.input.messages": newPrompt && [textMessage("user", newPrompt)] }),
      };
    },
  }));
}

function textMessage(role: string, content: string): object {
  return { role, parts: [{ type: "text", content }] };
}
