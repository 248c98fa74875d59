import { shellQuoted } from "../base/index.js";
import { isPostgresUrl } from "../store/backends/index.js";
import { defaultStore } from "./options.js";
import { oneLine } from "./print.js";

/** A command to suggest, which works on the same store when it is pasted into the same shell. */
export function commandLine(words: string, store: string): string {
  if (store === defaultStore()) return `gedanken ${words}`;
  // A URL may hold a password.
  return `gedanken ${words} --store ${isPostgresUrl(store) ? "URL" : shellQuoted(oneLine(store))}`;
}

/** What follows `--store` on a page, which is read in another folder or shell. `given` is what the user gave. */
export function storeArgument(
  given: string,
  { folder, location }: { folder?: string; location: string },
): string {
  // `location` has neither a URL's password nor its parameters, and those can choose another database.
  return isPostgresUrl(given) && given.includes("?") ? "URL" : shellQuoted(folder ?? location);
}
