import { codeOf, messageOf } from "../../base/index.js";
import type { ReadFailure, Row, Spellings } from "../../documents/index.js";
import type { Background } from "../../documents/profile/index.js";
import {
  columnsKey,
  coreOf,
  findMapping,
  neverAsked,
  saveOutcomes,
  takeSnapshot,
  VersionConflict,
} from "../../store/index.js";
import { stampOf, type VersionId } from "../../store/versions/index.js";
import type { DocumentOutcome } from "../document-work.js";
import { FileClaim } from "../sync/file-claim.js";
import { updateSpellings } from "./commit-mapping.js";
import { type MappingInUse, type StoredRows, storeRows } from "./store-rows.js";
import { viewOf } from "./table-view.js";
import { FailedRows, type RowFailure, type TableWork } from "./table-work.js";
import { someRows, type Table } from "./table.js";
import { type TableVerdict, writeMapping } from "./write-mapping.js";

/** How many of the rows that a mapping fails may go to the model one by one: 1% of the table, within these bounds. */
const SINGLE_ROWS = { fraction: 0.01, least: 3, most: 100 };
/** A longer table that the model does not map is asked row by row only if the user says so. */
const MAX_UNMAPPED_ROWS = 1000;
/** A refresh of up to this many rows that have no mapping writes none, and treats each row as a document. */
const FEW_ROWS = 100;

export type TableEvent =
  | StoredRows
  | { readonly kind: "mapping"; readonly file: string; readonly version: VersionId }
  | { readonly kind: "skipped"; readonly rows: number; readonly reason: string }
  | { readonly kind: "failed"; readonly failures: readonly ReadFailure[] }
  | { readonly kind: "answered"; readonly row: Row; readonly outcome: DocumentOutcome }
  /** The caller has each of these extracted as a document. */
  | { readonly kind: "left"; readonly rows: readonly Row[]; readonly background: Background };

/**
 * Does a table's work, for `extract` and for a worker. The mapping in force takes what rows it can. If there is none, or
 * it fails too many, the model writes one. Throws what would fail every table alike.
 */
export async function* workOnTable(table: Table, work: TableWork): AsyncGenerator<TableEvent, void, void> {
  try {
    yield* mapTable(table, work);
  } catch (error) {
    if (!["mapping_broken", "version_conflict", "invalid_document"].includes(codeOf(error) ?? ""))
      throw error;
    yield failure(table, error instanceof VersionConflict ? `${error.reason} Run again.` : messageOf(error));
  }
}

/** The mapping that a table's rows can be stored through with no request. */
export async function mappingFor(
  table: Table,
  work: Pick<TableWork, "store" | "type" | "refresh" | "redo" | "rowByRow"> &
    Partial<Pick<TableWork, "models">>,
) {
  const snapshot = await takeSnapshot(coreOf(work.store));
  const usesMappings = !work.rowByRow || work.models?.code === "all";
  const found = usesMappings
    ? await findMapping(snapshot, { ...table, columns: table.profile.columns }, work.type)
    : undefined;
  if (found?.version === undefined) return undefined;
  const lacksFields =
    work.refresh &&
    !work.redo &&
    found.state === "active" &&
    (await neverAsked(snapshot, stampOf(found.version))).length > 0;
  return { ...found, version: found.version, by: found.file, lacksFields };
}

async function* mapTable(table: Table, work: TableWork): AsyncGenerator<TableEvent, void, void> {
  const core = coreOf(work.store);
  const isCode = work.models.code === "all";
  // The offline model has no other way to read a row than a mapping.
  const maxSingles = isCode
    ? 0
    : Math.min(
        SINGLE_ROWS.most,
        Math.max(SINGLE_ROWS.least, Math.ceil(table.profile.rows * SINGLE_ROWS.fraction)),
      );
  let found = await mappingFor(table, work);
  // A lock on the column names: of concurrent runs that meet them, one writes the mapping and the others then find it.
  const claim = found
    ? undefined
    : await FileClaim.take(core, `columns ${columnsKey(table.profile.columns)}`, work.isOpen);
  let failed = new FailedRows();
  let verdict: TableVerdict | undefined;
  let left = table;
  try {
    found ??= claim && (await mappingFor(table, work));
    if (!work.isOpen()) return;
    const view = viewOf(table, found?.mapping, work);
    for (const note of view.notes) work.onNote?.(note);
    const background = rowBackground(table, view.spellings);
    if (found && !found.lacksFields) {
      await claim?.leave();
      failed = yield* applyMapping(table, found, work);
      if (failed.sources.size < table.count) await updateSpellings(found, view, work);
      left = someRows(table, failed.sources);
      if (!work.isOpen()) return;
      if (left.count <= maxSingles) return yield* leftOver(table, failed, { maxSingles, background });
    } else if (!found && work.refresh && !work.redo && !isCode && table.count <= FEW_ROWS) {
      for await (const rows of table.rows()) yield { kind: "left", rows, background };
      return;
    }

    let first: Row | undefined;
    for await (const rows of left.rows()) if ((first = rows[0]) !== undefined) break;
    if (first === undefined) return;
    verdict = await writeMapping(left, first, work, found && { ...found, failed });
    await claim?.leave();

    if (verdict.kind === "mapped") {
      const { file, isKept, version, trial, mapping } = verdict;
      if (file !== undefined && found && failed.first[0])
        work.onNote?.(
          `${file} takes the place of ${found.file}, which failed ${failed.sources.size} of its rows. ${failed.first[0].reason}`,
        );
      if (file !== undefined) yield { kind: "mapping", file, version };
      const by = file ?? (isKept ? found?.by : undefined) ?? verdict.model ?? "";
      failed = yield* applyMapping(
        left,
        { mapping, version, by, trial: mapping.ask?.length ? undefined : trial },
        work,
      );
      if (work.isOpen()) yield* leftOver(table, failed, { maxSingles, background });
    } else if (verdict.kind === "skipped") {
      const { reason: skipped, model } = verdict;
      for await (const rows of left.rows())
        await saveOutcomes(
          core,
          rows.map((document) => ({ records: [], skipped, model, document, redo: work.redo })),
        );
      yield { kind: "skipped", rows: left.count, reason: skipped };
    } else if (verdict.kind === "unmapped") {
      const rows = verdict.trial?.failed ?? failed;
      if (rows.sources.size === left.count) yield* leftOver(table, rows, { maxSingles, background });
      else yield failure(table, `No mapping was found for its rows. ${verdict.reason}`);
    } else {
      // A refresh stores nothing of a whole answer, so that row is asked for its new fields like the others.
      const isDone = !work.refresh || work.redo === true;
      if (isDone) yield { kind: "answered", row: verdict.row, outcome: verdict.outcome };
      if (left.count > MAX_UNMAPPED_ROWS && !work.rowByRow)
        return yield failure(
          table,
          `The model did not map it, and its ${left.count} rows would cost a request each. Try a stronger model, or allow that with --row-by-row.`,
        );
      const { source } = verdict.row;
      for await (const rows of left.rows())
        yield { kind: "left", rows: rows.filter((row) => !isDone || row.source !== source), background };
    }
  } finally {
    await claim?.leave();
  }
}

/** Stores the rows, and returns those that the mapping fails. Rows that fail for another cause are reported at once. */
async function* applyMapping(
  table: Table,
  inUse: Omit<MappingInUse, "onFailure">,
  work: TableWork,
): AsyncGenerator<TableEvent, FailedRows, void> {
  const [unmapped, others] = [new FailedRows(), new FailedRows()];
  const onFailure = (each: RowFailure): void => (each.isMapped ? others : unmapped).add(each);
  yield* storeRows(table, { ...inUse, onFailure }, work);
  if (work.isOpen()) yield* reportFailed(table, others);
  return unmapped;
}

/** What a row that is asked by itself is told of its table. */
export function rowBackground({ name, profile }: Table, spellings: Spellings): Background {
  return { kindId: name, isProse: false, keys: profile.columns, spellings, isFamiliar: true };
}

/** Leaves the first few of the failed rows to be extracted as documents, and reports the others. */
function* leftOver(
  table: Table,
  failed: FailedRows,
  { maxSingles, background }: { maxSingles: number; background: Background },
): Generator<TableEvent, void, void> {
  yield* reportFailed(table, failed, { from: maxSingles });
  const rows = failed.first.slice(0, maxSingles).map(({ row }) => row);
  if (rows.length > 0) yield { kind: "left", rows, background };
}

function* reportFailed(
  table: Table,
  { first, sources }: FailedRows,
  { from = 0 } = {},
): Generator<TableEvent, void, void> {
  const failures = first.slice(from).map(({ row, reason }) => ({ ...row, reason }));
  if (failures.length > 0) yield { kind: "failed", failures };
  if (sources.size > first.length)
    yield failure(
      table,
      `${sources.size - first.length} more of its rows failed than the ${first.length} that are named.`,
    );
}

function failure({ name, file }: Table, reason: string): TableEvent {
  return { kind: "failed", failures: [{ source: name, file, reason }] };
}
