import { pictureHeader } from "../attachments/picture-header.js";
import { chunksOf, decode, joinBytes, joinText } from "../decode.js";
import { type Attachment, PICTURE_MARK, type Reading } from "../document.js";
import { hashOf, limitOf, type FormatReader, type ReaderContext, textReading } from "../entry.js";
import { declaredEncoding } from "./declared-encoding.js";
import { htmlText } from "./html-text.js";

const MAX_CHARACTERS = 10_000_000;
const LIMIT = {
  characters: MAX_CHARACTERS,
  reason: `It is longer than ${limitOf(MAX_CHARACTERS, "characters for a page of HTML")}. Split it into smaller pages.`,
};
/** In pixels. A picture whose longer side is shorter is an icon, or counts visits. */
const MIN_SIDE = 32;
/** Holds a picture's place, with its number, while the text is laid out. It is a code that Unicode never assigns. */
const HOLDER = "\ufdd0";

export const readHtml: FormatReader = async function* (bytes, context) {
  const data = await joinBytes(bytes, { megabytes: 40, kind: "a page of HTML" });
  const html = await joinText(decode(chunksOf(data), declaredEncoding(data) ?? context.encoding), LIMIT);
  yield { hash: hashOf(html), reader: 3, read: async () => readPage(html, context) };
};

/** The pictures that are in the file are marked and offered. No other is fetched. */
function readPage(html: string, { note }: ReaderContext): Reading {
  const pictures: { type: string; base64: string }[] = [];
  let linked = 0;
  const held = html.replaceAll(HOLDER, "").replaceAll(/<img\s[^<>]*>/gi, (tag) => {
    const [, base64] = /\ssrc\s*=\s*["']?data:[\w/+.-]*;base64,([^"'>]*)/i.exec(tag) ?? [];
    const header = base64 === undefined ? undefined : pictureHeader(Buffer.from(base64, "base64"));
    const shownWidth = Number(/\swidth\s*=\s*["']?(\d+)(?![\d%])/i.exec(tag)?.[1] ?? Infinity);
    if (Math.min(shownWidth, header ? Math.max(header.width, header.height) : Infinity) < MIN_SIDE)
      return tag;
    if (base64 === undefined || header === undefined) return (linked++, tag);
    return `${tag} ${HOLDER}${pictures.push({ type: header.type, base64 }) - 1}${HOLDER} `;
  });
  if (linked > 0) note(`${linked} of its pictures cannot be shown: linked, or in a format such as SVG.`);

  const onRequest = new Map<string, Attachment>();
  let text = "";
  for (const [index, piece] of textReading("html", htmlText(held)).text.split(HOLDER).entries()) {
    const picture = index % 2 === 1 ? pictures[Number(piece)] : undefined;
    const start = text.length;
    text += picture ? PICTURE_MARK : piece;
    if (picture === undefined || onRequest.has(picture.base64)) continue;
    const { type, base64 } = picture;
    const name = `picture-${onRequest.size + 1}.${type}`;
    onRequest.set(base64, {
      name,
      mediaType: `image/${type}`,
      base64,
      start,
      end: text.length,
      pages: 1,
      isOptional: true,
    });
  }
  return { format: "html", text, ...(onRequest.size > 0 && { onRequest: [...onRequest.values()] }) };
}
