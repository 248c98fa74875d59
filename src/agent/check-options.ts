import { GedankenError, isList, isObject, refuseUnknownOptions } from "../base/index.js";
import { isVerifier, toolTable } from "../capabilities/index.js";
import { checkModelSettings, checkPromptFiles } from "../models/index.js";
import type { AgentOptions, ResumeOptions, RunOptions, SharedRunOptions } from "./options.js";
import { checkPrompt, type Prompt } from "./prompt.js";
import { SessionKeeper } from "./sessions/session-keeper.js";

const SHARED = ["tools", "limits", "settings", "historyTokens", "metadata", "retries", "onEvent", "sessions"];
const AGENT = [
  "name",
  "description",
  "model",
  "instructions",
  "capabilities",
  "outputType",
  "verifiers",
  "maxRetries",
  ...SHARED,
];
const RUN = ["session", "context", "signal", ...SHARED];
const RESUME = ["decisions", "prompt", ...RUN];
const LIMITS = ["requests", "tokens", "toolCalls"];
const OWNED_BY_RUNS = [
  "prompt",
  "files",
  "source",
  "key",
  "history",
  "messages",
  "context",
  "session",
  "signal",
  "decisions",
];

export function checkAgentOptions(options: AgentOptions): void {
  const owned = OWNED_BY_RUNS.find((key) => isObject(options) && options[key] !== undefined);
  if (owned !== undefined) {
    throw new GedankenError(
      "invalid_option",
      `An agent cannot declare \`${owned}\`, which belongs to each run. Use agent.run(prompt, { session, context, signal }); a session keeps the history.`,
    );
  }
  refuseUnknownOptions(options, AGENT, "An agent");
  for (const key of ["name", "description"] as const) {
    expect(key, options[key], "a string", (value) => typeof value === "string");
  }
  const { instructions, outputType, verifiers, maxRetries } = options;
  expect("instructions", instructions, "a string or a function", (value) =>
    /string|function/.test(typeof value),
  );
  expect(
    "verifiers",
    verifiers,
    "a list of { name, check }",
    (value) => isList(value) && value.every(isVerifier),
  );
  expect("maxRetries", maxRetries, "a whole number, 0 or more", isCount);
  if (outputType === undefined && (verifiers ?? maxRetries) !== undefined) {
    throw new GedankenError(
      "invalid_option",
      "An agent's `verifiers` and `maxRetries` need its `outputType`. With DynamicOutput, give them to that.",
    );
  }
  checkShared(options);
}

export function checkRunOptions(prompt: Prompt, options: RunOptions): void {
  checkPrompt(prompt);
  refuseUnknownOptions(options, ["files", "source", "key", ...RUN], "A run");
  for (const name of ["source", "key"] as const)
    expect(name, options[name], "a string that is not empty", isText);
  checkPromptFiles(options.files ?? []);
  checkRun(options);
}

export function checkResumeOptions(options: ResumeOptions): void {
  refuseUnknownOptions(options, RESUME, "A resume");
  expect("session", options.session ?? null, "the id of the paused session", (id) => typeof id === "string");
  expect("decisions", options.decisions, "an object with a decision for each pending id", isObject);
  expect("prompt", options.prompt, "a string that is not empty", isText);
  checkRun(options);
}

function checkRun(options: RunOptions): void {
  expect("context", options.context, "an object", isObject);
  expect("signal", options.signal, "an AbortSignal", (signal) => signal instanceof AbortSignal);
  checkShared(options);
}

function checkShared({
  tools,
  limits = {},
  settings = {},
  historyTokens,
  metadata,
  retries,
  onEvent,
  sessions,
}: SharedRunOptions): void {
  toolTable(tools ?? []);
  refuseUnknownOptions(limits, LIMITS, "`limits`");
  for (const [key, limit] of Object.entries(limits)) {
    expect(
      `limits.${key}`,
      limit,
      "a whole number, or Infinity",
      (value) => isCount(value) || value === Infinity,
    );
  }
  checkModelSettings(settings);
  expect(
    "historyTokens",
    historyTokens,
    'a whole number above 0, Infinity, or "auto"',
    (value) => value === "auto" || value === Infinity || (isCount(value) && value !== 0),
  );
  expect("metadata", metadata, "an object", isObject);
  expect("retries", retries, "a whole number, 0 or more", isCount);
  expect("onEvent", onEvent, "a function", (value) => typeof value === "function");
  expect("sessions", sessions, "what openSessions() returns", (value) => value instanceof SessionKeeper);
}

function expect(name: string, value: unknown, wanted: string, fits: (value: unknown) => boolean): void {
  if (value !== undefined && !fits(value))
    throw new GedankenError("invalid_option", `Give \`${name}\` as ${wanted}.`);
}

function isText(value: unknown): boolean {
  return typeof value === "string" && /\S/.test(value);
}

function isCount(value: unknown): boolean {
  return typeof value === "number" && Number.isInteger(value) && value >= 0;
}
