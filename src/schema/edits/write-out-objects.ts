import type { Node } from "@babel/types";
import { calleeOf, type Chain, chainOf, containerOf, inlined, isComposing } from "./chain.js";
import { commentsOn, editList } from "./edit-list.js";
import { type ParsedModule, parseModule, sourceOfNode } from "./parse-module.js";
import {
  childNodes,
  dottedName,
  endOf,
  indentAt,
  isFunction,
  keyOf,
  type Patch,
  patched,
  reindent,
  startOf,
  unwrap,
} from "./syntax.js";

const CONSTRUCTORS = new Map([
  ["strict", "z.strictObject"],
  ["strip", "z.object"],
  ["loose", "z.looseObject"],
  ["passthrough", "z.looseObject"],
]);

/**
 * The module with each object that is put together by `.extend()`, `.pick()`, a spread, `.strict()` and the like written
 * as one call. Those whose outlines are in `kept` stay as they are.
 */
export function writeOutObjects(module: ParsedModule, kept: ReadonlySet<string> = new Set()): ParsedModule {
  const patch = firstPatch(module, module.statements, kept);
  if (patch === undefined) return module;
  const { source } = module;
  return writeOutObjects(parseModule(patched(source, { start: 0, end: source.length }, [patch])), kept);
}

/** The outlines of the objects that are put together, the outermost first. */
export function composedObjects(module: ParsedModule, nodes: readonly Node[] = module.statements): string[] {
  return nodes.flatMap((node) => [
    ...[outlineOf(module, node) ?? []].flat(),
    ...composedObjects(module, isFunction(node) ? [] : childNodes(node)),
  ]);
}

/** Names an object that is put together, by its steps and keys, which stay when an object inside it is written out. */
function outlineOf(module: ParsedModule, node: Node): string | undefined {
  const keysIn = (list: Node): string[] => childNodes(list).map((entry) => keyOf(entry) ?? entry.type);
  if (node.type === "ObjectExpression")
    return keysIn(node).includes("SpreadElement") ? keysIn(node).join() : undefined;
  const { head, links } = chainOf(module, node);
  const last = links.at(-1);
  if (last === undefined || !(isComposing(last) || CONSTRUCTORS.has(last.name))) return undefined;
  return JSON.stringify([dottedName(head), links.map(({ name, args }) => [name, args.map(keysIn)])]);
}

/** Searches innermost and earliest code first, so that the code which a patch copies has been written out already. */
function firstPatch(
  module: ParsedModule,
  nodes: readonly Node[],
  kept: ReadonlySet<string>,
): Patch | undefined {
  for (const node of nodes.filter((one) => !isFunction(one))) {
    const outline = outlineOf(module, node);
    const isKept = outline !== undefined && kept.has(outline);
    const { head, links } = chainOf(module, node);
    const inside = isKept ? [...childNodes(head), ...links.flatMap(({ args }) => args)] : childNodes(node);
    const patch = firstPatch(module, inside, kept);
    if (patch !== undefined) return patch;
    if (outline === undefined || isKept) continue;
    const text = node.type === "ObjectExpression" ? withoutSpread(module, node) : withoutMethod(module, node);
    if (text !== undefined) return [node, text];
  }
  return undefined;
}

function withoutSpread(module: ParsedModule, list: Node): string | undefined {
  const entries = childNodes(list);
  for (const [index, spread] of entries.entries()) {
    const fields = spread.type === "SpreadElement" ? fieldsOf(module, spread.argument) : undefined;
    if (fields === undefined) continue;
    const later = new Set(entries.slice(index + 1).map(keyOf));
    const indent = indentAt(module.source, startOf(spread));
    const texts = childNodes(fields)
      .filter((entry) => !later.has(keyOf(entry)))
      .map((entry) => entryText(module, fields, entry)(indent));
    const replaced = overridden(entries.slice(0, index), fields).set(
      spread,
      texts.join(`,\n${indent}`) || null,
    );
    return editList(module, list, { replaced, added: [] });
  }
  return undefined;
}

function withoutMethod(module: ParsedModule, node: Node): string | undefined {
  const own = chainOf(module, node);
  const last = own.links.at(-1);
  if (last === undefined) return undefined;
  const base = inlined({ ...own, links: own.links.slice(0, -1) });
  const { form, list } = containerOf(base) ?? {};
  // These methods drop an object's description. Past any others but rules, its fields are not those of its head.
  const links = base.links.filter(({ name }) => name !== "describe" && name !== "meta");
  const isPlain = links.every(({ name }) => /^(?:refine|superRefine|check)$/.test(name));
  if (form !== "fields" || list === undefined || !isPlain) return undefined;
  const [argument] = last.args;
  const merged = last.name === "merge" && argument ? inlined(chainOf(module, argument)) : undefined;
  const constructor = CONSTRUCTORS.get(last.name) ?? calleeOf(merged ?? base);
  const fields = merged ? plainFieldsOf(merged) : argument && fieldsOf(module, argument);
  const entries = argument && !fields ? undefined : entriesAfter(module, list, { method: last.name, fields });
  if (entries === undefined) return undefined;
  const rest = module.source.slice(endOf(list), endOf(base.head));
  const [from, to] = [list, node].map((one) => indentAt(module.source, startOf(one))) as [string, string];
  return `${constructor}(${reindent(entries, from, to)}${rest}${links.map((link) => sourceOfNode(module, link)).join("")}`;
}

/** The object literal `list` as a method leaves it. `fields` is the method's argument: more fields, or a mask. */
function entriesAfter(
  module: ParsedModule,
  list: Node,
  { method, fields }: { method: string; fields: Node | undefined },
): string | undefined {
  if (CONSTRUCTORS.has(method)) return sourceOfNode(module, list);
  if (fields && /xtend$|merge/.test(method)) {
    const added = childNodes(fields).map((entry) => entryText(module, fields, entry));
    const isSpread = sourceOfNode(module, fields).includes("\n");
    return editList(module, list, { replaced: overridden(childNodes(list), fields), added, isSpread });
  }
  const mask = fields && new Set(childNodes(fields).map(keyOf));
  const replaced = new Map<Node, string | null>();
  for (const entry of childNodes(list)) {
    if (entry.type !== "ObjectProperty" || keyOf(entry) === undefined) return undefined;
    const isMasked = mask?.has(keyOf(entry)) ?? true;
    if (method === (isMasked ? "omit" : "pick")) replaced.set(entry, null);
    else if (isMasked && method !== "pick")
      replaced.set(
        entry,
        `${sourceOfNode(module, entry.key)}: ${withPresence(chainOf(module, entry.value), method === "partial")}`,
      );
  }
  return editList(module, list, { replaced, added: [] });
}

/** A field's schema as `.partial()` leaves it, or else as `.required()` does. */
function withPresence(chain: Chain, isOptional: boolean): string {
  const { module, node, links } = chain;
  const text = sourceOfNode(module, node);
  const own = links.find(({ name }) => name === "optional");
  if (isOptional) return own ? text : `${text}.optional()`;
  if (own) return module.source.slice(startOf(node), own.start) + module.source.slice(own.end, endOf(node));
  const whole = inlined(chain);
  const mayBeAbsent =
    !calleeOf(whole).startsWith("z.") ||
    /\b(?:optional|nullish|default)\b/.test([calleeOf(whole), ...whole.links.map(({ name }) => name)].join());
  return mayBeAbsent ? `${text}.nonoptional()` : text;
}

/** The object literal that an expression stands for: itself, a constant's, or a schema's `.shape`. */
function fieldsOf(module: ParsedModule, given: Node): Node | undefined {
  const node = unwrap(module.declarations.get(dottedName(given))?.value ?? given);
  const isShape = node.type === "MemberExpression" && keyOf(node) === "shape";
  return isShape ? plainFieldsOf(inlined(chainOf(module, node.object))) : literal(node);
}

function plainFieldsOf(owner: Chain): Node | undefined {
  return owner.links.every(({ name }) => name === "describe" || name === "meta")
    ? literal(containerOf(owner)?.list)
    : undefined;
}

function literal(list: Node | undefined): Node | undefined {
  const isLiteral =
    list?.type === "ObjectExpression" && list.properties.every((entry) => keyOf(entry) !== undefined);
  return isLiteral ? list : undefined;
}

function overridden(entries: readonly Node[], fields: Node): Map<Node, string | null> {
  const keys = new Set(childNodes(fields).map(keyOf));
  return new Map(entries.filter((entry) => keys.has(keyOf(entry))).map((entry) => [entry, null]));
}

function entryText(module: ParsedModule, list: Node, entry: Node): (indent: string) => string {
  const from = indentAt(module.source, startOf(entry));
  return (indent) =>
    [...commentsOn(module, list, entry), reindent(sourceOfNode(module, entry), from, indent)].join(
      `\n${indent}`,
    );
}
