import { createOpenAI } from "@ai-sdk/openai";
import { Agent, DynamicOutput } from "gedanken";
import { describe, expect, test } from "vitest";
import { priceOf, usageAttributes } from "../../src/models/index.js";
import { anthropicServer } from "../support/anthropic-server.js";
import { completion, functionCall, sendDeltas } from "../support/chat-completions.js";
import { loopback, sendJson } from "../support/loopback.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { ask, failureOf, HELLO, redirectProviders, setVariables } from "./ask.js";

/** The body of the first request that the model's real client sends. */
async function sentTo(model, request = {}) {
  const requests = redirectProviders(await loopback((_, response) => sendJson(response, 400, {})));
  await failureOf(model, { system: "Be brief.", ...request });
  return requests[0].body;
}

test("a run that is not streamed still streams from the provider, and gives whole events", async () => {
  const { requests, url } = await anthropicServer(() => ({
    calls: [{ tool: "look_up", input: { word: "a".repeat(90) } }],
  }));
  const { createAnthropic } = await import("@ai-sdk/anthropic");

  const { events } = await ask("anthropic:claude-sonnet-4-6");
  await ask(createAnthropic({ baseURL: `${url}/v1` })("claude-sonnet-4-6"));

  expect(requests.map(({ stream }) => stream)).toEqual([true, true]);
  expect(events.map(({ kind }) => kind)).toEqual(["tool_call_start", "tool_call_arguments"]);
});

test("a model object keeps its own fetch, and takes a reply that is not streamed", async () => {
  const bodies = [];
  const fetch = async (_, { body }) => (
    bodies.push(JSON.parse(body)),
    Response.json(completion({ content: "Hi" }))
  );

  const { parts } = await ask(createOpenAI({ apiKey: "key", fetch }).chat("any"));

  expect(parts).toMatchObject([{ text: "Hi" }]);
  expect(bodies).toMatchObject([{ stream: true }]);
});

test("xAI may write a schema, since the object that holds it is open", async () => {
  const requests = redirectProviders(await loopback((_, response) => sendJson(response, 400, {})));
  const capabilities = [new DynamicOutput({ directory: temporaryFolder() })];

  await new Agent({ model: "xai:grok-4.7", capabilities }).run("Ada").catch(() => {});

  const { parameters } = requests[0].body.tools.find(({ name }) => name === "author_output_schema");
  expect(parameters.properties.json_schema.additionalProperties).toBe(true);
});

describe("no conversation is stored", () => {
  // Azure's package is OpenAI's client under this name.
  const azure = () => createOpenAI({ name: "azure", apiKey: "key" })("deployment");

  test.each([["openai:gpt-5.4-mini"], ["xai:grok-4.7"], [azure()]])("by default", async (model) => {
    expect(await sentTo(model)).toMatchObject({ store: false });
  });

  test.each(["azure", "openai"])("beside Azure's options under %s", async (name) => {
    const settings = { providerOptions: { [name]: { user: "me" } } };

    expect(await sentTo(azure(), { settings })).toMatchObject({ store: false, user: "me" });
  });

  test("unless the user asks", async () => {
    const settings = { providerOptions: { openai: { store: true } } };

    expect(await sentTo("openai:gpt-5.4-mini", { settings })).toMatchObject({ store: true });
  });
});

describe("the output limit", () => {
  const GROQ = "groq:openai/gpt-oss-120b";

  /** Refuses as Groq does on a plan of 8,000 tokens a minute. Gives the limits that it was sent. */
  async function freePlan(promptTokens) {
    const limits = [];
    redirectProviders(
      await loopback(({ max_tokens }, response) => {
        limits.push(max_tokens);
        if (promptTokens + max_tokens <= 8000) return sendDeltas(response, [{ content: "Hi" }]);
        const message = `Request too large for model on tokens per minute (TPM): Limit 8000, Requested ${promptTokens + max_tokens}, please reduce your message size`;
        sendJson(response, 413, { error: { message, type: "tokens", code: "rate_limit_exceeded" } });
      }),
    );
    return limits;
  }

  test.each([
    ["bedrock:us.anthropic.claude-sonnet-4-6", { inferenceConfig: { maxTokens: 32_000 } }],
    ["bedrock:us.amazon.nova-pro-v1:0", { inferenceConfig: { maxTokens: 10_000 } }],
    [GROQ, { max_tokens: 16_384 }],
  ])("of %s is above the provider's default", async (model, body) => {
    expect(await sentTo(model)).toMatchObject(body);
  });

  test("is lowered to fit a small plan, and stays so", async () => {
    const limits = await freePlan(1000);
    const agent = new Agent({ model: GROQ });

    await agent.run("One");
    await agent.run("Two");

    expect(limits).toEqual([16_384, 4000, 4000]);
  });

  test("is not lowered for a prompt that is too large by itself, nor when the user set it", async () => {
    const limits = await freePlan(7900);

    expect((await failureOf(GROQ)).code).toBe("request_too_large");
    expect((await failureOf(GROQ, { settings: { maxOutputTokens: 9000 } })).code).toBe("request_too_large");
    expect(limits).toEqual([16_384, 9000]);
  });

  test("is lowered to what Bedrock says that the model allows", async () => {
    const message = "The maximum tokens you requested exceeds the model limit of 2048. Try again.";
    const requests = redirectProviders(await loopback((_, response) => sendJson(response, 400, { message })));

    await failureOf("bedrock:some.model");

    expect(requests.map(({ body }) => body.inferenceConfig.maxTokens)).toEqual([8192, 2048]);
  });
});

describe("Bedrock is told to stream a call as it is written", () => {
  const BETA = "fine-grained-tool-streaming-2025-05-14";
  const CLAUDE = "bedrock:us.anthropic.claude-sonnet-4-6";

  test.each([
    [CLAUDE, undefined, [BETA]],
    [CLAUDE, { bedrock: { anthropicBeta: ["mine", BETA] } }, ["mine", BETA]],
    [
      CLAUDE,
      { amazonBedrock: { additionalModelRequestFields: { anthropic_beta: ["mine"] } } },
      ["mine", BETA],
    ],
    [CLAUDE, { anthropic: { toolStreaming: false } }, undefined],
    ["bedrock:anthropic.claude-3-haiku-20240307-v1:0", undefined, undefined],
    ["bedrock:us.amazon.nova-pro-v1:0", undefined, undefined],
  ])("on %s under %j: %j", async (model, providerOptions, betas) => {
    const body = await sentTo(model, { settings: { providerOptions } });

    expect(body.additionalModelRequestFields?.anthropic_beta).toEqual(betas);
  });
});

describe("Claude's history is marked for the cache, at its end alone", () => {
  const call = { kind: "tool_call", id: "call_1", tool: "look_up", input: {} };
  const results = [{ id: "call_1", tool: "look_up", value: "No.", isError: true }];
  const REPAIR = [HELLO, { role: "assistant", model: "other:x", parts: [call] }, { role: "tool", results }];
  const isMarked = ({ content }) => /cache_control|cachePoint/.test(JSON.stringify(content?.at(-1)));
  const marksIn = ({ messages }) => messages.filter(({ role }) => role !== "system").map(isMarked);

  test.each([
    "anthropic:claude-haiku-4-5",
    "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0",
    "openrouter:anthropic/claude-haiku-4.5",
  ])("on %s", async (model) => {
    const requests = redirectProviders(await loopback((_, response) => sendJson(response, 400, {})));

    await failureOf(model);
    await failureOf(model, { messages: REPAIR });

    expect(requests.map(({ body }) => marksIn(body))).toEqual([[true], [false, false, true]]);
  });

  test("but not a first request, while too few are followed by a second to pay for that", async () => {
    const { requests } = await anthropicServer(() => "Hello.");
    const agent = new Agent({ model: "anthropic:claude-haiku-4-5" });

    for (let count = 0; count < 9; count++) await agent.run("Hello?");
    for (const session of ["a", "a", "b"]) await agent.run("Hello?", { session });

    expect(requests.map((body) => Number(marksIn(body).at(-1))).join("")).toBe("111111100011");
  });
});

test.each([
  [{ input: 4, output: 20, cachedInput: 1 }, 1 * 4 + 2 * 1 + 4 * 5 + 20],
  [{ input: 4, output: 20, cachedInput: 1, cacheWrite: 8 }, 1 * 4 + 2 * 1 + 4 * 8 + 20],
])("the price %j charges for writing to the cache", async (price, cost) => {
  const usage = {
    input_tokens: 1e6,
    cache_read_input_tokens: 2e6,
    cache_creation_input_tokens: 4e6,
    output_tokens: 1e6,
  };
  const message = {
    type: "message",
    content: [{ type: "text", text: "Hi" }],
    stop_reason: "end_turn",
    usage,
  };
  redirectProviders(await loopback((_, response) => sendJson(response, 200, message)));

  const reply = await ask("anthropic:claude-haiku-4-5");

  expect(await priceOf("anthropic:claude-haiku-4-5", reply, { price })).toBe(cost);
  expect(usageAttributes(reply)).toMatchObject({ "gen_ai.usage.cache_write.input_tokens": 4e6 });
});

describe("the tools and the system prompt are marked for the cache", () => {
  const ephemeral = { cache_control: { type: "ephemeral" } };

  test.each([
    ["anthropic:claude-sonnet-4-6", { system: [ephemeral] }],
    ["bedrock:us.anthropic.claude-sonnet-4-6", { system: [{}, { cachePoint: { type: "default" } }] }],
    ["bedrock:us.meta.llama3-3-70b-instruct-v1:0", { system: [{ text: "Be brief." }] }],
    ["openrouter:anthropic/claude-sonnet-4.6", { messages: [{ content: [ephemeral] }, {}] }],
    ["openai:gpt-6-luna", { input: [{ content: [{ prompt_cache_breakpoint: { mode: "explicit" } }] }, {}] }],
  ])("on %s", async (model, body) => {
    expect(await sentTo(model)).toMatchObject(body);
  });

  test.each(["openai:gpt-5.4-mini", "xai:grok-4.7", "mistral:mistral-medium-latest"])(
    "by a key on %s",
    async (model) => {
      const requests = redirectProviders(await loopback((_, response) => sendJson(response, 400, {})));

      await failureOf(model);
      await failureOf(model, { messages: [{ role: "user", texts: ["Another document"] }] });
      await failureOf(model, { system: "Another prefix" });

      const [first, second, third] = requests.map(({ body }) => body.prompt_cache_key);
      expect(second).toBe(first);
      expect(third).not.toBe(first);
    },
  );
});

describe.each([
  ["ollama:any", "OLLAMA_BASE_URL"],
  ["openai-compatible:any", "OPENAI_COMPATIBLE_BASE_URL"],
  ["openrouter:any", "OPENROUTER_BASE_URL"],
])("%s on a server that speaks only Chat Completions", (model, variable) => {
  const serve = async (handle) =>
    setVariables({ [variable]: await loopback(handle), OPENROUTER_API_KEY: "a-key" });
  const tool_calls = [functionCall("look_up", '{"id":9007199254740993}')];

  test.each(["JSON", "events"])("takes a reply in %s, with every digit", async (form) => {
    let count = 0;
    await serve((_, response) => {
      count++;
      if (form === "JSON") sendJson(response, 200, completion({ tool_calls }));
      else sendDeltas(response, [{ tool_calls }]);
    });

    expect((await ask(model)).parts).toMatchObject([{ tool: "look_up", input: { id: "9007199254740993" } }]);
    expect(count).toBe(1);
  });

  test("sends reasoning details back whole", async () => {
    const text = { type: "reasoning.text", index: 0 };
    const encrypted = { type: "reasoning.encrypted", index: 1, data: "opaque" };
    const pieces = [
      { ...text, text: "Let me " },
      { ...text, text: "see." },
      { ...text, signature: "signed" },
      encrypted,
    ];
    const bodies = [];
    await serve((body, response) => {
      bodies.push(body);
      sendDeltas(response, [...pieces.map((piece) => ({ reasoning_details: [piece] })), { tool_calls }]);
    });

    const { message } = await ask(model);
    const results = [{ id: "call_1", tool: "look_up", value: "found", isError: false }];
    await ask(model, { messages: JSON.parse(JSON.stringify([HELLO, message, { role: "tool", results }])) });

    expect(bodies[1].messages[1].reasoning_details).toEqual([
      { ...text, text: "Let me see.", signature: "signed" },
      encrypted,
    ]);
  });
});

test("usage counts cached and reasoning tokens, and an error carries it", async () => {
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 30,
    prompt_tokens_details: { cached_tokens: 80 },
    completion_tokens_details: { reasoning_tokens: 20 },
  };
  const cutOff = { usage, choices: [{ message: { content: "Ha" }, finish_reason: "length" }] };
  const replies = [completion({ tool_calls: [functionCall("missing", "{}")] }, usage), cutOff];
  setVariables({
    OLLAMA_BASE_URL: await loopback((_, response) => sendJson(response, 200, replies.shift())),
  });

  await expect(new Agent({ model: "ollama:any" }).run("Hello")).rejects.toMatchObject({
    code: "token_limit_reached",
    usage: { requests: 2, inputTokens: 200, outputTokens: 60, cachedTokens: 160, reasoningTokens: 40 },
  });
});
