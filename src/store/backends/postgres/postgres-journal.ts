import type { EntryFilter, Journal, JournalCursor, JournalName } from "../backend.js";
import type { Entry } from "../entries.js";
import type { Query } from "./database.js";

const BATCH_ENTRIES = 1000;
const BATCH_BYTES = 1024 * 1024;
const TABLES = { records: "gedanken.journal", texts: "gedanken.texts" } as const;

interface JournalRow {
  readonly position: string;
  readonly entry: Entry;
}

/** No connection is held between batches. Writers take turns, so positions rise in the order of their commits. */
export async function openPostgresJournal(query: Query, name: JournalName): Promise<Journal> {
  const table = TABLES[name];
  const [state] = await query<{ generation: string; last: string | null }>(
    `select generation, (select max(position) from ${table}) as last from gedanken.generation`,
  );
  const end = Number(state?.last ?? 0);
  return {
    generation: state?.generation ?? "",
    end,
    async *read(key, cursor) {
      for await (const rows of rowsOf(query, table, { key, cursor, end }))
        yield rows.map(({ entry }) => entry);
    },
    async find(keys) {
      // For many keys the planner would rather scan the table, and compare each row with each key. The array keeps it
      // from a merge join over the whole table, and the inner select from a cost so high that it compiles the query.
      const sql = `select entry from ${table} where position <= $2 and position = any(array(
        select found.position from unnest((select $1::text[])) as wanted (key),
          lateral (select position from ${table} where keys @> array[wanted.key] offset 0) as found
      )) order by position`;
      return (await query<JournalRow>(sql, [keys, end])).map(({ entry }) => entry);
    },
    tail: async () => ({ position: end, line: 0 }),
    close() {},
  };
}

export async function insertEntries(
  query: Query,
  name: JournalName,
  entries: readonly Entry[],
): Promise<void> {
  // The keys travel apart, since Postgres cannot look inside JSON that holds \u0000.
  await query(
    `insert into ${TABLES[name]} (keys, entry, bytes)
     select string_to_array(keys, ' '), entry::json, octet_length(entry)
     from unnest($1::text[], $2::text[]) with ordinality as added (keys, entry, number) order by number`,
    [entries.map(({ keys }) => keys.join(" ")), entries.map((entry) => JSON.stringify(entry))],
  );
}

/** Changes rows in place, so that a reader who is part way through can go on. */
export async function filterEntries(query: Query, name: JournalName, filter: EntryFilter): Promise<void> {
  const table = TABLES[name];
  for await (const rows of rowsOf(query, table, { end: Number.MAX_SAFE_INTEGER })) {
    const results = rows.map(({ position, entry }) => ({ position, entry, next: filter(entry) }));
    const dropped = results.filter(({ next }) => next === undefined).map(({ position }) => position);
    const changed = results.flatMap(({ position, entry, next }) =>
      next && next !== entry ? { position, next } : [],
    );
    if (dropped.length > 0) await query(`delete from ${table} where position = any($1::bigint[])`, [dropped]);
    if (changed.length === 0) continue;
    await query(
      `update ${table} as old
       set keys = string_to_array(next.keys, ' '), entry = next.entry::json, bytes = octet_length(next.entry)
       from unnest($1::bigint[], $2::text[], $3::text[]) as next (position, keys, entry)
       where old.position = next.position`,
      [
        changed.map(({ position }) => position),
        changed.map(({ next }) => next.keys.join(" ")),
        changed.map(({ next }) => JSON.stringify(next)),
      ],
    );
  }
  await query("update gedanken.generation set generation = generation + 1");
}

async function* rowsOf(
  query: Query,
  table: string,
  { key, cursor = { position: 0, line: 0 }, end }: { key?: string; cursor?: JournalCursor; end: number },
): AsyncGenerator<JournalRow[]> {
  // `= any` keeps the planner off the index of keys, with which it would sort every match again for each batch.
  const sql = `
    select position, entry from (
      select *, sum(bytes) over (order by position) - bytes as bytes_before from (
        select position, entry, bytes from ${table}
        where position > $1 and position <= $2 and ($3::text is null or $3 = any(keys))
        order by position limit ${BATCH_ENTRIES}
      ) as next
    ) as sized
    where bytes_before < ${BATCH_BYTES} order by position`;
  while (cursor.position < end) {
    const rows = await query<JournalRow>(sql, [cursor.position, end, key]);
    cursor.position = Number(rows.at(-1)?.position ?? end);
    if (rows.length > 0) yield rows;
  }
}
