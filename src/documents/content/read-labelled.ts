import { type Content, type Fields, isFields, type Value, withCurrencies } from "./content.js";
import { outline, type OutlineEntry } from "./outline.js";
import { readYaml } from "./read-yaml.js";
import { wordsOf } from "./words.js";
import { readScalar } from "./written.js";

const FRONT_MATTER = /^---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/;
/** A horizontal rule, or the mark that the PDF reader puts between pages. */
const RULE = /^\s*(?:[-=_*]{3,}|--- Page \d+ ---)\s*$/;
const MAX_HEADING_LENGTH = 80;
const MAX_NESTING = 8;

/** Reads `Label: value` text. Undefined for prose. */
export function readLabelled(given: string): Content | undefined {
  const [matter, body] = splitFrontMatter(given.replaceAll(/\r\n?/g, "\n"));
  const entries = outline(body.split("\n")).filter(({ line }) => !RULE.test(line));
  const filled = entries.filter(({ line }) => line.trim() !== "");
  if (Object.keys(matter).length === 0 && isProse(filled)) return undefined;

  const fields = new FieldList();
  for (const [key, value] of Object.entries(matter)) fields.add(key, value, `'${key}' in the front matter`);
  const heading = headingOf(filled);
  fields.addLabelled(entries, 0);
  const rest = textOf(entries.filter((entry) => entry.label === undefined && entry !== heading));
  const title = heading?.line.trim().replace(/^#+\s+/, "");
  if (title !== undefined) fields.add("heading", title, "first line");
  if (rest !== "") fields.add("text", rest, "lines that have no label");
  const { values, blanks, origins } = fields;
  return {
    value: withCurrencies(Object.fromEntries(values)),
    namedBy: "label",
    blanks,
    origins,
    heading: title,
  };
}

class FieldList {
  readonly values = new Map<string, Value>();
  readonly origins = new Map<string, string>();
  readonly blanks: string[] = [];

  /** A key that is taken gets a number, so that neither value is lost. */
  add(wanted: string, value: Value | undefined, origin: string): void {
    let key = wanted;
    for (let number = 2; this.origins.has(key); number++) key = `${wanted}_${number}`;
    this.origins.set(key, origin);
    if (value === undefined) this.blanks.push(key);
    else this.values.set(key, value);
  }

  /** A label that is repeated gives a list. */
  addLabelled(entries: readonly OutlineEntry[], depth: number): void {
    const byLabel = new Map<string, { label: string; values: Value[] }>();
    for (const { label, rest, below } of entries) {
      if (label === undefined) continue;
      const found = byLabel.get(label.toLowerCase()) ?? { label, values: [] };
      byLabel.set(label.toLowerCase(), found);
      if (rest !== "") found.values.push(readScalar(joinLines([rest, ...below]), keyFor(label)));
      else if (below.length > 0) found.values.push(readBlock(below, keyFor(label), depth + 1));
    }
    for (const { label, values } of byLabel.values())
      this.add(keyFor(label), values.length > 1 ? values : values[0], `'${label}' line`);
  }
}

function readBlock(lines: readonly string[], key: string, depth: number): Value {
  const entries = outline(lines).filter(({ line }) => line.trim() !== "");
  if (depth <= MAX_NESTING && entries.every(({ isBullet }) => isBullet))
    return entries.map((entry) => readItem(entry, key, depth));
  if (depth > MAX_NESTING || entries.some(({ label }) => label === undefined))
    return readScalar(joinLines(lines), key);
  const fields = new FieldList();
  fields.addLabelled(entries, depth);
  return withCurrencies(Object.fromEntries(fields.values));
}

/** An item of several labelled lines is an object. In an item of one line, a colon is just part of the text. */
function readItem({ line, label, rest, below }: OutlineEntry, key: string, depth: number): Value {
  const first = label === undefined ? rest : line.replace(/\S+/, (bullet) => " ".repeat(bullet.length));
  if (label === undefined || below.length === 0) return readScalar(joinLines([first, ...below]), key);
  return readBlock([first, ...below], key, depth + 1);
}

/** Prose has a colon now and then. A form opens with its labels, or is largely made of them. */
function isProse(entries: readonly OutlineEntry[]): boolean {
  const labelled = entries.filter(({ label }) => label !== undefined);
  const [only] = labelled;
  if (only === undefined) return true;
  if (labelled.length === 1) return entries.length > 1 || only.rest.split(/\s+/).length > 4;
  const opening = entries.slice(0, 5).filter(({ label }) => label !== undefined);
  return opening.length < 2 && labelled.length * 4 < entries.length;
}

function headingOf([first]: readonly OutlineEntry[]): OutlineEntry | undefined {
  if (first === undefined || first.label !== undefined || first.isBullet) return undefined;
  return first.line.length <= MAX_HEADING_LENGTH && !/[.,]\s*$|^\s*[`~|]/.test(first.line)
    ? first
    : undefined;
}

function splitFrontMatter(text: string): [matter: Fields, body: string] {
  const [block, yaml] = FRONT_MATTER.exec(text) ?? [];
  if (block === undefined || yaml === undefined) return [{}, text];
  try {
    const matter = readYaml(yaml);
    return isFields(matter) ? [matter, text.slice(block.length)] : [{}, text];
  } catch {
    // Then the dashes were rules, and the lines between them are read like the others.
    return [{}, text];
  }
}

function keyFor(label: string): string {
  return wordsOf(label.replace(/#$/, " number")).join("_");
}

function joinLines(lines: readonly string[]): string {
  return lines
    .map((line) => line.trim())
    .join("\n")
    .trim();
}

function textOf(entries: readonly OutlineEntry[]): string {
  return entries
    .flatMap(({ line, below }) => [line, ...below])
    .join("\n")
    .replaceAll(/\n{3,}/g, "\n\n")
    .trim();
}
