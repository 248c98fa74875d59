import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import { GedankenError } from "../../base/index.js";
import { pageMark, PICTURE_MARK } from "../document.js";
import { MAX_TEXT_CHARACTERS, TEXT_TOO_LONG, unreadable } from "../entry.js";
import { type Annotation, annotationReader, fieldPieces, isComment, takenOf } from "./annotations.js";
import { areaOf, type Matrix, rotateBox } from "./geometry.js";
import { layOutPage } from "./lay-out-page.js";
import type { PdfSession } from "./open-pdf.js";
import { countCharacters } from "./page-operators.js";
import { type PagePicture, pagePictures } from "./page-pictures.js";
import { type PagePiece, pagePieces } from "./page-pieces.js";
import { type Painting, paintPage } from "./paint-page.js";
import { seenGlyphs } from "./seen-glyphs.js";

/** A page with no more text than a caption or a page number may hold the rest as a picture. */
const FEW_CHARACTERS = 100;
/** With more visible text than any stamp has, a picture that fills the page is its background. */
const MANY_CHARACTERS = 1000;

export interface PdfPage {
  readonly number: number;
  /** Its stretch of the document's text, with the page mark. */
  readonly start: number;
  readonly end: number;
  /**
   * A `scan` shows something but has no text that can be read. A `picture` is mostly picture, with some text on it or
   * beside it. An `illustrated` page is mostly text.
   */
  readonly look: "text" | "illustrated" | "picture" | "scan";
  readonly hasFewWords: boolean;
  readonly hasHiddenText: boolean;
  readonly hasLostText: boolean;
  readonly hasComments: boolean;
  /** The files that are pinned to it. */
  readonly files: readonly { readonly id: string; readonly name: string }[];
}

/** Where a stretch of a PDF's text is drawn. The box is in shares of the page as it is shown, from its top left. */
export interface PdfBox {
  readonly start: number;
  readonly end: number;
  readonly page: number;
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export async function readPages(
  pdf: PDFDocumentProxy,
  session: PdfSession,
  onBox?: (box: PdfBox) => void,
): Promise<{ text: string; pages: PdfPage[] }> {
  const pages: PdfPage[] = [];
  let text = "";
  const annotationsOf = annotationReader(pdf);
  const paint = painterOf(pdf, session);
  for (let number = 1; number <= pdf.numPages; number++) {
    session.step();
    const page = await pdf.getPage(number);
    const viewport = page.getViewport({ scale: 1 });
    const annotations = await annotationsOf(number - 1);
    const painting = await paint(page, annotations);
    page.cleanup();

    const seen = seenGlyphs(painting);
    const [main = [], ...others] = pagePieces(seen);
    const fields = annotations.flatMap((each) => fieldPieces(each, viewport.transform as Matrix, main));
    const groups = [[...main, ...fields], ...others];
    const pictures = pagePictures(painting.shapes);
    const area = viewport.width * viewport.height;
    const { look, hasFewWords } = lookOf(groups.flat(), {
      painting,
      pictures,
      area,
      isOnlyPage: pdf.numPages === 1,
    });
    // What fills the page has no place among its lines, and is marked after them.
    const inset = look === "scan" ? [] : pictures.filter(({ box }) => areaOf(box) < 0.4 * area);
    const insetBoxes = inset.map(({ box }) => rotateBox(box, main[0]?.angle ?? 0));

    if (number > 1) text += "\n\n";
    const start = text.length;
    if (pdf.numPages > 1) text += pageMark(number);
    for (const [index, pieces] of groups.entries()) {
      const laidOut = layOutPage(pieces, index === 0 ? insetBoxes : []);
      if (text !== "" && laidOut.text !== "") text += index === 0 ? "\n" : "\n\n";
      for (const { piece, ...stretch } of onBox ? laidOut.placed : [])
        onBox?.({
          start: text.length + stretch.start,
          end: text.length + stretch.end,
          page: number,
          ...boxOf(piece, viewport),
        });
      text += laidOut.text;
    }
    if (look === "scan" || inset.length < pictures.length)
      text += text === "" ? PICTURE_MARK : `\n${PICTURE_MARK}`;
    if (text.length > MAX_TEXT_CHARACTERS) throw unreadable(TEXT_TOO_LONG);
    pages.push({
      number,
      start,
      end: text.length,
      look,
      hasFewWords,
      hasHiddenText: seen.hasHiddenText,
      hasLostText: painting.hasLostText,
      hasComments: annotations.some(isComment),
      files: annotations.flatMap(({ fileId, file }) =>
        fileId && file ? { id: fileId, name: file.filename } : [],
      ),
    });
  }
  const isBlank = pages.every(({ number, start, end }) => end - start === pageMark(number).length);
  // If nothing at all was found, only a model that can see can tell whether the pages are blank.
  return {
    text,
    pages: isBlank && pages.length > 1 ? pages.map((page) => ({ ...page, look: "scan" })) : pages,
  };
}

/** Damage to a page's text fails the file. Damage to anything else, such as a colour, is read past. */
function painterOf(
  pdf: PDFDocumentProxy,
  session: PdfSession,
): (page: PDFPageProxy, annotations: readonly Annotation[]) => Promise<Painting> {
  let lenient: PDFDocumentProxy | undefined;
  let config: ReturnType<typeof pdf.getOptionalContentConfig> | undefined;
  const isShown = async (group: unknown): Promise<boolean> =>
    !group || Boolean((await (config ??= pdf.getOptionalContentConfig())).isVisible(group));
  return async (page, annotations) => {
    const layers = { isShown, annotations: takenOf(annotations) };
    try {
      return await paintPage(page, layers);
    } catch (error) {
      if (error instanceof GedankenError) throw error;
      const expected = await countCharacters(page);
      lenient ??= await session.open({ isLenient: true });
      const painting = await paintPage(await lenient.getPage(page.pageNumber), layers);
      // Some damage, such as an unknown pattern, ends even a lenient reading.
      const found = painting.strings.flatMap(({ glyphs }) => glyphs.map(({ text }) => text.trim())).join("");
      return { ...painting, hasLostText: painting.hasLostText || found.length < expected };
    }
  };
}

function lookOf(
  pieces: readonly PagePiece[],
  {
    painting,
    pictures,
    area,
    isOnlyPage,
  }: { painting: Painting; pictures: readonly PagePicture[]; area: number; isOnlyPage: boolean },
): Pick<PdfPage, "look" | "hasFewWords"> {
  const written = pieces.map((piece) => piece.text).join("");
  const legible = written.replaceAll(/[\ufffd\p{Co}]/gu, "").length;
  const hasFewWords = legible < FEW_CHARACTERS;
  const showsSomething = pictures.length > 0 || painting.shapes.length > 10 || isOnlyPage;
  if (legible * 2 < written.length || (legible === 0 && showsSomething)) return { look: "scan", hasFewWords };
  const share =
    pictures.reduce((sum, { box, isBitmap }) => sum + (isBitmap || hasFewWords ? areaOf(box) : 0), 0) / area;
  const visible = painting.strings.reduce(
    (sum, { colour, glyphs }) => sum + (colour === "none" ? 0 : glyphs.length),
    0,
  );
  if (share > (hasFewWords ? 0.4 : 0.5) && visible < MANY_CHARACTERS) return { look: "picture", hasFewWords };
  return { look: pictures.length > 0 ? "illustrated" : "text", hasFewWords };
}

function boxOf(
  { left, right, baseline, size, angle }: PagePiece,
  page: { width: number; height: number },
): Omit<PdfBox, "start" | "end" | "page"> {
  const box = rotateBox({ left, right, top: baseline - 0.85 * size, bottom: baseline + 0.25 * size }, -angle);
  return {
    left: box.left / page.width,
    top: box.top / page.height,
    width: (box.right - box.left) / page.width,
    height: (box.bottom - box.top) / page.height,
  };
}
