import { Agent, DynamicOutput, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { describe, expect, test, vi } from "vitest";
import { ADA, answer, author, BORN, NAME_AND_BORN, PROMPT, requiresName } from "../hosts/hosts.js";
import { anthropicServer } from "../support/anthropic-server.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { ask, failureOf } from "./ask.js";
import { mockProviders, MODELS } from "./mock-providers.js";

async function streamed(agent) {
  let last;
  for await (const event of agent.stream(PROMPT)) last = event;
  return last.result;
}

describe.each(MODELS)("%s", (model, host) => {
  test.each(["run", "stream"])("authors, is refused and answers, through %s", async (mode) => {
    const requests = await mockProviders([
      author(NAME_AND_BORN),
      answer({ ...ADA, born: "long ago" }),
      answer(ADA),
    ]);
    const agent = new Agent({ model, capabilities: [new DynamicOutput({ directory: temporaryFolder() })] });

    const result = await (mode === "run" ? agent.run(PROMPT) : streamed(agent));

    expect(result).toMatchObject({ output: ADA, outputType: { name: "person" }, usage: { requests: 3 } });
    expect(requests.map((request) => request.host)).toEqual([host, host, host]);
    const [first, second, third] = requests.map(({ body }) => JSON.stringify(body));
    expect(first).not.toContain('"born"');
    expect(second).toContain("person.v1.ts");
    expect(third).toContain("does not fit person");
    expect(third).not.toMatch(/"strict":true|"tool_choice":"(required|any)"|item_reference/i);
  });

  test.each([false, true])(
    "uses no reply that was cut off at the token limit (stream: %s)",
    async (stream) => {
      await mockProviders([{ ...answer(ADA), finishReason: "length" }]);

      expect(await failureOf(model, { stream })).toMatchObject({ code: "token_limit_reached" });
    },
  );

  test("falls back from a stream whose bytes stop anywhere before its end", async () => {
    await mockProviders([answer(ADA)]);
    const redirected = fetch;
    let whole;
    vi.stubGlobal("fetch", async (...request) => {
      const response = await redirected(...request);
      whole = { bytes: await response.clone().arrayBuffer(), headers: response.headers };
      return response;
    });
    await ask(model, { stream: true });

    for (const share of [0, 0.15, 0.3, 0.45, 0.6]) {
      const { bytes, headers } = whole;
      vi.stubGlobal("fetch", async () => new Response(bytes.slice(0, bytes.byteLength * share), { headers }));

      const { message } = await ask([model, scriptedModel(["Hi"])], { stream: true, retries: 0 });

      expect(message.model).toBe("scripted:model");
    }
  });
});

test.each([false, true])(
  "a Responses reply whose status is failed is not used (stream: %s)",
  async (stream) => {
    // The mock gives that status, and no more, for this reason.
    await mockProviders([{ content: "Half", finishReason: "content_filter" }]);

    expect(await failureOf("openai:gpt-5.4-mini", { stream, retries: 0 })).toMatchObject({
      code: "models_failed",
    });
  },
);

test("a run falls back across every provider in turn, and no tool runs twice", async () => {
  let count = 0;
  const counter = tool({ name: "count", execute: () => ++count });
  const overloaded = { error: { message: "Overloaded", type: "overloaded_error" }, status: 503 };
  const step = { calls: [{ tool: "count", input: {} }] };
  const requests = await mockProviders([
    ...MODELS.slice(1).flatMap(() => [step, overloaded]),
    { content: "Done" },
  ]);

  const result = await new Agent({ model: MODELS.map(([model]) => model), tools: [counter], retries: 0 }).run(
    "Count",
  );

  expect(result.text).toBe("Done");
  expect(count).toBe(9);
  expect([...new Set(requests.map(({ host }) => host))]).toEqual(MODELS.map(([, host]) => host));
  const results = requests.at(-1).body.messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => Number(content))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test.each(["claude-sonnet-4-6", "claude-opus-5-5"])(
  "%s authors, fails the verifier, evolves and answers, and another agent reuses the type",
  async (id) => {
    const replies = [author(BORN), answer({ born: 1815 }), author(NAME_AND_BORN), answer(ADA)];
    const { requests, refusals } = await anthropicServer(replies);

    const dynamicOutput = new DynamicOutput({ directory: temporaryFolder(), verifiers: [requiresName] });
    const agent = new Agent({ name: "extractor", model: `anthropic:${id}`, capabilities: [dynamicOutput] });
    const result = await agent.run(PROMPT);
    const outputType = await dynamicOutput.store.activeOutputType();
    const reuse = new Agent({ name: "reader", model: "openai:gpt-5.4-mini", outputType });
    await mockProviders([answer(ADA)]);

    expect(result).toMatchObject({ status: "completed", output: ADA, outputType: { version: 2 } });
    expect(refusals).toEqual([]);
    const toolLists = new Set(requests.map(({ tools }) => JSON.stringify(tools)));
    expect(toolLists.size).toBe(id === "claude-opus-5-5" ? 1 : 3);
    expect((await reuse.run(PROMPT)).output).toEqual(ADA);
  },
);
