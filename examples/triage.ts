// A front desk hands each question to a specialist. Put a model string in the place of each script to run it for real.
import { Agent, AgentRegistry, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { z } from "zod";

const findInvoice = tool({
  name: "find_invoice",
  description: "Look up an invoice by its number.",
  input: z.object({ number: z.string() }),
  execute: ({ number }) => ({ number, total: 49, payments: 2 }),
});

const billing = new Agent({
  name: "billing",
  description: "Answers questions about invoices and payments.",
  tools: [findInvoice],
  model: scriptedModel([
    { calls: [{ tool: "find_invoice", input: { number: "INV-7" } }] },
    "INV-7 was paid twice, so 49 EUR is due back.",
  ]),
});

const support = new Agent({
  name: "support",
  description: "Helps with signing in and with faults in the app.",
  model: scriptedModel(["A reset link unlocks the account."]),
});

const triage = new Agent({
  name: "triage",
  instructions: "Pass each part of the question to the specialist for it, then answer in a sentence or two.",
  tools: [billing.asTool(), support.asTool()],
  model: scriptedModel([
    {
      calls: [
        { tool: "billing", input: { prompt: "Was INV-7 charged twice?" } },
        { tool: "support", input: { prompt: "The customer is locked out." } },
      ],
    },
    ({ results }) => results.map(({ value }) => value).join(" "),
  ]),
});

const agents = new AgentRegistry().register(triage, billing, support);

for await (const event of agents
  .get("triage")
  .stream("I was charged twice for INV-7, and now I am locked out.")) {
  if (event.kind === "tool_call_start") console.log(`triage asks ${event.tool}`);
  if (event.kind === "delegated" && event.event.kind === "tool_call_start") {
    console.log(`${event.agent} calls ${event.event.tool}`);
  }
  if (event.kind === "result" && event.result.status === "completed") {
    console.log(event.result.text);
    console.log(`${event.result.usage.requests} requests, the specialists' included`);
  }
}
