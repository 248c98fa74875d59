// An agent that starts with none of its tools in the request, finds the one it needs, and is told when there is none.
import { Agent, tool, ToolSearch } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { z } from "zod";

const tools = [
  tool({
    name: "track_parcel",
    description: "Find where a parcel is, and when it will be delivered.",
    input: z.object({ trackingNumber: z.string() }),
    execute: ({ trackingNumber }) => `${trackingNumber} is in Leipzig, and is due on Friday.`,
  }),
  tool({
    name: "credit_note",
    description: "Refund all or part of an invoice.",
    input: z.object({ invoice: z.string(), cents: z.int() }),
    requiresApproval: true,
    execute: ({ invoice }) => `Refunded ${invoice}.`,
  }),
  tool({
    name: "incident_report",
    description: "Report an outage of a service.",
    input: z.object({ service: z.string() }),
    execute: ({ service }) => `Paged whoever runs ${service}.`,
  }),
];

// The script stands in for a model such as "anthropic:claude-sonnet-4-6".
const model = scriptedModel([
  { calls: [{ tool: "search_tools", input: { query: "where is a parcel" } }] },
  { calls: [{ tool: "track_parcel", input: { trackingNumber: "JD0042" } }] },
  { calls: [{ tool: "search_tools", input: { query: "veterinary visit report" } }] },
  "Your parcel is due on Friday. I have no tool for the vet's report.",
]);

const agent = new Agent({ name: "clerk", model, capabilities: [new ToolSearch({ tools })] });
const result = await agent.run("Where is parcel JD0042? And file the vet's report for my cat.");

for (const [at, request] of model.requests.entries()) {
  for (const { tool, value } of request.results) console.log(`  ${tool} gave ${JSON.stringify(value)}`);
  console.log(`Request ${at + 1} offers ${request.tools.map(({ name }) => name).join(", ")}`);
}
if (result.status === "completed") console.log(result.text);
