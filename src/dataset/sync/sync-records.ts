import { GedankenError, invalidOption, refuseUnknownOptions } from "../../base/index.js";
import { isPostgresUrl, type Query } from "../../store/backends/index.js";
import { coreOf, findJournalRecords, migrationBetween, type Store } from "../../store/index.js";
import { label, stampedName, stampedVersion, stampOf } from "../../store/versions/index.js";
import { columnTypeAt } from "../export/column-type.js";
import { DatasetReader, type RecordCounts } from "../export/dataset-reader.js";
import { type Spelling, valueFitter } from "../export/fit-value.js";
import { alterTables, quoteName, quoteText } from "./alter-tables.js";
import { type Catalog, readCatalog } from "./catalog.js";
import { inTransaction } from "./in-transaction.js";
import { type FollowedTable, planTables } from "./plan-tables.js";
import { type Statement, TableDiff } from "./table-diff.js";
import { forPostgres, layoutsOf } from "./table-layout.js";

/** A row's checksum is of its cells as text, which these settings decide. */
const SETTINGS = "set local timezone = 'UTC'; set local datestyle = 'ISO'";

const SPELLING: Spelling = {
  text: (text) => text,
  integer: (integer) => integer,
  date: (ms) => new Date(ms).toISOString().slice(0, 10),
  dateTime: (ms, micros) => new Date(ms).toISOString().replace("Z", `${String(micros).padStart(3, "0")}Z`),
  json: (value) => value,
};

export interface SyncOptions {
  /** A `postgres://` URL. It may be the store's own database. */
  readonly to: string;
  /** The Postgres schema for the tables, which is made if need be. By default the first on the role's search path. */
  readonly schema?: string | undefined;
  /** Drop the columns and tables that the type has no use for. Without this they stay, and are emptied. */
  readonly drop?: boolean | undefined;
  /** Take over tables whose records this store has never had, or whose version it lacks. No rename can be followed then. */
  readonly takeOver?: boolean | undefined;
  /** Change nothing, and give the `sql` that would be run. */
  readonly dryRun?: boolean | undefined;
}

export interface SyncResult extends RecordCounts {
  readonly schema: string;
  /** The records' table first. */
  readonly tables: readonly string[];
  /** The SQL that created, altered or dropped a table. */
  readonly changes: readonly string[];
  /** Rows that were inserted or updated, in all the tables. */
  readonly written: number;
  readonly deleted: number;
  /** Of `written`: rows in which U+FFFD stands for a character that Postgres cannot hold. */
  readonly replaced: number;
  /** The tables, and the columns as `table.column`, that `drop` would drop. */
  readonly unused: readonly string[];
  /** With `dryRun`: every statement, with its values. */
  readonly sql?: readonly string[];
}

/** Brings a type's tables in Postgres in line with its records, in one transaction, as `gedanken sync` does. */
export async function syncRecords(store: Store, name: string, options: SyncOptions): Promise<SyncResult> {
  refuseUnknownOptions(options, ["to", "schema", "drop", "takeOver", "dryRun"], "syncRecords()");
  if (typeof options.to !== "string" || !isPostgresUrl(options.to))
    throw invalidOption("Sync writes to Postgres. Give --to a URL such as postgres://user@host/database.");
  const core = coreOf(store);
  return inTransaction(options.to, async (query) => {
    await query(SETTINGS);
    // The store is read under the lock, or of two syncs the one with the older records could write last.
    const { statements, result } = await planSync(query, await DatasetReader.open(core, name), options);
    if (options.dryRun)
      return { ...result, sql: ["begin", SETTINGS, ...statements.map(withValues), "commit"] };
    for (const { sql, rows } of statements) await query(sql, rows && [rows.toString()]);
    return result;
  });
}

/** It only reads, so that a table is locked no longer than it takes to write it. */
async function planSync(
  query: Query,
  dataset: DatasetReader,
  options: SyncOptions,
): Promise<{ statements: Statement[]; result: SyncResult }> {
  const { schema, isNew } = await findSchema(query, options.schema);
  const { synced, names } = await readCatalog(query, schema);
  const existing = await tablesOf(dataset, synced, options);
  const type = forPostgres(columnTypeAt(dataset.schema));
  const under = stampOf(dataset.version);
  const tables = planTables(layoutsOf(type), { under, existing, names, drop: options.drop === true });
  const { changes, comments } = alterTables(schema, existing, tables);
  if (isNew) changes.unshift(`create schema ${quoteName(schema)}`);

  const fit = valueFitter(type, SPELLING);
  // The server reads the tables while the doubts are found, which is before the first record comes.
  const opening = Promise.all(tables.map((table) => TableDiff.open(query, schema, table)));
  opening.catch(() => {});
  for await (const record of dataset.reviewedRecords()) {
    const { cells, other } = fit(record.data);
    const { doubts, ...marks } = dataset.reviewOf(record);
    // A doubt's message may quote what is usual, which would change its row whenever another record changed.
    const own = { ...record, ...marks, other, doubts: doubts?.map(({ kind, path }) => ({ kind, path })) };
    for (const diff of await opening) diff.add(record.id, cells, own);
  }

  const diffs = await opening;
  if (!options.takeOver) await refuseStrangers(dataset, tables[0]!.name, diffs[0]!.strangers);
  const total = (key: "written" | "deleted" | "replaced"): number =>
    diffs.reduce((sum, diff) => sum + diff[key], 0);
  return {
    // In an order that a user's unique indexes and foreign keys allow.
    statements: [
      ...[...changes, ...comments].map((sql) => ({ sql })),
      ...diffs.toReversed().flatMap((diff) => diff.deletions()),
      ...diffs.flatMap((diff) => diff.writes()),
    ],
    result: {
      ...dataset.counts,
      schema,
      tables: tables.flatMap(({ name, layout }) => (layout ? name : [])),
      changes,
      written: total("written"),
      deleted: total("deleted"),
      replaced: total("replaced"),
      unused: tables.flatMap(({ name, layout, columns }) =>
        layout ? columns.flatMap((column) => (column.isUnused ? `${name}.${column.name}` : [])) : name,
      ),
    },
  };
}

/** Types are in git and records are not, so a fresh clone would otherwise empty the tables. */
async function refuseStrangers(
  { snapshot }: DatasetReader,
  table: string,
  ids: readonly string[],
): Promise<void> {
  if (ids.length === 0) return;
  const { tombstones } = await snapshot.fold("amendments");
  if (
    ids.some((id) => tombstones.has(id)) ||
    (await findJournalRecords(snapshot, ids.slice(0, 1000))).length > 0
  )
    return;
  throw new GedankenError(
    "sync_refused",
    `This store has none of the records in the table ${JSON.stringify(table)}, as in a fresh clone. Choose another --schema or, to replace its rows with this store's, add --take-over.`,
  );
}

async function findSchema(
  query: Query,
  given: string | undefined,
): Promise<{ schema: string; isNew: boolean }> {
  const [found] = await query<{ schema: string; isNew: boolean }>(
    `select schema, not exists (select from pg_namespace where nspname = schema) as "isNew"
    from coalesce(nullif($1::name, ''), current_schema(), 'public') schema`,
    [given],
  );
  return found!;
}

/** The tables that were synced from this type, under any name that it has had. */
async function tablesOf(
  { snapshot, version }: DatasetReader,
  synced: Catalog["synced"],
  { takeOver }: SyncOptions,
): Promise<FollowedTable[]> {
  const tables: FollowedTable[] = [];
  for (const table of synced) {
    if (stampedName(snapshot.manifest, table.under) !== version.name) continue;
    const last = stampedVersion(snapshot.manifest, table.under);
    if (last === undefined && !takeOver) {
      throw new GedankenError(
        "sync_refused",
        `The table ${JSON.stringify(table.name)} was synced from a ${label(table.under)} that this store does not have, as from another store or git branch. Choose another --schema or, to replace its rows with this store's, add --take-over.`,
      );
    }
    const steps = last ? await migrationBetween(snapshot, version.name, last.version, version.version) : [];
    tables.push({ ...table, steps });
  }
  return tables;
}

function withValues({ sql, rows }: Statement): string {
  return rows ? sql.replace("$1", () => quoteText(rows.toString())) : sql;
}
