// What is done with records: export, doubts and scoring. `views/` has a door of its own.
export type { LearnedRelation } from "./doubts/doubt-finder.js";
export type { BrokenRelation, Doubt } from "./doubts/doubt.js";
export { type DoubtedRecord, findDoubts, type FindDoubtsOptions } from "./doubts/find-doubts.js";
export { rankByDoubts, relationsOf } from "./doubts/survey-doubts.js";
export type { RecordCounts } from "./export/dataset-reader.js";
export { EXPORT_FORMATS, type ExportFormat } from "./export/export-formats.js";
export { type ExportOptions, exportRecords, type ExportResult } from "./export/export-records.js";
export { writeOut } from "./export/write-out.js";
export { showOriginal } from "./read-original.js";
export { type RecordEvidence, recordEvidence, type SourcedValue } from "./record-evidence.js";
export { recordTools } from "./record-tools.js";
export {
  type EvaluateOptions,
  evaluateRecords,
  evaluateReviewed,
  type Evaluation,
} from "./scoring/evaluate.js";
export { type GoldEntry, parseGold } from "./scoring/parse-gold.js";
export type { FieldScore, Mistake, Score, Scores } from "./scoring/score-documents.js";
export {
  parseCorrections,
  type RecordFilter,
  requireRecord,
  selectRecords,
  type TypedValue,
} from "./select-records.js";
export { type SyncOptions, syncRecords, type SyncResult } from "./sync/sync-records.js";
