import { expect, test } from "vitest";
import { partWeigher } from "../../src/extract/parts/part-sizes.js";
import { openModels } from "../../src/models/index.js";
import { pdf, png, SCAN } from "../documents/make-files.js";
import { redirectProviders, setVariables } from "../models/ask.js";
import { mockProviders } from "../models/mock-providers.js";
import { functionCall, sendDeltas } from "../support/chat-completions.js";
import { loopback, sendJson } from "../support/loopback.js";
import { answerCall } from "../support/store.js";
import { ORDER, project } from "./support.js";

const ANSWER = answerCall("order", { id: "o1" });
const sendAnswer = (response) =>
  sendDeltas(response, [{ tool_calls: [functionCall(ANSWER.tool, JSON.stringify(ANSWER.input))] }]);
const countIn = (body, pattern) => JSON.stringify(body).match(pattern)?.length ?? 0;
const sum = (counts) => counts.reduce((total, count) => total + count, 0);

async function extracted(name, content, options) {
  const { activate, run } = project({ [name]: content });
  await activate("order", ORDER);
  return run(options);
}

function mailWithPictures(count) {
  const picture = (_, index) =>
    `--b\nContent-Type: image/png\nContent-Disposition: attachment; filename=${index}.png\nContent-Transfer-Encoding: base64\n\n${png(800 + index, 800).toString("base64")}\n`;
  const pictures = Array.from({ length: count }, picture).join("");
  return `Subject: Order\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nOrder o1\n${pictures}--b--\n`;
}

test("a scan goes to Bedrock in parts of five documents at most", async () => {
  const requests = await mockProviders(Array(22).fill({ calls: [ANSWER] }));

  const result = await extracted("a.pdf", pdf(Array(22).fill(SCAN)), {
    model: "bedrock:us.anthropic.claude-sonnet-4-6",
  });

  expect(result).toMatchObject({ recorded: 1, failed: [] });
  const counts = requests.map(({ body }) => countIn(body, /"document":/g));
  expect(Math.max(...counts)).toBeLessThanOrEqual(5);
  expect(sum(counts)).toBeGreaterThan(5);
});

test.each([
  ["groq:meta-llama/llama-4-scout-17b-16e-instruct", 5],
  ["groq:qwen/qwen3.8-27b", 3],
  ["mistral:mistral-medium-latest", 8],
])("nine pictures go to %s %i at a time at most", async (model, limit) => {
  const requests = await mockProviders(Array(9).fill({ calls: [ANSWER] }));

  expect(await extracted("a.eml", mailWithPictures(9), { model })).toMatchObject({ recorded: 1 });

  const counts = requests.map(({ body }) => countIn(body, /data:image/g));
  expect(Math.max(...counts)).toBeLessThanOrEqual(limit);
  expect(sum(counts)).toBe(9);
});

test("files that pass the limit of bytes only together do not share a part", async () => {
  const capacity = await openModels("google:gemini-3.5-flash").capacity();
  const attachments = [1, 2, 3].map((firstPage) => ({
    mediaType: "application/pdf",
    file: "f",
    firstPage,
    pages: 1,
  }));
  const whole = { text: "", attachments, files: { f: "A".repeat(24e6) } };
  const weights = [{ ...whole, attachments: attachments.slice(1) }, whole].map(partWeigher(whole, capacity));

  expect(weights).toEqual([3200, Infinity]);
});

test("a part that is refused for its pictures, under a limit that we did not know, is split", async () => {
  const accepted = [];
  setVariables({ OPENAI_COMPATIBLE_BASE_URL: "http://127.0.0.1" });
  const message = "Too many images provided. This model supports up to 4 images";
  redirectProviders(
    await loopback((body, response) => {
      const count = countIn(body, /data:image/g);
      if (count > 4) return sendJson(response, 400, { error: { message } });
      accepted.push(count);
      sendAnswer(response);
    }),
  );

  const result = await extracted("a.pdf", pdf(Array(8).fill(SCAN)), {
    model: "openai-compatible:qwen",
    settings: { contextTokens: 100_000 },
  });

  expect([result.recorded, sum(accepted)]).toEqual([1, 8]);
});

test.each([
  ["openrouter:google/gemini-3.5-flash", 3000, 1],
  ["openrouter:google/gemini-3.5-flash", 300, 0],
  ["openrouter:qwen/qwen3.8-27b", 3000, 0],
])("silence from %s on %i words leaves %i recorded, in parts", async (model, words, recorded) => {
  const wordsIn = (body) => countIn(body, /lorem/g);
  const requests = redirectProviders(
    await loopback((body, response) => wordsIn(body) < words * 0.75 && sendAnswer(response)),
  );

  const result = await extracted("a.txt", "lorem ".repeat(words), { model, settings: { silenceMs: 500 } });

  expect(result.recorded).toBe(recorded);
  expect(requests.some(({ body }) => wordsIn(body) < words)).toBe(recorded === 1);
});

test("a document that OpenRouter flags fails alone", async () => {
  const error = { code: 403, message: "Your chosen model requires moderation and your input was flagged" };
  redirectProviders(
    await loopback((body, response) =>
      countIn(body, /rude/g) > 0 ? sendJson(response, 403, { error }) : sendAnswer(response),
    ),
  );
  const { activate, run } = project({ "a.txt": "A rude order.", "b.txt": "Order o1." });
  await activate("order", ORDER);

  expect(await run({ model: "openrouter:x", concurrency: 1 })).toMatchObject({
    recorded: 1,
    failed: [{ reason: expect.stringContaining("content filter") }],
  });
});
