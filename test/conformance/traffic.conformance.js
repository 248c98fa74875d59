// Replays conversations that were recorded with real providers, through an Agent and each provider's real client.
// A replay is right if the agent asks exactly as often as was recorded, reads the same calls as a plain search of the
// recorded bodies finds, sends their ids and signatures back, and ends as the last exchange says.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createOpenAI } from "@ai-sdk/openai";
import { Agent, tool } from "gedanken";

const KEYS = ["ANTHROPIC", "OPENAI", "GOOGLE_GENERATIVE_AI", "GROQ", "MISTRAL", "COHERE"];

export default async function score(corpus) {
  const lines = readFileSync(join(corpus, "traffic/exchanges.jsonl"), "utf8").split("\n").filter(Boolean);
  const [realFetch, realEnvironment] = [fetch, process.env];
  process.env = {
    ...Object.fromEntries(KEYS.map((name) => [`${name}_API_KEY`, "replayed"])),
    AWS_BEARER_TOKEN_BEDROCK: "replayed",
    AWS_REGION: "us-east-1",
  };
  const faults = [];
  try {
    for (const conversation of lines.map((line) => JSON.parse(line))) {
      const fault = await replay(conversation);
      if (fault !== undefined) faults.push(`${conversation.id}: ${fault}`);
    }
  } finally {
    [globalThis.fetch, process.env] = [realFetch, realEnvironment];
  }
  const result = [`${lines.length - faults.length} of ${lines.length}`, ...faults].join("\n        ");
  return [{ measure: "recorded conversations replayed", result, target: "all", met: faults.length === 0 }];
}

/** Gives what went wrong, if anything did. */
async function replay({ api, exchanges }) {
  const sent = [];
  globalThis.fetch = async (_, { body }) => {
    const { status, body: reply } = exchanges[sent.push(body) - 1] ?? { status: 400, body: {} };
    const type = typeof reply === "string" ? "text/event-stream" : "application/json";
    const headers = { "content-type": type, "retry-after": "0" };
    return new Response(typeof reply === "string" ? reply : JSON.stringify(reply), { status, headers });
  };
  const recorded = exchanges.map(({ body }) => objectsIn(body));
  const calls = recorded.flat().flatMap(callIn);
  const last = exchanges.at(-1);
  const atEnd = () => sent.length === exchanges.length;
  const read = [];
  const agent = new Agent({
    model: modelFor(api, exchanges[0].request.model ?? "recorded"),
    tools: [...new Set(calls.map(({ name }) => name))].map((name) =>
      tool({ name, input: { type: "object" }, execute: () => "A result." }),
    ),
    // The recording decides when the conversation is over.
    capabilities: [
      {
        name: "recording",
        start: () => ({
          answer: () => (atEnd() ? { output: {} } : undefined),
          finish: () => (atEnd() ? undefined : "Go on."),
        }),
      },
    ],
    retries: exchanges.length - 1,
    onEvent({ kind, tool: name, input }) {
      if (kind === "tool_call_end" && name !== "unreadable_call") read.push({ name, input });
    },
  });

  const error = await run(agent, typeof last.body === "string").catch((thrown) => thrown);

  const expected = { 200: undefined, 400: "request_refused" };
  const code = last.status in expected ? expected[last.status] : "models_failed";
  if (code === undefined && error) return `threw ${error.message}`;
  if (code && !(error?.code === code && error.message.includes(last.body.error.message))) {
    return `did not end in ${code} with the provider's message`;
  }
  if (!atEnd()) return `made ${sent.length} requests, not ${exchanges.length}`;
  if (!isDeepStrictEqual(read, calls)) return `read ${JSON.stringify(read)}, not ${JSON.stringify(calls)}`;
  const lost = recorded
    .slice(0, -1)
    .flat()
    .flatMap(tokensIn)
    .find((token) => !sent.at(-1).includes(token));
  return lost && `did not send back ${lost.slice(0, 40)}`;
}

async function run(agent, stream) {
  if (stream) for await (const _ of agent.stream("Go."));
  else await agent.run("Go.");
}

function modelFor(api, id) {
  return api === "openai-chat" ? createOpenAI().chat(id) : `${api.replace("-responses", "")}:${id}`;
}

/** Every object in a body or an event stream, at any depth. */
function objectsIn(body) {
  const walk = (value) =>
    typeof value === "object" && value !== null ? [value, ...Object.values(value).flatMap(walk)] : [];
  if (typeof body !== "string") return walk(body);
  return [...body.matchAll(/^data: (\{.*)$/gm)].flatMap(([, data]) => walk(JSON.parse(data)));
}

function callIn(object) {
  if (object.failed_generation) return callIn(JSON.parse(object.failed_generation));
  const input = object.input ?? object.args ?? object.arguments;
  if (typeof object.name !== "string" || input === undefined) return [];
  return [{ name: object.name, input: typeof input === "string" ? JSON.parse(input) : input }];
}

/** What a provider expects to get back. */
function tokensIn(object) {
  const isCall = object.type === "tool_use" || object.function !== undefined;
  return [isCall && object.id, object.call_id, object.toolUseId, object.thoughtSignature].filter(Boolean);
}
