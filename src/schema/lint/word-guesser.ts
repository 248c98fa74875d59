/** Gives the known word that a word is probably a slip for: the same but for case and punctuation, and at most one edit. */
export function wordGuesser(known: Iterable<string>): (word: string) => string | undefined {
  const byLetters = new Map([...known].map((word) => [lettersOf(word), word]));
  const candidates = [...byLetters];
  return (word) => {
    const typed = lettersOf(word);
    if (byLetters.has(typed) || typed.length < 3) return byLetters.get(typed);
    return candidates.find(([letters]) => isOneEditApart(letters, typed))?.[1];
  };
}

function lettersOf(word: string): string {
  return word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function isOneEditApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
  return (
    isSwap ||
    a.slice(at + 1) === b.slice(at + 1) ||
    a.slice(at + 1) === b.slice(at) ||
    a.slice(at) === b.slice(at + 1)
  );
}
