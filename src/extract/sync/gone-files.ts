import { comparableText, findSuccessors, groupBy, scalarsOf } from "../../base/index.js";
import { findInputs, isFailure, missingFrom } from "../../documents/index.js";
import { type KnownDocument, rememberDocuments, type Values } from "../../store/index.js";
import { cellsOf, cellsOfRows, type FileToAlign, hashOf, type Known, recall } from "./edited-rows.js";

/** So many of a file's first rows are looked for in a new file, before the two are compared in full. */
const PROBES = 3;

export interface KnownFiles extends Known {
  readonly gone: GoneFiles;
}

/** The files that earlier runs met in the folders of this one, and that have been renamed, moved or deleted since. */
export class GoneFiles {
  readonly files = new Set<string>();
  /** Those of them that had documents when the run began. */
  readonly recorded: readonly string[];
  readonly #known: Known;
  /** The documents of each that has not turned up under another name, in order of row. */
  readonly #documents = new Map<string, KnownDocument[]>();
  readonly #byHash: Map<string, KnownDocument[]>;
  #probes: Promise<Map<string, { document: KnownDocument; values: Set<string> }[]>> | undefined;

  /** Looks for the files of the store's documents, and for `others`. */
  constructor(
    known: Known,
    {
      paths,
      storeFolder,
      others,
    }: { paths: readonly string[]; storeFolder: string | undefined; others: Iterable<string> },
  ) {
    const isMissing = missingFrom(paths, storeFolder);
    for (const file of [...known.fold.files, ...others]) if (isMissing?.(file)) this.files.add(file);
    // A source does not always spell its file's name as the disk does: accents have two forms.
    for (const { source } of this.files.size > 0 ? findInputs(paths, storeFolder) : [])
      this.files.delete(source);
    for (const file of this.files) {
      const documents = known.fold.presentIn(file).filter(({ last }) => !last?.traits.isRetirement);
      if (documents.length > 0) this.#documents.set(file, documents);
    }
    this.#known = known;
    this.recorded = [...this.#documents.keys()];
    this.#byHash = groupBy(this.left, (document) => hashOf(known, document));
  }

  get isEmpty(): boolean {
    return this.#documents.size === 0;
  }

  /** Those that nothing has taken. They stay unless pruned, since many people clear an inbox once it has been read. */
  get left(): KnownDocument[] {
    // Another run may have found one a new place since this one began.
    return [...this.#documents].flatMap(([file, documents]) =>
      documents.filter((document) => document.file === file),
    );
  }

  /** The documents that had any of these contents. */
  sharing(hashes: ReadonlySet<string>): KnownDocument[] {
    const documents = this.isEmpty ? [] : [...hashes].flatMap((hash) => this.#byHash.get(hash) ?? []);
    return documents.filter(({ file }) => this.#documents.has(file));
  }

  /**
   * Takes the documents of each file that has turned up whole among these contents. With the `documents` of a file that
   * is new to the store, most of a file is enough. One that shares only some rows is another file, as when each month's
   * statement has a row for the rent.
   */
  async takeRenamed(
    hashes: ReadonlySet<string>,
    documents?: FileToAlign["documents"],
  ): Promise<KnownDocument[]> {
    const unused = new Set(hashes);
    const taken: KnownDocument[][] = [];
    const shares = [...groupBy(this.sharing(hashes), ({ file }) => file)].map(([file, shared]) => ({
      file,
      shared,
      share: shared.length / (this.#documents.get(file)?.length ?? 1),
    }));
    for (const { file, shared, share } of shares.sort((a, b) => b.share - a.share)) {
      const own = shared.map((document) => hashOf(this.#known, document) ?? "");
      if (!own.every((hash) => unused.has(hash)) || share < (documents && taken.length === 0 ? 0.51 : 1))
        continue;
      for (const hash of own) unused.delete(hash);
      taken.push(this.#take(file));
    }
    return taken.length > 0 || documents === undefined || this.isEmpty
      ? taken.flat()
      : this.#takeReshaped(documents);
  }

  /** The id of the document, a whole file, whose record has this one's key and most of its values. It is taken. */
  async takeEdited({ name, data }: Values): Promise<string | undefined> {
    for (const { document, values } of await this.#probesLike(data)) {
      const {
        data: older,
        key,
        type,
      } = (await rememberDocuments(this.#known.snapshot, [document])).get(document.id) ?? {};
      if (
        document.row !== undefined ||
        values.size < 2 ||
        type !== name ||
        !this.#documents.has(document.file)
      )
        continue;
      if (findSuccessors([older], [data], { key, type, by: "key" }).size > 0)
        return this.#take(document.file)[0]?.id;
    }
    return undefined;
  }

  /** A table whose rows are mostly as they were, though a column was added, dropped or renamed. */
  async #takeReshaped(documents: FileToAlign["documents"]): Promise<KnownDocument[]> {
    if (![...this.#documents.values()].some(([first]) => first?.row !== undefined)) return [];
    const files = new Set<string>();
    for await (const found of documents()) {
      const read = isFailure(found) || found.row === undefined ? undefined : await found.read();
      for (const { document } of read && !isFailure(read) ? await this.#probesLike(cellsOf(read.text)) : [])
        if (document.row !== undefined) files.add(document.file);
    }
    const newer = files.size > 0 ? await cellsOfRows(documents, () => true) : [];
    for (const file of files) {
      const { cells, ...options } = await recall(this.#known, this.#documents.get(file) ?? []);
      const older = [...cells.values()];
      const equal = findSuccessors(older, newer, { ...options, by: "content" });
      if (
        2 * equal.size >= older.length &&
        2 * findSuccessors(older, newer, { ...options, known: equal, by: "key" }).size > older.length
      )
        return this.#take(file);
    }
    return [];
  }

  /** The first documents of the files that are gone, of whose record `data` has most of the values. */
  async #probesLike(data: unknown) {
    const valuesOf = (value: unknown) => new Set(scalarsOf(value).map(comparableText).filter(Boolean));
    this.#probes ??= (async () => {
      const first = [...this.#documents.values()].flatMap((documents) => documents.slice(0, PROBES));
      const remembered = await rememberDocuments(this.#known.snapshot, first);
      const probes = first.map((document) => ({
        document,
        values: valuesOf(remembered.get(document.id)?.data),
      }));
      const index = groupBy(
        probes.flatMap((probe) => Array.from(probe.values, (value) => ({ ...probe, value }))),
        ({ value }) => value,
      );
      return new Map([...index].filter(([, sharers]) => sharers.length <= 4 * PROBES));
    })();
    const [index, own] = [await this.#probes, valuesOf(data)];
    const found = new Map(
      [...own].flatMap((value) => index.get(value) ?? []).map((probe) => [probe.document, probe]),
    );
    return [...found.values()].filter(
      ({ values }) => 2 * [...values].filter((value) => own.has(value)).length >= values.size,
    );
  }

  #take(file: string): KnownDocument[] {
    const documents = this.#documents.get(file) ?? [];
    this.#documents.delete(file);
    return documents.filter((document) => document.file === file);
  }
}
