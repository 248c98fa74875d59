// An agent writes its own output type, and widens it when a message has more to say. It needs no key.
import { Agent, DynamicOutput } from "gedanken";

const agent = new Agent({
  model: "offline", // A set of rules. For prose, name a model: "anthropic:claude-sonnet-4-6"
  capabilities: [new DynamicOutput({ directory: "my_models", record: true })],
});

await agent.run("Ticket: T-1\nSubject: The printer is on fire\nOpened: 2026-03-02");
const result = await agent.run("Ticket: T-2\nSubject: Refund\nOpened: 2026-03-03\nAmount: 49.90");
if (result.status === "completed") console.log(result.output, `\n${result.outputType?.source}`);
