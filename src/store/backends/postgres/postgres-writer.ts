import type { SchemaObject } from "../../../schema/model/index.js";
import type { LogEntry, Manifest, Version, VersionId } from "../../versions/manifest.js";
import { storedManifest } from "../../versions/version-state.js";
import type { JournalName, Rewrite, Writer } from "../backend.js";
import { digest } from "../digest.js";
import type { Entry } from "../entries.js";
import { isPack } from "../packs.js";
import { filterEntries, insertEntries } from "./postgres-journal.js";
import { PostgresReader } from "./postgres-reader.js";

/** Works inside one transaction that holds the store's lock. */
export class PostgresWriter extends PostgresReader implements Writer {
  hasOutcome = false;

  /** A version and the manifest that lists it are committed together, so none can stray. */
  async highestStrayVersion(): Promise<undefined> {
    return undefined;
  }

  /** The module is not kept: whoever can write to the database must not be able to run code on its readers. */
  async addVersion({ name, version }: Version, schema: SchemaObject): Promise<void> {
    await this.query("insert into gedanken.schemas (name, version, schema) values ($1, $2, $3)", [
      name,
      version,
      JSON.stringify(schema),
    ]);
  }

  async saveManifest(
    manifest: Manifest,
    log: readonly LogEntry[],
    dropped: readonly VersionId[] = [],
  ): Promise<void> {
    for (const { name, version } of dropped)
      await this.query("delete from gedanken.schemas where name = $1 and version = $2", [name, version]);
    const text = JSON.stringify(storedManifest(manifest));
    await this.query(
      `insert into gedanken.manifest (digest, manifest) values ($1, $2)
       on conflict (only_row) do update set digest = excluded.digest, manifest = excluded.manifest`,
      [digest(text), text],
    );
    for (const entry of log)
      await this.query("insert into gedanken.log (entry) values ($1)", [JSON.stringify(entry)]);
  }

  async saveMapping(file: string, text: string): Promise<void> {
    await this.query("insert into gedanken.mappings (file, mapping) values ($1, $2)", [file, text]);
  }

  async unlog(isGone: (entry: LogEntry) => boolean): Promise<void> {
    const rows = await this.query<{ id: string; entry: LogEntry }>(
      // A role that may only add to the log leaves it as it is.
      "select id, entry from gedanken.log where has_table_privilege(tableoid, 'delete')",
    );
    const ids = rows.flatMap(({ id, entry }) => (isGone(entry) ? id : []));
    if (ids.length > 0) await this.query("delete from gedanken.log where id = any($1)", [ids]);
  }

  async append(name: JournalName, entries: readonly Entry[]): Promise<void> {
    await insertEntries(this.query, name, entries);
    this.hasOutcome ||=
      name === "records" && entries.some((entry) => entry.kind === "outcome" || isPack(entry));
  }

  async rewrite({ records, texts, append = [] }: Rewrite): Promise<void> {
    await filterEntries(this.query, "records", records);
    await filterEntries(this.query, "texts", texts);
    await insertEntries(this.query, "records", append);
  }
}
