import type { RunEvent } from "../agent/index.js";
import type { ProposedType, ValidAnswer, Verifier } from "../capabilities/index.js";
import type { Background } from "../documents/profile/index.js";
import type { NewOutcome, NewRecord, Store } from "../store/index.js";
import type { VersionId } from "../store/versions/index.js";
import type { Fill } from "./refresh/fill.js";
import type { ScheduledModels } from "./scheduling/pace-models.js";

export interface DocumentWork extends Pick<NewOutcome, "redo" | "formerDocument"> {
  readonly store: Store;
  /** One client serves all documents. */
  readonly models: ScheduledModels;
  readonly verifiers?: readonly Verifier[];
  readonly goal?: string;
  /** Answer with this type's active version only, and change no type. */
  readonly type?: string;
  /** What the rest of the input says about the document. */
  readonly background?: Background;
  /** The document is the first of its kind to go to the model, which is told of the others. See work-on-document.ts. */
  readonly isScout?: boolean;
  /** Told when a scout's first answer has passed. */
  readonly onScouted?: (report: ScoutReport) => void;
  readonly proposed?: ReadonlyMap<string, ProposedType>;
  /** With `type`: ask for some fields only. The answers are given back, for the caller to merge into their records. */
  readonly fill?: Fill;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: RunEvent) => void;
  /** Told what the user should know of a document that does not fail. */
  readonly onNote?: (message: string) => void;
}

export interface ScoutReport {
  /** Its answer needed a new type. */
  readonly hasNewType: boolean;
  /** The types that it wrote for other documents. */
  readonly proposed: readonly ProposedType[];
}

export interface AcceptedDocument {
  readonly kind: "accepted";
  readonly answers: readonly (NewRecord & Pick<ValidAnswer, "continues">)[];
  /** The model's reason for giving no answer. */
  readonly skipped?: string;
  readonly model?: string;
  readonly sawPictures?: boolean;
  /** How many of the answers a tombstone has stopped. */
  readonly erased?: number;
  /** The versions that passed, and wait for a person. */
  readonly held?: readonly VersionId[];
}

export interface FailedDocument {
  readonly kind: "failed";
  readonly code: string;
  readonly reason: string;
  /** The reply took too long. */
  readonly timedOut?: boolean;
}

export type DocumentOutcome = AcceptedDocument | FailedDocument;
