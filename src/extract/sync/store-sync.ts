import { createHash } from "node:crypto";
import { canonicalJson, VERSION } from "../../base/index.js";
import {
  digestOf,
  findDocuments,
  type FoundDocument,
  type Input,
  isSlowToRead,
  type ReadOptions,
} from "../../documents/index.js";
import { digest } from "../../store/backends/index.js";
import {
  type KnownDocument,
  type OutcomeSummary,
  readCached,
  rearrangeDocuments,
  type Rearrangement,
  saveCached,
  type StoreCore,
} from "../../store/index.js";
import { readOptionsOf } from "../extract-options.js";
import { alignFile, type Alignment } from "./align-file.js";
import { type Known, knownIn } from "./edited-rows.js";
import { FileClaim } from "./file-claim.js";
import { GoneFiles } from "./gone-files.js";
import { type DocumentPlan, planAtOnce, planDocument, type Planning } from "./plan-document.js";
import { followMovedDocuments } from "./moved-documents.js";

interface SyncOptions extends Pick<Planning, "refresh" | "redo"> {
  readonly paths: readonly string[];
  readonly read: ReadOptions;
  /** Files to look for beside those with outcomes. */
  readonly failedBefore: Iterable<string>;
  /** Plan as a run would, but claim no file and write nothing. */
  readonly isDry?: boolean;
}

/** Compares a run's inputs with the store, and says what each document needs. */
export class StoreSync {
  readonly gone: GoneFiles;
  /** Records that left the dataset because their document is gone. */
  retired = 0;
  readonly #core: StoreCore;
  readonly #options: SyncOptions;
  /** As of the last file that was claimed. Only a stale plan can come of that, and the store checks each write. */
  #known: Known;
  /** Of the file that was aligned last. */
  #aligned: (Alignment & { readonly file: string }) | undefined;
  /** Unchanged files in which an older reader found documents that today's does not. They stay as they were recorded. */
  readonly #asFirstRead = new Set<string>();

  private constructor(core: StoreCore, options: SyncOptions, known: Known) {
    this.#core = core;
    this.#options = options;
    this.#known = known;
    this.gone = new GoneFiles(known, {
      paths: options.paths,
      storeFolder: core.folder,
      others: options.failedBefore,
    });
  }

  /** First gives the documents that have moved between files their new places. */
  static async open(core: StoreCore, options: SyncOptions): Promise<StoreSync> {
    const sync = new StoreSync(core, options, await knownIn(core));
    const isUnchanged = async (input: Input) => (await sync.syncedOutcomes(input)) !== undefined;
    const hasMoves =
      !options.isDry &&
      !core.isReadOnly &&
      (await followMovedDocuments(core, sync.#known, { ...options, isUnchanged }));
    return hasMoves ? new StoreSync(core, options, await knownIn(core)) : sync;
  }

  /** Synchronous where it can be, since a promise for each row would take much of a large table's time. */
  plan(found: FoundDocument): DocumentPlan | Promise<DocumentPlan> {
    const { refresh, redo } = this.#options;
    const { fold, snapshot } = this.#known;
    if (this.#asFirstRead.has(found.file))
      return {
        kind: "skip",
        outcome: fold.standing(snapshot.manifest, fold.at(found) ?? fold.presentIn(found.file)[0]),
      };
    const planning = {
      fold,
      snapshot,
      refresh,
      redo,
      alignment: this.#aligned?.file === found.file ? this.#aligned : undefined,
    };
    return planAtOnce(found, planning) ?? planDocument(found, planning);
  }

  /** For a file that is slow to read: its stored outcomes, if a cached digest of its bytes shows that none has changed. */
  async syncedOutcomes(input: Input): Promise<OutcomeSummary[] | undefined> {
    const { fold, snapshot } = this.#known;
    const present =
      isSlowToRead(input) && !this.#options.refresh && !this.#options.redo
        ? fold.presentIn(input.source)
        : [];
    const [known] =
      present.length > 1 ? await readCached(this.#core, this.#keyOf(await digestOf(input))) : [];
    if (known === undefined || (present.at(-1)?.row ?? 1) !== present.length) return undefined;
    const outcomes = present.flatMap((document) => fold.standing(snapshot.manifest, document) ?? []);
    const contents = createHash("sha256");
    for (let start = 0; start < outcomes.length; start += 10_000)
      contents.update(
        outcomes
          .slice(start, start + 10_000)
          .map(({ hash }) => hash)
          .join(""),
      );
    return contents.digest("hex") === known && outcomes.length === present.length ? outcomes : undefined;
  }

  /** Keeps the digest of the hashes of the documents that a file's bytes give, so that it need not be parsed again. */
  async noteContents(input: Input, { bytes, hashes }: { bytes: string; hashes: string }): Promise<void> {
    if (this.#options.isDry || this.#core.isReadOnly || bytes !== (await digestOf(input))) return;
    const key = this.#keyOf(bytes);
    if ((await readCached(this.#core, key)).length === 0) await saveCached(this.#core, key, hashes);
  }

  #keyOf(bytes: string | undefined): string {
    return digest(canonicalJson([bytes, VERSION, readOptionsOf(this.#options.read)]));
  }

  /** A quick guess, for the profile. Unlike `plan`, it reads nothing, and does not recognise a document that has moved. */
  wasRecorded(found: FoundDocument): boolean {
    const { fold, snapshot } = this.#known;
    // An erased document counts, so that no model is shown an excerpt of it.
    if (fold.erased.has(found.hash)) return true;
    return !this.#options.redo && fold.standing(snapshot.manifest, fold.at(found))?.hash === found.hash;
  }

  /** Whether nothing is to do for the document. An erased one is skipped, but may have taken another's row. */
  isInPlace({ hash }: FoundDocument, plan: DocumentPlan): boolean {
    return plan.kind === "skip" && (plan.outcome?.hash ?? hash) === hash;
  }

  hasMoved({ file, row = 0 }: FoundDocument): boolean {
    const document = this.#aligned?.file === file ? this.#aligned.documents.get(row) : undefined;
    return document !== undefined && this.#aligned?.moved.has(document) === true;
  }

  /** Whether the store has documents of the file beyond its last, `last`. */
  hasMoreThan({ file, row = 0 }: { readonly file: string; readonly row?: number }): boolean {
    const present = this.#known.fold.presentIn(file);
    return (
      (present.at(-1)?.row ?? 0) > row || (row > 0 && present.length > 0 && present[0]?.row === undefined)
    );
  }

  /**
   * Claims the file, and brings the store's positions in line with its rows. `only` is its document, if it has just one,
   * which then is not read again. Undefined if another run has the file, and still has it once `keepWaiting` says no.
   */
  async claim(
    input: Input,
    only: FoundDocument | undefined,
    keepWaiting: () => boolean,
  ): Promise<FileClaim | undefined> {
    const { isDry, read, redo } = this.#options;
    const file = input.source;
    const claim = isDry ? new FileClaim(async () => {}) : await FileClaim.take(this.#core, file, keepWaiting);
    try {
      if (claim === undefined) return undefined;
      const { fold } = (this.#known = await knownIn(this.#core));
      if (this.gone.isEmpty && fold.presentIn(file).length + fold.retiredFrom(file).length === 0)
        return claim;
      const documents = () => (only ? [only] : findDocuments(input, { ...read, onNote: undefined }));
      const alignment = await alignFile({ ...this.#known, gone: this.gone }, { file, documents });
      const { moved, retired, reader } = alignment;
      const isOnlyReadBetter = (document: KnownDocument): boolean =>
        document.file === file &&
        (document.last?.traits.reader ?? reader) < reader &&
        (input.modifiedMs ?? Infinity) <= Date.parse(document.last?.createdAt ?? "");
      if (!redo && retired.length > 0 && retired.every(isOnlyReadBetter)) {
        this.#asFirstRead.add(file);
        return claim;
      }
      this.#aligned = { ...alignment, file };
      await this.#rearrange({
        moves: { file, rows: Array.from(moved, ([{ id }, { row }]) => ({ id, row })) },
        retired,
      });
      return claim;
    } catch (error) {
      await claim?.leave();
      throw error;
    }
  }

  /** Retires what is left of the files that are gone, if `prune`. Gives the number of their records that stay. */
  async settleGone({ prune }: { prune: boolean }): Promise<number> {
    const { left } = this.gone;
    if (!prune) return this.#countRecords(left);
    await this.#rearrange({ retired: left });
    return 0;
  }

  /** The files that are gone, and whose documents have all moved or been retired in this run. */
  async vacatedFiles(): Promise<string[]> {
    const { fold } = await knownIn(this.#core);
    return this.gone.recorded.filter((file) => fold.presentIn(file).length === 0);
  }

  async #rearrange(rearrangement: Rearrangement & { retired: readonly KnownDocument[] }): Promise<void> {
    this.retired += this.#countRecords(rearrangement.retired);
    if (!this.#options.isDry) await rearrangeDocuments(this.#core, rearrangement);
  }

  #countRecords(documents: readonly KnownDocument[]): number {
    const { fold, snapshot } = this.#known;
    return documents.reduce(
      (sum, document) => sum + (fold.standing(snapshot.manifest, document)?.traits.records ?? 0),
      0,
    );
  }
}
