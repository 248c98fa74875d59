import type { Node } from "@babel/types";
import { WIDTH } from "../generate/print-code.js";
import { type ParsedModule, pastComments, sourceOfNode } from "./parse-module.js";
import { childNodes, endOf, indentAt, reindent, startOf } from "./syntax.js";

/** An entry of an object or array literal, with the comments and space that belong to it. */
interface Slot {
  readonly node: Node;
  readonly before: string;
  readonly comma: string;
  readonly after: string;
}

const UP_TO_COMMA = /(?:\s|\/\/.*\n|\/\*(?:(?!\*\/)[^])*\*\/)*,/y;

/**
 * The text of an object or array literal with some entries replaced, some removed (null) and others added at its end.
 * An added entry is given the indentation to write itself at. All else stays as the person laid it out, but a list on
 * one line gets a line for each entry once it outgrows that line, or if `isSpread` says so.
 */
export function editList(
  module: ParsedModule,
  list: Node,
  changes: {
    replaced: ReadonlyMap<Node, string | null>;
    added: readonly ((indent: string) => string)[];
    isSpread?: boolean;
  },
): string {
  const { source } = module;
  const { slots, end } = slotsOf(module, list);
  const kept = slots.filter(({ node }) => changes.replaced.get(node) !== null);
  const outer = indentAt(source, startOf(list));
  const last = slots.at(-1);
  const isOneLine =
    last !== undefined && !slots.some(({ before, after }) => (before + after).match(/\n|\/\//));
  const indent = last && !isOneLine ? indentAt(source, startOf(last.node)) : `${outer}  `;
  const added = changes.added.map((write) => write(indent));
  const textOf = (node: Node): string => changes.replaced.get(node) ?? sourceOfNode(module, node);
  const tail = source.slice(end, endOf(list));
  const bracket = source.charAt(startOf(list));
  if (
    isOneLine &&
    (changes.isSpread || outgrowsLine(module, list, [...kept.map(({ node }) => textOf(node)), ...added]))
  ) {
    const lines = kept.map(
      ({ node, before, comma }) =>
        reindent(before.trimStart() + textOf(node), outer, indent) + (comma || ","),
    );
    const all = [...lines, ...added.map((text) => `${text},`)];
    return `${bracket}${all.map((line) => `\n${indent}${line}`).join("")}\n${outer}${tail.trimStart()}`;
  }

  const entries = kept.map(({ node, before, comma, after }) => {
    const needsComma = comma === "" && added.length > 0;
    return before + textOf(node) + (needsComma ? "," : comma) + after;
  });
  const opening = bracket + entries.join("");
  if (added.length === 0) return opening + tail;
  if (isOneLine) return `${opening} ${added.join(", ")}${tail}`;
  const closing = tail.includes("\n") ? tail : `\n${outer}${tail.trimStart()}`;
  return opening + added.map((text) => `\n${indent}${text},`).join("") + closing;
}

/** Whether these entries, in the place of a list's own, make its line too long or break it. */
function outgrowsLine(module: ParsedModule, list: Node, entries: readonly string[]): boolean {
  const [before, after] = [childNodes(list).map((node) => sourceOfNode(module, node)), entries].map((texts) =>
    texts.join(", "),
  ) as [string, string];
  if (after.length <= before.length) return false;
  if (after.includes("\n")) return !before.includes("\n") || entries.length > childNodes(list).length;
  const { source } = module;
  const column = startOf(list) - source.lastIndexOf("\n", startOf(list)) - 1;
  return column + `{ ${after} });`.length > WIDTH;
}

/** The comments above an entry and at the end of its line. */
export function commentsOn(module: ParsedModule, list: Node, entry: Node): string[] {
  const {
    before = "",
    comma = "",
    after = "",
  } = slotsOf(module, list).slots.find(({ node }) => node === entry) ?? {};
  const [from, to] = [startOf(entry) - before.length, endOf(entry) + comma.length + after.length];
  return module.comments
    .filter((one) => startOf(one) >= from && endOf(one) <= to)
    .filter((one) => startOf(one) < startOf(entry) || startOf(one) >= endOf(entry))
    .map((one) => sourceOfNode(module, one));
}

function slotsOf({ source }: ParsedModule, list: Node): { slots: Slot[]; end: number } {
  let end = startOf(list) + 1;
  const slots = childNodes(list).map((node) => {
    const before = source.slice(end, startOf(node));
    UP_TO_COMMA.lastIndex = endOf(node);
    const comma = UP_TO_COMMA.exec(source)?.[0] ?? "";
    end = pastComments(source, endOf(node) + comma.length);
    return { node, before, comma, after: source.slice(endOf(node) + comma.length, end) };
  });
  return { slots, end };
}
