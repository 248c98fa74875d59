// The rules of versions and records, over any back end.
export type { StoredDoubt, Values, VersionStamp } from "./backends/entries.js";
export { coreOf, lockFile, requireWritable, type StoreCore, queryOf } from "./core.js";
export { eraseRecords } from "./erasure/erase-records.js";
export { findErasedRows, stopErasedRows } from "./erasure/erased-rows.js";
export { listTombstones } from "./erasure/tombstones.js";
export { foreseeActivation, type Foresight } from "./gate/activate.js";
export { authorDraft, type Authored } from "./gate/author.js";
export {
  changeForCandidate,
  type FieldCandidate,
  listCandidates,
  promoteCandidate,
  reasonForAdding,
} from "./gate/candidates.js";
export { changesBetween } from "./gate/changes-between.js";
export { commitRun, type Committed, refuseAgentDeactivation, type RunType } from "./gate/commit-run.js";
export { discardDrafts, type DraftId } from "./gate/discard-drafts.js";
export { GATE_REFUSALS, VersionConflict } from "./gate/gate.js";
export { countHeldAnswers } from "./gate/held-answers.js";
export { headVersion, headVersions, pendingDraft } from "./gate/pending-draft.js";
export type { Proposal } from "./gate/proposal.js";
export { type OpenDraft, openDrafts, rejectDraft, reopenDraft } from "./gate/reject-draft.js";
export { oneAtATime } from "./gate/one-at-a-time.js";
export { verdictsBetween } from "./gate/verdicts-between.js";
export { describeDeactivation, describeVeto, isVetoed, vetoedVersions } from "./gate/vetoes.js";
export {
  type AskedFields,
  followedBy,
  type Mapping,
  mappingIssues,
  mappingText,
  parseMapping,
} from "./mappings/mapping.js";
export {
  columnsKey,
  findMapping,
  isMappingFile,
  listMappings,
  saveMapping,
  type StoredMapping,
} from "./mappings/stored-mappings.js";
export { type ActiveSchema, activeSchemas } from "./modules/active-schemas.js";
export { adopt } from "./modules/adopt.js";
export { answerAs } from "./modules/answer-as.js";
export { transformWarnings } from "./modules/hand-edits.js";
export { inspectModule } from "./modules/inspect-module.js";
export { migrationBetween, schemaOf } from "./modules/migration-between.js";
export { followPath, Migrators } from "./modules/migrators.js";
export { neverAsked } from "./modules/never-asked.js";
export {
  lend,
  loadForShowing,
  loadOutputType,
  outputTypeOf,
  reloadOutputType,
  saveLastError,
} from "./modules/output-types.js";
export type { Migrator } from "./modules/route.js";
export { keyOf } from "./modules/type-key.js";
export { openForDryRun, openStore, storeOver } from "./open-store.js";
export { AGENT_AUTHOR, correctRecord, withdrawCorrections } from "./records/correct-record.js";
export { countDuplicates } from "./records/count-duplicates.js";
export {
  rearrangeDocuments,
  type Rearrangement,
  rememberDocuments,
  reuseOutcome,
} from "./records/document-changes.js";
export { confirmRecord, excludeRecord } from "./records/edit-record.js";
export { FailureFeed, noteFailures, type OpenFailure, openFailures } from "./records/failures.js";
export { type FillableRecord, fillRecords, readFillable, type Fillable } from "./records/fill-records.js";
export { Fold, historyOf, type KnownDocument, type OutcomeSummary } from "./records/fold.js";
export { findJournalRecords } from "./records/journal-records.js";
export {
  findRecord,
  lostCorrections,
  readHeldRecords,
  readRecords,
  readSkips,
  recordsRevision,
  unknownRecord,
} from "./records/read-records.js";
export { type RecordChange, RecordFeed } from "./records/record-feed.js";
export { recordFilter } from "./records/record-filter.js";
export { type RecordView, toStoreRecord } from "./records/record-view.js";
export { answerWithKey, type NewOutcome, type NewRecord, saveOutcomes } from "./records/save-outcome.js";
export { readCached, readParts, readText, readTexts, saveCached, savePart } from "./records/texts.js";
export { TwinDigests } from "./records/twin-digests.js";
export { readRuns, type RunProgress, whileRunning } from "./runs.js";
export { type Snapshot, takeSnapshot } from "./snapshot.js";
export type {
  ActivateOptions,
  Activation,
  AuthorOptions,
  Correction,
  Erasure,
  OpenStoreOptions,
  RecordOptions,
  RecordQuery,
  Rejection,
  Store,
  StoreRecord,
  WatchEvent,
} from "./store.js";
export { checkStore, type HiddenRecords } from "./upkeep/check-store.js";
export { compactStore } from "./upkeep/compact-store.js";
export { withoutValues } from "./upkeep/find-quotes.js";
export { type MergedTypes, mergeTypes } from "./upkeep/merge-types.js";
export { type PromoteOptions, promoteType, type Promotion } from "./upkeep/promote-type.js";
export { pullStore } from "./upkeep/pull-store.js";
export { repairStore } from "./upkeep/repair-store.js";
export type { LogEntry } from "./versions/manifest.js";
export { Journey } from "./modules/route.js";
