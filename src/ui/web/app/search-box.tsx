import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../parts/icon.js";
import { focusContent, navigate } from "./router.js";
import { KeyHint, useShortcuts } from "./shortcuts.js";

const DEBOUNCE_MS = 150;

/** Keeps its text in the address. One search is one step of the history, however many keys it took. */
export function SearchBox(props: {
  label: string;
  value: string | undefined;
  hrefOf: (search: string) => string;
}) {
  const { label, value = "", hrefOf } = props;
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const latest = useRef(hrefOf);
  latest.current = hrefOf;
  useEffect(() => {
    if (typed === undefined) return;
    if (typed === value) return setTyped((now) => (now === value ? undefined : now));
    const timer = setTimeout(() => navigate(latest.current(typed), { replace: value !== "" }), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [typed, value]);
  useShortcuts({ "/": () => input.current?.focus() });
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed ?? value}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={({ key }) => (key === "Enter" || key === "ArrowDown") && focusContent()}
      />
      <KeyHint>/</KeyHint>
    </label>
  );
}
