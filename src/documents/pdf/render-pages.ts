import { crc32, deflateSync } from "node:zlib";
import type { PDFiumLibrary } from "@hyzyla/pdfium";
import { missingPeer } from "../../base/index.js";

/** Of a page's longer side: about 150 dots to the inch on A4. Models scale a larger picture down. */
const PIXELS = 1750;

let library: Promise<PDFiumLibrary> | undefined;

/** Each page as a grey PNG, for a model that takes pictures but no PDF. Throws `missing_package` without PDFium. */
export async function renderPages(pdf: Uint8Array): Promise<Buffer[]> {
  const document = await (await (library ??= loadPdfium())).loadDocument(pdf);
  try {
    const pictures: Buffer[] = [];
    for (const page of document.pages()) {
      const { originalWidth, originalHeight } = page.getOriginalSize();
      const scale = PIXELS / Math.max(originalWidth, originalHeight);
      pictures.push(toPng(await page.render({ scale, colorSpace: "Gray", render: "bitmap" })));
      page.close();
    }
    return pictures;
  } finally {
    document.destroy();
  }
}

async function loadPdfium(): Promise<PDFiumLibrary> {
  try {
    const { PDFiumLibrary } = await import("@hyzyla/pdfium");
    return await PDFiumLibrary.init();
  } catch (error) {
    throw missingPeer(error, "Showing a PDF's pages to a model as pictures", "@hyzyla/pdfium@3");
  }
}

function toPng({ width, height, data }: { width: number; height: number; data: Uint8Array }): Buffer {
  // Each row starts with the number of its filter, which is none.
  const rows = Buffer.alloc((width + 1) * height);
  for (let row = 0; row < height; row++)
    rows.set(data.subarray(row * width, (row + 1) * width), row * (width + 1) + 1);
  const word = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, ...content: Uint8Array[]): Buffer => {
    const body = Buffer.concat([Buffer.from(type), ...content]);
    return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", word(width), word(height), Uint8Array.of(8, 0, 0, 0, 0)),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND"),
  ]);
}
