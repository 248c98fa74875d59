import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { anthropicServer } from "../support/anthropic-server.js";
import { loopback } from "../support/loopback.js";
import { ask, failureOf, HELLO, setVariables } from "./ask.js";

const CLAUDE = "anthropic:claude-sonnet-4-6";
const AT_ONCE = { "retry-after": "0" };
const retriesIn = (events) => events.filter(({ kind }) => kind === "model_retry");

test.each([
  [429, "rate_limit"],
  [500, "overloaded"],
  [529, "overloaded"],
  [408, "timeout"],
  [504, "timeout"],
])("status %i is tried three times, and then the next model", async (status, cause) => {
  const { requests } = await anthropicServer(() => ({ status, headers: AT_ONCE }));

  const { message, events } = await ask([CLAUDE, scriptedModel(["Hi"])]);

  expect(requests).toHaveLength(3);
  expect(message.model).toBe("scripted:model");
  expect(retriesIn(events)).toEqual(Array(3).fill({ kind: "model_retry", model: CLAUDE, cause, waitMs: 0 }));
});

test.each([
  [{ "retry-after": "0.12" }, 120],
  [{ "retry-after-ms": "80", "retry-after": "1" }, 80],
  [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
])("the wait is what %j asks for", async (headers, waitMs) => {
  const times = [];
  await anthropicServer(() => (times.push(performance.now()) === 1 ? { status: 429, headers } : "Hi"));

  const { events } = await ask(CLAUDE);

  expect(retriesIn(events)).toMatchObject([{ waitMs }]);
  expect(times[1] - times[0]).toBeGreaterThan(waitMs - 2);
});

test("a model that asks for a wait of an hour is given up at once", async () => {
  const { requests } = await anthropicServer(() => ({ status: 429, headers: { "retry-after": "3600" } }));

  expect((await failureOf(CLAUDE)).message).toContain("asks for a wait of 3600 s");
  expect(requests).toHaveLength(1);
});

test("when all fail, the error lists each cause", async () => {
  await anthropicServer(() => ({ status: 529, message: "Overloaded" }));
  setVariables({ OLLAMA_BASE_URL: await loopback((_, response) => response.destroy()) });
  const silent = scriptedModel(() => new Promise(() => {}));
  const slow = await failureOf(silent, { retries: 0, settings: { timeoutMs: 5 } });

  const error = await failureOf([CLAUDE, "ollama:llama3.2"], { retries: 0 });

  expect(slow.message).toContain("scripted:model: timed out after 1 try (no whole reply in 5 ms)");
  expect(silent.requests[0].signal.aborted).toBe(true);
  expect(error.code).toBe("models_failed");
  expect(error.message).toContain(`- ${CLAUDE}: overloaded after 1 try (status 529: Overloaded)`);
  expect(error.message).toContain("- ollama:llama3.2: unreachable");
});

test("a fallback that cannot be used also says why it was asked", async () => {
  await anthropicServer([{ status: 529 }]);

  const error = await failureOf([CLAUDE, "groq:any"], { retries: 0 });

  expect(error).toMatchObject({
    code: "missing_key",
    message: expect.stringMatching(/GROQ_API_KEY.*overloaded/s),
  });
});

test.each([400, 401, 404])(
  "status %i is neither tried again nor passed to the next model",
  async (status) => {
    const { requests } = await anthropicServer(() => ({ status }));
    const next = scriptedModel(["Hi"]);

    await failureOf([CLAUDE, next]);

    expect([requests.length, next.requests.length]).toEqual([1, 0]);
  },
);

test.each([
  ["overloaded", "overloaded"],
  ["dropped", "unreachable"],
  ["closed", "unreachable"],
])("a stream that is %s part way is void, and the next model answers", async (breaks, cause) => {
  await anthropicServer([{ text: "Half", calls: [{ tool: "look_up", input: {} }], breaks }]);

  const { parts, events } = await ask([CLAUDE, scriptedModel(["Whole"])], { stream: true, retries: 0 });

  expect(parts).toEqual([{ kind: "text", text: "Whole" }]);
  expect(events.slice(-2)).toMatchObject([{ kind: "model_retry", cause }, { text: "Whole" }]);
});

test.each([false, true])("a page that is not the API counts as unreachable (stream: %s)", async (stream) => {
  setVariables({ OLLAMA_BASE_URL: await loopback((_, response) => response.end("<html>Sign in</html>")) });

  expect((await failureOf("ollama:x", { stream, retries: 0 })).code).toBe("models_failed");
});

test("the model that took over keeps the work until the next prompt", async () => {
  const [first, second] = [scriptedModel(["First"], { id: "a" }), scriptedModel(["Second"], { id: "b" })];
  const called = [
    HELLO,
    {
      role: "assistant",
      model: "scripted:b",
      parts: [{ kind: "tool_call", id: "1", tool: "look_up", input: {} }],
    },
    { role: "tool", results: [{ id: "1", tool: "look_up", value: "x", isError: false }] },
  ];

  expect((await ask([first, second], { messages: called })).message.model).toBe("scripted:b");
  expect((await ask([first, second], { messages: [...called, HELLO] })).message.model).toBe("scripted:a");
});

test.each(["text", "model_retry"])(
  "an abort after a %s event ends the request with its reason",
  async (kind) => {
    const { requests } = await anthropicServer([
      kind === "text" ? { text: "Half", breaks: "hangs" } : { status: 429, headers: { "retry-after": "59" } },
    ]);
    const controller = new AbortController();
    const reason = new Error("Enough");
    const onEvent = () => setImmediate(() => controller.abort(reason));

    expect(await failureOf(CLAUDE, { stream: true, signal: controller.signal, onEvent })).toBe(reason);
    expect(requests).toHaveLength(1);
  },
);

test.each([new TypeError("Oops"), "Oops"])("a model that throws %s ends the run with a code", async (bug) => {
  const overloaded = scriptedModel(() => Promise.reject({ statusCode: 529 }));
  const buggy = scriptedModel(() => Promise.reject(bug), { id: "buggy" });

  expect(await failureOf([overloaded, buggy, "offline"], { retries: 0 })).toMatchObject({
    code: "model_threw",
    message: expect.stringContaining("scripted:buggy threw: Oops"),
    cause: bug,
  });
});

test("a model of one's own whose fetch fails is unreachable", async () => {
  const url = await loopback((_, response) => response.destroy());
  const own = scriptedModel(async () => (await fetch(url, { method: "POST", body: "{}" })).text());

  const { events } = await ask([own, scriptedModel(["Hi"])], { retries: 0 });

  expect(retriesIn(events)).toMatchObject([{ cause: "unreachable" }]);
});

test.each([false, true])("a reply that the provider gave up on is not used (stream: %s)", async (stream) => {
  await anthropicServer([{ text: "Half", stopReason: "server_timeout" }]);

  const { parts, events } = await ask([CLAUDE, scriptedModel(["Whole"])], { stream, retries: 0 });

  expect(parts).toEqual([{ kind: "text", text: "Whole" }]);
  expect(retriesIn(events)).toMatchObject([{ cause: "timeout" }]);
});
