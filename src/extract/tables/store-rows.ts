import { codeOf } from "../../base/index.js";
import { OutputRun, promoteDueFields } from "../../capabilities/index.js";
import { isFailure, type Row } from "../../documents/index.js";
import {
  coreOf,
  fillRecords,
  readFillable,
  saveOutcomes,
  schemaOf,
  stopErasedRows,
  takeSnapshot,
} from "../../store/index.js";
import { findVersion, type VersionId } from "../../store/versions/index.js";
import { runWithoutModel } from "../document-policy.js";
import { fillValues } from "../refresh/fill-values.js";
import { Halted } from "../scheduling/budget.js";
import { namesIn } from "./compile-mapping.js";
import { FieldAsker, type RowAnswers } from "./field-asker.js";
import type { Trial } from "./mapping-trials.js";
import { RowMapper, type RowRecord, verifyRows, type VersionedMapping } from "./row-mapper.js";
import { viewOf } from "./table-view.js";
import type { RowFailure, TableWork } from "./table-work.js";
import type { Table } from "./table.js";

/** A larger batch survives V8's minor garbage collections, and a smaller one costs more flushes to disk. */
const ROWS_A_TRANSACTION = 1000;
/** How often a batch is mapped again because its type changed just before it was stored. */
const MAX_LOST_RACES = 5;
const NO_ANSWERS: RowAnswers = { values: [], doubts: [] };

export interface StoredRows {
  readonly kind: "stored";
  readonly rows: number;
  /** How many further rows were not stored, because they had been erased. */
  readonly erased: number;
  readonly version: VersionId;
  readonly isHeld: boolean;
}

export interface MappingInUse extends VersionedMapping {
  /** What the records name as their model: the mapping's file, if it has one. */
  readonly by: string;
  readonly onFailure: (failure: RowFailure) => void;
  /** Its trial, if the verifiers took part. They are not run again on the rows that passed. */
  readonly trial?: Trial;
}

export async function askersOf(
  { mapping, version }: VersionedMapping,
  table: Table,
  work: TableWork,
): Promise<FieldAsker[]> {
  const schema = await schemaOf(await takeSnapshot(coreOf(work.store)), version);
  const names = namesIn(mapping, table.profile.columns);
  return Promise.all((mapping.ask ?? []).map((asked) => FieldAsker.open(asked, schema, names, work)));
}

/** Maps, validates, verifies and stores a table's rows, a batch to a transaction. */
export async function* storeRows(
  table: Table,
  inUse: MappingInUse,
  work: TableWork,
): AsyncGenerator<StoredRows> {
  const { mapping, onFailure, trial, by } = inUse;
  const core = coreOf(work.store);
  const view = viewOf(table, mapping, work);
  const askers = await askersOf(inUse, table, work);
  let last: { run: OutputRun; record: RowRecord } | undefined;
  for await (const chunk of table.rows()) {
    if (!work.isOpen()) return;
    if (chunk[0] === undefined) continue;
    const run = runWithoutModel({ document: chunk[0] }, work, by);
    let mapper = await RowMapper.open(core, inUse, view);
    const rows = await stopErasedRows(core, chunk, mapper.valuesOf);
    if (rows.length < chunk.length)
      yield {
        kind: "stored",
        rows: 0,
        erased: chunk.length - rows.length,
        version: inUse.version,
        isHeld: false,
      };
    // The model is not asked about a row that fails anyway. If the budget runs out, the answered rows are still stored.
    const worthAsking = askers.length === 0 ? [] : rows.filter((row) => !isFailure(mapper.map(row)));
    const halted = await askAll(askers, worthAsking);

    for (let start = 0, losses = 0; start < rows.length;) {
      const failures: RowFailure[] = [];
      const mapped: RowRecord[] = [];
      for (const row of rows.slice(start, start + ROWS_A_TRANSACTION)) {
        const answers = answersFor(askers, row);
        const record =
          typeof answers === "string"
            ? { row, kind: "ask", reason: answers, isMapped: true as const }
            : mapper.map(row, answers);
        if (isFailure(record)) failures.push(record);
        else if (answers !== undefined) mapped.push(record);
      }
      const isVerified = ({ row }: RowRecord) =>
        trial?.moduleSource === mapper.type.source && !trial.failed.sources.has(row.source);
      const unverified = trial ? mapped.filter((record) => !isVerified(record)) : mapped;
      failures.push(...(await verifyRows(run, unverified, work.concurrency)));
      const refused = new Set(failures.map(({ row }) => row));
      const records = refused.size === 0 ? mapped : mapped.filter(({ row }) => !refused.has(row));
      try {
        const stored = await save(records, { ...work, by }, (failure) => failures.push(failure));
        for (const failure of failures) onFailure(failure);
        const { name, version } = mapper.type;
        const isHeld = findVersion((await takeSnapshot(core)).manifest, name, version)?.status === "draft";
        yield { kind: "stored", ...stored, version: { name, version }, isHeld };
        if (records[0] !== undefined) last = { run, record: records[0] };
        [start, losses] = [start + ROWS_A_TRANSACTION, 0];
      } catch (error) {
        if (
          !["version_conflict", "invalid_record"].includes(codeOf(error) ?? "") ||
          losses++ === MAX_LOST_RACES
        )
          throw error;
        mapper = await RowMapper.open(core, inUse, view);
      }
    }
    if (halted !== undefined) throw halted;
  }
  if (last !== undefined) await promoteDueFields(last.run, { ...last.record, callId: "" });
}

async function askAll(askers: readonly FieldAsker[], rows: readonly Row[]): Promise<Halted | undefined> {
  try {
    for (const asker of askers) await asker.ask(rows);
    return undefined;
  } catch (error) {
    if (error instanceof Halted) return error;
    throw error;
  }
}

/** The answers of all the askers. Undefined if one has not asked about the row, and a reason if one got no answer. */
function answersFor(askers: readonly FieldAsker[], row: Row): RowAnswers | string | undefined {
  let all = NO_ANSWERS;
  for (const asker of askers) {
    const answers = asker.answersFor(row);
    if (typeof answers !== "object") return answers;
    all = { values: [...all.values, ...answers.values], doubts: [...all.doubts, ...answers.doubts] };
  }
  return all;
}

/** Stores the records. In a refresh, a row that has a record only gains the fields that it was never asked for. */
async function save(
  records: readonly RowRecord[],
  { store, redo, refresh, by }: TableWork & { by: string },
  onFailure: (failure: RowFailure) => void,
): Promise<Pick<StoredRows, "rows" | "erased">> {
  const core = coreOf(store);
  const recorded =
    refresh && !redo
      ? await readFillable(
          core,
          records.map(({ row }) => row),
        )
      : [];
  const fills = recorded.flatMap((stored, index) => {
    const { row, data, type, doubts = [] } = records[index]!;
    const filled = stored?.records.map((record) => {
      if (record.type.name !== type.name) return record;
      const { data: whole, copied } = fillValues(record.data, data, record.unasked);
      return {
        ...record,
        data: whole,
        doubts: [...record.doubts, ...doubts.filter(({ path }) => copied.has(path))],
      };
    });
    return stored && filled ? [[row, { ...stored, records: filled }] as const] : [];
  });
  let rows = records.length;
  for (const [index, result] of (fills.length > 0 ? await fillRecords(core, fills) : []).entries()) {
    if (result === undefined || !isFailure(result)) continue;
    onFailure({ row: fills[index]![0], kind: "refresh", reason: result.reason, isMapped: true });
    rows--;
  }
  const outcomes = records.flatMap((record, index) =>
    recorded[index] ? [] : { records: [record], document: record.row, model: by, redo },
  );
  const saved = outcomes.length > 0 ? await saveOutcomes(core, outcomes) : [];
  const erased = saved.filter((each) => each.erased).length;
  return { rows: rows - erased, erased };
}
