import { decodeXML } from "entities/decode";
import { chunksOf, decode } from "../../decode.js";
import { MAX_VALUE_CHARACTERS, unreadable, VALUE_TOO_LONG } from "../../entry.js";
import {
  childElement,
  findElements,
  type MarkupElement,
  parseMarkup,
  textWithin,
} from "../../markup/parse-markup.js";

/** A comment, or the start of a row, a cell or a shared text. Most cells are a number and no more, which this takes too. */
const START = /<!--|<([\w.-]{1,40}:)?(row|c|si)(?=[\s/>])([^<>]*)>(?:<v>([^<&]*)<\/v><\/c>)?/g;
/** A formula, a value or a text, with no markup inside. Anything else is left to the XML parser. */
const PLAIN =
  /^\s*(?:<(?:\w+:)?f(?=[\s/>])([^<>]*?)(?:\/>|>([^<]*)<\/(?:\w+:)?f>)\s*)?(?:(?:<(?:\w+:)?is>\s*)?<(?:\w+:)?[vt](?: xml:space="preserve")?>([^<]*)<\/(?:\w+:)?[vt]>\s*(?:<\/(?:\w+:)?is>\s*)?)?$/;
const MAX_CELL_XML = 8 * MAX_VALUE_CHARACTERS;

/** A cell, or one of the shared texts, as the XML has it. */
export interface XmlCell {
  /** As written. Read them with `attribute`. */
  readonly attributes: string;
  /** Undefined if it has no value at all, not even an empty one. */
  readonly text: string | undefined;
  /** The pieces of a text that is set in several ways. */
  readonly runs?: readonly MarkupElement[];
  readonly formula?: { readonly text: string; readonly attributes: string };
}

interface Listeners {
  readonly onRow?: (attributes: string) => void;
  readonly onCell: (cell: XmlCell) => void;
}

/**
 * Reports each row's start and each cell or shared text, and yields after each chunk of the XML. A general XML parser
 * would take most of the time that a large workbook takes.
 */
export async function* scanCells(xml: Buffer, listeners: Listeners): AsyncGenerator<void> {
  let rest = "";
  for await (const chunk of decode(chunksOf(xml))) {
    rest = scan(rest + chunk, listeners);
    if (rest.length > MAX_CELL_XML) throw unreadable(VALUE_TOO_LONG);
    yield;
  }
  if (rest.search(START) >= 0) throw unreadable("Its XML ends within a cell. Save or download it again.");
}

/** Gives the reader of one attribute. */
export function attribute(name: string): (attributes: string) => string | undefined {
  const pattern = new RegExp(String.raw`\s${name}\s*=\s*["']([^"']*)`);
  return (attributes) => pattern.exec(attributes)?.[1];
}

/** Gives the end of the XML that is not yet whole. */
function scan(xml: string, { onRow, onCell }: Listeners): string {
  let done = 0;
  for (let match; (START.lastIndex = done), (match = START.exec(xml));) {
    const { 1: prefix = "", 2: name, 3: attributes = "", 4: text } = match;
    done = START.lastIndex;
    if (name === "row") onRow?.(attributes);
    else if (text !== undefined || attributes.endsWith("/")) onCell({ attributes, text });
    else {
      const close = name === undefined ? "-->" : `</${prefix}${name}`;
      const end = xml.indexOf(close, done);
      if (end < 0) return xml.slice(match.index);
      if (name !== undefined) onCell(cellOf(attributes, xml.slice(done, end), name));
      done = end + close.length;
    }
  }
  return xml.slice(Math.max(done, xml.lastIndexOf("<")));
}

function cellOf(attributes: string, content: string, name: string): XmlCell {
  const plain = PLAIN.exec(content);
  if (plain !== null) {
    const { 1: ofFormula, 2: formula = "", 3: written } = plain;
    const text = written && decodeXML(written);
    if (ofFormula === undefined) return { attributes, text };
    return { attributes, text, formula: { text: decodeXML(formula), attributes: ofFormula } };
  }
  const root = parseMarkup(content, "xml");
  const holder = name === "si" ? root : childElement(root, "is");
  // rPh holds a guide to the pronunciation, which is no part of the text.
  const runs = holder && findElements(holder, "t", "r", "rPh").filter((run) => run.name !== "rPh");
  const [value, formula] = [childElement(root, "v"), childElement(root, "f")];
  const written = Object.entries(formula?.attributes ?? {}).map(([key, given]) => ` ${key}="${given}"`);
  return {
    attributes,
    text: runs?.map(textOfRun).join("") ?? (value && textWithin(value)),
    ...(runs && { runs }),
    ...(formula && { formula: { text: textWithin(formula), attributes: written.join("") } }),
  };
}

export function textOfRun(run: MarkupElement): string {
  return textWithin(childElement(run, "t") ?? (run.name === "t" ? run : ""));
}
