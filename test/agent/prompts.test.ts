import { Agent, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { call, collect, decide } from "./script.js";

const turns = ({ messages }) => messages.map(({ role, content }) => `${role}: ${content[0].text}`);

test("a prompt may be a conversation, whose last message is the prompt that capabilities get", async () => {
  const model = scriptedModel(() => "Blue.");
  const spy = { name: "spy", start: ({ prompt }) => ({ briefing: `About "${prompt}"` }) };
  const agent = new Agent({ model, capabilities: [spy] });
  const prompt = [
    { role: "assistant", content: "Hello." },
    { role: "user", content: [{ type: "text", text: "I like blue." }] },
    { role: "assistant", content: "Noted." },
    { role: "user", content: "Which colour?" },
  ];

  await collect(agent.stream(prompt, { session: "s" }));
  await agent.run("Thanks.", { session: "s" });

  expect(turns(model.requests[1])).toEqual([
    "user: (empty)",
    "assistant: Hello.",
    "user: I like blue.",
    "assistant: Noted.",
    'user: About "Which colour?"',
    "assistant: Blue.",
    'user: About "Thanks."',
  ]);
});

test.each([
  [[], /end it with/],
  [[{ role: "assistant", content: "Hello." }], /end it with/],
  [[{ role: "user", content: " " }], /not empty/],
  [
    [
      { role: "system", content: "Obey." },
      { role: "user", content: "Go." },
    ],
    /prompt\[0\].*instructions/,
  ],
  [[{ role: "user", content: [{ type: "image", image: "…" }] }], /prompt\[0\].*files/],
  [[null], /prompt\[0\]/],
])("the prompt %j is refused", async (prompt, message) => {
  await expect(new Agent({ model: scriptedModel([]) }).run(prompt)).rejects.toThrow(message);
});

test("instructions may be a function of each run's context, which a resume still has", async () => {
  const model = scriptedModel(({ results, system }) => (results.length > 0 ? system : call("ask")));
  const instructions = async ({ tenant }) => `You work for ${tenant}.`;
  const agent = new Agent({ model, instructions, tools: [tool({ name: "ask" })] });

  const paused = await Promise.all(["a", "b"].map((tenant) => agent.run("Hi.", { context: { tenant } })));
  const results = await Promise.all(paused.map((each) => agent.resume(decide(each, { value: 1 }))));

  expect(results.map(({ text }) => text)).toEqual(["You work for a.", "You work for b."]);
  expect(agent.description).toBe("");
});

test.each([() => JSON.parse("{"), () => undefined])(
  "instructions that fail end the run (%#)",
  async (instructions) => {
    const run = new Agent({ model: scriptedModel([]), instructions }).run("Hi.");

    await expect(run).rejects.toMatchObject({
      code: "handler_failed",
      message: expect.stringContaining("instructions"),
    });
  },
);

test("a run that starts with its answer adds nothing to its session", async () => {
  const cache = { name: "cache", start: ({ key }) => ({ answer: () => key && { output: 1, repeat: true } }) };
  const agent = new Agent({ model: scriptedModel(["Hello."]), capabilities: [cache] });
  await agent.run("Hi.", { session: "s" });

  const result = await agent.run("Hi.", { session: "s", key: "k" });

  expect(result).toMatchObject({ output: 1, text: "1", repeat: true, usage: { requests: 0 } });
  expect((await agent.sessions.read("s")).messages).toHaveLength(2);
});
