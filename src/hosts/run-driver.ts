import { randomUUID } from "node:crypto";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { joinListeners } from "../agent/index.js";
import { GedankenError, invalidOption } from "../base/index.js";
import {
  type Answer,
  type Call,
  type CallOutcome,
  type CallScope,
  type Capability,
  checkCapabilities,
  type Engine,
  intercept,
  type Interceptors,
  resultText,
  startCapabilities,
  type StartOptions,
  type ToolDefinition,
} from "../capabilities/index.js";
import { parseArguments, schemaFitter } from "../models/index.js";
import { briefed, type HostMessage, latestPrompt, rewritten } from "./briefed.js";
import type { HostedCall, HostedResult, HostedRun, HostedRunOptions } from "./hosted-run.js";

interface DriverOptions
  extends HostedRunOptions, Pick<StartOptions, "record" | "sessionless" | "sessionState"> {
  readonly fixedTools: boolean;
  /** In the place of `prompt`, for a host that is given the whole conversation. */
  readonly messages?: readonly HostMessage[];
}

const TEXTS = ["prompt", "model", "source", "key"] as const;
const IN_TEXT: Answer = { output: undefined, outputType: undefined, awaitingReview: false };

/** Drives the engine from a loop that is not ours. Such loops catch what a tool throws, so the run remembers it. */
export class RunDriver implements HostedRun {
  readonly instructions: string;
  readonly briefings: readonly string[];
  readonly prompt: string;
  /** The host's messages, intercepted and briefed. */
  readonly messages: readonly HostMessage[];
  readonly engine: Engine;
  readonly #interceptors: Interceptors;
  readonly #scope: CallScope;
  readonly #stop: AbortController;
  readonly #maxSteps: number;
  readonly #running = new Set<Promise<unknown>>();
  #failure: { readonly error: unknown } | undefined;
  #answering: Promise<Answer> | undefined;
  #answer: Answer | undefined;
  #reply: Call[] = [];
  #outcomes: CallOutcome[] = [];
  #unsettledCalls = 0;
  #steps = 0;

  static async start(capabilities: readonly Capability[], setting: DriverOptions): Promise<RunDriver> {
    const {
      context = {},
      signal: given,
      onEvent,
      model,
      maxSteps,
      messages: history = [],
      ...rest
    } = setting;
    const notText = TEXTS.find((name) => setting[name] !== undefined && typeof setting[name] !== "string");
    if (notText !== undefined) throw invalidOption(`Give \`${notText}\` as a string.`);
    // A blank key is a mistake that would make every run a repeat of the first.
    if (rest.key?.trim() === "") throw invalidOption("Give `key` as a string that is not empty.");
    checkCapabilities(capabilities);
    const stop = new AbortController();
    const signal = given ? AbortSignal.any([given, stop.signal]) : stop.signal;
    const emit = joinListeners([onEvent], { signal, fail: (error) => stop.abort(error) }) ?? (() => {});
    const interceptors = await intercept(capabilities, { context, signal });
    const messages = await rewritten(history, interceptors.prompt);
    const prompt =
      rest.prompt === undefined ? latestPrompt(messages) : await interceptors.prompt(rest.prompt);
    const engine = await startCapabilities(capabilities, { ...rest, prompt, context, signal, emit });
    const run = new RunDriver(
      { engine, interceptors, stop },
      { context, signal, model },
      { prompt, messages, maxSteps },
    );
    await run.#take(engine.answer());
    return run;
  }

  private constructor(
    { engine, interceptors, stop }: { engine: Engine; interceptors: Interceptors; stop: AbortController },
    scope: CallScope,
    setting: Pick<DriverOptions, "prompt" | "maxSteps"> & { readonly messages: readonly HostMessage[] },
  ) {
    this.#interceptors = interceptors;
    this.messages = briefed(setting.messages, engine.briefings);
    this.engine = engine;
    this.instructions = engine.instructions;
    this.briefings = engine.briefings;
    this.prompt = [...engine.briefings, setting.prompt].filter(Boolean).join("\n\n");
    this.#scope = scope;
    this.#stop = stop;
    this.#maxSteps = setting.maxSteps ?? Infinity;
  }

  get done(): boolean {
    return this.#failure !== undefined || this.#answer !== undefined;
  }

  /** The handler as a listener whose exception ends the run. */
  listener<Event>(handler: ((event: Event) => unknown) | undefined): ((event: Event) => void) | undefined {
    return joinListeners([handler], { signal: this.#scope.signal, fail: (error) => this.#stop.abort(error) });
  }

  readonly tools = (): ToolDefinition[] => {
    const fit = schemaFitter(this.#scope.model ?? "");
    return this.engine.definitions().map((tool) => ({ ...tool, inputSchema: fit(tool.inputSchema) }));
  };

  readonly call = async ({
    tool,
    input,
    id = randomUUID(),
    fault,
    signal,
  }: HostedCall): Promise<HostedResult> => {
    const call = {
      id,
      tool,
      ...(typeof input === "string" ? parseArguments(input) : { input }),
      ...(fault && { fault }),
    };
    // Loops do not say where a reply begins. Calls that overlap in time are taken for one.
    if (this.#unsettledCalls++ === 0) {
      this.engine.beginReply((this.#reply = []));
      this.#outcomes = [];
    }
    this.#reply.push(call);
    const abort = () => this.#stop.abort(signal?.reason);
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    try {
      return await this.#guard(() => this.#runInOrder(call));
    } finally {
      signal?.removeEventListener("abort", abort);
      // A call that is refused at once would otherwise settle before its loop has started the next.
      await yieldToEventLoop();
      if (--this.#unsettledCalls === 0) this.#endReply();
    }
  };

  readonly finish = (text: string): Promise<string | undefined> =>
    this.#guard(async () => {
      // Some loops ask the model once more after the answer was accepted.
      if (this.done) return undefined;
      const reminder = await this.engine.finish(text);
      await this.#take(this.engine.answer() ?? (reminder === undefined ? IN_TEXT : undefined));
      this.#countStep();
      return reminder;
    });

  readonly answer = (): Answer => {
    if (this.#failure !== undefined) throw this.#failure.error;
    if (this.#answer !== undefined) return this.#answer;
    throw new GedankenError("no_answer", "No answer has been accepted yet. Go on while `done` is false.");
  };

  /** A call that hands in the answer waits for the other calls of its reply. */
  async #runInOrder(call: Call): Promise<HostedResult> {
    if (this.engine.tools().get(call.tool)?.final) {
      await yieldToEventLoop();
      await Promise.allSettled(this.#running);
    }
    const running = this.#guard(async () => {
      this.#scope.signal.throwIfAborted();
      const outcome = await this.engine.run(call, this.#scope);
      this.#outcomes.push(outcome);
      await this.#take(this.engine.answer());
      if (outcome.kind === "result") return outcome;
      throw new GedankenError(
        "cannot_pause",
        `The tool ${"tool" in outcome ? outcome.tool : call.tool} waits for a person, and only an Agent can pause. Run it in an Agent, or give the tool to your own loop.`,
      );
    });
    this.#running.add(running);
    const { value, isError } = await running.finally(() => this.#running.delete(running));
    return { text: resultText({ value }), value, isError };
  }

  async #take(answer: Answer | undefined): Promise<void> {
    if (answer !== undefined) this.#answer = await (this.#answering ??= this.#interceptors.answer(answer));
  }

  #endReply(): void {
    try {
      this.engine.endReply(this.#reply, this.#outcomes);
    } catch (error) {
      this.#failure ??= { error };
    }
    this.#countStep();
  }

  #countStep(): void {
    if (++this.#steps < this.#maxSteps || this.done) return;
    const message = `No answer was accepted in ${this.#steps} steps. Raise maxSteps, or try a stronger model.`;
    this.#failure = { error: new GedankenError("limit_exceeded", message) };
  }

  async #guard<T>(work: () => Promise<T>): Promise<T> {
    if (this.#failure !== undefined) throw this.#failure.error;
    try {
      const result = await work();
      this.#scope.signal.throwIfAborted();
      return result;
    } catch (error) {
      this.#failure ??= { error };
      throw error;
    }
  }
}
