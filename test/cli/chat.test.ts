import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gedanken } from "../support/cli.js";
import { temporaryFolder } from "../support/temporary-folder.js";

const AGENTS = `
import { Agent, AgentRegistry, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { z } from "zod";

const input = z.object({ amount: z.number() });
const tools = [tool({ name: "refund", input, requiresApproval: true, execute: ({ amount }) => "Paid " + amount }), tool({ name: "zip" })];
const clerk = new Agent({
  name: "clerk",
  instructions: "Pay people\\nback.",
  tools,
  model: scriptedModel(({ prompt, results: [result] }) =>
    result ? JSON.stringify(result.value) : { calls: [{ tool: prompt, input: { amount: 9 } }] },
  ),
});
const echo = new Agent({ name: "echo", model: scriptedModel(({ prompt, messages }) => messages.length + ": " + prompt) });
new Agent({ name: "unregistered" });

export const agents: AgentRegistry = new AgentRegistry().register(clerk, echo);
export default agents;
`;

function project() {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "agents.ts"), AGENTS);
  const chat = (lines, ...args) =>
    gedanken(["chat", "agents.ts", ...args], { cwd, input: lines.join("\r\n") });
  return { cwd, chat };
}

test("agents lists what a file registers", async () => {
  const { cwd } = project();
  writeFileSync(join(cwd, "none.js"), "export const a = 1;");

  const [listed, json, none] = await Promise.all(
    [["agents.ts"], ["agents.ts", "--json"], ["none.js"]].map((args) =>
      gedanken(["agents", ...args], { cwd }),
    ),
  );

  expect(listed.stdout).toBe("NAME   DESCRIPTION\nclerk  Pay people back.\necho\n");
  expect(JSON.parse(json.stdout)).toEqual([
    { name: "clerk", description: "Pay people\nback." },
    { name: "echo", description: "" },
  ]);
  expect(none).toMatchObject({ status: 1, stderr: expect.stringContaining("new AgentRegistry().register") });
});

test("a chat asks for approvals and values in place, switches agent, and saves nothing unasked", async () => {
  const { cwd, chat } = project();

  const { status, stdout, stderr } = await chat(
    [
      ["refund", "", "nonsense", "y"],
      ["refund", "no, too much"],
      ["refund", '{"amount":"x"}', '{"amount":2}'],
      ["zip", "01234"],
      ["/agent echo", "/etc/hosts \u001b[2J", "/new", '"""', "two", "lines", '"""', "/quit", "unread"],
    ].flat(),
  );

  expect(stdout.split("\n")).toEqual([
    '"Paid 9"',
    '"A person denied this call. Their reason: too much"',
    expect.stringContaining("Paid 2"),
    '"01234"',
    "17: /etc/hosts \\u001b[2J",
    "1: two",
    "lines",
    "",
  ]);
  expect(stderr).toContain('Approve refund: {"amount":9}');
  expect(stderr).not.toContain("\u001b");
  expect([status, readdirSync(cwd)]).toEqual([0, ["agents.ts"]]);
});

test("a saved session goes on in the next chat, with the decision that was open", async () => {
  const { chat } = project();

  const first = await chat(["refund"], "--session", "t");
  const second = await chat(["/session t", "y", "Hello."], "--agent", "echo");

  expect(first).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("Continue with --session t"),
  });
  expect(second).toMatchObject({ status: 0, stdout: '"Paid 9"\n5: Hello.\n' });
});

test("with no file, the agent writes its own type, and a failure does not end the chat", async () => {
  const input = ["Tell me a story.", '{"name":"Ada","born":1815}'].join("\n");

  const { status, stdout, stderr } = await gedanken(["chat"], { cwd: temporaryFolder(), input });

  expect(JSON.parse(stdout)).toEqual({ name: "Ada", born: 1815 });
  expect(stderr).toMatch(/needs_language_model[^]*Activated/);
  expect(status).toBe(1);
});

test("an option that the file's agents would ignore is wrong use", async () => {
  expect(await project().chat([], "--model", "offline")).toMatchObject({ status: 2 });
});
