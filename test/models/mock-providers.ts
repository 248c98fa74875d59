import { LLMock } from "@copilotkit/aimock";
import { onTestFinished, vi } from "vitest";
import { redirectProviders } from "./ask.js";

export const MODELS = [
  ["anthropic:claude-sonnet-4-6", "api.anthropic.com"],
  ["openai:gpt-5.4-mini", "api.openai.com"],
  ["google:gemini-2.5-flash", "generativelanguage.googleapis.com"],
  ["bedrock:us.amazon.nova-pro-v1:0", "bedrock-runtime.us-east-1.amazonaws.com"],
  ["groq:llama-3.3-70b-versatile", "api.groq.com"],
  ["mistral:mistral-large-latest", "api.mistral.ai"],
  ["cohere:command-a-03-2025", "api.cohere.com"],
  ["xai:grok-4", "api.x.ai"],
  ["ollama:llama3.2", "localhost:11434"],
  ["openrouter:qwen/qwen3.8-27b", "openrouter.ai"],
];

/** Plays the replies in whichever provider's format is asked for. */
export async function mockProviders(replies) {
  const mock = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 60 });
  const left = [...replies];
  mock.on({ predicate: () => true }, () => {
    const { calls, ...other } = left.shift();
    return calls
      ? {
          toolCalls: calls.map((call) => ({ name: call.tool, arguments: JSON.stringify(call.input) })),
          ...other,
        }
      : other;
  });
  const url = await mock.start();
  onTestFinished(() => mock.stop());
  const requests = redirectProviders(url);
  const redirected = fetch;
  // The mock's reasoning items lack the status that xAI's have, and its text blocks the empty text that Cohere's start with.
  vi.stubGlobal("fetch", async (address, init) => {
    const response = await redirected(address, init);
    if (!/x\.ai|cohere/.test(address)) return response;
    const text = (await response.text())
      .replaceAll('"type":"reasoning",', '$&"status":"completed",')
      .replaceAll('{"type":"text"}', '{"type":"text","text":""}');
    return new Response(text, response);
  });
  return requests;
}
