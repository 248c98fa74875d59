import { Agent, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { answer, call, collect, decide, together } from "./script.js";

const CARD = "4111-1111";
const intercepting = (name, hooks) => ({ name, start: () => ({}), intercept: () => hooks });
const redaction = intercepting("redaction", {
  prompt: (text) => text.replaceAll(CARD, "[card]"),
  text: (text) => text.replaceAll("[card]", CARD),
});

test("no text of a conversation, a decision or a follow-up reaches the model or the session as it was given", async () => {
  const input = z.object({ note: z.string() });
  const tools = [
    tool({ name: "ask" }),
    tool({ name: "charge", input, requiresApproval: true, execute: () => "Charged." }),
  ];
  const model = scriptedModel([
    together(call("ask"), call("charge", { note: "a" }), call("charge", { note: "b" })),
    "I have charged [card].",
  ]);
  const agent = new Agent({ model, tools, capabilities: [redaction] });
  const prompt = ["user", "assistant", "user"].map((role) => ({ role, content: `Card ${CARD}` }));

  const paused = await agent.run(prompt, { session: "s" });
  const whilePaused = await agent.sessions.read("s");
  const [ask, first, second] = paused.pending.map(({ id }) => id);
  const decisions = {
    [ask]: { value: { cards: [CARD], count: 1 } },
    [first]: { approved: false, reason: `Not ${CARD}` },
    [second]: { approved: true, input: { note: CARD } },
  };
  const result = await agent.resume({ session: "s", decisions, prompt: `Is it ${CARD}?` });

  expect(result.text).toBe(`I have charged ${CARD}.`);
  expect(JSON.stringify(model.requests[1].messages).match(/\[card\]/g)).toHaveLength(7);
  expect(JSON.stringify([model.requests, whilePaused, await agent.sessions.read("s")])).not.toContain(CARD);
});

test("a value for a specialist is redacted by its caller", async () => {
  const inner = scriptedModel([call("ask"), "Thanks."]);
  const specialist = new Agent({ name: "billing", model: inner, tools: [tool({ name: "ask" })] });
  const model = scriptedModel([call("billing", { prompt: "Pay." }), "Paid."]);
  const agent = new Agent({ model, tools: [specialist.asTool()], capabilities: [redaction] });

  await agent.resume(decide(await agent.run("Pay."), { value: CARD }));

  expect(inner.requests[1].results[0].value).toBe("[card]");
});

test("a specialist's own interceptor changes its prompt and its result", async () => {
  const inner = scriptedModel(({ prompt }) => prompt);
  const specialist = new Agent({ name: "billing", model: inner, capabilities: [redaction] });
  const model = scriptedModel([call("billing", { prompt: CARD }), "Done."]);

  await new Agent({ model, tools: [specialist.asTool()] }).run("Pay.");

  expect([inner.requests[0].prompt, model.requests[1].results[0].value]).toEqual(["[card]", CARD]);
});

test("prompts pass in order and answers in reverse, and `text` and the last event follow the output", async () => {
  const marking = (mark) =>
    intercepting(mark, {
      prompt: (text) => text + mark,
      answer: (given) => ({ ...given, output: given.output + mark }),
    });
  const model = scriptedModel(({ prompt }) => answer(`${prompt}|`));
  const agent = new Agent({ model, capabilities: [marking("a"), marking("b")], outputType: z.string() });

  const { result } = (await collect(agent.stream(">"))).at(-1);

  expect(result).toMatchObject({ status: "completed", output: ">ab|ba", text: '">ab|ba"' });
});

test("an output that an interceptor takes away does not stay as the text", async () => {
  const censor = intercepting("censor", { answer: (given) => ({ ...given, output: undefined }) });
  const agent = new Agent({
    model: scriptedModel([answer(CARD)]),
    capabilities: [censor],
    outputType: z.string(),
  });

  expect(JSON.stringify(await agent.run("Go."))).not.toContain(CARD);
});

test.each([
  ["throws", () => JSON.parse("{"), "capability_failed"],
  ["returns nothing", () => {}, "invalid_option"],
])("a prompt hook that %s ends the run before any request", async (_, prompt, code) => {
  const model = scriptedModel([]);

  const run = new Agent({ model, capabilities: [intercepting("faulty", { prompt })] }).run(CARD);

  await expect(run).rejects.toMatchObject({ code, message: expect.stringContaining("faulty") });
  expect(model.requests).toEqual([]);
});
