import msgreader, { type FieldsData } from "@kenjiuno/msgreader";
import { GedankenError, messageOf } from "../../base/index.js";
import { joinBytes } from "../decode.js";
import { type AttachedFile, type FormatReader, hashOf, unreadable } from "../entry.js";
import { type Mail, MAIL_LIMIT, MAIL_READER, mailbox, mailReading } from "./mail-reading.js";
import { decodeCodePage, encodingOfCodePage, rtfBody } from "./rtf-body.js";

// Node gives a CommonJS module as the default export, and some loaders give that module's own.
const MsgReader = ("default" in msgreader ? msgreader.default : msgreader) as typeof msgreader.default;

/** A mail that was saved from Outlook. */
export const readMsg: FormatReader = async function* (bytes, context) {
  const data = await joinBytes(bytes, MAIL_LIMIT);
  yield { hash: hashOf(data), reader: MAIL_READER, read: async () => mailReading(parse(data), context) };
};

function parse(data: Buffer): Mail {
  try {
    let reader = openMsg(data);
    const { error, messageCodepage, internetCodepage } = reader.getFileData();
    if (error !== undefined)
      throw unreadable("It is not an Outlook mail. If it is a mail in plain text, add --format eml.");
    // Old programs save text in a code page, which only the mail itself names. That is never UTF-8.
    const ansiEncoding = encodingOfCodePage(
      messageCodepage ?? (internetCodepage === 65001 ? 1252 : internetCodepage),
    );
    reader = openMsg(data, ansiEncoding);
    const fields = reader.getFileData();
    const rich = richBody(fields);
    return {
      headers: headersOf(fields),
      text: (fields.body ?? rich?.text)?.replaceAll(/\r\n?/g, "\n"),
      html: fields.bodyHtml ?? (fields.html && decodeCodePage(fields.html, internetCodepage)) ?? rich?.html,
      attached: (fields.attachments ?? []).map((attachment, index) =>
        attachedFile(reader, attachment, index),
      ),
    };
  } catch (error) {
    if (error instanceof GedankenError) throw error;
    throw unreadable(
      `It cannot be read as an Outlook mail (${messageOf(error)}). Save it again, or as .eml.`,
    );
  }
}

/** RTF that cannot be read fails the mail only if it is the only form of the body. */
function richBody({
  compressedRtf,
  body,
  bodyHtml,
  html,
}: FieldsData): ReturnType<typeof rtfBody> | undefined {
  try {
    return compressedRtf && !(bodyHtml ?? html) ? rtfBody(compressedRtf) : undefined;
  } catch (error) {
    if (body === undefined) throw error;
    return undefined;
  }
}

function headersOf(fields: FieldsData): Mail["headers"] {
  // Within one organisation, Exchange has addresses of its own, such as /O=…/CN=….
  const address = (...known: (string | undefined)[]): string | undefined =>
    known.find((each) => each?.includes("@"));
  const list = (type: FieldsData["recipType"]): string =>
    (fields.recipients ?? [])
      .filter(({ recipType = "to" }) => recipType === type)
      .map(({ name, smtpAddress, email }) => mailbox(name, address(smtpAddress, email)))
      .join(", ");
  return {
    From: mailbox(
      fields.senderName,
      address(fields.senderSmtpAddress, fields.senderEmail, fields.sentRepresentingSmtpAddress),
    ),
    To: list("to"),
    Cc: list("cc"),
    Bcc: list("bcc"),
    // Only the header has the sender's time zone.
    Date:
      /^Date: *(.+)/im.exec(fields.headers ?? "")?.[1] ??
      fields.clientSubmitTime ??
      fields.messageDeliveryTime,
    Subject: fields.subject,
    "Message-ID": fields.messageId,
  };
}

function attachedFile(
  reader: InstanceType<typeof MsgReader>,
  attachment: FieldsData,
  index: number,
): AttachedFile {
  const {
    innerMsgContent,
    name = String(index + 1),
    fileName,
    fileNameShort,
    attachMimeTag,
    dataId,
  } = attachment;
  return {
    name: innerMsgContent ? `${name}.msg` : (fileName ?? fileNameShort ?? name),
    mediaType: attachMimeTag,
    bytes: innerMsgContent || dataId !== undefined ? reader.getAttachment(attachment).content : undefined,
    isOptional: attachment.attachmentHidden === true,
  };
}

/**
 * msgreader follows the file's chains and its tree without looking for a circle, and would fill the heap on one. So its
 * steps are counted: a sound file takes about one for every 64 bytes.
 */
function openMsg(data: Buffer, ansiEncoding?: string): InstanceType<typeof MsgReader> {
  const msg = new MsgReader(new Uint8Array(data).buffer);
  msg.parserConfig = { ansiEncoding };
  const { reader } = msg as unknown as { reader: Record<string, (...args: unknown[]) => unknown> };
  let allowance = 5000 + data.length / 16;
  const spend = (steps: number): void => {
    if ((allowance -= steps) < 0) throw new Error("its sectors run in a circle");
  };
  for (const [name, steps] of Object.entries({
    getNextBlockInner: 1,
    convertBlockToProperties: 8,
    getBlockAt: 32,
  })) {
    const method = reader[name]!.bind(reader);
    reader[name] = (...args) => (spend(steps), method(...args));
  }
  const walk = reader.createPropertyHierarchy!.bind(reader);
  let counted: object | undefined;
  reader.createPropertyHierarchy = (entries, parent) =>
    walk(
      (counted ??= new Proxy(entries as object, {
        get: (all, key): unknown => (spend(1), Reflect.get(all, key)),
      })),
      parent,
    );
  return msg;
}
