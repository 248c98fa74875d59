import { isAscii, isUtf8 } from "node:buffer";
import { chunksOf, decode, joinBytes, joinText } from "../decode.js";
import { hashOf, limitOf, type FormatReader, textReading } from "../entry.js";
import { encodingNamed } from "../read-options.js";
import { htmlText } from "./html-text.js";

const MAX_CHARACTERS = 10_000_000;
const LIMIT = {
  characters: MAX_CHARACTERS,
  reason: `It is longer than ${limitOf(MAX_CHARACTERS, "characters for a page of HTML")}. Split it into smaller pages.`,
};
const DECLARATION = /<(?:meta\b[^>]{0,200}?charset|\?xml\b[^>]{0,200}?encoding)\s*=\s*["']?([\w:.-]+)/i;

export const readHtml: FormatReader = async function* (bytes, { encoding }) {
  const data = await joinBytes(bytes, { megabytes: 40, kind: "a page of HTML" });
  const html = await joinText(decode(chunksOf(data), declaredEncoding(data) ?? encoding), LIMIT);
  yield {
    hash: hashOf(html),
    reader: 2,
    read: async () => textReading("html", htmlText(html)),
  };
};

function declaredEncoding(data: Buffer): string | undefined {
  // A page that was saved again as UTF-8 often keeps its old declaration.
  if (isUtf8(data) && !isAscii(data)) return "utf-8";
  const declared = encodingNamed(DECLARATION.exec(data.toString("latin1", 0, 65_536))?.[1] ?? "none");
  // These bytes are not UTF-8, or are ASCII, and a declaration that could be read as ASCII is not in UTF-16.
  return declared?.startsWith("utf-") ? undefined : declared;
}
