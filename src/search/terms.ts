import { stemmer } from "stemmer";

/** English function words: articles, pronouns, auxiliaries, and the commonest prepositions and conjunctions. */
const STOP_WORDS = new Set(
  `a an the this that these those some any each every such
  i me my mine myself we us our ours you your yours he him his she her hers it its they them their theirs
  what which who whom whose when where why how there here
  am is are was were be been being do does did doing have has had having
  can could may might must shall should will would
  about as at by for from in into of on onto to with
  and but or nor if so than then also just very please
  s t d ll m re ve`.split(/\s+/),
);

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;

export function termsOf(text: string): string[] {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(WORD) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word) && !/^\d+$/.test(word)).map((word) => stemmer(word));
}
