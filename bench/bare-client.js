// The baseline of the throughput benchmark: the same requests through the same client, with nothing checked or stored.
import { readFileSync } from "node:fs";
import { createAnthropic } from "@ai-sdk/anthropic";

const [file, modelId, concurrency] = process.argv.slice(2);
const model = createAnthropic()(modelId);
const lines = readFileSync(file, "utf8").trimEnd().split("\n").values();
const tools = [{ type: "function", name: "final_result", inputSchema: { required: ["order_id"] } }];

await Promise.all(
  Array.from({ length: Number(concurrency) }, async () => {
    for (const text of lines) {
      const { stream } = await model.doStream({
        prompt: [{ role: "user", content: [{ type: "text", text }] }],
        tools,
      });
      await stream.pipeTo(new WritableStream());
    }
  }),
);
