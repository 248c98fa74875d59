import type { InvertedIndex, Postings } from "./inverted-index.js";
import { chunksOf, isGeneric, isNumber, isUnspaced, termOf, wordsOf } from "./terms.js";
import type { Tuning } from "./tuning.js";

/** A word or phrase of the query that the catalog holds. */
export interface Clue {
  readonly kind: "word" | "phrase";
  /** As the query has it, but for case. */
  readonly text: string;
  readonly term: string;
  readonly weight: number;
  readonly postings: Postings;
}

export interface WeighedQuery {
  readonly clues: readonly Clue[];
  /** The weight of all the query's words, including those that no tool has. */
  readonly weight: number;
}

interface Word {
  readonly text: string;
  readonly term: string;
  readonly isArgument: boolean;
}

const QUOTED = /(?<![\p{L}\p{N}])(['"“‘`][^"“”`\n]{1,200}?['"”’`])(?![\p{L}\p{N}])/u;
/** A word that no tool has is rarer than any that one has, and speaks against them all. */
const UNKNOWN_WEIGHT = 1.2;
/** In text without spaces, many terms straddle two words or are mere particles, so most unknown ones are noise. */
const UNKNOWN_UNSPACED_WEIGHT = 0.25;

export function weighQuery(query: string, index: InvertedIndex, tuning: Tuning): WeighedQuery {
  const words = readWords(query);
  const clues: Clue[] = [];
  let total = 0;
  const uses = groupByTerm(words);
  for (const [term, same] of uses) {
    const postings = index.word(term);
    const weight =
      index.rarityOf(term) *
      (same.every(({ isArgument }) => isArgument) ? tuning.argumentWeight : 1) *
      (1 + tuning.repeatWeight * Math.log(same.length));
    if (postings) clues.push({ kind: "word", text: same[0]!.text, term, weight, postings });
    if (postings) total += weight;
    else if (!isNumber(term)) total += weight * (isUnspaced(term) ? UNKNOWN_UNSPACED_WEIGHT : UNKNOWN_WEIGHT);
  }

  const seen = new Set<Postings>();
  for (const [at, second] of words.slice(1).entries()) {
    const first = words[at]!;
    const text = `${first.text} ${second.text}`;
    const phrase = index.phrase(first.term, second.term);
    if (phrase && !seen.has(phrase)) {
      seen.add(phrase);
      const weight = index.rarity(phrase.documents.length) * tuning.phraseWeight;
      clues.push({ kind: "phrase", text, term: `${first.term} ${second.term}`, weight, postings: phrase });
    }
    // "board game" finds `boardgame`.
    const term = termOf(first.text + second.text) ?? "";
    const joined = uses.has(term) || isGeneric(term) ? undefined : index.word(term);
    if (joined && !seen.has(joined)) {
      seen.add(joined);
      clues.push({ kind: "word", text, term, weight: index.rarityOf(term), postings: joined });
    }
  }
  return { clues, weight: total };
}

function readWords(query: string): Word[] {
  const words: Word[] = [];
  let opensSentence = true;
  // A split on a capturing group leaves what it captured at the odd places.
  for (const [at, part] of query.split(QUOTED).entries()) {
    for (const token of part.match(/\S+/g) ?? []) {
      const isArgument =
        at % 2 === 1 || /\d|:\/\/|@/.test(token) || (!opensSentence && /^\p{Lu}\p{Ll}/u.test(token));
      opensSentence = /[.!?]$/.test(token);
      for (const text of chunksOf(token).flatMap(wordsOf)) {
        const term = termOf(text);
        if (term !== undefined) words.push({ text, term, isArgument });
      }
    }
  }
  return words;
}

function groupByTerm(words: readonly Word[]): Map<string, Word[]> {
  const groups = new Map<string, Word[]>();
  for (const word of words) {
    const group = groups.get(word.term);
    if (group) group.push(word);
    else groups.set(word.term, [word]);
  }
  return groups;
}
