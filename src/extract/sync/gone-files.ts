import { findInputs, missingFrom } from "../../documents/index.js";
import type { KnownDocument, Ledger } from "../../store/index.js";
import type { Manifest } from "../../store/versions/index.js";
import type { FormerRow } from "./align-rows.js";

/** The files that earlier runs met in the folders of this one, and that have been renamed, moved or deleted since. */
export class GoneFiles {
  readonly files = new Set<string>();
  /** The documents of each that has not turned up under another name, in order of row. */
  readonly #rows = new Map<string, FormerRow[]>();
  /** The files that had each content. */
  readonly #filesWith = new Map<string, Set<string>>();

  /** Looks for the files of the ledger's documents, and for `others`. */
  constructor(
    { ledger, manifest }: { ledger: Ledger; manifest: Manifest },
    {
      paths,
      storeFolder,
      others,
    }: { paths: readonly string[]; storeFolder: string | undefined; others: Iterable<string> },
  ) {
    const isMissing = missingFrom(paths, storeFolder);
    if (isMissing === undefined) return;
    for (const files of [ledger.files, others])
      for (const file of files) if (isMissing(file)) this.files.add(file);
    if (this.files.size === 0) return;
    // A source does not always spell its file's name as the disk does: accents have two forms.
    for (const { source } of findInputs(paths, storeFolder)) this.files.delete(source);
    for (const file of this.files) {
      const rows = presentRows(ledger, manifest, file);
      if (rows.length > 0) this.#rows.set(file, rows);
      for (const { hash } of rows) {
        this.#filesWith.set(hash, (this.#filesWith.get(hash) ?? new Set<string>()).add(file));
      }
    }
  }

  get isEmpty(): boolean {
    return this.#rows.size === 0;
  }

  /** The documents of the files that had any of these contents. */
  sharing(hashes: readonly string[]): FormerRow[][] {
    const files = new Set(hashes.flatMap((hash) => [...(this.#filesWith.get(hash) ?? [])]));
    // Another run may have found one a new place since this one began.
    return [...files].map((file) =>
      (this.#rows.get(file) ?? []).filter(({ document }) => document.file === file),
    );
  }

  /**
   * Takes the documents of each file that has turned up whole among these contents. A file that shares only some is
   * another file, as when each month's statement has a row for the rent.
   */
  takeRenamed(hashes: readonly string[]): FormerRow[] {
    const unused = new Set(hashes);
    return this.sharing(hashes).flatMap((rows) => {
      if (!rows.every(({ hash }) => unused.has(hash))) return [];
      for (const { hash } of rows) unused.delete(hash);
      this.#rows.delete(rows[0]?.document.file ?? "");
      return rows;
    });
  }

  /** Those that nothing has taken. They stay unless pruned, since many people clear an inbox once it has been read. */
  get left(): KnownDocument[] {
    return [...this.#rows].flatMap(([file, rows]) =>
      rows.flatMap(({ document }) => (document.file === file ? document : [])),
    );
  }
}

export function countRecords(
  ledger: Ledger,
  manifest: Manifest,
  documents: readonly KnownDocument[],
): number {
  return documents.reduce((sum, document) => sum + (ledger.standing(manifest, document)?.records ?? 0), 0);
}

/** The file's documents that are not retired, in order of row, each with the hash of its content. */
export function presentRows(ledger: Ledger, manifest: Manifest, file: string): FormerRow[] {
  return ledger
    .inFile(file)
    .sort((a, b) => (a.row ?? 0) - (b.row ?? 0))
    .flatMap((document) => {
      const hash = (ledger.standing(manifest, document) ?? document.outcomes.at(-1))?.hash;
      return hash === undefined || ledger.isRetired(manifest, document) ? [] : { document, hash };
    });
}
