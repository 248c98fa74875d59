// JSON, pointers, exact numbers, issues, errors and option checks. Knows nothing of schemas.
export { type DataPath, destinationOf, EVERY_ITEM, isSamePath, type Move, originOf } from "./data-path.js";
export type { ErrorCode } from "./error-code.js";
export { parseExactJson } from "./exact-json.js";
export { DecimalScale, exactDouble, exactNumber, isMultiple, scaleDecimal } from "./exact-number.js";
export {
  codeOf,
  GedankenError,
  invalidOption,
  messageOf,
  missingPeer,
  type SpentUsage,
  withUsage,
} from "./gedanken-error.js";
export { formatIssue, formatIssues, type Issue, type Verdict } from "./issue.js";
export {
  canonicalJson,
  isList,
  isObject,
  type JsonObject,
  type JsonValue,
  showValue,
  scalarsOf,
  isSameJson,
  copyJson,
  spellOut,
} from "./json.js";
export { KeyedMutex, Mutex } from "./mutex.js";
export { Semaphore } from "./semaphore.js";
export { getField, setField } from "./own-field.js";
export { overlap, type Pairing, pairUp } from "./pair-up.js";
export { childPointer, parsePointer, startsWith, toPointer } from "./pointer.js";
export { type MessageFile, type PromptFile, toMessageFile } from "./prompt-file.js";
export { refuseUnknownOptions } from "./refuse-unknown-options.js";
export { type SpanAttributes, type SpanFacts, traced } from "./tracing.js";
export { VERSION } from "./version.js";
export { groupBy } from "./group-by.js";
export { findSuccessors, isSameThing } from "./succession/find-successors.js";
export { comparableText, fieldsOf } from "./succession/fields.js";
export { inferKey, isUnique, isText } from "./succession/infer-key.js";
export { putValue, valueAt } from "./value-at.js";
export { memoized } from "./memoized.js";
