// What the review app and the report show, as plain JSON.
export { type DatasetOverview, LiveDataset, type TypeSummary, type TypeView } from "./live-dataset.js";
export { type DocumentView, documentView, type MarkedSpan } from "./record/document-view.js";
export { type RecordDetail, recordDetail, schemaOfRecord } from "./record/record-detail.js";
export type { FieldInput, RecordField } from "./record/record-fields.js";
export { type Ambiguity, readCorrection } from "./record/typed-correction.js";
export { reportOn, type StoreReport, type TypeReport } from "./store-report.js";
export { exportTable } from "./table-export.js";
export type { GridColumn } from "./table/cell-layout.js";
export type { ColumnValues, GridRow, Neighbours, TableSlice } from "./table/row-index.js";
export type { ColumnFilter, ColumnFilters, RowFilter, TableQuery } from "./table/row-query.js";
export { textMatcher } from "./table/search-terms.js";
export type { FieldCount } from "./types/field-tally.js";
export type { MappingView } from "./types/mapping-views.js";
export type { RecordSample, RecordSurvey } from "./types/record-surveyor.js";
export { reviewedRevision, type TypeHeading } from "./types/type-heading.js";
export { type VersionEffects, versionEffects } from "./types/version-effects.js";
export type { VersionState, VersionView } from "./types/version-views.js";
export type { UnrecordedDocument } from "./unrecorded-documents.js";
