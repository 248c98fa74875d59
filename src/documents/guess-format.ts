import { markedEncoding } from "./decode.js";
import type { InputFormat } from "./read-options.js";

const SAMPLE_BYTES = 4096;
/** What a binary file starts with. A ZIP archive's first names tell whose it is. */
const SIGNATURES: readonly (readonly [InputFormat, RegExp])[] = [
  ["image", /^(?:\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP|GIF8[79]a|II[*+]\0|MM\0[*+])/s],
  ["msg", /^\xd0\xcf.\xe0.*_\0_\0(?:s\0u\0b\0s\0t\0g|n\0a\0m\0e\0i\0d)/s],
  ["doc", /^(?:PK.{28}mimetype.{0,60}opendocument\.text|\{\\rtf|\xd0\xcf.\xe0.{508}\xec\xa5)/s],
  ["doc", compoundFileWith("WordDocument")],
  ["xls", /^PK.{28}mimetype.{0,60}opendocument\.spreadsheet/s],
  ["xls", compoundFileWith("Workbook")],
  ["ppt", compoundFileWith("PowerPoint Document")],
  ["ppt", /^PK(?:.{28}mimetype.{0,60}opendocument\.presentation|.*ppt\/(?:_rels|slide|\w+\.xml))/s],
  ["docx", /^PK.*word\/(?:_rels|\w+\.xml)/s],
  ["xlsx", /^PK.*xl\/(?:_rels|worksheets|\w+\.xml)/s],
];
const MAIL_HEADER = /^(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:MIME-Version: 1|Received: from |Return-Path: <)/i;
const JSON_LINES = /^\s*\{\s*".*\} *\r?\n/;

/** JSON Lines show at once, so a slow stream of them is extracted as it arrives. */
export function isEnoughToGuess(head: Buffer): boolean {
  return head.length >= SAMPLE_BYTES || JSON_LINES.test(head.toString());
}

/** The format of input that has no extension, from its first bytes. What is not plainly another format is text. */
export async function guessFormat(head: Buffer, encoding?: string): Promise<InputFormat> {
  const binary = SIGNATURES.find(([, signature]) => signature.test(head.toString("latin1", 0, 65_536)));
  if (binary !== undefined) return binary[0];
  const decoded = new TextDecoder(markedEncoding(head) ?? encoding).decode(head);
  const text = decoded.trimStart().replaceAll(/\r\n?/g, "\n");
  if (text.startsWith("%PDF-")) return "pdf";
  if (/^(?:<!doctype html|<html)/i.test(text)) return "html";
  if (text.startsWith("<?xml")) return /<html[\s>]/.test(text.slice(0, 1000)) ? "html" : "xml";
  if (/^From \S.*\d\d:\d\d.*\n[\w-]+:/.test(text)) return "mbox";
  if (MAIL_HEADER.test(text)) return "eml";
  if (JSON_LINES.test(text)) return "jsonl";
  if (/^(?:\{\s*["}]|\[\s*[[\]{"])/.test(text)) return "json";
  if (isYaml(text)) return "yaml";
  return (await isTable(text)) ? "csv" : "text";
}

/** Flat `Label: value` lines are left as text, in which a colon or a # means nothing special. */
function isYaml(text: string): boolean {
  const lines = text.split("\n").slice(0, -1);
  const isStructured = /^(?:---$|- [\w-]+: |[\w-]+:\n +(?:- |[\w-]+:))/m.test(text);
  return isStructured && lines.every((line) => /^(?:$|[\s#]|---|- |[\w.-]+:(?: |$))/.test(line));
}

async function isTable(text: string): Promise<boolean> {
  // In prose, a space follows each comma.
  if (/^.*(?:[,;:] |\.\n)/.test(text) || !/^.*[,;\t]/.test(text)) return false;
  const { findDelimiter } = await import("./tables/csv-rows.js");
  const [header = [], ...rows] = findDelimiter(text, ",").rows;
  const isLetter = header.length === 2 && header[1] === "";
  return (
    header.length > 1 &&
    !isLetter &&
    rows.filter((row) => row.length === header.length).length * 2 > rows.length
  );
}

/** Office's old formats name their streams in UTF-16. So does Outlook's mail, which may have one of them attached. */
function compoundFileWith(stream: string): RegExp {
  const wide = (name: string): string => Buffer.from(name, "utf16le").toString("latin1");
  return new RegExp(`^\xd0\xcf\x11\xe0(?!.*${wide("__substg")}).*${wide(stream)}`, "s");
}
