// What sync knows of a table stands in the comment on its `_id` column, and so is dumped, restored and dropped with it.
import type { Query } from "../../store/backends/index.js";
import type { VersionStamp } from "../../store/index.js";

const MARK = "Kept by gedanken sync. Do not edit: ";

export interface SyncedColumn {
  /** Unique in its table, and the same under any name. */
  readonly id: number;
  readonly name: string;
  /** As in a `WantedColumn`. */
  readonly field: string;
  /** The type has no such field now, so the column is null in every row. */
  readonly isUnused?: true;
  readonly sqlType: string;
}

export interface SyncedTable {
  readonly name: string;
  /** The version that `items` and the columns' fields point into. */
  readonly under: VersionStamp;
  /** As in a `Layout`. */
  readonly items: string;
  /** How many lists lead to the items. */
  readonly depth: number;
  readonly columns: readonly SyncedColumn[];
}

/** One that sync has made, as it is now. */
export interface ExistingTable extends SyncedTable {
  /** Of all its columns, a user's own too. */
  readonly columnNames: readonly string[];
}

export interface Catalog {
  readonly synced: readonly ExistingTable[];
  /** Each name that is taken in the schema, and whether it is that of a table or view that sync did not make. */
  readonly names: ReadonlyMap<string, { readonly isForeign: boolean }>;
}

export async function readCatalog(query: Query, schema: string): Promise<Catalog> {
  const relations = await query<{
    name: string;
    isTable: boolean;
    comment: string | null;
    types: [string, string][];
  }>(
    `select relname as name, relkind not in ('i', 'I', 'S') as "isTable", comment,
      (select json_agg(json_build_array(attname, format_type(atttypid, atttypmod))) from pg_attribute
        where attrelid = class.oid and attnum > 0 and not attisdropped and comment is not null) as types
    from pg_class class join pg_namespace schema on schema.oid = relnamespace
      left join pg_attribute id on attrelid = class.oid and attname = '_id', col_description(class.oid, attnum) comment
    where nspname = $1 order by relname`,
    [schema],
  );
  const synced = relations.flatMap(({ name, comment, types }): ExistingTable[] => {
    const table = comment?.startsWith(MARK)
      ? (JSON.parse(comment.slice(MARK.length)) as SyncedTable)
      : undefined;
    // A copy, or a table that its user has renamed, has the comment too.
    if (table?.name !== name) return [];
    const present = new Map(types);
    const columns = table.columns.flatMap((column) => {
      const sqlType = present.get(column.name);
      return sqlType === undefined ? [] : { ...column, sqlType };
    });
    return [{ ...table, columns, columnNames: [...present.keys()] }];
  });
  const own = new Set(synced.map(({ name }) => name));
  const names = new Map(
    relations.map(({ name, isTable }) => [name, { isForeign: isTable && !own.has(name) }]),
  );
  return { synced, names };
}

export function commentOn({ name, under, items, depth, columns }: SyncedTable): string {
  const listed = columns.map(({ id, name, field, isUnused }) => ({ id, name, field, isUnused }));
  return MARK + JSON.stringify({ name, under, items, depth, columns: listed });
}

/** The primary key: the record's id, and the item's index in each list on its way. */
export function keyColumns(depth: number): string[] {
  return [
    "_id",
    ...Array.from({ length: depth }, (_, level) => (level === 0 ? "_index" : `_index_${level + 1}`)),
  ];
}
