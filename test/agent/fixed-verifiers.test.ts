import { Agent, AttemptsExhaustedError, verifierFor } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { number, objectOf } from "../support/schemas.js";
import { answer, call, collect, decide, refundTool } from "./script.js";
import { answerCall, folderStore, publish, reply, runScript, storeAt } from "../support/store.js";

const Refund = z.object({ amount: z.number() });
const atMost50 = {
  name: "at_most_50",
  check: ({ output }) => ({ passed: output.amount <= 50, message: "Refund 50 at most." }),
};
const agentOf = (replies, options) =>
  new Agent({ model: scriptedModel(replies), outputType: Refund, verifiers: [atMost50], ...options });

test("a verifier's refusal goes back to the model, and only answers that fit are verified", async () => {
  const agent = agentOf([answer({ amount: "much" }), answer({ amount: 99 }), answer({ amount: 50 })], {
    maxRetries: 1,
  });

  const events = await collect(agent.stream("Refund me."));

  const of = (wanted) => events.filter(({ kind }) => kind === wanted);
  expect(of("verification").map(({ passed }) => passed)).toEqual([false, true]);
  expect(of("tool_result")[1].value).toContain("at_most_50: Refund 50 at most.");
  expect(events.at(-1).result).toMatchObject({ output: { amount: 50 }, outputType: undefined });
});

test("the fourth refusal ends the run, even across a pause", async () => {
  const tooMuch = answer({ amount: 99 });
  const agent = agentOf([tooMuch, tooMuch, call("refund", { amount: 1 }), tooMuch, tooMuch], {
    tools: [refundTool().refund],
  });

  const error = await agent
    .resume(decide(await agent.run("Refund me."), { approved: true }))
    .catch((thrown) => thrown);

  expect(error).toBeInstanceOf(AttemptsExhaustedError);
  expect(error).toMatchObject({ lastAnswer: { amount: 99 }, failures: [{ verifier: "at_most_50" }] });
  expect(error.outputType.validate({ amount: "x" }).ok).toBe(false);
});

test("a verifier that throws ends the run, and verifierFor takes the agent's own schema", async () => {
  const run = (verifier) =>
    agentOf([answer({ amount: 99 })], { verifiers: [verifier], maxRetries: 0 }).run("Go.");

  await expect(run({ name: "buggy", check: () => JSON.parse("{") })).rejects.toMatchObject({
    code: "verifier_threw",
  });
  await expect(run(verifierFor(Refund, atMost50))).rejects.toThrow("Refund 50 at most.");
});

test("a type from a store is verified under its name, which partial output and the result's JSON give too", async () => {
  const outputType = await publish(storeAt(":memory:"), "refund", objectOf({ amount: number }));
  const verifiers = [
    { ...atMost50, appliesTo: ["refund"] },
    { name: "never", appliesTo: ["order"], check: () => ({ passed: false }) },
  ];
  const agent = agentOf([answer({ amount: 99 }), answer({ amount: 5 }, "other")], { outputType, verifiers });

  const events = await collect(agent.stream("Go."));

  expect(events.findLast(({ kind }) => kind === "partial_output").typeName).toBe("refund");
  expect(JSON.parse(JSON.stringify(events.at(-1).result))).toEqual({
    status: "completed",
    output: { amount: 5 },
    text: '{"amount":5}',
    outputType: { name: "refund", version: 1 },
    awaitingReview: false,
    usage: expect.objectContaining({ requests: 2 }),
  });
});

test("verifiers that could never run are refused", () => {
  expect(() => new Agent({ verifiers: [atMost50] })).toThrow(/need its `outputType`/);
  expect(() => agentOf([], { verifiers: [{ ...atMost50, appliesTo: ["refund"] }] })).toThrow(
    /would never run/,
  );
  expect(() => agentOf([], { verifiers: [() => true] })).toThrow(/list of \{ name, check \}/);
});

test("a verifier's doubts about the accepted answer are on the result, with a fixed type and an authored one", async () => {
  const doubt = { path: "/amount", message: "It is round." };
  const check = ({ output }) => ({
    passed: output.amount <= 50,
    doubts: [{ ...doubt, message: `${output.amount} is round.` }],
  });
  const verifiers = [{ name: "round", check }];
  const expected = [{ ...doubt, kind: "verifier", message: "50 is round." }];
  const { store } = folderStore();
  await publish(store, "refund", { type: "object", properties: { amount: { type: "number" } } });
  const replies = [90, 50].map((amount) => reply(answerCall("refund", { amount })));

  const fixed = await agentOf([answer({ amount: 90 }), answer({ amount: 50 })], { verifiers }).run("Go.");
  const dynamic = await runScript(store, replies, { verifiers, record: true }).result;

  expect([fixed.doubts, dynamic.doubts]).toEqual([expected, expected]);
  expect((await store.record(dynamic.recordId)).doubts).toBeUndefined();
});
