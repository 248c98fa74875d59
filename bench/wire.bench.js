// What `gedanken extract` sends and has the model write, in characters of JSON, through the real Anthropic client to a
// loopback server. A rule-based stand-in answers, with the shortest tool that it is offered, and writes
// a type for each kind that it is shown.
// Batch: 100 documents of prose, of 3 kinds and about 2,000 characters each, 8 at a time into an empty store, and then
// 100 more. Sizes are multiples of the documents' own. `outsidePrefix` is what follows the last cache marker. `uncached`
// adds each prefix that Anthropic would not have in its cache, since no request with the same bytes has been answered.
// One field: the call that adds a field to a type of 30, and its result.
// BENCH_CLI=PATH/dist/cli/main.js measures another build, such as an earlier release.
import { deepStrictEqual } from "node:assert";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CLI, round } from "./measure.js";

const LATENCY_MS = 100;
const DOCUMENTS = 100;
const DOCUMENT_CHARACTERS = 2000;
const KINDS = {
  invoice: "supplier customer amount payment delivery discount currency account bank tax balance goods",
  complaint: "caller product fault refund apology warranty repair shop receipt replacement damage wait",
  minutes: "chair attendee motion vote agenda budget committee action quorum adjournment report decision",
};

export default async function measure() {
  return { ...(await inFolder(batches)), oneField: await inFolder(oneField) };
}

async function batches(folder) {
  const figures = {};
  const cache = new Set();
  for (const [batch, title] of ["emptyStore", "nextBatch"].entries()) {
    const texts = Array.from({ length: DOCUMENTS }, (_, index) => documentAt(batch * DOCUMENTS + index));
    const size = texts.join("").length;
    const tally = { requests: 0, schemasWritten: 0, sent: 0, outsidePrefix: 0, uncached: 0 };
    await extract(folder, title, texts, async (body) => {
      const prefix = JSON.stringify([body.tools, body.system]);
      const rest = JSON.stringify(body.messages).length;
      const isMarked = body.system.at(-1).cache_control !== undefined;
      tally.requests++;
      tally.outsidePrefix += rest + (isMarked ? 0 : prefix.length);
      tally.sent += prefix.length + rest;
      tally.uncached += rest + (cache.has(prefix) ? 0 : prefix.length);
      await sleep(LATENCY_MS);
      if (isMarked) cache.add(prefix);
      // The document comes last, after any excerpts of others.
      const seen = [...JSON.stringify(body.messages).matchAll(/This (\w+) has the reference (R-\d+)/g)];
      const [, name, reference] = seen.at(-1);
      const lacking = [...new Set(seen.map(([, kind]) => kind))].filter(
        (kind) => !JSON.stringify(body).includes(`${kind}_reference`),
      );
      tally.schemasWritten += lacking.length;
      const authoring = lacking.map((kind) => [
        "author_output_schema",
        { name: kind, json_schema: schemaOf(kind, KINDS[kind].split(" ")), reason: `The first ${kind}.` },
      ]);
      return [...authoring, ["final_result", { name, data: { [`${name}_reference`]: reference } }]];
    });
    for (const key of ["sent", "outsidePrefix", "uncached"]) tally[key] = round(tally[key] / size);
    figures[title] = tally;
  }
  return figures;
}

async function oneField(folder) {
  const name = "invoice";
  const fields = Object.values(KINDS).join(" ").split(" ");
  const [older, newer] = [schemaOf(name, fields.slice(0, 29)), schemaOf(name, fields.slice(0, 30))];
  writeFileSync(join(folder, "schema.json"), JSON.stringify(older));
  await gedanken(folder, ["author", name, "schema.json"]);
  await gedanken(folder, ["activate", name, "1"]);
  const reason = `This invoice states its ${fields[29]}.`;
  const changes = [{ op: "add", path: `/${fields[29]}`, schema: newer.properties[fields[29]] }];
  const figures = {};
  await extract(folder, "inbox", [documentAt(0)], ({ tools, messages }) => {
    if (messages.length > 1) {
      figures.result = JSON.stringify(messages.at(-1).content[0].content).length;
      return [["final_result", { name, data: { invoice_reference: "R-0" } }]];
    }
    const call = tools.some((tool) => tool.name === "change_output_schema")
      ? ["change_output_schema", { name, reason, changes }]
      : ["author_output_schema", { name, reason, json_schema: newer }];
    figures.call = JSON.stringify(call[1]).length;
    return [call];
  });
  return figures;
}

function schemaOf(name, fields) {
  const described = [`${name}_reference`, ...fields].map((key) => [
    key,
    { type: "string", description: `The ${key.replace("_", " ")}, as the ${name} states it.` },
  ]);
  return {
    type: "object",
    description: `One ${name}.`,
    properties: Object.fromEntries(described),
    required: [`${name}_reference`],
    additionalProperties: false,
  };
}

function documentAt(index) {
  const [name, vocabulary] = Object.entries(KINDS)[index % 3];
  const words = vocabulary.split(" ");
  let text = `This ${name} has the reference R-${index}.`;
  for (let sentence = 0; text.length < DOCUMENT_CHARACTERS; sentence++) {
    const word = (step) => words[(index + sentence * step) % words.length];
    text += `${sentence % 5 ? " " : "\n\n"}The ${word(1)} and the ${word(5)} were noted with the ${word(7)}.`;
  }
  return text;
}

/** Extracts the texts, as the files of a new folder, with a server that replies with the calls that `answer` gives. */
async function extract(folder, inbox, texts, answer) {
  mkdirSync(join(folder, inbox));
  for (const [index, text] of texts.entries()) writeFileSync(join(folder, inbox, `${index}.txt`), text);
  let count = 0;
  const respond = async (request, response) => {
    const body = await json(request);
    const calls = await answer(body);
    const content = calls.map(([name, input]) => ({ type: "tool_use", id: `toolu_${++count}`, name, input }));
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: "msg", type: "message", role: "assistant", model: body.model, content, usage };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ ...message, stop_reason: "tool_use" }));
  };
  const server = createServer((request, response) => void respond(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const { stdout } = await gedanken(
      folder,
      ["extract", inbox, "--json", "--concurrency", "8", "--model", "anthropic:claude-sonnet-4-6"],
      { ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`, ANTHROPIC_API_KEY: "loopback" },
    );
    deepStrictEqual(JSON.parse(stdout), { recorded: texts.length, skipped: 0, failed: [] });
  } finally {
    server.close();
  }
}

function gedanken(cwd, args, env = {}) {
  return promisify(execFile)(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env } });
}

async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "gedanken-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
