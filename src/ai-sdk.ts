export {
  type AiSdkCallOptions,
  type AiSdkHostOptions,
  type AiSdkStep,
  answerOf,
  withCapabilities,
} from "./hosts/ai-sdk/index.js";
export type { HostOptions } from "./hosts/index.js";
