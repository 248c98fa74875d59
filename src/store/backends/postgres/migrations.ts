import { FORMAT_VERSION } from "../../versions/manifest.js";
import { withJournal } from "../journals.js";
import type { Query } from "./database.js";
import { insertEntries } from "./postgres-journal.js";
import { PostgresWriter } from "./postgres-writer.js";

type TablesMigration = (query: Query, location: string) => Promise<unknown>;

/**
 * The steps from an empty database to today's tables; a database's format version is the number that it has had.
 * A released step never changes. Values are `json`, which keeps their text: `jsonb` reorders keys, and it and `text`
 * refuse \u0000 and lone surrogates. For the same reason, rows are found by the digest of a user's string.
 */
export const MIGRATIONS: readonly TablesMigration[] = [
  (query) =>
    query(`create table gedanken.manifest (
     only_row boolean primary key default true check (only_row),
     digest text not null,
     manifest json not null
   );
   create table gedanken.schemas (
     name text not null,
     version integer not null,
     schema json not null,
     primary key (name, version)
   );
   create table gedanken.log (
     id bigint generated always as identity primary key,
     entry json not null
   );
   create table gedanken.records (
     id bigint generated always as identity,
     name text not null,
     version integer not null,
     data json not null,
     origin json not null,
     source_digest text,
     bytes integer not null,
     primary key (name, id)
   );
   create index on gedanken.records (source_digest, id) where source_digest is not null;
   create table gedanken.successors (
     id bigint generated always as identity primary key,
     successor json not null,
     source_digest text not null
   );
   create index on gedanken.successors (source_digest, id);
   create table gedanken.failures (
     id bigint generated always as identity primary key,
     failure json not null
   );
   create table gedanken.sessions (
     id_digest text primary key,
     id json not null,
     session json not null,
     updated_at timestamptz not null
   );`),
  toFormat2,
  toFormat3,
];

/** Copies the records, successors and failures into the journal, and drops their tables. */
async function toFormat2(query: Query, location: string): Promise<void> {
  for (const table of ["journal", "texts"]) {
    await query(
      `create table gedanken.${table} (
         position bigint generated always as identity primary key,
         keys text[] not null,
         entry json not null,
         bytes integer not null
       );
       create index on gedanken.${table} using gin (keys) with (gin_pending_list_limit = 256)`,
    );
  }
  await query(
    `create table gedanken.generation (only_row boolean primary key default true check (only_row), generation bigint not null);
     insert into gedanken.generation (generation) values (1)`,
  );
  const old = new PostgresWriter(query, { location }, async () => 1);
  await withJournal(old, "records", async (journal) => {
    for await (const batch of journal.read()) await insertEntries(query, "records", batch);
  });
  await query("drop table gedanken.records, gedanken.successors, gedanken.failures");
}

/** Format 3 has the tables of format 2. Its view of the records showed superseded and uncorrected ones, and goes. */
async function toFormat3(query: Query, location: string): Promise<void> {
  // A view of the user's own that is built on it is not ours to drop.
  await query(
    `do $$ begin drop view if exists gedanken.records; exception when dependent_objects_still_exist then null; end $$`,
  );
  await query("create table gedanken.mappings (file text primary key, mapping text not null)");
  await query(
    "create table gedanken.runs (id text primary key, note text not null, noted_at timestamptz not null)",
  );
  // Whoever may read or write the schemas may do so with the new tables.
  const rights = await query<{ privilege: string; role: string }>(
    `select privilege_type as privilege, case grantee when 0 then 'public' else grantee::regrole::text end as role
     from aclexplode((select relacl from pg_class where reltype = pg_typeof(null::gedanken.schemas)))`,
  );
  for (const { privilege, role } of rights)
    await query(`grant ${privilege} on gedanken.mappings, gedanken.runs to ${role}`);
  const writer = new PostgresWriter(query, { location }, async () => 2);
  const manifest = await writer.readManifest();
  if (manifest.formatVersion < FORMAT_VERSION) await writer.saveManifest(manifest, []);
}
