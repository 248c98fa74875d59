import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { fieldName } from "../parts/phrases.js";
import { spellInvisible, visibleText } from "../parts/show-invisible.js";
import { classOf, type Mark, useChosenInSight } from "./marks.js";

/** The browser lays out only the blocks in sight, which keeps a document of a thousand pages quick. */
const BLOCK_CHARACTERS = 8000;

/** What the user has selected in a document's text, on one line. */
export function usePickedText(): string | undefined {
  const [picked, setPicked] = useState<string>();
  useEffect(() => {
    const follow = () => {
      const selection = getSelection();
      const isInDocument = selection?.anchorNode?.parentElement?.closest(".sheet, .page");
      const range = isInDocument && selection?.getRangeAt(0);
      setPicked((range && visibleText(range.cloneContents())) || undefined);
    };
    document.addEventListener("selectionchange", follow);
    return () => document.removeEventListener("selectionchange", follow);
  }, []);
  return picked;
}

/** The text that the model was shown, with its values marked. */
export function MarkedText(props: {
  text: string;
  marks: readonly Mark[];
  onSelect: (path: string) => void;
}) {
  const { text, marks, onSelect } = props;
  const desk = useRef<HTMLDivElement>(null);
  useChosenInSight(desk, marks);

  const blocks: ComponentChildren[][] = [];
  for (let at = 0, next = 0; at < text.length;) {
    const parts: ComponentChildren[] = [];
    let end = text.indexOf("\n", at + BLOCK_CHARACTERS) + 1 || text.length;
    for (let mark; (mark = marks[next]) && mark.start < end; next++) {
      const { path, start } = mark;
      parts.push(
        text.slice(at, start),
        <mark
          class={classOf(mark)}
          title={spellInvisible(fieldName(path))}
          onClick={() => getSelection()?.isCollapsed && onSelect(path)}
        >
          {text.slice(start, mark.end)}
        </mark>,
      );
      at = mark.end;
      if (at > end) end = text.indexOf("\n", at) + 1 || text.length;
    }
    blocks.push([...parts, text.slice(at, end)]);
    at = end;
  }
  // Columns that are laid out with spaces mean something, and must not wrap.
  const hasColumns = /\S {3,}\S.*\n.*\S {3,}\S/.test(text.slice(0, BLOCK_CHARACTERS));
  return (
    <div class="desk" ref={desk} tabIndex={0}>
      <div class={hasColumns ? "sheet columns" : "sheet"}>
        {blocks.map((parts, index) => (
          <pre class={index > 0 ? "later" : undefined}>{parts}</pre>
        ))}
      </div>
    </div>
  );
}
