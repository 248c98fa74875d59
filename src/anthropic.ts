export { type AnthropicRun, type AnthropicRunOptions, startRun } from "./hosts/anthropic/start-run.js";
