import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { ask, failureOf, LOOK_UP } from "./ask.js";

test.each([false, true])(
  "it plays its replies in order, and keeps the requests (stream: %s)",
  async (stream) => {
    const input = { word: "a word with an emoji 🦉 in its middle" };
    const model = scriptedModel([
      { text: "One moment.", calls: [{ tool: "look_up", input }] },
      async ({ prompt }) => `You said: ${prompt}`,
    ]);

    const [first, second] = [await ask(model, { stream, system: "Be brief." }), await ask(model, { stream })];

    expect(first.parts).toMatchObject([{ text: "One moment." }, { tool: "look_up", input }]);
    expect(second.parts).toEqual([{ kind: "text", text: "You said: Hello" }]);
    expect(model.requests[0]).toMatchObject({
      system: "Be brief.",
      prompt: "Hello",
      tools: [LOOK_UP],
      results: [],
    });
  },
);

test("past its end, it says what it was last sent", async () => {
  expect(await failureOf(scriptedModel([]))).toMatchObject({
    code: "script_ended",
    message: expect.stringMatching(/request 1\b.*Hello/),
  });
});

test("it can play a provider's failure", async () => {
  const model = scriptedModel(() => Promise.reject({ statusCode: 529, message: "Busy" }));

  expect((await failureOf(model, { retries: 0 })).message).toContain(
    "overloaded after 1 try (status 529: Busy)",
  );
});
