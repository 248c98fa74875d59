import { wordsOf } from "../content/words.js";
import type { Document } from "../document.js";
import { guessKind, isKnownKind } from "./guess-kind.js";
import { compareText } from "./shape.js";

export type Excerpt = Pick<Document, "hash" | "text">;

const CANDIDATES = 200;
/** Each is one more than is shown, since the document at hand may be among them. */
const EXCERPTS = { fewest: 4, most: 9 };
const EXCERPT = { head: 900, tail: 400 };
/** A word that this many candidates have belongs to a kind of document, and not to one document. */
const COMMON_WORD = 3;
/** An excerpt whose words are all new scores 1 to `COMMON_WORD`. Below this, it shows little that the others do not. */
const WORTH_SHOWING = 0.5;

/** A varied sample of all the prose in an input, in bounded memory and whatever its order. */
export class ProseSample {
  readonly #candidates: Excerpt[] = [];

  /** The lowest hashes are a fair sample. */
  add({ hash, text }: Document): void {
    const candidates = this.#candidates;
    if (candidates.length === CANDIDATES && hash >= (candidates.at(-1)?.hash ?? "")) return;
    const isShort = text.length <= EXCERPT.head + EXCERPT.tail;
    const excerpt = isShort ? text : `${text.slice(0, EXCERPT.head)}\n[…]\n${text.slice(-EXCERPT.tail)}`;
    // The copy frees the whole text, which a slice would keep alive, and mends a surrogate pair that was cut.
    candidates.push({ hash, text: Buffer.from(excerpt).toString() });
    candidates.sort((a, b) => compareText(a.hash, b.hash)).splice(CANDIDATES);
  }

  /** Takes, again and again, the excerpt whose words are most common in the input and least shown so far. */
  finish(): Excerpt[] {
    const left = this.#candidates.map((excerpt) => ({
      excerpt,
      words: [...new Set(wordsOf(excerpt.text))].filter((word) => !/\d/.test(word)),
    }));
    const unshown = new Map<string, number>();
    for (const word of left.flatMap(({ words }) => words))
      unshown.set(word, Math.min(COMMON_WORD, (unshown.get(word) ?? 0) + 1));
    const scoreOf = ({ words }: (typeof left)[number]): number =>
      words.reduce((sum, word) => sum + (unshown.get(word) ?? 0), 0) / (words.length || 1);
    const chosen: Excerpt[] = [];
    while (chosen.length < EXCERPTS.most) {
      const scores = left.map(scoreOf);
      const score = Math.max(...scores);
      if (chosen.length >= EXCERPTS.fewest && score < WORTH_SHOWING) break;
      const [best] = left.splice(scores.indexOf(score), 1);
      if (best === undefined) break;
      chosen.push(best.excerpt);
      for (const word of best.words) unshown.delete(word);
    }
    return chosen;
  }
}

/** The well-known kind, such as `invoice`, that a document's first words or its path name. */
export function topicOf({ source, text }: Document): string | undefined {
  const [heading] = text
    .slice(0, EXCERPT.head)
    .trimStart()
    .split(/[\n.:,;]/, 1);
  const { name } = guessKind({ keys: [], heading, source });
  return isKnownKind(name) ? name : undefined;
}
