import { Agent, openSessions, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { temporaryFolder } from "../support/temporary-folder.js";
import { answer, call, collect, decide, refundTool, together } from "./script.js";

const echo = ({ results }) => results.map(({ value }) => value).join(" | ");

/** Makes `reply`, and then repeats the results. */
const relay = (name, reply, options) =>
  new Agent({
    name,
    model: scriptedModel((request) => (request.results.length > 0 ? echo(request) : reply)),
    ...options,
  });

test("a specialist has a history of its own, shares the context, and adds to the usage", async () => {
  const stamp = tool({
    name: "stamp",
    execute: (_, { context, agent, metadata }) => (context.by = [agent.name, metadata.id]),
  });
  const inner = scriptedModel([call("stamp"), answer({ ok: true })]);
  const clerk = new Agent({
    name: "clerk",
    description: "Stamps.",
    model: inner,
    tools: [stamp],
    outputType: z.object({ ok: z.boolean() }),
  });
  const outer = scriptedModel([call("clerk", { prompt: "Stamp it." }), "Done."]);
  const context = {};

  const events = await collect(
    new Agent({ model: outer, tools: [clerk.asTool()] }).stream("Secret.", { context, metadata: { id: 7 } }),
  );

  expect(outer.requests[1]).toMatchObject({
    tools: [{ name: "clerk", description: "Stamps." }],
    results: [{ value: { ok: true } }],
  });
  expect(inner.requests[0]).toMatchObject({ prompt: "Stamp it.", messages: { length: 1 } });
  expect(context).toEqual({ by: ["clerk", 7] });
  const sum = (key) =>
    events.filter(({ kind }) => kind === "usage").reduce((total, event) => total + event[key], 0);
  expect(events.at(-1).result.usage).toEqual({
    requests: 4,
    toolCalls: 2,
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
  });
  expect(events).toContainEqual({
    kind: "delegated",
    id: "call_1",
    agent: "clerk",
    event: { kind: "tool_call_start", id: "call_1", tool: "stamp" },
  });
});

test.each([
  ["caller's", { requests: 6 }, {}, 5],
  ["own", {}, { requests: 1 }, 2],
])("specialists side by side keep within their %s limit", async (_, outer, inner, made) => {
  const model = scriptedModel(() => call("nothing"));
  const tools = [new Agent({ name: "s", model, limits: inner }).asTool()];
  const twice = together(call("s", { prompt: "A." }), call("s", { prompt: "B." }));

  await expect(relay("boss", twice, { tools, limits: outer }).run("Go.")).rejects.toMatchObject({
    code: "limit_exceeded",
  });

  expect(model.requests).toHaveLength(made);
});

test("an abort reaches the specialist's request", async () => {
  const controller = new AbortController();
  const model = scriptedModel([() => new Promise(() => controller.abort())]);
  const boss = relay("boss", call("s", { prompt: "A." }), {
    tools: [new Agent({ name: "s", model }).asTool()],
  });

  await expect(boss.run("Go.", { signal: controller.signal })).rejects.toMatchObject({ code: "aborted" });

  expect(model.requests[0].signal.aborted).toBe(true);
});

test("a pause two levels down surfaces, survives a restart, and is resumed where it stopped", async () => {
  const folder = temporaryFolder();
  const { refund, paid } = refundTool();
  const start = () => {
    const clerk = relay("clerk", call("refund", { amount: 5 }), { tools: [refund] });
    const billing = relay("billing", call("clerk", { prompt: "Pay." }), { tools: [clerk.asTool()] });
    const twice = together(call("billing", { prompt: "A." }), call("billing", { prompt: "B." }));
    return relay("boss", twice, { tools: [billing.asTool()], sessions: openSessions(folder) });
  };

  const { pending } = await start().run("Go.", { session: "s" });
  expect(pending).toMatchObject(
    [1, 2].map(() => ({ kind: "tool_call", tool: "refund", agent: "clerk", input: { amount: 5 } })),
  );
  const resume = (second) =>
    start().resume({
      session: "s",
      decisions: { [pending[0].id]: { approved: true }, [pending[1].id]: second },
    });
  await expect(resume({ approved: true, input: { amount: -1 } })).rejects.toMatchObject({
    code: "invalid_decision",
  });
  expect(paid).toEqual([]);

  expect(await resume({ approved: false })).toMatchObject({
    text: "Refund number 1. | A person denied this call.",
    usage: { requests: 10, toolCalls: 6 },
  });
  expect(paid).toEqual([{ amount: 5 }]);
});

test("a specialist that needed approval itself may pause again and again", async () => {
  const { refund, paid } = refundTool();
  const model = scriptedModel([call("refund", { amount: 1 }), call("refund", { amount: 2 }), "Both paid."]);
  const tools = [new Agent({ model, tools: [refund] }).asTool({ name: "pay", requiresApproval: true })];
  const boss = relay("boss", call("pay", { prompt: "Pay." }), { tools });
  const asked = [];

  let result = await boss.run("Go.");
  while (result.status === "paused") {
    asked.push(result.pending[0].input);
    result = await boss.resume(decide(result, { approved: true }));
  }

  expect(asked).toEqual([{ prompt: "Pay." }, ...paid]);
  expect(result.text).toBe("Both paid.");
});

test("a specialist's pause is an error in a loop that cannot pause", async () => {
  const clerk = relay("clerk", call("refund", { amount: 5 }), { tools: [refundTool().refund] });

  const outcome = clerk
    .asTool()
    .execute({ prompt: "Pay." }, { callId: "1", context: {}, signal: new AbortController().signal });

  await expect(outcome).rejects.toMatchObject({ code: "cannot_pause" });
});

test("an agent needs a name to be a tool", () => {
  expect(() => new Agent().asTool()).toThrow("needs a name");
});
