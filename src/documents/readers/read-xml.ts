import { XmlComment, XmlElement, XmlText } from "@rgrove/parse-xml";
import { chunksOf, decode, joinBytes, joinText } from "../decode.js";
import type { Reading } from "../document.js";
import {
  type AttachedFile,
  type FormatReader,
  hashOf,
  hashOfFile,
  MAX_TEXT_CHARACTERS,
  MAX_VALUE_DEPTH,
  type ReaderContext,
  TEXT_TOO_LONG,
  textReading,
  unreadable,
  VALUE_TOO_DEEP,
} from "../entry.js";
import { declaredEncoding } from "../markup/declared-encoding.js";
import { localName } from "../markup/parse-markup.js";
import { noListAt } from "./envelope.js";
import { parseXmlRoot } from "./parse-xml.js";

/** Attributes that only tell a validator where to look. */
const PLUMBING = /^xmlns(?::|$)|:(?:schemaLocation|noNamespaceSchemaLocation)$/;
const MIN_BINARY_CHARACTERS = 256;
/** How base64 starts for the files that e-invoices embed. */
const BINARY_STARTS = new Map([
  ["JVBE", "application/pdf"],
  ["iVBO", "image/png"],
  ["/9j/", "image/jpeg"],
  ["UEsD", "application/zip"],
]);
/** A few like elements may well be the lines of one invoice. */
const MIN_LIST_LENGTH = 10;

/** An outline of `name: value` lines, for the whole file or for each element at `items`. */
export const readXml: FormatReader = async function* (bytes, context) {
  const data = await joinBytes(bytes, { megabytes: 40, kind: "XML" });
  const parse = async (): Promise<XmlElement> => {
    const chunks = decode(chunksOf(data), declaredEncoding(data) ?? context.encoding);
    return parseXmlRoot(await joinText(chunks, { characters: Infinity, reason: "" }), context.note);
  };
  if (context.items === undefined) {
    const read = async (): Promise<Reading> => {
      const root = await parse();
      if (context.depth === 0) noteList(root, "", context);
      return new Outline(root).read(context);
    };
    yield { hash: hashOfFile(data), reader: 1, read };
    return;
  }
  const items = itemsAt(await parse(), context.items);
  if (items.length === 0) throw unreadable(noListAt(context.items));
  for (const item of items) {
    const outline = new Outline(item);
    yield { hash: outline.hash, reader: 1, read: () => outline.read(context), listed: true };
  }
};

class Outline {
  readonly #lines: string[] = [];
  readonly #embedded: AttachedFile[] = [];
  #length = 0;
  #hasComments = false;
  #hasBinary = false;

  constructor(root: XmlElement) {
    this.#write(root, 0);
  }

  get hash(): string {
    return hashOf(
      [...this.#lines, ...this.#embedded.map(({ bytes }) => hashOf(bytes ?? ""))].join("\n").normalize(),
    );
  }

  async read(context: ReaderContext): Promise<Reading> {
    if (this.#hasComments) context.note("Its comments were left out.");
    if (this.#hasBinary) context.note("Binary data, such as a signature, was left out.");
    return context.withAttached(textReading("text", this.#lines.join("\n")), this.#embedded, context);
  }

  /** The root is a title, and its children are not indented. */
  #write(element: XmlElement, depth: number): void {
    if (depth > MAX_VALUE_DEPTH) throw unreadable(VALUE_TOO_DEEP);
    const name = localName(element.name);
    const attributes = attributesOf(element);
    this.#hasComments ||= element.children.some((child) => child instanceof XmlComment);
    if (element.children.some((child) => child instanceof XmlText && child.text.trim() !== "")) {
      const said = attributes.length > 0 ? ` (${attributes.join(", ")})` : "";
      return this.#add(depth, `${name}: ${this.#valueOf(element)}${said}`);
    }
    this.#add(depth, depth === 0 ? name : `${name}:`);
    for (const attribute of attributes) this.#add(depth + 1, attribute);
    for (const child of childrenOf(element)) this.#write(child, depth + 1);
  }

  #add(depth: number, text: string): void {
    const indent = "  ".repeat(Math.max(depth - 1, 0));
    const line =
      indent +
      text
        .split("\n")
        .map((each) => each.trim())
        .join(`\n${indent}  `);
    if ((this.#length += line.length) > MAX_TEXT_CHARACTERS) throw unreadable(TEXT_TOO_LONG);
    this.#lines.push(line);
  }

  #valueOf(element: XmlElement): string {
    const value = inline(element).trim();
    const { filename, mimeCode } = element.attributes;
    if (value.length < MIN_BINARY_CHARACTERS && filename === undefined) return value;
    const base64 = value.replaceAll(/\n\s*/g, "");
    const isBase64 = base64.length % 4 === 0 && !/[^A-Za-z\d+/=]/.test(base64);
    const mediaType = mimeCode ?? BINARY_STARTS.get(base64.slice(0, 4));
    // A long code is in one case, and words have no digits.
    if (
      !isBase64 ||
      (mediaType === undefined && ![/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(base64)))
    )
      return value;
    if (mediaType === undefined && filename === undefined) return ((this.#hasBinary = true), "[not read]");
    const name = filename ?? localName(element.name);
    this.#embedded.push({ name, mediaType, bytes: Buffer.from(base64, "base64"), isOptional: true });
    return `[attachment ${name}]`;
  }
}

/** Text with elements in it keeps their tags, since one may strike or raise its words. */
function inline({ children }: XmlElement): string {
  const parts = children.map((child) => {
    if (!(child instanceof XmlElement)) return child instanceof XmlText ? child.text : "";
    const name = localName(child.name);
    return `<${[name, ...attributesOf(child)].join(" ")}>${inline(child)}</${name}>`;
  });
  return parts.join("");
}

function attributesOf({ attributes }: XmlElement): string[] {
  return Object.entries(attributes).flatMap(([name, value]) =>
    PLUMBING.test(name) ? [] : `${localName(name)}: ${value}`,
  );
}

function childrenOf({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => child instanceof XmlElement);
}

/** The elements at a path of names from the root, such as `/Orders/Order`. */
function itemsAt(root: XmlElement, pointer: string): XmlElement[] {
  const [first, ...names] = pointer.slice(1).split("/").map(localName);
  return names.reduce(
    (parents, name) => parents.flatMap(childrenOf).filter((child) => localName(child.name) === name),
    localName(root.name) === first ? [root] : [],
  );
}

/** Notes a file that is little but a long list of like elements. */
function noteList(element: XmlElement, above: string, context: ReaderContext): void {
  const pointer = `${above}/${localName(element.name)}`;
  const children = childrenOf(element);
  const middle = children[children.length >> 1];
  if (middle === undefined || pointer.split("/").length > 4) return;
  if (children.length === 1) return noteList(middle, pointer, context);
  const count = children.filter(({ name }) => name === middle.name).length;
  if (
    count >= MIN_LIST_LENGTH &&
    children.length - count <= 2 &&
    childrenOf(middle).length + attributesOf(middle).length > 1
  )
    context.note(
      `It was read as one document, but looks like a list of ${count}. To read each as a document, add --items ${pointer}/${localName(middle.name)}`,
    );
}
