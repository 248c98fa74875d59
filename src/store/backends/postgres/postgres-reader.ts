import { GedankenError } from "../../../base/index.js";
import type { SchemaObject } from "../../../schema/model/index.js";
import { EMPTY_MANIFEST, type Manifest, type VersionId } from "../../versions/manifest.js";
import { parseManifest } from "../../versions/parse-manifest.js";
import { label } from "../../versions/versions.js";
import { EMPTY_JOURNAL, type Journal, type JournalName, type Reader } from "../backend.js";
import { format1Journal } from "../format-1.js";
import type { Query } from "./database.js";
import { openFormat1Tables } from "./format-1-tables.js";
import { openPostgresJournal } from "./postgres-journal.js";

/** What a back end shares with its transactions. */
export interface Shared {
  readonly location: string;
  lastRead?: { readonly digest: string; readonly manifest: Manifest };
}

export class PostgresReader implements Reader {
  readonly query: Query;
  readonly shared: Shared;
  readonly #format: () => Promise<number>;

  /** `format` gives the tables' format version, or 0 if there are none. */
  constructor(query: Query, shared: Shared, format: () => Promise<number>) {
    this.#format = format;
    this.query = query;
    this.shared = shared;
  }

  async readManifest(): Promise<Manifest> {
    const { lastRead, location } = this.shared;
    const [row] = await this.query<{ digest: string; text: string }>(
      "select digest, case when digest = $1 then '' else manifest::text end as text from gedanken.manifest",
      [lastRead?.digest],
    );
    if (row === undefined) return EMPTY_MANIFEST;
    const known = [this.shared.lastRead, lastRead].find((read) => read?.digest === row.digest);
    this.shared.lastRead = known ?? {
      digest: row.digest,
      manifest: parseManifest(row.text, `The manifest in ${location}`, "Restore it from a backup."),
    };
    return this.shared.lastRead.manifest;
  }

  async readSchema(version: VersionId): Promise<SchemaObject> {
    const [row] = await this.query<{ schema: SchemaObject }>(
      "select schema from gedanken.schemas where name = $1 and version = $2",
      [version.name, version.version],
    );
    if (row !== undefined) return row.schema;
    throw new GedankenError(
      "store_damaged",
      `The schema of ${label(version)} is missing from ${this.shared.location}, though the manifest lists it. Restore it from a backup.`,
    );
  }

  async readModule(): Promise<undefined> {
    return undefined;
  }

  async readMappings(): Promise<Map<string, string>> {
    if ((await this.#format()) < 3) return new Map();
    const rows = await this.query<{ file: string; mapping: string }>(
      "select file, mapping from gedanken.mappings",
    );
    return new Map(rows.map(({ file, mapping }) => [file, mapping]));
  }

  async openJournal(name: JournalName): Promise<Journal> {
    const format = await this.#format();
    if (format > 1) return openPostgresJournal(this.query, name);
    if (format === 0 || name === "texts") return EMPTY_JOURNAL;
    return format1Journal(await openFormat1Tables(this.query), await this.readManifest());
  }
}
