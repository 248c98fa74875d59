import type { Node, ObjectExpression } from "@babel/types";
import type { DataPath } from "../../base/index.js";
import type { ParsedModule } from "./parse-module.js";
import { dottedName, endOf, fingerprint, keyOf, unwrap } from "./syntax.js";

/** A Zod expression, such as `z.string().min(1).optional()`: a head, and the methods that are called on it. */
export interface Chain {
  readonly module: ParsedModule;
  readonly node: Node;
  readonly head: Node;
  readonly links: readonly Link[];
}

export interface Link {
  readonly name: string;
  readonly args: readonly Node[];
  /** From the end of what it is called on, so that it takes in the comments above it. */
  readonly start: number;
  readonly end: number;
}

/** What a head holds. A `key` leads into the data, with `*` for every item; a union's branches have none. */
export interface ChainPart {
  readonly key: string | undefined;
  readonly chain: Chain;
  /** For a field: its property, and the object literal that has it. */
  readonly entry?: Node;
  readonly list?: Node;
}

export interface Container {
  readonly form: "fields" | "branches" | "slots";
  /** The object or array literal of the fields or branches. */
  readonly list?: Node;
  readonly parts: readonly ChainPart[];
}

const NAMESPACES = new Set(["z", "z.iso", "z.coerce"]);
/** These wrap or annotate a schema, and leave what it says of a value as it is. */
const OUTER_LINKS = new Set(["nullable", "optional", "nonoptional", "describe", "meta"]);

/** These make an object with other fields out of an object. */
const COMPOSING_LINKS = new Set(["extend", "safeExtend", "merge", "pick", "omit", "partial", "required"]);

export function chainOf(module: ParsedModule, node: Node): Chain {
  const links: Link[] = [];
  let head = node;
  while (head.type === "CallExpression" && head.callee.type === "MemberExpression") {
    const { object } = head.callee;
    const name = keyOf(head.callee);
    if (name === undefined || NAMESPACES.has(dottedName(object))) break;
    links.unshift({ name, args: head.arguments, start: endOf(object), end: endOf(head) });
    head = object;
  }
  return { module, node, head, links };
}

export function isOuter({ name }: Link): boolean {
  return OUTER_LINKS.has(name);
}

export function isComposing({ name }: Link): boolean {
  return COMPOSING_LINKS.has(name);
}

export function linkPrint({ name, args }: Pick<Link, "name" | "args">): string {
  return name + fingerprint(args);
}

/** The function that a head calls, such as `z.string`. */
export function calleeOf({ head }: Chain): string {
  return head.type === "CallExpression" ? dottedName(head.callee) : "";
}

export function argumentsOf({ head }: Chain): readonly Node[] {
  return head.type === "CallExpression" ? head.arguments : [];
}

/** The constant of the module that a head names, directly or through `z.lazy`. */
export function constantOf(chain: Chain): { name: string; body: Chain } | undefined {
  const [getter] = calleeOf(chain) === "z.lazy" ? argumentsOf(chain) : [];
  const name = dottedName(unwrap(getter?.type === "ArrowFunctionExpression" ? getter.body : chain.head));
  const { id, value } = chain.module.declarations.get(name) ?? {};
  const body = id && value && unwrap(value);
  if (body?.type !== "CallExpression" && body?.type !== "Identifier") return undefined;
  return { name, body: chainOf(chain.module, body) };
}

/** The chain with the constant at its head written out. */
export function inlined(chain: Chain): Chain {
  const constant = constantOf(chain);
  if (constant === undefined) return chain;
  const { head, links } = inlined(constant.body);
  return { ...chain, head, links: [...links, ...chain.links] };
}

export function containerOf(chain: Chain): Container | undefined {
  const [callee, args] = [calleeOf(chain), argumentsOf(chain)];
  const part = (key: string | undefined, node: Node): ChainPart => ({
    key,
    chain: chainOf(chain.module, node),
  });
  const [first] = args;
  if (/^z\.(?:o|strictO|looseO)bject$/.test(callee) && first?.type === "ObjectExpression") {
    return fieldsIn(chain.module, first);
  }
  const list = args.find((arg) => arg.type === "ArrayExpression");
  const items = list?.elements.filter((item) => item !== null) ?? [];
  if (/^z\.(?:union|discriminatedUnion|xor)$/.test(callee) && list !== undefined)
    return { form: "branches", list, parts: items.map((item) => part(undefined, item)) };
  const count = callee === "z.array" ? 1 : callee === "z.record" || callee === "z.tuple" ? 2 : 0;
  const slots = args.slice(0, count).flatMap((arg) => (arg === list ? items : arg));
  return count === 0 ? undefined : { form: "slots", parts: slots.map((slot) => part("*", slot)) };
}

export function fieldsIn(module: ParsedModule, list: ObjectExpression): Container {
  const parts = list.properties.flatMap((entry) =>
    entry.type === "ObjectProperty" && keyOf(entry) !== undefined
      ? { key: keyOf(entry), chain: chainOf(module, entry.value), entry, list }
      : [],
  );
  return { form: "fields", list, parts };
}

/** The field or items at a key, wherever in a union they are. */
function partAt(chain: Chain, key: string): ChainPart | undefined {
  const { form, parts = [] } = containerOf(inlined(chain)) ?? {};
  if (form !== "branches") return parts.findLast((part) => part.key === key);
  return parts.map((branch) => partAt(branch.chain, key)).find((part) => part !== undefined);
}

export function partAtPath(root: Chain, path: DataPath): ChainPart | undefined {
  return path.reduce<ChainPart | undefined>((part, key) => part && partAt(part.chain, key), {
    key: undefined,
    chain: root,
  });
}
