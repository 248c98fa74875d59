import { canBeCut, type Document } from "../documents/index.js";
import { askModel } from "./ask-model.js";
import type { DocumentOutcome, DocumentWork } from "./document-work.js";
import { extractInParts } from "./parts/extract-in-parts.js";
import { partSizes, partWeigher, smallerPart } from "./parts/part-sizes.js";

/**
 * Has the model extract one document, whole or in parts, and stores its outcome once. Throws what would fail every
 * document alike.
 */
export async function extractDocument(document: Document, work: DocumentWork): Promise<DocumentOutcome> {
  if (!canBeCut(document)) return askModel(document, work);
  const capacity = await work.models.capacity();
  const { whole, part } = partSizes(capacity);
  if (partWeigher(document, capacity)(document) > whole) return extractInParts(document, work, part);

  const outcome = await askModel(document, work);
  const smaller = smallerPart(document, outcome, capacity);
  return smaller === undefined ? outcome : extractInParts(document, work, Math.min(smaller, part));
}
