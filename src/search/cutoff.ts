import type { SearchSignal } from "./search-result.js";
import { isGeneric, isUnspaced } from "./terms.js";
import type { Cutoff } from "./tuning.js";

/** The distinct terms of a tool's name, and of each of its output fields. */
export interface Identifiers {
  readonly name: readonly string[];
  readonly outputFields: readonly (readonly string[])[];
}

/** What one tool has in common with a query. */
interface Overlap {
  readonly identifiers: Identifiers;
  /** The terms that both hold, each with its share of the query's weight. */
  readonly shares: ReadonlyMap<string, number>;
  readonly evidence: number;
  /** The share of the query that is words which no tool has, leaving aside those that look like arguments. */
  readonly foreignShare: number;
}

interface Ruling {
  readonly threshold: number;
  readonly signal: SearchSignal | null;
}

/** Words with this share of a query are the query, near enough. */
const MOST = 0.75;
/** The share that a word of a tool's name needs, if the tool has no other word of the query. */
const LONE_NAME_WORD = 1 / 3;
/** The bar is there to refuse a query that the catalog cannot serve. Once one tool clears it, the others need less. */
const RUNNER_UP = 0.75;

/** The reason to reveal each tool, if there is one. A positive score is none: any two texts share a word. */
export function applyCutoff(overlaps: readonly Overlap[], level: Cutoff, catalogSize: number): Ruling[] {
  const bar = level.evidence * (catalogSize / 1000) ** level.growth;
  const leader = overlaps.findIndex(
    (overlap) => overlap.evidence >= bar && signalOf(overlap, level.share, bar),
  );
  return overlaps.map((overlap, at) => {
    const threshold = leader < 0 || at === leader ? bar : bar * RUNNER_UP;
    return { threshold, signal: signalOf(overlap, level.share, threshold) };
  });
}

function signalOf(overlap: Overlap, share: number, threshold: number): SearchSignal | null {
  const { name, outputFields } = overlap.identifiers;
  const holds = (terms: readonly string[]) =>
    terms.length > 0 && terms.every((term) => overlap.shares.has(term));
  const isAskedFor = (terms: readonly string[]) => holds(specific(terms)) && shareOf(terms, overlap) >= share;
  // Generic words can still spell a whole name, as in "list the items".
  const isSpeltOut = name.length > 1 && holds(name) && shareOf(name, overlap) >= MOST;

  if (isAskedFor(name) || isSpeltOut || shareOf(specific(name), overlap) >= MOST) return "identifier";
  if (outputFields.some(isAskedFor)) return "output_field";
  return overlap.evidence >= threshold && !restsOnOneWord(overlap) ? "evidence" : null;
}

/** In a small catalog every word is rare, so no threshold can tell a stray word from a telling one. The words around it can. */
function restsOnOneWord(overlap: Overlap): boolean {
  const shared = [...overlap.shares.keys()];
  const [word, ...others] = specific(shared);
  if (word === undefined) return true;
  if (others.length > 0 || isUnspaced(word)) return false;
  const share = shareOf(shared, overlap);
  if (share > overlap.foreignShare) return false;
  return overlap.identifiers.name.includes(word)
    ? shared.length === 1 && share <= LONE_NAME_WORD
    : share < MOST;
}

function shareOf(terms: readonly string[], { shares }: Overlap): number {
  return terms.reduce((sum, term) => sum + (shares.get(term) ?? 0), 0);
}

function specific(terms: readonly string[]): string[] {
  return terms.filter((term) => !isGeneric(term));
}
