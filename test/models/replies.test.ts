import { describe, expect, test } from "vitest";
import { anthropicServer } from "../support/anthropic-server.js";
import { loopback, sendJson } from "../support/loopback.js";
import { ask, failureOf, HELLO, redirectProviders } from "./ask.js";

const CLAUDE = "anthropic:claude-sonnet-5-5";
const calls = [{ tool: "look_up", input: { word: "a rather long word that is split" } }];
const resultOf = ({ id, tool }) => ({
  role: "tool",
  results: [{ id, tool, value: "found", isError: false }],
});

describe.each([false, true])("stream: %s", (stream) => {
  test("a reply gives its parts, usage and events", async () => {
    await anthropicServer([{ text: "One moment.", calls }]);

    const { parts, events, inputTokens, outputTokens } = await ask(CLAUDE, { stream });

    expect(parts).toMatchObject([
      { kind: "reasoning" },
      { text: "One moment." },
      { id: "toolu_1_0", ...calls[0] },
    ]);
    expect(parts).toStrictEqual(JSON.parse(JSON.stringify(parts)));
    expect([inputTokens, outputTokens]).toEqual([100, 20]);
    expect(events.slice(0, 2)).toEqual([
      { kind: "text", text: "One moment." },
      { kind: "tool_call_start", id: "toolu_1_0", tool: "look_up" },
    ]);
    expect(
      JSON.parse(
        events
          .slice(2)
          .map(({ text }) => text)
          .join(""),
      ),
    ).toEqual(calls[0].input);
  });

  test("thinking goes back to the model that wrote it, and to no other", async () => {
    const { requests, refusals } = await anthropicServer([{ calls }, "Done", "Done"]);
    const { message } = await ask(CLAUDE, { stream });
    const messages = [HELLO, message, resultOf(message.parts.at(-1))];

    await ask(CLAUDE, { messages });
    await ask("anthropic:claude-opus-5-5", { messages });

    expect(refusals).toEqual([]);
    const types = requests.slice(1).map((request) => request.messages[1].content.map(({ type }) => type));
    expect(types).toEqual([["thinking", "tool_use"], ["tool_use"]]);
    expect((await failureOf(CLAUDE, { messages, system: "Changed" })).message).toContain("Invalid signature");
  });

  test.each([
    ["max_tokens", "token_limit_reached", "output token limit of 64"],
    ["model_context_window_exceeded", "token_limit_reached", "context window"],
    ["refusal", "model_refused", "I would rather not"],
    ["content_filter", "model_refused", "I would rather not"],
  ])(
    "a reply that stops with %s is never given, even if its call is whole",
    async (stopReason, code, words) => {
      await anthropicServer([{ text: "I would rather not", calls, stopReason }]);

      const error = await failureOf(CLAUDE, { stream, settings: { maxOutputTokens: 64 } });

      expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
    },
  );

  test("a paused turn is unfinished", async () => {
    await anthropicServer([{ text: "So far", stopReason: "pause_turn" }]);

    expect((await ask(CLAUDE, { stream })).unfinished).toBe(true);
  });

  test("the calls of a reply that failed the provider's own check do not run", async () => {
    await anthropicServer([{ calls, stopReason: "schema_enforcement_failed" }]);

    expect((await ask(CLAUDE, { stream })).parts.at(-1).fault).toContain("schema_enforcement_failed");
  });

  test("an id that was used before is replaced, in the events too", async () => {
    const { refusals } = await anthropicServer(() => ({ calls: [{ ...calls[0], id: "call_0" }] }));
    const messages = [HELLO];
    const ids = new Set();

    for (let step = 0; step < 3; step++) {
      const { message, events } = await ask(CLAUDE, { stream, messages });
      messages.push(message, resultOf(message.parts.at(-1)));
      for (const { id } of [...events, message.parts.at(-1)]) ids.add(id);
    }

    expect(ids.size).toBe(3);
    expect(refusals).toEqual([]);
  });

  test.each([
    ['{"name":"look_up","arguments":{"wrod":1}}', { tool: "look_up", input: { wrod: 1 } }],
    ['<function=look_up>{"word":</function>', { tool: "look_up", input: {} }],
    ["", { tool: "unreadable_call" }],
  ])("Groq's refusal of the call %j is feedback", async (failed_generation, call) => {
    const error = {
      code: "tool_use_failed",
      type: "invalid_request_error",
      message: "No fit",
      failed_generation,
    };
    redirectProviders(
      await loopback((_, response) =>
        stream
          ? response.end(`event: error\ndata: ${JSON.stringify({ error })}\n\n`)
          : sendJson(response, 400, { error }),
      ),
    );

    const { parts } = await ask("groq:any", { stream });

    expect(parts).toMatchObject([{ ...call, fault: expect.stringContaining("No fit") }]);
  });
});

test("arguments that are not JSON are the call's fault, and the conversation can go on", async () => {
  await anthropicServer([{ calls: [{ tool: "look_up", input: '{"word": oops' }] }, "Sorry"]);

  const { message } = await ask(CLAUDE, { stream: true });
  const next = await ask(CLAUDE, { messages: [HELLO, message, resultOf(message.parts.at(-1))] });

  expect(message.parts.at(-1).fault).toContain("not JSON");
  expect(next.parts.at(-1).text).toBe("Sorry");
});

test("an empty reply and an empty prompt are not sent as empty turns", async () => {
  const { refusals } = await anthropicServer([{ text: " " }, "Hi"], { thinking: false });

  const { message } = await ask(CLAUDE);
  await ask(CLAUDE, { messages: [HELLO, message, { role: "user", texts: [""] }] });

  expect(refusals).toEqual([]);
});

test("Mistral gets another provider's history in the form that it demands", async () => {
  const requests = redirectProviders(await loopback((_, response) => sendJson(response, 400, {})));
  const call = { kind: "tool_call", id: "functions.look_up:0", tool: "look_up", input: {} };
  const parts = [{ kind: "reasoning", text: "Private" }, call];

  await failureOf("mistral:any", {
    messages: [HELLO, { role: "assistant", model: CLAUDE, parts }, resultOf(call), HELLO],
  });

  const { messages } = requests[0].body;
  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant", "user"]);
  expect(messages[1].tool_calls[0].id).toMatch(/^[A-Za-z0-9]{9}$/);
  expect(messages[2].tool_call_id).toBe(messages[1].tool_calls[0].id);
  expect(JSON.stringify(messages)).not.toContain("Private");
});

test("a call that Gemini could not read is feedback", async () => {
  const body = { candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] };
  redirectProviders(await loopback((_, response) => sendJson(response, 200, body)));

  expect((await ask("google:gemini-2.5-flash")).parts).toMatchObject([
    { fault: expect.stringContaining("MALFORMED_FUNCTION_CALL") },
  ]);
});

test("arguments too deep to be sent again are the call's fault, and stay out of the history", async () => {
  const input = `{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
  await anthropicServer([{ calls: [{ tool: "look_up", input }] }, "Sorry"]);

  const { message } = await ask(CLAUDE, { stream: true });
  const next = await ask(CLAUDE, { messages: [HELLO, message, resultOf(message.parts.at(-1))] });

  expect(message.parts.at(-1)).toMatchObject({ input: {}, fault: expect.stringContaining("nested") });
  expect(next.parts.at(-1).text).toBe("Sorry");
});
