import type { Document, DocumentFailure, FoundDocument, ReadFailure } from "../documents/index.js";
import {
  countDuplicates,
  lostCorrections,
  type OutcomeSummary,
  type RunProgress,
  type StoreCore,
  takeSnapshot,
} from "../store/index.js";
import { label, requireVersion, type VersionId } from "../store/versions/index.js";
import type { AcceptedDocument, DocumentOutcome } from "./document-work.js";
import type { ExtractEvent, ExtractResult } from "./extract-result.js";
import type { Budget } from "./scheduling/budget.js";
import type { FailureLog } from "./sync/failure-log.js";
import type { KeptDocuments, SyncedFile } from "./sync/plan-inputs.js";
import type { TableEvent } from "./tables/work-on-table.js";
import { TypeTally } from "./type-tally.js";

interface ReportedRun {
  readonly core: StoreCore;
  readonly budget: Budget;
  readonly failures: FailureLog;
  readonly emit: (event: ExtractEvent) => void;
  /** Gets the hash of each content that fails. */
  readonly passOver?: Set<string>;
}

/** Counts what became of a run's documents: as events while it runs, and as its result at the end. */
export class RunReport {
  readonly #run: ReportedRun;
  readonly #types = new TypeTally();
  readonly #counts = { recorded: 0, skipped: 0, moved: 0 };
  readonly #announced = new Set<string>();
  readonly #irrelevant: NonNullable<ExtractResult["irrelevant"]>[number][] = [];
  readonly #startedAt = new Date().toISOString();
  #erased = 0;
  #mapped = 0;
  #furtherRecords = 0;
  #fromOlderReader = 0;
  #total: number | undefined;

  constructor(run: ReportedRun) {
    this.#run = run;
  }

  get progress(): RunProgress {
    const failed = this.#run.failures.failures.length;
    return { done: this.#counts.recorded + this.#counts.skipped + failed, failed, total: this.#total };
  }

  setTotal(documents: number | undefined): void {
    this.#total = documents;
    this.#tellProgress();
  }

  /** Documents that needed nothing. */
  addAllKept(planned: KeptDocuments | SyncedFile): void {
    if ("synced" in planned) for (const { traits } of planned.synced) this.#count("skipped", traits.versions);
    else
      for (const { found, plan, hasMoved } of planned.kept)
        if (plan.kind === "skip") this.#addKept(found, plan.outcome, { hasMoved, isErased: plan.isErased });
    this.#tellProgress();
  }

  /** A document whose earlier outcome was stored again. With `hasMoved`, that was at a new place. */
  addReused(found: FoundDocument, outcome: OutcomeSummary, { hasMoved }: { hasMoved: boolean }): void {
    this.#addKept(found, outcome, { hasMoved });
    this.#tellProgress();
  }

  /** What has become of some rows of the table `source`. `activated` are the versions that went live because of it. */
  async addRows(
    source: string,
    event: Exclude<TableEvent, { kind: "left" }>,
    activated: readonly VersionId[],
  ): Promise<void> {
    if (event.kind === "answered") return this.addExtracted(event.row, event.outcome, activated);
    for (const version of activated) await this.#announce(version, { source, awaitingReview: false });
    if (event.kind === "mapping")
      return this.#run.emit({
        kind: "mapping",
        source,
        file: event.file,
        name: event.version.name,
        version: event.version.version,
      });
    if (event.kind === "failed") await Promise.all(event.failures.map((failure) => this.addFailure(failure)));
    else if (event.kind === "skipped") {
      this.#irrelevant.push({ source, reason: event.reason, rows: event.rows });
      this.#count("skipped", [], event.rows);
    } else {
      if (event.isHeld && event.rows > 0)
        await this.#announce(event.version, { source, awaitingReview: true });
      this.#erased += event.erased;
      this.#mapped += event.rows;
      this.#count("skipped", [], event.erased);
      this.#count("recorded", [event.version], event.rows);
    }
    this.#tellProgress();
  }

  #addKept(
    found: FoundDocument,
    outcome: OutcomeSummary | undefined,
    { hasMoved, isErased }: { hasMoved: boolean; isErased?: boolean },
  ): void {
    const { reader = found.reader, records = 0, versions = [], isRehashed } = outcome?.traits ?? {};
    // A row's hash is of its values, so one that an older reader gave too was read no worse.
    const isOlder =
      reader < found.reader && (found.row === undefined || isRehashed || outcome?.hash !== found.hash);
    if (isOlder) this.#fromOlderReader += records;
    if (isErased) this.#erased++;
    if (hasMoved) this.#counts.moved++;
    this.#count(hasMoved ? "recorded" : "skipped", versions);
  }

  /** A document that went to the model. `activated` are the versions that went live because of it. */
  async addExtracted(
    document: Document,
    outcome: DocumentOutcome,
    activated: readonly VersionId[],
  ): Promise<void> {
    const { source } = document;
    if (outcome.kind === "failed")
      return this.addFailure({ ...document, reason: outcome.reason }, outcome.code);
    this.#run.failures.noteSuccess();
    await this.#addAccepted(source, outcome, activated);
    this.#tellProgress();
  }

  async #addAccepted(
    source: string,
    outcome: AcceptedDocument,
    activated: readonly VersionId[],
  ): Promise<void> {
    if (outcome.skipped !== undefined) {
      this.#irrelevant.push({ source, reason: outcome.skipped });
      return this.#count("skipped", []);
    }
    const { erased = 0 } = outcome;
    this.#erased += erased;
    if (erased > 0 && erased === outcome.answers.length) return this.#count("skipped", []);
    const versions = new Map(outcome.answers.map(({ type: { name, version } }) => [name, { name, version }]));
    for (const version of activated) await this.#announce(version, { source, awaitingReview: false });
    for (const version of outcome.held ?? []) await this.#announce(version, { source, awaitingReview: true });
    this.#furtherRecords += outcome.answers.length - erased - 1;
    this.#count("recorded", [...versions.values()]);
  }

  /** Throws once it is plain that the model fails every document. */
  async addFailure(failure: ReadFailure & { readonly hash?: string }, code?: string): Promise<void> {
    if (failure.hash !== undefined) this.#run.passOver?.add(failure.hash);
    this.#run.emit({ kind: "failure", source: failure.source, reason: failure.reason });
    await this.#run.failures.add(failure, code);
    this.#tellProgress();
  }

  async result({
    stopped,
    retired,
    withoutFile,
  }: Pick<ExtractResult, "stopped" | "retired" | "withoutFile">): Promise<ExtractResult> {
    const { core, budget, failures } = this.#run;
    const snapshot = await takeSnapshot(core);
    const lost =
      this.#counts.recorded + retired + this.#irrelevant.length + this.#erased > 0
        ? await lostCorrections(snapshot)
        : [];
    const corrected = lost.filter(({ since }) => since >= this.#startedAt).length;
    const types = await this.#types.summarize(snapshot);
    let duplicates = 0;
    for (const { name } of this.#counts.recorded > 0 ? types : [])
      duplicates += await countDuplicates(snapshot, name);
    return {
      ...this.#counts,
      ...(duplicates > 0 && { duplicates }),
      ...(this.#mapped > 0 && { mapped: this.#mapped }),
      ...(this.#erased > 0 && { erased: this.#erased }),
      ...(corrected > 0 && { lostCorrections: corrected }),
      failed: bySource(failures.failures),
      ...(this.#irrelevant.length > 0 && { irrelevant: bySource(this.#irrelevant) }),
      ...(this.#furtherRecords > 0 && { records: this.#counts.recorded + this.#furtherRecords }),
      ...(stopped && { stopped }),
      retired,
      ...(this.#fromOlderReader > 0 && { fromOlderReader: this.#fromOlderReader }),
      withoutFile,
      types,
      usage: budget.usage,
    };
  }

  async #announce(
    { name, version }: VersionId,
    cause: { source: string; awaitingReview: boolean },
  ): Promise<void> {
    if (this.#announced.has(label({ name, version }))) return;
    this.#announced.add(label({ name, version }));
    const { reason, unjudged } = requireVersion((await takeSnapshot(this.#run.core)).manifest, name, version);
    this.#run.emit({ kind: "version", name, version, reason, ...cause });
    if (!unjudged) return;
    const message = `${label({ name, version })} may refuse what the version before accepts, and the gate had no records to judge it by.`;
    this.#run.emit({ kind: "note", source: cause.source, message });
  }

  #count(
    outcome: "recorded" | "skipped",
    versions: OutcomeSummary["traits"]["versions"],
    documents = 1,
  ): void {
    this.#counts[outcome] += documents;
    if (documents > 0) this.#types.add(versions, documents);
  }

  #tellProgress(): void {
    const { budget, failures, emit } = this.#run;
    const { recorded, skipped } = this.#counts;
    const failed = failures.failures.length;
    emit({ kind: "progress", recorded, skipped, failed, total: this.#total, usage: budget.usage });
  }
}

function bySource<Each extends DocumentFailure>(documents: readonly Each[]): Each[] {
  return documents.toSorted((a, b) => a.source.localeCompare(b.source, "en", { numeric: true }));
}
