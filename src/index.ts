export { Agent } from "./agent/agent.js";
export { openSessions } from "./agent/sessions/open-sessions.js";
export type {
  Answer,
  Capability,
  CapabilityEvent,
  CapabilityRun,
  RunInfo,
  VerifierFailure,
} from "./capabilities/capability.js";
export { AttemptsExhaustedError } from "./capabilities/dynamic-output/attempts-exhausted-error.js";
export { DynamicOutput, type DynamicOutputOptions } from "./capabilities/dynamic-output/dynamic-output.js";
export type { Verifier, VerifierInput, VerifierResult } from "./capabilities/dynamic-output/verifier.js";
export type { OutputSchema } from "./capabilities/fixed-output.js";
export { tool } from "./capabilities/tool.js";
export type { Context, Tool, ToolCallContext, ToolDefinition } from "./capabilities/tool-contract.js";
export { ToolRetry } from "./capabilities/tool-retry.js";
export { ToolSearch } from "./capabilities/tool-search/tool-search.js";
export { checkCompatibility, type Compatibility } from "./evolution/check-compatibility.js";
export { diffSchemas } from "./evolution/diff-schemas.js";
export type { Migration, MigrationStep } from "./evolution/migration.js";
export type { Model, ModelSettings } from "./models/model-client.js";
export { GedankenError } from "./schema/gedanken-error.js";
export { generateModule } from "./schema/generate-module.js";
export type { Issue, Verdict } from "./schema/issue.js";
export type { JsonObject, JsonValue } from "./schema/json.js";
export type { JsonSchema, SchemaObject } from "./schema/json-schema.js";
export { lintSchema } from "./schema/lint-schema.js";
export { loadModule } from "./schema/load-module.js";
export type { LoadedModule, OutputType } from "./schema/output-type.js";
export { ToolIndex } from "./search/tool-index.js";
export type { GateSettings, Version } from "./store/manifest.js";
export { openStore } from "./store/open-store.js";
export type {
  ActivateOptions,
  Activation,
  AuthorOptions,
  LogEntry,
  Store,
  StoreRecord,
  WatchEvent,
} from "./store/store.js";
