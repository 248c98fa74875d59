import { Agent, DynamicOutput, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { answer, call, decide, refundTool } from "../agent/script.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const author = call("author_output_schema", { name: "note", json_schema: { type: "object" }, reason: "new" });

test("instructions join the system prompt, a briefing is sent once, and state outlives a pause and a run", async () => {
  const starts = [];
  const counter = {
    name: "__proto__",
    start({ prompt, state, sessionState }) {
      starts.push({ prompt, state, sessionState });
      return {
        instructions: "Count.",
        briefing: "Brief.",
        tools: () => [tool({ name: "ask" })],
        state: () => starts.length,
      };
    },
  };
  const model = scriptedModel([call("ask"), "One.", "Two."]);
  const agent = new Agent({ model, instructions: "Be kind.", capabilities: [counter] });

  await agent.resume(decide(await agent.run("First.", { session: "s" }), { value: 0 }));
  await agent.run("Second.", { session: "s" });

  expect(starts).toEqual([
    { prompt: "First." },
    { prompt: "First.", state: 1 },
    { prompt: "Second.", sessionState: 2 },
  ]);
  expect(model.requests[1]).toMatchObject({ system: "Be kind.\n\nCount.", prompt: "Brief.\n\nFirst." });
});

test("a redirected call is checked and approved as the tool that it leads to", async () => {
  const { refund, paid } = refundTool();
  const via = { ...tool({ name: "via" }), redirect: (input) => ({ tool: refund, input: input.inner }) };
  const model = scriptedModel([call("via", { inner: {} }), call("via", { inner: { amount: 5 } }), "Done."]);
  const agent = new Agent({ model, tools: [via] });

  const paused = await agent.run("Go.");
  await agent.resume(decide(paused, { approved: true, input: { amount: 2 } }));

  expect(model.requests[1].results[0].value).toContain("do not fit refund");
  expect(paused.pending).toMatchObject([{ tool: "refund", input: { amount: 5 } }]);
  expect(paid).toEqual([{ amount: 2 }]);
});

test("nothing goes live while another capability sends the model back to work", async () => {
  const output = new DynamicOutput({ directory: temporaryFolder(), allowText: true });
  const polite = {
    name: "polite",
    start: () => ({ finish: (text) => (text.includes("please") ? undefined : "Say please.") }),
  };
  const statusNow = async () => `It is ${(await output.store.list())[0].status}, please.`;
  const agent = new Agent({
    model: scriptedModel([author, "Done.", statusNow]),
    capabilities: [output, polite],
  });

  expect(await agent.run("Go.")).toMatchObject({
    text: "It is draft, please.",
    output: undefined,
    outputType: { name: "note" },
  });

  expect(await output.store.list()).toMatchObject([{ status: "active" }]);
});

test("a result says when its version awaits review", async () => {
  const output = new DynamicOutput({ directory: temporaryFolder() });
  await output.store.configure({ review: "always" });

  const result = await new Agent({
    model: scriptedModel([author, answer({}, "note")]),
    capabilities: [output],
  }).run("Go.");

  expect(result).toMatchObject({ status: "completed", awaitingReview: true });
});

test("capabilities must be capabilities, with names of their own", () => {
  const twin = { name: "twin", start: () => ({}) };

  expect(() => new Agent({ capabilities: [twin, twin] })).toThrow("Two capabilities are named twin");
  expect(() => new Agent({ capabilities: [DynamicOutput] })).toThrow("{ name, start }");
});

const cause = new RangeError("no such day");
const fail = () => {
  throw cause;
};

test.each([
  ["start", fail],
  ...["tools", "answer", "state"].map((hook) => [hook, () => ({ [hook]: fail })]),
  ["finish", () => ({ finish: async () => fail() })],
])("an exception in %s ends the run under the capability's name", async (_, start) => {
  const agent = new Agent({ model: scriptedModel(["Done."]), capabilities: [{ name: "mine", start }] });

  await expect(agent.run("Go.", { session: "s" })).rejects.toMatchObject({
    code: "capability_failed",
    message: expect.stringContaining("mine"),
    cause,
  });
});
