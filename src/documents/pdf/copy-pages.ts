import { unreadable } from "../entry.js";
import { withPdf } from "./open-pdf.js";

/** A PDF of `count` pages, from page number `first`. Throws `unreadable`. */
export function copyPages(data: Buffer, first: number, count: number): Promise<Buffer> {
  return withPdf(data, async (session) => {
    const pdf = await session.open();
    const copy: Uint8Array | null = await pdf.extractPages([
      { document: null, includePages: [[first - 1, first + count - 2]] },
    ] as never);
    if (!copy) throw unreadable(`Page ${first} cannot be copied for a model to see. Print it to a new PDF.`);
    return Buffer.from(copy.buffer, copy.byteOffset, copy.length);
  });
}
