import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, DynamicOutput, openSessions, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, onTestFinished, test } from "vitest";
import { unpooled } from "../support/store.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { answer, call, decide, gate, refundTool } from "./script.js";

/** What every durable back end promises. `makeLocation` gives an empty one, and may be async. */
export function sessionsContract(makeLocation) {
  /** Each `open` stands for a process of its own: it shares nothing with the others but the location. */
  async function setUp() {
    const location = await makeLocation();
    const open = () => {
      const sessions = openSessions(location && unpooled(location));
      onTestFinished(() => sessions.close());
      return sessions;
    };
    const agentWith = (replies, options = {}) =>
      new Agent({ model: scriptedModel(replies), sessions: open(), ...options });
    return { location, open, agentWith };
  }

  test("history and context come back exactly as they were saved", async () => {
    const { open, agentWith } = await setUp();
    const context = JSON.parse('{"z":1,"a":"nul \\u0000 and half \\ud800","__proto__":{"x":1},"10":[1e21]}');

    await agentWith(["Hello \u0000."]).run("Hi.", { session: "s", context });

    const saved = await open().read("s");
    expect(JSON.stringify(saved.context)).toBe(JSON.stringify(context));
    expect(saved.messages).toMatchObject([{ texts: ["Hi."] }, { parts: [{ text: "Hello \u0000." }] }]);
    expect(await open().read("other")).toBeUndefined();
  });

  test("any two ids are two sessions", async () => {
    const { open, agentWith } = await setUp();
    const ids = [
      "a",
      "A",
      "a/b",
      "a_b",
      "../a",
      ".",
      "nul\u0000",
      "nul",
      "\ud800",
      "\ud801",
      "'; --",
      "界".repeat(1024),
    ];
    const agent = agentWith(() => "Noted.");

    for (const id of ids) await agent.run("Hi.", { session: id, context: { id } });

    const sessions = open();
    for (const id of ids)
      expect(await sessions.read(id)).toMatchObject({ context: { id }, messages: { length: 2 } });
  });

  test("a deleted session starts afresh", async () => {
    const { open, agentWith } = await setUp();
    await agentWith(["Hello."]).run("Hi.", { session: "s" });

    await open().delete("s");
    await open().delete("never there");

    expect(await open().read("s")).toBeUndefined();
  });

  test("a held session keeps neither readers nor other sessions waiting, and a waiter can give up", async () => {
    const { open, agentWith } = await setUp();
    const [asked, release] = [gate(), gate()];
    const holding = agentWith([() => (asked.open(), release.opened)]).run("First.", { session: "s" });
    await asked.opened;

    expect(await open().read("s")).toBeUndefined();
    await agentWith(["Fine."]).run("Elsewhere.", { session: "t" });
    const impatient = agentWith([]).run("Never sent.", { session: "s", signal: AbortSignal.timeout(30) });
    await expect(impatient).rejects.toMatchObject({ code: "aborted" });
    const patient = agentWith([({ messages }) => `I follow ${messages.length - 1}.`]).run("Second.", {
      session: "s",
    });
    await sleep(20);
    release.open("Done.");

    await holding;
    expect(await patient).toMatchObject({ text: "I follow 2." });
  });

  test("a pause survives a restart, with the run's draft type and retry count", async () => {
    const { agentWith } = await setUp();
    const directory = temporaryFolder();
    const verifiers = [
      { name: "adult", check: ({ output }) => ({ passed: output.age >= 18, message: "too young" }) },
    ];
    const options = () => ({
      tools: [refundTool().refund],
      capabilities: [new DynamicOutput({ directory, verifiers, maxRetries: 1 })],
    });
    const json_schema = { type: "object", properties: { age: { type: "integer" } } };
    const opening = [
      call("author_output_schema", { name: "person", json_schema, reason: "new" }),
      answer({ age: 1 }, "person"),
      call("refund", { amount: 1 }),
    ];
    const resumeWith = async (session, age) => {
      const paused = await agentWith(opening, options()).run("Go.", { session });
      return agentWith([answer({ age }, "person")], options()).resume(decide(paused, { approved: true }));
    };

    await expect(resumeWith("fails", 2)).rejects.toMatchObject({ code: "attempts_exhausted" });
    expect(await resumeWith("passes", 36)).toMatchObject({
      output: { age: 36 },
      outputType: { name: "person", version: 1 },
      usage: { requests: 4 },
    });
  });

  test("runs from several processes never interleave", async () => {
    const { location, open } = await setUp();

    expect(await atOnce(3, [location, "", "count"])).toEqual(["completed", "completed", "completed"]);

    expect(await open().read("s")).toMatchObject({ context: { count: 15 }, messages: { length: 60 } });
  });

  async function pauseOnRefund() {
    const { location, agentWith } = await setUp();
    const tools = [tool({ name: "refund", requiresApproval: true, execute: () => {} })];
    const paused = await agentWith([call("refund", { amount: 5 })], { tools }).run("Pay.", { session: "s" });
    const ledger = join(temporaryFolder(), "ledger");
    const resumeIn = (count, job) => atOnce(count, [location, ledger, job, paused.pending[0].id]);
    return { agentWith, resumeIn, paid: () => readFileSync(ledger, "utf8") };
  }

  test("an approved call runs once when two processes resume at the same moment", async () => {
    const { resumeIn, paid } = await pauseOnRefund();

    expect((await resumeIn(2, "approve")).sort()).toEqual(["completed", "not_paused"]);

    expect(paid()).toBe('{"amount":5}\n');
  });

  test("a process that is killed in an approved call frees the session, and the call does not run again", async () => {
    const { agentWith, resumeIn, paid } = await pauseOnRefund();

    await resumeIn(1, "crash");

    expect(await resumeIn(1, "approve")).toEqual(["not_paused"]);
    expect(paid()).toBe('{"amount":5}\n');
    const next = await agentWith([({ results }) => results[0].value]).run("Well?", { session: "s" });
    expect(next.text).toContain("may or may not have taken effect");
  });
}

/** Starts the processes, lets them go together, and gives what each printed. */
async function atOnce(count, args) {
  const children = Array.from({ length: count }, () =>
    fork(new URL("session-process.js", import.meta.url), args, {
      execArgv: [],
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    }),
  );
  const ended = children.map((child) => Promise.all([text(child.stdout), once(child, "exit")]));
  await Promise.all(children.map((child, index) => Promise.race([once(child, "message"), ended[index]])));
  for (const child of children) child.send("go");
  return (await Promise.all(ended)).map(([printed]) => printed.trim());
}
