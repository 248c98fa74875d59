/** Where each term occurs. The entries of one term lie side by side, in the order of their documents. */
export interface PostingLists {
  /** The entries of term `id` run from `starts[id]` to `starts[id + 1]`. */
  readonly starts: Uint32Array;
  readonly documents: Uint32Array;
  /** The term's weighted frequency, saturated. */
  readonly impacts: Float32Array;
  /** A bit for each field that holds the term. */
  readonly fields: Uint8Array;
}

/** Gathers occurrences, document by document. Flat arrays: a small list for each term took most of the build's time. */
export class PostingsBuilder {
  readonly #terms: Uint32Array;
  readonly #documents: Uint32Array;
  readonly #counts: Float32Array;
  readonly #fields: Uint8Array;
  /** Each term's latest entry, or -1. */
  readonly #latest: Int32Array;
  #length = 0;

  /** `capacity` bounds both the number of occurrences and the terms' ids. */
  constructor(capacity: number) {
    this.#terms = new Uint32Array(capacity);
    this.#documents = new Uint32Array(capacity);
    this.#counts = new Float32Array(capacity);
    this.#fields = new Uint8Array(capacity);
    this.#latest = new Int32Array(capacity).fill(-1);
  }

  add(term: number, document: number, field: number, weight: number): void {
    let entry = this.#latest[term]!;
    if (entry < 0 || this.#documents[entry] !== document) {
      entry = this.#latest[term] = this.#length++;
      this.#terms[entry] = term;
      this.#documents[entry] = document;
    }
    this.#counts[entry]! += weight;
    this.#fields[entry]! |= 1 << field;
  }

  /** A counting sort by term. */
  finish(termCount: number, saturation: number): PostingLists {
    const length = this.#length;
    const starts = new Uint32Array(termCount + 1);
    for (let entry = 0; entry < length; entry++) starts[this.#terms[entry]! + 1]!++;
    for (let term = 0; term < termCount; term++) starts[term + 1]! += starts[term]!;

    const next = starts.slice();
    const [documents, impacts, fields] = [
      new Uint32Array(length),
      new Float32Array(length),
      new Uint8Array(length),
    ];
    for (let entry = 0; entry < length; entry++) {
      const at = next[this.#terms[entry]!]!++;
      const count = this.#counts[entry]!;
      documents[at] = this.#documents[entry]!;
      impacts[at] = (count * (saturation + 1)) / (count + saturation);
      fields[at] = this.#fields[entry]!;
    }
    return { starts, documents, impacts, fields };
  }
}
