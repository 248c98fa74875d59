import { createAnthropic } from "@ai-sdk/anthropic";
import Anthropic from "@anthropic-ai/sdk";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { generateText, streamText, ToolLoopAgent } from "ai";
import { Agent, DynamicOutput } from "gedanken";
import { answerOf, withCapabilities } from "gedanken/ai-sdk";
import { startRun } from "gedanken/anthropic";
import { serveMcp } from "gedanken/mcp";
import { assert, onTestFinished } from "vitest";
import { anthropicServer } from "../support/anthropic-server.js";
import { temporaryFolder } from "../support/temporary-folder.js";

export const PROMPT = "Ada Lovelace, born 1815 in London, mathematician.";
/** It binds its thinking, so the loopback server refuses any change to what came before. */
const CLAUDE = "claude-sonnet-5-5";

export const call = (tool, input) => ({ calls: [{ tool, input }] });
export const author = (properties) =>
  call("author_output_schema", {
    name: "person",
    reason: "A person.",
    json_schema: { type: "object", properties, required: Object.keys(properties) },
  });
export const answer = (data) => call("final_result", { name: "person", data });
export const BORN = { born: { type: "integer" } };
export const NAME_AND_BORN = { name: { type: "string" }, ...BORN };
export const ADA = { name: "Ada Lovelace", born: 1815 };

export const requiresName = {
  name: "requires_name",
  check: ({ outputType }) =>
    "name" in outputType.jsonSchema.properties
      ? { passed: true }
      : { passed: false, message: "declare a 'name' field" },
};

export const dynamic = (options = {}) => new DynamicOutput({ directory: temporaryFolder(), ...options });

export const model = () => createAnthropic({ baseURL: `${process.env.ANTHROPIC_BASE_URL}/v1` })(CLAUDE);
export const params = { model: CLAUDE, max_tokens: 1000, messages: [{ role: "user", content: PROMPT }] };
const agent = (capabilities) => new Agent({ model: `anthropic:${CLAUDE}`, capabilities });
const loopAgent = (capabilities) =>
  new ToolLoopAgent({ model: model(), prepareCall: (options) => withCapabilities(capabilities, options) });

async function drained(result) {
  for await (const _ of result.textStream);
  return answerOf(result);
}

async function toolRunner(capabilities, more) {
  const run = await startRun(capabilities, { ...params, ...more });
  return run.drive(new Anthropic().beta.messages.toolRunner(run.params));
}

/** Each loop that asks a model, as a user would write it. */
export const LOOPS = {
  "Agent.run": (capabilities) => agent(capabilities).run(PROMPT),
  generateText: async (capabilities) =>
    answerOf(await generateText(await withCapabilities(capabilities, { model: model(), prompt: PROMPT }))),
  streamText: async (capabilities) =>
    drained(streamText(await withCapabilities(capabilities, { model: model(), prompt: PROMPT }))),
  "ToolLoopAgent.generate": async (capabilities) =>
    answerOf(await loopAgent(capabilities).generate({ prompt: PROMPT })),
  "ToolLoopAgent.stream": async (capabilities) =>
    drained(await loopAgent(capabilities).stream({ prompt: PROMPT })),
  toolRunner: (capabilities) => toolRunner(capabilities, {}),
  "toolRunner, streamed": (capabilities) => toolRunner(capabilities, { stream: true }),
  "toolRunner, without a thread": (capabilities) => toolRunner(capabilities, { thread: false }),
  async "messages.create"(capabilities) {
    const client = new Anthropic();
    const run = await startRun(capabilities, params);
    while (!run.done) await run.advance(await client.messages.create(run.params));
    return run.answer();
  },
};

export async function connectMcp(capabilities, options = {}) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const server = await serveMcp(capabilities, { ...options, transport: ours });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(theirs);
  onTestFinished(() => server.close());
  return client;
}

/**
 * Plays the replies as the model of each host. Gives what the model was told after each reply but the last, and the
 * error that reached the user.
 */
export const HOSTS = {
  ...Object.fromEntries(
    Object.entries(LOOPS).map(([name, loop]) => [
      name,
      async (capabilities, replies) => {
        const { requests, refusals } = await anthropicServer(replies);
        const outcome = await loop(capabilities).catch((error) => ({ error }));
        assert.deepEqual(refusals, []);
        const told = requests.slice(1).map(({ messages }) => {
          const { content } = messages.at(-1);
          const [last] = typeof content === "string" ? [{ text: content }] : content.slice(-1);
          return { text: last.content ?? last.text, isError: last.is_error === true };
        });
        return { told, requests, ...outcome };
      },
    ]),
  ),
  async MCP(capabilities, replies) {
    let error;
    const client = await connectMcp(capabilities, { onError: (thrown) => (error = thrown) });
    const told = [];
    for (const { tool, input } of replies.flatMap(({ calls }) => calls)) {
      const result = await client.callTool({ name: tool, arguments: input }).catch(() => undefined);
      told.push({ text: result?.content[0].text, isError: result?.isError });
      if (error) break;
    }
    return { told: told.slice(0, -1), requests: told, error };
  },
};
