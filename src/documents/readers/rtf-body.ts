import { decompressRTF } from "@kenjiuno/decompressrtf";
import { limitOf, unreadable } from "../entry.js";
import { encodingNamed } from "../read-options.js";

const MAX_MEGABYTES = 2;
const CODE_PAGES: Readonly<Record<number, string>> = {
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  20866: "koi8-r",
  50220: "iso-2022-jp",
  51932: "euc-jp",
  54936: "gb18030",
  65001: "utf-8",
};
/** A control word with its number, bytes in hex, an escaped character, a brace, or plain text. */
const TOKEN = /\\([a-z]+)(-?\d+)? ?|((?:\\'[\da-f]{2}|[^\\{}\r\n]){1,1000})|\\([^])|([{}])/gi;
const WORDS = new Map(
  Object.entries({
    par: "\n",
    line: "\n",
    row: "\n",
    tab: "\t",
    cell: "\t",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    endash: "–",
    emdash: "—",
    bullet: "•",
  }),
);
const UNSHOWN_GROUP = /^(?:fonttbl|colortbl|stylesheet|info|pict|object)$/;

/** The body that Outlook keeps as compressed RTF: the HTML that is wrapped in it (MS-OXRTFEX), or else its text. */
export function rtfBody(compressed: Uint8Array): { readonly html?: string; readonly text?: string } {
  if (compressed.length > MAX_MEGABYTES * 1e6)
    throw unreadable(
      `Its body is larger than ${limitOf(MAX_MEGABYTES, "MB of compressed RTF")}. Save it as .eml.`,
    );
  const packed = Buffer.from(compressed);
  // The library reads as far as this field says, even past the end.
  packed.writeInt32LE(Math.min(packed.readInt32LE(0), packed.length - 4), 0);
  const rtf = Buffer.from(decompressRTF([...packed])).toString("latin1");
  const codePage = Number(/\\ansicpg(\d+)/.exec(rtf)?.[1] ?? 1252);
  const outer: (typeof group)[] = [];
  let group = { isUnshown: false, isOnlyForRtf: false, fallbackLength: 1 };
  let [text, toSkip] = ["", 0];
  for (const [, word, number, plain, escaped, brace] of rtf.matchAll(TOKEN)) {
    let written = WORDS.get(word ?? "") ?? "";
    if (brace === "{") outer.push({ ...group });
    else if (brace === "}") group = outer.pop() ?? group;
    else if (escaped === "*" || UNSHOWN_GROUP.test(word ?? "")) group.isUnshown = true;
    else if (word === "htmltag") group.isUnshown = group.isOnlyForRtf = false;
    else if (word === "htmlrtf") group.isOnlyForRtf = number !== "0";
    else if (word === "uc") group.fallbackLength = Number(number);
    else if (word === "u") written = String.fromCharCode(Number(number));
    else if (escaped !== undefined) written = escaped === "~" ? " " : escaped.replace(/[^\\{}]/, "");
    else if (plain !== undefined) {
      const bytes = plain.replaceAll(/\\'(..)/g, (_, hex: string) =>
        String.fromCharCode(Number.parseInt(hex, 16)),
      );
      written = decodeCodePage(Buffer.from(bytes.slice(toSkip), "latin1"), codePage);
    }
    // After a Unicode character comes a substitute for older programs.
    toSkip = word === "u" ? group.fallbackLength : 0;
    if (!group.isUnshown && !group.isOnlyForRtf) text += written;
  }
  return /\\fromhtml1/.test(rtf.slice(0, 1000)) ? { html: text } : { text };
}

export function encodingOfCodePage(page = 1252): string {
  const label = CODE_PAGES[page] ?? (page > 28590 ? `iso-8859-${page - 28590}` : `windows-${page}`);
  return encodingNamed(label) ?? "windows-1252";
}

export function decodeCodePage(bytes: Uint8Array, page: number | undefined): string {
  // Without `stream`, Node 20 and 22 decode windows-1252 as Latin-1.
  return new TextDecoder(encodingOfCodePage(page)).decode(bytes, { stream: true });
}
