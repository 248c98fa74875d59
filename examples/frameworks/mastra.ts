// Runs capabilities in a Mastra agent. Tested with @mastra/core 1.
import { Agent, type AgentConfig } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { type Capability, startHostedRun } from "gedanken";

export async function ask(model: AgentConfig["model"], capabilities: Capability[], prompt: string) {
  const run = await startHostedRun(capabilities, { prompt });
  const reached = new Set<string | undefined>();
  const tools = run.tools().map(({ name, description, inputSchema }) => {
    async function execute(input: unknown, { agent }: { agent?: { toolCallId: string } }) {
      reached.add(agent?.toolCallId);
      return (await run.call({ tool: name, input })).text;
    }
    // A schema that shows the model everything and checks nothing, so that the run can mend the arguments.
    const jsonSchema = { input: () => inputSchema, output: () => inputSchema };
    const unchecked = {
      "~standard": { version: 1, vendor: "run", jsonSchema, validate: (value: unknown) => ({ value }) },
    };
    return [name, createTool({ id: name, description, inputSchema: unchecked as never, execute })] as const;
  });
  const agent = new Agent({
    id: "typed",
    name: "typed",
    model,
    instructions: run.instructions,
    tools: Object.fromEntries(tools),
  });

  const known = await agent.listTools();
  // Mastra itself refuses a tool that does not exist, and arguments that are not JSON. The run must count those too.
  async function stopWhen({
    steps,
  }: {
    steps: { toolCalls: { toolCallId: string; toolName: string; input: unknown }[] }[];
  }) {
    for (const { toolCallId, toolName: tool, input } of steps.at(-1)?.toolCalls ?? []) {
      const isYours = tool in known && !tools.some(([name]) => name === tool);
      if (!run.done && !isYours && !reached.has(toolCallId))
        await run.call({ tool, input, fault: `Mastra refused the call of ${tool}.` });
    }
    return run.done;
  }

  for (let history: unknown[] = [], next = run.prompt; !run.done;) {
    history.push({ role: "user", content: next });
    const { text, response } = await agent.generate(history as never, { stopWhen });
    history.push(...(response.messages ?? []));
    next = (await run.finish(text)) ?? "";
  }
  return run.answer();
}
