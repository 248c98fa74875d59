import { memoized } from "../../base/index.js";
import type { Journal, JournalCursor, Reader } from "../backends/backend.js";
import {
  type ConfirmationEntry,
  type CorrectionEntry,
  type DocumentStamp,
  type Entry,
  type ExclusionEntry,
  KEYS,
  movedPositions,
  type OutcomeEntry,
  type Position,
  type TombstoneEntry,
  type VersionStamp,
} from "../backends/entries.js";
import type { Manifest } from "../versions/manifest.js";
import { stageOfStamps, stands } from "../versions/stamps.js";
import { JournalFollower } from "./journal-follower.js";

/** A document that has had an outcome. It keeps its id wherever it moves. */
export interface KnownDocument extends Position {
  readonly id: string;
  readonly last?: OutcomeSummary;
}

/** An outcome without its data, or a retirement. */
export interface OutcomeSummary {
  readonly createdAt: string;
  readonly hash: string | undefined;
  /** Interned, since nearly all outcomes share a few. */
  readonly traits: Traits;
  readonly earlier: OutcomeSummary | undefined;
}

interface Traits
  extends Partial<Pick<DocumentStamp, "reader" | "isRehashed">>, Pick<OutcomeEntry, "hasErased"> {
  /** Each version that its records have, once. None for a skip. */
  readonly versions: readonly RecordStamps[];
  readonly records: number;
  readonly replaces: boolean;
  readonly isRetirement?: true;
}

/** A record without its values: only the versions that it names. */
interface RecordStamps extends VersionStamp {
  readonly asked?: VersionStamp;
  readonly former?: RecordStamps;
}

/** All that people have said of one record. */
export interface Words {
  /** Oldest first, withdrawn ones included. */
  readonly corrections: readonly CorrectionEntry[];
  readonly confirmation?: ConfirmationEntry;
  readonly exclusion?: ExclusionEntry;
}

const NO_WORDS: Words = { corrections: [] };

type Tracked = { -readonly [Key in keyof KnownDocument]: KnownDocument[Key] };

/**
 * The one fold over the journal. It says which outcomes count, where their documents are, and what people have said, and
 * holds no answer. Given only the entries that amend others, it says the same of any outcome, in far less memory.
 */
export class Fold {
  readonly words = new Map<string, Words>();
  /** Those that are not lifted, by the id of the erased record. */
  readonly tombstones = new Map<string, readonly TombstoneEntry[]>();
  /** The contents that are not extracted again, each with the id of the erased record. */
  readonly erased = new Map<string, string>();
  /** Rises with each change to the tombstones. */
  erasures = 0;
  readonly #byId = new Map<string, Tracked>();
  /** By file: its documents by row, with a whole file at 0, and all that have stood in it. */
  readonly #files = new Map<
    string,
    { readonly name: string; rows: (Tracked | undefined)[]; all: Tracked[] }
  >();
  readonly #traits = new Map<string, Traits>();

  #lastTraits: Traits | undefined;

  get files(): Iterable<string> {
    return this.#files.keys();
  }

  /** Every version that has written a record. */
  get stamps(): VersionStamp[] {
    return [...this.#traits.values()].flatMap(({ versions }) => versions);
  }

  document(id: string): KnownDocument | undefined {
    return this.#byId.get(id);
  }

  at({ file, row = 0 }: Position): KnownDocument | undefined {
    return this.#files.get(file)?.rows[row];
  }

  /** The documents that stand in the file, in order of row. */
  presentIn(file: string): KnownDocument[] {
    return this.#files.get(file)?.rows.filter((document) => document !== undefined) ?? [];
  }

  /** The documents that were retired from the file. */
  retiredFrom(file: string): KnownDocument[] {
    return [
      ...new Set(this.#files.get(file)?.all.filter((each) => each.file === file && this.at(each) !== each)),
    ];
  }

  wordsOf(record: string): Words {
    return this.words.get(record) ?? NO_WORDS;
  }

  /** Where the outcome's document is now. */
  positionOf({ id, document }: OutcomeEntry): Position | undefined {
    const known = this.#byId.get(id);
    return document && (known?.file ? known : document);
  }

  /** `gone` is superseded, retired or rejected. `foreign` is under a version that this manifest does not have. */
  stateOf(
    manifest: Manifest,
    { id, createdAt, records }: OutcomeEntry,
  ): "live" | "held" | "gone" | "foreign" {
    const own = stageOfStamps(manifest, records);
    if (own === "rejected") return "gone";
    for (let later = this.#byId.get(id)?.last; later && later.createdAt > createdAt; later = later.earlier) {
      // Until its successor has passed review, the old outcome stays live.
      const stage = later.traits.replaces && stageOfStamps(manifest, later.traits.versions);
      if (stage === "live" || (stage === "held" && own === "held")) return "gone";
    }
    return own;
  }

  /** The document's live outcome, or the one that can still pass its review. */
  standing(manifest: Manifest, document: KnownDocument | undefined): OutcomeSummary | undefined {
    for (let summary = document?.last; summary; summary = summary.earlier) {
      const { versions, isRetirement } = summary.traits;
      if (isRetirement && stageOfStamps(manifest, versions) === "live") break;
      if (!isRetirement && stands(manifest, versions)) return summary;
    }
    return undefined;
  }

  add(entry: Entry): void {
    switch (entry.kind) {
      case "outcome":
        return this.#addOutcome(entry);
      case "retirement": {
        const versions = entry.awaits ? [entry.awaits] : [];
        const document = this.#note(
          entry,
          this.#intern({ versions, records: 0, replaces: true, isRetirement: true }),
        );
        return entry.awaits ? undefined : this.#vacate(document);
      }
      case "move":
        for (const [id, position] of movedPositions(entry)) this.#place(this.#track(id), position);
        for (const { id } of (entry.from ?? []).flatMap((file) => this.retiredFrom(file)))
          this.#enter(this.#track(id), entry.file);
        return;
      case "correction":
        return this.#say(entry.record, { corrections: [...this.wordsOf(entry.record).corrections, entry] });
      case "confirmation":
      case "exclusion":
        return this.#say(entry.record, { [entry.kind]: entry.isUndone ? undefined : entry });
      case "tombstone":
        return this.#addTombstone(entry);
      default:
    }
  }

  #addOutcome(outcome: OutcomeEntry): void {
    const { document, replaces } = outcome;
    // The rows of a table come one after another.
    const traits =
      this.#lastTraits && hasTraits(outcome, this.#lastTraits)
        ? this.#lastTraits
        : this.#intern(traitsOf(outcome));
    this.#lastTraits = traits;
    if (document) this.#place(this.#note(outcome, traits, document.hash), document);
    else if (replaces) this.#note(outcome, traits);
  }

  #note({ id, createdAt }: { id: string; createdAt: string }, traits: Traits, hash?: string): Tracked {
    const document = this.#track(id);
    if (document.last === undefined) {
      document.last = { createdAt, hash, traits, earlier: undefined };
      return document;
    }
    // Format 1 is read type by type, and so not in order of time. There a retirement has the time of its successor.
    const isLater = (other: OutcomeSummary) =>
      other.createdAt > createdAt || (other.createdAt === createdAt && traits.isRetirement);
    const inserted = (earlier: OutcomeSummary | undefined): OutcomeSummary =>
      earlier && isLater(earlier)
        ? { ...earlier, earlier: inserted(earlier.earlier) }
        : { createdAt, hash, traits, earlier };
    document.last = inserted(document.last);
    return document;
  }

  #track(id: string): Tracked {
    return memoized(this.#byId, id, () => ({ id, file: "", row: undefined, last: undefined }));
  }

  #place(document: Tracked, { file, row }: Position): void {
    this.#vacate(document);
    document.row = row;
    this.#enter(document, file).rows[row ?? 0] = document;
  }

  #enter(document: Tracked, file: string) {
    const known = memoized(this.#files, file, () => ({ name: file, rows: [], all: [] }));
    if (document.file !== file) known.all.push(document);
    // The rows of one file share one string.
    document.file = known.name;
    return known;
  }

  #vacate(document: Tracked): void {
    if (this.at(document) === document) this.#files.get(document.file)!.rows[document.row ?? 0] = undefined;
  }

  #say(record: string, words: Partial<Words>): void {
    this.words.set(record, { ...this.wordsOf(record), ...words });
  }

  #addTombstone(entry: TombstoneEntry): void {
    const all = [...(this.tombstones.get(entry.record) ?? []), entry];
    this.erasures++;
    if (entry.isLifted) {
      this.tombstones.delete(entry.record);
      for (const { hash } of all.flatMap(({ documents }) => documents)) this.erased.delete(hash);
    } else {
      this.tombstones.set(entry.record, all);
      for (const { hash } of entry.documents) this.erased.set(hash, entry.record);
    }
  }

  #intern(traits: Traits): Traits {
    return memoized(this.#traits, JSON.stringify(traits), () => traits);
  }
}

function traitsOf({ document, records, replaces, hasErased }: OutcomeEntry): Traits {
  const stamps = records.map(stampsOf);
  const versions = [...new Map(stamps.map((stamp) => [JSON.stringify(stamp), stamp])).values()];
  const { reader, isRehashed } = document ?? {};
  return { versions, records: records.length, replaces: replaces === true, reader, isRehashed, hasErased };
}

function stampsOf({ name, version, authoredAt, asked, former }: RecordStamps): RecordStamps {
  return { name, version, authoredAt, asked, former: former && stampsOf(former) };
}

function hasStamps(record: RecordStamps | undefined, stamps: RecordStamps | undefined): boolean {
  if (record === undefined || stamps === undefined) return record === stamps;
  return (
    record.authoredAt === stamps.authoredAt &&
    record.name === stamps.name &&
    record.version === stamps.version &&
    hasStamps(record.asked, stamps.asked) &&
    hasStamps(record.former, stamps.former)
  );
}

/** A quick test, for an outcome of one record. */
function hasTraits({ document, records, replaces, hasErased }: OutcomeEntry, traits: Traits): boolean {
  const [[record], [stamp]] = [records, traits.versions];
  return (
    records.length === 1 &&
    traits.records === 1 &&
    hasStamps(record, stamp) &&
    (replaces === true) === traits.replaces &&
    hasErased === traits.hasErased &&
    document?.reader === traits.reader &&
    document?.isRehashed === traits.isRehashed
  );
}

/** The document's outcomes and retirements, newest first. */
export function historyOf(document: KnownDocument | undefined): OutcomeSummary[] {
  const history = [];
  for (let summary = document?.last; summary; summary = summary.earlier) history.push(summary);
  return history;
}

/** Adds the journal's entries from `cursor` on: all of them, or only those that amend others. */
export async function foldJournal(
  journal: Journal,
  scope: FoldScope,
  fold = new Fold(),
  cursor?: JournalCursor,
): Promise<Fold> {
  for await (const batch of journal.read(scope === "all" ? undefined : KEYS.amendments, cursor, {
    needsValues: false,
  }))
    for (const entry of batch) fold.add(entry);
  return fold;
}

export type FoldScope = "all" | "amendments";

/** A store's fold, which is brought up to date by reading only the entries that are new. */
export class FoldCache {
  readonly #follower = new JournalFollower<{ scope: FoldScope; fold: Fold }>();

  /** A transaction must call this before it appends: the fold outlives the transaction, which may still be rolled back. */
  async read(reader: Reader, scope: FoldScope): Promise<Fold> {
    const { fold } = await this.#follower.read(reader, {
      start: () => ({ scope, fold: new Fold() }),
      add: (journal, state, cursor) => foldJournal(journal, state.scope, state.fold, cursor),
      keeps: (state) => state.scope === scope || state.scope === "all",
    });
    return fold;
  }
}
