import { extname } from "node:path";
import PostalMime, { type Address, type Attachment as MailAttachment, type Email } from "postal-mime";
import { messageOf } from "../../base/index.js";
import { joinBytes } from "../decode.js";
import type { Attachment, Reading } from "../document.js";
import {
  hashOfFile,
  limitOf,
  MAX_TEXT_CHARACTERS,
  type FormatReader,
  type ReaderContext,
  TEXT_TOO_LONG,
  tidy,
  unreadable,
} from "../entry.js";
import { formatOfExtension } from "../formats.js";
import { htmlText } from "../markup/html-text.js";
import { encodingNamed, type InputFormat } from "../read-options.js";

const MAX_DEPTH = 10;
const MAX_LINES = 1_000_000;
const PARSER_OPTIONS = { forceRfc822Attachments: true, maxNestingDepth: 50, maxPartCount: 1000 };
const MEDIA_TYPES: readonly (readonly [RegExp, InputFormat])[] = [
  [/^message\/rfc822/, "eml"],
  [/pdf$/, "pdf"],
  [/^image\/(?:png|jpe?g|webp)/, "image"],
  [/wordprocessingml/, "docx"],
  [/spreadsheetml/, "xlsx"],
  [/html/, "html"],
  [/^text\/|[/+](?:xml|json)$|^message\//, "text"],
];

/** The headers and the body, then each attachment under its name. */
export const readMail: FormatReader = async function* (bytes, context) {
  if (context.depth > MAX_DEPTH)
    throw unreadable(
      `It is nested deeper than ${limitOf(MAX_DEPTH, "mails in a mail")}. Save it on its own.`,
    );
  const data = withoutMark(await joinBytes(bytes, { megabytes: 40, kind: "a mail" }));
  yield { hash: hashOfFile(data), reader: 2, read: () => readMessage(data, context) };
};

function withoutMark(data: Buffer): Buffer {
  return data.toString("hex", 0, 3) === "efbbbf" ? data.subarray(3) : data;
}

async function readMessage(data: Buffer, context: ReaderContext): Promise<Reading> {
  const { mail, charsets } = await parse(data);
  let text = tidy(mendWindows1252([headersOf(mail), bodyOf(mail)].join("\n\n")).replaceAll("\0", "\ufffd"));
  const attachments: Attachment[] = [];
  const files: Record<string, string> = {};
  for (const [index, attached] of mail.attachments.entries()) {
    const name = tidy(mendWindows1252(attached.filename ?? `${index + 1} (${attached.mimeType})`)).replaceAll(
      /\p{Cc}/gu,
      " ",
    );
    const note = (message: string): void => context.note(`Attachment ${name}: ${message}`);
    const encoding = encodingNamed(charsets.get(attached.content) ?? "none") ?? context.encoding;
    text += `\n\n--- Attachment: ${name} ---`;
    // A picture within the body is most often a logo or a signature.
    const isOptional =
      attached.mimeType.startsWith("image/") &&
      (attached.related === true || attached.disposition === "inline");
    for await (const reading of readAttached(attached, { ...context, encoding, note })) {
      Object.assign(files, reading.files);
      const offset = text.length + 1;
      text += `\n${reading.text}`;
      for (const { start, end, ...inner } of reading.attachments ?? [])
        attachments.push({
          ...inner,
          name: attachments.some((each) => each.name === name) ? `${attachments.length + 1}-${name}` : name,
          start: offset + start,
          end: offset + end,
          isOptional: isOptional || inner.isOptional,
        });
      if (text.length > MAX_TEXT_CHARACTERS) throw unreadable(TEXT_TOO_LONG);
    }
  }
  if (text.length > MAX_TEXT_CHARACTERS) throw unreadable(TEXT_TOO_LONG);
  if (text === "") throw unreadable("It holds no text. Fill it in, or remove it.");
  return { format: "text", text, ...(attachments.length > 0 && { attachments, files }) };
}

interface MimeNode {
  readonly content: unknown;
  readonly contentType: { readonly parsed: { readonly params: { readonly charset?: string } } };
  readonly childNodes: readonly MimeNode[];
}

async function parse(data: Buffer): Promise<{ mail: Email; charsets: Map<unknown, string | undefined> }> {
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
  return {
    mail,
    charsets: new Map(nodes.map((node) => [node.content, node.contentType.parsed.params.charset])),
  };
}

function headersOf({ from, to, cc, bcc, replyTo, subject, headers }: Email): string {
  const list = (addresses: readonly Address[] = []): string =>
    addresses
      .map(({ name, address, group }) =>
        group ? `${name}: ${list(group)}` : name && address ? `${name} <${address}>` : address || name,
      )
      .join(", ");
  const written = (name: string): string | undefined => headers.find(({ key }) => key === name)?.value;
  const shown = {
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
  return Object.entries(shown)
    .flatMap(([name, value]) => (value ? `${name}: ${value.replaceAll(/\s+/g, " ")}` : []))
    .join("\n");
}

/** The plain form, unless it has lost a table or is only a stub that points to the HTML. */
function bodyOf({ text = "", html }: Email): string {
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

/** What cannot be read is noted, and said in the text too, so that the model does not take it for absent. */
async function* readAttached(
  attached: MailAttachment,
  context: ReaderContext,
): AsyncGenerator<Pick<Reading, "text" | "attachments" | "files">> {
  const extension = extname(attached.filename ?? "");
  const named =
    formatOfExtension(extension) ?? MEDIA_TYPES.find(([type]) => type.test(attached.mimeType))?.[1];
  // Within one document, a table or a list is better left as it was written.
  const isData = named !== undefined && ["csv", "tsv", "json", "jsonl", "yaml"].includes(named);
  const format = isData || /^\.(?:xml|ics|vcf)$/i.test(extension) ? "text" : named;
  const unread = (reason: string): { text: string } => {
    context.note(`It was not read. ${reason}`);
    return { text: "[not read]" };
  };
  if (format === undefined) {
    yield unread(`${extension || attached.mimeType} files are not supported.`);
    return;
  }
  const bytes = new Uint8Array(attached.content as ArrayBuffer);
  let sheet: string | undefined;
  try {
    for await (const entry of context.readInner(bytes, extension, {
      ...context,
      format,
      depth: context.depth + 1,
    })) {
      const reading =
        "reason" in entry
          ? { ...unread(entry.reason), sheet }
          : "read" in entry
            ? await entry.read()
            : entry.reading;
      if (reading.sheet !== sheet) yield { text: `Sheet: ${(sheet = reading.sheet)}` };
      yield reading;
    }
  } catch (error) {
    yield unread(messageOf(error));
  }
}
