// Capabilities inside other loops. Every host is built on `HostedRun`.
export type {
  HostedCall,
  HostedResult,
  HostedRun,
  HostedRunOptions,
  HostOptions,
  PromptHostOptions,
} from "./hosted-run.js";
export { startHostedRun } from "./start-hosted-run.js";
