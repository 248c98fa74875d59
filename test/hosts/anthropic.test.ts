import { setTimeout as sleep } from "node:timers/promises";
import Anthropic from "@anthropic-ai/sdk";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import { startRun } from "gedanken/anthropic";
import { expect, test } from "vitest";
import { anthropicServer } from "../support/anthropic-server.js";
import { ADA, answer, author, call, dynamic, NAME_AND_BORN, params } from "./hosts.js";

const clock = betaTool({
  name: "clock",
  description: "The time.",
  inputSchema: { type: "object" },
  run: () => "noon",
});
const withClock = { calls: [...call("clock", {}).calls, ...author(NAME_AND_BORN).calls] };
const runnerOf = (run) => new Anthropic().beta.messages.toolRunner(run.params);

test("the tool runner keeps your tools and system prompt, and gives you each stream", async () => {
  const { requests } = await anthropicServer([{ ...withClock, text: "One moment." }, answer(ADA)]);
  const system = [{ type: "text", text: "Be brief." }];
  const run = await startRun([dynamic()], { ...params, system, tools: [clock], stream: true });
  const texts = [];

  const { output } = await run.drive(runnerOf(run), (stream) =>
    stream.on("text", (text) => texts.push(text)),
  );

  expect([output, texts]).toEqual([ADA, ["One moment."]]);
  expect(requests[0].system).toMatchObject([...system, { text: expect.stringContaining("final_result") }]);
  expect(requests[1].messages.at(-1).content[0].content).toBe("noon");
});

test.each([false, true])(
  "a second run goes on from the runner's conversation (stream: %s)",
  async (stream) => {
    const { requests, refusals } = await anthropicServer([author(NAME_AND_BORN), answer(ADA), answer(ADA)]);
    const capabilities = [dynamic()];
    const first = await startRun(capabilities, { ...params, stream });
    const runner = runnerOf(first);
    await first.drive(runner);

    const messages = [...runner.params.messages, { role: "user", content: "Again." }];
    const second = await startRun(capabilities, { ...params, messages, stream });

    expect((await second.drive(runnerOf(second))).output).toEqual(ADA);
    expect(refusals).toEqual([]);
    expect(requests[2].messages).toHaveLength(6);
    expect(requests[2].messages.at(-1).content[0].text).toContain("person v1");
  },
);

test("your own loop runs your tools, and resumes a paused turn", async () => {
  const { requests } = await anthropicServer([
    withClock,
    { text: "So", stopReason: "pause_turn" },
    answer(ADA),
  ]);
  const run = await startRun([dynamic()], {
    ...params,
    tools: [{ name: "clock", input_schema: { type: "object" } }],
  });
  expect(() => run.answer()).toThrow(expect.objectContaining({ code: "no_answer" }));

  while (!run.done) {
    const reply = await new Anthropic().messages.create(run.params);
    await run.advance(reply, ({ name }) => ({ content: `The ${name} has stopped.`, is_error: true }));
  }

  expect(run.answer().output).toEqual(ADA);
  expect(requests[1].messages.at(-1).content).toMatchObject([
    { content: "The clock has stopped.", is_error: true },
    {},
  ]);
  expect(requests[2].messages.at(-1).role).toBe("assistant");
  expect(params.messages).toHaveLength(1);
});

test("a model that only talks is stopped at the limit", async () => {
  const { requests } = await anthropicServer(() => "I only talk.");
  const run = await startRun([dynamic()], { ...params, max_iterations: 3 });

  await expect(run.drive(runnerOf(run))).rejects.toMatchObject({ code: "limit_exceeded" });
  expect(requests).toHaveLength(3);
});

test("a reply with nothing in it gets the reminder", async () => {
  await anthropicServer([{}, author(NAME_AND_BORN), answer(ADA)], { thinking: false });
  const run = await startRun([dynamic()], params);

  expect((await run.drive(runnerOf(run))).output).toEqual(ADA);
});

test("a runner that starts calls early takes no answer from a reply that is then cut off", async () => {
  const calls = [...author(NAME_AND_BORN).calls, ...answer(ADA).calls, ...call("clock", {}).calls];
  await anthropicServer([{ calls, stopReason: "max_tokens" }, { calls }]);
  const output = dynamic();
  async function drive() {
    const run = await startRun([output], { ...params, tools: [clock], stream: true, runToolsEagerly: true });
    // Time enough for a call that has started to finish.
    return run.drive(runnerOf(run), (stream) => stream.done().then(() => sleep(300)));
  }

  await expect(drive()).rejects.toMatchObject({ code: "token_limit_reached" });
  expect(await output.store.list()).toEqual([]);
  expect((await drive()).output).toEqual(ADA);
});
