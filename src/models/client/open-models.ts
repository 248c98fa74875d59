import { invalidOption } from "../../base/index.js";
import { bindsThinking } from "../providers/binds-thinking.js";
import { strictest } from "../providers/provider-limits.js";
import { resolveModel } from "../providers/resolve-model.js";
import { failOver } from "./fail-over.js";
import type { Model, ModelClient } from "./model-client.js";

/** Checks the models at once. Their packages are loaded, and their keys read, when each is first asked. */
export function openModels(model: Model | readonly Model[]): ModelClient {
  const models = [model].flat().map(resolveModel);
  if (models.length === 0) throw invalidOption("The list of models is empty. Name at least one.");
  return {
    names: models.map(({ name }) => name),
    fixedTools: models.some(({ name }) => bindsThinking(name)),
    code: models.every(({ isCode }) => isCode)
      ? "all"
      : models.some(({ isCode }) => isCode)
        ? "some"
        : "none",
    async capacity({ contextTokens, maxOutputTokens } = {}) {
      const all = await Promise.all(models.map((each) => each.capacity()));
      const context = contextTokens ?? Math.min(...all.map((each) => each.contextTokens));
      const output = Math.min(Math.floor(context / 2), ...all.map((each) => each.outputTokens));
      return {
        contextTokens: context,
        outputTokens: maxOutputTokens ?? output,
        takesPdf: all.every((each) => each.takesPdf),
        holdsCalls: all.some((each) => each.holdsCalls),
        files: strictest(all.map((each) => each.files)),
      };
    },
    request: (request) => failOver(models, request),
  };
}
