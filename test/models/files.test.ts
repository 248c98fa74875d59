import { describe, expect, test } from "vitest";
import { ResultWithFiles } from "../../src/capabilities/index.js";
import { Agent, openSessions, tool } from "../../src/index.js";
import { openModels } from "../../src/models/index.js";
import { scriptedModel } from "../../src/testing.js";
import { loopback, sendJson } from "../support/loopback.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { redirectProviders } from "./ask.js";
import { mockProviders, MODELS } from "./mock-providers.js";
import { anthropicServer } from "../support/anthropic-server.js";

const PICTURE = { data: Buffer.from("not quite a picture"), mediaType: "image/png", name: "scan.png" };
const PDF = { data: Buffer.from("%PDF-1.7 not quite"), mediaType: "application/pdf", name: "scan.pdf" };
const failureOf = (model, file) =>
  new Agent({ model, retries: 0 }).run("Read it.", { files: [file] }).catch((error) => error);

async function refusing(message) {
  return redirectProviders(
    await loopback((_, response, request) => {
      response.writeHead(request.url.includes("/api/") ? 404 : 400, { "content-type": "application/json" });
      response.end(
        JSON.stringify({ type: "error", message, error: { type: "invalid_request_error", message } }),
      );
    }),
  );
}

test.for([
  ["anthropic:claude-sonnet-4-6", true],
  ["openai:gpt-5.4-mini", true],
  ["google:gemini-3.5-flash", true],
  ["bedrock:us.anthropic.claude-sonnet-4-6", true],
  ["mistral:mistral-medium-latest", true],
  ["groq:qwen/qwen3.8-27b", false],
  ["cohere:command-a-vision-07-2025", false],
  ["xai:grok-4.7", false],
  ["ollama:gemma3", false],
])("%s is sent a picture, and a PDF if it takes one", async ([model, takesPdf]) => {
  const requests = await refusing("No.");
  const sent = (file) => JSON.stringify(requests.at(-1).body).includes(file.data.toString("base64"));

  await failureOf(model, PICTURE);
  expect(sent(PICTURE)).toBe(true);
  const { code } = await failureOf(model, PDF);

  expect([sent(PDF), code]).toEqual([takesPdf, takesPdf ? "request_refused" : "model_cannot_see"]);
  expect(await openModels(model).capacity()).toMatchObject({ takesPdf });
});

test.for([
  "Invalid content type. image_url is only supported by certain models.",
  "messages[0].content must be a string",
  "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
  "No endpoints found that support image input",
])("a model that says %j cannot see", async (message) => {
  await refusing(message);

  expect(await failureOf("groq:openai/gpt-oss-20b", PICTURE)).toMatchObject({
    code: "model_cannot_see",
    message: expect.stringContaining(message),
  });
});

test.for([
  ["bedrock:us.anthropic.claude-sonnet-4-6", { enabled: true }, true],
  ["bedrock:global.anthropic.claude-fable-5-2", { enabled: true }, true],
  ["bedrock:us.amazon.nova-pro-v1:0", undefined, true],
  ["bedrock:anthropic.claude-3-haiku-20240307-v1:0", undefined, false],
  ["bedrock:us.meta.llama4-scout-17b-instruct-v1:0", undefined, false],
])("%s is sent a PDF with the citations %j, and sees its pages: %j", async ([model, citations, takesPdf]) => {
  const requests = await refusing("No.");

  await failureOf(model, PDF);

  expect(requests[0].body.messages[0].content[0].document.citations).toEqual(citations);
  expect(await openModels(model).capacity()).toMatchObject({ takesPdf });
});

test.for([
  [
    "bedrock:x",
    "You can't include more than 5 documents in a request. Reduce the number of documents and retry your request.",
  ],
  [
    "bedrock:x",
    "The maximum document size is 4.5 MB. Reduce the size of your document and retry your request.",
  ],
  ["bedrock:x", "too many images and documents: 27 + 0 > 20"],
  [
    "anthropic:x",
    "messages.0.content.0.image.source.base64: image exceeds 5 MB maximum: 6721660 bytes > 5242880 bytes",
  ],
  ["anthropic:x", "At least one of the image dimensions exceed max allowed size: 8000 pixels"],
  ["anthropic:x", "A maximum of 100 PDF pages may be provided."],
  ["google:x", "Request payload size exceeds the limit: 20971520 bytes."],
  ["groq:x", "Too many images provided. This model supports up to 3 images"],
  ["mistral:x", "Total number of images exceeds the maximum allowed of 8."],
])("%s means that the request is too large by %j", async ([model, message]) => {
  const error = { message, type: "invalid_request_error", code: null, status: "INVALID_ARGUMENT" };
  const body = { type: "error", object: "error", param: null, code: null, message, error };
  redirectProviders(await loopback((_, response) => sendJson(response, 400, body)));

  expect((await failureOf(model, PICTURE)).code).toBe("request_too_large");
});

describe("a file that a tool returns", () => {
  const CALL = { calls: [{ tool: "see", input: {} }] };
  const showing = (file) => tool({ name: "see", execute: () => new ResultWithFiles("Page 2.", [file]) });

  test.for(MODELS)("is shown to %s once, after the result", async ([model]) => {
    const { takesPdf } = await openModels(model).capacity();
    const files = takesPdf ? [PICTURE, PDF] : [PICTURE];
    const requests = await mockProviders(files.flatMap(() => [CALL, { content: "A logo." }]));

    for (const file of files) {
      const { text } = await new Agent({ model, tools: [showing(file)] }).run("Look.");

      const [before, ...after] = JSON.stringify(requests.at(-1).body).split(file.data.toString("base64"));
      expect([text, before.includes("Page 2."), after.length]).toEqual(["A logo.", true, 1]);
    }
  });

  test.for([
    ["bedrock:us.anthropic.claude-sonnet-4-6", PICTURE, ["user", "assistant", "user"]],
    ["bedrock:us.anthropic.claude-sonnet-4-6", PDF, ["user", "assistant", "user", "assistant", "user"]],
    [
      "bedrock:us.meta.llama4-scout-17b-instruct-v1:0",
      PICTURE,
      ["user", "assistant", "user", "assistant", "user"],
    ],
    ["mistral:mistral-medium-latest", PICTURE, ["user", "assistant", "tool", "assistant", "user"]],
  ])("has a turn of its own where %s refuses it beside a result", async ([model, file, roles]) => {
    const requests = await mockProviders([CALL, { content: "A logo." }]);

    await new Agent({ model, tools: [showing(file)] }).run("Look.");

    expect(requests[1].body.messages.map(({ role }) => role)).toEqual(roles);
  });

  test("outlasts a pause and a restart, under a model that binds its thinking to the history", async () => {
    const calls = [...CALL.calls, { tool: "pay", input: {} }];
    const { requests, refusals } = await anthropicServer([{ calls }, "A logo.", "Blue."]);
    const folder = temporaryFolder();
    const tools = [showing(PICTURE), tool({ name: "pay", requiresApproval: true, execute: () => "Paid." })];
    const agent = () =>
      new Agent({ model: "anthropic:claude-sonnet-5-5", tools, sessions: openSessions(folder) });

    const { pending } = await agent().run("Look.", { session: "s" });
    await agent().resume({ session: "s", decisions: { [pending[0].id]: { approved: true } } });
    await agent().run("What colour?", { session: "s" });

    expect(refusals).toEqual([]);
    expect(requests[2].messages[2].content.map(({ type }) => type)).toEqual([
      "tool_result",
      "tool_result",
      "image",
      "text",
    ]);
  });
});

test.for([
  ["anthropic:claude-fable-5-2", 1_000_000],
  ["bedrock:us.anthropic.claude-opus-7", 1_000_000],
  ["openrouter:anthropic/claude-sonnet-6.1", 1_000_000],
  ["openai:gpt-6.2-sol", 1_000_000],
  ["google:gemini-4-carbon", 1_000_000],
  ["google:gemini-2.5-pro", 1_000_000],
  ["xai:grok-6", 256_000],
  ["groq:qwen/qwen3.6-27b", 128_000],
  ["mistral:ministral-14b-latest", 128_000],
  ["cohere:command-a-vision-07-2025", 128_000],
  ["openai:gpt-4", 8192],
  ["groq:of-no-family", 32_768],
  ["openai-compatible:qwen3", 32_768],
])("%s has a context of %i tokens, by the price list or by its family", async ([model, contextTokens]) => {
  expect(await openModels(model).capacity()).toMatchObject({ contextTokens });
});

test("the offline model cannot see", async () => {
  expect(await failureOf("offline", PICTURE)).toMatchObject({ code: "model_cannot_see" });
});

test("a session keeps its pictures for the next run", async () => {
  const folder = temporaryFolder();
  const model = scriptedModel(["A receipt.", "Nine euros."]);
  const agent = () => new Agent({ model, sessions: openSessions(folder) });

  await agent().run("What is this?", { session: "s", files: [PICTURE] });
  await agent().run("How much?", { session: "s" });

  expect(model.requests[1].messages[0].content).toMatchObject([
    { type: "file", mediaType: "image/png", data: { data: PICTURE.data.toString("base64") } },
    { type: "text", text: "What is this?" },
  ]);
});

test.for([
  [{ ...PICTURE, data: "scan.png" }, "files[0].data"],
  [{ ...PICTURE, mediaType: "png" }, "files[0].mediaType"],
  [{ ...PICTURE, filename: "a" }, "`filename`"],
])("a mistake in a file is named", async ([file, named]) => {
  expect((await failureOf("offline", file)).message).toContain(named);
});

test("a list of models has the capacity of its smallest, unless the settings say otherwise", async () => {
  const models = openModels(["anthropic:claude-sonnet-4-6", "groq:openai/gpt-oss-120b"]);

  expect(await models.capacity()).toMatchObject({
    contextTokens: 131_072,
    outputTokens: 16_384,
    takesPdf: false,
    files: { pictures: 5, pictureSide: 8000, documents: 0 },
  });
  expect(await models.capacity({ contextTokens: 8000 })).toMatchObject({
    contextTokens: 8000,
    outputTokens: 4000,
  });
});
