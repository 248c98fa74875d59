// The cost of the loop itself: a run of ten requests (nine tool calls, then text) on a model that answers at once,
// in our Agent and in the AI SDK's generateText and streamText, with the same model and the same Zod-checked tool.
// The two take turns in batches, and each figure is the median batch. Our first tool call turns on Node's async
// context tracking, which can slow every promise, so the SDK is also timed before that, and its better time counts.
// Then 1,000 runs go at once on one agent, each in its own session, and every answer is compared with its own prompt.
import { generateText, stepCountIs, streamText, tool as sdkTool } from "ai";
import { Agent, tool, ToolContext } from "gedanken";
import { z } from "zod";
import { median, round, timeAsync } from "./measure.js";

const STEPS = 10;
const BATCH = 20;
const ROUNDS = 15;
const CONCURRENT = 1000;
const input = z.object({ n: z.number() });

export default async function measure() {
  const model = instantModel();
  const execute = async ({ n }) => n + 1;
  const agent = new Agent({ model, tools: [tool({ name: "next", input, execute })] });
  const tools = { next: sdkTool({ inputSchema: input, execute }) };
  const options = { model, tools, prompt: "0", stopWhen: stepCountIs(STEPS) };
  const modes = {
    run: {
      ours: async () => (await agent.run("0")).text,
      sdk: async () => (await generateText(options)).text,
    },
    stream: {
      ours: () => streamedText(agent.stream("0")),
      sdk: () => streamedText(streamText(options).fullStream),
    },
  };
  const sdkAlone = {};
  for (const [mode, { sdk }] of Object.entries(modes)) [sdkAlone[mode]] = await race([sdk]);
  const figures = {};
  for (const [mode, { ours, sdk }] of Object.entries(modes)) {
    const [oursMs, sdkBeside] = await race([ours, sdk]);
    const sdkMs = Math.min(sdkBeside, sdkAlone[mode]);
    figures[mode] = { oursMs: round(oursMs), sdkMs: round(sdkMs), ratio: round(oursMs / sdkMs) };
  }
  return { ...figures, concurrent: await measureConcurrent(model) };
}

/** The median milliseconds a run for each of `runners`, after three rounds to warm up. */
async function race(runners) {
  const samples = runners.map(() => []);
  for (let turn = -3; turn < ROUNDS; turn++) {
    for (const [index, runner] of runners.entries()) {
      const ms = await timeAsync(async () => {
        for (let run = 0; run < BATCH; run++) {
          if ((await runner()) !== String(STEPS - 1)) throw new Error("A run did not take all its steps.");
        }
      });
      if (turn >= 0) samples[index].push(ms / BATCH);
    }
  }
  return samples.map(median);
}

async function measureConcurrent(model) {
  const execute = async () => {
    await new Promise(setImmediate);
    return ++ToolContext.get().context.n;
  };
  const agent = new Agent({ model, tools: [tool({ name: "next", input, execute })] });
  let mixedUp = 0;
  const runOne = async (_, index) => {
    const [n, session] = [index * 100, String(index)];
    const { text } = await agent.run(String(n), { session, context: { n } });
    const { context } = await agent.sessions.read(session);
    if (Number(text) !== n + STEPS - 1 || context.n !== Number(text)) mixedUp++;
  };
  const ms = await timeAsync(() => Promise.all(Array.from({ length: CONCURRENT }, runOne)));
  return { runs: CONCURRENT, mixedUp, totalMs: round(ms) };
}

async function streamedText(events) {
  let text = "";
  for await (const event of events)
    if (event.kind === "text" || event.type === "text-delta") text += event.text;
  return text;
}

/** Passes the last number that it was sent to the tool, and says it in its tenth reply. */
function instantModel() {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  function reply({ prompt }) {
    const step = (prompt.length + 1) / 2;
    const [last] = prompt.at(-1).content;
    const n = Number(last.text ?? last.output.value);
    const part =
      step < STEPS
        ? { type: "tool-call", toolCallId: `call_${step}`, toolName: "next", input: JSON.stringify({ n }) }
        : { type: "text", text: String(n) };
    return {
      content: [part],
      finishReason: { unified: step < STEPS ? "tool-calls" : "stop" },
      usage,
      warnings: [],
    };
  }
  async function doStream(options) {
    const { content, finishReason } = reply(options);
    const parts = content.flatMap((part) =>
      part.type === "text"
        ? [
            { type: "text-start", id: "1" },
            { type: "text-delta", id: "1", delta: part.text },
            { type: "text-end", id: "1" },
          ]
        : part,
    );
    return { stream: ReadableStream.from([...parts, { type: "finish", finishReason, usage }]) };
  }
  const doGenerate = async (options) => reply(options);
  return {
    specificationVersion: "v4",
    provider: "bench",
    modelId: "instant",
    supportedUrls: {},
    doGenerate,
    doStream,
  };
}
