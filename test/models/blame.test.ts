import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chunkOf } from "../support/chat-completions.js";
import { loopback, sendJson } from "../support/loopback.js";
import { ask, failureOf, redirectProviders, setVariables } from "./ask.js";

const openAi = (message, code) => ({ error: { message, type: "error", code } });
const anthropic = (message) => ({ type: "error", error: { type: "invalid_request_error", message } });
const gemini = (message, ...details) => ({ error: { code: 429, status: "ERROR", message, details } });
const QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const violation = (quotaId, quotaValue = "10") => ({ violations: [{ quotaId, quotaValue }] });
const LONG = { messages: [{ role: "user", texts: ["word ".repeat(40_000)] }] };

async function refusing(status, body, headers = {}) {
  return redirectProviders(await loopback((_, response) => sendJson(response, status, body, headers)));
}

test.each([
  [
    "key_refused",
    "google:x",
    400,
    gemini("API key not valid. Please pass a valid API key.", { reason: "API_KEY_INVALID" }),
  ],
  ["key_refused", "xai:x", 400, { code: "invalid argument", error: "Incorrect API key provided" }],
  [
    "out_of_quota",
    "anthropic:x",
    400,
    anthropic("Your credit balance is too low to access the Anthropic API."),
  ],
  ["out_of_quota", "anthropic:x", 402, anthropic("Check your payment details.")],
  ["out_of_quota", "openai:x", 429, openAi(QUOTA, "insufficient_quota")],
  [
    "out_of_quota",
    "google:x",
    429,
    gemini(QUOTA, violation("GenerateRequestsPerDayPerProjectPerModel"), { retryDelay: "5s" }),
  ],
  ["out_of_quota", "google:x", 429, gemini(QUOTA, { retryDelay: "7200s" })],
  [
    "out_of_quota",
    "bedrock:x",
    429,
    { message: "Too many tokens per day, please wait before trying again." },
  ],
  ["out_of_quota", "openrouter:x", 402, openAi("Insufficient credits", 402)],
  ["out_of_quota", "openrouter:x", 403, openAi("Key limit exceeded (total limit)", 403)],
  ["key_refused", "openrouter:x", 403, openAi("This key may not use that model", 403)],
  [
    "model_refused",
    "openrouter:x",
    403,
    {
      error: {
        code: 403,
        message: "This model requires moderation",
        metadata: { reasons: ["violence"], flagged_input: "Your credit balance is too low" },
      },
    },
  ],
  ["model_refused", "openrouter:x", 403, openAi("Request blocked: prompt injection patterns detected", 403)],
  ["model_refused", "openai:x", 400, openAi("Invalid prompt: your prompt was flagged.", "invalid_prompt")],
  ["model_refused", "openai:x", 400, openAi("The response was filtered.", "content_filter")],
  ["unknown_model", "openai:x", 400, openAi("The requested model does not exist.", "model_not_found")],
  [
    "request_too_large",
    "openai:x",
    429,
    openAi(
      "Request too large for x on tokens per min (TPM): Limit 30000, Requested 342389.",
      "rate_limit_exceeded",
    ),
  ],
  [
    "request_too_large",
    "openai:x",
    400,
    openAi("Your input exceeds the context window of this model.", "context_length_exceeded"),
  ],
  ["request_too_large", "anthropic:x", 400, anthropic("prompt is too long: 210000 tokens > 200000 maximum")],
  [
    "request_too_large",
    "anthropic:x",
    429,
    anthropic("This request would exceed your rate limit of 30,000 input tokens per minute."),
  ],
  [
    "request_too_large",
    "google:x",
    400,
    gemini("The input token count (1200000) exceeds the maximum number of tokens allowed."),
  ],
  [
    "request_too_large",
    "google:x",
    429,
    gemini(QUOTA, violation("GenerateContentInputTokensPerModelPerMinute", "15000")),
  ],
  ["request_too_large", "bedrock:x", 400, { message: "Input is too long for requested model." }],
  ["request_too_large", "ollama:x", 400, openAi("the request exceeds the available context size", 400)],
])("%s is what %s means by status %i, at the first request", async (code, model, status, body) => {
  const requests = await refusing(status, body);

  const error = await failureOf(model, LONG);

  expect(error).toMatchObject({
    code,
    message: expect.stringContaining(body.message ?? body.error.message ?? body.error),
  });
  expect(requests).toHaveLength(1);
});

test.each([
  ["google:x", gemini(QUOTA, violation("GenerateContentInputTokensPerModelPerMinute", "250000"))],
  ["anthropic:x", anthropic("This request would exceed your rate limit of 450,000 input tokens per minute.")],
  [
    "groq:x",
    openAi(
      "Rate limit reached on tokens per minute (TPM): Limit 6000, Used 5034, Requested 1443. Upgrade at /settings/billing",
    ),
  ],
  ["bedrock:x", { message: "Too many tokens, please wait before trying again." }],
])("a limit per minute of %s is waited for", async (model, body) => {
  const requests = await refusing(429, body, { "retry-after": "0" });

  expect((await failureOf(model, LONG)).message).toContain("rate limited after 3 tries");
  expect(requests).toHaveLength(3);
});

test("Gemini's wait is read from the body", async () => {
  await refusing(
    429,
    gemini(QUOTA, { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.031s" }),
  );

  const { events } = await ask(["google:x", scriptedModel(["Hi"])], { retries: 1 });

  expect(events[0]).toMatchObject({ kind: "model_retry", waitMs: 31 });
});

test("a spent quota that OpenAI reports inside a stream is a spent quota", async () => {
  const event = {
    type: "error",
    sequence_number: 1,
    error: { type: "insufficient_quota", code: "insufficient_quota", message: QUOTA },
  };
  redirectProviders(await loopback((_, response) => response.end(`data: ${JSON.stringify(event)}\n\n`)));

  expect((await failureOf("openai:x")).code).toBe("out_of_quota");
});

test("the next model of a list takes over from one that is out of credit", async () => {
  await refusing(429, openAi(QUOTA, "insufficient_quota"));

  expect((await ask(["openai:x", scriptedModel(["Hi"])])).message.model).toBe("scripted:model");
});

describe("silence", () => {
  const serve = async (handle) =>
    setVariables({ OPENROUTER_BASE_URL: await loopback(handle), OPENROUTER_API_KEY: "a-key" });

  test("ends an attempt after three minutes by default", async () => {
    const arrived = new EventTarget();
    await serve(() => arrived.dispatchEvent(new Event("request")));
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
    onTestFinished(() => void vi.useRealTimers());

    const failure = failureOf("openrouter:x", { retries: 0 });
    await once(arrived, "request");
    await vi.advanceTimersByTimeAsync(180_000);

    expect((await failure).message).toContain("nothing came for 180 s");
  });

  test.each(["google:gemini-3.5-flash", "bedrock:us.amazon.nova-pro-v1:0", "xai:grok-4.7"])(
    "may last ten minutes on %s, which holds a call back",
    async (model) => {
      const arrived = new EventTarget();
      redirectProviders(await loopback(() => arrived.dispatchEvent(new Event("request"))));
      vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
      onTestFinished(() => void vi.useRealTimers());

      const failure = failureOf(model, { retries: 0 });
      await once(arrived, "request");
      await vi.advanceTimersByTimeAsync(600_000);

      expect((await failure).message).toContain("nothing came for 600 s");
    },
  );

  test("is not broken by keep-alive comments, and is tried again only once", async () => {
    await serve(async (_, response) => {
      while (!response.destroyed) await sleep(10, response.write(": still here\n\n"));
    });

    expect((await failureOf("openrouter:x", { settings: { silenceMs: 100 } })).message).toContain(
      "timed out after 2 tries",
    );
  });

  test("does not end a reply that keeps coming, nor a request that waits behind it on a local server", async () => {
    let busy = Promise.resolve();
    const write = async (response) => {
      for (let count = 0; count < 30; count++) await sleep(50, response.write(chunkOf({ content: "a" })));
      response.end(chunkOf({}, "stop"));
    };
    setVariables({
      OPENAI_COMPATIBLE_BASE_URL: await loopback((_, response) => (busy = busy.then(() => write(response)))),
    });
    const agent = new Agent({ model: "openai-compatible:x", retries: 0, settings: { silenceMs: 1000 } });

    expect(await Promise.all([agent.run("One"), agent.run("Two")])).toMatchObject(
      Array(2).fill({ text: "a".repeat(30) }),
    );
  });
});

test.each([
  ["text in many events", "", chunkOf({ content: "a".repeat(500_000) })],
  ["one event", "data: ", "a".repeat(500_000)],
  ["a JSON document", '{"choices":', " \n".repeat(250_000)],
  ["comments", "", `: ${"a".repeat(500_000)}\n\n`],
])("an endless reply of %s is cut off as it arrives, and not asked for again", async (_, start, piece) => {
  const sent = [];
  const url = await loopback(async (_, response) => {
    const index = sent.push(0) - 1;
    response.write(start);
    for (; !response.destroyed; sent[index] += piece.length)
      await new Promise((done) => response.write(piece, done));
  });
  setVariables({ OLLAMA_BASE_URL: url });

  expect((await failureOf("ollama:x")).code).toBe("reply_too_large");
  expect(sent).toHaveLength(1);
  expect(sent[0]).toBeLessThan(150e6);
});
