import type { JsonObject, JsonValue } from "../../base/index.js";

/** A line of the journal. `keys` comes first in its JSON, so that a line can be found without being parsed. */
export type Entry = { readonly keys: readonly string[] } & EntryBody;

export type EntryBody =
  | OutcomeEntry
  | RetirementEntry
  | MoveEntry
  | CorrectionEntry
  | ConfirmationEntry
  | ExclusionEntry
  | FailureEntry
  | TombstoneEntry
  | TextEntry
  | PartEntry
  | CacheEntry;

/** The version that something was written under. */
export interface VersionStamp {
  readonly name: string;
  readonly version: number;
  /** The version's `createdAt`. It still finds the version after a git merge has given it another number. */
  readonly authoredAt?: string;
}

/** Where a document is: its file and, in a file of many documents, its row. */
export interface Position {
  readonly file: string;
  readonly row?: number;
}

export interface DocumentStamp extends Position {
  readonly hash: string;
  /** The revision of the reader that made the text which the model was shown. */
  readonly reader: number;
  /** A later reader made `hash`, of content that was found unchanged. */
  readonly isRehashed?: true;
  /** The model was shown a picture or a page, so a value need not stand in the text. */
  readonly sawPictures?: true;
}

/** What a document or a run gave: records, or a skip. It is held while any of its versions is a draft. */
export interface OutcomeEntry {
  readonly kind: "outcome";
  /** Shared by every outcome of one document, wherever the document moves. */
  readonly id: string;
  /** Rises with each outcome of the same id. */
  readonly createdAt: string;
  /** Supersedes the earlier outcomes of its id, once it is not held. */
  readonly replaces?: true;
  /** When the model answered, where this outcome only copies an earlier one. */
  readonly answeredAt?: string;
  readonly document?: DocumentStamp;
  /** The caller's label, for an outcome without a document. */
  readonly source?: string;
  /** The digest of the caller's idempotency key. */
  readonly key?: string;
  readonly model?: string;
  /** The model's reason for giving no record. */
  readonly skipped?: string;
  /** The corrected records that earlier outcomes had, and this one has no successor for. A later one may. */
  readonly unmatched?: readonly (Pick<WrittenRecord, "id" | "data"> & Partial<VersionStamp>)[];
  /** The document has had a record that was erased, so its text is kept only where its other records stand. */
  readonly hasErased?: true;
  readonly records: readonly WrittenRecord[];
}

/** A record's values, in one version. */
export interface Values extends VersionStamp {
  readonly data: unknown;
  readonly extras?: JsonObject;
}

/** A record as the model or the caller gave it: not migrated, and not corrected. */
export interface WrittenRecord extends Values {
  readonly id: string;
  /** The version whose fields the model was asked for, if the record was then stored under a later one. */
  readonly asked?: VersionStamp;
  readonly doubts?: readonly StoredDoubt[];
  /** The ids of corrections that hold although the model has read a changed document differently there. */
  readonly upheld?: readonly string[];
  /** The ids of corrections that added an item which the changed document no longer has. */
  readonly overruled?: readonly string[];
  /** When fields that it was never asked for were filled in. */
  readonly filledAt?: string;
  /** From format 2: the keys of `data` that came from `extras`. */
  readonly promoted?: readonly string[];
  /** The record before a refresh stored it under a later version. A rollback reads this, and so loses nothing. */
  readonly former?: WrittenRecord;
}

/** A doubt that cannot be computed later, because only the extraction saw its cause. */
export interface StoredDoubt {
  readonly path: string;
  readonly kind: "model" | "disagreement";
  readonly message: string;
  readonly alternatives?: readonly JsonValue[];
}

/** Takes the earlier outcomes of an id out of the dataset, because their document is gone. */
export interface RetirementEntry {
  readonly kind: "retirement";
  readonly id: string;
  readonly createdAt: string;
  /** From format 1: it takes effect once this version is no draft. */
  readonly awaits?: VersionStamp;
}

/** Gives documents new positions in one file. */
export interface MoveEntry {
  readonly kind: "move";
  readonly createdAt: string;
  readonly file: string;
  /** The file's earlier names. The documents that were retired from those come along, and stay retired. */
  readonly from?: readonly string[];
  /** Each run is a row, or 0 for the whole file, and the space-separated ids of the outcomes from that row on. An erased one is empty. */
  readonly runs: readonly (readonly [row: number, ids: string])[];
}

/** One act of a person on one record: new corrections, and the earlier ones that no longer apply. */
export interface CorrectionEntry {
  readonly kind: "correction";
  readonly record: string;
  readonly createdAt: string;
  readonly author: string;
  readonly reason: string;
  /** Of the record's document at the time. */
  readonly hash?: string;
  /** The version that the paths and values belong to. */
  readonly under: VersionStamp;
  /** The model's answer that the person saw. Absent where it is that of the record's correction before. */
  readonly basis?: Values & { readonly answeredAt: string };
  readonly changes: readonly CorrectedValue[];
  /** Ids of `CorrectedValue`s. */
  readonly withdraws: readonly string[];
}

export interface CorrectedValue {
  readonly id: string;
  /** As the person gave it. */
  readonly path: string;
  /** Absent where the person removed the value. */
  readonly value?: JsonValue;
  /** Like `path`, but a list item is named by its slot: its index before any item was added or removed. */
  readonly at?: string;
  /** It adds or removes a list item. */
  readonly shifts?: true;
  /** Of an added item: the items that it goes before, nearest first, each by its slot or the id that added it. */
  readonly before?: readonly (number | string)[];
  /** The id of the correction whose value holds this one's place. */
  readonly within?: string;
  /** Of an added item: the document's kept text had it. */
  readonly wasStated?: true;
  /** From format 2, which has no `at` and no basis: the model's value, and the item at each index of `path`. */
  readonly was?: JsonValue;
  readonly items?: readonly JsonValue[];
}

/** A person's word that a record is right, or the end of that. */
export interface ConfirmationEntry {
  readonly kind: "confirmation";
  readonly record: string;
  readonly createdAt: string;
  readonly author: string;
  /** What the person saw. Format 2 has none. */
  readonly values?: Values;
  readonly isUndone?: true;
}

/** Takes a record out of the dataset, or puts it back. */
export interface ExclusionEntry {
  readonly kind: "exclusion";
  readonly record: string;
  readonly createdAt: string;
  readonly author: string;
  readonly reason: string;
  readonly isUndone?: true;
}

/** Why a document gave no outcome. */
export interface FailureEntry {
  readonly kind: "failure";
  readonly source: string;
  readonly file?: string;
  readonly row?: number;
  /** Null closes the source's earlier failure. */
  readonly reason: string | null;
  readonly createdAt: string;
}

/** All that stays of an erased record. It holds digests, and no content. Later ones of that record add to it. */
export interface TombstoneEntry {
  readonly kind: "tombstone";
  readonly record: string;
  readonly name: string;
  readonly createdAt: string;
  /** The contents that gave nothing but this record. */
  readonly documents: readonly Pick<DocumentStamp, "hash">[];
  /** The digest of the caller's idempotency key. */
  readonly key?: string;
  readonly salt?: string;
  readonly marks?: readonly Mark[];
  /** Salted digests of the files and contents that gave the record. */
  readonly places?: readonly string[];
  /** A person has lifted it. */
  readonly isLifted?: true;
}

/** The salted digest of some of an erased record's values, by which the record is known again. */
export interface Mark {
  readonly digest: string;
  /** The version that the values were read in. Without one, they are those of any answer, as it was given. */
  readonly under?: VersionStamp;
  /** JSON Pointers. Without them, all the values count. */
  readonly fields?: readonly string[];
  /** Where it stops a record: at the tombstone's `places`, in any document, or also where there is none. */
  readonly reach: "places" | "documents" | "everywhere";
}

/** The text that a model was shown of the document with this hash. */
export interface TextEntry {
  readonly kind: "text";
  readonly hash: string;
  readonly text: string;
  /** Of a row, which may be packed: its document's id and, if `text` is `JSON.stringify` of an object, that object. */
  readonly id?: string;
  readonly value?: JsonObject;
}

/** The answers for one finished part of a long document, kept so that a rerun does not pay for them again. */
export interface PartEntry {
  readonly kind: "part";
  readonly hash: string;
  readonly part: string;
  /** By this, an erasure also finds the parts of a content that never got an outcome. */
  readonly source: string;
  readonly createdAt: string;
  readonly value: JsonValue;
}

/** What only saves work. Every erasure and compaction drops all of these. */
export interface CacheEntry {
  readonly kind: "cache";
  readonly hash: string;
  readonly value: JsonValue;
}

/** Keys that select a class of entries. Every other key is an id, a hash or a digest, and has no colon. */
export const KEYS = {
  type: (name: string) => `type:${name}`,
  /** Whatever changes how an earlier outcome reads. */
  amendments: "all:amendments",
  moves: "all:moves",
  /** Outcomes that were held when they were written. */
  held: "all:held",
  skips: "all:skips",
  failures: "all:failures",
} as const;

/** The entry with the keys under which it is found. */
export function withKeys(body: EntryBody, { isHeld = false } = {}): Entry {
  const all = isHeld ? [...keysOf(body), KEYS.held] : keysOf(body);
  const keys = all.length > 8 ? [...new Set(all)] : all.filter((key, index) => all.indexOf(key) === index);
  const entry = { keys, ...body };
  entry.keys = keys;
  return entry;
}

function keysOf(body: EntryBody): string[] {
  switch (body.kind) {
    case "outcome": {
      const keys = [body.id];
      for (const { id, name } of body.records) keys.push(id, KEYS.type(name));
      if (body.key !== undefined) keys.push(body.key);
      if (body.replaces) keys.push(KEYS.amendments);
      if (body.skipped !== undefined) keys.push(KEYS.skips);
      return keys;
    }
    case "retirement":
      return [body.id, KEYS.amendments];
    case "move":
      return [KEYS.moves, KEYS.amendments];
    case "correction":
    case "confirmation":
    case "exclusion":
      return [body.record, KEYS.amendments];
    case "failure":
      return [KEYS.failures];
    case "tombstone":
      return [body.record, KEYS.amendments, ...(body.key === undefined ? [] : [body.key])];
    case "text":
    case "part":
    case "cache":
      return [body.hash];
  }
}

/** Each outcome's id that a move names, with its new position. */
export function* movedPositions({ file, runs }: MoveEntry): Generator<[id: string, position: Position]> {
  for (const [first, ids] of runs) {
    for (const [offset, id] of ids.split(" ").entries())
      if (id !== "") yield [id, first === 0 ? { file } : { file, row: first + offset }];
  }
}

export function sourceAt({ file, row }: Position): string {
  return row === undefined ? file : `${file}#${row}`;
}
