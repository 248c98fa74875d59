// What changes between two schemas: the diff, compatibility and migrations.
export { type DataPath, EVERY_ITEM } from "../base/index.js";
export { applyChanges, type ChangedSchema } from "./changes/apply-changes.js";
export { CHANGES_SCHEMA, type ChangeStep } from "./changes/change-step.js";
export { changesFrom } from "./changes/changes-from.js";
export {
  checkCompatibility,
  type Compatibility,
  type CompatibilityOptions,
  type CompatibilityVerdict,
} from "./compatibility/check-compatibility.js";
export { describeEvolution } from "./diff/describe-evolution.js";
export { diffSchemas } from "./diff/diff-schemas.js";
export type { SchemaChange } from "./diff/schema-change.js";
export { mergeBranches, type MergedBranches } from "./merge/merge-branches.js";
export { addedFieldsRemover } from "./migration/added-fields-remover.js";
export { checkMigration } from "./migration/check-migration.js";
export { compileMigration, compileRewrite } from "./migration/compile-migration.js";
export { invertMigration } from "./migration/invert-migration.js";
export { declaredBefore, declares, listFields, unitingMoves } from "./migration/list-fields.js";
export {
  fieldMoves,
  type Migration,
  type MigrationStep,
  pathAfter,
  pathBefore,
} from "./migration/migration.js";
export { fieldAt, Outline } from "./migration/outline.js";
export { MIGRATION_SCHEMA, parseStep, stepIssues } from "./migration/parse-step.js";
