// The rules of versions and records, over any back end.
export { checkStore, type HiddenRecords } from "./upkeep/check-store.js";
export { coreOf, lockFile, requireWritable, type StoreCore } from "./core.js";
export { authorDraft, type Authored } from "./gate/author.js";
export { changesBetween } from "./gate/changes-between.js";
export {
  changeForCandidate,
  type FieldCandidate,
  listCandidates,
  promoteCandidate,
  reasonForPromotion,
} from "./gate/candidates.js";
export { commitRun, refuseAgentDeactivation, type RunType, type Committed } from "./gate/commit-run.js";
export { discardDrafts, type DraftId } from "./gate/discard-drafts.js";
export { GATE_REFUSALS, VersionConflict } from "./gate/gate.js";
export { headVersion, headVersions, pendingDraft } from "./gate/pending-draft.js";
export type { Proposal } from "./gate/proposal.js";
export { describeRetirement, describeVeto, vetoedVersions } from "./gate/vetoes.js";
export { verdictsBetween } from "./gate/verdicts-between.js";
export { type ActiveSchema, activeSchemas } from "./modules/active-schemas.js";
export { inspectModule } from "./modules/inspect-module.js";
export { adopt } from "./modules/adopt.js";
export { transformWarnings } from "./modules/hand-edits.js";
export {
  lend,
  loadForShowing,
  loadOutputType,
  outputTypeOf,
  reloadOutputType,
  saveLastError,
} from "./modules/output-types.js";
export { openStore, storeOver, openForDryRun } from "./open-store.js";
export type { StoredDoubt, Values, VersionStamp } from "./backends/entries.js";
export { compactStore } from "./upkeep/compact-store.js";
export type { LogEntry } from "./versions/manifest.js";
export { type Snapshot, takeSnapshot } from "./snapshot.js";
export type {
  ActivateOptions,
  Activation,
  AuthorOptions,
  Correction,
  Erasure,
  OpenStoreOptions,
  RecordOptions,
  Rejection,
  Store,
  StoreRecord,
  WatchEvent,
} from "./store.js";
export { type MergedTypes, mergeTypes } from "./upkeep/merge-types.js";
export { type PromoteOptions, promoteType, type Promotion } from "./upkeep/promote-type.js";
export { pullStore } from "./upkeep/pull-store.js";
export { repairStore } from "./upkeep/repair-store.js";
export { migrationBetween, schemaOf } from "./modules/migration-between.js";
export type { NewOutcome, NewRecord } from "./records/save-outcome.js";
export { withoutValues } from "./upkeep/find-quotes.js";
export { answerAs } from "./modules/answer-as.js";
export { recordFilter } from "./records/record-filter.js";
export type { RecordQuery } from "./store.js";
export { toStoreRecord, type RecordView } from "./records/record-view.js";
export { excludeRecord, confirmRecord } from "./records/edit-record.js";
export { withdrawCorrections, correctRecord, AGENT_AUTHOR } from "./records/correct-record.js";
export { listTombstones } from "./erasure/tombstones.js";
export {
  readRecords,
  findRecord,
  readHeldRecords,
  unknownRecord,
  recordsRevision,
  readSkips,
  lostCorrections,
} from "./records/read-records.js";
export { keyOf } from "./modules/type-key.js";
export { neverAsked } from "./modules/never-asked.js";
export { readText, readTexts, savePart, readParts } from "./records/texts.js";
export { openFailures, noteFailures, type OpenFailure } from "./records/failures.js";
export {
  reuseOutcome,
  rememberDocuments,
  type Rearrangement,
  rearrangeDocuments,
} from "./records/document-changes.js";
export { Migrators, followPath } from "./modules/migrators.js";
export { fillRecords, readFillable, type FillableRecord } from "./records/fill-records.js";
export type { OutcomeSummary, KnownDocument } from "./records/fold.js";
export { historyOf } from "./records/fold.js";
export { Fold } from "./records/fold.js";
export { countHeldAnswers, rejectDraft } from "./gate/held-answers.js";
export { eraseRecords } from "./erasure/erase-records.js";
export { saveOutcomes } from "./records/save-outcome.js";
export { countDuplicates } from "./records/count-duplicates.js";
export { answerWithKey } from "./records/save-outcome.js";
export { takeTurn } from "./gate/take-turn.js";
export { TwinDigests } from "./records/twin-digests.js";
