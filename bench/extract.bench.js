// Throughput: 3,200 documents, 16 at a time, through the real Anthropic client against a loopback server that answers
// after 100 ms. It is the whole `gedanken extract` process that is timed, from an empty store, so start-up and the
// first type count. The ideal is 160 documents a second. `shareOnceRunning` is that of the second half of the requests.
// Each row gets a request. The baseline is bare-client.js, which only makes those requests.
// Scale: `gedanken extract` on the `offline` model, and so by a mapping, with 10,000 lines of JSON and then 100,000, each into an empty store.
// Peak memory is the process's largest resident set. The run after that finds everything recorded.
import { deepStrictEqual } from "node:assert";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CLI, round } from "./measure.js";

const MODEL = "claude-sonnet-4-6";
const LATENCY_MS = 100;
const CONCURRENCY = 16;
const REPORT_MEMORY = `process.on("exit", () => require("node:fs").writeFileSync("peak", String(process.resourceUsage().maxRSS)));`;
const SCHEMA = {
  type: "object",
  description: "An order.",
  properties: {
    order_id: { type: "string" },
    placed: { type: "string", format: "date" },
    customer: { type: "string" },
    quantity: { type: "integer" },
    total: { type: "number" },
    paid: { type: "boolean" },
  },
  required: ["order_id"],
  additionalProperties: false,
};

export default async function measure() {
  return { throughput: await throughput(3200), scale: await scale(10_000, 100_000) };
}

async function throughput(documents) {
  const arrivals = [];
  const server = createServer((request, response) => {
    const number = arrivals.push(performance.now());
    void Promise.all([text(request), sleep(LATENCY_MS)]).then(([json]) => {
      const body = JSON.parse(json);
      const message = answer(body, number);
      response.setHeader("content-type", body.stream ? "text/event-stream" : "application/json");
      response.end(body.stream ? asEvents(message) : JSON.stringify(message));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env = {
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    ANTHROPIC_API_KEY: "loopback",
  };
  const args = ["--row-by-row", "--model", `anthropic:${MODEL}`, "--concurrency", String(CONCURRENCY)];
  try {
    const { seconds } = await withOrders(documents, (folder) =>
      extract(folder, { recorded: documents }, args, env),
    );
    const requests = arrivals.length;
    const later = arrivals.slice(documents / 2);
    const bare = await withOrders(documents, (folder) =>
      runNode(
        folder,
        [join(import.meta.dirname, "bare-client.js"), "orders.jsonl", MODEL, String(CONCURRENCY)],
        env,
      ),
    );
    const perSecond = documents / seconds;
    const ideal = (CONCURRENCY * 1000) / LATENCY_MS;
    return {
      documents,
      requests,
      perSecond: round(perSecond),
      shareOfIdeal: round(perSecond / ideal),
      bareClientShare: round(documents / bare.seconds / ideal),
      shareOnceRunning: round(
        ((later.length - CONCURRENCY) * 1000) / (later.at(-CONCURRENCY) - later[0]) / ideal,
      ),
    };
  } finally {
    server.close();
  }
}

async function scale(...sizes) {
  const runs = [];
  for (const documents of sizes) {
    await withOrders(documents, async (folder) => {
      const { seconds, peakMb } = await extract(folder, { recorded: documents, mapped: documents });
      const again = await extract(folder, { skipped: documents });
      runs.push({
        documents,
        seconds: round(seconds),
        peakMb: round(peakMb),
        secondsAgain: round(again.seconds),
      });
    });
  }
  const [small, large] = runs;
  return {
    runs,
    timeRatio: round(large.seconds / small.seconds),
    memoryRatio: round(large.peakMb / small.peakMb),
  };
}

/** Authors the type unless it is on offer, and answers with the order in the prompt. */
function answer({ model, messages, tools }, number) {
  const data = JSON.parse(/^\{.*\}$/m.exec(messages[0].content.at(-1).text)[0]);
  const calls = [{ name: "final_result", input: { name: "order", data } }];
  if (!JSON.stringify(tools).includes("order_id"))
    calls.unshift({
      name: "author_output_schema",
      input: { name: "order", json_schema: SCHEMA, reason: "The first order." },
    });
  return {
    id: `msg_${number}`,
    type: "message",
    role: "assistant",
    model,
    content: calls.map((call, index) => ({ type: "tool_use", id: `toolu_${number}_${index}`, ...call })),
    stop_reason: "tool_use",
    usage: { input_tokens: 1000, output_tokens: 50 },
  };
}

function asEvents({ content, stop_reason, usage, ...message }) {
  const blocks = content.flatMap(({ input, ...block }, index) => [
    { type: "content_block_start", index, content_block: { ...block, input: {} } },
    {
      type: "content_block_delta",
      index,
      delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
    },
    { type: "content_block_stop", index },
  ]);
  return [
    { type: "message_start", message: { ...message, content: [], usage } },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}

async function withOrders(count, work) {
  const folder = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
  const orders = Array.from({ length: count }, (_, index) => ({
    order_id: `A-${index}`,
    placed: new Date(Date.UTC(2026, 0, 1 + (index % 365))).toISOString().slice(0, 10),
    customer: `Customer ${index % 977}`,
    quantity: 1 + (index % 9),
    total: (index % 5000) + 0.25,
    paid: index % 3 > 0,
  }));
  writeFileSync(join(folder, "orders.jsonl"), orders.map((order) => `${JSON.stringify(order)}\n`).join(""));
  writeFileSync(join(folder, "report-memory.cjs"), REPORT_MEMORY);
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function extract(folder, expected, args = [], env = {}) {
  const command = ["--require", "./report-memory.cjs", CLI, "extract", "orders.jsonl", "--json", ...args];
  const { stdout, seconds } = await runNode(folder, command, env);
  deepStrictEqual(JSON.parse(stdout), { recorded: 0, skipped: 0, failed: [], ...expected });
  return { seconds, peakMb: Number(readFileSync(join(folder, "peak"), "utf8")) / 1024 };
}

async function runNode(cwd, args, env) {
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
  });
  return { stdout, seconds: (performance.now() - start) / 1000 };
}
