// The hosts as a user writes them. types.test.ts checks that this compiles; it is never run.
import Anthropic from "@anthropic-ai/sdk";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import { generateText, hasToolCall, isStepCount, streamText, tool, ToolLoopAgent } from "ai";
import { DynamicOutput } from "gedanken";
import { answerOf, withCapabilities } from "gedanken/ai-sdk";
import { startRun } from "gedanken/anthropic";
import { scriptedModel } from "gedanken/testing";
import { z } from "zod";

const capabilities = [new DynamicOutput()];
const model = scriptedModel([]);
const tools = { weather: tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => city }) };

export async function aiSdk() {
  const result = await generateText(
    await withCapabilities(capabilities, {
      model,
      prompt: "Hi",
      tools,
      activeTools: ["weather"],
      stopWhen: [isStepCount(5), hasToolCall("weather"), ({ steps }) => steps.length > 3],
      prepareStep: ({ stepNumber }) => ({ temperature: stepNumber }),
      onStepEnd: (step) => console.log(step.text),
    }),
  );
  const city: string | undefined = result.staticToolCalls[0]?.input.city;
  const streamed = streamText(
    await withCapabilities(capabilities, { model, messages: [{ role: "user", content: "Hi" }] }),
  );
  const options = await withCapabilities(capabilities, {
    model,
    messages: [{ role: "user", content: "Hi" }],
    tools,
    stopSequences: ["END"],
    toolChoice: "auto",
    stopWhen: isStepCount(5),
    prepareStep: ({ stepNumber }) => ({ temperature: stepNumber }),
  });
  await generateText({ ...options, onStepEnd: (step) => console.log(step.text) });
  const agent = new ToolLoopAgent({
    model,
    tools,
    prepareCall: (call) => withCapabilities(capabilities, call),
  });
  const results = [
    result,
    streamed,
    await agent.generate({ prompt: "Hi" }),
    await agent.stream({ prompt: "Hi" }),
  ];
  return [city, await Promise.all(results.map(answerOf))];
}

export async function anthropic(client: Anthropic, messages: Anthropic.MessageParam[]) {
  const params = { model: "claude-sonnet-4-6", max_tokens: 1000 };
  const clock = betaTool({
    name: "clock",
    description: "",
    inputSchema: { type: "object" },
    run: () => "noon",
  });

  const whole = await startRun(capabilities, {
    ...params,
    messages: [{ role: "user", content: "Hi" }],
    tools: [clock],
  });
  const runner = client.beta.messages.toolRunner(whole.params);
  await whole.drive(runner, (message) => message.stop_reason);

  const streamed = await startRun(capabilities, {
    ...params,
    messages: runner.params.messages,
    stream: true,
  });
  await streamed.drive(client.beta.messages.toolRunner(streamed.params), (stream) =>
    stream.on("text", (text) => text.trim()),
  );

  const own = await startRun(capabilities, {
    ...params,
    messages,
    thinking: { type: "adaptive" },
    stop_sequences: ["END"],
    tools: [{ name: "clock", input_schema: { type: "object", required: ["zone"] } }],
  });
  while (!own.done) await own.advance(await client.messages.create(own.params), ({ name }) => name);
  await own.advance(await client.messages.stream(own.params).finalMessage());
  return own.answer();
}
