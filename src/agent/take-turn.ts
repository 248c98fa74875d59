import { randomUUID } from "node:crypto";
import { GedankenError } from "../base/index.js";
import type { Context } from "../capabilities/index.js";
import { type Ending, loop } from "./loop.js";
import type { ResumeOptions, RunOptions } from "./options.js";
import { checkDecisions } from "./pauses/check-decisions.js";
import { type Pause, pendingIn } from "./pauses/pause.js";
import { planResume } from "./pauses/plan-resume.js";
import type { Prompt } from "./prompt.js";
import { type AgentSetup, type Run, openRun, type Surroundings } from "./run.js";
import type { RunResult } from "./run-result.js";
import type { SaveSession, SessionKeeper } from "./sessions/session-keeper.js";
import { copyContext, newSession, type StoredSession } from "./sessions/stored-session.js";
import { untilAborted } from "./until-aborted.js";

/** One call of `run`, `stream` or `resume`. */
interface Invocation extends Omit<Surroundings, "session" | "context"> {
  readonly agent: AgentSetup;
  readonly sessions: SessionKeeper;
  readonly options: RunOptions;
}

/** Nothing is saved unless the run pauses, and then it is given a session to be resumed in. */
export async function runAlone(invocation: Invocation, prompt: Prompt): Promise<RunResult> {
  const { agent, sessions, options, signal } = invocation;
  const surroundings = { ...invocation, session: undefined, context: options.context ?? {} };
  const run = await untilAborted(
    openRun(agent, surroundings, { conversation: { messages: [] }, from: prompt }),
    signal,
  );
  const ending = await untilAborted(loop(run), signal);
  if (ending.status === "completed") return ending;
  const id = randomUUID();
  return sessions.hold(id, signal, (_, save) => saveEnding(run, ending, newSession(id), save));
}

export function runInSession(invocation: Invocation, id: string, prompt: Prompt): Promise<RunResult> {
  return invocation.sessions.hold(id, invocation.signal, async (session, save) => {
    if (session.pause !== undefined) {
      const ids = pendingIn(session.pause).map((call) => call.id);
      throw new GedankenError(
        "decision_pending",
        `The session ${id} waits for a decision on ${ids.join(", ")}. Call resume() with the decisions; the prompt may go with them.`,
      );
    }
    const run = await startFrom(invocation, session, session.context, prompt);
    return saveEnding(run, await untilAborted(loop(run), invocation.signal), session, save);
  });
}

export function resumeSession(
  invocation: Invocation,
  { session: id, decisions, prompt }: ResumeOptions,
): Promise<RunResult> {
  const { agent, signal } = invocation;
  return invocation.sessions.hold(id, signal, async ({ pause, ...session }, save) => {
    if (pause === undefined) {
      throw new GedankenError(
        "not_paused",
        `The session ${id} has no paused run: it has been resumed already, or it never paused in these sessions. Go on with run().`,
      );
    }
    if (pause.agent !== agent.name) {
      throw new GedankenError(
        "wrong_agent",
        `The session ${id} was paused by ${pause.agent ?? "an agent with no name"}. Resume it with that agent.`,
      );
    }
    const rulings = checkDecisions(pendingIn(pause), decisions);
    const run = await startFrom(invocation, session, pause.context, pause, prompt);
    const resume = await untilAborted(planResume(run, pause, { rulings, prompt: run.newPrompt }), signal);

    // The pause is spent before anything runs. Whatever happens next, no approved call can run a second time.
    const saveResults = () => save({ ...session, messages: [...session.messages, ...resume.closing()] });
    await saveResults();
    const paused = await untilAborted(resume.settle(), signal).finally(saveResults);
    return saveEnding(run, paused ?? (await untilAborted(loop(run), signal)), session, save);
  });
}

/** The run works on copies, so that a failure leaves the session as it was. */
function startFrom(
  invocation: Invocation,
  session: StoredSession,
  saved: Context,
  from: Prompt | Pause,
  followUp?: string,
): Promise<Run> {
  const context = { ...copyContext(saved), ...copyContext(invocation.options.context ?? {}) };
  const conversation = { messages: [...session.messages], prefix: session.prefix };
  const beginning = { conversation, from, followUp, sessionState: session.capabilities };
  return untilAborted(
    openRun(invocation.agent, { ...invocation, session: session.id, context }, beginning),
    invocation.signal,
  );
}

async function saveEnding(
  run: Run,
  ending: Ending,
  before: StoredSession,
  save: SaveSession,
): Promise<RunResult> {
  const session = { ...before, ...run.conversation };
  const context = copyContext(run.context);
  if (ending.status === "completed") {
    await save({ ...session, context, capabilities: { ...session.capabilities, ...run.engine.state() } });
    return ending;
  }
  const { pause } = ending;
  await save({ ...session, pause: { ...pause, context } });
  return { status: "paused", pending: pendingIn(pause), session: session.id, usage: pause.usage };
}
