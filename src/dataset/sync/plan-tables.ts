import { EVERY_ITEM, GedankenError, parsePointer, startsWith, toPointer } from "../../base/index.js";
import { type Migration, pathAfter } from "../../evolution/index.js";
import { digest } from "../../store/backends/index.js";
import type { VersionStamp } from "../../store/index.js";
import {
  type Catalog,
  type ExistingTable,
  keyColumns,
  type SyncedColumn,
  type SyncedTable,
} from "./catalog.js";
import type { Layout, WantedColumn } from "./table-layout.js";

/** A row must fit a page of 8 kB, where a value can take 24 bytes. Further fields get a further table. */
const MAX_FIELDS = 300;
const MAX_NAME_BYTES = 63;
const RESERVED_COLUMNS = ["_digest", "tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"];

export interface PlannedColumn extends SyncedColumn {
  readonly before?: SyncedColumn | undefined;
  readonly wanted?: WantedColumn | undefined;
}

export interface PlannedTable extends SyncedTable {
  readonly columns: readonly PlannedColumn[];
  readonly before?: ExistingTable | undefined;
  /** Absent if the type has no use for the table now, which then has no rows. */
  readonly layout?: Layout | undefined;
}

/** A table of the type, with the migration from its last sync to now. */
export interface FollowedTable extends ExistingTable {
  readonly steps: Migration;
}

interface Planning {
  readonly under: VersionStamp;
  readonly existing: readonly FollowedTable[];
  readonly names: Catalog["names"];
  /** Leave out the columns and tables that are unused. */
  readonly drop: boolean;
}

/** A table or a column, before it has its name. */
interface Unnamed {
  readonly name: string;
  /** It stands for what it stood for before, so it keeps `name` against any newcomer. */
  readonly isSettled: boolean;
  readonly isUnused?: true;
}

type Draft = Omit<PlannedTable, "columns"> & Unnamed & { columns: (PlannedColumn & Unnamed)[] };

/** Says which existing table and column each list and field continues, and names them all. Parents come first. */
export function planTables(
  layouts: readonly Layout[],
  { under, existing, names, drop }: Planning,
): PlannedTable[] {
  const drafts = layouts.flatMap((layout) => draftTables(layout, existing, under));
  for (const before of existing) {
    if (drafts.some((draft) => draft.before === before)) continue;
    drafts.push({
      ...before,
      under,
      before,
      isSettled: false,
      isUnused: true,
      columns: before.columns.map(unused),
    });
  }
  const kept = <T extends Unnamed>(all: T[]): T[] => all.filter(({ isUnused }) => !(drop && isUnused));
  const clash = drafts.find(({ name }) => names.get(name)?.isForeign);
  if (clash !== undefined) {
    throw new GedankenError(
      "sync_refused",
      `There is a table or view called ${JSON.stringify(clash.name)} that sync did not make, so nothing was changed. Rename it, or choose another --schema.`,
    );
  }
  const otherTables = [...names.keys()].filter((name) => !existing.some((table) => table.name === name));
  return named(kept(drafts), otherTables).map((table) => {
    const { columnNames = [], columns = [] } = table.before ?? {};
    const others = columnNames.filter((name) => !columns.some((column) => column.name === name));
    const taken = [...RESERVED_COLUMNS, ...keyColumns(table.depth), ...others];
    return { ...table, columns: named(kept(table.columns), taken) };
  });
}

function draftTables(layout: Layout, existing: readonly FollowedTable[], under: VersionStamp): Draft[] {
  const { items, lists } = layout;
  const name = [under.name, ...parsePointer(items).filter((key) => key !== EVERY_ITEM)].join("_");
  const blank = { name, under, items, depth: lists.length, layout, isSettled: false };
  const wanted = new Map(layout.columns.map((column) => [column.field, column]));
  const isUsed = ({ columns }: ExistingTable): boolean => columns.some(({ isUnused }) => !isUnused);
  const isInPlace = (table: ExistingTable): boolean =>
    table.under.name === under.name && table.items === items;
  const rank = (table: ExistingTable): number => (!isUsed(table) ? 2 : isInPlace(table) ? 0 : 1);
  const candidates = existing
    .filter((table) => (isUsed(table) ? follow(table.items, table.steps) : table.items) === items)
    .sort((a, b) => rank(a) - rank(b));
  // After a merge there are two sets of tables for the same items. A wide type's set has several.
  const setOf = (table: ExistingTable): string =>
    JSON.stringify([table.under.name, table.items, rank(table)]);
  const continued = candidates.filter((table) => setOf(table) === setOf(candidates[0]!));

  const drafts = continued.map((before): Draft => {
    const isSettled = rank(before) === 0;
    return {
      ...blank,
      ...(isSettled && { name: before.name }),
      isSettled,
      before,
      columns: before.columns.map(unused),
    };
  });
  const claims = continued.flatMap((table, at) =>
    table.columns.map((before, index) => {
      const field = before.isUnused ? before.field : fieldAfter(before.field, table, items);
      return {
        before,
        field,
        columns: drafts[at]!.columns,
        index,
        rank: before.isUnused ? 2 : field === before.field ? 0 : 1,
      };
    }),
  );
  for (const { before, field = "gone", columns, index, rank } of claims.sort((a, b) => a.rank - b.rank)) {
    const column = wanted.get(field);
    if (column === undefined) continue;
    wanted.delete(field);
    const name = rank === 0 ? before.name : column.name;
    columns[index] = { ...column, id: before.id, name, isSettled: rank === 0, before, wanted: column };
  }

  if (drafts.length === 0) drafts.push({ ...blank, columns: [] });
  for (const column of wanted.values()) {
    const isOwn = column.path === undefined;
    let draft = isOwn ? drafts[0] : drafts.find(({ columns }) => columns.length < MAX_FIELDS);
    if (draft === undefined) drafts.push((draft = { ...blank, columns: [] }));
    const id = Math.max(0, ...draft.columns.map(({ id }) => id)) + 1;
    draft.columns.push({ ...column, id, isSettled: isOwn, wanted: column });
  }
  return drafts;
}

function unused(before: SyncedColumn): PlannedColumn & Unnamed {
  return { ...before, before, isUnused: true, isSettled: false };
}

/** Only a move is a rename. What is split, joined or wrapped is another value, and a view must not get it unawares. */
function follow(pointer: string, steps: Migration): string | undefined {
  const path = pathAfter(
    parsePointer(pointer),
    steps.filter(({ op }) => op === "move" || op === "remove"),
  );
  return path && toPointer(path);
}

function fieldAfter(field: string, table: FollowedTable, items: string): string | undefined {
  if (!/^(?:\/|$)/.test(field)) return field;
  const after = follow(table.items + field, table.steps);
  return after !== undefined && startsWith(parsePointer(after), parsePointer(items))
    ? after.slice(items.length)
    : undefined;
}

/** Gives each a name of its own that Postgres keeps as it is: the settled first, and the unused last. */
function named<T extends Unnamed>(things: readonly T[], others: readonly string[]): T[] {
  const taken = new Set(others);
  const rank = ({ isSettled, isUnused }: T): number => (isSettled ? 0 : isUnused ? 2 : 1);
  const names = new Map<T, string>();
  for (const thing of things.toSorted((a, b) => rank(a) - rank(b))) {
    let name = fitted(thing.name);
    for (let number = 2; taken.has(name); number++) name = fitted(`${thing.name}_${number}`);
    taken.add(name);
    names.set(thing, name);
  }
  return things.map((thing) => ({ ...thing, name: names.get(thing)! }));
}

/** Postgres would cut a long name in silence. Here it ends in a digest of the whole. */
function fitted(whole: string): string {
  const name = whole.replaceAll(/[\p{Cc}\p{Cs}]/gu, "_") || "_";
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES - 9));
  return `${name.slice(0, read)}_${digest(whole).slice(0, 8)}`;
}
