import { CORE_SCHEMA, dump } from "js-yaml";
import { getField, isList, isObject, messageOf, parsePointer } from "../../base/index.js";
import { decode } from "../decode.js";
import {
  type FileEntry,
  limitOf,
  type FormatReader,
  type ReaderContext,
  unreadable,
  valueEntry,
} from "../entry.js";
import { envelopeNote, noListAt } from "./envelope.js";
import { parseYaml } from "./parse-yaml.js";

/** A list is parsed whole before it is split, since an alias in it can name any earlier item. */
const MAX_CHARACTERS = 5_000_000;
/** YAML forbids such a line inside a document, even in quotes, so a stream can be cut there unparsed. */
const DOCUMENT_START = /^(?:%.*\n){0,10}---(?=\s)/gm;

/** Each document of a stream, or each item of a document that is a list. */
export const readYaml: FormatReader = async function* (bytes, context) {
  const tags = new Set<string>();
  let isFirst = true;
  for await (const { text, line } of documentsOf(decode(bytes, context.encoding))) {
    let values: unknown[];
    try {
      values = parseYaml(text, { line, onTag: (tag) => tags.add(tag) });
    } catch (error) {
      yield { reason: messageOf(error) };
      continue;
    }
    for (const value of values) {
      const note = isFirst && context.items === undefined ? envelopeNote(value) : undefined;
      if (note !== undefined) context.note(note);
      isFirst = false;
      yield [...entriesOf(value, context)];
    }
  }
  if (tags.size > 0)
    context.note(
      `Its tags were passed over, and only their values read: ${[...tags].slice(0, 20).join(", ")}.`,
    );
};

async function* documentsOf(chunks: AsyncIterable<string>): AsyncGenerator<{ text: string; line: number }> {
  let held = "";
  let unfinishedLine = "";
  let line = 1;
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf("\n") + 1;
    const lines = end === 0 ? "" : unfinishedLine + chunk.slice(0, end);
    unfinishedLine = end === 0 ? unfinishedLine + chunk : chunk.slice(end);
    let start = 0;
    for (const { index } of lines.matchAll(DOCUMENT_START)) {
      const text = held + lines.slice(start, index);
      yield { text, line };
      line += text.split("\n").length - 1;
      [held, start] = ["", index];
    }
    held += lines.slice(start);
    if (held.length + unfinishedLine.length > MAX_CHARACTERS)
      throw unreadable(
        `It is longer than ${limitOf(MAX_CHARACTERS, "characters between two lines of ---")}. Put --- between its documents.`,
      );
  }
  yield { text: held + unfinishedLine, line };
}

function* entriesOf(document: unknown, { items }: ReaderContext): Generator<FileEntry> {
  const value = parsePointer(items ?? "").reduce(
    (parent, key) =>
      isList(parent) ? parent[Number(key)] : isObject(parent) ? getField(parent, key) : undefined,
    document,
  );
  if (isList(value)) for (const item of value) yield { ...valueEntry("yaml", item, show), listed: true };
  else yield items === undefined ? valueEntry("yaml", value, show) : { reason: noListAt(items) };
}

function show(value: object): string {
  return dump(value, { schema: CORE_SCHEMA, lineWidth: -1, noRefs: true, quoteStyle: "double" });
}
