import { isAscii, isUtf8 } from "node:buffer";
import { encodingNamed } from "../read-options.js";

const DECLARATION = /<(?:meta\b[^>]{0,200}?charset|\?xml\b[^>]{0,200}?encoding)\s*=\s*["']?([\w:.-]+)/i;
const UTF_16_STARTS = new Map([
  ["<\0?\0", "utf-16le"],
  ["\0<\0?", "utf-16be"],
]);

/** The encoding that a page of HTML or a file of XML declares, if its bytes can be in it. */
export function declaredEncoding(data: Buffer): string | undefined {
  const wide = UTF_16_STARTS.get(data.toString("latin1", 0, 4));
  if (wide !== undefined) return wide;
  // A file that was saved again as UTF-8 often keeps its old declaration.
  if (isUtf8(data) && !isAscii(data)) return "utf-8";
  const declared = encodingNamed(DECLARATION.exec(data.toString("latin1", 0, 65_536))?.[1] ?? "none");
  // These bytes are not UTF-8, or are ASCII, and a declaration that could be read as ASCII is not in UTF-16.
  return declared?.startsWith("utf-") ? undefined : declared;
}
