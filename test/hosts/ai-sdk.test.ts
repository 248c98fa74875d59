import { generateText, isStepCount, streamText, tool as sdkTool, ToolLoopAgent, wrapLanguageModel } from "ai";
import { tool, ToolSearch } from "gedanken";
import { answerOf, withCapabilities } from "gedanken/ai-sdk";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { anthropicServer } from "../support/anthropic-server.js";
import { publish, recordsOf } from "../support/store.js";
import {
  ADA,
  answer,
  author,
  BORN,
  call,
  model as claude,
  dynamic,
  NAME_AND_BORN,
  PROMPT,
  requiresName,
} from "./hosts.js";

const clock = sdkTool({ inputSchema: z.object({}), execute: () => "noon" });
const namesIn = ({ tools }) => tools.map(({ name }) => name);
const generate = async (capabilities, options) =>
  generateText(await withCapabilities(capabilities, { prompt: PROMPT, ...options }));

test("your tools, instructions, active tools and prepareStep keep working", async () => {
  const model = scriptedModel([call("clock", {}), author(NAME_AND_BORN), answer(ADA)]);

  const result = await generate([dynamic()], {
    model,
    instructions: "Be brief.",
    tools: { clock, hidden: clock },
    activeTools: ["clock"],
    prepareStep: ({ stepNumber }) =>
      stepNumber === 2 ? { instructions: "Hurry.", runtimeContext: { a: 1 } } : {},
  });

  expect((await answerOf(result)).output).toEqual(ADA);
  expect(model.requests[1].results).toEqual([{ tool: "clock", value: "noon", isError: false }]);
  expect(model.requests[0].system).toMatch(/^Be brief\.\n\nYou give your answer/);
  expect(model.requests[2].system).toMatch(/^Hurry\.\n\nYou give your answer/);
  expect(namesIn(model.requests[0])).toEqual(expect.arrayContaining(["clock", "final_result"]));
  expect(namesIn(model.requests[0]).join()).not.toMatch(/hidden|reminder/);
  expect(result.steps.at(-1).runtimeContext.a).toBe(1);
});

test("your stop condition ends the loop, and then there is no answer", async () => {
  const model = scriptedModel(() => "I only talk.");

  const result = await generate([dynamic()], { model, stopWhen: isStepCount(3) });

  expect(model.requests).toHaveLength(3);
  await expect(answerOf(result)).rejects.toMatchObject({ code: "no_answer" });
});

test.each([generateText, streamText])(
  "where the model allows it, the tools follow the run (%#)",
  async (start) => {
    const weather = tool({
      name: "get.weather",
      description: "The weather in a city.",
      execute: () => "Rain",
    });
    const model = scriptedModel([
      call("search_tools", { query: "weather in a city" }),
      (request) =>
        call(
          namesIn(request).find((name) => name.includes("weather")),
          {},
        ),
      author(NAME_AND_BORN),
      answer(ADA),
    ]);
    const capabilities = [dynamic(), new ToolSearch({ tools: [weather] })];

    await answerOf(await start(await withCapabilities(capabilities, { model, prompt: PROMPT })));

    expect(model.requests[2].results[0].value).toBe("Rain");
    const shown = model.requests.map(
      ({ tools }) => tools.find(({ name }) => name === "final_result").inputSchema,
    );
    expect(shown.map(({ properties }) => properties.data.required)).toEqual([...Array(3), ["name", "born"]]);
  },
);

test("generateText and the stream themselves fail when the retries are spent", async () => {
  const options = () =>
    withCapabilities([dynamic({ verifiers: [requiresName], maxRetries: 0 })], {
      model: scriptedModel([author(BORN), answer({ born: 1815 })]),
      prompt: PROMPT,
    });
  const spent = { code: "attempts_exhausted" };

  await expect(generateText(await options())).rejects.toMatchObject(spent);
  await expect(streamText(await options()).textStream.pipeTo(new WritableStream())).rejects.toMatchObject(
    spent,
  );
  await expect(answerOf(streamText(await options()))).rejects.toMatchObject(spent);
});

test("one ToolLoopAgent serves calls side by side", async () => {
  const output = dynamic();
  await output.store.author("person", { type: "object", properties: NAME_AND_BORN });
  await output.store.activate("person", 1);
  const model = scriptedModel(({ prompt }) => answer({ name: prompt.split("\n").at(-1) }));
  const agent = new ToolLoopAgent({ model, prepareCall: (options) => withCapabilities([output], options) });
  const names = ["Ada", "Alan", "Grace"];

  const answers = await Promise.all(names.map(async (prompt) => answerOf(await agent.generate({ prompt }))));

  expect(answers.map(({ output }) => output.name)).toEqual(names);
  expect(model.requests).toHaveLength(3);
});

test("a conversation goes on over several calls with a model that binds its thinking", async () => {
  const { refusals } = await anthropicServer(["Hm.", author(NAME_AND_BORN), answer(ADA), answer(ADA)]);
  const [capabilities, model] = [[dynamic()], claude()];
  const messages = [{ role: "user", content: PROMPT }];

  const first = await generateText(await withCapabilities(capabilities, { model, messages }));
  messages.push(...first.responseMessages, { role: "user", content: "Again." });
  const second = await generateText(await withCapabilities(capabilities, { model, messages }));

  expect(refusals).toEqual([]);
  expect((await answerOf(second)).output).toEqual(ADA);
});

test("aborting a ToolLoopAgent reaches a verifier, and nothing goes live", async () => {
  const controller = new AbortController();
  const check = ({ signal }) => (controller.abort(), { passed: signal.aborted });
  const output = dynamic({ verifiers: [{ name: "slow", check }] });
  const model = scriptedModel([author(NAME_AND_BORN), answer(ADA)]);
  const agent = new ToolLoopAgent({ model, prepareCall: (options) => withCapabilities([output], options) });

  const running = agent.generate({ prompt: PROMPT, abortSignal: controller.signal });

  await expect(running).rejects.toMatchObject({ name: "AbortError" });
  const [version] = await output.store.list();
  expect([version.status, version.lastError ?? undefined]).toEqual(["draft", undefined]);
});

test("a capability's tool that needs approval never runs", async () => {
  const ran = [];
  const refund = tool({ name: "refund", requiresApproval: true, execute: () => ran.push(1) });
  const capability = { name: "shop", start: () => ({ tools: () => [refund] }) };

  const running = generate([capability], { model: scriptedModel([call("refund", {})]) });

  await expect(running).rejects.toMatchObject({ code: "cannot_pause" });
  expect(ran).toEqual([]);
});

test("wrong use is named", async () => {
  const model = scriptedModel(() => "Hi");
  const invalid = { code: "invalid_option" };

  await expect(generate([dynamic()], { model, tools: { final_result: clock } })).rejects.toMatchObject({
    code: "duplicate_tool",
  });
  await expect(answerOf(await generateText({ model, prompt: "Hi" }))).rejects.toMatchObject(invalid);
  await expect(withCapabilities([dynamic()], { model })).rejects.toMatchObject(invalid);
  await expect(withCapabilities([dynamic()], { prompt: "Hi" })).rejects.toMatchObject(invalid);
  const options = await withCapabilities([], { model, prompt: "Hi" });
  await generateText(options);
  await expect(generateText(options)).rejects.toMatchObject(invalid);
});

test.each([() => JSON.parse("{"), async () => JSON.parse("{")])(
  "an onEvent that fails ends the run under its own name, and nothing goes live (%#)",
  async (onEvent) => {
    const output = dynamic();
    const model = scriptedModel([author(NAME_AND_BORN), answer(ADA)]);
    const options = await withCapabilities([output], { model, prompt: PROMPT }, { onEvent });

    await expect(generateText(options)).rejects.toMatchObject({ code: "handler_failed" });
    expect(await output.store.list()).toMatchObject([{ status: "draft" }]);
  },
);

test("partial output names its type, and never by half a name", async () => {
  const name = "person_with_a_very_long_type_name";
  const output = dynamic({ record: true });
  await publish(output.store, name, { type: "object", properties: NAME_AND_BORN });
  const model = scriptedModel([
    call("final_result", { data: { born: "long ago" }, name }),
    call("final_result", { name, data: ADA }),
  ]);
  const partials = [];
  const hostOptions = { source: "mail/7", key: "m7", onPartialOutput: (partial) => partials.push(partial) };

  const { recordId } = await answerOf(
    streamText(await withCapabilities([output], { model, prompt: PROMPT }, hostOptions)),
  );

  const [first, second] = ["call_1", "call_2"].map((id) => partials.filter((each) => each.id === id));
  expect([...new Set(first.map(({ typeName }) => typeName))]).toEqual([undefined, name]);
  expect([...new Set(second.map(({ typeName }) => typeName))]).toEqual([name]);
  expect(second.length).toBeGreaterThan(2);
  expect(second.at(-1).output).toEqual(ADA);
  await output.store.addRecord(name, ADA, { key: "m7" });
  expect(await recordsOf(output.store, name)).toMatchObject([{ id: recordId, source: "mail/7" }]);
});

test("a handler of partial output that throws ends the run", async () => {
  const model = scriptedModel([author(NAME_AND_BORN), answer(ADA)]);
  const onPartialOutput = () => JSON.parse("{");

  const options = await withCapabilities(
    [dynamic()],
    { model, prompt: PROMPT, onError() {} },
    { onPartialOutput },
  );

  await expect(answerOf(streamText(options))).rejects.toMatchObject({ code: "handler_failed" });
});

test("an interceptor changes the whole history, but not your system prompt", async () => {
  const shout = {
    name: "shout",
    start: () => ({}),
    intercept: () => ({ prompt: (text) => text.toUpperCase() }),
  };
  const model = scriptedModel(["Done."]);
  const messages = [
    { role: "user", content: "one" },
    { role: "assistant", content: [{ type: "text", text: "two" }] },
    { role: "user", content: [{ type: "text", text: "three" }] },
  ];

  await generateText(await withCapabilities([shout], { model, messages, instructions: "quiet" }));

  const [{ system, messages: sent }] = model.requests;
  expect([system, ...sent.map(({ content }) => content[0].text)]).toEqual(["quiet", "ONE", "TWO", "THREE"]);
  expect(messages[0].content).toBe("one");
});

test("what fails the run is not shown to the browser as a tool's error", async () => {
  const verifiers = [{ name: "lookup", check: () => Promise.reject(new Error("db.internal refused")) }];
  const model = scriptedModel([author(NAME_AND_BORN), answer(ADA)]);
  const result = streamText(
    await withCapabilities([dynamic({ verifiers })], { model, prompt: PROMPT, onError() {} }),
  );
  const chunks = [];

  const reading = (async () => {
    for await (const chunk of result.toUIMessageStream()) chunks.push(chunk);
  })();

  await expect(answerOf(result)).rejects.toThrow("db.internal refused");
  await reading.catch(() => {});
  expect(chunks).toContainEqual(expect.objectContaining({ type: "tool-output-error" }));
  expect(JSON.stringify(chunks)).not.toContain("db.internal");
});

test("a model that repeats arguments which are not JSON gets four requests", async () => {
  const inner = scriptedModel(() => answer(ADA));
  const doGenerate = async (options) => {
    const reply = await inner.doGenerate(options);
    return { ...reply, content: reply.content.map((part) => ({ ...part, input: "{oops" })) };
  };

  await expect(generate([dynamic()], { model: { ...inner, doGenerate } })).rejects.toMatchObject({
    code: "limit_exceeded",
  });
  expect(inner.requests).toHaveLength(4);
});

test("a number with more digits than a double holds is not rounded", async () => {
  const model = scriptedModel([author({ name: { type: "string" }, n: {} }), answer({ name: "Ada", n: 0 })]);
  const long = wrapLanguageModel({
    model,
    middleware: {
      async wrapGenerate({ doGenerate }) {
        const reply = await doGenerate();
        const content = reply.content.map((part) => ({
          ...part,
          input: part.input?.replace('"n":0', '"n":12345678901234567891'),
        }));
        return { ...reply, content };
      },
    },
  });

  expect((await answerOf(await generate([dynamic()], { model: long }))).output).toEqual({
    name: "Ada",
    n: "12345678901234567891",
  });
});
