import type { InvertedIndex } from "./inverted-index.js";
import { chunksOf, isGeneric, isNumber, isUnspaced, termOf, wordsOf } from "./terms.js";
import type { Tuning } from "./tuning.js";

/** A word or phrase of the query that the catalog holds. */
interface Clue {
  readonly id: number;
  readonly weight: number;
  /** Absent from a phrase. */
  readonly word?: { readonly text: string; readonly term: string };
}

export interface WeighedQuery {
  readonly clues: readonly Clue[];
  /** The weight of all the query's words, including those that no tool has. */
  readonly weight: number;
}

interface Word {
  readonly text: string;
  readonly term: string;
  readonly id: number | undefined;
  /** It looks like a value to pass to a tool, and so says less about which tool. */
  readonly isArgument: boolean;
}

const QUOTED = /(?<![\p{L}\p{N}])(['"“‘`][^"“”`\n]{1,200}?['"”’`])(?![\p{L}\p{N}])/u;
const CODE_OR_ADDRESS = /\d|:\/\/|@/;
const CAPITALISED = /^\p{Lu}\p{Ll}/u;
/** A word that no tool has is rarer than any that one has, and speaks against them all. */
const UNKNOWN_WEIGHT = 1.2;
/** In text without spaces, many terms straddle two words or are mere particles, so most unknown ones are noise. */
const UNKNOWN_UNSPACED_WEIGHT = 0.25;

export function weighQuery(query: string, index: InvertedIndex, tuning: Tuning): WeighedQuery {
  const words = readWords(query, index);
  const clues = new Map<number, Clue>();
  let total = 0;
  for (const uses of groupByTerm(words)) {
    const word = uses[0]!;
    const { id, term } = word;
    const weight =
      index.rarity(id, term) *
      (uses.every(({ isArgument }) => isArgument) ? tuning.argumentWeight : 1) *
      (1 + tuning.repeatWeight * Math.log(uses.length));
    if (id !== undefined) {
      clues.set(id, { id, weight, word });
      total += weight;
    } else if (!isNumber(term)) {
      total += weight * (isUnspaced(term) ? UNKNOWN_UNSPACED_WEIGHT : UNKNOWN_WEIGHT);
    }
  }
  for (let at = 1; at < words.length; at++) {
    const [first, second] = [words[at - 1]!, words[at]!];
    for (const clue of [phraseClue(first, second, index, tuning), compoundClue(first, second, index)]) {
      if (clue && !clues.has(clue.id)) clues.set(clue.id, clue);
    }
  }
  return { clues: [...clues.values()], weight: total };
}

function phraseClue(first: Word, second: Word, index: InvertedIndex, tuning: Tuning): Clue | undefined {
  const id =
    first.id === undefined || second.id === undefined ? undefined : index.phraseId(first.id, second.id);
  return id === undefined
    ? undefined
    : { id, weight: index.rarity(id) * tuning.phraseWeight, word: undefined };
}

/** "board game" finds `boardgame`. */
function compoundClue(first: Word, second: Word, index: InvertedIndex): Clue | undefined {
  const term =
    index.vocabulary.knownTerm(first.text + second.text) ??
    index.vocabulary.knownTerm(first.text + second.term);
  if (term === undefined || isGeneric(term)) return undefined;
  const id = index.wordId(term);
  return id === undefined
    ? undefined
    : { id, weight: index.rarity(id), word: { text: `${first.text} ${second.text}`, term } };
}

function readWords(query: string, index: InvertedIndex): Word[] {
  const words: Word[] = [];
  let opensSentence = true;
  // A split on a capturing group leaves what it captured at the odd places.
  for (const [at, part] of query.split(QUOTED).entries()) {
    for (const token of part.match(/\S+/g) ?? []) {
      const isArgument =
        at % 2 === 1 || CODE_OR_ADDRESS.test(token) || (!opensSentence && CAPITALISED.test(token));
      opensSentence = /[.!?]$/.test(token);
      for (const chunk of chunksOf(token)) {
        for (const text of wordsOf(chunk)) {
          const term = index.vocabulary.knownTerm(text) ?? termOf(text);
          if (term !== undefined) words.push({ text, term, id: index.wordId(term), isArgument });
        }
      }
    }
  }
  return words;
}

function groupByTerm(words: readonly Word[]): Iterable<Word[]> {
  const groups = new Map<string, Word[]>();
  for (const word of words) {
    const group = groups.get(word.term);
    if (group) group.push(word);
    else groups.set(word.term, [word]);
  }
  return groups.values();
}
