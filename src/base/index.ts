// JSON, pointers, exact numbers, issues, errors and option checks. Knows nothing of schemas.
export { bareKey } from "./bare-key.js";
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
export { groupBy } from "./group-by.js";
export { formatIssue, formatIssues, type Issue, type Verdict } from "./issue.js";
export {
  canonicalJson,
  copyJson,
  isList,
  isObject,
  isSameJson,
  type JsonObject,
  type JsonValue,
  scalarsOf,
  showValue,
  spellOut,
} from "./json.js";
export { memoized, once } from "./memoized.js";
export { KeyedMutex, Mutex } from "./mutex.js";
export { getField, setField } from "./own-field.js";
export { overlap, type Pairing, pairUp } from "./pair-up.js";
export { childPointer, parsePointer, startsWith, toPointer } from "./pointer.js";
export { type MessageFile, type PromptFile, toMessageFile } from "./prompt-file.js";
export { refuseUnknownOptions } from "./refuse-unknown-options.js";
export { Semaphore } from "./semaphore.js";
export { comparableText, fieldsOf } from "./succession/fields.js";
export { findSuccessors, isSameThing } from "./succession/find-successors.js";
export { inferKey, isText, isUnique, rankAsId } from "./succession/infer-key.js";
export { shellQuoted } from "./shell-quoted.js";
export { type SpanAttributes, type SpanFacts, traced } from "./tracing.js";
export { putValue, valueAt } from "./value-at.js";
export { VERSION } from "./version.js";
