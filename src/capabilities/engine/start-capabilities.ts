import { GedankenError, isList, isObject, type JsonObject } from "../../base/index.js";
import type { Refusal } from "../tools/refusal.js";
import type { Tool, ToolCallContext, ToolDefinition } from "../tools/tool-contract.js";
import { toolTable } from "../tools/tool-table.js";
import type { AnsweringRun, AnswerTask } from "./answering-run.js";
import { type Call, type CallOutcome, type CallResult, isWaiting, refusedResult } from "./call-outcome.js";
import type { Answer, Capability, RunInfo } from "./capability.js";
import { RepeatGuard } from "./repeat-guard.js";
import { prepareCall, type ReadyCall, runCall } from "./run-call.js";
import { startGuarded } from "./start-guarded.js";
import { traceCall } from "./trace-call.js";

const DEFERRED: CallOutcome = { kind: "deferred" };

export interface StartOptions extends Omit<RunInfo, "state" | "sessionState"> {
  /** What `Engine.state()` gave when this run paused. */
  readonly state?: JsonObject;
  /** What `Engine.state()` gave when the session's last run completed. */
  readonly sessionState?: JsonObject;
}

/** What the calls of one reply share. */
export type CallScope = Omit<ToolCallContext, "callId">;

/** Starts the capabilities for one run. Our loop and every host drive them through what this gives. */
export async function startCapabilities(
  capabilities: readonly Capability[],
  { tools = [], state, sessionState, ...info }: StartOptions,
): Promise<Engine> {
  checkCapabilities(capabilities);
  const runs = new Map<string, AnsweringRun>();
  for (const capability of capabilities) {
    const { name } = capability;
    const own = (all: JsonObject = {}) => (Object.hasOwn(all, name) ? all[name] : undefined);
    runs.set(
      name,
      await startGuarded(capability, { ...info, tools, state: own(state), sessionState: own(sessionState) }),
    );
  }
  return new Engine(runs, tools, info.emit);
}

export function checkCapabilities(capabilities: readonly Capability[]): void {
  const isCapability = (value: unknown) =>
    isObject(value) && typeof value.name === "string" && typeof value.start === "function";
  if (!isList(capabilities) || !capabilities.every(isCapability)) {
    throw new GedankenError("invalid_option", "Give `capabilities` as a list of { name, start }.");
  }
  const twice = capabilities.map(({ name }) => name).find((name, at, names) => names.indexOf(name) < at);
  if (twice !== undefined) {
    throw new GedankenError(
      "invalid_option",
      `Two capabilities are named ${twice}. Keep one, or rename one.`,
    );
  }
}

/** The capabilities and tools of one run, as one. */
export class Engine {
  /** For the system prompt; empty if there are none. */
  readonly instructions: string;
  /** The same, in short. */
  readonly summary: string;
  /** To send once, ahead of the prompt. */
  readonly briefings: readonly string[];
  readonly #runs: ReadonlyMap<string, AnsweringRun>;
  readonly #tools: readonly Tool[];
  readonly #emit: RunInfo["emit"];
  readonly #repeats = new RepeatGuard();
  #refusal: Refusal | undefined;

  constructor(runs: ReadonlyMap<string, AnsweringRun>, tools: readonly Tool[], emit: RunInfo["emit"]) {
    this.#emit = emit;
    this.#runs = runs;
    this.#tools = tools;
    this.instructions = [...runs.values()].flatMap((run) => run.instructions || []).join("\n\n");
    this.summary = [...runs.values()].flatMap((run) => run.summary || run.instructions || []).join("\n\n");
    this.briefings = [...runs.values()].flatMap((run) => run.briefing || []);
  }

  /** The tools as they are now, by the names that a model sees. */
  tools(): Map<string, Tool> {
    return toolTable([...this.#tools, ...[...this.#runs.values()].flatMap((run) => run.tools?.() ?? [])]);
  }

  /** What to send with the next request. */
  definitions(tools: ReadonlyMap<string, Tool> = this.tools()): ToolDefinition[] {
    return [...tools].map(([name, { description, inputSchema }]) => ({ name, description, inputSchema }));
  }

  /** Finds the call's tool and checks its arguments, and runs nothing. */
  async prepare({ tool: name, input, fault }: Call, tools = this.tools()): Promise<ReadyCall | CallResult> {
    if (fault !== undefined) return refusedResult(fault);
    const tool = tools.get(name) ?? [...tools.values()].find((each) => each.name === name);
    if (tool !== undefined) return prepareCall(tool, input);
    return refusedResult(
      `There is no tool named ${name}. The tools are: ${[...tools.keys()].join(", ") || "none"}.`,
    );
  }

  /** Tells the capabilities that the calls which follow belong to one reply. `runAll` does this itself. */
  beginReply(calls: readonly Call[]): void {
    for (const run of this.#runs.values()) run.beginReply?.(calls);
  }

  /** Runs one call, for a host that orders the calls of a reply itself. */
  async run(call: Call, scope: CallScope): Promise<CallOutcome> {
    return this.#runPrepared(call, await this.prepare(call), scope);
  }

  async #runPrepared(call: Call, ready: ReadyCall | CallResult, scope: CallScope): Promise<CallOutcome> {
    const { id } = call;
    if (ready.kind !== "ready") {
      // A name that the model made up would be content, and would have no bound on its values.
      const known = this.tools().get(call.tool)?.name ?? "unknown";
      return traceCall({ ...call, tool: known }, async () => ready);
    }
    for (const mend of ready.mends) this.#emit({ kind: "mend", id, ...mend });
    return runCall(ready, { ...scope, callId: id });
  }

  /** Runs the calls of one reply side by side, then its `final` ones in turn. Gives them back in their order. */
  async runAll<Made extends Call>(
    calls: readonly Made[],
    scope: CallScope,
    onOutcome?: (call: Made, outcome: CallOutcome) => void,
  ): Promise<{ call: Made; outcome: CallOutcome }[]> {
    const tools = this.tools();
    this.beginReply(calls);
    const steps = await Promise.all(
      calls.map(async (call) => ({ call, ready: await this.prepare(call, tools), outcome: DEFERRED })),
    );
    const settle = async (step: (typeof steps)[number]) => {
      const { call, ready } = step;
      step.outcome = await this.#runPrepared(call, ready, scope);
      onOutcome?.(call, step.outcome);
    };
    await Promise.all(steps.filter(({ ready }) => ready.kind !== "ready" || !ready.tool.final).map(settle));
    for (const step of steps.filter(({ outcome }) => outcome === DEFERRED)) {
      if (!steps.some(({ outcome }) => isWaiting(outcome))) await settle(step);
    }
    this.endReply(
      calls,
      steps.map(({ outcome }) => outcome),
    );
    return steps.map(({ call, outcome }) => ({ call, outcome }));
  }

  /** Throws `limit_exceeded` if the model keeps sending a reply that was refused. `runAll` does this itself. */
  endReply(calls: readonly Call[], outcomes: readonly CallOutcome[]): void {
    [this.#refusal] = outcomes.flatMap((outcome) => (outcome.kind === "result" && outcome.refusal) || []);
    if (!outcomes.some(isWaiting) && this.answer() === undefined)
      this.#repeats.noteCalls(calls, this.#refusal);
  }

  /** Undefined if no built-in capability takes an answer in this run. */
  task(): AnswerTask | undefined {
    const task = [...this.#runs.values()].find((run) => run.task !== undefined)?.task?.();
    return task && { ...task, refusal: this.#refusal };
  }

  /** Ask once the calls of a reply have run, and after `finish`. */
  answer(): Answer | undefined {
    return [...this.#runs.values()].map((run) => run.answer?.()).find((answer) => answer !== undefined);
  }

  /** The model replied in text alone. Gives the message that sends it back to work, if any capability has one. */
  async finish(text: string): Promise<string | undefined> {
    // One that can answer may commit its work when it lets the run end, so it is asked when no other objects.
    const answersLast = [...this.#runs.values()].sort(
      (a, b) => Number(a.answer !== undefined) - Number(b.answer !== undefined),
    );
    for (const run of answersLast) {
      const objection = await run.finish?.(text);
      if (objection === undefined) continue;
      if (this.task()?.allowText === false) this.#repeats.noteText();
      return objection;
    }
    return undefined;
  }

  /** By the name of each capability that keeps any. */
  state(): JsonObject {
    return Object.fromEntries(
      [...this.#runs].flatMap(([name, run]) => (run.state ? [[name, run.state()]] : [])),
    );
  }
}
