// From bytes to documents. Uses no model and no store.
export { namesOf } from "./attachments/apply-vision.js";
export { attachmentBytes } from "./attachments/attachment-bytes.js";
export { fitPicture } from "./attachments/fit-picture.js";
export { countDocuments } from "./count-documents.js";
export {
  type Attachment,
  type Document,
  type DocumentFailure,
  type FoundDocument,
  isFailure,
  type ReadFailure,
  type Reading,
  PICTURE_MARK,
} from "./document.js";
export { isHidden } from "./file-names.js";
export { findInputs, type Input, inputOf, missingFrom, STANDARD_INPUT } from "./find-inputs.js";
export { lineAround, type SourceLine } from "./locate/line-around.js";
export { type LocatedValue, locateValues, Locator } from "./locate/locate-values.js";
export { readAmount } from "./locate/read-amount.js";
export type { TextSpan } from "./locate/text-span.js";
export { rewindable, type RewindableInput } from "./look-ahead.js";
export { findDocuments, readDocuments } from "./read-input.js";
export { type DateOrder, monthOf, readDate } from "./spellings/read-date.js";
export { readNumber } from "./spellings/read-number.js";
export { loadYamlParser } from "./formats.js";
export { canBeCut, endOfPart, headingsAbove, partOf, type Stretch } from "./parts/cut-part.js";
export { renderPages } from "./pdf/render-pages.js";
export { characterMap } from "./pdf/character-map.js";
export { mapPdf, type PdfBox } from "./pdf/map-pdf.js";
export {
  checkReadOptions,
  INPUT_FORMATS,
  type InputFormat,
  type ReadOptions,
  VISION_MODES,
} from "./read-options.js";
export { bareKey } from "./content/words.js";
