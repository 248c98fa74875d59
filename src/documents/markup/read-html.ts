import { pictureHeader } from "../attachments/picture-header.js";
import { chunksOf, decode, joinBytes, joinText } from "../decode.js";
import type { Reading } from "../document.js";
import { hashOf, limitOf, type FormatReader, type ReaderContext, textReading } from "../entry.js";
import { declaredEncoding } from "./declared-encoding.js";
import { htmlText } from "./html-text.js";
import { HOLDER, holderOf, placePictures } from "./place-pictures.js";

const MAX_CHARACTERS = 10_000_000;
const LIMIT = {
  characters: MAX_CHARACTERS,
  reason: `It is longer than ${limitOf(MAX_CHARACTERS, "characters for a page of HTML")}. Split it into smaller pages.`,
};
/** In pixels. A picture whose longer side is shorter is an icon, or counts visits. */
const MIN_SIDE = 32;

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
    return `${tag} ${holderOf(pictures.push({ type: header.type, base64 }) - 1)} `;
  });
  if (linked > 0) note(`${linked} of its pictures cannot be shown: linked, or in a format such as SVG.`);

  const { text, placed } = placePictures(
    textReading("html", htmlText(held)).text,
    pictures,
    ({ base64 }) => base64,
  );
  const onRequest = placed.map(({ type, ...picture }, index) => ({
    name: `picture-${index + 1}.${type}`,
    mediaType: `image/${type}`,
    ...picture,
    pages: 1,
    isOptional: true,
  }));
  return { format: "html", text, ...(onRequest.length > 0 && { onRequest }) };
}
