import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Command } from "./phrases.js";

/** What follows `--store` in a command that a page suggests. */
export const StoreArgument = createContext<string | undefined>(undefined);

/** One of the library's messages, which put code between backticks. A command in it gets the page's store. */
export function Message({ text }: { text: string }) {
  const store = useContext(StoreArgument);
  const parts = text.split(/`([^`\n]+)`/).map((part, index) => {
    if (index % 2 === 0) return part;
    // A message may quote a model, whose text must not pass for a command that holds more than plain words.
    const [, words] = /^gedanken (?!.*--store)([\w ./,=-]+)$/.exec(part) ?? [];
    return words && store ? <Command words={words} store={store} /> : <code>{part}</code>;
  });
  return <>{parts}</>;
}

/** Why a version cannot be used, if it cannot. */
export function Problem({ text }: { text: string | undefined }) {
  if (text === undefined) return null;
  return (
    <p class="notice bad text">
      <Message text={text} />
    </p>
  );
}
