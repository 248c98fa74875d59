// The agent loop, with its pauses and sessions.
export type { AgentCard, CardOptions } from "./agent-card.js";
export { AgentRegistry } from "./agent-registry.js";
export { Agent } from "./agent.js";
export { conductRun } from "./conduct-run.js";
export type { DelegateOptions } from "./delegate.js";
export { joinListeners } from "./listeners.js";
export type {
  AgentOptions,
  Decision,
  Decisions,
  Limits,
  ResumeOptions,
  RunOptions,
  SharedRunOptions,
} from "./options.js";
export { type PartialOutput, partialReader } from "./partial-output.js";
export type { Prompt, PromptMessage } from "./prompt.js";
export type { RunEvent } from "./run-event.js";
export type { CompletedRun, PausedRun, PendingCall, RunResult, Usage } from "./run-result.js";
export { openSessions } from "./sessions/open-sessions.js";
export type { Session, Sessions } from "./sessions/sessions.js";
