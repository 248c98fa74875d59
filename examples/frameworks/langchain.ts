// Runs capabilities in a LangChain agent, which is a LangGraph graph and so can be a node of your own.
// Tested with langchain 1. Under any `wrapToolCall`, LangChain ends the run when a tool throws: catch that in yours.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type Capability, startHostedRun } from "gedanken";
import { AIMessage, createAgent, createMiddleware, HumanMessage, tool, ToolMessage } from "langchain";

export async function ask(model: BaseChatModel, capabilities: Capability[], prompt: string) {
  const run = await startHostedRun(capabilities, { prompt });
  const tools = run
    .tools()
    .map(({ name, description, inputSchema }) =>
      tool(() => "", { name, description, schema: inputSchema as never }),
    );
  const untilAnswered = createMiddleware({
    name: "gedanken",
    beforeModel: { canJumpTo: ["end"], hook: () => (run.done ? { jumpTo: "end" } : undefined) },
    // Before LangChain's own check of the arguments, which would refuse what the run can mend.
    async wrapToolCall(request, handler) {
      if (request.tool && !tools.some((ours) => ours === request.tool)) return handler(request);
      const { id = "", name, args } = request.toolCall;
      const { text } = await run.call({ id, tool: name, input: args }).catch(() => ({ text: "Failed." }));
      return new ToolMessage({ tool_call_id: id, name, content: text });
    },
  });
  const agent = createAgent({ model, tools, systemPrompt: run.instructions, middleware: [untilAnswered] });

  for (let history: AIMessage[] = [], next = run.prompt; !run.done;) {
    const { messages } = await agent.invoke(
      { messages: [...history, new HumanMessage(next)] },
      { recursionLimit: 200 },
    );
    history = messages as AIMessage[];
    next = (await run.finish(messages.at(-1)?.text ?? "")) ?? "";
  }
  return run.answer();
}
