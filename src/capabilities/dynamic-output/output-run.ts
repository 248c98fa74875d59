import type { JsonObject } from "../../base/index.js";
import type { Document } from "../../documents/index.js";
import type { Background } from "../../documents/profile/index.js";
import type { OutputType } from "../../schema/index.js";
import type { DraftId, NewOutcome, StoreCore, StoredDoubt } from "../../store/index.js";
import type { Actor, VersionId } from "../../store/versions/index.js";
import type { Call } from "../engine/call-outcome.js";
import type { Answer, RunInfo } from "../engine/capability.js";
import type { ToolRetry } from "../tools/tool-retry.js";
import type { Fill } from "./fill.js";
import type { Offer } from "./offer.js";
import type { Verifier } from "./verifier.js";

export interface OutputSettings {
  readonly verifiers: readonly Verifier[];
  readonly maxRetries: number;
  readonly allowText: boolean;
  /** Store the accepted answers. */
  readonly record: boolean;
  readonly guidance?: string;
  /** Present in extraction, where a reply may give any number of answers, or skip its document. */
  readonly job?: DocumentJob;
}

export interface DocumentJob {
  /** What the prompt shows: a document, or a part of one. */
  readonly document: Document;
  /** What the input has of the document's kind. */
  readonly kind?: Background["kind"];
  /** Stored with each version that the run authors. Without one, the model is told the goals of the types. */
  readonly goal?: string;
  /** Answer with this type's active version only, and change no type. */
  readonly type?: string;
  /** With `type`: ask for some fields only. The caller merges the answers into their records, and must not set `record`. */
  readonly fill?: Fill;
  /** The document is a part, so an answer may lack required fields. The caller merges them, and must not set `record`. */
  readonly isPartial?: boolean;
  /** Replace the document's outcome even though its content is the same. */
  readonly redo?: boolean;
  readonly formerDocument?: NewOutcome["formerDocument"];
  readonly turn?: TypeTurn;
  /** The run adds the drafts that it makes, for the caller to discard if it fails. */
  readonly drafts: DraftId[];
  readonly onAccepted: (accepted: AcceptedReply) => void;
}

/** A run's place among others that take turns to change a type. Whoever started the run releases it. */
export interface TypeTurn {
  take(name: string): Promise<void>;
  /** The run has lost a race. It resolves when the run should look at what won. */
  noteLoss(name: string | undefined): Promise<void>;
}

/** An answer that fits its type. */
export interface ValidAnswer {
  readonly type: OutputType;
  /** As the model sent it, mended, and without its extras. */
  readonly data: unknown;
  /** As the module gave it back. */
  readonly output: unknown;
  readonly extras?: JsonObject;
  readonly doubts?: readonly StoredDoubt[];
  /** Of a part's answer: the model's word on whether it is more of an earlier part's last record. */
  readonly continues?: boolean;
  /** Of a merged answer: the oldest version whose fields a part was asked for, if that is not `type`. */
  readonly asked?: VersionId;
}

export interface AcceptedReply {
  readonly answers: readonly ValidAnswer[];
  /** The model's reason for giving no answer. */
  readonly skipped?: string;
  readonly model?: string;
  /** Of the records, if they were stored. */
  readonly recordIds: readonly string[];
  /** How many of the answers a tombstone has stopped. */
  readonly erased?: number;
  /** The names whose version passed, and waits for a person. */
  readonly held: ReadonlySet<string>;
}

/** All that one run of `DynamicOutput` knows. Its tools change it, one at a time. */
export interface OutputRun {
  readonly core: StoreCore;
  readonly settings: OutputSettings;
  readonly info: RunInfo;
  readonly offer: Offer;
  /** The version of each name to deactivate if the run passes. */
  readonly deactivations: Map<string, number>;
  /** Where the input came from, and the idempotency key of its record. */
  readonly source?: string;
  readonly key?: string;
  /** As the latest tool call gave them. */
  actor: Actor;
  model?: string;
  /** Attempts that the verifiers or the gate refused. */
  failedAttempts: number;
  /** By type, the places at which the run's answers have failed validation. */
  readonly failedPaths: Map<string, Set<string>>;
  /** Authoring calls that gave a version, less those whose version then lost a race. */
  authorings: number;
  readonly drafts: DraftId[];
  /** By type, the schemas of the fields that the model asked for and that `promoteAfter` holds back. */
  readonly deferredFields: Map<string, Map<string, unknown>>;
  /** The most answers that a refused reply had. */
  mostAnswers: number;
  reply: Reply;
  accepted?: AcceptedReply;
  answer?: Answer;
}

/** The reply whose calls are running. The model has read none of their results yet. */
export interface Reply {
  readonly calls: readonly Call[];
  authorings: number;
  /** The names for which an authoring call was refused, and whether an answer that fits all the same must wait. */
  readonly refusedNames: Map<string, "blocks_answer" | "other">;
  /** In extraction, the results of all the reply's answers by call id, from the time that the first has run. */
  results?: ReadonlyMap<string, string | ToolRetry>;
}

export function newReply(calls: readonly Call[]): Reply {
  return { calls, authorings: 0, refusedNames: new Map() };
}

/** The arguments of one of the capability's tools, which checks the rest of them itself. */
export type OutputToolInput = {
  readonly name: string;
  readonly reason?: string;
  readonly query?: string;
} & Readonly<Record<string, unknown>>;
