/** The words of a key, label or file name, in lower case: `dueDate`, `due_date` and `Due date` give the same. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

export function singular(word: string): string {
  if (word === "people") return "person";
  if (word.length < 4 || /(?:ss|us|is|news|series)$/.test(word)) return word;
  if (/(?:mov|cook)ies$/.test(word)) return word.slice(0, -1);
  return word.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, "");
}

/** "a", "a and b", "a, b and c". A long list ends with the count of the rest. */
export function listInWords(items: readonly string[], limit = 5): string {
  const shown =
    items.length > limit ? [...items.slice(0, limit - 1), `${items.length - limit + 1} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}
