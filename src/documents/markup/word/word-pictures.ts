import { MAX_MEGAPIXELS, pictureHeader } from "../../attachments/picture-header.js";
import { type Attachment, PICTURE_MARK, type Reading } from "../../document.js";
import { type ReaderContext, textReading, unreadable } from "../../entry.js";
import type { OfficeFile } from "../office-file.js";
import { findElements, type MarkupElement } from "../parse-markup.js";
import { placePictures } from "../place-pictures.js";

const MAX_MEGABYTES = 50;
/** A smaller picture is an icon or a rule, with no room for a word. */
const MIN_POINTS = { shorter: 8, longer: 24 };
/** Of what the margins of A4 or Letter leave, in square points. */
const HALF_A_PAGE = 155_000;
const POINTS_PER = new Map(Object.entries({ pt: 1, in: 72, cm: 28.35, mm: 2.835, px: 0.75 }));
const EMU_PER_POINT = 12_700;

export interface WordPicture {
  /** In the file, or an address outside it. */
  readonly path: string;
  /** It fills much of a page, as a scan does. */
  readonly isPage: boolean;
}

/** By the size of its `drawing` or VML shape. Undefined if it is too small to hold text. */
export function drawnPicture(path: string, frame: MarkupElement | undefined): WordPicture | undefined {
  const extent = frame && findElements(frame, "extent")[0]?.attributes;
  const [one = NaN, other = NaN] = extent
    ? [Number(extent.cx) / EMU_PER_POINT, Number(extent.cy) / EMU_PER_POINT]
    : Array.from(
        (frame?.attributes.style ?? "").matchAll(/(?<![\w-])(?:width|height):\s*([\d.]+)([a-z]*)/g),
        ([, size, unit = ""]) => Number(size) * (POINTS_PER.get(unit) ?? NaN),
      );
  if (Math.min(one, other) < MIN_POINTS.shorter || Math.max(one, other) < MIN_POINTS.longer) return undefined;
  return { path, isPage: one * other >= HALF_A_PAGE };
}

/** Marks each picture's place in the text, and attaches it at its first. */
export function withPictures(
  given: string,
  pictures: readonly WordPicture[],
  { file, context }: { file: OfficeFile; context: ReaderContext },
): Reading {
  const { text, placed } = placePictures(textReading("markdown", given).text, pictures, ({ path }) => path);
  const hasWords = /[\p{L}\p{N}]/u.test(text.replaceAll(PICTURE_MARK, ""));
  const [attachments, onRequest]: [Attachment[], Attachment[]] = [[], []];
  let bytes = 0;
  for (const [index, picture] of placed.entries()) {
    const size = file.sizeOf(picture.path);
    if (size === 0 || (bytes += size) > MAX_MEGABYTES * 1e6) continue;
    const data = bytesOrNone(file, picture.path);
    const header = pictureHeader(data);
    if (header === undefined || header.width * header.height > MAX_MEGAPIXELS * 1e6) continue;
    (hasWords && !picture.isPage ? onRequest : attachments).push({
      name: `picture-${index + 1}.${header.type}`,
      mediaType: `image/${header.type}`,
      base64: data.toString("base64"),
      start: picture.start,
      end: picture.end,
      pages: 1,
      isOptional: hasWords,
    });
  }
  const remedy = "Save it as a PDF, for a model that can see.";
  if (!hasWords && placed.length > 0) {
    if (context.vision === "never")
      throw unreadable("It holds only pictures, and --vision is never. Leave that option out.");
    if (attachments.length === 0) throw unreadable(`It holds only pictures. ${remedy}`);
  }
  const unread = placed.length - attachments.length - onRequest.length;
  if (unread > 0)
    context.note(
      `${unread} of its pictures cannot be shown: linked, too large, or in a format such as EMF. ${remedy}`,
    );
  return {
    format: "markdown",
    text,
    ...(attachments.length > 0 && { attachments }),
    ...(onRequest.length > 0 && { onRequest }),
  };
}

/** A damaged picture is no reason to lose the text. */
function bytesOrNone(file: OfficeFile, path: string): Buffer {
  try {
    return file.bytes(path);
  } catch {
    return Buffer.alloc(0);
  }
}
