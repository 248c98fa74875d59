import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { context, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { Agent, extract, startHostedRun, tool } from "gedanken";
import { scriptedModel } from "gedanken/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { traced } from "../../src/base/index.js";
import { ADA, answer, author, BORN, dynamic, NAME_AND_BORN, PROMPT, requiresName } from "../hosts/hosts.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { call, collect, decide, refundTool } from "./script.js";

/** Registers the real SDK for one test. Gives a function for the spans that have ended. */
function recordSpans() {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  onTestFinished(() => {
    for (const api of [trace, context, propagation]) api.disable();
    vi.unstubAllEnvs();
  });
  return () => exporter.getFinishedSpans();
}

/** Siblings are in the order in which they ended. */
function outline(spans, parent?, indent = "") {
  return spans
    .filter((span) => span.parentSpanContext?.spanId === parent)
    .flatMap((span) => [
      indent +
        span.name +
        (span.status.code === SpanStatusCode.ERROR ? ` ! ${span.attributes["error.type"]}` : ""),
      ...outline(spans, span.spanContext().spanId, `${indent}  `),
    ]);
}

function scribe() {
  const replies = [
    author(BORN),
    answer({ born: "Ada" }),
    answer({ born: 1815 }),
    author(NAME_AND_BORN),
    answer(ADA),
  ];
  const capabilities = [dynamic({ verifiers: [requiresName] })];
  const model = scriptedModel(replies);
  return new Agent({ name: "scribe", instructions: "Mind Ada.", model, capabilities });
}

test("a run is a tree of its requests, tools, verifiers and the gate, under the caller's span", async () => {
  const spans = recordSpans();

  const { usage } = await trace.getTracer("app").startActiveSpan("request", (span) =>
    scribe()
      .run(PROMPT, { session: "s" })
      .finally(() => span.end()),
  );

  expect(outline(spans())).toEqual([
    "request",
    "  invoke_agent scribe",
    "    chat model",
    "    execute_tool author_output_schema",
    "    chat model",
    "    execute_tool final_result ! refused_unfit",
    "    chat model",
    "    execute_tool final_result ! refused_check",
    "      verify requires_name",
    "    chat model",
    "    execute_tool author_output_schema",
    "    chat model",
    "    execute_tool final_result",
    "      verify requires_name",
    "      gate person",
  ]);
  const named = (name) => spans().filter((span) => span.name === name);
  expect(named("invoke_agent scribe")[0].attributes).toMatchObject({
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": "scribe",
    "gen_ai.conversation.id": "s",
    "gen_ai.usage.output_tokens": usage.outputTokens,
    "gedanken.type.version": 2,
  });
  const requests = named("chat model");
  expect(requests[0]).toMatchObject({
    kind: SpanKind.CLIENT,
    attributes: { "gen_ai.provider.name": "scripted", "gen_ai.request.model": "model" },
  });
  expect(requests.reduce((sum, span) => sum + span.attributes["gen_ai.usage.input_tokens"], 0)).toBe(
    usage.inputTokens,
  );
  expect(
    named("verify requires_name").map(({ attributes }) => attributes["gedanken.verifier.passed"]),
  ).toEqual([false, true]);
});

const allSaid = (spans) =>
  JSON.stringify(spans.map(({ name, attributes, events, status }) => [name, attributes, events, status]));
const leaky = tool({ name: "leaky", execute: () => Promise.reject(new Error("Ada is away.")) });

test("no content is recorded unless it is asked for", async () => {
  const spans = recordSpans();
  const failing = () => new Agent({ model: scriptedModel([call("Ada"), call("leaky")]), tools: [leaky] });

  await scribe().run(PROMPT);
  await failing()
    .run(PROMPT)
    .catch(() => {});

  expect(outline(spans()).slice(-5)).toEqual([
    "invoke_agent ! tool_failed",
    "  chat model",
    "  execute_tool unknown ! refused_unfit",
    "  chat model",
    "  execute_tool leaky ! tool_failed",
  ]);
  expect(allSaid(spans())).not.toMatch(/Ada|"1815|born|declare/);
});

test("content has the conventions' form", async () => {
  const spans = recordSpans();
  vi.stubEnv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true");

  await scribe().run(PROMPT);

  const { attributes } = spans().findLast(({ name }) => name === "chat model");
  expect(JSON.parse(attributes["gen_ai.input.messages"]).slice(0, 3)).toMatchObject([
    { role: "user", parts: [{ type: "text" }, { type: "text", content: PROMPT }] },
    { role: "assistant", parts: [{ type: "tool_call", name: "author_output_schema" }] },
    { role: "tool", parts: [{ type: "tool_call_response", response: expect.stringContaining("person v1") }] },
  ]);
  expect(JSON.parse(attributes["gen_ai.output.messages"])).toMatchObject([
    { finish_reason: "tool_call", parts: [{ arguments: { data: ADA } }] },
  ]);
  expect(allSaid(spans())).toContain("declare a 'name' field");
});

test("a span has the prompt as an interceptor has redacted it, and not the restored result", async () => {
  const spans = recordSpans();
  vi.stubEnv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true");
  const hooks = { prompt: () => "[person]", text: () => "Ada" };
  const capabilities = [{ name: "redaction", start: () => ({}), intercept: () => hooks }];

  const { text } = await new Agent({ model: scriptedModel(["[person]"]), capabilities }).run("Ada");

  expect(text).toBe("Ada");
  expect(spans().at(-1).attributes["gen_ai.input.messages"]).toContain("[person]");
  expect(allSaid(spans())).not.toContain("Ada");
});

test("a retry, a specialist, a pause and a stream each show as what they are", async () => {
  const spans = recordSpans();
  const busy = scriptedModel(() => Promise.reject({ statusCode: 529, message: "Overloaded" }), {
    id: "busy",
  });
  const billing = new Agent({
    name: "billing",
    model: scriptedModel([call("refund", { amount: 1 }), "Paid."]),
    tools: [refundTool().refund],
  });
  const model = [busy, scriptedModel([call("billing", { prompt: "Pay." }), "Done."])];
  const agent = new Agent({ name: "desk", model, retries: 0, tools: [billing.asTool()] });

  await collect(agent.stream(decide(await agent.run("Go."), { approved: true })));

  expect(outline(spans())).toEqual([
    "invoke_agent desk",
    "  chat busy ! overloaded",
    "  chat model",
    "  execute_tool billing",
    "    invoke_agent billing",
    "      chat model",
    "      execute_tool refund",
    "invoke_agent desk",
    "  invoke_agent billing",
    "    execute_tool refund",
    "    chat model",
    "  chat model",
  ]);
  expect(spans().filter(({ attributes }) => attributes["gedanken.paused"])).toHaveLength(4);
});

test("an extraction has a run for each document, however they are scheduled", async () => {
  const spans = recordSpans();
  const folder = temporaryFolder();
  for (let at = 0; at < 6; at++)
    writeFileSync(join(folder, `${at}.json`), JSON.stringify({ who: "Ada", at }));

  await extract(folder, { store: temporaryFolder(), concurrency: 2 });

  const lines = outline(spans());
  expect(lines.filter((line) => !line.startsWith("    "))).toEqual([
    "invoke_workflow extract",
    ...Array(6).fill("  invoke_agent extract"),
  ]);
  expect(lines.filter((line) => line.startsWith("      gate "))).toHaveLength(1);
  expect(allSaid(spans())).not.toContain("Ada");
});

test("in another loop, tools, verifiers and the gate have spans", async () => {
  const spans = recordSpans();
  const run = await startHostedRun([dynamic({ verifiers: [requiresName] })]);

  for (const { calls } of [author(NAME_AND_BORN), answer(ADA)]) await run.call(calls[0]);

  expect(outline(spans())).toEqual([
    "execute_tool author_output_schema",
    "execute_tool final_result",
    "  verify requires_name",
    "  gate person",
  ]);
});

test("when it is off, nothing is described and the work's own promise comes back", () => {
  const [done, describe] = [Promise.resolve(), vi.fn()];

  expect(traced(() => done, describe)).toBe(done);
  recordSpans();
  vi.stubEnv("GEDANKEN_TRACING", "off");
  expect(traced(() => done, describe)).toBe(done);

  expect(describe).not.toHaveBeenCalled();
});
