import { codeOf } from "../../base/index.js";
import { resolveModel } from "../providers/resolve-model.js";
import { failOver } from "./fail-over.js";
import type { Model, ModelSettings } from "./model-client.js";

/** OpenAI takes no lower limit. */
const TINY_REPLY_TOKENS = 16;

/** Throws what a run with this model would: for its package and key, and with `ask` for one tiny request. */
export async function checkModel(
  model: Model,
  { ask, settings }: { ask: boolean; settings?: ModelSettings },
): Promise<void> {
  const resolved = resolveModel(model);
  await resolved.check();
  if (!ask || resolved.isCode) return;
  await failOver([resolved], {
    system: "",
    messages: [{ role: "user", texts: ["Reply with the word OK."] }],
    tools: [],
    settings: { ...settings, maxOutputTokens: TINY_REPLY_TOKENS },
    retries: 0,
    signal: new AbortController().signal,
    stream: false,
    onEvent() {},
  }).catch((error: unknown) => {
    // A model that reasons first uses the limit up, and has answered all the same.
    if (codeOf(error) !== "token_limit_reached") throw error;
  });
}
