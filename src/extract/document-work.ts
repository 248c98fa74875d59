import type { RunEvent } from "../agent/index.js";
import type { AcceptedReply, DocumentJob, Verifier } from "../capabilities/index.js";
import type { ModelClient } from "../models/index.js";
import type { Store } from "../store/index.js";

export interface DocumentWork extends Pick<
  DocumentJob,
  "goal" | "kind" | "type" | "fill" | "redo" | "formerDocument"
> {
  readonly store: Store;
  /** One client serves all documents. */
  readonly models: ModelClient;
  readonly verifiers?: readonly Verifier[];
  /** False gives the answers back without storing them. Changes to types are committed either way. */
  readonly record?: boolean;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: RunEvent) => void;
  /** Told what the user should know of a document that does not fail. */
  readonly onNote?: (message: string) => void;
}

export interface FailedDocument {
  readonly kind: "failed";
  readonly code: string;
  readonly reason: string;
  /** The reply took too long. */
  readonly timedOut?: boolean;
}

export type DocumentOutcome = ({ readonly kind: "accepted" } & AcceptedReply) | FailedDocument;
