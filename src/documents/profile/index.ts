// What a whole input looks like, found with no model. A door of its own, so that it loads only when it is needed.
export { describeKind, describeProse, describeShape, describeSpellings } from "./describe-background.js";
export { isDictionary, MAX_ALIKE_FIELDS, sharedType } from "./dictionaries.js";
export { freeName, guessKind } from "./guess-kind.js";
export { type Background, InputProfile } from "./input-profile.js";
export { isSettled } from "./is-settled.js";
export { chooseType, type KeySet, tellingKeys } from "./likeness.js";
export { profiledDocuments } from "./profiled-documents.js";
export { commonKinds, hasFormat, isFormat, type JsonType, jsonTypeOf } from "./scalar-kinds.js";
export {
  type ObjectTally,
  orderedFields,
  type ScalarTally,
  type Shape,
  shapeOf,
  sumShapes,
} from "./shape.js";
export { readRows, TableProfile } from "./table-profile.js";
