// Tools, capabilities and the engine that runs them.
export { describeAccepted } from "./dynamic-output/describe-types.js";
export { DynamicOutput, type DynamicOutputOptions, soleStoreOf } from "./dynamic-output/dynamic-output.js";
export { currentType } from "./dynamic-output/judge-answer.js";
export { author, conclude, takeUnusedTypes } from "./dynamic-output/lifecycle.js";
export { unknownType } from "./dynamic-output/manage-tools.js";
export type { ProposedType } from "./dynamic-output/offer.js";
export {
  type Accepted,
  type GivenAnswer,
  type OutputPolicy,
  OutputRun,
  type OutputTool,
  type OutputToolInput,
  type ValidAnswer,
} from "./dynamic-output/output-run.js";
export { checksFailed, countFailure, MEND_ANSWER, refusalFor } from "./dynamic-output/refusals.js";
export { DYNAMIC_OUTPUT, startRun } from "./dynamic-output/start-run.js";
export type { AnswerTask, TableTask } from "./engine/answering-run.js";
export {
  type Call,
  type CallOutcome,
  type CallResult,
  errorResult,
  isWaiting,
  resultText,
  ResultWithFiles,
  Suspension,
} from "./engine/call-outcome.js";
export type {
  Answer,
  Capability,
  CapabilityEvent,
  CapabilityRun,
  InterceptedRun,
  Interceptor,
  RunInfo,
  VerifierDoubt,
  VerifierFailure,
} from "./engine/capability.js";
export { intercept, type Interceptors } from "./engine/intercept.js";
export { depthFault, prepareCall, type ReadyCall, runCall } from "./engine/run-call.js";
export {
  type CallScope,
  checkCapabilities,
  Engine,
  startCapabilities,
  type StartOptions,
} from "./engine/start-capabilities.js";
export { promoteDueFields } from "./extras/promote-fields.js";
export { fixedOutput, type OutputSchema } from "./fixed-output.js";
export type { SearchStrategy } from "./tool-search/finder.js";
export { ToolSearch, type ToolSearchOptions } from "./tool-search/tool-search.js";
export { FINAL_RESULT, invalidAnswer, offeredSchemas, parseFinalResult } from "./tools/final-result.js";
export { InputRequired } from "./tools/input-required.js";
export { type McpClient, type McpListedTool, mcpTools, type McpToolsOptions } from "./tools/mcp-tools.js";
export { judgeMended, mendHabits } from "./tools/mend-habits.js";
export { type AiSdkTools, type GivenTools, readTools } from "./tools/read-tools.js";
export { Refused, unfit } from "./tools/refusal.js";
export type { Judge } from "./tools/standard-schema.js";
export { messagesBefore, ToolContext } from "./tools/tool-context.js";
export {
  ADDS_ONLY,
  type Context,
  type Mend,
  READS_ONLY,
  type Tool,
  type ToolAnnotations,
  type ToolCallContext,
  type ToolDefinition,
} from "./tools/tool-contract.js";
export { ToolRetry } from "./tools/tool-retry.js";
export { toolTable } from "./tools/tool-table.js";
export { tool, type ToolInputOf, type ToolOptions, type ToolSchema } from "./tools/tool.js";
export { toolset, type ToolsetDefinitions, type ToolsetOptions } from "./tools/toolset.js";
export {
  AttemptsExhaustedError,
  formatFailures,
  type LastAttempt,
} from "./verifiers/attempts-exhausted-error.js";
export { verifierFor, type VerifierForOptions } from "./verifiers/verifier-for.js";
export {
  askVerifier,
  isVerifier,
  runChecks,
  runVerifiers,
  type VerifiedRun,
  type Verifier,
  type VerifierInput,
  type VerifierResult,
} from "./verifiers/verifier.js";
