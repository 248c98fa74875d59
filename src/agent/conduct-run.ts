import { setMaxListeners } from "node:events";
import { withUsage } from "../base/index.js";
import { joinListeners } from "./listeners.js";
import { intercepted } from "./loop.js";
import type { ResumeOptions, RunOptions } from "./options.js";
import type { Prompt } from "./prompt.js";
import type { AgentSetup, Run } from "./run.js";
import type { RunEvent } from "./run-event.js";
import type { RunResult } from "./run-result.js";
import type { SessionKeeper } from "./sessions/session-keeper.js";
import { resumeSession, runAlone, runInSession } from "./take-turn.js";
import { traceRun } from "./trace-run.js";
import { abortError, untilAborted } from "./until-aborted.js";

export type Task =
  | { readonly kind: "run"; readonly prompt: Prompt; readonly options: RunOptions }
  | { readonly kind: "resume"; readonly options: ResumeOptions };

/** The reader of a streamed run. Its signal aborts when it stops reading. */
export interface EventReader {
  readonly onEvent: (event: RunEvent) => void;
  readonly caughtUp: () => Promise<void>;
  readonly signal: AbortSignal;
}

/** Sees a run through from outside: its span, its signal, its listeners and its session. */
export async function conductRun(agent: AgentSetup, task: Task, reader?: EventReader): Promise<RunResult> {
  const { options } = task;
  const own = new AbortController();
  const signal = AbortSignal.any(
    [own.signal, options.signal, reader?.signal].filter((each) => each !== undefined),
  );
  // Each call of a reply may listen to it, and that is no leak.
  setMaxListeners(0, signal);
  const handling: Promise<unknown>[] = [];
  const emit = joinListeners([agent.onEvent, options.onEvent, reader?.onEvent], {
    signal,
    fail: (error) => own.abort(error),
    handling,
  });
  const sessions = (options.sessions ?? agent.sessions) as SessionKeeper;
  let run: Run | undefined;
  const onStart = (started: Run) => void (run = started);
  const invocation = { agent, sessions, options, signal, emit, onStart, caughtUp: reader?.caughtUp };
  async function takeTurn(): Promise<RunResult> {
    signal.throwIfAborted();
    if (task.kind === "resume") return resumeSession(invocation, task.options);
    return options.session === undefined
      ? runAlone(invocation, task.prompt)
      : runInSession(invocation, options.session, task.prompt);
  }
  try {
    const ending = await traceRun({ agent, session: options.session, run: () => run }, () =>
      takeTurn().catch((error: unknown) => Promise.reject(signal.aborted ? abortError(signal) : error)),
    );
    const result = ending.status === "completed" ? await intercepted(run!, ending) : ending;
    emit?.({ kind: "result", result });
    if (handling.length > 0) await untilAborted(Promise.all(handling), signal);
    own.signal.throwIfAborted();
    return result;
  } catch (error) {
    if (signal.aborted) throw withUsage(abortError(signal), run?.meter.usage);
    // Calls and specialists that ran beside the one that failed must stop too.
    own.abort(error);
    throw withUsage(error, run?.meter.usage);
  }
}
