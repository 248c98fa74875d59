// Capabilities inside the AI SDK's loop. Each host is a door of its own, so that only its SDK loads.
export { type AiSdkStep, answerOf } from "./answer-of.js";
export { type AiSdkCallOptions, type AiSdkHostOptions, withCapabilities } from "./with-capabilities.js";
