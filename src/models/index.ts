// Model clients, providers and the history that they are sent.
export { type MessageFile, type PromptFile, toMessageFile } from "../base/index.js";
export { checkModel } from "./client/check-model.js";
export { checkModelSettings } from "./client/check-settings.js";
export { ModelsFailed } from "./client/fail-over.js";
export { checkPromptFiles, filesIn } from "./client/files.js";
export {
  type AssistantMessage,
  type AssistantPart,
  type Message,
  textOf,
  type ToolCall,
  type ToolMessage,
  type ToolResult,
  type UserMessage,
} from "./client/history.js";
export type {
  MendEvent,
  Model,
  ModelCapacity,
  ModelClient,
  ModelEvent,
  ModelReply,
  ModelRequest,
  ModelSettings,
} from "./client/model-client.js";
export { openModels } from "./client/open-models.js";
export { renderPrompt } from "./client/render-prompt.js";
export { parseArguments } from "./client/reply-builder.js";
export { isPausedTurn, throwIfUnusable } from "./client/stop-reason.js";
export { sumTokens, type TokenUsage } from "./client/token-usage.js";
export { modelAttributes, usageAttributes } from "./client/trace-attempt.js";
export { presentDocument } from "./document-prompt.js";
export { bindsThinking } from "./providers/binds-thinking.js";
export { estimateTokens, listedCapacity } from "./providers/capacity.js";
export { estimateCost, priceOf } from "./providers/prices.js";
export { modelName } from "./providers/resolve-model.js";
export { schemaFitter } from "./providers/schema-fitter.js";
export {
  type ScriptedModel,
  scriptedModel,
  type ScriptedReplier,
  type ScriptedReply,
  type ScriptedRequest,
} from "./scripted-model.js";
