// Options on the agent and on one run, a typed answer, and a line that says what the run used.
import { Agent, GedankenError, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { z } from "zod";

const thermometer = tool({
  name: "thermometer",
  description: "Read the temperature in a city.",
  input: z.object({ city: z.string() }),
  execute: (_input, { metadata }) => (metadata?.units === "fahrenheit" ? 54 : 12),
});

const agent = new Agent({
  outputType: z.object({ city: z.string(), degrees: z.number() }),
  limits: { requests: 5, tokens: 10_000 },
  settings: { temperature: 0 },
  retries: 1,
  metadata: { units: "celsius" },
  model: scriptedModel(({ results: [reading] }) => ({
    calls: [
      reading === undefined
        ? { tool: "thermometer", input: { city: "Leeds" } }
        : { tool: "final_result", input: { data: { city: "Leeds", degrees: reading.value } } },
    ],
  })),
});

const result = await agent.run("How warm is it in Leeds?", {
  tools: [thermometer],
  metadata: { units: "fahrenheit" },
  onEvent: (event) => {
    if (event.kind === "tool_result") console.log(`${event.tool}: ${JSON.stringify(event.value)}`);
  },
});

if (result.status === "completed") {
  const { requests, toolCalls, inputTokens, outputTokens } = result.usage;
  console.log(`${result.output.degrees} degrees in ${result.output.city}`);
  console.log(
    `Usage: ${requests} requests, ${toolCalls} tool call, ${inputTokens} tokens in, ${outputTokens} out`,
  );
}

try {
  await agent.run("And now?", { tools: [thermometer], limits: { toolCalls: 0 } });
} catch (error) {
  if (!(error instanceof GedankenError)) throw error;
  console.log(`${error.code}: ${error.message}`);
}
