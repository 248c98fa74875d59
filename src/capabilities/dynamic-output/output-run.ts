import type { OutputType } from "../../schema/index.js";
import type { SchemaObject } from "../../schema/model/index.js";
import type { TypeQuery } from "../../search/index.js";
import type { Committed, DraftId, NewOutcome, NewRecord, StoreCore } from "../../store/index.js";
import { type Actor, type Manifest, settingsFor } from "../../store/versions/index.js";
import type { AnswerTask } from "../engine/answering-run.js";
import type { Call } from "../engine/call-outcome.js";
import type { Answer, RunInfo, VerifierDoubt, VerifierFailure } from "../engine/capability.js";
import type { FinalResult } from "../tools/final-result.js";
import type { Judge } from "../tools/standard-schema.js";
import type { Tool } from "../tools/tool-contract.js";
import { ToolRetry } from "../tools/tool-retry.js";
import type { Verifier } from "../verifiers/verifier.js";
import { Offer, type ProposedType } from "./offer.js";

/** Adapts the steps of lifecycle.ts, the core, to one use: `DynamicOutput` has one policy, and extraction another. */
export interface OutputPolicy {
  /** Ends the instructions: how the model is to finish, and what the user is after. */
  readonly guidance: string;
  /** What to do besides answering, for a model that replied in text or has no type left. */
  readonly wayOut?: string;
  /** Said just before the prompt. */
  readonly briefing?: string;
  /** Offered beside the core's own. */
  readonly tools?: readonly OutputTool[];
  /** Further arguments of `final_result`. */
  readonly beside?: Readonly<Record<string, SchemaObject>>;
  /** Handles a call of `final_result`, by way of `conclude`, and gives the tool's result. */
  takeAnswer(run: OutputRun, given: GivenAnswer): Promise<string>;
  /** What is stored of accepted answers. Without this, only the changes to types are. */
  outcome?(run: OutputRun, passed: Passed): NewOutcome;
  /** The run's result. */
  answer(run: OutputRun, accepted: Accepted): Answer | Promise<Answer>;

  /** What the types are matched against. By default, the prompt. */
  readonly query?: TypeQuery;
  /** Many runs share the instructions, which are cached, so the types are best listed there. */
  readonly isBatch?: boolean;
  /** In a batch: a type on offer is likely to fit, so the model is not told at length how to write one. */
  readonly expectsFit?: boolean;
  /** Offered beside the store's types. One becomes the run's draft when the model answers with it or changes it. */
  readonly proposed?: ReadonlyMap<string, ProposedType>;
  /** Raises the run's limits on authoring, where the model is shown other inputs that need types too. */
  readonly furtherTypes?: number;
  /** Answer with this type's active version only, and change no type. */
  readonly type?: string;
  /** Stored with each version that the run authors. A batch without a goal shows the model the types' stored goals. */
  readonly goal?: string;
  /** The answers end up in new records, which have a place for extras. */
  readonly keepsExtras: boolean;
  /** How many inputs of this one's kind are known, and how many of them have each top-level key. */
  readonly sightings?: { readonly inputs: number; having(key: string): number | undefined };
  /** The part of a type that an answer is asked for. By default, all of it. */
  narrow?(type: OutputType): Judge;
  /** Checks each of a reply's answers in the verifiers' place. It may throw the refusal. */
  checker?(
    run: OutputRun,
    answers: readonly ValidAnswer[],
  ): (answer: ValidAnswer) => Promise<VerifierFailure[]>;
  /** The task as structured data, for a model that is a program, such as the offline one. */
  task?(): Partial<AnswerTask>;
}

export interface OutputTool extends Omit<Tool, "execute" | "parse"> {
  /** The shorter definition that every request of a batch carries. Calls are still read by `inputSchema`. */
  readonly brief?: Pick<Tool, "description" | "inputSchema">;
  /** Calls run one at a time. Required arguments are present, and string arguments are strings. */
  readonly run: (run: OutputRun, input: OutputToolInput, callId: string) => Promise<unknown>;
}

export type OutputToolInput = {
  readonly name: string;
  readonly reason?: string;
  readonly query?: string;
} & Readonly<Record<string, unknown>>;

export interface OutputSettings {
  readonly verifiers: readonly Verifier[];
  readonly maxRetries: number;
  readonly allowText: boolean;
}

export interface GivenAnswer extends FinalResult {
  readonly callId: string;
  /** What the policy knows of the answer. Its doubts join the model's. */
  readonly known?: Pick<ValidAnswer, "doubts" | "asked" | "prompt">;
}

/** An answer that fits its type. */
export interface ValidAnswer extends NewRecord, Pick<GivenAnswer, "callId" | "continues"> {
  readonly type: OutputType;
  /** `data` as the type's Zod module parsed it. Undefined where the run ends in text. */
  readonly output: unknown;
  /** What verifiers are shown in the place of the run's prompt. */
  readonly prompt?: () => string;
}

export interface Passed {
  readonly types: readonly OutputType[];
  readonly answers: readonly ValidAnswer[];
  /** The verifiers' doubts, which are not stored. */
  readonly raised: readonly VerifierDoubt[];
  /** The model's reason for giving no answer. */
  readonly skipped?: string;
}

export type Accepted = Passed & Committed;

/** All that one run knows. Its tools change it, one at a time. */
export class OutputRun {
  readonly core: StoreCore;
  readonly settings: OutputSettings;
  readonly policy: OutputPolicy;
  readonly offer: Offer;
  /** A placeholder until `startRun` sets the host's. */
  info: RunInfo = {
    prompt: undefined,
    context: {},
    signal: new AbortController().signal,
    fixedTools: false,
    emit: () => {},
  };
  /** Where the input came from, and the idempotency key of its record. */
  source?: string;
  key?: string;
  /** The agent and the model that made the latest tool call. */
  actor: Actor = { kind: "agent", name: "agent" };
  model?: string;
  /** The version of each name to deactivate if the run passes. */
  deactivations = new Map<string, number>();
  /** Attempts that the verifiers or the gate refused. */
  failedAttempts = 0;
  /** By type, the places at which the run's answers have failed validation. */
  failedPaths = new Map<string, Set<string>>();
  /** Authoring calls that gave a version, less those whose version then lost a race. */
  authorings = 0;
  hasLostRace = false;
  /** The drafts that the run has made, so that unused ones can be discarded. */
  readonly drafts: DraftId[] = [];
  /** By type, the schemas of the fields that the model asked for and that `promoteAfter` holds back. */
  readonly deferredFields = new Map<string, Map<string, unknown>>();
  reply = new Reply([]);
  replies = 0;
  answer?: Answer;

  constructor(core: StoreCore, settings: OutputSettings, policy: OutputPolicy) {
    this.core = core;
    this.settings = settings;
    this.policy = policy;
    this.offer = new Offer(core);
  }

  /** Whether the run may change this type or, without a name, any. */
  mayChange(manifest: Manifest, name?: string): boolean {
    if (this.policy.type !== undefined || this.core.isReadOnly) return false;
    const names = name === undefined ? [undefined, ...Object.keys(manifest.settings.byName)] : [name];
    return names.some((each) => !settingsFor(manifest, each).frozen);
  }

  /** The type, or the part of it that the model is asked for. */
  asked(type: OutputType): Judge {
    return this.policy.narrow?.(type) ?? type;
  }
}

/** The reply whose calls are running. The model has read none of their results yet. */
export class Reply {
  readonly calls: readonly Call[];
  authorings = 0;
  /** The types whose change this reply was refused. With `blocks_answer`, even an answer that fits is not taken. */
  readonly refusedNames = new Map<string, "blocks_answer" | "other">();
  /** Where all its answers were judged together, their results by call id. */
  results?: ReadonlyMap<string, string | ToolRetry>;

  constructor(calls: readonly Call[]) {
    this.calls = calls;
  }
}
