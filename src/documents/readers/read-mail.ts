import PostalMime, { type Address, type Email } from "postal-mime";
import { messageOf } from "../../base/index.js";
import { joinBytes } from "../decode.js";
import {
  type FileEntry,
  type FormatReader,
  hashOfFile,
  limitOf,
  type ReaderContext,
  unreadable,
} from "../entry.js";
import { encodingNamed } from "../read-options.js";
import { type Mail, MAIL_LIMIT, MAIL_READER, mailbox, mailReading } from "./mail-reading.js";

const MAX_LINES = 1_000_000;
const PARSER_OPTIONS = { forceRfc822Attachments: true, maxNestingDepth: 50, maxPartCount: 1000 };

/** A mail in MIME. */
export const readMail: FormatReader = async function* (bytes, context) {
  const data = await joinBytes(bytes, MAIL_LIMIT);
  yield mailEntry(data.toString("hex", 0, 3) === "efbbbf" ? data.subarray(3) : data, context);
};

export function mailEntry(data: Buffer, context: ReaderContext): FileEntry {
  return {
    hash: hashOfFile(data),
    reader: MAIL_READER,
    read: async () => mailReading(await parse(data), context),
  };
}

interface MimeNode {
  readonly content: unknown;
  readonly contentType: { readonly parsed: { readonly params: { readonly charset?: string } } };
  readonly childNodes: readonly MimeNode[];
}

async function parse(saved: Buffer): Promise<Mail> {
  // Old Mac programs end lines with CR alone.
  const data = saved.includes(10) ? saved : Buffer.from(saved.map((byte) => (byte === 13 ? 10 : byte)));
  let lines = 0;
  for (let at = data.indexOf(10); at >= 0; at = data.indexOf(10, at + 1))
    if (++lines > MAX_LINES)
      throw unreadable(`It is longer than ${limitOf(MAX_LINES, "lines for a mail")}. Split it.`);
  const parser = new PostalMime(PARSER_OPTIONS);
  const mail = await parser.parse(data).catch((error: unknown) => {
    throw unreadable(`It cannot be read as a mail (${messageOf(error)}). Save its parts on their own.`);
  });
  // postal-mime gives an attachment without the charset that its part declares, which only its tree of parts has.
  const nodes = [(parser as unknown as { root: MimeNode }).root];
  for (const node of nodes) nodes.push(...node.childNodes);
  const charsets = new Map(nodes.map((node) => [node.content, node.contentType.parsed.params.charset]));
  const attached = mail.attachments.map(({ filename, mimeType, content, related, disposition }, index) => ({
    name: filename ?? `${index + 1} (${mimeType})`,
    mediaType: mimeType,
    bytes: new Uint8Array(content as ArrayBuffer),
    encoding: encodingNamed(charsets.get(content) ?? "none"),
    // A picture within the body is most often a logo or a signature.
    isOptional: mimeType.startsWith("image/") && (related === true || disposition === "inline"),
  }));
  return { headers: headersOf(mail), text: mail.text, html: mail.html, attached };
}

function headersOf({ from, to, cc, bcc, replyTo, subject, headers }: Email): Mail["headers"] {
  const list = (addresses: readonly Address[] = []): string =>
    addresses
      .map(({ name, address, group }) => (group ? `${name}: ${list(group)}` : mailbox(name, address)))
      .join(", ");
  const written = (name: string): string | undefined => headers.find(({ key }) => key === name)?.value;
  return {
    From: list(from && [from]),
    To: list(to),
    Cc: list(cc),
    Bcc: list(bcc),
    "Reply-To": list(replyTo),
    // As written, since the day in the sender's time zone can differ from that in UTC.
    Date: written("date"),
    Subject: subject,
    "Message-ID": written("message-id"),
  };
}
