/** The known word that `word` is probably a slip for: the same but for case and punctuation, or for one more edit. */
export function closestWord(word: string, known: Iterable<string>): string | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const typed = bare(word);
  const candidates = [...known];
  return (
    candidates.find((candidate) => bare(candidate) === typed) ??
    (typed.length < 3 ? undefined : candidates.find((candidate) => isOneEditApart(bare(candidate), typed)))
  );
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
