import { codeOf, getField } from "../../base/index.js";
import { OutputRun, promoteDueFields } from "../../capabilities/index.js";
import { isFailure, type Row } from "../../documents/index.js";
import {
  coreOf,
  fillRecords,
  type Mapping,
  readFillable,
  saveOutcomes,
  schemaOf,
  takeSnapshot,
} from "../../store/index.js";
import { findVersion, type VersionId } from "../../store/versions/index.js";
import { runWithoutModel } from "../document-policy.js";
import { fillValues } from "../refresh/fill-values.js";
import { Halted } from "../scheduling/budget.js";
import { namesIn } from "./compile-mapping.js";
import { FieldAsker, type RowAnswers } from "./field-asker.js";
import { type Lead, RowMapper, type RowRecord, verified } from "./row-mapper.js";
import { FailedRows, type RowFailure, type TableWork } from "./table-work.js";
import type { Table } from "./table.js";

/** More would outlive the young generation of the heap, and fewer would cost more flushes. */
const ROWS_A_TRANSACTION = 1000;
/** How often a batch is mapped again because its type changed just before it was stored. */
const MAX_LOST_RACES = 5;

export interface StoredRows {
  readonly kind: "stored";
  readonly rows: number;
  /** How many more a tombstone has stopped. */
  readonly erased: number;
  readonly version: VersionId;
  readonly isHeld: boolean;
}

interface Application extends Lead {
  /** What the records name as their model. */
  readonly by: string;
  readonly failed: FailedRows;
  /** The rows that failed the mapping's trial, if it has had one with the verifiers. All others have passed them. */
  readonly tried?: { readonly source: string; readonly failed: ReadonlySet<string> };
}

/** The table as a mapping reads it. */
export function viewOf(
  table: Table,
  mapping: Pick<Mapping, "columns" | "spellings"> | undefined,
  { dateOrder }: Pick<TableWork, "dateOrder">,
) {
  const { profile, areKeys } = table;
  const { columns } = profile;
  const names = namesIn(mapping ?? { columns }, columns);
  const remembered = [...names].map(
    ([name, mapped]) => [name, getField(mapping?.spellings ?? {}, mapped) ?? {}] as const,
  );
  return { columns, areKeys, names, ...profile.spellings(dateOrder, Object.fromEntries(remembered)) };
}

export async function askersOf(
  { mapping, version }: Lead,
  table: Table,
  work: TableWork,
): Promise<FieldAsker[]> {
  const schema = await schemaOf(await takeSnapshot(coreOf(work.store)), version);
  const names = namesIn(mapping, table.profile.columns);
  return Promise.all((mapping.ask ?? []).map((asked) => FieldAsker.open(asked, schema, names, work)));
}

/** Maps, validates, verifies and stores a table's rows, a batch to a transaction. Those that fail are added to `failed`. */
export async function* storeRows(
  table: Table,
  application: Application,
  work: TableWork,
): AsyncGenerator<StoredRows> {
  const { mapping, failed, tried, by } = application;
  const core = coreOf(work.store);
  const view = viewOf(table, mapping, work);
  const askers = await askersOf(application, table, work);
  const unasked = mapping.ask?.flatMap(({ fields }) => fields);
  let last: { run: OutputRun; record: RowRecord } | undefined;
  for await (const rows of table.rows()) {
    if (!work.isOpen()) return;
    if (rows[0] === undefined) continue;
    const run = runWithoutModel({ document: rows[0] }, work, by);
    let mapper = await RowMapper.open(core, application, view);
    // No judgement is paid for a row that fails without it. What was answered before a limit is still stored.
    const sound =
      askers.length === 0 ? [] : rows.filter((row) => !isFailure(mapper.map(row, undefined, unasked)));
    const halted = await askAll(askers, sound);

    for (let start = 0, losses = 0; start < rows.length;) {
      const failures: RowFailure[] = [];
      const mapped: RowRecord[] = [];
      for (const row of rows.slice(start, start + ROWS_A_TRANSACTION)) {
        const answers = answersFor(askers, row);
        const record =
          typeof answers === "string"
            ? { row, kind: "ask", reason: answers }
            : mapper.map(row, answers ?? undefined, answers === null ? unasked : undefined);
        if (isFailure(record)) failures.push(record);
        else if (answers !== null) mapped.push(record);
      }
      const isVerified = ({ row }: RowRecord) =>
        tried?.source === mapper.type.source && !tried.failed.has(row.source);
      const unverified = tried ? mapped.filter((record) => !isVerified(record)) : mapped;
      await verified(run, unverified, {
        concurrency: work.concurrency,
        onFailure: (failure) => failures.push(failure),
      });
      const refused = new Set(failures.map(({ row }) => row));
      const records = refused.size === 0 ? mapped : mapped.filter(({ row }) => !refused.has(row));
      try {
        const stored = await save(records, { ...work, by }, (failure) => failures.push(failure));
        for (const failure of failures) failed.add(failure);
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
        mapper = await RowMapper.open(core, application, view);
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

/** Null for a row that has not been asked about, and text for why one got no answer. */
function answersFor(askers: readonly FieldAsker[], row: Row): RowAnswers | string | null | undefined {
  let all: RowAnswers | undefined;
  for (const asker of askers) {
    const answers = asker.answersFor(row);
    if (typeof answers !== "object") return answers ?? null;
    all = all
      ? { values: [...all.values, ...answers.values], doubts: [...all.doubts, ...answers.doubts] }
      : answers;
  }
  return all;
}

/** A refresh only fills in what a recorded row was never asked for. */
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
    const { row, data, type } = records[index]!;
    const filled = stored?.records.map((record) =>
      record.type.name === type.name
        ? { ...record, data: fillValues(record.data, data, record.unasked).data }
        : record,
    );
    return stored && filled ? [[row, { ...stored, records: filled }] as const] : [];
  });
  let rows = records.length;
  for (const [index, result] of (fills.length > 0 ? await fillRecords(core, fills) : []).entries()) {
    if (result === undefined || !isFailure(result)) continue;
    onFailure({ row: fills[index]![0], kind: "refresh", reason: result.reason });
    rows--;
  }
  const outcomes = records.flatMap((record, index) =>
    recorded[index] ? [] : { records: [record], document: record.row, model: by, redo },
  );
  const saved = outcomes.length > 0 ? await saveOutcomes(core, outcomes) : [];
  const erased = saved.filter((each) => each.erased).length;
  return { rows: rows - erased, erased };
}
