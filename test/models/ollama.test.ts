import { Agent, DynamicOutput, openStore } from "gedanken";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { openModels } from "../../src/models/index.js";
import { describeOllama, startOllama } from "../support/ollama.js";
import { temporaryFolder } from "../support/temporary-folder.js";
import { failureOf, setVariables } from "./ask.js";

describeOllama("a real Ollama", () => {
  let ollama;
  /** The bodies that were sent to /api/chat. */
  let sent;
  const realFetch = fetch;
  const saying = (text) => ({ tools: [], messages: [{ role: "user", texts: [text] }] });

  /** The prompt that the model is shown for a request. */
  async function rendered(body) {
    const debug = { ...body, stream: false, _debug_render_only: true };
    const response = await realFetch(`${ollama.url}/api/chat`, {
      method: "POST",
      body: JSON.stringify(debug),
    });
    return (await response.json())._debug_info.rendered_template;
  }

  beforeAll(async () => void (ollama = await startOllama()));
  afterAll(() => ollama?.stop());
  beforeEach(() => {
    sent = [];
    setVariables({ OLLAMA_BASE_URL: `${ollama.url}/v1` });
    vi.stubGlobal("fetch", (url, init) => {
      if (url.endsWith("/api/chat")) sent.push(JSON.parse(init.body));
      return realFetch(url, init);
    });
    onTestFinished(() => void vi.unstubAllGlobals());
  });

  test("reads all of a prompt that is larger than its default context, and than our first guess", async () => {
    const agent = new Agent({ model: "ollama:plain", settings: { maxOutputTokens: 1 } });

    const { usage } = await agent.run("x".repeat(9000)).catch((error) => error);

    expect(usage.inputTokens).toBeGreaterThan(9000);
    expect(sent.map(({ options }) => options.num_ctx)).toEqual([8192, 16_384]);
  });

  test("says that a prompt does not fit the model", async () => {
    expect(await failureOf("ollama:small", saying("x".repeat(2000)))).toMatchObject({
      code: "request_too_large",
      message: expect.stringContaining("1024 tokens"),
    });
    expect(await openModels("ollama:small").capacity()).toMatchObject({
      contextTokens: 1024,
      outputTokens: 512,
      takesPdf: false,
    });
  });

  test.each(["plain", "tools"])(
    "has even the random model %s fill a type, at the first request",
    async (id) => {
      const outputType = z.object({
        paid: z.boolean(),
        currency: z.enum(["EUR", "USD"]),
        lines: z.object({ kind: z.literal("a") }),
      });

      const result = await new Agent({ model: `ollama:${id}`, outputType, settings: { seed: 1 } }).run(
        "An invoice",
      );

      expect(outputType.parse(result.output)).toEqual(result.output);
      expect(result.usage.requests).toBe(1);
    },
  );

  test("shows the model the whole schema, and survives what its grammars cannot hold", async () => {
    const wide = Array.from({ length: 150 }, (_, index) => [`field_number_${index}`, { type: "string" }]);
    const properties = {
      code: { type: "string", pattern: "^\\d{3}$", maxLength: 5000 },
      day: { type: "string", format: "date" },
      either: { oneOf: [{ const: "on" }, { type: "integer" }], not: { const: 0 } },
      ...Object.fromEntries(wide),
    };
    const store = openStore(temporaryFolder());
    await store.author("form", { type: "object", properties });
    await store.activate("form", 1);
    const capabilities = [new DynamicOutput({ store })];

    const failure = await new Agent({ model: "ollama:tools", capabilities, settings: { maxOutputTokens: 2 } })
      .run("A form")
      .catch((error) => error);

    expect(failure.code).toBe("token_limit_reached");
    const prompt = await rendered(sent.at(-1));
    for (const keyword of ['"pattern":"^\\\\d{3}$"', '"format":"date"', '"not":{', "field_number_149"])
      expect(prompt).toContain(keyword);
  });

  test("shows the whole schema of an ordinary tool too", async () => {
    const inputSchema = {
      type: "object",
      properties: { day: { type: "string", format: "date" }, any: true },
    };

    await failureOf("ollama:tools", {
      tools: [{ name: "book", description: "Book.", inputSchema }],
      settings: { maxOutputTokens: 1 },
    });

    expect(sent[0].tools).toHaveLength(1);
    expect(await rendered(sent[0])).toContain('"format":"date"');
  });

  test("refuses a picture for a model without vision, which the server would drop", async () => {
    const files = [{ data: Buffer.from("png"), mediaType: "image/png" }];

    await expect(new Agent({ model: "ollama:plain" }).run("Look", { files })).rejects.toMatchObject({
      code: "model_cannot_see",
    });
  });

  test("says how to get a model that is missing", async () => {
    expect(await failureOf("ollama:absent")).toMatchObject({
      code: "unknown_model",
      message: expect.stringContaining("ollama pull absent"),
    });
  });
});
