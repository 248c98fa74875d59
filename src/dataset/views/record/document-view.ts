import { countTiffPages, Locator, mapPdf, type PdfBox, type TextSpan } from "../../../documents/index.js";
import { readText, type RecordView, type StoreCore } from "../../../store/index.js";
import type { Doubt } from "../../doubts/doubt.js";
import { type FileFault, fileFaultOf, readOriginal, rereadText } from "../../read-original.js";
import { layOutJson } from "./lay-out-json.js";

/** A span and, in a PDF, the rectangles that it covers. */
export interface MarkedSpan extends TextSpan {
  readonly boxes?: readonly PdfBox[];
  /** It states not the value, but an alternative from one of its doubts. */
  readonly isAlternative?: true;
}

/** A record's document, and where each value stands in it. */
export interface DocumentView {
  /** None for a picture, a scan, or a document that is lost. */
  readonly text?: string;
  readonly places: readonly { readonly path: string; readonly spans: readonly MarkedSpan[] }[];
  /** The file can be shown as it looks. */
  readonly original?: "pdf" | "picture";
  /** Of a picture. Only a TIFF has more than one. */
  readonly pages?: number;
  /** The PDF has pictures, as of a black and white scan, whose decoders our build of PDF.js lacks. */
  readonly hasUndrawablePictures?: boolean;
  /** Why the file is not shown, or could not stand in for the kept text. */
  readonly fileFault?: FileFault;
}

/** A person works on one document for a while, and every correction asks for its places again. */
const lastMapped = new WeakMap<
  StoreCore,
  { readonly hash: string | undefined; readonly map: ReturnType<typeof mapPdf> }
>();

export async function documentView(
  core: StoreCore,
  record: RecordView,
  doubts: readonly Doubt[],
): Promise<DocumentView> {
  const { data, hash } = record;
  const original = await readOriginal(core, record);
  if (typeof original === "object") {
    if (original.mediaType !== "application/pdf") {
      const pages = original.mediaType === "image/tiff" ? await countTiffPages(original.bytes) : 1;
      return { original: "picture", pages, places: [] };
    }
    const last = lastMapped.get(core);
    const map = last && last.hash === hash ? last.map : mapPdf(original.bytes);
    lastMapped.set(core, { hash, map });
    const { text, boxes } = await map;
    // A picture is a stream, and the dictionary of a stream is never compressed.
    const hasUndrawablePictures = ["/CCITTFaxDecode", "/JBIG2Decode", "/JPXDecode"].some((filter) =>
      original.bytes.includes(filter),
    );
    if (boxes.length === 0) return { original: "pdf", hasUndrawablePictures, places: [] };
    const places = placesOf(data, doubts, text).map(({ path, spans }) => ({
      path,
      spans: spans.map((span) => ({ ...span, boxes: boxesOf(span, boxes, text) })),
    }));
    return { original: "pdf", hasUndrawablePictures, text, places };
  }
  const kept = await readText(core, record.document);
  const reading = kept ? { text: kept } : (original ?? (await rereadText(core, record)));
  if (typeof reading !== "object") return { places: [], fileFault: reading };
  const text = layOutJson(reading.text);
  const fileFault = original ?? (kept ? await fileFaultOf(core, record) : undefined);
  return { text, places: placesOf(data, doubts, text), fileFault };
}

/** The places of each value, followed by those of its alternatives. */
function placesOf(data: unknown, doubts: readonly Doubt[], text: string): DocumentView["places"] {
  const locator = new Locator(text);
  const places = new Map<string, readonly MarkedSpan[]>(
    locator.locate(data).map(({ path, spans }) => [path, spans]),
  );
  for (const { path, alternatives } of doubts) {
    if (alternatives === undefined) continue;
    const own = places.get(path) ?? [];
    const isFree = (span: TextSpan) => !own.some(({ start, end }) => start < span.end && span.start < end);
    const others = locator.locate(alternatives).flatMap(({ spans }) => spans.find(isFree) ?? []);
    places.set(path, [...own, ...others.map((span) => ({ ...span, isAlternative: true as const }))]);
  }
  return Array.from(places, ([path, spans]) => ({ path, spans }));
}

/** The parts of `boxes` that a span covers, with those of one line joined. `boxes` are in the order of the text. */
function boxesOf({ start, end }: TextSpan, boxes: readonly PdfBox[], text: string): PdfBox[] {
  let first = 0;
  for (let step = 2 ** Math.ceil(Math.log2(boxes.length)); step >= 1; step /= 2)
    if ((boxes[first + step - 1]?.end ?? Infinity) <= start) first += step;
  const covered: PdfBox[] = [];
  for (let index = first, box; (box = boxes[index]) && box.start < end; index++) {
    const part = partOf(box, Math.max(start, box.start), Math.min(end, box.end), text);
    const last = covered.at(-1);
    const isSameLine =
      last?.page === part.page && Math.abs(last.top - part.top) < part.height / 3 && part.left > last.left;
    if (isSameLine)
      covered[covered.length - 1] = { ...last, end: part.end, width: part.left + part.width - last.left };
    else covered.push(part);
  }
  return covered;
}

/** PDF.js gives no place for a single letter, so it is estimated. Text that does not run to the right is marked whole. */
function partOf(box: PdfBox, start: number, end: number, text: string): PdfBox {
  const written = text.slice(box.start, box.end);
  if (box.height > box.width || /[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(written)) return box;
  const scale = box.width / widthOf(written);
  return {
    ...box,
    start,
    end,
    left: box.left + scale * widthOf(text.slice(box.start, start)),
    width: scale * widthOf(text.slice(start, end)),
  };
}

/** Roughly as in Helvetica, in ems. */
function widthOf(text: string): number {
  let width = 0;
  for (const letter of text)
    width += /[ .,:;'!|/()fijlrtI-]/.test(letter)
      ? 0.28
      : /[mwMW@%\u2e80-\uffef]/.test(letter)
        ? 0.87
        : /\p{Lu}/u.test(letter)
          ? 0.68
          : 0.55;
  return width;
}
