import { Parser } from "htmlparser2";
import { limitOf, unreadable } from "../entry.js";

const MAX_DEPTH = 1000;
const MAX_ELEMENTS = { html: 500_000, xml: 1_000_000 };
const NO_ATTRIBUTES = {};
/** In HTML, a cell or a row ends the one before it, whatever was left open inside that. */
const TABLE_PARENTS = new Map([
  ["td", /^(?:tr|table)$/],
  ["th", /^(?:tr|table)$/],
  ["tr", /^(?:table|thead|tbody|tfoot)$/],
]);

export interface MarkupElement {
  /** In XML, without the prefix of its namespace. So are the names of attributes. */
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  children: MarkupNode[];
}

export type MarkupNode = MarkupElement | string;

/** A tree that is small and shallow enough to walk by recursion. Throws `unreadable` as soon as it is not. */
export function parseMarkup(text: string, language: "html" | "xml"): MarkupElement {
  const root: MarkupElement = { name: "", attributes: NO_ATTRIBUTES, children: [] };
  const open = [root];
  const isXml = language === "xml";
  let elements = 0;
  new Parser(
    {
      onopentag(given, written) {
        if (open.length > MAX_DEPTH)
          throw unreadable(
            `Its elements are nested deeper than ${limitOf(MAX_DEPTH, "levels")}. Save it as text.`,
          );
        if (++elements > MAX_ELEMENTS[language])
          throw unreadable(
            `It has more than ${limitOf(MAX_ELEMENTS[language], "elements")}. Split it into smaller files.`,
          );
        const entries = Object.entries(written).map(
          ([key, value]) => [isXml ? localName(key) : key, value] as const,
        );
        const attributes = entries.length === 0 ? NO_ATTRIBUTES : Object.fromEntries(entries);
        const element = { name: isXml ? localName(given) : given, attributes, children: [] };
        const wanted = isXml ? undefined : TABLE_PARENTS.get(given);
        const parent = (wanted && open.findLast(({ name }) => wanted.test(name))) ?? open.at(-1);
        parent?.children.push(element);
        open.push(element);
      },
      ontext(data) {
        const { children } = open.at(-1) ?? root;
        const last = children.at(-1);
        if (typeof last === "string") children[children.length - 1] = last + data;
        else children.push(data);
      },
      onclosetag() {
        const closed = open.length > 1 ? open.pop() : undefined;
        // An array that has grown keeps room for 16 more items, which would be most of the tree's memory.
        if (closed?.children.length) closed.children = closed.children.slice();
      },
    },
    { xmlMode: isXml },
  ).end(text);
  return root;
}

export function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** The descendants that have one of these names, but not those inside another of them. */
export function findElements(parent: MarkupElement, ...names: string[]): MarkupElement[] {
  const found: MarkupElement[] = [];
  const visit = ({ children }: MarkupElement): void => {
    for (const child of children) {
      if (typeof child === "string") continue;
      if (names.includes(child.name)) found.push(child);
      else visit(child);
    }
  };
  visit(parent);
  return found;
}

/** The element that a path of children's names leads to. */
export function childElement(
  parent: MarkupElement | undefined,
  ...path: string[]
): MarkupElement | undefined {
  return path.reduce(
    (element, name) =>
      element?.children.find(
        (child): child is MarkupElement => typeof child !== "string" && child.name === name,
      ),
    parent,
  );
}

export function textWithin(node: MarkupNode): string {
  return typeof node === "string" ? node : node.children.map(textWithin).join("");
}
