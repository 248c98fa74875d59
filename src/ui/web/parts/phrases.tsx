import type { ComponentChildren } from "preact";
import { parsePointer } from "../../../base/index.js";
import { spellInvisible } from "./show-invisible.js";

const NUMBER = new Intl.NumberFormat("en-US");
const TIME = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  // A report is read elsewhere than it is made.
  ...(typeof document === "undefined" && { timeZone: "UTC" }),
});

/** Two boxes side by side would put such text out of order. */
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

export type Tone = "plain" | "good" | "warn" | "bad" | "edit";

export function number(value: number): string {
  return NUMBER.format(value);
}

export function counted(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** 0% and 100% are kept for none and for all. */
export function percent(part: number, whole: number): string {
  const rounded = Math.round((100 * part) / whole);
  if (rounded === 0 && part > 0) return "<1%";
  return rounded === 100 && part < whole ? ">99%" : `${rounded}%`;
}

/** The last part of a path or a URL. */
export function lastPart(path: string): string {
  return path.replace(/^.*[\\/](?=.)/s, "");
}

/** A value as a person would type it: text without quotes, and the rest as JSON. */
export function valueText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A value in a sentence: a list or an object as its scalars, and a long one cut short. */
export function valueInWords(value: unknown): string {
  const scalars = (each: unknown): unknown[] =>
    typeof each === "object" ? Object.values(each ?? {}).flatMap(scalars) : [each ?? ""];
  const text = scalars(value).map(valueText).join(" · ") || "no value";
  return text.length > 120 ? `${text.slice(0, 119)}…` : text;
}

export function sourceName({ source }: { source?: string }): string {
  return source ?? "a record with no source";
}

/** A name on one line. One that is too long loses its middle, since such names mostly differ at their end. */
export function Name({ text }: { text: string }) {
  const [, head, tail] = /^(.*?)(.{0,12})$/su.exec(text) ?? [];
  return (
    <span class="name" title={spellInvisible(text)} aria-label={text}>
      {text.length > 20 && !RIGHT_TO_LEFT.test(text) ? (
        [<span class="clip">{head}</span>, <span class="tail">{tail}</span>]
      ) : (
        <span class="clip">{text}</span>
      )}
    </span>
  );
}

/** `/lines/0/sku` as `lines[#1].sku`, since items are numbered from 1 on the page. A key that would be misread there is quoted. */
export function fieldName(pointer: string): string {
  const name = parsePointer(pointer).map((key, index) => {
    if (key === "*") return "[]";
    if (/^\d+$/.test(key) && index > 0) return `[#${Number(key) + 1}]`;
    return `${index > 0 ? "." : ""}${/^$|[.[\]\n\t]/.test(key) ? JSON.stringify(key) : key}`;
  });
  return name.join("") || "the record";
}

/** A key of an object. If it is too long for its line, it breaks between its words. */
export function Key({ name }: { name: string }) {
  return <>{name.split(/(?<=[_.])(?![_.])|(?<=\p{Ll})(?=\p{Lu})/u).flatMap((word) => [word, <wbr />])}</>;
}

export function FieldName({ path }: { path: string }) {
  return <code class="field-name">{fieldName(path)}</code>;
}

/** A line that was edited by hand may hold no time, and is shown as it is. */
export function Time({ iso }: { iso: string }) {
  const parsed = Date.parse(iso);
  return <time dateTime={iso}>{Number.isNaN(parsed) ? iso : TIME.format(parsed)}</time>;
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** A command to paste. `store` is the quoted argument of `--store`, without which it could act on another store. */
export function Command({ words, store }: { words: string; store: string }) {
  return <code class="command">{`gedanken ${words} --store ${store}`}</code>;
}

/** Draws the first `shown` items, and folds the others away. `children` draws one run of items. */
export function Folded<Item>(props: {
  items: readonly Item[];
  shown: number;
  noun: string;
  children: (items: readonly Item[]) => ComponentChildren;
}) {
  const { items, shown, noun, children: draw } = props;
  // A fold that hides one or two items saves no room.
  if (items.length <= shown + 2) return <>{draw(items)}</>;
  return (
    <>
      {draw(items.slice(0, shown))}
      <details class="fold">
        <summary>{counted(items.length - shown, noun)}</summary>
        {draw(items.slice(shown))}
      </details>
    </>
  );
}
