import { existsSync } from "node:fs";
import { join } from "node:path";
import { GedankenError, isObject } from "../../../base/index.js";
import type { SchemaObject } from "../../../schema/model/index.js";
import { EMPTY_MANIFEST, type Manifest, type VersionId } from "../../versions/manifest.js";
import { damagedManifest, parseManifest } from "../../versions/parse-manifest.js";
import { EMPTY_JOURNAL, type Journal, type JournalName, type Reader } from "../backend.js";
import { format1Journal } from "../format-1.js";
import { format1Files, openFormat1Files } from "./format-1-files.js";
import { JournalIndex, openJournalFile } from "./journal-file.js";
import { parseLine } from "./json-lines.js";
import type { Layout } from "./layout.js";
import { listIfPresent, readIfPresent } from "./read-file.js";

/** Reads need no lock: a file is either replaced whole or only grows. */
export class FilesReader implements Reader {
  readonly layout: Layout;
  readonly #indexes = { records: new JournalIndex(), texts: new JournalIndex() };
  // Compared by content, because a file's time and size can stay the same through a quick change.
  #parsed: { text: string; manifest: Manifest } | undefined;

  constructor(layout: Layout) {
    this.layout = layout;
  }

  async readManifest(): Promise<Manifest> {
    const { manifest: file, log, schemas, records } = this.layout;
    let text = readIfPresent(file);
    if (text === undefined) {
      if (![log, schemas, records].some((path) => existsSync(path))) return EMPTY_MANIFEST;
      // A first writer makes the manifest before those, and may have done so just now.
      text = readIfPresent(file);
      if (text === undefined)
        throw damagedManifest(file, "it is missing, though the store's other files are there");
    }
    if (this.#parsed?.text !== text) this.#parsed = { text, manifest: parseManifest(text, file) };
    return this.#parsed.manifest;
  }

  async readSchema(version: VersionId): Promise<SchemaObject> {
    const file = this.layout.schema(version);
    const schema = parseLine(readRequired(file));
    if (isObject(schema)) return schema;
    throw new GedankenError(
      "store_damaged",
      `${file} is not a JSON Schema. Restore it from version control.`,
    );
  }

  async readModule(version: VersionId): Promise<string> {
    return readRequired(this.layout.module(version));
  }

  async readMappings(): Promise<Map<string, string>> {
    const { mappings } = this.layout;
    const files = listIfPresent(mappings).filter((file) => /^[^.].*\.json$/.test(file));
    return new Map(files.map((file) => [file, readIfPresent(join(mappings, file)) ?? ""]));
  }

  async openJournal(name: JournalName): Promise<Journal> {
    const { ready, staged, journals } = this.layout;
    const open = (file: string): Journal => openJournalFile(file, this.#indexes[name]);
    const format1 = name === "records" ? format1Files(this.layout) : [];
    if (format1.length > 0) {
      const source = openFormat1Files(this.layout, format1);
      // Checked once they are open, since an upgrade deletes them only after it has committed.
      if (!existsSync(ready) && !existsSync(journals.records))
        return format1Journal(source, await this.readManifest().catch(() => EMPTY_MANIFEST));
      source.close();
      if (!existsSync(ready)) refuseBothFormats(this.layout);
    }
    const committed = existsSync(ready) ? open(name === "records" ? ready : staged.texts) : EMPTY_JOURNAL;
    return committed === EMPTY_JOURNAL ? open(journals[name]) : committed;
  }
}

function refuseBothFormats(layout: Layout): void {
  const [file] = format1Files(layout);
  if (file === undefined) return;
  throw new GedankenError(
    "store_damaged",
    `${layout.records} has a journal, and ${file} in format 1, as after restoring an old backup over it. Move the files of one format to another store.`,
  );
}

function readRequired(file: string): string {
  const text = readIfPresent(file);
  if (text !== undefined) return text;
  throw new GedankenError(
    "store_damaged",
    `${file} is missing, though the manifest lists its version. Restore it from version control.`,
  );
}
