import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { joinBytes } from "../decode.js";
import type { Attachment, Reading } from "../document.js";
import { hashOf, limitOf, type FormatReader, type ReaderContext, unreadable } from "../entry.js";
import type { PdfSession } from "./open-pdf.js";
import type { PdfPage } from "./read-pages.js";

/** Pages go to a model in files this small, so that a long scan can be read in parts. */
const PAGES_IN_AN_ATTACHMENT = 4;
const MAX_ATTACHED_MEGABYTES = 60;

export const readPdf: FormatReader = async function* (bytes, context) {
  const data = await joinBytes(bytes, { megabytes: 50, kind: "a PDF" });
  // PDF.js is not loaded for a folder that is recorded already.
  const withPdf = async <T>(work: (session: PdfSession) => Promise<T>): Promise<T> =>
    (await import("./open-pdf.js")).withPdf(data, work);
  yield {
    hash: hashOf(data),
    reader: 2,
    read: () => withPdf((session) => readDocument(data, session, context)),
  };
};

async function readDocument(
  data: Buffer,
  session: PdfSession,
  { vision, note }: ReaderContext,
): Promise<Reading> {
  const { readPages } = await import("./read-pages.js");
  const pdf = await session.open();
  const { text, pages } = await readPages(pdf, session);
  const scans = pages.filter(({ look }) => look === "scan");
  if (vision === "never") {
    if (scans.length === pages.length)
      throw unreadable(
        "The PDF has no text, as is usual for a scan. Leave out --vision never, or run OCR on it, as with ocrmypdf.",
      );
    if (scans.length > 0)
      note(`These pages have no text, and were not read: ${scans.map(({ number }) => number).join(", ")}.`);
    return { format: "pdf", text };
  }

  const attachments: Attachment[] = [];
  let size = 0;
  // A scanner's stamp or page number does not make a page readable.
  const isAllScanned = pages.every(({ look }) => look !== "text");
  for (const run of runsOf(pages.filter(({ look }) => vision === "always" || look !== "text"))) {
    const [first, last = first] = [run[0], run.at(-1)];
    session.step();
    const bytes = run.length === pages.length ? data : await copyPages(pdf, first.number, last.number);
    if ((size += bytes.length) > MAX_ATTACHED_MEGABYTES * 1e6)
      throw unreadable(
        `Its pages to be shown are larger than ${limitOf(MAX_ATTACHED_MEGABYTES, "MB")}. Split it into smaller files.`,
      );
    attachments.push({
      name: first === last ? `page-${first.number}.pdf` : `pages-${first.number}-${last.number}.pdf`,
      mediaType: "application/pdf",
      base64: bytes.toString("base64"),
      start: first.start,
      end: last.end,
      pages: run.length,
      isOptional: vision !== "always" && !isAllScanned && run.every(({ look }) => look === "picture"),
    });
  }
  return { format: "pdf", text, ...(attachments.length > 0 && { attachments }) };
}

function runsOf(pages: readonly PdfPage[]): [PdfPage, ...PdfPage[]][] {
  const runs: [PdfPage, ...PdfPage[]][] = [];
  for (const page of pages) {
    const run = runs.at(-1);
    if (run && run.length < PAGES_IN_AN_ATTACHMENT && run[0].number + run.length === page.number)
      run.push(page);
    else runs.push([page]);
  }
  return runs;
}

async function copyPages(pdf: PDFDocumentProxy, first: number, last: number): Promise<Buffer> {
  const copy: Uint8Array | null = await pdf.extractPages([
    { document: null, includePages: [[first - 1, last - 1]] },
  ] as never);
  if (!copy)
    throw unreadable(`Its page ${first} cannot be copied for a model to see. Print it to a new PDF.`);
  return Buffer.from(copy.buffer, copy.byteOffset, copy.length);
}
