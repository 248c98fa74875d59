import { nameKey } from "./terms.js";

/** Letters and digits joined by the marks that identifiers use. */
const TOKEN = /[\p{L}\p{N}\p{M}]+(?:[_./:-]+[\p{L}\p{N}\p{M}]+)*/gu;
/** What sets an identifier apart from a word of the sentence around it. */
const JOINT = /[_./:-]|\p{Ll}\p{Lu}/u;

/** Finds names in a query, whatever their case and separators. */
export class NameFinder {
  readonly #names: readonly string[];
  readonly #byKey = new Map<string, number[]>();

  constructor(names: readonly string[]) {
    this.#names = names;
    for (const [place, name] of names.entries()) {
      const key = keyOf(name);
      const places = this.#byKey.get(key);
      if (places) places.push(place);
      else this.#byKey.set(key, [place]);
    }
  }

  placeOf(name: string): number | undefined {
    return this.#byKey.get(keyOf(name))?.find((place) => this.#names[place] === name);
  }

  /** The places of the names that are the whole query or an identifier in it, and whether each is spelt exactly. */
  namedIn(query: string): Map<number, boolean> {
    const identifiers = (query.match(TOKEN) ?? []).filter((token) => JOINT.test(token));
    const named = new Map<number, boolean>();
    for (const spelling of new Set([query.trim(), ...identifiers])) {
      for (const place of this.#byKey.get(keyOf(spelling)) ?? []) {
        named.set(place, named.get(place) === true || this.#names[place] === spelling);
      }
    }
    return named;
  }
}

function keyOf(name: string): string {
  return nameKey(name) || name;
}
