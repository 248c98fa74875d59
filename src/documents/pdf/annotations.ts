import { AnnotationType, type PDFDocumentProxy } from "unpdf/pdfjs";
import { type Matrix, placeRectangle, rotateBox } from "./geometry.js";
import type { PagePiece } from "./page-pieces.js";
import type { PageLayers } from "./paint-page.js";
import { clean } from "./text-setter.js";

const FIELD_SIZE = 10;
const PAGES_IN_A_BATCH = 50;
/** The flags Hidden and NoView. */
const UNSEEN = 2 | 32;
/** A person sees an icon or an outline, which hides nothing. */
const UNPAINTED = /^(?:Text|FileAttachment|Popup|Redact|Sound|Caret)$/;

/** What PDF.js tells of a form's field, a typed note, a stamp or the like. */
export interface Annotation {
  readonly pageIndex: number;
  readonly fieldType?: string;
  readonly fileId?: string;
  readonly file?: { readonly filename: string };
  readonly subtype: string;
  readonly rect: [number, number, number, number];
  readonly annotationFlags?: number;
  readonly fieldValue?: string | string[] | null;
  readonly checkBox?: boolean;
  readonly exportValue?: string;
  readonly radioButton?: boolean;
  readonly buttonValue?: string;
  readonly pushButton?: boolean;
  readonly password?: boolean;
  readonly options?: { exportValue: string; displayValue: string }[];
  readonly contentsObj?: { str: string };
}

/**
 * Gives the annotations of each page in turn, without its links. A page's own `getAnnotations` would parse it a second
 * time, to find the text under each link.
 */
export function annotationReader(pdf: PDFDocumentProxy): (pageIndex: number) => Promise<Annotation[]> {
  const types = new Set(Object.values(AnnotationType).filter((type) => type !== AnnotationType.LINK));
  let batch: Annotation[] = [];
  return async (pageIndex) => {
    if (pageIndex % PAGES_IN_A_BATCH === 0) {
      const others = Array.from({ length: pdf.numPages }, (_, index) => index).toSpliced(
        pageIndex,
        PAGES_IN_A_BATCH,
      );
      batch = ((await pdf.getAnnotationsByType(types, new Set(others))) ?? []) as Annotation[];
    }
    return batch.filter(
      (each) => each.pageIndex === pageIndex && ((each.annotationFlags ?? 0) & UNSEEN) === 0,
    );
  };
}

/** The annotations whose text is read from their value, or not at all, and not from how they are drawn. */
export function takenOf(annotations: readonly Annotation[]): PageLayers["annotations"] {
  const taken = new Map<string, "shapes" | "nothing">();
  for (const { rect, subtype, fieldType } of annotations) {
    if (subtype === "FreeText") taken.set(rect.join(), "shapes");
    else if (UNPAINTED.test(subtype) || (subtype === "Widget" && fieldType !== "Sig"))
      taken.set(rect.join(), "nothing");
  }
  return taken;
}

/** Its text shows only when a person opens it. */
export function isComment({ subtype, contentsObj }: Annotation): boolean {
  return (
    !/^(?:FreeText|Widget|Popup|FileAttachment|Stamp)$/.test(subtype) && Boolean(contentsObj?.str.trim())
  );
}

/** A value is put on the baseline of the nearest text beside it, which is most often its label. */
export function fieldPieces(
  annotation: Annotation,
  toShown: Matrix,
  drawn: readonly PagePiece[],
): PagePiece[] {
  const lines = shownValue(annotation)
    .split(/[\r\n]+/)
    .map((line) => clean(line).trim().normalize())
    .filter(Boolean);
  if (lines.length === 0) return [];
  const angle = drawn[0]?.angle ?? 0;
  const { left, top, right, bottom } = rotateBox(placeRectangle(toShown, annotation.rect), angle);
  const isTall = bottom - top > 3 * FIELD_SIZE;
  const expected = isTall || lines.length > 1 ? top + FIELD_SIZE : (top + bottom) / 2 + FIELD_SIZE / 3;
  const distance = (piece: PagePiece): number =>
    Math.max(left - piece.right, piece.left - left, 0) + 10 * Math.abs(piece.baseline - expected);
  const [label] = drawn
    .filter(({ baseline }) => baseline > top + 2 && baseline < Math.min(bottom + 3, expected + FIELD_SIZE))
    .sort((a, b) => distance(a) - distance(b));
  return lines.map((text, index) => ({
    text,
    angle,
    left,
    right: left + Math.min(right - left, text.length * FIELD_SIZE * 0.5),
    baseline: (label?.baseline ?? expected) + index * FIELD_SIZE * 1.2,
    size: FIELD_SIZE,
    isField: true,
  }));
}

function shownValue(annotation: Annotation): string {
  const { subtype, fieldValue, options = [] } = annotation;
  if (annotation.password || annotation.pushButton) return "";
  if (subtype === "FreeText") return annotation.contentsObj?.str ?? "";
  if (subtype !== "Widget") return "";
  if (annotation.checkBox || annotation.radioButton) {
    const own = annotation.checkBox ? annotation.exportValue : annotation.buttonValue;
    return fieldValue && fieldValue !== "Off" && fieldValue === own ? "[x]" : "[ ]";
  }
  return [fieldValue ?? []]
    .flat()
    .map((value) => options.find(({ exportValue }) => exportValue === value)?.displayValue ?? value)
    .join(", ");
}
