import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { hostContract } from "../hosts/contract.js";
import { chunkOf, completion, functionCall } from "../support/chat-completions.js";
import { ROOT } from "../support/cli.js";
import { loopback, sendJson } from "../support/loopback.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { npmInstall, packInto, run } from "./shell.js";

const PACKAGES = [
  "langchain@1",
  "@langchain/core@1",
  "@langchain/openai@1",
  "@mastra/core@1",
  "@openai/agents@0.20",
  "@a2a-js/sdk@1",
  "express@5",
  "@types/express@5",
];

/** By the name of its recipe: how each framework is pointed at the loopback server. */
const STACKS = {
  langchain: `import { ChatOpenAI } from "@langchain/openai";
    const model = new ChatOpenAI({ model: "local", apiKey: "none", configuration: { baseURL: url } });`,
  mastra: `const model = { id: "local/local", url, apiKey: "none" };`,
  "openai-agents": `import { OpenAIProvider } from "@openai/agents";
    const model = await new OpenAIProvider({ baseURL: url, apiKey: "none", useResponses: false }).getModel("local");`,
};

const program = (recipe, model) => `
import { DynamicOutput } from "gedanken";
import { ask } from "./${recipe}";
const [url, directory] = process.argv.slice(2);
${model}
const check = ({ outputType }) =>
  "name" in outputType.jsonSchema.properties ? { passed: true } : { passed: false, message: "declare a name" };
const output = new DynamicOutput({ directory, maxRetries: 1, verifiers: [{ name: "requires_name", check }] });
const result = await ask(model, [output], "The Marigold, built 1931.").then(
  ({ output, outputType }) => ({ output, version: outputType.version }),
  (error) => ({ error: error.code }),
);
console.log(JSON.stringify({ ...result, statuses: (await output.store.list()).map(({ status }) => status) }));`;

const contractProgram = (recipe, model) => `
import { setUp } from "./contract-setup.js";
import { ask } from "./${recipe}";
const [url, directory, kind] = process.argv.slice(2);
${model}
const { capabilities, report } = await setUp(kind, directory);
const outcome = await ask(model, capabilities, "Ada Lovelace, born 1815.").catch((error) => ({ error }));
console.log(JSON.stringify(await report(outcome)));`;

const BUILT = { built: { type: "integer" } };
const call = (tool, input) => ({ calls: [{ tool, input }] });
const author = (properties) =>
  call("author_output_schema", {
    name: "vessel",
    reason: "A vessel.",
    json_schema: { type: "object", properties },
  });
const answer = (data) => call("final_result", { name: "vessel", data });

/** Plays the replies, and gives the requests as they arrive. */
async function chatServer(replies) {
  const requests = [];
  const url = await loopback((body, response) => {
    const reply = replies[requests.push(body) - 1];
    if (reply === undefined) return sendJson(response, 400, { error: { message: "The script has ended." } });
    const isText = typeof reply === "string";
    const message = isText
      ? { content: reply }
      : {
          tool_calls: reply.calls.map(({ tool, input }, index) => ({
            ...functionCall(tool, typeof input === "string" ? input : JSON.stringify(input)),
            id: `call_${requests.length}_${index}`,
            index,
          })),
        };
    const finish_reason = isText ? "stop" : "tool_calls";
    if (body.stream) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      return response.end(
        `${chunkOf({ role: "assistant", ...message })}${chunkOf({}, finish_reason)}data: [DONE]\n\n`,
      );
    }
    const whole = completion(message);
    sendJson(response, 200, {
      ...whole,
      id: `reply_${requests.length}`,
      choices: [{ ...whole.choices[0], finish_reason }],
    });
  });
  return { url, requests };
}

let project;
beforeAll(async () => {
  project = mkdtempSync(join(tmpdir(), "gedanken-user-"));
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await npmInstall(project, await packInto(project), "@types/node@22", ...PACKAGES);
  for (const file of ["hosts/contract-setup.js", "package/a2a-client.js"])
    copyFileSync(`${ROOT}test/${file}`, join(project, file.split("/")[1]));
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

/** Copies a recipe out of the installed package, type-checks it, and leaves it as `name`.js. */
async function compileRecipe(name) {
  copyFileSync(
    join(project, `node_modules/gedanken/examples/frameworks/${name}.ts`),
    join(project, `${name}.ts`),
  );
  const flags = ["--module", "nodenext", "--strict", "--skipLibCheck", "--types", "node"];
  await run(project, `${ROOT}node_modules/.bin/tsc`, `${name}.ts`, ...flags);
}

describe.each(Object.keys(STACKS))("the recipe for %s", (name) => {
  beforeAll(async () => {
    writeFileSync(join(project, `${name}.main.js`), program(`${name}.js`, STACKS[name]));
    writeFileSync(join(project, `${name}.contract.js`), contractProgram(`${name}.js`, STACKS[name]));
    await compileRecipe(name);
  });

  async function play(replies, file = "main", ...args) {
    // Each of these would otherwise report to its maker.
    vi.stubEnv("OPENAI_AGENTS_DISABLE_TRACING", "1");
    vi.stubEnv("MASTRA_TELEMETRY_DISABLED", "1");
    vi.stubEnv("LANGSMITH_TRACING", "false");
    const { url, requests } = await chatServer(replies);
    const printed = await run(
      project,
      process.execPath,
      `${name}.${file}.js`,
      url,
      temporaryFolder(),
      ...args,
    );
    return { requests, result: JSON.parse(printed.trim().split("\n").at(-1)) };
  }

  async function playContract(kind, replies) {
    const { result, requests } = await play(replies, "contract", kind);
    return { ...result, requests };
  }

  const sdkRefusal = { error: expect.stringContaining("hand_in not found"), requests: 1 };
  hostContract(playContract, name === "openai-agents" ? { unknownTool: sdkRefusal } : {});

  test("a model that repeats arguments which are not JSON gets four requests", async () => {
    const { error, requests } = await playContract("plain", Array(12).fill(call("final_result", "{oops")));

    expect([error, requests.length]).toEqual(["limit_exceeded", 4]);
  });

  test("authors a type, and retries after text, an invalid answer and a verifier", async () => {
    const vessel = { name: "Marigold", built: 1931 };

    const { requests, result } = await play([
      "It is a ship.",
      author(BUILT),
      answer({ built: "long ago" }),
      answer({ built: 1931 }),
      author({ name: { type: "string" }, ...BUILT }),
      answer(vessel),
    ]);

    expect(result).toEqual({ output: vessel, version: 2, statuses: ["draft", "active"] });
    expect(requests.map(({ messages }) => JSON.stringify(messages.at(-1)))).toEqual(
      ["Marigold", "not an answer", "vessel.v1.ts", "/built", "declare a name", "vessel.v2.ts"].map((text) =>
        expect.stringContaining(text),
      ),
    );
    expect(JSON.stringify(requests.at(-1).messages)).toMatch(/Reuse first.*built 1931.*It is a ship/);
    const sent = requests[0].tools.find((each) => each.function.name === "final_result").function;
    expect(sent.strict).not.toBe(true);
    expect(sent.parameters.properties.data.additionalProperties).not.toBe(false);
  });

  test("throws when the retries are spent, and asks no more", async () => {
    const { requests, result } = await play([author(BUILT), ...Array(4).fill(answer({ built: 1931 }))]);

    expect(result).toEqual({ error: "attempts_exhausted", statuses: ["draft"] });
    expect(requests).toHaveLength(3);
  });
});

describe("the recipe for A2A, through the SDK's client", () => {
  let seen;
  beforeAll(async () => {
    await compileRecipe("a2a");
    seen = JSON.parse(await run(project, process.execPath, "a2a-client.js"));
  });

  test("the card claims streaming, and text and answers do stream", () => {
    expect(seen.capabilities).toEqual({ streaming: true, pushNotifications: false });
    expect(seen.streamedText.slice(0, -1).join("")).toBe("You have sent me 1 messages so far.");
    expect(seen.streamedText.length).toBeGreaterThan(2);
    expect(seen.streamedData.length).toBeGreaterThan(2);
    expect(seen.streamedData.at(-1)).toEqual({ title: "The printer is on fire", urgent: true });
  });

  test("a context is a conversation of its own user", () => {
    expect(seen.second).toMatchObject({
      state: "COMPLETED",
      answer: ["You have sent me 3 messages so far."],
    });
    expect(seen.stranger.answer).toEqual(["You have sent me 1 messages so far."]);
  });

  test("a pause waits for its own user's decision, outlasts a wrong one, and runs the call once", () => {
    const pending = [{ kind: "tool_call", tool: "refund", input: { amount: 120 } }];
    expect(seen.paused).toMatchObject({ state: "INPUT_REQUIRED", data: { pending } });
    expect(seen.strangerDecides).toMatch(/not found/i);
    expect(seen.undecided).toMatchObject({
      state: "INPUT_REQUIRED",
      data: { error: "missing_decision", pending },
    });
    expect(seen.approved).toMatchObject({ state: "COMPLETED", answer: ["Paid 120."] });
    expect(seen.approvedAgain).toMatch(/terminal/);
    expect(seen.refunds).toBe(1);
  });

  test("cancelling stops a request, and frees a paused context", () => {
    expect([seen.cancelledWorking.state, seen.isRequestAborted]).toEqual(["CANCELED", true]);
    expect([seen.cancelledPaused.state, seen.afterCancel.state]).toEqual(["CANCELED", "COMPLETED"]);
  });

  test("a failure tells the client only its code", () => {
    expect(seen.failed).toEqual({ state: "FAILED", data: { error: "tool_failed" }, answer: [] });
  });
});
