import { dynamicTool, jsonSchema, type ToolSet } from "ai";
import { ToolRetry } from "../../capabilities/index.js";
import type { HostedRun } from "../hosted-run.js";
import { nameTaken } from "../start-hosted-run.js";
import { REMINDER_TOOL, type ReminderInput } from "./run-middleware.js";

/** The run's tools as they are now, in the AI SDK's form. The SDK checks nothing: arguments are judged when a call runs. */
export function toolsOf(run: HostedRun, yours: ToolSet = {}): ToolSet {
  const tools = run.tools().map(({ name, description, inputSchema }) => {
    if (Object.hasOwn(yours, name)) throw nameTaken(name);
    const tool = dynamicTool({
      description,
      inputSchema: jsonSchema(inputSchema as object),
      async execute(input, { toolCallId, abortSignal }) {
        const result = await run
          .call({ id: toolCallId, tool: name, input, signal: abortSignal })
          .catch((cause: unknown) => {
            // The SDK's UI stream shows a tool's error to the browser. The stop condition throws the real one.
            throw new Error("The run has failed.", { cause });
          });
        if (result.isError) throw new ToolRetry(result.text);
        return result.value;
      },
    });
    return [name, tool] as const;
  });
  return {
    ...Object.fromEntries(tools),
    [REMINDER_TOOL]: dynamicTool({
      inputSchema: jsonSchema({ type: "object" }),
      execute: (input) => (input as ReminderInput).reminder,
    }),
  };
}
