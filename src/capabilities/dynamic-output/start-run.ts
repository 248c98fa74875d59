import { invalidOption } from "../../base/index.js";
import { takeSnapshot } from "../../store/index.js";
import { successorOf } from "../../store/versions/index.js";
import type { AnsweringRun } from "../engine/answering-run.js";
import type { RunInfo } from "../engine/capability.js";
import { anyTakesExtras } from "../extras/extras.js";
import { instructionsFor, reminderFor, summaryFor } from "./guidance.js";
import { conclude } from "./lifecycle.js";
import type { OfferState } from "./offer.js";
import { type Opening, openOffer } from "./opening.js";
import { OutputRun, Reply } from "./output-run.js";
import { outputTools } from "./tools.js";

export const DYNAMIC_OUTPUT = "dynamic_output";

/** What a pause keeps. Sessions store it, so `upgraded` must fill in a field that is added here. */
type SavedRun = {
  readonly offer: OfferState;
  readonly deactivations: readonly (readonly [name: string, version: number])[];
  readonly failedAttempts: number;
  readonly failedPaths: readonly (readonly [name: string, paths: readonly string[]])[];
  readonly authorings: number;
  readonly source?: string;
  readonly key?: string;
  readonly boundTo?: string;
};

interface StartOptions {
  /** Appended to the short form of the instructions. */
  readonly summary?: string;
  /** The location of a store that was chosen for this run. It cannot be resumed in another. */
  readonly boundTo?: string;
}

export async function startRun(
  run: OutputRun,
  info: RunInfo,
  { summary, boundTo }: StartOptions = {},
): Promise<AnsweringRun> {
  const { core, offer, policy, settings } = run;
  run.info = info;
  run.source ??= info.source;
  run.key = info.key;
  if (run.answer !== undefined) return { answer: () => run.answer, state: () => null };

  if (info.state !== undefined) await restore(run, upgraded(info.state as SavedRun), boundTo);
  run.actor = { ...run.actor, source: run.source };
  const snapshot = await takeSnapshot(core);
  const { manifest } = snapshot;
  const opening: Opening =
    info.state === undefined ? await openOffer(run, snapshot) : { spellsOutTypes: !info.fixedTools };
  const mayAuthor = run.mayChange(manifest);
  return {
    instructions: [instructionsFor(policy, { mayAuthor }), opening.prefix].filter(Boolean).join("\n\n"),
    summary: summaryFor(summary, { mayAuthor }),
    briefing: opening.briefing,
    tools: outputTools(run, { ...opening, mayAuthor, withExtras: anyTakesExtras(policy, manifest) }),
    answer: () => run.answer,
    async finish() {
      if (!settings.allowText) return reminderFor(policy, { mayAuthor });
      const [refused] = (
        await conclude(run, { answers: [], withoutAnswer: [...offer.authored.keys()].at(-1) })
      ).values();
      return refused?.message;
    },
    beginReply(calls) {
      run.reply = new Reply(calls);
      run.replies++;
    },
    task: () => ({
      ...policy.task?.(),
      prompt: info.prompt,
      types: new Map(offer.sharedTypes().map((type) => [type.name, run.asked(type).jsonSchema])),
      successorOf: (name) => successorOf(manifest, name),
      hasHiddenTypes: [...offer.knownNames].some((name) => !offer.shown.has(name)),
      allowText: settings.allowText,
    }),
    state: () => (run.answer === undefined ? save(run, boundTo) : null),
  };
}

function save(run: OutputRun, boundTo: string | undefined): SavedRun {
  const { offer, deactivations, failedAttempts, failedPaths, authorings, source, key } = run;
  return {
    offer: offer.save(),
    deactivations: [...deactivations],
    failedAttempts,
    failedPaths: [...failedPaths].map(([name, paths]) => [name, [...paths]]),
    authorings,
    source,
    key,
    boundTo,
  };
}

async function restore(run: OutputRun, saved: SavedRun, boundTo: string | undefined): Promise<void> {
  if (saved.boundTo !== undefined && saved.boundTo !== (boundTo ?? run.core.location))
    throw invalidOption(
      "This run was paused over another store. Resume it with the `context` that it began with.",
    );
  await run.offer.restore(saved.offer);
  run.deactivations = new Map(saved.deactivations);
  run.failedAttempts = saved.failedAttempts;
  run.failedPaths = new Map(saved.failedPaths.map(([name, paths]) => [name, new Set(paths)]));
  run.authorings = saved.authorings;
  run.source = saved.source ?? run.source;
  run.key = saved.key ?? run.key;
}

/** Fills in the fields that a run paused by release 0.1 lacks. */
function upgraded(saved: SavedRun): SavedRun {
  const { failedPaths = [], authorings = 0, offer } = saved as Partial<SavedRun>;
  return { ...saved, failedPaths, authorings, offer: { ...saved.offer, drafts: offer?.drafts ?? [] } };
}
