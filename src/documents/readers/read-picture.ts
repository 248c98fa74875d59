import { withPicture } from "../attachments/fit-picture.js";
import { MAX_MEGAPIXELS, NO_PICTURE, pictureHeader } from "../attachments/picture-header.js";
import { joinBytes } from "../decode.js";
import { type Attachment, pageMark, PICTURE_MARK, type Reading } from "../document.js";
import { hashOf, limitOf, type FormatReader, unreadable } from "../entry.js";

const MAX_PAGES = 2000;

/** The picture is not decoded until a model is shown it. */
export const readPicture: FormatReader = async function* (bytes, { vision }) {
  if (vision === "never") throw unreadable("It is a picture, and --vision is never. Leave that option out.");
  const data = await joinBytes(bytes, { megabytes: 50, kind: "a picture" });
  const header = pictureHeader(data);
  if (header === undefined) throw unreadable(NO_PICTURE);
  checkPixels(header);
  const hash = hashOf(data);
  const picture = { name: `picture.${header.type}`, mediaType: `image/${header.type}`, pages: 1 };
  const read = async (): Promise<Reading> => {
    const pages = header.type === "tiff" ? await countTiffPages(data) : 1;
    const base64 = data.toString("base64");
    if (pages > 1) return { ...pagesOfTiff(pages, hash), files: { [hash]: base64 } };
    const attachment = { ...picture, base64, start: 0, end: PICTURE_MARK.length, isOptional: false };
    return { format: "text", text: PICTURE_MARK, attachments: [attachment] };
  };
  yield { hash, reader: 2, read };
};

function checkPixels({ width, height }: { width: number; height: number }): void {
  if (width * height > MAX_MEGAPIXELS * 1e6)
    throw unreadable(
      `It is larger than ${limitOf(MAX_MEGAPIXELS, "megapixels for a picture")}. Scale it down.`,
    );
}

export async function countTiffPages(data: Buffer): Promise<number> {
  const { pages = 1, ...size } = await withPicture(data, { limitInputPixels: false }, (tiff) =>
    tiff.metadata(),
  );
  checkPixels(size);
  if (pages > MAX_PAGES)
    throw unreadable(
      `It is longer than ${limitOf(MAX_PAGES, "pages for a TIFF")}. Split it into smaller files.`,
    );
  return pages;
}

function pagesOfTiff(pages: number, file: string): Reading {
  const attachments: Attachment[] = [];
  let text = "";
  for (let page = 1; page <= pages; page++) {
    if (page > 1) text += "\n\n";
    const start = text.length;
    text += `${pageMark(page)}\n${PICTURE_MARK}`;
    const picture = { name: `page-${page}.tiff`, mediaType: "image/tiff", pages: 1, isOptional: false };
    attachments.push({ ...picture, file, firstPage: page, start, end: text.length });
  }
  return { format: "text", text, attachments };
}
