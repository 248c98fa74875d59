import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { Agent, DynamicOutput, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { PartialJson } from "../../src/agent/partial-json.js";
import { anthropicServer } from "../support/anthropic-server.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { answer, call, collect, decide } from "./script.js";

const json_schema = { type: "object", properties: { name: { type: "string" } } };
const person = { name: "Augusta Ada King, Countess of Lovelace" };

function author() {
  const model = scriptedModel([
    {
      text: "I need a type for this.",
      ...call("author_output_schema", { name: "person", json_schema, reason: "new" }),
    },
    answer(person, "person"),
  ]);
  return new Agent({ model, capabilities: [new DynamicOutput({ directory: temporaryFolder() })] });
}

const ofKind = (events, kind) => events.filter((event) => event.kind === kind);

test("a stream tells the whole run, and ends in the result that run() gives", async () => {
  const [heardStreamed, heardPlain] = [[], []];

  const events = await collect(author().stream("Ada.", { onEvent: (event) => heardStreamed.push(event) }));
  const result = await author().run("Ada.", { onEvent: (event) => heardPlain.push(event) });

  const kinds = heardPlain.map(({ kind }) => kind);
  expect(kinds.join(" ")).toBe(
    "text tool_call_start tool_call_arguments tool_call_end usage schema_authored tool_result " +
      "tool_call_start tool_call_arguments partial_output tool_call_end usage verification schema_activated tool_result result",
  );
  expect(new Set(events.map(({ kind }) => kind))).toEqual(new Set(kinds));
  expect(heardStreamed).toEqual(events);
  expect(ofKind(events, "text").map(({ text }) => text)).toEqual(["I need a type fo", "r this."]);
  expect(ofKind(events, "partial_output").map(({ output }) => output)).toEqual([
    {},
    { name: "Augusta Ada Kin" },
    { name: "Augusta Ada King, Countess of L" },
    person,
  ]);
  expect(events.at(-1).result).toMatchObject({ ...result, outputType: { source: result.outputType.source } });
});

test("leaving the loop aborts the request, and frees the session with nothing saved", async () => {
  await anthropicServer([{ text: "Once upon a time", breaks: "hangs" }, "Hello."]);
  const fetched = vi.spyOn(globalThis, "fetch");
  const agent = new Agent({ model: "anthropic:claude-sonnet-4-6" });

  for await (const event of agent.stream("A story.", { session: "s" })) if (event.kind === "text") break;

  expect(fetched.mock.calls[0][1].signal.aborted).toBe(true);
  fetched.mockRestore();
  await agent.run("Hi.", { session: "s" });
  expect((await agent.sessions.read("s")).messages).toHaveLength(2);
});

test("a call does not run if the reader leaves on seeing it, however slowly", async () => {
  const execute = vi.fn();
  const agent = new Agent({ model: scriptedModel([call("wipe")]), tools: [tool({ name: "wipe", execute })] });

  for await (const event of agent.stream("Go.")) {
    await sleep(10);
    if (event.kind === "tool_call_end") break;
  }

  expect(execute).not.toHaveBeenCalled();
});

test("a failure is thrown after the events that came before it", async () => {
  const kinds = [];
  const agent = new Agent({ model: scriptedModel(["Hm."]), outputType: z.number(), limits: { requests: 1 } });

  const read = async () => {
    for await (const { kind } of agent.stream("Go.")) kinds.push(kind);
  };

  await expect(read()).rejects.toMatchObject({ code: "limit_exceeded" });
  expect(kinds).toEqual(["text", "usage"]);
});

test("a resume streams too", async () => {
  const agent = new Agent({ model: scriptedModel([call("ask"), "Done."]), tools: [tool({ name: "ask" })] });
  const { result } = (await collect(agent.stream("Go."))).at(-1);

  expect(await collect(agent.stream(decide(result, { value: 7 })))).toMatchObject([
    { kind: "tool_result", tool: "ask", value: 7 },
    { kind: "text" },
    { kind: "usage" },
    { kind: "result", result: { text: "Done." } },
  ]);
});

test("partial JSON is always a beginning of the whole, and ends as the whole", () => {
  const begins = (part, whole) =>
    typeof part === "string"
      ? whole.startsWith(part)
      : typeof part === "object" && part !== null
        ? Object.keys(part).every((key) => Object.hasOwn(whole, key) && begins(part[key], whole[key]))
        : part === whole;
  const value = fc.jsonValue({ stringUnit: fc.constantFrom(...Array.from('a"\\\n\u0001{}[],:😀')) });

  fc.assert(
    fc.property(value, fc.integer({ min: 1, max: 9 }), fc.constantFrom(0, 2), (data, size, indent) => {
      const text = JSON.stringify({ data }, null, indent);
      const reader = new PartialJson();
      const seen = text.match(new RegExp(`.{1,${size}}`, "gs")).map((piece) => reader.add(piece));
      const whole = JSON.parse(text);
      expect(seen.at(-1)).toEqual(whole);
      expect(seen.filter((part) => part !== undefined && !begins(part, whole))).toEqual([]);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("a long answer is parsed far fewer times than it has pieces", () => {
  const reader = new PartialJson();
  const pieces = ['{"data":[', ...Array.from({ length: 20_000 }, () => "1,")];

  expect(pieces.filter((piece) => reader.add(piece) !== undefined).length).toBeLessThan(1000);
});
