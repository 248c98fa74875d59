import { type FileEntry, type FormatReader, limitOf, type ReaderContext, unreadable } from "../entry.js";
import { MAIL_LIMIT } from "./mail-reading.js";
import { mailEntry } from "./read-mail.js";

/** `From`, a sender and a time, with a header on the next line. Not every program escapes a body's "From ". */
const SEPARATOR = /\nFrom (?:\S[^\n]{0,300}\d\d:\d\d[^\n]{0,60}|\S{0,300} *\r?)\n(?=[\w-]{1,100}:|>From )/g;
/** A separator may lie across two chunks. */
const MAX_SEPARATOR = 500;
/** A mail program rewrites these as a mail is read or filed, which does not make it another. */
const STATE_HEADERS =
  /^(?:Status|Content-Length|X-(?:Status|Keywords|UID|IMAPbase|Mozilla-[\w-]+|Evolution|Gmail-Labels)):.*\r?\n(?:[ \t].*\r?\n)*/gim;
const DELETED = 0x0008;

/** Each mail of a mailbox file (RFC 4155). Only one is in memory at a time. */
export const readMbox: FormatReader = async function* (bytes, context) {
  let [number, deleted] = [0, 0];
  for await (const mail of splitMails(bytes)) {
    const header = mail?.slice(0, mail.search(/\n\r?\n|$/) + 1) ?? "";
    // Thunderbird keeps a deleted mail in the file until the folder is compacted.
    if (Number.parseInt(/^X-Mozilla-Status: (\w+)/im.exec(header)?.[1] ?? "0", 16) & DELETED) deleted++;
    else yield { ...entryOf(mail, { header, number: ++number }, context), listed: true };
  }
  if (deleted > 0) context.note(`Mails that are marked as deleted were left out: ${deleted}.`);
};

function entryOf(
  mail: string | undefined,
  { header, number }: { header: string; number: number },
  context: ReaderContext,
): FileEntry {
  if (mail === undefined)
    return {
      reason: `It is larger than ${limitOf(MAIL_LIMIT.megabytes, "MB for a mail")}. Save its attachments on their own.`,
    };
  const body = mail.slice(header.length).replaceAll(/\n>(?=>*From )/g, "\n");
  const note = (message: string): void => context.note(`Mail ${number}: ${message}`);
  return mailEntry(Buffer.from(header.replaceAll(STATE_HEADERS, "") + body, "latin1"), { ...context, note });
}

/** As Latin-1, which keeps every byte, since each mail has charsets of its own. Undefined for one that is too large. */
async function* splitMails(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string | undefined> {
  let mail: string | undefined = "";
  let [rest, isFirstChunk, hasStarted, endsInReturns] = ["\n", true, false, false];
  const add = (text: string): void => {
    if (!hasStarted && text.trim() !== "")
      throw unreadable(
        'It does not start with a "From " line, as a mailbox does. If it is one mail, add --format eml.',
      );
    if (mail !== undefined)
      mail = mail.length + text.length > MAIL_LIMIT.megabytes * 1e6 ? undefined : mail + text;
  };
  for await (const chunk of bytes) {
    const saved = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString("latin1");
    // Old Mac programs end lines with CR alone.
    if (isFirstChunk) endsInReturns = /^[^\n\r]*\r[^\n]/.test(saved);
    const text = endsInReturns ? saved.replaceAll("\r", "\n") : saved;
    rest += isFirstChunk ? text.replace(/^\xef\xbb\xbf/, "") : text;
    isFirstChunk = false;
    let start = 0;
    for (const { index, 0: separator } of rest.matchAll(SEPARATOR)) {
      add(rest.slice(start, index + 1));
      if (hasStarted) yield mail;
      [mail, hasStarted, start] = ["", true, index + separator.length];
    }
    const end = Math.max(start, rest.length - MAX_SEPARATOR);
    add(rest.slice(start, end));
    rest = rest.slice(end);
  }
  add(rest);
  if (hasStarted) yield mail;
}
