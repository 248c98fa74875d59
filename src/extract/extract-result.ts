import type { DocumentFailure } from "../documents/index.js";
import type { TokenUsage } from "../models/index.js";

export interface ExtractResult {
  /** Documents that got records in this run, those that await review included. */
  readonly recorded: number;
  /** Of `recorded`, if any: rows that a mapping turned into records. */
  readonly mapped?: number;
  /** How many records those gave, where some gave several. */
  readonly records?: number;
  /** Documents whose source and content were both dealt with already, and the `irrelevant` ones. */
  readonly skipped: number;
  /** If any: the documents in which the model found nothing to record in this run, with its reasons. A table stands once, for its `rows`. */
  readonly irrelevant?: readonly (DocumentFailure & { readonly rows?: number })[];
  readonly failed: readonly DocumentFailure[];
  /** Why the run ended before its last document. Running it again carries on. */
  readonly stopped?: StopReason;
  /** Of `recorded`: documents that had only moved, within their file or with it, and kept their data at no cost. */
  readonly moved: number;
  /** Records that left the dataset because their document is no longer in its place. */
  readonly retired: number;
  /** If any: how many corrected records left the dataset in this run. `gedanken check` names them. */
  readonly lostCorrections?: number;
  /** If any: how many records a tombstone stopped, because a person had erased them. */
  readonly erased?: number;
  /** If any, after a run that recorded something: how many records of its types are now doubted as duplicates. */
  readonly duplicates?: number;
  /** Records that stay although their file is no longer in the folders given. `prune` retires them. */
  readonly withoutFile: number;
  /** Of `skipped`, if any: records that an earlier release read from their file less faithfully. `redo` reads them again. */
  readonly fromOlderReader?: number;
  /** The types of the documents that were recorded or skipped, by name. */
  readonly types: readonly ExtractedType[];
  readonly usage: ExtractUsage;
}

export type StopReason = "max_requests" | "max_tokens" | "max_cost" | "aborted";

export interface ExtractedType {
  readonly name: string;
  /** Undefined until a version has passed review. */
  readonly version: number | undefined;
  readonly documents: number;
  /** Of `documents`: those kept under a draft, which become records when it is activated. */
  readonly awaitingReview: number;
  /** The numbers of the drafts to activate for that. */
  readonly drafts: readonly number[];
  /** Of `documents`: those whose version never asked for a field of today's. `refresh` asks for those. */
  readonly outdated: number;
}

export interface ExtractUsage extends TokenUsage {
  readonly requests: number;
  /** In US dollars. Absent if nothing was paid for, or the price of a reply is not known. */
  readonly cost?: number;
}

export type ExtractEvent =
  /** A new version went live, or was held for review, because of the document `source`. */
  | {
      readonly kind: "version";
      readonly name: string;
      readonly version: number;
      readonly reason: string;
      readonly source: string;
      readonly awaitingReview: boolean;
    }
  /** A mapping from the table `source` to a version was written to `file`, in the store. */
  | {
      readonly kind: "mapping";
      readonly source: string;
      readonly file: string;
      readonly name: string;
      readonly version: number;
    }
  | ({ readonly kind: "failure" } & DocumentFailure)
  /** Something was passed over that is no document, such as a title above a table; or the model `source` is slow. */
  | { readonly kind: "note"; readonly source: string; readonly message: string }
  /** A rate limit was met, so only this many requests are made at once for now. */
  | { readonly kind: "slowed"; readonly concurrency: number }
  | ({ readonly kind: "progress" } & ExtractProgress);

/** Told after each document or batch of rows, and once the documents have been counted. */
export interface ExtractProgress {
  readonly recorded: number;
  readonly skipped: number;
  readonly failed: number;
  /** Undefined until the documents have been counted, and for standard input. */
  readonly total: number | undefined;
  readonly usage: ExtractUsage;
}
