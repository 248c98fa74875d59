import { spellInvisible } from "./show-invisible.js";

const MAX_WHOLE = 20;
const TAIL = 10;
/** Two boxes side by side would put these out of order. */
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** Where there is no room for it, a name loses its middle: long names mostly differ at their ends. */
export function LongName({ text }: { text: string }) {
  const characters = text.length > MAX_WHOLE && !RIGHT_TO_LEFT.test(text) ? Array.from(text) : [];
  if (characters.length === 0) return <span class="clip">{text}</span>;
  return (
    <span class="long-name" title={spellInvisible(text)} aria-label={text}>
      <span class="clip">{characters.slice(0, -TAIL).join("")}</span>
      <span>{characters.slice(-TAIL).join("")}</span>
    </span>
  );
}
