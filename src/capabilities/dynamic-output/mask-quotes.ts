import { isList } from "../../base/index.js";

/** An email address, or seven digits or more, as in an account or a phone number. Fewer may be a limit or name a standard. */
const IDENTIFYING = /[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+|\d(?:[ .,/-]?\d){6,}/gu;
const PROSE_KEYS = new Set(["reason", "description", "title", "$comment"]);

/**
 * Models like to take a field's example from their input, but a type goes into git and into every other run's prompt.
 * So addresses and long numbers that stand in `input` are masked in the request's prose, as in `INV-#######`, and are
 * dropped from its `examples`. What is in git anyway stays: in a field's name, in a rule, or in `known`.
 */
export function maskQuotes<Request extends object>(
  request: Request,
  { input, known }: { input: string | undefined; known: unknown },
): Request {
  let folded: string | undefined;
  let said: string | undefined;
  const isSaidAnyway = (quote: string): boolean => {
    said ??= digitsAndLetters(JSON.stringify([known, rewriteProse(request, () => "")]));
    return said.includes(digitsAndLetters(quote));
  };
  const mask = (text: string): string =>
    text.replaceAll(IDENTIFYING, (quote) => {
      if (/^\d{1,3}(?:[ .,]?000)+$/.test(quote)) return quote;
      if (!(folded ??= input?.toLowerCase())?.includes(quote.toLowerCase()) || isSaidAnyway(quote))
        return quote;
      return quote.includes("@") ? "…@…" : quote.replaceAll(/\d/g, "#");
    });
  return rewriteProse(request, mask);
}

function rewriteProse<Request extends object>(request: Request, rewrite: (text: string) => string): Request {
  return JSON.parse(JSON.stringify(request), (key, value: unknown) => {
    if (typeof value === "string" && PROSE_KEYS.has(key)) return rewrite(value);
    if (key !== "examples" || !isList(value)) return value;
    const kept = value.filter((example) => rewrite(JSON.stringify(example)) === JSON.stringify(example));
    return kept.length > 0 ? kept : undefined;
  }) as Request;
}

function digitsAndLetters(text: string): string {
  return text.replaceAll(/[^\p{L}\p{N}]/gu, "");
}
