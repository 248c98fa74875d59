import type { Reading } from "../document.js";
import { unreadable } from "../entry.js";
import { type FileBytes, fitPicture, type PictureLimits } from "./fit-picture.js";

/**
 * What a model is shown of the attachment with this name, whether it is shown at once or on request: a PDF of its pages
 * alone, or a picture within `limits`. It needs no file on disk. Throws `unreadable` or `missing_package`.
 */
export async function attachmentBytes(
  { attachments = [], onRequest = [], files = {} }: Reading,
  name: string,
  limits: PictureLimits = {},
): Promise<FileBytes> {
  const attachment = [...attachments, ...onRequest].find((each) => each.name === name);
  if (attachment === undefined) throw unreadable(`The document has no page or picture named ${name}.`);
  const { mediaType, pages } = attachment;
  const isWhole = "base64" in attachment;
  const data = Buffer.from(isWhole ? attachment.base64 : (files[attachment.file] ?? ""), "base64");
  if (mediaType !== "application/pdf") return fitPicture(data, limits, isWhole ? 1 : attachment.firstPage);
  if (isWhole) return { mediaType, data };
  const { copyPages } = await import("../pdf/copy-pages.js");
  return { mediaType, data: await copyPages(data, attachment.firstPage, pages) };
}
