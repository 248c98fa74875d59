import type { OutputType } from "../../schema/index.js";
import type { Committed, DraftId, NewRecord, StoreCore } from "../../store/index.js";
import { type Actor, type Manifest, settingsFor } from "../../store/versions/index.js";
import type { Call } from "../engine/call-outcome.js";
import type { Answer, RunInfo } from "../engine/capability.js";
import type { FinalResult } from "../tools/final-result.js";
import type { Judge } from "../tools/standard-schema.js";
import { ToolRetry } from "../tools/tool-retry.js";
import type { Verifier } from "../verifiers/verifier.js";
import { Offer } from "./offer.js";
import type { OutputPolicy } from "./output-policy.js";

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
  /** `data` as the module gave it back. Undefined where the run ends in text. */
  readonly output: unknown;
  /** What verifiers are shown in the place of the run's prompt. */
  readonly prompt?: () => string;
}

export interface Passed {
  readonly types: readonly OutputType[];
  readonly answers: readonly ValidAnswer[];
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
  /** The host's, from the time that it starts the run. */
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
  /** As the latest tool call gave them. */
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
  /** Those that the run has made. */
  readonly drafts: DraftId[] = [];
  /** By type, the schemas of the fields that the model asked for and that `promoteAfter` holds back. */
  readonly deferredFields = new Map<string, Map<string, unknown>>();
  reply = new Reply([]);
  answer?: Answer;

  constructor(core: StoreCore, settings: OutputSettings, policy: OutputPolicy) {
    this.core = core;
    this.settings = settings;
    this.policy = policy;
    this.offer = new Offer(core);
  }

  /** Whether the run may change this type or, without a name, any. */
  mayChange(manifest: Manifest, name?: string): boolean {
    if (this.policy.type !== undefined || this.core.backend.isReadOnly) return false;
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
  /** The names for which an authoring call was refused, and whether an answer that fits all the same must wait. */
  readonly refusedNames = new Map<string, "blocks_answer" | "other">();
  /** Where all its answers were judged together, their results by call id. */
  results?: ReadonlyMap<string, string | ToolRetry>;

  constructor(calls: readonly Call[]) {
    this.calls = calls;
  }
}
