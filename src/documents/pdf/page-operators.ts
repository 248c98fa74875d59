import { setImmediate } from "node:timers/promises";
import { AbortException, OPS, type PDFPageProxy } from "unpdf/pdfjs";

/** PDF.js's flags: as on a screen, without the form's fields, and with no operators merged. */
const INTENT = 2 | 16 | 256;

export interface Operators {
  readonly fnArray: readonly number[];
  readonly argsArray: readonly unknown[];
}

interface Transport {
  readonly messageHandler: { sendWithStream(name: string, request: object): ReadableStream<Operators> };
}

/**
 * The operators that draw a page and its annotations, in batches whose fonts are loaded. It asks PDF.js's parser as
 * `getOperatorList` does, since that would hold millions of operators in the heap, and end at an error without a sign.
 */
export async function* pageOperators(page: PDFPageProxy): AsyncGenerator<Operators> {
  const pageIndex = page.pageNumber - 1;
  const request = { pageId: pageIndex, pageIndex, intent: INTENT, cacheKey: "" };
  const { messageHandler } = page._transport as Transport;
  const reader = messageHandler.sendWithStream("GetOperatorList", request).getReader();
  try {
    for (let next; !(next = await reader.read()).done;) {
      // A font is sent before the operators that use it, but takes a few promises to be unpacked.
      if (next.value.fnArray.includes(OPS.dependency)) await setImmediate();
      yield next.value;
    }
  } finally {
    // A parser that waits for its reader would keep the file from being closed.
    reader.cancel(new AbortException("The page is no longer read.")).catch(() => {});
  }
}

/** Has PDF.js parse the page for its text alone, which throws if damage has touched the text. Spaces do not count. */
export async function countCharacters(page: PDFPageProxy): Promise<number> {
  const reader = (page.streamTextContent() as ReadableStream<{ items: { str: string }[] }>).getReader();
  let count = 0;
  for (let next; !(next = await reader.read()).done;)
    for (const { str } of next.value.items) count += str.replaceAll(" ", "").length;
  return count;
}
