export { answerOf } from "./hosts/ai-sdk/answer-of.js";
export { withCapabilities } from "./hosts/ai-sdk/with-capabilities.js";
export type { HostOptions } from "./hosts/hosted-run.js";
