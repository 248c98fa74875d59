import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Issue, JsonObject } from "../base/index.js";
import type { Migration } from "../evolution/index.js";
import type { OutputType } from "../schema/index.js";
import type { StoredDoubt } from "./backends/entries.js";
import type { GateSettings, ListedVersion, LogEntry } from "./versions/manifest.js";

/**
 * Versions of output types, and the records stored under them. Calls made here count as a person's.
 * Get one from `openStore`. It is not for you to implement: gedanken takes no other, and releases add methods.
 */
export interface Store {
  /** Makes a draft, or gives the existing version that has the same schema. */
  author(name: string, schema: unknown, options?: AuthorOptions): Promise<OutputType>;
  /** Takes a version through the gate. Activating an inactive version is a rollback. */
  activate(name: string, version: number, options?: ActivateOptions): Promise<Activation>;
  deactivate(name: string, options?: { readonly reason?: string | undefined }): Promise<void>;
  /** Reactivates `to`, by default the active version's base. */
  rollback(
    name: string,
    options?: { readonly to?: number | undefined; readonly reason?: string | undefined },
  ): Promise<Activation>;
  /** Rejects a draft, by default the pending one. The documents of the answers that it held are extracted again. */
  reject(
    name: string,
    options?: { readonly version?: number | undefined; readonly reason?: string | undefined },
  ): Promise<Rejection>;
  /** Every version, by name and then by number. */
  list(): Promise<ListedVersion[]>;
  outputType(name: string, version: number): Promise<OutputType>;
  /** With no name: the only active type, and an error if there are several. */
  activeOutputType(name?: string): Promise<OutputType | undefined>;
  /** Validates `data` against the active version, and resolves once it is durable. */
  addRecord(name: string, data: unknown, options?: RecordOptions): Promise<void>;
  /** In the order last stored, with `data` corrected, and migrated to the active version or, up or down, to `as`. */
  records<Data>(
    name: string,
    options: RecordQuery & { readonly as: StandardSchemaV1<unknown, Data> },
  ): AsyncIterable<StoreRecord<Data>>;
  /** With a version's number as `as`. Give the schema that a module exports instead, and `data` is typed. */
  records(
    name: string,
    options?: RecordQuery & { readonly as?: number | OutputType | undefined },
  ): AsyncIterable<StoreRecord>;
  /** The record as `records` would yield it, without reading the others. An excluded one is given too. */
  record(id: string): Promise<StoreRecord | undefined>;
  /**
   * Keeps your values beside the model's, by JSON Pointer into the active version; `undefined` removes a value.
   * With `insert`, a pointer to a list item adds the value before that item.
   * Throws `invalid_record`, with the issues, unless the record stays valid.
   */
  correctRecord(
    id: string,
    values: Readonly<Record<string, unknown>>,
    options?: { readonly reason?: string | undefined; readonly insert?: boolean | undefined },
  ): Promise<StoreRecord>;
  /** Brings back the model's values at `paths`, which may also be ids of corrections. By default, everywhere. */
  withdrawCorrections(
    id: string,
    options?: { readonly paths?: readonly string[] | undefined; readonly reason?: string | undefined },
  ): Promise<StoreRecord>;
  /** Notes that you have checked the record's values. That holds while it reads the same, or until `undo`. */
  confirmRecord(id: string, options?: { readonly undo?: boolean | undefined }): Promise<StoreRecord>;
  /** Takes the record out of the dataset and keeps it, until `undo`. */
  excludeRecord(
    id: string,
    options?: { readonly undo?: boolean | undefined; readonly reason?: string | undefined },
  ): Promise<StoreRecord>;
  /** Removes the record for good, with its earlier states, its exact copies and its text. It is not stored again. */
  eraseRecord(id: string): Promise<Erasure>;
  /** Like `eraseRecord`, for many in one rewrite of the store. */
  eraseRecords(ids: readonly string[]): Promise<Erasure[]>;
  /** Lets what erased records were made from be stored again. It brings nothing back. */
  liftTombstones(ids: readonly string[]): Promise<void>;
  /** Changes the gate's settings for one name, or for all. */
  configure(
    settings: { readonly [Key in keyof GateSettings]?: GateSettings[Key] | undefined },
    name?: string,
  ): Promise<void>;
  /** The settings in force. */
  settings(name?: string): Promise<GateSettings>;
  /** Oldest first. */
  log(name?: string): Promise<LogEntry[]>;
  /** Reports each hand edit, or its error, as it is saved. Resolves once it is watching. */
  watch(listener: (event: WatchEvent) => void): Promise<{ close(): Promise<void> }>;
  close(): Promise<void>;
}

export interface OpenStoreOptions {
  /** Refuse every write with `store_read_only`, as for a store that is deployed with a bundle. */
  readonly readOnly?: boolean | undefined;
  /** Throw `store_unavailable` at first use if nothing was ever stored there, as after a typo in the path. */
  readonly mustExist?: boolean | undefined;
  /** The Postgres schema that holds this store, such as one tenant's. Default `gedanken`. */
  readonly schema?: string | undefined;
}

export interface RecordQuery {
  /** Exact values by JSON Pointer, in which `*` stands for any item of a list. All must hold. `null` also matches absence. */
  readonly where?: Readonly<Record<string, unknown>> | undefined;
  /** A source or, for a document, the file or folder that it is in, spelt as the records have it. */
  readonly source?: string | undefined;
  readonly limit?: number | undefined;
  /** The `cursor` of the last record of the page before. */
  readonly after?: string | undefined;
}

export interface RecordOptions {
  /** Where the data came from, in your own words. */
  readonly source?: string | undefined;
  /** An idempotency key: a second record with the same key is not stored, whatever its data. */
  readonly key?: string | undefined;
}

export interface AuthorOptions {
  readonly reason?: string | undefined;
  readonly migration?: Migration | undefined;
}

export interface ActivateOptions {
  readonly reason?: string | undefined;
  /** Go ahead although hand edits of the version before could not be carried over. */
  readonly dropEdits?: boolean | undefined;
}

export interface Activation {
  readonly name: string;
  readonly version: number;
  /** False if the version was active already. */
  readonly changed: boolean;
  /** After a rollback: the records that do not fit the version. They are kept. */
  readonly misfits: number;
  /** The version may refuse what the one before accepts, and the gate had no records to judge it by. */
  readonly unjudged?: true;
}

export interface Rejection {
  readonly name: string;
  /** The draft, and any earlier ones whose answers were waiting with it. */
  readonly versions: readonly number[];
  /** How many held answers were dropped. */
  readonly answers: number;
}

export interface Erasure {
  readonly id: string;
  /** The ids of its exact copies, which were erased with it. */
  readonly copies: readonly string[];
  /** The ids of records that stay, though they have its key or its values. They are yours to judge. */
  readonly related: readonly string[];
  /** The modules, schemas, manifest or log that still quote one of the record's values. Erasing does not change those. */
  readonly quotedIn: readonly string[];
}

/** A person's value for one path of a record. */
export interface Correction {
  readonly id: string;
  /** A JSON Pointer into `data`. */
  readonly path: string;
  /** Undefined where the person removed the value. */
  readonly value: unknown;
  /** The model's value that was corrected, if it gave one. */
  readonly original?: unknown;
  readonly author: string;
  readonly reason: string;
  readonly createdAt: string;
  /** The record has no place for it now, so `data` is without it. `path` and `value` are as they were given. */
  readonly unplaced?: true;
  /** With `unplaced`: the document itself has come to say something else here, and `data` has that. */
  readonly outdated?: true;
  /** It adds or removes a list item. A removed item's `path` has the index that the model gave it. */
  readonly item?: "added" | "removed";
}

export interface StoreRecord<Data = unknown> {
  /** It stays the same through migrations, moves and new extractions of the record's document. */
  readonly id: string;
  /** It is a `Data` unless the record has `issues`. */
  readonly data: Data;
  /** The version that it was written under. */
  readonly version: number;
  readonly source?: string;
  readonly createdAt: string;
  /** Of the document's content, for a record that `extract` made. */
  readonly hash?: string;
  readonly model?: string;
  /** Those in force, oldest first. `data` has them applied. */
  readonly corrections?: readonly Correction[];
  /** Facts of the document that the type has no field for yet. */
  readonly extras?: JsonObject;
  /** What the model, or the merging of a long document's parts, was unsure of. */
  readonly doubts?: readonly StoredDoubt[];
  /** Present while the record reads as it did when a person confirmed it. */
  readonly confirmed?: { readonly author: string; readonly createdAt: string };
  /** Present if a person has taken it out of the dataset. */
  readonly excluded?: { readonly author: string; readonly reason: string; readonly createdAt: string };
  /** Present when the record does not fit the active version; `data` is then as stored. */
  readonly issues?: readonly Issue[];
  /** Present when `records` was given `limit` or `after`. */
  readonly cursor?: string;
}

export type WatchEvent =
  | { readonly kind: "edited"; readonly outputType: OutputType }
  | { readonly kind: "broken"; readonly name: string; readonly version: number; readonly error: Error };
