import { useLayoutEffect, useState } from "preact/hooks";
import { Dialog } from "./dialog.js";

const HELP = {
  Everywhere: { "?": "Show these keys", z: "Undo what the last notice tells of" },
  "In a table": {
    "/": "Search",
    "j k": "Next or previous row",
    Enter: "Open the row",
    n: "Review the doubts",
  },
  "In a record": {
    "j k": "Next or previous value",
    n: "Next doubt, here or in a later record",
    p: "Next place of this value in the document",
    "+ -": "Zoom the page",
    e: "Correct this value, to the selected text if there is any",
    u: "Correct it to the reading that its doubt offers",
    w: "Undo its correction",
    "i Delete": "Insert a row above this one, or remove this row",
    c: "Confirm the record, and go on",
    "[ ]": "Previous or next record",
    Esc: "Back to the table",
  },
};

/** These change nothing, so they are safe to apply to a view that the user has not seen yet. */
const MOVING_KEYS = ["j", "k", "n", "[", "]", "Escape"];

/** Runs the handler that `event.key` names, unless the user is typing, or a dialog or an editor is open. */
export function useShortcuts(
  handlers: Readonly<Record<string, ((event: KeyboardEvent) => void) | false | undefined>>,
  { capture = false } = {},
): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      // Many keyboards need AltGr, which some report as Ctrl and Alt, for a bracket.
      if (event.metaKey || (event.ctrlKey && !event.altKey) || event.defaultPrevented) return;
      if (event.target instanceof Element && event.target.closest("input, textarea, select, form")) return;
      // The arrows scroll a document that has the focus.
      if (event.key.startsWith("Arrow") && (event.altKey || document.activeElement?.matches(".desk"))) return;
      const handler =
        document.querySelector("dialog[open], :popover-open, .editor") === null && handlers[event.key];
      if (!handler) return;
      event.preventDefault();
      handler(event);
    };
    addEventListener("keydown", listener, { capture });
    return () => removeEventListener("keydown", listener, { capture });
  });
}

/** Buffers the keys that move about while a view loads, and then replays them, one per render. */
export function useTypeAhead(isLoading: boolean): void {
  const [buffered, setBuffered] = useState<readonly string[]>([]);
  const buffer = ({ key, repeat }: KeyboardEvent) => repeat || setBuffered((keys) => [...keys, key]);
  useShortcuts(isLoading ? Object.fromEntries(MOVING_KEYS.map((key) => [key, buffer])) : {}, {
    capture: true,
  });
  useLayoutEffect(() => {
    const [key, ...rest] = buffered;
    if (isLoading || key === undefined) return;
    setBuffered(rest);
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  });
}

export function ShortcutHelp({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard" onClose={onClose}>
      {Object.entries(HELP).map(([place, keys]) => (
        <section>
          <h3 class="quiet">{place}</h3>
          <dl class="keys">
            {Object.entries(keys).map(([key, meaning]) => (
              <div>
                <dd>{meaning}</dd>
                <dt>
                  {key.split(" ").map((each) => (
                    <kbd>{each}</kbd>
                  ))}
                </dt>
              </div>
            ))}
          </dl>
        </section>
      ))}
      <form method="dialog" class="buttons">
        <button>Close</button>
      </form>
    </Dialog>
  );
}

/** A hint on a button. Screen readers get the same from the button's `aria-keyshortcuts`. */
export function KeyHint({ children }: { children: string }) {
  return <kbd aria-hidden="true">{children}</kbd>;
}
