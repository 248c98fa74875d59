// Runs capabilities in an agent of the OpenAI Agents SDK. Tested with @openai/agents 0.20.
// The tools are not strict, since a schema is an open object. The SDK throws at the first call of an unknown tool.
import { Agent, type AgentInputItem, type Model, Runner, tool } from "@openai/agents";
import { type Capability, startHostedRun } from "gedanken";

export async function ask(model: Model | string, capabilities: Capability[], prompt: string) {
  const run = await startHostedRun(capabilities, { prompt });
  const reached = new Set<string | undefined>();
  const tools = run.tools().map(({ name, description, inputSchema }) =>
    tool({
      name,
      description,
      parameters: inputSchema as never,
      strict: false,
      async execute(input, _, details) {
        reached.add(details?.toolCall?.callId);
        return (await run.call({ tool: name, input: details?.toolCall?.arguments ?? input })).text;
      },
    }),
  );
  const agent = new Agent({
    name: "typed",
    model,
    instructions: run.instructions,
    tools,
    async toolUseBehavior(_, results) {
      // The SDK itself refuses arguments that are not JSON. The run must count those too.
      for (const { tool, runItem } of results) {
        const isRefused = "callId" in runItem.rawItem && !reached.has(runItem.rawItem.callId);
        if (!run.done && isRefused && tools.some(({ name }) => name === tool.name))
          await run.call({ tool: tool.name, input: {}, fault: "The arguments are not JSON." });
      }
      return run.done
        ? { isFinalOutput: true, isInterrupted: undefined, finalOutput: "" }
        : { isFinalOutput: false, isInterrupted: undefined };
    },
  });

  for (let history: AgentInputItem[] = [], next = run.prompt; !run.done;) {
    const result = await new Runner().run(agent, [...history, { role: "user", content: next }], {
      maxTurns: 50,
    });
    history = result.history;
    next = (await run.finish(result.finalOutput ?? "")) ?? "";
  }
  return run.answer();
}
