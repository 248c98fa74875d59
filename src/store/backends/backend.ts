import type { SchemaObject } from "../../schema/model/index.js";
import type { LogEntry, Manifest, Version, VersionId } from "../versions/manifest.js";
import type { Entry } from "./entries.js";
import type { Query } from "./postgres/database.js";

/** Where a store keeps its bytes. A back end knows none of the store's rules. */
export interface Backend extends Reader {
  /** For messages; never holds a password. */
  readonly location: string;
  /** Where the modules are, for a back end that keeps code. */
  readonly folder: string | undefined;
  /** Every write is refused. */
  readonly isReadOnly?: boolean;
  /** Of a store in Postgres, which may have a queue beside it. */
  readonly database?: { readonly query: Query };
  /** Whether anything was ever stored here. */
  exists(): Promise<boolean>;
  readLog(): Promise<LogEntry[]>;
  /**
   * Runs `work` while no other writer, in any process, runs. It resolves once the writes are durable.
   * `work` makes all its checks before its first write, since a folder cannot take writes back.
   */
  write<T>(work: (writer: Writer) => Promise<T>): Promise<T>;
  /** Takes a named lock unless any process holds it, and gives the function that releases it. A dead holder's is free. */
  tryLock(name: string): Promise<(() => Promise<void>) | undefined>;
  /** Replaces the note of a run that is going. Without `note` it removes that, and all that are older than `maxAgeMs`. It takes no lock. */
  noteRun(id: string, note: string | undefined, maxAgeMs: number): Promise<void>;
  /** The notes that are younger than `maxAgeMs`. */
  readRuns(maxAgeMs: number): Promise<string[]>;
  close(): Promise<void>;
}

/** `records` has outcomes and what amends them. `texts` has the bulky rest: kept text, and finished parts. */
export type JournalName = "records" | "texts";

export interface Reader {
  /** The same object for as long as the manifest is unchanged. */
  readManifest(): Promise<Manifest>;
  /** The schema as authored. */
  readSchema(version: VersionId): Promise<SchemaObject>;
  /** The module as it is now, or undefined from a back end that keeps no code. */
  readModule(version: VersionId): Promise<string | undefined>;
  /** The text of each file of a mapping, by its name. */
  readMappings(): Promise<ReadonlyMap<string, string>>;
  /** Its lines, some of which are packs. The caller closes it. Records of format 1 are presented as the entries that their upgrade will write. */
  openJournal(name: JournalName): Promise<Journal>;
}

/** An append-only list of entries, as it was when it was opened. */
export interface Journal {
  /** Changes when the journal is rewritten, which makes every cursor invalid. */
  readonly generation: string;
  /** Rises with each entry. */
  readonly end: number;
  /** The entries with `key`, or all, oldest first and in batches of bounded size. It moves `cursor` on. */
  read(
    key?: string,
    cursor?: JournalCursor,
    options?: { needsValues?: boolean },
  ): AsyncIterable<readonly Entry[]>;
  /** The entries with any of `keys`, oldest first, through an index. A packed text is found only by its document's id. */
  find(keys: readonly string[], ids?: readonly string[]): Promise<Entry[]>;
  /** A cursor past the last whole entry. */
  tail(): Promise<JournalCursor>;
  close(): void;
}

export interface JournalCursor {
  position: number;
  /** The lines before `position`, for messages. */
  line: number;
}

/** Gives the entry itself to keep it, another to replace it, or undefined to drop it. */
export type EntryFilter = (entry: Entry) => Entry | undefined;

export interface Rewrite extends Readonly<Record<JournalName, EntryFilter>> {
  /** Appended to `records`, in the same atomic step. */
  readonly append?: readonly Entry[];
}

/** The first of these calls that changes anything upgrades a store of an older format. */
export interface Writer extends Reader {
  /** The highest number that the name has among the modules, which the manifest may not list, as after a git merge. Undefined outside git's reach. */
  highestStrayVersion(name: string): Promise<number | undefined>;
  /** It counts only once `saveManifest` has listed it. */
  addVersion(version: Version, schema: SchemaObject, source: string): Promise<void>;
  /** `dropped` are versions that the manifest no longer lists, whose module and schema are deleted. */
  saveManifest(manifest: Manifest, log: readonly LogEntry[], dropped?: readonly VersionId[]): Promise<void>;
  /** Only a folder can replace a file that it has. */
  saveMapping(file: string, text: string): Promise<void>;
  /** Takes entries out of the log. */
  unlog(isGone: (entry: LogEntry) => boolean): Promise<void>;
  append(name: JournalName, entries: readonly Entry[]): Promise<void>;
  /** Filters both journals in one atomic step, and leaves no copy of what it drops. */
  rewrite(rewrite: Rewrite): Promise<void>;
}

export const EMPTY_JOURNAL: Journal = {
  generation: "",
  end: 0,
  async *read() {},
  find: async () => [],
  tail: async () => ({ position: 0, line: 0 }),
  close() {},
};
