import { type CallOutcome, type CallResult, errorResult, isWaiting } from "../../capabilities/index.js";
import type { Message, ToolCall } from "../../models/index.js";
import { lastReply } from "../conversation.js";
import { serve, specialistOf, startSpecialist } from "../delegate.js";
import { closeReply, type Ending, loop, reportOutcome, resultMessages } from "../loop.js";
import type { Run } from "../run.js";
import { invalidDecision, type Ruling } from "./check-decisions.js";
import { type Pause, specialistPause, type Step } from "./pause.js";
import { type CallPlan, planRuling, prepareAgain, type Rewrite } from "./plan-ruling.js";

const INTERRUPTED = errorResult(
  "The run ended before this call gave its result. It may or may not have taken effect: find out before you repeat it.",
);
const EARLY_ANSWER = errorResult(
  "This answer was not used, since you gave it before a person had their say. Read the other results, then answer again.",
);

/** A resume whose decisions have all been checked, and of which nothing has run. */
export interface Resume {
  /** Carries out the decisions. Gives the next pause, or nothing when the loop can go on. */
  settle(): Promise<Ending | undefined>;
  /** What would follow the paused reply if the run ended now. */
  closing(): Message[];
}

interface Rulings {
  readonly rulings: ReadonlyMap<string, Ruling>;
  readonly prompt?: string;
  /** What comes before this run's ids, if it is a specialist's. */
  readonly idPrefix?: string;
  /** Of the runs that this one serves. Their sessions hold what it is told. */
  readonly outerRewrite?: Rewrite;
}

/** Throws `invalid_decision` if any decision, a specialist's included, cannot be carried out. */
export async function planResume(
  run: Run,
  pause: Pause,
  { rulings, prompt, idPrefix = "", outerRewrite }: Rulings,
): Promise<Resume> {
  const scope = { ...run.scope, model: lastReply(run.conversation)?.model };
  const rewrite: Rewrite = async (text) => run.interceptors.prompt((await outerRewrite?.(text)) ?? text);
  const followUps = prompt === undefined ? pause.followUps : [...pause.followUps, prompt];
  // An answer given in the paused reply stands only if all goes as the model had asked.
  const asAsked =
    followUps.length === 0 &&
    [...rulings.values()].every((ruling) => ruling.kind === "approved" && !ruling.input);

  async function plan({ call, outcome }: Step): Promise<CallPlan | undefined> {
    const id = idPrefix + call.id;
    const context = { ...scope, callId: call.id };
    if (outcome.kind === "deferred") return asAsked ? undefined : EARLY_ANSWER;
    if (outcome.kind !== "suspended") {
      const ruling = rulings.get(id);
      return ruling && planRuling(run, { id, call, ruling, rewrite }, context);
    }
    const agent = specialistOf((await prepareAgain(run, id, call)).tool);
    if (agent === undefined)
      throw invalidDecision(
        id,
        `${call.tool} is no longer an agent. Resume with the tools that the run had.`,
      );
    const { conversation, pause: from } = specialistPause(outcome.state);
    const specialist = await startSpecialist(agent, context, { conversation, from });
    const resume = await planResume(specialist, from, { rulings, idPrefix: `${id}/`, outerRewrite: rewrite });
    return () => serve(specialist, async () => (await resume.settle()) ?? loop(specialist));
  }

  const steps = await Promise.all(pause.steps.map(async (step) => ({ ...step, plan: await plan(step) })));
  const finish = (step: { call: ToolCall; outcome: CallOutcome }, outcome: CallOutcome) => {
    step.outcome = outcome;
    reportOutcome(run, step.call, outcome);
  };
  return {
    async settle() {
      run.engine.beginReply(steps.map(({ call }) => call));
      await Promise.all(
        steps.map(async (step) => {
          if (step.plan !== undefined)
            finish(step, typeof step.plan === "function" ? await step.plan() : step.plan);
        }),
      );
      for (const step of steps) {
        if (steps.some(({ outcome }) => isWaiting(outcome))) break;
        if (step.outcome.kind === "deferred") finish(step, await run.engine.run(step.call, scope));
      }
      return closeReply(
        run,
        steps.map(({ call, outcome }) => ({ call, outcome })),
        followUps,
      );
    },
    closing: () =>
      resultMessages(
        steps.map((step) => ({ call: step.call, outcome: knownResult(step) })),
        followUps,
      ),
  };
}

function knownResult({ outcome, plan }: Step & { readonly plan: CallPlan | undefined }): CallResult {
  if (outcome.kind === "result") return outcome;
  return typeof plan === "object" ? plan : INTERRUPTED;
}
