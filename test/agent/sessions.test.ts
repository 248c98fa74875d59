import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, DynamicOutput, openSessions, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, test } from "vitest";
import { anthropicServer } from "../support/anthropic-server.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { answer, call, decide, gate, refundTool, together } from "./script.js";
import { sessionsContract } from "./sessions-contract.js";

const setting = (change) => tool({ name: "set", execute: (_, { context }) => void change(context) });
const setThenStop = () => scriptedModel(({ results }) => (results.length > 0 ? "Done." : call("set")));

describe("sessions in a folder", () => {
  sessionsContract(() => join(temporaryFolder(), "sessions"));

  async function savedFile() {
    const folder = temporaryFolder();
    const agent = new Agent({ model: scriptedModel(() => "Hello."), sessions: openSessions(folder) });
    await agent.run("Hi.", { session: "s" });
    return { agent, file: join(folder, readdirSync(folder)[0]) };
  }

  test("an id is never a path", async () => {
    const folder = temporaryFolder();
    mkdirSync(join(folder, "sessions"));
    const agent = new Agent({
      model: scriptedModel(() => "Hello."),
      sessions: openSessions(join(folder, "sessions")),
    });

    for (const session of ["../out", join(folder, "out"), "a/b", "..\\out"])
      await agent.run("Hi.", { session });

    expect(readdirSync(folder)).toEqual(["sessions"]);
    expect(readdirSync(join(folder, "sessions"))).toEqual(
      Array(4).fill(expect.stringMatching(/^[\w-]+\.json$/)),
    );
  });

  test("the stored format stays as it is", async () => {
    const folder = temporaryFolder();
    const model = scriptedModel([together(call("refund", { amount: 5 }), call("set"))]);
    const tools = [refundTool().refund, setting((context) => (context.a = 1))];

    await new Agent({ name: "clerk", model, tools, sessions: openSessions(folder) }).run("Go.", {
      session: "ticket 1",
    });

    const [name] = readdirSync(folder);
    expect({ [name]: JSON.parse(readFileSync(join(folder, name), "utf8")) }).toMatchSnapshot();
  });

  test.each([
    ["newer_format", (text) => text.replace('"formatVersion":1', '"formatVersion":3')],
    ["session_damaged", (text) => text.slice(0, -9)],
    ["session_damaged", () => ""],
    ["session_damaged", (text) => text.replace('"texts"', '"text"')],
    ["session_damaged", (text) => text.replace(/}$/, ',"pause":{}}')],
  ])("a file that cannot be read gives %s, and is left alone", async (code, change) => {
    const { agent, file } = await savedFile();
    const changed = change(readFileSync(file, "utf8"));
    writeFileSync(file, changed);

    await expect(agent.run("Hi.", { session: "s" })).rejects.toMatchObject({ code });

    expect(readFileSync(file, "utf8")).toBe(changed);
  });

  test("a location that is no folder says so", async () => {
    const { file } = await savedFile();

    const run = new Agent({ sessions: openSessions(file) }).run("Hi.", { session: "s" });

    await expect(run).rejects.toMatchObject({
      code: "store_unavailable",
      message: expect.stringContaining(file),
    });
    expect(() => openSessions("redis://user:secret@host")).toThrow(/^(?!.*secret).*folder/);
  });
});

describe("context", () => {
  test("is saved with its new keys, and a run's own is laid over it as a copy", async () => {
    const agent = new Agent({
      model: setThenStop(),
      tools: [setting((context) => (context.count = context.list.push(1)))],
    });
    const given = { list: [], colour: "red" };

    await agent.run("Go.", { session: "s", context: given });
    await agent.run("Go.", { session: "s", context: { colour: "blue" } });

    expect((await agent.sessions.read("s")).context).toEqual({ list: [1, 1], colour: "blue", count: 2 });
    expect(given).toEqual({ list: [], colour: "red" });
  });

  test("and history are left untouched by a run that fails", async () => {
    const model = scriptedModel(["Hello.", call("set")]);
    const agent = new Agent({ model, tools: [setting((context) => context.cart.push("tea"))] });
    await agent.run("Hi.", { session: "s", context: { cart: [] } });
    const before = await agent.sessions.read("s");

    await expect(agent.run("Tea.", { session: "s", context: { more: 1 } })).rejects.toThrow("no reply");

    expect(await agent.sessions.read("s")).toEqual(before);
  });

  const loop = {};
  loop.self = loop;
  test.each([[new Map()], [new Date(0)], [() => {}], [Infinity], [1n], [loop]])(
    "that holds %o is refused rather than garbled",
    async (value) => {
      const agent = new Agent({
        model: setThenStop(),
        tools: [setting((context) => (context.a = { b: value }))],
      });

      await expect(agent.run("Go.", { session: "s" })).rejects.toMatchObject({
        code: "context_not_json",
        message: expect.stringContaining("/a/b"),
      });
      await expect(agent.run("Go.")).resolves.toMatchObject({ status: "completed" });
    },
  );
});

describe("runs on one session", () => {
  test("take turns in the order in which they came, past one that fails and one that gives up", async () => {
    const first = gate();
    const model = scriptedModel(async ({ prompt }) => {
      await (prompt === "1" ? first.opened : sleep(1));
      if (prompt === "3") throw new Error("down");
      return "Fine.";
    });
    const agent = new Agent({ model });
    const leaver = new AbortController();
    const start = (prompt) =>
      agent.run(prompt, { session: "s", signal: prompt === "2" ? leaver.signal : undefined });

    const all = Promise.allSettled(["1", "2", "3", "4", "5"].map(start));
    leaver.abort();
    await sleep(20);
    first.open();
    await all;

    const { messages } = await agent.sessions.read("s");
    expect(messages.map(({ texts }) => texts?.[0] ?? "-").join("")).toBe("1-4-5-");
  });

  test("are refused where one would wait for itself", async () => {
    const again = tool({ name: "again", execute: (_, { session }) => agent.run("Inner.", { session }) });
    const agent = new Agent({ model: scriptedModel([call("again")]), tools: [again] });

    await expect(agent.run("Go.", { session: "s" })).rejects.toMatchObject({ code: "session_busy" });
  });

  test.each(["", 7, "x".repeat(1025)])("need an id that is a short string (%#)", async (session) => {
    await expect(new Agent().run("Go.", { session })).rejects.toMatchObject({ code: "invalid_option" });
  });
});

describe("on a model that binds its thinking to the prefix", () => {
  const model = "anthropic:claude-opus-5-5";
  const thoughts = ({ messages }) => JSON.stringify(messages).split('"signature"').length - 1;

  test("system and tools stay the same and history only grows, through a new type, a pause and a second run", async () => {
    const json_schema = { type: "object", properties: { name: { type: "string" } } };
    const { requests, refusals } = await anthropicServer([
      call("author_output_schema", { name: "person", json_schema, reason: "new" }),
      call("refund", { amount: 5 }),
      answer({ name: "Ada" }, "person"),
      answer({ name: "Alan" }, "person"),
    ]);
    const [directory, folder] = [temporaryFolder(), temporaryFolder()];
    const start = () =>
      new Agent({
        model,
        tools: [refundTool().refund],
        capabilities: [new DynamicOutput({ directory })],
        sessions: openSessions(folder),
      });

    const paused = await start().run("Ada.", { session: "s" });
    await start().resume({ ...decide(paused, { approved: true, input: { amount: 1 } }), prompt: "Go on." });
    expect(await start().run("Alan.", { session: "s" })).toMatchObject({ output: { name: "Alan" } });

    expect(refusals).toEqual([]);
    expect(new Set(requests.map(({ system, tools }) => JSON.stringify([system, tools]))).size).toBe(1);
    expect(requests.map(thoughts)).toEqual([0, 1, 2, 3]);
  });

  test("a session outlives a change of instructions or tools, without its earlier thinking", async () => {
    const { requests, refusals } = await anthropicServer(() => "Fine.");
    const sessions = openSessions();

    for (const instructions of ["Old.", "Old.", "New.", "New.", "Old."]) {
      await new Agent({ model, instructions, sessions }).run("Go.", { session: "s" });
    }

    expect(refusals).toEqual([]);
    expect(requests.map(thoughts)).toEqual([0, 1, 0, 1, 0]);
  });
});

test("git passes over a folder of sessions that was made for them", async () => {
  const root = temporaryFolder();
  const agent = new Agent({
    model: scriptedModel(() => "Hello."),
    sessions: openSessions(join(root, "sessions")),
  });
  await agent.run("Hi.", { session: "a" });

  execFileSync("git", ["init", "--quiet"], { cwd: root });

  expect(String(execFileSync("git", ["status", "--short"], { cwd: root }))).toBe("");
});
