import { extname } from "node:path";
import { chunksOf } from "../../src/documents/decode.js";
import { findDocuments } from "../../src/documents/read-input.js";
import type { ReadOptions } from "../../src/documents/read-options.js";

/** What is found in a file, before any of it is parsed. */
export async function find(name: string, content: string | Uint8Array, options = {}) {
  const input = {
    source: name,
    extension: extname(name),
    isStream: false,
    modifiedMs: Date.parse("2026-06-01"),
    open: () => chunksOf(Buffer.from(content)),
  };
  const found: any[] = [];
  for await (const document of findDocuments(input, options)) found.push(document);
  return found;
}

/** A file's documents and failures, the text or the reason of each, and the file's notes. */
export async function read(name: string, content: string | Uint8Array, options: ReadOptions = {}) {
  const notes: string[] = [];
  const documents: any[] = [];
  const onNote = (_: string, note: string) => notes.push(note);
  for (const found of await find(name, content, { ...options, onNote }))
    documents.push(found.read ? await found.read() : found);
  const texts: string[] = documents.map(({ text, reason }) => reason ?? text);
  return { documents, texts, text: texts[0]!, notes };
}
