import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { joinBytes } from "../decode.js";
import type { Attachment, Reading } from "../document.js";
import { type AttachedFile, hashOf, type FormatReader, type ReaderContext, unreadable } from "../entry.js";
import type { PdfSession } from "./open-pdf.js";
import type { PdfPage } from "./read-pages.js";

/** Pages go to a model in files this small, so that a long scan can be read in parts. */
const PAGES_IN_AN_ATTACHMENT = 4;
/** Of embedded files. Past it, the rest are not unpacked. */
const MAX_EMBEDDED_BYTES = 100e6;

type Run = readonly [PdfPage, ...PdfPage[]];

/** The pages, then each embedded file, such as a Factur-X invoice, under its name. */
export const readPdf: FormatReader = async function* (bytes, context) {
  const data = await joinBytes(bytes, { megabytes: 50, kind: "a PDF" });
  const hash = hashOf(data);
  const read = async (): Promise<Reading> => {
    // PDF.js is not loaded for a folder that is recorded already.
    const [{ withPdf }, { readPages }] = await Promise.all([
      import("./open-pdf.js"),
      import("./read-pages.js"),
    ]);
    const { text, pages, embedded } = await withPdf(data, async (session) => {
      const pdf = await session.open();
      const read = await readPages(pdf, session);
      return { ...read, embedded: await embeddedFiles(pdf, read.pages, session) };
    });
    const unread = context.vision === "never" ? pages.filter(({ look }) => look === "scan") : [];
    if (unread.length === pages.length && embedded.length === 0)
      throw unreadable(
        "The PDF has no text, as is usual for a scan. Leave out --vision never, or run OCR on it, as with ocrmypdf.",
      );
    const notePages = (message: string, some: readonly PdfPage[]): void => {
      if (some.length > 0) context.note(`${message}: ${some.map(({ number }) => number).join(", ")}.`);
    };
    notePages("These pages have no text, and were not read", unread);
    notePages(
      "Text that is covered or hidden was left out of these pages",
      pages.filter((page) => page.hasHiddenText),
    );
    notePages(
      "Comments were left out of these pages",
      pages.filter((page) => page.hasComments),
    );
    notePages(
      "Text that is damaged, or in a missing font, was left out of these pages",
      pages.filter((page) => page.hasLostText),
    );
    const reading: Reading = { format: "pdf", text, ...attachPages(pages, { data, hash }, context) };
    return context.withAttached(reading, embedded, context);
  };
  yield { hash, reader: 3, read };
};

/** Only a run of all the pages is the file itself. Any other points into it, so that nothing is copied yet. */
function attachPages(
  pages: readonly PdfPage[],
  { data, hash }: { data: Buffer; hash: string },
  { vision }: ReaderContext,
): Pick<Reading, "attachments" | "onRequest" | "files"> {
  // A scanner's page number does not make a page readable.
  const isAllScanned = pages.every(
    ({ look, hasFewWords }) => look === "scan" || (look === "picture" && hasFewWords),
  );
  const attach = (run: Run): Attachment => {
    const [first, last = first] = [run[0], run.at(-1)];
    return {
      name: first === last ? `page-${first.number}.pdf` : `pages-${first.number}-${last.number}.pdf`,
      mediaType: "application/pdf",
      start: first.start,
      end: last.end,
      pages: run.length,
      isOptional: vision !== "always" && !isAllScanned && run.every(({ look }) => look !== "scan"),
      ...(run.length === pages.length
        ? { base64: data.toString("base64") }
        : { file: hash, firstPage: first.number }),
    };
  };
  const isShown = ({ look }: PdfPage): boolean =>
    vision === "always" || look === "picture" || (look === "scan" && vision !== "never");
  const attachments = runsOf(pages.filter(isShown)).map(attach);
  const onRequest = pages
    .filter((page) => page.look === "illustrated" && !isShown(page))
    .map((page) => attach([page]));
  const needsFile = [...attachments, ...onRequest].some((attachment) => "file" in attachment);
  return {
    ...(attachments.length > 0 && { attachments }),
    ...(onRequest.length > 0 && { onRequest }),
    ...(needsFile && { files: { [hash]: data.toString("base64") } }),
  };
}

function runsOf(pages: readonly PdfPage[]): Run[] {
  const runs: [PdfPage, ...PdfPage[]][] = [];
  for (const page of pages) {
    const run = runs.at(-1);
    if (run && run.length < PAGES_IN_AN_ATTACHMENT && run[0].number + run.length === page.number)
      run.push(page);
    else runs.push([page]);
  }
  return runs;
}

/** One that cannot be unpacked has no bytes. Factur-X lists its invoice twice, for the file and for a page. */
async function embeddedFiles(
  pdf: PDFDocumentProxy,
  pages: readonly PdfPage[],
  session: PdfSession,
): Promise<AttachedFile[]> {
  session.step();
  const listed = Array.from((await pdf.getAttachments().catch(() => null)) ?? [], ([id, { filename }]) => ({
    id,
    name: filename,
  }));
  const files = new Map<string, AttachedFile>();
  let size = 0;
  for (const { id, name } of [...listed, ...pages.flatMap((page) => page.files)]) {
    const bytes = size > MAX_EMBEDDED_BYTES ? null : await pdf.getAttachmentContent(id).catch(() => null);
    size += bytes?.length ?? 0;
    files.set(bytes ? hashOf(bytes) : id, { name, bytes: bytes ?? undefined });
  }
  return [...files.values()];
}
