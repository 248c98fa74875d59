import { chunksOf, isGeneric, isNumber, termsOf } from "./terms.js";

export interface Field {
  readonly weight: number;
  /** Whether bare numbers are indexed. */
  readonly numbers: boolean;
}

/** For each field, its texts. A phrase never spans two of them. */
export type Document = readonly (readonly string[])[];

export interface Postings {
  /** In rising order. The lists below run in step with it. */
  readonly documents: number[];
  /** The term's weighted, saturated frequency. */
  readonly impacts: number[];
  /** A bit for each field that holds the term. */
  readonly fields: number[];
}

interface Entry extends Postings {
  readonly term: string;
  readonly isNumber: boolean;
  /** The phrases that begin with this term, by their second term. */
  next?: Map<string, Entry>;
}

/** A generic word counts as if at least this share of the documents held it. */
const GENERIC_SHARE = 0.1;

/** BM25F, with all that does not depend on the query worked out in advance. */
export class InvertedIndex {
  readonly size: number;
  readonly #entries = new Map<string, Entry>();

  constructor(
    documents: readonly Document[],
    fields: readonly Field[],
    { saturation, lengthPenalty }: { saturation: number; lengthPenalty: number },
  ) {
    this.size = documents.length;
    const phrases: Entry[] = [];
    const read = this.#reader();
    const analysed = documents.map((texts) =>
      fields.map((field, at) => (texts[at] ?? []).map((text) => read(text, field))),
    );
    const usualLengths = fields.map((_, at) => meanOfPositive(analysed.map((texts) => lengthOf(texts[at]!))));

    analysed.forEach((texts, document) => {
      fields.forEach((field, at) => {
        const relativeLength = lengthOf(texts[at]!) / usualLengths[at]!;
        const weight = field.weight / (1 - lengthPenalty + lengthPenalty * relativeLength);
        for (const text of texts[at]!) {
          let previous: Entry | undefined;
          for (const entry of text) {
            post(entry, document, weight, 1 << at);
            if (previous) post(phraseEntry(previous, entry.term, phrases), document, weight, 1 << at);
            previous = entry;
          }
        }
      });
    });
    for (const { impacts } of [...this.#entries.values(), ...phrases]) {
      impacts.forEach((count, at) => (impacts[at] = (count * (saturation + 1)) / (count + saturation)));
    }
  }

  word(term: string): Postings | undefined {
    const entry = this.#entries.get(term);
    return entry?.documents.length ? entry : undefined;
  }

  phrase(first: string, second: string): Postings | undefined {
    return this.#entries.get(first)?.next?.get(second);
  }

  /** A word's inverse document frequency, on a scale where a word of a single document has 1. */
  rarityOf(term: string): number {
    const rarity = this.rarity(this.word(term)?.documents.length ?? 0);
    return isGeneric(term) ? Math.min(rarity, this.rarity(1 + this.size * GENERIC_SHARE)) : rarity;
  }

  rarity(holders: number): number {
    const size = this.size + 10;
    const idf = (count: number) => Math.log((size + 1) / (count + 0.5));
    return idf(Math.max(1, holders)) / idf(1);
  }

  /** Catalogs repeat their words, so each is analysed once. */
  #reader(): (text: string, field: Field) => Entry[] {
    const known = new Map<string, Entry[]>();
    return (text, { numbers }) => {
      const entries: Entry[] = [];
      for (const chunk of chunksOf(text)) {
        let found = known.get(chunk);
        if (!found) known.set(chunk, (found = termsOf(chunk).map((term) => this.#entry(term))));
        for (const entry of found) if (numbers || !entry.isNumber) entries.push(entry);
      }
      return entries;
    };
  }

  #entry(term: string): Entry {
    let entry = this.#entries.get(term);
    if (!entry) this.#entries.set(term, (entry = newEntry(term)));
    return entry;
  }
}

/** Where a document is in the postings, or -1. */
export function placeOf({ documents }: Postings, document: number): number {
  let [low, high] = [0, documents.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (documents[middle]! < document) low = middle + 1;
    else high = middle;
  }
  return documents[low] === document ? low : -1;
}

function newEntry(term: string): Entry {
  return { term, isNumber: isNumber(term), documents: [], impacts: [], fields: [], next: undefined };
}

function phraseEntry(first: Entry, second: string, all: Entry[]): Entry {
  let entry = (first.next ??= new Map<string, Entry>()).get(second);
  if (!entry) {
    first.next.set(second, (entry = newEntry(second)));
    all.push(entry);
  }
  return entry;
}

function post({ documents, impacts, fields }: Postings, document: number, weight: number, bit: number): void {
  const last = documents.length - 1;
  if (last >= 0 && documents[last] === document) {
    impacts[last]! += weight;
    fields[last]! |= bit;
  } else {
    documents.push(document);
    impacts.push(weight);
    fields.push(bit);
  }
}

function lengthOf(texts: readonly (readonly unknown[])[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}

function meanOfPositive(values: readonly number[]): number {
  const positive = values.filter((value) => value > 0);
  return positive.reduce((sum, value) => sum + value, 0) / positive.length;
}
