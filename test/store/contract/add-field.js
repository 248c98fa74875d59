// One of several processes: an agent that adds its own optional field to whatever `person` it is offered.
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, DynamicOutput, openStore } from "gedanken";
import { scriptedModel } from "gedanken/testing";

const [location, field, processes] = process.argv.slice(2);
const store = openStore(location);

const model = scriptedModel(async ({ tools }) => {
  // Every process has a draft on the first version before any answers, so that they are sure to race.
  const isFirst = model.requests.length === 1;
  while (!isFirst && (await store.list()).length <= Number(processes)) await sleep(20);
  const offered = tools.find(({ name }) => name === "final_result").inputSchema.properties.data;
  const json_schema = { ...offered, properties: { ...offered.properties, [field]: { type: "string" } } };
  const author = { tool: "author_output_schema", input: { name: "person", json_schema, reason: field } };
  const answer = { tool: "final_result", input: { name: "person", data: { name: "Ada", [field]: "yes" } } };
  return { calls: isFirst ? [author] : [author, answer] };
});

await new Agent({ model, capabilities: [new DynamicOutput({ store, maxRetries: 0 })] }).run("Ada");
await store.close();
