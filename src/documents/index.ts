// From bytes to documents. Uses no model and no store.
export { namesOf } from "./attachments/apply-vision.js";
export { attachmentBytes } from "./attachments/attachment-bytes.js";
export { fitPicture } from "./attachments/fit-picture.js";
export { convertScalar, type Wanted, wantedBy } from "./content/convert-scalar.js";
export { alternativesOf, declaredProperty, takesType } from "./content/json-types.js";
export type { Spellings } from "./content/read-content.js";
export { isPlaceholder, type Spelling } from "./content/written.js";
export { countDocuments, digestOf, isSlowToRead } from "./count-documents.js";
export { oneByOne } from "./decode.js";
export {
  type Attachment,
  type Document,
  type DocumentFailure,
  type FoundDocument,
  isFailure,
  type Origin,
  PICTURE_MARK,
  type ReadFailure,
  type Reading,
  type Row,
  numberedSource,
} from "./document.js";
export { isHidden } from "./file-names.js";
export { findInputs, type Input, inputOf, pathOf, missingFrom, STANDARD_INPUT } from "./find-inputs.js";
export { loadYamlParser } from "./formats.js";
export { lineAround, type SourceLine } from "./locate/line-around.js";
export { type LocatedValue, locateValues, Locator } from "./locate/locate-values.js";
export { readAmount } from "./locate/read-amount.js";
export type { TextSpan } from "./locate/text-span.js";
export { rewindable, type RewindableInput, settlesInTime } from "./look-ahead.js";
export { canBeCut, endOfPart, headingsAbove, partOf, type Stretch } from "./parts/cut-part.js";
export { characterMap } from "./pdf/character-map.js";
export { mapPdf, type PdfBox } from "./pdf/map-pdf.js";
export { renderPages } from "./pdf/render-pages.js";
export { bareKeysOf } from "./profile/likeness.js";
export { findDocuments, readDocuments } from "./read-input.js";
export {
  checkReadOptions,
  INPUT_FORMATS,
  type InputFormat,
  type ReadOptions,
  VISION_MODES,
} from "./read-options.js";
export { countTiffPages } from "./readers/read-picture.js";
export { type DateOrder, monthOf, readDate } from "./spellings/read-date.js";
export { readNumber } from "./spellings/read-number.js";
export { currencyKey, splitUnit } from "./spellings/split-unit.js";
export { findRows } from "./tables/table-rows.js";
