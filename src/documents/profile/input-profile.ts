import { bareKey, codeOf } from "../../base/index.js";
import { type Content, fieldsOf } from "../content/content.js";
import { readContent, type Spellings } from "../content/read-content.js";
import type { Document } from "../document.js";
import { hashOf } from "../entry.js";
import type { DateOrder } from "../spellings/read-date.js";
import { Cluster, clusterSignatures } from "./cluster.js";
import { ColumnSpellings, type TableSpellings } from "./column-spellings.js";
import { filledKeys, type KindProfile, KindTally } from "./kind-profile.js";
import { type Excerpt, ProseSample, topicOf } from "./prose-sample.js";
import { compareText } from "./shape.js";
import { type Signature, signatureOf, tableOf } from "./signature.js";

/** What the rest of the input says about one document. Plain JSON, so a queue can carry it. */
export interface Background {
  /** The same for the documents of one kind, within one input. All its prose counts as one kind. */
  readonly kindId: string;
  readonly kind?: KindProfile;
  readonly isProse: boolean;
  /** Its top-level keys, columns or labels that have a value. */
  readonly keys: readonly string[];
  /** For prose: a varied sample of all the prose that is still to be extracted. */
  readonly excerpts?: readonly Excerpt[];
  /** For prose: the well-known kind that it seems to be of, such as `invoice`. */
  readonly topic?: string;
  /** Those of the table that the document is a row of. */
  readonly spellings?: Spellings;
  /** Documents of its kind are recorded already, and neither it nor the rest of its kind has a top-level key that they all lack. */
  readonly isFamiliar?: true;
  /** The store's setting. A top-level key that fewer documents of the kind have is left out of a new type. */
  readonly promoteAfter?: number;
  /** The document is to add the fields that others of its kind need, even if it needs none itself. */
  readonly addsAhead?: boolean;
}

export interface ProfileOptions {
  /** Read `Label: value` text as fields, as the offline model does. Otherwise all text is prose. */
  readonly readsLabels: boolean;
  readonly dateOrder?: DateOrder;
}

/** A document of the input. One that is recorded already tells spellings and kinds, but adds nothing to a profile. */
export interface ProfiledDocument {
  readonly document: Document;
  readonly isRecorded: boolean;
}

/** The kinds are found among this many distinct signatures, a sample by hash. Any other signature joins the nearest kind. */
const MAX_SIGNATURES = 2000;
const MAX_KINDS = 100;
/** In the shapes of all kinds together. */
const MAX_PATHS = 100_000;
/** Documents are kept for the second pass up to this size. A larger input is read again. */
const MAX_KEPT_CHARACTERS = 4_000_000;
const DOCUMENT_OVERHEAD = 200;

/**
 * The kinds of document in an input, the shape of each kind, and the spellings of each table. It takes two passes in bounded
 * memory, and does not depend on the order of the documents.
 */
export class InputProfile {
  readonly #options: ProfileOptions;
  readonly #tables = new Map<string, TableSpellings>();
  readonly #clusterOf = new Map<string, Cluster>();
  readonly #kinds = new Map<
    Cluster,
    { readonly id: string; profile?: KindProfile; recordedKeys?: Set<string>; hasNewKeys?: boolean }
  >();
  #excerpts: readonly Excerpt[] = [];

  private constructor(options: ProfileOptions) {
    this.#options = options;
  }

  /** `read` gives the same documents each time, with the rows of a table together. */
  static async of(
    read: () => AsyncIterable<ProfiledDocument>,
    options: ProfileOptions,
  ): Promise<InputProfile> {
    const profile = new InputProfile(options);
    const kept = await profile.#findKinds(read());
    await profile.#sumUp(kept ?? read());
    return profile;
  }

  /** The document need not be one of those that were read. */
  backgroundOf(document: Document): Background {
    const spellings = this.#spellingsOf(document);
    const content = this.#contentOf(document, spellings);
    if (content === undefined)
      return { kindId: "prose", isProse: true, keys: [], excerpts: this.#excerpts, topic: topicOf(document) };
    const signature = signatureOf(document, content);
    const keys = content.blanks?.length ? Object.keys(fieldsOf(content)) : signature.keys;
    const cluster = this.#place(signature);
    const {
      id: kindId = "",
      profile: kind,
      recordedKeys,
      hasNewKeys,
    } = (cluster && this.#kinds.get(cluster)) ?? {};
    const isFamiliar =
      recordedKeys !== undefined &&
      !hasNewKeys &&
      signature.keys.every((key) => recordedKeys.has(bareKey(key)));
    return { kindId, kind, isProse: false, keys, spellings, ...(isFamiliar && { isFamiliar }) };
  }

  /** What a person should know about the spellings in the table that a document is a row of. */
  notesOn(document: Document): { readonly table: string; readonly notes: readonly string[] } {
    const table = tableOf(document);
    return { table, notes: this.#tables.get(table)?.notes ?? [] };
  }

  /** The first pass. Gives the structured documents to extract, if they are few enough to keep. */
  async #findKinds(documents: AsyncIterable<ProfiledDocument>): Promise<ProfiledDocument[] | undefined> {
    const [sample, prose] = [new SignatureSample(), new ProseSample()];
    let kept: ProfiledDocument[] | undefined = [];
    let keptCharacters = 0;
    let table: { readonly name: string; readonly columns: ColumnSpellings } | undefined;
    const endTable = (): void => {
      const decided = table?.columns.decide(this.#options.dateOrder);
      if (table && decided && Object.keys(decided.spellings).length > 0)
        this.#tables.set(table.name, decided);
    };
    for await (const each of documents) {
      const { document, isRecorded } = each;
      const name = tableOf(document);
      if (name !== table?.name) {
        endTable();
        table = { name, columns: new ColumnSpellings() };
      }
      if (isRow(document)) table.columns.add(document);
      const content = this.#contentOf(document);
      if (content !== undefined) sample.add(signatureOf(document, content), isRecorded);
      else if (!isRecorded) prose.add(document);
      if (isRecorded || content === undefined) continue;
      keptCharacters += document.text.length + DOCUMENT_OVERHEAD;
      if (keptCharacters > MAX_KEPT_CHARACTERS) kept = undefined;
      kept?.push(each);
    }
    endTable();
    this.#excerpts = prose.finish();

    const counted = sample.finish();
    for (const cluster of clusterSignatures(counted.map(({ signature, count }) => [signature, count])).slice(
      0,
      MAX_KINDS,
    )) {
      this.#kinds.set(cluster, { id: String(this.#kinds.size + 1) });
      for (const id of cluster.signatureIds) this.#clusterOf.set(id, cluster);
    }
    for (const { signature, isRecorded } of counted) {
      const cluster = this.#clusterOf.get(signature.id);
      const kind = isRecorded && cluster ? this.#kinds.get(cluster) : undefined;
      if (kind) for (const key of signature.keys) (kind.recordedKeys ??= new Set()).add(bareKey(key));
    }
    return kept;
  }

  /** The second pass. */
  async #sumUp(documents: AsyncIterable<ProfiledDocument> | Iterable<ProfiledDocument>): Promise<void> {
    const tallies = new Map<Cluster, KindTally>();
    for await (const { document, isRecorded } of documents) {
      if (isRecorded) continue;
      const content = this.#contentOf(document, this.#spellingsOf(document));
      const cluster = content && this.#place(signatureOf(document, content));
      if (content === undefined || cluster === undefined) continue;
      const tally =
        tallies.get(cluster) ??
        new KindTally(cluster, { maxPaths: MAX_PATHS / Math.max(5, this.#kinds.size) });
      tallies.set(cluster, tally);
      tally.add(document, content);
    }
    for (const [cluster, kind] of this.#kinds) {
      kind.profile = tallies.get(cluster)?.finish();
      kind.hasNewKeys = filledKeys(kind.profile).some((key) => !kind.recordedKeys?.has(bareKey(key)));
    }
  }

  /** The cluster of a signature, which is a new one if no other is like it and there is room. */
  #place(signature: Signature): Cluster | undefined {
    const sampled = this.#clusterOf.get(signature.id);
    if (sampled !== undefined) return sampled;
    const own = new Cluster(signature, signature.guess, 1);
    const host =
      own.findHost(this.#kinds.keys()) ??
      new Cluster(signature, signature.innerGuess, 1).findHost(this.#kinds.keys());
    if (host !== undefined || this.#kinds.size >= MAX_KINDS) return host;
    this.#kinds.set(own, { id: String(this.#kinds.size + 1) });
    return own;
  }

  #spellingsOf(document: Document): Spellings | undefined {
    return isRow(document) ? (this.#tables.get(tableOf(document))?.spellings ?? {}) : undefined;
  }

  #contentOf(document: Document, spellings?: Spellings): Content | undefined {
    try {
      const isStructured = document.format === "json" || document.format === "yaml";
      return isStructured || this.#options.readsLabels ? readContent(document, spellings) : undefined;
    } catch (error) {
      // Its own extraction reports the fault.
      if (codeOf(error) === "invalid_document") return undefined;
      throw error;
    }
  }
}

function isRow(document: Document): boolean {
  return document.format === "csv" || document.row !== undefined || tableOf(document) !== document.file;
}

interface CountedSignature {
  readonly signature: Signature;
  readonly hash: string;
  count: number;
  isRecorded: boolean;
}

/** Counts the documents of the signatures that have the lowest hashes. */
class SignatureSample {
  #counted = new Map<string, CountedSignature>();
  #highestHash: string | undefined;

  add(signature: Signature, isRecorded: boolean): void {
    let counted = this.#counted.get(signature.id);
    if (counted === undefined) {
      const hash = hashOf(signature.id);
      if (this.#highestHash !== undefined && hash > this.#highestHash) return;
      this.#counted.set(signature.id, (counted = { signature, hash, count: 0, isRecorded }));
    }
    counted.count++;
    counted.isRecorded ||= isRecorded;
    if (this.#counted.size < 2 * MAX_SIGNATURES) return;
    const lowest = this.finish();
    this.#counted = new Map(lowest.map((each) => [each.signature.id, each]));
    this.#highestHash = lowest.at(-1)?.hash;
  }

  finish(): CountedSignature[] {
    return [...this.#counted.values()].sort((a, b) => compareText(a.hash, b.hash)).slice(0, MAX_SIGNATURES);
  }
}
