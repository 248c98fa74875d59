import type { Reading } from "../document.js";
import {
  type AttachedFile,
  MAX_TEXT_CHARACTERS,
  NO_TEXT,
  type ReaderContext,
  TEXT_TOO_LONG,
  tidy,
  unreadable,
} from "../entry.js";
import { htmlText } from "../markup/html-text.js";

export const MAIL_LIMIT = { megabytes: 40, kind: "a mail" };
/** Of every reader of mail, since they share this text. */
export const MAIL_READER = 3;
const HEADERS = ["From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject", "Message-ID"] as const;

/** A decoded mail, from whichever format. */
export interface Mail {
  readonly headers: { readonly [Name in (typeof HEADERS)[number]]?: string | undefined };
  readonly text: string | undefined;
  readonly html: string | undefined;
  readonly attached: readonly AttachedFile[];
}

/** The headers and the body, then each attachment under its name. */
export async function mailReading(mail: Mail, context: ReaderContext): Promise<Reading> {
  const headers = HEADERS.flatMap((name) => {
    const value = mail.headers[name];
    return value ? `${name}: ${value.replaceAll(/\s+/g, " ")}` : [];
  });
  const text = tidy(mendWindows1252(`${headers.join("\n")}\n\n${bodyOf(mail)}`).replaceAll("\0", "\ufffd"));
  if (text.length > MAX_TEXT_CHARACTERS) throw unreadable(TEXT_TOO_LONG);
  if (text === "" && mail.attached.length === 0) throw unreadable(NO_TEXT);
  const attached = mail.attached.map((file) => ({ ...file, name: mendWindows1252(file.name) }));
  return context.withAttached({ format: "text", text }, attached, context);
}

export function mailbox(name: string | undefined, address: string | undefined): string {
  return name && address && name !== address ? `${name} <${address}>` : address || name || "";
}

/** The plain form, unless it has lost a table or is only a stub that points to the HTML. */
function bodyOf({ text = "", html }: Mail): string {
  if (html === undefined) return text;
  const rich = htmlText(html);
  return /<table/i.test(html) || rich.length > 1.5 * text.trim().length ? rich : text;
}

/** Node 20 and 22 decode windows-1252 as Latin-1 unless they stream, which leaves control characters for € and quotes. */
function mendWindows1252(text: string): string {
  return text.replaceAll(/[\x80-\x9f]+/g, (controls) =>
    new TextDecoder("windows-1252").decode(Buffer.from(controls, "latin1"), { stream: true }),
  );
}
