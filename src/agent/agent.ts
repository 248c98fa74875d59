import { isList } from "../base/index.js";
import {
  checkCapabilities,
  fixedOutput,
  type GivenTools,
  readTools,
  type Tool,
} from "../capabilities/index.js";
import { openModels } from "../models/index.js";
import { type AgentCard, agentCard, type CardOptions } from "./agent-card.js";
import { checkAgentOptions, checkResumeOptions, checkRunOptions } from "./check-options.js";
import { conductRun, type Task } from "./conduct-run.js";
import { type DelegateOptions, delegateTo } from "./delegate.js";
import type { AgentOptions, ResumeOptions, RunOptions } from "./options.js";
import type { Prompt } from "./prompt.js";
import type { AgentSetup } from "./run.js";
import type { RunEvent } from "./run-event.js";
import type { RunResult } from "./run-result.js";
import { openSessions } from "./sessions/open-sessions.js";
import type { Sessions } from "./sessions/sessions.js";
import { streamRun } from "./stream-run.js";

/** A model with instructions, tools and capabilities. It keeps nothing of a run, so one serves any number at once. */
export class Agent<Output = unknown> {
  readonly name: string | undefined;
  readonly description: string;
  readonly sessions: Sessions;
  readonly #setup: AgentSetup;

  constructor(given: AgentOptions<Output, GivenTools> = {}) {
    const options = withToolsRead(given as AgentOptions);
    checkAgentOptions(options);
    const {
      name,
      description,
      instructions = "",
      model = "offline",
      capabilities = [],
      outputType,
      verifiers,
      maxRetries,
      ...shared
    } = options;
    checkCapabilities(capabilities);
    this.name = name;
    this.description = description ?? (typeof instructions === "string" ? instructions : "");
    this.sessions = shared.sessions ?? openSessions();
    this.#setup = {
      ...shared,
      name,
      description: this.description,
      instructions,
      models: openModels(model),
      capabilities:
        outputType === undefined
          ? capabilities
          : [...capabilities, fixedOutput(outputType, { verifiers, maxRetries })],
      sessions: this.sessions,
    };
  }

  /** Completes or pauses. A run that cannot finish throws a `GedankenError`, and leaves its session as it was. */
  async run(prompt: Prompt, options: RunOptions<Output, GivenTools> = {}): Promise<RunResult<Output>> {
    return (await conductRun(this.#setup, runTask(prompt, options as RunOptions))) as RunResult<Output>;
  }

  /**
   * Goes on with a paused run. If the decisions are refused, nothing runs and the pause stays open.
   * Otherwise the pause is spent, and the session keeps the calls' results even if the run then fails.
   */
  async resume(options: ResumeOptions<Output, GivenTools>): Promise<RunResult<Output>> {
    return (await conductRun(this.#setup, resumeTask(options as ResumeOptions))) as RunResult<Output>;
  }

  /** A run or a resume as events, the last of which is its result. Leaving the loop early aborts it. */
  stream(prompt: Prompt, options?: RunOptions<Output, GivenTools>): AsyncGenerator<RunEvent<Output>, void>;
  stream(resume: ResumeOptions<Output, GivenTools>): AsyncGenerator<RunEvent<Output>, void>;
  stream(
    first: Prompt | ResumeOptions<Output, GivenTools>,
    options: RunOptions<Output, GivenTools> = {},
  ): AsyncGenerator<RunEvent, void> {
    const task =
      typeof first === "object" && !isList(first)
        ? resumeTask(first as ResumeOptions)
        : runTask(first, options as RunOptions);
    return streamRun(this.#setup, task);
  }

  /** This agent as a specialist that another can call with a prompt. */
  asTool(options: DelegateOptions = {}): Tool<{ prompt: string }> {
    return delegateTo(this.#setup, options);
  }

  /** The A2A agent card, for the URL at which you serve this agent. */
  card(url: string, options: CardOptions = {}): AgentCard {
    return agentCard(this.#setup, url, options);
  }
}

function runTask(prompt: Prompt, given: RunOptions): Task {
  const options = withToolsRead(given);
  checkRunOptions(prompt, options);
  return { kind: "run", prompt, options };
}

/** Options that are no object are left to the checks. */
function withToolsRead<Options extends { readonly tools?: GivenTools }>(options: Options): Options {
  return options?.tools === undefined ? options : { ...options, tools: readTools(options.tools) };
}

function resumeTask(given: ResumeOptions): Task {
  const options = withToolsRead(given);
  checkResumeOptions(options);
  return { kind: "resume", options };
}
