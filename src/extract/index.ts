// From documents to records.
export { defineConfig, type GedankenConfig } from "./config.js";
export { diagnose } from "./diagnose.js";
export { type DryRun, dryRun } from "./dry-run.js";
export { DATE_ORDERS, DEFAULT_CONCURRENCY, type ExtractOptions } from "./extract-options.js";
export type {
  ExtractedType,
  ExtractEvent,
  ExtractProgress,
  ExtractResult,
  ExtractUsage,
  StopReason,
} from "./extract-result.js";
export { extract } from "./extract.js";
export { FailureExplainer, REQUESTS_AN_ANSWER } from "./failure-explainer.js";
export { watchInputs, type WatchOptions } from "./watch/watch-inputs.js";
