import type { Node } from "@babel/types";
import { isSamePath, originOf } from "../../base/index.js";
import {
  calleeOf,
  type Chain,
  type Container,
  containerOf,
  type ChainPart,
  fieldsIn,
  type Link,
} from "./chain.js";
import { editList } from "./edit-list.js";
import { kindOf, pairBranches } from "./kinds.js";
import type { Merging, PathPair, ThreeWay } from "./merging.js";
import { sourceOfNode } from "./parse-module.js";
import { endOf, fingerprint, indentAt, type Patch, patched, reindent, startOf } from "./syntax.js";

type Lists = ThreeWay<Container>;

interface ListChanges {
  readonly replaced: Map<Node, string | null>;
  readonly added: ChainPart[];
}

/** The person's object, list or union with the next version's changes made in it; undefined if they do not line up. */
export function mergeContainer(versions: ThreeWay, place: PathPair, merging: Merging): string | undefined {
  const [edited, before, after] = [versions.edited, versions.before, versions.after].map(containerOf);
  if (!edited || !before || !after || edited.form !== before.form || before.form !== after.form)
    return undefined;
  const { module, head } = versions.edited;
  const lists = { edited, before, after };
  if (edited.list === undefined || before.list === undefined || after.list === undefined) {
    const patches =
      calleeOf(versions.before) === calleeOf(versions.after) && mergeSlots(lists, place, merging);
    return patches ? patched(module.source, head, patches) : undefined;
  }
  const changes = (edited.form === "fields" ? mergeFields : mergeBranches)(lists, place, merging);
  if (changes === undefined) return undefined;
  const { replaced, added } = changes;
  const writers = added.map((part) => writerOf(part, place, merging));
  const next = openingOf(versions.after, after.list);
  const opening =
    openingOf(versions.before, before.list) === next ? openingOf(versions.edited, edited.list) : next;
  const closing = module.source.slice(endOf(edited.list), endOf(head));
  return opening + editList(module, edited.list, { replaced, added: writers }) + closing;
}

/**
 * The person's chain up to `link`, its last `.extend()`, `.pick()` or the like, with the next version's changes made in
 * that `.extend()` or in a new one. Undefined if a field changes that comes from earlier in the chain.
 */
export function mergeExtension(
  versions: ThreeWay,
  link: Link,
  place: PathPair,
  merging: Merging,
): string | undefined {
  const [before, after] = [versions.before, versions.after].map(containerOf);
  const isSameKind = calleeOf(versions.before) === calleeOf(versions.after);
  if (before?.form !== "fields" || after?.form !== "fields" || !isSameKind) return undefined;
  const { module, node } = versions.edited;
  const [shape] = link.name.endsWith("xtend") ? link.args : [];
  const edited =
    shape?.type === "ObjectExpression" ? fieldsIn(module, shape) : { ...before, list: undefined, parts: [] };
  const [owns, nexts] = [byKey(edited), byKey(after)];
  const isAsItWas = ({ key = "", chain }: ChainPart): boolean =>
    isSamePath(originOf([...place.to, key], merging.moves) ?? [], [...place.from, key]) &&
    fingerprint(chain.node) === fingerprint(nexts.get(key)?.chain.node);
  if (!before.parts.every((part) => owns.has(part.key ?? "") || isAsItWas(part))) return undefined;

  const { replaced, added } = mergeFields({ edited, before, after }, place, merging);
  const writers = added.map((part) => writerOf(part, place, merging));
  const range = { start: node.start, end: link.end };
  if (edited.list)
    return patched(module.source, range, [
      [edited.list, editList(module, edited.list, { replaced, added: writers })],
    ]);
  if (added.length === 0) return sourceOfNode(module, range);
  const lineBreak = /^[^(]*(\n[ \t]*)\./.exec(sourceOfNode(module, link))?.[1];
  const indent = lineBreak?.slice(1) ?? indentAt(module.source, link.end);
  const lines = writers.map((write) => `\n${indent}  ${write(`${indent}  `)},`);
  return `${sourceOfNode(module, range)}${lineBreak ?? ""}.extend({${lines.join("")}\n${indent}})`;
}

function writerOf(part: ChainPart, { to }: PathPair, merging: Merging): (indent: string) => string {
  const { module, node } = part.chain;
  return (indent) => reindent(merging.write(part, to), indentAt(module.source, startOf(node)), indent);
}

/** Such as `z.discriminatedUnion("kind", `. */
function openingOf({ module, head }: Chain, list: Node): string {
  return module.source.slice(startOf(head), startOf(list));
}

function mergeSlots(
  { edited, before, after }: Lists,
  { from, to }: PathPair,
  merging: Merging,
): Patch[] | undefined {
  if (edited.parts.length !== before.parts.length || before.parts.length !== after.parts.length)
    return undefined;
  return edited.parts.flatMap(({ chain }, index): Patch[] => {
    const [old, next] = [before.parts[index], after.parts[index]];
    const place = { from: [...from, "*"], to: [...to, "*"] };
    return old && next
      ? [[chain.node, merging.merge({ edited: chain, before: old.chain, after: next.chain }, place)]]
      : [];
  });
}

function mergeBranches(
  { edited, before, after }: Lists,
  place: PathPair,
  merging: Merging,
): ListChanges | undefined {
  const [olds, nexts] = [pairBranches(edited.parts, before.parts), pairBranches(before.parts, after.parts)];
  const isPaired = (part: ChainPart): boolean => olds.has(part) || kindOf(part.chain) === "null";
  if (olds.size < before.parts.length || !edited.parts.every(isPaired)) return undefined;
  const replaced = new Map<Node, string | null>();
  for (const [{ chain }, old] of olds) {
    const next = nexts.get(old);
    replaced.set(
      chain.node,
      next ? merging.merge({ edited: chain, before: old.chain, after: next.chain }, place) : null,
    );
  }
  const known = new Set(nexts.values());
  return { replaced, added: after.parts.filter((part) => !known.has(part)) };
}

function mergeFields(
  { edited, before, after }: Lists,
  { from, to }: PathPair,
  merging: Merging,
): ListChanges {
  const [owns, olds] = [byKey(edited), byKey(before)];
  const replaced = new Map<Node, string | null>(
    edited.parts.map(({ entry, chain }) => [entry ?? chain.node, null]),
  );
  const added: ChainPart[] = [];
  for (const [key, next] of byKey(after)) {
    const origin = originOf([...to, key], merging.moves);
    const oldKey = origin && isSamePath(origin.slice(0, -1), from) ? origin.at(-1) : undefined;
    const [own, old] = oldKey === undefined ? [] : [owns.get(oldKey), olds.get(oldKey)];
    if (own?.entry && old && origin) {
      const place = { from: origin, to: [...to, key] };
      const value = merging.merge({ edited: own.chain, before: old.chain, after: next.chain }, place);
      const isShorthand = startOf(own.entry) === startOf(own.chain.node);
      const label = labelOf(key === oldKey && !isShorthand ? own : next);
      replaced.set(own.entry, isShorthand && key === value ? key : label + value);
    } else if (
      old === undefined ||
      key !== oldKey ||
      fingerprint(old.chain.node) !== fingerprint(next.chain.node)
    ) {
      added.push(next);
      // The field came from a spread or a getter, which the new entry overrides.
      if (old && edited.list?.type === "ObjectExpression")
        for (const entry of edited.list.properties)
          if (!replaced.has(entry))
            merging.drop(
              merging.finder.rulesIn(entry, from),
              "a field of the code that holds it has changed",
            );
    }
  }
  return { replaced, added };
}

/** A field's key and colon. */
export function labelOf({ entry, chain }: ChainPart): string {
  return entry === undefined ? "" : sourceOfNode(chain.module, { start: entry.start, end: chain.node.start });
}

function byKey({ parts }: Container): Map<string, ChainPart> {
  return new Map(parts.map((part) => [part.key ?? "", part]));
}
